"""Fetch a hub model, and convert it if need be: `python -m blindread.seats.local.install REPO [FILE]`.

This is a program of its own so that the seat can stop it at any moment, and gets its memory back afterwards.
Progress goes to standard error. The GGUF file's path, or the reason for a failure, goes to standard output.
"""

import os
import sys
from pathlib import Path

from filelock import FileLock
from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

from blindread.errors import SeatUnavailableError
from blindread.seats.local.convert import DESCRIPTIONS, WEIGHTS, convert, is_convertible
from blindread.seats.local.names import HubModel

_PROBE_SECONDS = 10


def install(model: HubModel) -> Path:
    """The model's GGUF file. A conversion appears whole or not at all."""
    if model.file:
        return _download(model.repo, model.file)
    target = model.converted
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.is_file():
            _build(model.repo, target)
    return target


def _build(repo: str, target: Path) -> None:
    folder, *_ = (_download(repo, name).parent for name in DESCRIPTIONS)
    if not is_convertible(folder):
        raise SeatUnavailableError(
            f"cannot convert {repo}: only SmolLM2 chat models are converted. "
            "Name a GGUF build of it, as in local:OWNER/REPO:FILE.gguf."
        )
    _download(repo, WEIGHTS)
    _say(f"converting {repo} into {target}, once")
    draft = target.with_suffix(".partial")
    try:
        convert(folder, draft)
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except (KeyError, ValueError) as error:
        raise SeatUnavailableError(f"cannot convert {repo} ({error}). Delete {folder} and try again.") from error
    finally:
        draft.unlink(missing_ok=True)


def _download(repo: str, name: str) -> Path:
    """The file's path in the hub's cache. The hub is not asked about a file that is there."""
    if isinstance(cached := try_to_load_from_cache(repo, name), str):
        return Path(cached)
    try:
        # A download retries for a long time, so ask once whether the hub is there at all.
        get_hf_file_metadata(hf_hub_url(repo, name), timeout=_PROBE_SECONDS)
        _say(f"downloading {name} of {repo}, once")
        return Path(hf_hub_download(repo, name, etag_timeout=_PROBE_SECONDS))
    except Exception as error:  # The hub's client lets the errors of its transports through, and they vary by version.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise SeatUnavailableError(
            f"cannot download {name} of {repo} ({cause}). Check the name and the network, or name a GGUF file, "
            "as in local:OWNER/REPO:FILE.gguf or local:PATH.gguf."
        ) from error


def _say(message: str) -> None:
    sys.stderr.write(f"local: {message}\n")


def main(repo: str, file: str | None = None) -> int:
    status = 1
    try:
        result, status = str(install(HubModel(repo, file))), 0
    except SeatUnavailableError as error:
        result = str(error)
    except OSError as error:
        result = f"cannot set up {repo}: {error}. Set BLINDREAD_CACHE to a folder with room for it."
    except KeyboardInterrupt:
        result = f"setting up {repo} was interrupted. Run the command again."
    sys.stdout.buffer.write(os.fsencode(result))
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
