"""The `local:` seat. Nothing heavy is imported until it is prepared."""

import asyncio
import os
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from blindread.calls.request import Completion, Request
from blindread.errors import SeatError, SeatUnavailableError
from blindread.seats.base import Seat, SeatSpec
from blindread.seats.local.names import locate
from blindread.seats.local.provision import provide_model

if TYPE_CHECKING:
    from blindread.seats.local.engine import Engine

DEFAULT_CONTEXT = 16_384
_CONTEXTS = range(256, 2**24 + 1)
_EXTRA = ("xllamacpp", "gguf")


class LocalSeat(Seat):
    """Fills any role that needs no image, and sends nothing anywhere."""

    concurrency = 1
    shared = False

    def __init__(self, spec: SeatSpec) -> None:
        super().__init__(spec)
        self._model = locate(spec.model)
        self._engine: Engine | None = None
        self._loading = asyncio.Lock()

    @property
    def revision(self) -> str:
        """Another file under the same name is another model."""
        try:
            status = self._model.stat() if isinstance(self._model, Path) else None
        except OSError:
            status = None  # Preparing reports it.
        return f"{status.st_size}-{status.st_mtime_ns}" if status else ""

    async def prepare(self) -> None:
        await self._loaded()

    async def answer(self, request: Request) -> Completion:
        if request.images:
            raise SeatError("a local: seat cannot see images. Name a model that can, such as one served by Ollama.")
        engine = await self._loaded()
        abandoned = threading.Event()
        try:
            return await asyncio.to_thread(engine.complete, request, abandoned.is_set)
        finally:
            abandoned.set()  # A thread cannot be cancelled, only asked to stop.

    def price(self, input_tokens: int, output_tokens: int) -> float:
        return 0.0

    async def close(self) -> None:
        self._engine = None

    async def _loaded(self) -> "Engine":
        async with self._loading:
            if self._engine is None:
                if not all(map(find_spec, _EXTRA)):
                    raise SeatUnavailableError("local: seats need an extra. Run: pip install 'blindread[local]'")
                context = _context()
                self._engine = await asyncio.to_thread(_load, await provide_model(self._model), context)
            return self._engine


def _context() -> int:
    given = os.environ.get("BLINDREAD_LOCAL_CONTEXT") or str(DEFAULT_CONTEXT)
    if not given.isdecimal() or int(given) not in _CONTEXTS:
        raise SeatUnavailableError(
            f"BLINDREAD_LOCAL_CONTEXT is {given!r}. Set it to a number of tokens, {_CONTEXTS.start} or more."
        )
    return int(given)


def _load(path: Path, context: int) -> "Engine":
    from blindread.seats.local.engine import Engine

    return Engine(path, context)
