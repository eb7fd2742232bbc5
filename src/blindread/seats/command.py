"""`command:PROGRAM ARGS`: a new process for each request, started in an empty folder."""

import asyncio
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from blindread.calls.request import Completion, Request
from blindread.errors import SeatError, SeatUnavailableError, UsageError
from blindread.seats.base import Seat
from blindread.seats.secrets import redact

MOST_OUTPUT = 16 * 2**20

# These would tell a blind reader where the documents and the log are, or what is in them.
_HIDDEN = ("PWD", "OLDPWD", "BLINDREAD_STORE", "BLINDREAD_CONFIG", "BLINDREAD_PERSONA", "BLINDREAD_GLOSSARY")


def split_command(line: str) -> list[str]:
    """A command line's words, as a shell would split them. Nothing is expanded."""
    try:
        words = shlex.split(line.replace("\\", "\\\\") if sys.platform == "win32" else line)
    except ValueError as error:
        raise UsageError(f"cannot read the seat's command {line!r}: {error}. Check its quotes.") from None
    if not words or not words[0]:
        raise UsageError("a command: seat needs a program, as in 'command:python reviewer.py'.")
    return words


def pin_paths(line: str) -> str:
    """Spell out the words that name files here, which would not be found from the empty folder."""

    def pinned(word: str) -> str:
        is_file = ("." in word or os.sep in word) and os.path.isfile(os.path.expanduser(word))  # noqa: PTH111, PTH113
        return str(Path(word).expanduser().absolute()) if is_file else word

    return shlex.join(map(pinned, split_command(line)))


class CommandSeat(Seat):
    concurrency = 4

    async def answer(self, request: Request) -> Completion:
        words = shlex.split(self.spec.model)
        # Files, not pipes: a child that outlives the program would hold a pipe open.
        with (
            tempfile.TemporaryDirectory(prefix="blindread-", ignore_cleanup_errors=True) as folder,
            tempfile.TemporaryFile() as given,
            tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as errors,
        ):
            given.write(json.dumps(request.as_json()).encode() + b"\n")
            given.seek(0)
            try:
                process = await asyncio.create_subprocess_exec(
                    *words,
                    stdin=given,
                    stdout=output,
                    stderr=errors,
                    cwd=folder,
                    env={name: value for name, value in os.environ.items() if name not in _HIDDEN},
                    start_new_session=True,
                )
            except OSError as error:
                raise SeatUnavailableError(f"cannot run {words[0]}: {error.strerror}. Check its path.") from None
            try:
                await _wait(process, output, errors)
            finally:
                _kill_tree(process.pid)
                await process.wait()
            if process.returncode:
                said = redact(" ".join(_text(errors).split()))[-300:]
                raise SeatError(f"the command exited with status {process.returncode}{': ' if said else ''}{said}")
            return Completion(_text(output), model=Path(words[0]).name)


async def _wait(process: asyncio.subprocess.Process, *outputs: IO[bytes]) -> None:
    while process.returncode is None:
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), 0.1)
        if any(os.fstat(each.fileno()).st_size > MOST_OUTPUT for each in outputs):
            raise SeatError(f"the command printed more than {MOST_OUTPUT // 2**20} MB, and was stopped")


def _kill_tree(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode("utf-8-sig", errors="replace")
