"""The file that a version is written to. What a person has changed in it is noticed, and never overwritten."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from blindread.errors import InputError
from blindread.jobs.desk import Proposal
from blindread.jobs.write import paragraphs
from blindread.jobs.write.binding import PERSON, Binding, Bound, Kept, Present
from blindread.log import corrections, runs
from blindread.log.corrections import Filed
from blindread.log.events import CorrectionMade, Manifest, OutputWritten, Subject
from blindread.log.plans import Scope, Version
from blindread.log.store import Store
from blindread.project import corrections_file, manifest_file
from blindread.project.folder import FOLDER, relative, write_atomically
from blindread.text.digest import digest, unix_lines
from blindread.text.retrace import fingerprint, trimmed

_log = logging.getLogger("blindread")

_CONFLICT = re.compile(rb"^<{7} ", re.MULTILINE)

_Survey = tuple[Manifest | None, list[Kept] | None]


class Output:
    def __init__(self, store: Store, version: Version, binding: Binding) -> None:
        """Reads the file. Raises `InputError` if it holds something that may not be replaced."""
        assert version.out, "only a version with a file has an output"
        self._store = store
        self._version = version
        self._binding = binding
        self._path = Path(version.out)
        self._root = version.source.project or str(self._path.parent)
        self._document = version.source.document
        self._is_source = version.out == self._document
        # A file that holds every language has a manifest for each.
        self._name = f"{version.out}@{version.label}" if self._is_source else version.out
        self._stream = runs.document_stream(self._name)
        self._written = store.latest(OutputWritten, self._stream, limit=2)
        data = self._read()
        manifest, kept = self._survey(data) if data.strip() else (None, [])
        self.kept = {each.entry.section: each for each in kept}
        self.present = Present(data, manifest)

    def _read(self) -> bytes:
        try:
            if self._path.exists() and not (self._path.is_file() or self._path.is_dir()):
                raise InputError(f"{self._version.path} is a device or a pipe. To print the version, leave --out out.")
            return self._path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise InputError(f"cannot read {self._version.path}: {error.strerror}. Name another --out.") from None

    def _survey(self, data: bytes) -> tuple[Manifest | None, list[Kept]]:
        if _CONFLICT.search(data) and not any("<" * 7 in text for text in self._binding.sources.values()):
            raise InputError(f"{self._version.path} has a merge conflict. Resolve it, and write again.")
        shared = manifest_file.read(self._root, self._name)
        logged = [each.event.manifest for each in self._written]
        # After a crash, the file can be ahead of the shared manifest, or behind the log's.
        manifests = [shared] if shared in logged[:1] else [*filter(None, [shared, *logged])]
        manifest, kept = self._best_survey(data, manifests or [None])
        if not self._is_source and runs.file_hash(data) == self._version.source.file and (kept is None or _edits(kept)):
            return None, []  # a copy of the source is no one's translation
        if manifest is None and kept is None and (renamed := self._manifest_before_renaming(data)):
            manifest, kept = self._best_survey(data, [renamed])
        is_another = manifest is not None and self._is_of_another(manifest)
        is_corrected = any(each.edited or each.entry.made.corrected_by for each in kept or ())
        if kept is None or (is_another and (self._binding.keys or is_corrected)):
            raise InputError(
                f"{self._version.path} holds text that blindread did not write for this version. "
                "Move it away, or name another --out. To have it read as it is, use `blindread review`."
            )
        return (None, []) if is_another else (manifest, kept)

    def _is_of_another(self, manifest: Manifest) -> bool:
        """Another language or task, or an unrelated source that is still there."""
        has_other_source = manifest.source != relative(self._document, self._root) and not self._shares_source(manifest)
        return manifest.version != self._version.label or (
            has_other_source and Path(self._root, manifest.source).is_file()
        )

    def _best_survey(self, data: bytes, manifests: Iterable[Manifest | None]) -> _Survey:
        surveys, errors = [], []
        for manifest in manifests:
            try:
                surveys.append((manifest, self._binding.survey(data, manifest)))
            except InputError as error:
                errors.append(error)
        if not surveys:
            raise InputError(f"cannot read {self._version.path}: {errors[0]}")
        return min(surveys, key=lambda survey: _edits(survey[1] or ()))

    def _manifest_before_renaming(self, data: bytes) -> Manifest | None:
        """That of an output which is gone, and most of whose sections this file holds as they were written."""
        for manifest in manifest_file.orphans(self._root):
            if manifest.version == self._version.label and self._shares_source(manifest):
                with suppress(InputError):
                    kept = self._binding.survey(data, manifest)
                    if kept and 2 * _edits(kept) <= len(kept):
                        return manifest
        return None

    def _shares_source(self, manifest: Manifest) -> bool:
        return any(each.section in self._binding.sources for each in manifest.sections)

    def inherited(self) -> list[Filed]:
        """The corrections that were made of this output while its source had another name."""
        manifest = self.present.manifest
        if not manifest or manifest.source == relative(self._document, self._root) or not self._shares_source(manifest):
            return []
        events = [each.event for each in corrections_file.read(self._root, [manifest.source])]
        ids = {each.id for each in events if isinstance(each, CorrectionMade) and each.version == manifest.version}
        return [Filed(self._document, each) for each in events if each.id in ids]

    def hand_edits(self, scope: Scope, holding: Sequence[CorrectionMade]) -> Iterator[Proposal]:
        """An edit has the same id each time that it is noticed, until the file is next written."""
        known = {(made.target, fingerprint(made.value)) for made in holding}
        missing = self._missing_corrections(holding)
        for section, kept in self.kept.items():
            target, value, made = f"section:{section}", unix_lines(trimmed(kept.text)), kept.entry.made
            # A person's text is not replaced in silence when its source changes, or when its correction is mislaid.
            outlived = made.writer == PERSON and section not in self._binding.sources
            is_theirs = kept.edited or outlived or not missing.isdisjoint(made.corrected_by)
            if is_theirs and (target, fingerprint(value)) not in known:
                last_written = [(each.seq, each.at) for each in self._written[:1]]
                id_ = digest(scope.version, target, value, kept.entry.hash, last_written, size=8)
                subject = Subject(
                    text=kept.entry.key,
                    basis=kept.entry.basis,
                    blocks=kept.entry.blocks,
                    follows=self._forerunners(kept, holding),
                )
                yield Proposal([scope], target, value, subject, by_hand=True, id=id_)

    def _forerunners(self, kept: Kept, holding: Sequence[CorrectionMade]) -> tuple[str, ...]:
        """The corrections that were made on earlier states of a section."""

        def ids_of(blocks: Sequence[str]) -> set[str]:
            return {each.id for each in paragraphs.without_added(paragraphs.parse(blocks))}

        own = ids_of(kept.entry.blocks)
        ids = {
            id_
            for made in holding
            if made.id in kept.entry.made.corrected_by
            or (made.name not in self.kept and own & ids_of(made.subject.blocks))
            for id_ in (made.id, *made.subject.follows)
        }
        return tuple(made.id for made in holding if made.id in ids)

    def _missing_corrections(self, holding: Sequence[CorrectionMade]) -> set[str]:
        """Those whose text the output holds, and of which nothing else knows: not even that they have ended."""
        ids = {id_ for kept in self.kept.values() for id_ in kept.entry.made.corrected_by}
        if not (ids := ids - {made.id for made in holding}):
            return set()
        filed = corrections.load(self._store, [self._document]) + corrections_file.read(self._root, [self._document])
        return ids - {each.event.id for each in (*filed, *self.inherited())}

    def has_changed(self) -> bool:
        return self._read() != self.present.data

    def write(self, run: str, bound: Bound) -> None:
        assert bound.data is not None, "only a whole version is written"
        if not self._is_ours_to_write(run):
            _log.warning("%s is left as it is: its source has changed since this run. Write again.", self._version.path)
            return
        manifest = Manifest(
            version=self._version.label,
            encoding=bound.encoding,
            source=relative(self._document, self._root),
            frame=self._binding.frame,
            settings=self._binding.settings(),
            sections=tuple(bound.entries),
        )
        data, before = bound.data, self.present.data
        last = self._written[0].event if self._written else None
        is_touched = bool(before.strip()) and runs.file_hash(before) != (last and last.file)
        if is_touched and data != before and (bound.rebuilt or bound.loses):
            self._set_aside(before, bound.loses)
        event = OutputWritten(
            run=run, manifest=manifest, file=None if is_touched and not bound.rebuilt else runs.file_hash(data)
        )
        if data != before or event != last:
            self._store.append(self._stream, event)
            self._written = self._store.latest(OutputWritten, self._stream, limit=2)
        write_atomically(self._path, data)
        self.present = Present(data, manifest)
        manifest_file.write(self._root, self._name, manifest)

    def _set_aside(self, data: bytes, lost: str) -> None:
        copy = Path(self._root, FOLDER, "replaced", f"{runs.file_hash(data)[:8]}-{self._path.name}")
        write_atomically(copy, data)
        write_atomically(copy.with_name(".gitignore"), b"*\n")
        if lost:
            _log.warning(
                "%s was laid out again, and may have lost %s. It is kept as it was in %s.",
                self._version.path,
                lost,
                copy,
            )

    def _is_ours_to_write(self, run: str) -> bool:
        """An old run, when it is resumed or corrected, must not put back the version of an old source."""
        if self._is_source:
            return self._binding.has_same_source(self.present.data)
        last = self._written[0].event if self._written else None
        if self.present.manifest == (last and last.manifest) and (last is None or last.run == run):
            return True
        source = Path(self._document)
        if not source.is_absolute():  # it was given as text
            return True
        return source.is_file() and runs.file_hash(source.read_bytes()) == self._version.source.file


def _edits(kept: Iterable[Kept]) -> int:
    return sum(each.edited for each in kept)
