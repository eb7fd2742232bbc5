"""The `builtin` seat. Nothing heavy is imported until it is prepared."""

import asyncio
import json
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from blindread.calls.request import Completion, Request
from blindread.errors import SeatError
from blindread.seats.base import Seat, SeatSpec
from blindread.seats.builtin.checkpoint import DELTAS_PATH, HEAD_PATH, THRESHOLDS_PATH, digest, encoder_name
from blindread.seats.builtin.provision import provide_encoder

if TYPE_CHECKING:
    from blindread.seats.builtin.reviewer import Reviewer


class BuiltinSeat(Seat):
    """Reviews on this machine. It finds words that do not fit their context, and cannot explain or write."""

    concurrency = 2
    shared = False
    """One section is prepared while another is encoded, and a short one does not leave cores idle."""

    def __init__(self, spec: SeatSpec) -> None:
        super().__init__(spec)
        self._reviewer: Reviewer | None = None
        self._loading = asyncio.Lock()

    @property
    def revision(self) -> str:
        return digest(DELTAS_PATH, HEAD_PATH, THRESHOLDS_PATH, *sorted(Path(__file__).parent.glob("*.py")))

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
        model = f"{encoder_name()}+head-{digest(HEAD_PATH)}"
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
    from blindread.seats.builtin.reviewer import Reviewer
    from blindread.seats.builtin.scorer import Scorer

    return Reviewer(Scorer.load(folder))
