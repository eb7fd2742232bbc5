"""What every kind of seat offers to the runner."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from blindread.calls.request import Completion, Request


@dataclass(frozen=True, slots=True)
class SeatSpec:
    """A seat, parsed. It never holds a key, only the name of the variable that does."""

    kind: str
    """`builtin`, `command`, `inbox`, `compatible`, or a provider's name."""
    model: str = ""
    """The model; for `command` the command line, for `inbox` the name, for `builtin` an optional encoder folder."""
    effort: str | None = None
    url: str | None = None
    key_env: str | None = None


class Seat(ABC):
    """Answers requests. Making a seat is cheap: slow imports and models wait for the first request."""

    concurrency = 8
    """How many requests it takes at once, unless the user says otherwise."""
    shared = True
    """Whether that limit holds for all who use one store together, and not for each machine."""
    deferred = False
    """Whether it answers in a later command, so that taking an answer sends nothing."""

    def __init__(self, spec: SeatSpec) -> None:
        self.spec = spec

    @property
    def revision(self) -> str:
        """Changes when the same spec would answer differently, so that earlier replies are not reused."""
        return ""

    async def prepare(self) -> None:  # noqa: B027 (most seats need no preparation)
        """Get ready for the first request, outside any time-out. Called once. Raises `SeatUnavailableError`."""

    @abstractmethod
    async def answer(self, request: Request) -> Completion:
        """Make one attempt: the runner owns retries and time-outs. Raises `SeatError` or a subclass."""

    def price(self, input_tokens: int, output_tokens: int) -> float | None:
        """What a call of this size costs in US dollars, or None when that is not known."""
        return None

    async def close(self) -> None:  # noqa: B027 (most seats hold nothing)
        """Release connections and models."""
