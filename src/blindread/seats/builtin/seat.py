"""The `builtin` seat. Nothing heavy is imported until it is prepared."""

import asyncio
import hashlib
import json
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from blindread.calls.request import Completion, Request
from blindread.errors import SeatError
from blindread.seats.base import Seat, SeatSpec
from blindread.seats.builtin import checkpoint
from blindread.seats.builtin.provision import provide_encoder

if TYPE_CHECKING:
    from blindread.seats.builtin.reviewer import Reviewer

HEAD_PATH = Path(__file__).with_name("head.npz")


class BuiltinSeat(Seat):
    """Reviews on the CPU. It finds words that do not fit their context, and cannot explain or write."""

    concurrency = 1

    def __init__(self, spec: SeatSpec) -> None:
        super().__init__(spec)
        self._reviewer: Reviewer | None = None
        self._loading = asyncio.Lock()

    @property
    def revision(self) -> str:
        return _digest(HEAD_PATH, *sorted(HEAD_PATH.parent.glob("*.py")))

    async def prepare(self) -> None:
        await self._loaded()

    async def answer(self, request: Request) -> Completion:
        if request.role != "review":
            raise SeatError(
                f"builtin can only review, and was asked to {request.role}. Give that role to a model seat."
            )
        reviewer = await self._loaded()
        text, lang, notes_in = (request.input[name] for name in ("text", "lang", "notes_in"))
        abandoned = threading.Event()
        try:
            reply = await asyncio.to_thread(reviewer.review, text, lang, notes_in, abandoned.is_set)
        finally:
            abandoned.set()  # A thread cannot be cancelled, only asked to stop.
        model = f"{checkpoint.NAME}+head-{_digest(HEAD_PATH)}"
        return Completion(json.dumps(reply, ensure_ascii=False), model, cost=0.0)

    def price(self, input_tokens: int, output_tokens: int) -> float:
        return 0.0

    async def close(self) -> None:
        self._reviewer = None

    async def _loaded(self) -> "Reviewer":
        async with self._loading:
            if self._reviewer is None:
                self._reviewer = await asyncio.to_thread(_load, await provide_encoder(self.spec.model))
            return self._reviewer


def _load(folder: Path) -> "Reviewer":
    from blindread.seats.builtin.encoder import Encoder
    from blindread.seats.builtin.head import Head
    from blindread.seats.builtin.reviewer import Reviewer

    return Reviewer(Encoder(folder), Head.load(HEAD_PATH))


@cache
def _digest(*paths: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:8]
