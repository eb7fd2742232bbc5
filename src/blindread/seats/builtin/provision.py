"""Find the converted encoder, and run the installer when there is none."""

import asyncio
import contextlib
import os
import sys
from pathlib import Path

from blindread.errors import SeatUnavailableError
from blindread.seats.builtin.checkpoint import check_source, converted_folder, is_converted

_GRACE_SECONDS = 1


async def provide_encoder(named: str = "") -> Path:
    """The folder of the converted encoder. `named` holds either the published files or a copy of such a folder."""
    source = _source(named)
    if source:
        if is_converted(source):
            return source
        check_source(source)
    target = converted_folder()
    if not is_converted(target):
        await _run_installer(target, *([source] if source else []))
    return target


def _source(named: str) -> Path | None:
    folder = named or os.environ.get("BLINDREAD_ENCODER")
    return Path(folder).expanduser() if folder else None


async def _run_installer(*folders: Path) -> None:
    command = (sys.executable, "-P", "-m", "blindread.seats.builtin.install", *map(str, folders))
    process = await asyncio.create_subprocess_exec(
        *command, stdin=asyncio.subprocess.DEVNULL, stdout=asyncio.subprocess.PIPE
    )
    try:
        reason, _ = await process.communicate()
    except BaseException:
        await _stop(process)
        raise
    if process.returncode:
        raise SeatUnavailableError(
            reason.decode(errors="replace")
            or f"setting up the encoder ended with status {process.returncode}. Check that 1 GB of memory is free."
        )


async def _stop(process: asyncio.subprocess.Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        process.terminate()
        try:
            await asyncio.wait_for(process.wait(), _GRACE_SECONDS)
        except TimeoutError:
            process.kill()
            await process.wait()
