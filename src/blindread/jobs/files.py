"""Taking in files, folders and text, and reading them as documents."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from blindread.errors import InputError, UsageError
from blindread.formats import photo, registry
from blindread.formats.base import File, OtherKindOfFileError
from blindread.jobs.finding import documents_in, is_folder
from blindread.log import runs
from blindread.log.plans import Input
from blindread.log.store import Store
from blindread.project.folder import root_of
from blindread.text.document import Document

MOST_BYTES = 32 * 2**20
PHOTO = "photo"

T = TypeVar("T")

_EMPTY = "it is empty. Check that it was saved."


@dataclass(frozen=True, slots=True)
class Text:
    """A document held in memory. The suffix of `name` gives its format, which is Markdown if there is none."""

    content: str | bytes
    name: str = "-"


Source = str | os.PathLike[str] | Text
Sources = Source | Sequence[Source]


class Hints(NamedTuple):
    """What the user has said of how to read a file."""

    format: str | None = None
    encoding: str | None = None
    lang: str | None = None


class Files:
    """The files of one run: those just taken in, and those that the store keeps."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.taken: dict[str, bytes] = {}
        self._parsed: dict[tuple[str | None, ...], Any] = {}

    def take(self, sources: Sources, how: Hints, wanted: Callable[[str], bool] = bool) -> tuple[Input, ...]:
        """A missing path is an error. A file that cannot be read is one only if no other can be read either.

        Of the files whose real paths are `wanted`, there may be none.
        """
        found = list(_expand(sources, registry.format_of))
        chosen = [(each, named) for each, named in found if isinstance(each, Text) or wanted(str(each.resolve()))]
        inputs = ((self.take_one(each, how), named) for each, named in chosen)
        taken = _distinct(each for each, named in inputs if named or not self._is_other_kind(each))
        if chosen:
            self._require_one(taken)
        return taken

    def take_with_photos(self, sources: Sources, how: Hints) -> tuple[Input, ...]:
        def has_photo_suffix(name: str) -> bool:
            return Path(name).suffix.lower() in photo.SUFFIXES

        found = _expand(sources, lambda name: registry.format_of(name) or has_photo_suffix(name))
        return tuple(
            each.model_copy(update={"format": PHOTO})
            if photo.is_photo(self.data(each)) or has_photo_suffix(each.path)
            else each
            for each in _distinct(self.take_one(source, how) for source, _ in found)
        )

    def take_sources(self, inputs: Sequence[Input], source: Source, how: Hints) -> dict[str, Input]:
        """Each input's source, by the input's path. In a folder, it is the file whose path ends most like its own."""
        if isinstance(source, Text) or not is_folder(source):
            if len(inputs) > 1:
                raise UsageError("several documents cannot share one --source. Name the folder that has their sources.")
            return {each.path: self.take(source, how)[0] for each in inputs}
        sources = {}
        for each in inputs:
            parts = Path(each.document).parts
            candidates = [Path(source, *parts[start:]) for start in range(1, len(parts))]
            others = (path for path in candidates if path.is_file() and str(path.resolve()) != each.document)
            sources[each.path] = self.take_one(next(others, Path(source, Path(each.path).name)), how)
        return sources

    def take_one(self, source: Path | Text, how: Hints) -> Input:
        """Whatever keeps its bytes from being had is noted in it, and raised when they are needed."""
        name = source.name if isinstance(source, Text) else printable(str(source))
        given = how.format and registry.get(how.format).name
        unknown = "plain" if isinstance(source, Path) and source.is_file() else "markdown"
        file, problem = None, None
        try:
            file = self.keep(_bytes_of(source))
        except InputError as error:
            problem = str(error)
        if isinstance(source, Path):
            document, project = printable(str(source.resolve())), root_of(source.resolve())
        else:
            document, project = f"text:{file if name == '-' else name}", None
        return Input(
            path=name,
            document=document,
            format=given or registry.format_of(name) or unknown,
            encoding=None if isinstance(source, Text) and isinstance(source.content, str) else how.encoding,
            lang=how.lang,
            file=file,
            problem=problem,
            project=project and printable(str(project)),
        )

    def keep(self, data: bytes) -> str:
        self.taken[hash_ := runs.file_hash(data)] = data
        return hash_

    def data(self, each: Input) -> bytes:
        if each.file is None:
            raise InputError(f"cannot read {each.path}: {each.problem}")
        return self.taken.get(each.file) or runs.stored_file(self._store, each.file)

    def file(self, each: Input) -> File:
        return File(self.data(each), Path(each.path).name, each.encoding, each.lang)

    def document(self, each: Input) -> Document:
        document = self.parsed(each, lambda _: registry.get(each.format).read(self.file(each)))
        if not document.blocks and not (document.raw or document.text).strip():
            raise InputError(f"cannot read {each.path}: {_EMPTY}")
        return document

    def parsed(self, each: Input, parse: Callable[[bytes], T]) -> T:
        """Each file is parsed once."""
        if (key := (each.file, each.format, each.encoding, each.lang)) not in self._parsed:
            data = self.data(each)
            try:
                self._parsed[key] = parse(data)
            except InputError as error:
                raise type(error)(f"cannot read {each.path}: {error}") from error
        return cast("T", self._parsed[key])

    def _is_other_kind(self, each: Input) -> bool:
        try:
            self.document(each)
        except InputError as error:
            return isinstance(error, OtherKindOfFileError)
        return False

    def _require_one(self, inputs: Sequence[Input]) -> None:
        errors = []
        for each in inputs:
            try:
                if any(block.segments or block.item for block in self.document(each).blocks):
                    return
                errors.append(InputError(f"{each.path} has no prose, only code or markup. Name a file that has some."))
            except InputError as error:
                errors.append(error)
        raise errors[0] if errors else InputError("none of those files holds text for people. Name some that do.")


def _expand(sources: Sources, is_wanted: Callable[[str], object]) -> Iterator[tuple[Path | Text, bool]]:
    """Each file, and whether it was named itself and not just found in a folder."""
    given = [sources] if isinstance(sources, str | os.PathLike | Text) else sources
    if not given:
        raise UsageError("no document was given. Name a file or a folder.")
    for source in given:
        if isinstance(source, Text):
            yield source, True
        elif not is_folder(source):
            yield Path(source), True
        elif found := documents_in(Path(source), is_wanted):
            yield from ((path, False) for path in found)
        else:
            raise InputError(f"{os.fspath(source)} holds no file of a known format. Name the files themselves.")


def _distinct(inputs: Iterable[Input]) -> tuple[Input, ...]:
    distinct: dict[str, Input] = {}
    for each in inputs:
        distinct.setdefault(each.document, each)
    if len({each.path for each in distinct.values()}) < len(distinct):
        raise UsageError("two different documents have the same name. Give each a name of its own.")
    return tuple(distinct.values())


def _bytes_of(source: Path | Text) -> bytes:
    if isinstance(source, Text):
        data = source.content.encode(errors="replace") if isinstance(source.content, str) else source.content
    else:
        try:
            with source.open("rb") as file:
                data = file.read(MOST_BYTES + 1)
        except OSError as error:
            raise InputError(f"{error.strerror}. Check the file and its permissions.") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"it is larger than the limit of {MOST_BYTES // 2**20} MB. Split it into several files.")
    if not data:
        raise InputError(_EMPTY)
    return data


def printable(path: str) -> str:
    """File names need not be valid text."""
    return os.fsencode(path).decode(errors="backslashreplace")
