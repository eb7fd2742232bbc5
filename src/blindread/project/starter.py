"""The `blindread.toml` that `init` writes, from the languages that a project's paths show."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

_TAG = re.compile(r"(?<![A-Za-z0-9])[a-z]{2}(?:[-_](?:[A-Z]{2}|Han[st]))?(?=[./])")
_LIKELY_SOURCES = ("en", "en-US", "en_US", "en-GB", "en_GB")

_TEMPLATE = """\
# Settings for blindread. A bare `blindread review` or `blindread write` does every file named here.
# Flags and BLINDREAD_* variables outrank this file. Commit it, with the .blindread folder.

# What the text is for, and who will read it. Every seat is told.
purpose = ""

# The languages to write and review.
languages = {languages}

# Who reads blind. `builtin` needs no key; a model explains its notes.
reviewers = ["builtin"]
# writer = "anthropic:claude-sonnet-5-5"
# judge = "anthropic:claude-opus-5-5"

# glossary = "glossary.csv"
# fail_on = "major"

# `source` is a path or a pattern. `target` says where its translations are, with {{lang}} for the language, and for a
# pattern {{path}} (from where the pattern starts), {{dir}}, {{name}} or {{stem}}. With no `target`, the files
# themselves are reviewed.
{files}
# Seats can have names. A `command:` seat or a URL can be named only in your own config file.
# [seats]
# careful = "anthropic:claude-opus-5-5#high"
"""


def starter(paths: Sequence[str], is_language: Callable[[str], bool]) -> str:
    """`paths` are the project's readable files, relative to its root."""
    found: dict[str, set[str]] = {}
    for path in paths:
        for tag in (each for each in _TAG.finditer(path) if is_language(each[0])):
            found.setdefault(f"{path[: tag.start()]}{{lang}}{path[tag.end() :]}", set()).add(tag[0])
    known = set(paths)
    rules: dict[tuple[str, str], set[str]] = {}
    for target, tags in sorted(found.items()):
        candidates = [*(target.replace("{lang}", tag) for tag in _LIKELY_SOURCES), *_without_language(target)]
        source = next((each for each in candidates if each in known), None)
        if source and (others := {tag for tag in tags if target.replace("{lang}", tag) != source}):
            rules[source, target] = others
    languages = sorted({tag for tags in rules.values() for tag in tags})
    files = [
        _rule(source, target, None if len(tags) == len(languages) else tags) for (source, target), tags in rules.items()
    ]
    suffixes = sorted({PurePosixPath(path).suffix for path in paths} & {".md", ".mdx"}) or [".md"]
    return _TEMPLATE.format(
        languages=_value(languages), files="\n".join(files or [_rule(f"**/*{each}", None, None) for each in suffixes])
    )


def _without_language(target: str) -> list[str]:
    """As `README.md` is to `README.de.md`, and `values/` to `values-de/`."""
    return [re.sub(r"[._-]\{lang\}|\{lang\}/", "", target)]


def _rule(source: str, target: str | None, languages: set[str] | None) -> str:
    values = {"source": source, "target": target, "languages": languages and sorted(languages)}
    return "[[files]]\n" + "".join(f"{name} = {_value(value)}\n" for name, value in values.items() if value)


def _value(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
