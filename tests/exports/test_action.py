"""The GitHub Action's script and the pre-commit hook give the command line what it takes."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from blindread.formats.registry import format_of

ROOT = Path(__file__).parents[2]
STEPS = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]


def arguments(folder, **inputs):
    if os.name == "nt" or not (bash := shutil.which("bash")):
        pytest.skip("needs bash")
    stand_in = folder / "blindread"
    stand_in.write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    stand_in.chmod(0o755)
    [step] = (each for each in STEPS if each.get("name") == "Review")
    environment = dict.fromkeys(step["env"], "") | inputs | {"BIN": str(folder)}
    command = [bash, "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.check_output(command, env=environment, cwd=folder, text=True).splitlines()


def test_no_expression_is_interpolated_into_a_script():
    assert not [step for step in STEPS if "${{" in step.get("run", "")]


def test_inputs_arrive_as_they_are(tmp_path):
    given = {"SINCE": "origin/main", "FAIL_ON": "major", "ARGUMENTS": "--purpose=Help; $HOME\n", "PATHS": "a b\n\n*\n"}
    assert arguments(tmp_path, **given) == [
        *("review", "--format", "github", "--changed-since=origin/main", "--fail-on=major"),
        *("--purpose=Help; $HOME", "--", "a b", "*"),
    ]


@pytest.mark.parametrize("since", ["", "0" * 40])
def test_with_no_earlier_commit_all_is_reviewed(tmp_path, since):
    assert arguments(tmp_path, SINCE=since) == ["review", "--format", "github"]


def test_the_encoder_gets_a_name_to_be_cached_under():
    [step] = (each for each in STEPS if each.get("id") == "install")
    code = re.search(r"-c '([^']+)'", step["run"])[1]
    assert re.fullmatch(r"[^,\n]+", subprocess.check_output([sys.executable, "-c", code], text=True))


def test_the_hook_takes_only_files_that_can_be_read():
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert shlex.split(hook["entry"]) == ["blindread", "review", "--fail-on", "major"]
    suffixes = re.search(r"\(([\w|]+)\)\$", hook["files"])[1].split("|")
    assert all(format_of(f"a.{suffix}") for suffix in suffixes)
