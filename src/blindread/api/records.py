"""Reading the log, and answering its inbox. Nothing here asks a seat."""

from collections.abc import Callable
from typing import Any

from blindread.api.options import StoreAddress, store_at
from blindread.blind.review import parse_review
from blindread.errors import ReplyError
from blindread.log import fold, inbox
from blindread.log import runs as logged
from blindread.log.report import Report, RunSummary

_PARSERS: dict[str, Callable[[str], object]] = {"review": parse_review}


def show(run: str = "last", *, store: StoreAddress = None) -> Report:
    """A run's report. `run` is an id, a unique prefix, `last`, or a document's path."""
    with store_at(store) as log:
        run_id = logged.resolve(log, run)
        return fold.report(logged.observe(log, run_id))


def runs(*, limit: int = 50, before: str | None = None, store: StoreAddress = None) -> list[RunSummary]:
    """The newest runs, or those that were started before the run `before`."""
    with store_at(store) as log:
        return logged.summaries(log, limit, before)


def inbox_list(seat: str | None = None, *, store: StoreAddress = None) -> list[dict[str, Any]]:
    """The requests that wait for an answer, oldest first: all, or one seat's."""
    with store_at(store) as log:
        requests = inbox.open_requests(log)
    return [each for each in requests if seat is None or each["seat"] in (seat, f"inbox:{seat}")]


def inbox_answer(request: str, reply: str, *, store: StoreAddress = None) -> None:
    """Answer a request, for the next `resume` to take up. A reply of the wrong shape is refused, and can be mended."""
    with store_at(store) as log:
        found = inbox.find(log, request)
        try:
            _PARSERS[found["role"]](reply)
        except ReplyError as error:
            raise ReplyError(f"the reply was not taken: {error}. Mend it to fit the request's schema.") from None
        inbox.answer(log, found["id"], reply)
