"""One GGUF model in llama.cpp, called as a library."""

import ctypes
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import xllamacpp

from blindread.calls.request import Completion, Request
from blindread.errors import SeatError, SeatUnavailableError
from blindread.seats.machine import usable_cores

Chunk = dict[str, Any]

_MAGIC = b"GGUF"
_TOKENS_BETWEEN_CHECKS = 512
_MORE_ROOM = "Lower --section-size, or raise BLINDREAD_LOCAL_CONTEXT if the model allows more."

# signal.signal works only on the main thread, and does not see a handler that native code has set.
_get_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(("PyOS_getsig", ctypes.pythonapi))
_set_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(("PyOS_setsig", ctypes.pythonapi))
_starting = threading.Lock()


class Engine:
    def __init__(self, path: Path, context: int) -> None:
        _check_file(path)
        self._name = path.stem
        parameters = _parameters(path, context)
        # xllamacpp always starts an HTTP server, by default on a port with no key. This one is bound to a socket
        # file that only this user can reach and that is then deleted, so that nothing can connect.
        with _starting, _signals_kept(), tempfile.TemporaryDirectory() as private:
            parameters.hostnames = [str(Path(private, "s.sock"))]
            try:
                self._server = xllamacpp.Server(parameters)
            except RuntimeError:
                raise SeatUnavailableError(
                    f"cannot load {path}. Check that it is whole, that it fits in memory with a context of "
                    f"{context:,} tokens (BLINDREAD_LOCAL_CONTEXT), and that xllamacpp is newer than the model."
                ) from None

    def complete(self, request: Request, abandoned: Callable[[], bool]) -> Completion:
        """A whole reply that fits the request's schema, or `SeatError`."""
        chunks: list[Chunk] = []

        def take(chunk: Chunk) -> bool:
            chunks.append(chunk)
            return abandoned()

        self._server.handle_chat_completions(_body(request), take)
        choices = [choice for chunk in chunks for choice in chunk.get("choices", ())]
        if error := next((chunk.get("error", chunk) for chunk in chunks if "choices" not in chunk), None):
            raise SeatError(_describe(error))
        if not any(choice["finish_reason"] == "stop" for choice in choices):
            raise SeatError(f"the reply was cut off at the end of the model's context. {_MORE_ROOM}")
        usage = chunks[-1]["usage"]
        return Completion(
            "".join(choice["delta"].get("content") or "" for choice in choices),
            self._name,
            input_tokens=usage["prompt_tokens"],
            output_tokens=usage["completion_tokens"],
            cost=0.0,
        )


def _check_file(path: Path) -> None:
    try:
        with path.open("rb") as file:
            if file.read(len(_MAGIC)) != _MAGIC:
                raise SeatUnavailableError(f"{path} is not a GGUF file. Download it again.")
    except OSError as error:
        raise SeatUnavailableError(f"cannot read {path}: {error.strerror}. Check the seat's path.") from None


def _parameters(path: Path, context: int) -> Any:
    parameters = xllamacpp.CommonParams()
    parameters.model.path = str(path)
    parameters.n_ctx = context
    parameters.ctx_shift = False  # Shifting makes room by forgetting part of the text.
    parameters.n_batch = _TOKENS_BETWEEN_CHECKS
    parameters.cache_ram_mib = 0  # By default it keeps up to 8 GiB of earlier prompts.
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = _physical_cores()
    parameters.warmup = False
    parameters.verbosity = -1
    return parameters


def _physical_cores() -> int:
    """An estimate on the low side, since threads that wait for each other are slow when they share a core."""
    return max(1, usable_cores() // 2)


@contextmanager
def _signals_kept() -> Iterator[None]:
    """xllamacpp takes over Ctrl-C and SIGTERM, which would then stop the model and leave the program running."""
    handlers = {number: _get_handler(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            _set_handler(number, handler)


def _body(request: Request) -> dict[str, Any]:
    return {
        "messages": [{"role": "system", "content": request.system}, {"role": "user", "content": request.prompt}],
        "response_format": {"type": "json_schema", "json_schema": {"schema": dict(request.schema)}},
        # Each chunk, also of progress through the prompt, is a chance to stop.
        "stream": True,
        "return_progress": True,
        "stream_options": {"include_usage": True},
    }


def _describe(error: Chunk) -> str:
    if error.get("type") == "exceed_context_size_error":
        asked, most = error["n_prompt_tokens"], error["n_ctx"]
        return f"the prompt has {asked:,} tokens, and the model's context holds {most:,}. {_MORE_ROOM}"
    return f"llama.cpp gave no reply: {' '.join(str(error.get('message')).split())[:300]}"
