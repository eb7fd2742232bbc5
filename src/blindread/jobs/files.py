"""Taking in files, folders and text, and reading them as documents."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

from blindread.errors import InputError, UsageError
from blindread.formats import photo, registry
from blindread.formats.base import File
from blindread.log import runs
from blindread.log.plans import Input
from blindread.log.store import Store
from blindread.project.folder import root_of
from blindread.text.document import Document

MOST_BYTES = 32 * 2**20
PHOTO = "photo"

T = TypeVar("T")

_SKIPPED_FOLDERS = ("node_modules", "site-packages", "__pycache__")


@dataclass(frozen=True, slots=True)
class Text:
    """A document held in memory. The suffix of `name` gives its format, which is Markdown if there is none."""

    content: str | bytes
    name: str = "-"


Source = str | os.PathLike[str] | Text
Sources = Source | Sequence[Source]


class Files:
    """The files of one run: those just taken in, and those that the store keeps."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.taken: dict[str, bytes] = {}
        self._parsed: dict[tuple[str | None, ...], Any] = {}

    def take(self, sources: Sources, format_: str | None = None, encoding: str | None = None) -> tuple[Input, ...]:
        """A missing path is an error. A file that cannot be read is one only if no other can be read either."""
        inputs = self._take_all(_expand(sources, registry.format_of), format_, encoding)
        self._require_one(inputs)
        return inputs

    def take_with_photos(self, sources: Sources, format_: str | None, encoding: str | None) -> tuple[Input, ...]:
        found = _expand(sources, lambda name: registry.format_of(name) or Path(name).suffix.lower() in photo.SUFFIXES)
        return tuple(
            each.model_copy(update={"format": PHOTO})
            if photo.is_photo(self.data(each)) or Path(each.path).suffix.lower() in photo.SUFFIXES
            else each
            for each in self._take_all(found, format_, encoding)
        )

    def take_sources(self, inputs: Sequence[Input], source: Source, encoding: str | None) -> dict[str, Input]:
        """Each input's source, by the input's path. In a folder, it is the file whose path ends most like its own."""
        if isinstance(source, Text) or not Path(source).is_dir():
            if len(inputs) > 1:
                raise UsageError("several documents cannot share one --source. Name the folder that has their sources.")
            return {inputs[0].path: self.take(source, None, encoding)[0]}
        sources = {}
        for each in inputs:
            parts = Path(each.document).parts
            candidates = [Path(source, *parts[start:]) for start in range(1, len(parts))]
            others = (path for path in candidates if path.is_file() and str(path.resolve()) != each.document)
            sources[each.path] = self._take_one(next(others, Path(source, Path(each.path).name)), None, encoding)
        return sources

    def data(self, each: Input) -> bytes:
        if each.file is None:
            raise InputError(f"cannot read {each.path}: {each.problem}")
        return self.taken.get(each.file) or runs.stored_file(self._store, each.file)

    def file(self, each: Input) -> File:
        return File(self.data(each), Path(each.path).name, each.encoding, each.lang)

    def document(self, each: Input) -> Document:
        document = self.parsed(each, lambda _: registry.get(each.format).read(self.file(each)))
        if not document.blocks and not document.text.strip():
            raise InputError(f"cannot read {each.path}: {_EMPTY}")
        return document

    def parsed(self, each: Input, parse: Callable[[bytes], T]) -> T:
        """Each file is parsed once."""
        if (key := (each.file, each.format, each.encoding, each.lang)) not in self._parsed:
            data = self.data(each)
            try:
                self._parsed[key] = parse(data)
            except InputError as error:
                raise InputError(f"cannot read {each.path}: {error}") from error
        return cast("T", self._parsed[key])

    def _take_all(self, found: Iterable[Path | Text], format_: str | None, encoding: str | None) -> tuple[Input, ...]:
        inputs: dict[str, Input] = {}
        for source in found:
            taken = self._take_one(source, format_ and registry.get(format_).name, encoding)
            inputs.setdefault(taken.document, taken)
        if not inputs:
            raise UsageError("no document was given. Name a file or a folder.")
        if len({each.path for each in inputs.values()}) < len(inputs):
            raise UsageError("two different documents have the same name. Give each a name of its own.")
        return tuple(inputs.values())

    def _take_one(self, source: Path | Text, format_: str | None, encoding: str | None) -> Input:
        name = source.name if isinstance(source, Text) else _printable(str(source))
        format_ = format_ or registry.format_of(name) or ("plain" if _is_file(source) else "markdown")
        file, problem = None, None
        try:
            data = _bytes_of(source)
            file = runs.file_hash(data)
            self.taken[file] = data
        except InputError as error:
            problem = str(error)
        if isinstance(source, Path):
            document, project = _printable(str(source.resolve())), root_of(source.resolve())
        else:
            document, project = f"text:{file if name == '-' else name}", None
            encoding = None if isinstance(source.content, str) else encoding
        return Input(
            path=name,
            document=document,
            format=format_,
            encoding=encoding,
            file=file,
            problem=problem,
            project=project and _printable(str(project)),
        )

    def _require_one(self, inputs: Sequence[Input]) -> None:
        errors = []
        for each in inputs:
            try:
                if any(block.segments for block in self.document(each).blocks):
                    return
                errors.append(InputError(f"{each.path} has no prose, only code or markup. Name a file that has some."))
            except InputError as error:
                errors.append(error)
        raise errors[0]


_EMPTY = "it is empty. Check that it was saved."


def _is_file(source: Path | Text) -> bool:
    return isinstance(source, Path) and source.is_file()


def _expand(sources: Sources, is_wanted: Callable[[str], object]) -> Iterator[Path | Text]:
    for source in [sources] if isinstance(sources, str | os.PathLike | Text) else sources:
        if isinstance(source, Text):
            yield source
            continue
        try:
            is_folder = stat.S_ISDIR(os.stat(source).st_mode)  # noqa: PTH116 (Path("") would be this folder)
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"cannot read {os.fspath(source)}: {cause}. Check the path.") from None
        yield from _documents_in(Path(source), is_wanted) if is_folder else [Path(source)]


def _documents_in(folder: Path, is_wanted: Callable[[str], object]) -> list[Path]:
    found: list[Path] = []

    def keep_to_fail_later(unlisted: OSError) -> None:
        found.append(Path(unlisted.filename))

    for parent, folders, names in os.walk(folder, onerror=keep_to_fail_later):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _SKIPPED_FOLDERS]
        paths = (Path(parent, name) for name in names if not name.startswith(".") and is_wanted(name))
        found += (path for path in paths if not path.is_fifo())
    if not found:
        raise InputError(f"{folder} holds no file of a known format. Name the files themselves.")
    return sorted(found)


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


def _printable(path: str) -> str:
    """File names need not be valid text."""
    return os.fsencode(path).decode(errors="backslashreplace")
