"""The file that a version is written to. What a person has changed in it is noticed, and never overwritten."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from blindread.errors import InputError, UsageError
from blindread.formats.encoding import decode, encode
from blindread.jobs.desk import Proposal
from blindread.log import runs
from blindread.log.events import CorrectionMade, Manifest, ManifestEntry, OutputWritten, Subject
from blindread.log.plans import Scope, Version
from blindread.log.store import Store
from blindread.project import manifest_file
from blindread.project.folder import write_atomically
from blindread.text.digest import digest, unix_lines
from blindread.text.document import Document
from blindread.text.retrace import Sketch, fingerprint, retrace, trimmed

_log = logging.getLogger("blindread")


@dataclass(frozen=True, slots=True)
class Kept:
    """A section as the file holds it now."""

    entry: ManifestEntry
    text: str
    followed_by: str | None

    @property
    def edited(self) -> bool:
        return fingerprint(self.text) != self.entry.hash


class Output:
    def __init__(self, store: Store, version: Version) -> None:
        """Reads the file. Raises a `BlindreadError` if it holds something that may not be replaced."""
        assert version.out, "only a version with a file has an output"
        self._store = store
        self._version = version
        self._path = Path(version.out)
        self._root = version.source.project or str(self._path.parent)
        self._stream = runs.document_stream(version.out)
        self._written = store.latest(OutputWritten, self._stream, limit=2)
        self._data = self._read()
        self.kept = self._survey(self._data) if self._data.strip() else {}

    def _read(self) -> bytes:
        try:
            return self._path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise InputError(f"cannot read {self._version.path}: {error.strerror}. Name another --out.") from None

    def _survey(self, data: bytes) -> dict[str, Kept]:
        shared = manifest_file.read(self._root, str(self._path))
        logged = [each.event.manifest for each in self._written]
        # After a crash, the file can be ahead of the shared manifest, or behind the log's.
        manifests = [shared] if shared and shared in logged[:1] else list(filter(None, [shared, *logged]))
        surveys = ((manifest.version, self._retrace(data, manifest)) for manifest in manifests)
        version, kept = min(surveys, key=lambda survey: _edits(survey[1]), default=(None, []))
        if version == self._version.label:
            return {each.entry.section: each for each in kept}
        if version is None or _edits(kept):
            raise UsageError(
                f"{self._version.path} holds text that blindread did not write for this version. "
                "Move it away, or name another --out."
            )
        return {}

    def _retrace(self, data: bytes, manifest: Manifest) -> list[Kept]:
        try:
            text = decode(data, manifest.encoding).text
        except InputError as error:
            raise InputError(f"cannot read {self._version.path}: {error}") from None
        entries = manifest.sections
        parts = retrace(text, [Sketch(each.hash, each.length, each.pieces) for each in entries])
        return list(map(Kept, entries, parts, [*(each.section for each in entries[1:]), None]))

    def hand_edits(self, scope: Scope, corrections: Iterable[CorrectionMade]) -> Iterator[Proposal]:
        """An edit has the same id each time that it is noticed, until the file is next written."""
        known = {(made.target, fingerprint(made.value)) for made in corrections}
        for section, kept in self.kept.items():
            target, value = f"section:{section}", unix_lines(trimmed(kept.text))
            if kept.edited and (target, fingerprint(value)) not in known:
                last_written = [(each.seq, each.at) for each in self._written[:1]]
                id_ = digest(scope.version, target, value, kept.entry.hash, last_written, size=8)
                yield Proposal([scope], target, value, Subject(blocks=kept.entry.blocks), by_hand=True, id=id_)

    def has_changed(self) -> bool:
        return self._read() != self._data

    def write(self, run: str, text: str, like: Document, entries: Sequence[ManifestEntry]) -> None:
        if not self._is_ours_to_write(run):
            _log.warning("%s is left as it is: its source has changed since this run. Write again.", self._version.path)
            return
        try:
            data, encoding = encode(text, like.encoding, like.bom), like.encoding
        except (UnicodeError, InputError):
            data, encoding = text.encode(), "utf-8"
        manifest = Manifest(version=self._version.label, encoding=encoding, sections=tuple(entries))
        event = OutputWritten(run=run, manifest=manifest)
        if data != self._data or event not in (each.event for each in self._written[:1]):
            self._store.append(self._stream, event)
            self._written = self._store.latest(OutputWritten, self._stream, limit=2)
        write_atomically(self._path, data)
        self._data = data
        manifest_file.write(self._root, str(self._path), manifest)

    def _is_ours_to_write(self, run: str) -> bool:
        """An old run, when it is resumed or corrected, must not put back the version of an old source."""
        source = Path(self._version.source.document)
        if not self._written or self._written[0].event.run == run or not source.is_file():
            return True
        return runs.file_hash(source.read_bytes()) == self._version.source.file


def _edits(kept: Iterable[Kept]) -> int:
    return sum(each.edited for each in kept)


def relinked(addresses: Iterable[str], source: Path, out: Path) -> dict[str, str]:
    """New relative addresses for the links that would no longer arrive from `out`.

    An address that names no file, such as a site generator's route, is left alone. So is one that arrives as it is.
    """
    links = {}
    for address in sorted(addresses) if source.parent != out.parent else ():
        try:
            parts = urlsplit(address)
            path = unquote(parts.path)
            is_relative = path and not (parts.scheme or parts.netloc or path.startswith("/") or "{" in address)
            if not is_relative or (out.parent / path).exists():
                continue
            if Path(path).suffix or (source.parent / path).exists():
                way = quote(Path(os.path.relpath(source.parent, out.parent)).as_posix())
                moved = os.path.normpath(f"{way}/{parts.path}").replace(os.sep, "/") + "/" * path.endswith("/")
                links[address] = moved + address.removeprefix(parts.path)
        except (ValueError, OSError):
            continue  # no file could have such a name
    return links
