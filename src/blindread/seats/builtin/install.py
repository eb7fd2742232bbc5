"""Fetch, verify and convert the encoder: `python -m blindread.seats.builtin.install TARGET [SOURCE]`.

This is a program of its own so that the seat can stop it at any moment, and gets its memory back afterwards.
Progress goes to standard error, and the reason for a failure to standard output.
"""

import hashlib
import os
import shutil
import signal
import sys
from pathlib import Path

from filelock import FileLock, Timeout
from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

from blindread.errors import SeatUnavailableError
from blindread.seats.builtin.checkpoint import (
    COMMIT,
    DELTAS_PATH,
    FILES,
    HOW_TO_SUPPLY,
    PIECES,
    REPO,
    WEIGHTS,
    PublishedFile,
    encoder_name,
    is_converted,
)
from blindread.seats.builtin.convert import convert
from blindread.seats.builtin.deltas import load_deltas

_PROBE_SECONDS = 10


def install(target: Path, source: Path | None) -> None:
    """Make `target` a converted encoder, from `source` or else from the hub. It appears whole or not at all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target.with_name(f"{target.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        _say("waiting for another process that is setting up the encoder")
        lock.acquire()
    try:
        if not is_converted(target):
            _build(target, {file: source / file.name if source else download(file) for file in FILES})
    finally:
        lock.release()


def download(file: PublishedFile) -> Path:
    """The file's path in the hub's cache."""
    cached = try_to_load_from_cache(REPO, file.name, revision=COMMIT)
    if isinstance(cached, str):
        return Path(cached)
    try:
        # A download retries for a long time, so ask once whether the hub is there at all.
        get_hf_file_metadata(hf_hub_url(REPO, file.name, revision=COMMIT), timeout=_PROBE_SECONDS)
        _say(f"downloading {file.name} of {REPO} ({file.size / 1e6:,.0f} MB), once")
        return Path(hf_hub_download(REPO, file.name, revision=COMMIT, etag_timeout=_PROBE_SECONDS))
    except Exception as error:  # The hub's client lets the errors of its transports through, and they vary by version.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise SeatUnavailableError(
            f"cannot download the encoder {REPO} ({cause}). Connect to the network and try again: it is needed only "
            f"once. Or work offline: {HOW_TO_SUPPLY}"
        ) from error


def _build(target: Path, paths: dict[PublishedFile, Path]) -> None:
    _say(f"converting the encoder into {target}, once")
    for file, path in paths.items():
        _verify(path, file)
    draft = target.with_name(f"{target.name}.partial")
    shutil.rmtree(draft, ignore_errors=True)  # Left by a process that was killed.
    draft.mkdir()
    try:
        shutil.copyfile(paths[PIECES], draft / PIECES.name)
        convert(paths[WEIGHTS], load_deltas(DELTAS_PATH), draft)
        (draft / encoder_name()).touch()
        for path in draft.iterdir():
            with path.open("r+b") as written:
                os.fsync(written.fileno())
        shutil.rmtree(target, ignore_errors=True)  # A cache cleaner may have taken some of its files.
        draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _verify(path: Path, file: PublishedFile) -> None:
    """The tuning means nothing on any other weights, so near enough is not enough."""
    with path.open("rb") as stream:
        if hashlib.file_digest(stream, "sha256").hexdigest() != file.sha256:
            raise SeatUnavailableError(
                f"{path} is damaged, or is not the {file.name} of {REPO}. Delete {path.resolve()} and fetch it again."
            )


def _say(message: str) -> None:
    sys.stderr.write(f"builtin: {message}\n")


def main(target: str, source: str | None = None) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Unwind, so that partial files are removed.
    try:
        install(Path(target), Path(source) if source else None)
    except SeatUnavailableError as error:
        reason = str(error)
    except OSError as error:
        reason = f"cannot set up the encoder in {target}: {error}. Set BLINDREAD_CACHE to a folder with 300 MB free."
    except KeyboardInterrupt:
        reason = "setting up the encoder was interrupted. Run the command again."
    else:
        return 0
    sys.stdout.buffer.write(reason.encode(errors="replace"))
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
