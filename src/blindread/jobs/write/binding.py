"""How a kind of file is taken apart for a writer, and put together again."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from blindread.jobs.briefing import Briefing
from blindread.jobs.page import Page
from blindread.jobs.sources import Counterpart
from blindread.jobs.write.weave import Carried
from blindread.log.events import Manifest, ManifestEntry, SectionWritten, SourceShown, Subject
from blindread.sighted.write import Piece
from blindread.text.retrace import fingerprint

PERSON = "person"
"""The writer of a translation that a file had before blindread came to it."""


@dataclass(frozen=True, slots=True)
class Kept:
    """A section as the output holds it now."""

    entry: ManifestEntry
    text: str
    is_last: bool = False

    @property
    def edited(self) -> bool:
        return fingerprint(self.text) != self.entry.hash


class Present(NamedTuple):
    """The output as it was found."""

    data: bytes = b""
    manifest: Manifest | None = None


@dataclass(frozen=True, slots=True)
class Bound:
    """A version. It has no `data` while a section is missing."""

    page: Page
    source: Counterpart
    data: bytes | None = None
    encoding: str = "utf-8"
    entries: Sequence[ManifestEntry] = ()
    rebuilt: bool = False
    """It was made from the source, and so keeps nothing of the present output but its texts."""
    loses: str = ""
    """What the present output has and this has not, which matters if a person put it there."""


class Text(NamedTuple):
    text: str
    model_text: str | None = None
    carried: tuple[str, ...] = ()
    """The stale corrections whose wording it keeps."""


class Binding(ABC):
    """A section here is what is written, kept and corrected as a whole: in a file of entries, one entry."""

    sources: Mapping[str, str]
    """Each section's source as a report shows it, by id and in order."""
    views: Mapping[str, str]
    """The same, as a seat reads it."""
    batches: Sequence[Sequence[str]]
    """The sections that go into one call."""
    keys: Mapping[str, str] = {}
    """The key of each section that is an entry."""
    frame: str = ""
    """As `Manifest.frame`."""

    def settings(self) -> dict[str, str]:
        """As `Manifest.settings`."""
        return {}

    @abstractmethod
    def source_lang(self) -> str: ...

    @abstractmethod
    def pieces(self, section: str) -> list[Piece]: ...

    @abstractmethod
    def from_replies(self, section: str, replies: Sequence[str], carried: Sequence[Carried]) -> Text: ...

    @abstractmethod
    def survey(self, data: bytes, manifest: Manifest | None) -> list[Kept] | None:
        """What an output holds. None if it has no manifest, and this kind of file cannot do without."""

    @abstractmethod
    def bind(self, written: Sequence[SectionWritten], shown: SourceShown, present: Present) -> Bound | None:
        """None if there is nothing to read until every section is there."""

    def given(self, section: str) -> str | None:
        """A text that needs no writer."""
        return None

    def from_person(self, section: str, value: str) -> str:
        return value

    def from_output(self, section: str, kept: Kept) -> str:
        return kept.text

    def carry(self, briefing: Briefing, written: Sequence[ManifestEntry]) -> dict[str, list[Carried]]:
        """What stale corrections still hold for each section. `written` is what the output was last made of."""
        return {}

    def is_in_order(self, written: Sequence[ManifestEntry]) -> bool:
        """Whether an output that is made of these has the source's sections, each in its place."""
        return [each.section for each in written] == list(self.sources)

    def has_same_source(self, data: bytes) -> bool:
        """Whether a file that is both source and output still asks for the same texts."""
        return False

    def subject(self, section: str) -> Subject:
        return Subject()
