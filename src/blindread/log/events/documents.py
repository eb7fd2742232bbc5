"""What belongs to a document, across its runs."""

from pydantic import Field

from blindread.log.events.base import Event
from blindread.log.record import Record


class FileStored(Event):
    data: bytes


class RunLinked(Event):
    """A run worked on the document whose stream this is."""

    run: str


class Subject(Record):
    """What a correction was made on, so that it can be recognised when ids and positions have changed."""

    text: str = ""
    """A note's quote, or a section's source."""
    passage: str = ""
    offset: int | None = None
    kind: str = ""
    origin: str = ""
    blocks: tuple[str, ...] = ()
    """The paragraphs of a section, as `jobs.write.paragraphs` describes them."""
    follows: tuple[str, ...] = ()
    """For an edit by hand, the corrections that were made on earlier states of its section."""
    item: dict[str, str | None] = {}
    basis: str = ""
    """The hash of the inputs that were read, or of a string's source."""
    reviewers: tuple[str, ...] = ()
    """The seats that made a note."""


class CorrectionMade(Event):
    version: str = ""
    target: str
    value: str
    why: str = ""
    author: str
    at: str
    id: str
    turn: int
    """One more than that of any correction its maker knew of. It orders corrections alike in every store."""
    by_hand: bool = False
    """It is an edit of the output file."""
    subject: Subject = Subject()

    @property
    def kind(self) -> str:
        return self.target.partition(":")[0]

    @property
    def name(self) -> str:
        """What follows the kind in the target."""
        return self.target.partition(":")[2]


class CorrectionWithdrawn(Event):
    id: str
    why: str = ""
    author: str
    at: str


class Provenance(Record):
    """How a section's text came about. The lists hold ids of corrections."""

    brief: str = ""
    """A hash of the task, the purpose and the persona."""
    writer: str = ""
    call: str = ""
    revised: bool = False
    told: tuple[str, ...] = ()
    overruled: tuple[str, ...] = ()
    corrected_by: tuple[str, ...] = ()


class ManifestEntry(Record):
    section: str
    key: str = ""
    made: Provenance = Provenance()
    hash: str
    length: int = 0
    pieces: str = ""
    blocks: tuple[str, ...] = ()
    basis: str = ""
    """The hash of a string's source."""
    timing: str = ""
    """A hash of a cue's times in the source."""


class Manifest(Record):
    """Enough to tell, with no store, which sections of an output are current and which were edited by hand."""

    version: str
    encoding: str
    source: str = ""
    """The source's path from the project's root."""
    frame: str = ""
    """A hash of what the source has besides its texts, where the output takes that over."""
    settings: dict[str, str] = Field(default_factory=dict)
    """By key, a hash of each address, number or flag that the source has."""
    sections: tuple[ManifestEntry, ...] = Field(min_length=1)


class OutputWritten(Event):
    """Recorded just before the file is written, so that a crash in between cannot pass for a hand edit."""

    run: str
    manifest: Manifest
    file: str | None = None
    """The hash of the output's bytes, unless they hold changes of a person's that are not texts."""


class CorrectionProposed(Event):
    """Approving it makes a correction with the same id, on the subject as it was when proposed."""

    id: str
    version: str
    target: str
    value: str
    why: str
    author: str
    subject: Subject


class ProposalRejected(Event):
    id: str
    why: str
    author: str
