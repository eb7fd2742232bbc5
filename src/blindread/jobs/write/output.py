"""The file that a version is written to. What a person has changed in it is noticed, and never overwritten."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from blindread.errors import InputError
from blindread.jobs.desk import Proposal
from blindread.jobs.write.binding import PERSON, Binding, Bound, Kept, Present
from blindread.log import runs
from blindread.log.events import CorrectionMade, Manifest, OutputWritten, Subject
from blindread.log.plans import Scope, Version
from blindread.log.store import Store
from blindread.project import manifest_file
from blindread.project.folder import FOLDER, write_atomically
from blindread.text.digest import digest, unix_lines
from blindread.text.retrace import fingerprint, trimmed

_log = logging.getLogger("blindread")


class Output:
    def __init__(self, store: Store, version: Version, binding: Binding) -> None:
        """Reads the file. Raises `InputError` if it holds something that may not be replaced."""
        assert version.out, "only a version with a file has an output"
        self._store = store
        self._version = version
        self._binding = binding
        self._path = Path(version.out)
        self._root = version.source.project or str(self._path.parent)
        # A file that holds every language has a manifest for each.
        self._name = f"{version.out}@{version.label}" if version.out == version.source.document else version.out
        self._stream = runs.document_stream(self._name)
        self._written = store.latest(OutputWritten, self._stream, limit=2)
        data = self._read()
        manifest, kept = self._survey(data) if data.strip() else (None, [])
        self.kept = {each.entry.section: each for each in kept}
        self.present = Present(data, manifest, any(e.event.source == version.source.file for e in self._written[:1]))

    def _read(self) -> bytes:
        try:
            return self._path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise InputError(f"cannot read {self._version.path}: {error.strerror}. Name another --out.") from None

    def _survey(self, data: bytes) -> tuple[Manifest | None, list[Kept]]:
        shared = manifest_file.read(self._root, self._name)
        logged = [each.event.manifest for each in self._written]
        # After a crash, the file can be ahead of the shared manifest, or behind the log's.
        manifests: list[Manifest | None] = [shared] if shared in logged[:1] else [*filter(None, [shared, *logged])]
        surveys, errors = [], []
        for manifest in manifests or [None]:
            try:
                surveys.append((manifest, self._binding.survey(data, manifest)))
            except InputError as error:
                errors.append(error)
        if not surveys:
            raise InputError(f"cannot read {self._version.path}: {errors[0]}")
        manifest, kept = min(surveys, key=lambda survey: _edits(survey[1] or ()))
        is_another = manifest is not None and manifest.version != self._version.label
        if kept is None or (is_another and (self._binding.keys or _edits(kept))):
            raise InputError(
                f"{self._version.path} holds text that blindread did not write for this version. "
                "Move it away, or name another --out."
            )
        return (None, []) if is_another else (manifest, kept)

    def hand_edits(self, scope: Scope, corrections: Iterable[CorrectionMade]) -> Iterator[Proposal]:
        """An edit has the same id each time that it is noticed, until the file is next written."""
        known = {(made.target, fingerprint(made.value)) for made in corrections}
        for section, kept in self.kept.items():
            target, value = f"section:{section}", unix_lines(trimmed(kept.text))
            # A person's own translation is not replaced in silence when its source changes.
            outlived = kept.entry.made.writer == PERSON and section not in self._binding.sources
            if (kept.edited or outlived) and (target, fingerprint(value)) not in known:
                last_written = [(each.seq, each.at) for each in self._written[:1]]
                id_ = digest(scope.version, target, value, kept.entry.hash, last_written, size=8)
                yield Proposal(
                    [scope], target, value, Subject(text=kept.entry.key, blocks=kept.entry.blocks), by_hand=True, id=id_
                )

    def has_changed(self) -> bool:
        return self._read() != self.present.data

    def write(self, run: str, data: bytes, bound: Bound) -> None:
        if not self._is_ours_to_write(run):
            _log.warning("%s is left as it is: its source has changed since this run. Write again.", self._version.path)
            return
        manifest = Manifest(version=self._version.label, encoding=bound.encoding, sections=tuple(bound.entries))
        before = self.present.data
        if bound.rebuilt and before.strip() and data != before:
            self._set_aside(before)
        event = OutputWritten(run=run, manifest=manifest, source=self._version.source.file, file=runs.file_hash(data))
        if data != before or event not in (each.event for each in self._written[:1]):
            self._store.append(self._stream, event)
            self._written = self._store.latest(OutputWritten, self._stream, limit=2)
        write_atomically(self._path, data)
        self.present = Present(data, manifest, same_source=True)
        manifest_file.write(self._root, self._name, manifest)

    def _set_aside(self, data: bytes) -> None:
        """A file that is built again from its source keeps its texts, but not what else a person did to it."""
        hash_ = runs.file_hash(data)
        if hash_ not in (self._version.source.file, *(each.event.file for each in self._written[:1])):
            copy = Path(self._root, FOLDER, "replaced", f"{hash_[:8]}-{self._path.name}")
            write_atomically(copy, data)
            write_atomically(copy.with_name(".gitignore"), b"*\n")
            _log.info("%s was laid out again as its source is. Its last state is in %s.", self._version.path, copy)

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
