"""The human blind reader. A link reaches its seat's open `review` requests, and nothing else."""

import asyncio
import logging
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException
from pydantic import BaseModel, Field, StringConstraints

import blindread
from blindread.blind.review import BlindNote, Passage, Review
from blindread.errors import BlindreadError, UsageError
from blindread.log import inbox, runs
from blindread.log.events import CallWaiting, RequestPosted
from blindread.log.history import History
from blindread.log.store import Store
from blindread.render.exports.html.direction import Direction, direction
from blindread.seats import registry
from blindread.web import links
from blindread.web.context import Calling, Context, RunId, Served
from blindread.web.idempotency import Once
from blindread.web.jobs import Seat
from blindread.web.quoting import quote_for
from blindread.web.uploads import Body

router = APIRouter(tags=["blind reader"])
linked = APIRouter(prefix="/reader", tags=["blind reader"])
"""What a link reaches, with no token."""

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]


class Link(BaseModel):
    seat: str
    url: str = Field(description="From the server's root, since behind a proxy it cannot know its own address.")


class Links(BaseModel):
    items: list[Link]


class NewLink(Body):
    seat: Seat


class OpenRequest(BaseModel):
    """It holds the type that a model reviewer is sent, which has no field for anything else."""

    id: str
    passage: Passage
    direction: Direction


class OpenRequests(BaseModel):
    items: list[OpenRequest]


class Selection(Body):
    """`start` and `end` count code points in the passage's text."""

    start: int = Field(ge=0)
    end: int = Field(ge=1)
    kind: Literal["naturalness", "suspect"]
    severity: Literal["minor", "major"] | None = None
    comment: Words


class Answer(Body):
    notes: list[Selection] = Field(max_length=200)
    verdict: Words


def _seat(secret: str, served: Served) -> str:
    if seat := links.seat_of(served.store, secret):
        return seat
    raise HTTPException(404, "this link is not known here, or has been replaced. Ask for it again.")


LinkedSeat = Annotated[str, Depends(_seat)]


@router.get("/runs/{run}/links")
def list_links(run: RunId, served: Served, caller: Calling) -> Links:
    """The private link of each `inbox:` reviewer. A viewer gets none, since a link can write."""
    seats = [] if caller.role == "viewer" else _inbox_reviewers(served.store, run)
    return Links(items=[_link(served.store, seat) for seat in seats])


@router.post("/runs/{run}/links")
async def replace_link(run: RunId, body: NewLink, served: Served, once: Once) -> Link:
    """Give an `inbox:` reviewer a new link. Its old one ends at once, in every run."""
    if body.seat not in await asyncio.to_thread(_inbox_reviewers, served.store, run):
        raise UsageError("only an `inbox:` reviewer of this run has a link. Name one of those.")

    async def write() -> str:
        await asyncio.to_thread(links.issue, served.store, body.seat)
        return run

    await once(write)
    return await asyncio.to_thread(_link, served.store, body.seat)


def _inbox_reviewers(store: Store, run: str) -> list[str]:
    reviewing = runs.load(store, run).reviewing
    return [each.name for each in reviewing.reviewers if registry.parse(each.spec).kind == "inbox"] if reviewing else []


def _link(store: Store, seat: str) -> Link:
    return Link(seat=seat, url=f"/reader/{links.secret_of(store, seat)}")


@linked.get("/{secret}/requests")
def list_requests(seat: LinkedSeat, served: Served) -> OpenRequests:
    """What waits for this reader, oldest first."""
    own = (each for each in inbox.open_requests(served.store) if (each["seat"], each["role"]) == (seat, "review"))
    items = [
        OpenRequest(id=each["id"], passage=Passage(**each["input"]), direction=direction(each["input"]["text"]))
        for each in own
    ]
    return OpenRequests(items=items)


@linked.post("/{secret}/requests/{request}", status_code=204)
async def answer_request(request: str, body: Answer, seat: LinkedSeat, served: Served) -> None:
    """Answer one request, and the runs that wait for it go on. The same answer can be sent again."""
    if not await asyncio.to_thread(_record, served, seat, request, body):
        return  # or repeating it could have failed calls paid for without end
    for run in await asyncio.to_thread(_waiting_for, served.store, request):
        try:
            await served.work.resume(run)
        except BlindreadError:  # it may name a file, so it is not for the reader
            logging.getLogger("blindread").warning("A run cannot go on.", exc_info=True, extra={"run": run})


def _record(served: Context, seat: str, request: str, answer: Answer) -> bool:
    """Whether the answer is new."""
    posted = served.store.find(RequestPosted, f"request:{request}") if request.isalnum() else None
    if not posted or (posted.event.request["seat"], posted.event.request["role"]) != (seat, "review"):
        raise HTTPException(404, "there is no such request.")
    notes = [_note(posted.event.request["input"]["text"], each) for each in answer.notes]
    reply = Review(notes=notes, verdict=answer.verdict).model_dump_json(exclude_none=True)
    if (earlier := inbox.answer_to(served.store, request)) not in (None, reply):
        raise HTTPException(409, "this part has been answered already. Reload for the next.")
    blindread.inbox_answer(request, reply, store=served.address)
    return earlier is None


def _note(text: str, selection: Selection) -> BlindNote:
    quote, context = quote_for(text, selection.start, selection.end)
    return BlindNote(quote=quote, context=context, **selection.model_dump(exclude={"start", "end"}))


def _waiting_for(store: Store, request: str) -> list[str]:
    streams = store.streams_mentioning(CallWaiting, request)
    histories = (runs.load(store, stream.removeprefix(runs.run_stream(""))) for stream in streams)
    return [each.id for each in histories if each.status != "complete" and not _is_superseded(store, each)]


def _is_superseded(store: Store, history: History) -> bool:
    """Whether a later run has written its output, which going on would turn back."""
    return any(scope.out and runs.resolve(store, scope.out) != history.id for scope in history.plan.scopes)
