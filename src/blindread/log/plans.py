"""What a run was asked to do. With the files that it names, a plan is all that is needed to resume it."""

from typing import Literal

from blindread.log.record import Record


class SeatRef(Record):
    name: str
    """As the user wrote it, and as reports show it."""
    spec: str
    key_env: str | None = None


class Input(Record):
    path: str
    """As reports show it."""
    document: str
    """What it is across runs and edits: for a file, its real path."""
    format: str
    encoding: str | None = None
    file: str | None = None
    """The hash under which the store keeps its bytes, or None if `problem` says why they could not be had."""
    problem: str | None = None


class Reviewing(Record):
    """How a text is to be read blind."""

    reviewers: tuple[SeatRef, ...]
    purpose: str
    notes_in: str


class ReviewPlan(Record):
    job: Literal["review"] = "review"
    inputs: tuple[Input, ...]
    reviewing: Reviewing
    lang: str | None
    section_size: int


Plan = ReviewPlan
