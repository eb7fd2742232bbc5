"""Find a model's GGUF file, and run the installer when there is none."""

import os
import subprocess
import sys
from pathlib import Path

from blindread.errors import SeatUnavailableError
from blindread.seats.local.names import HubModel


async def provide_model(model: Path | HubModel) -> Path:
    if isinstance(model, Path):
        return model
    if not model.file and model.converted.is_file():
        return model.converted
    import anyio

    command = (sys.executable, "-P", "-m", "blindread.seats.local.install", *filter(None, (model.repo, model.file)))
    done = await anyio.run_process(command, stdin=subprocess.DEVNULL, stderr=None, check=False)
    result = os.fsdecode(done.stdout)
    if done.returncode:
        raise SeatUnavailableError(
            result or f"setting up {model.repo} ended with status {done.returncode}. Check that it fits in memory."
        )
    return Path(result)
