"""Taking in files, folders and text, and reading them as documents."""

import os
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from blindread.errors import InputError, UsageError
from blindread.formats import registry
from blindread.log import runs
from blindread.log.plans import Input
from blindread.log.store import Store
from blindread.text.document import Document

MOST_BYTES = 32 * 2**20

_SKIPPED_FOLDERS = ("node_modules", "site-packages", "__pycache__")


@dataclass(frozen=True, slots=True)
class Text:
    """A document held in memory. The suffix of `name` gives its format, which is Markdown if there is none."""

    content: str | bytes
    name: str = "-"


Source = str | os.PathLike[str] | Text


class Files:
    """The files of one run: those just taken in, and those that the store keeps."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.taken: dict[str, bytes] = {}
        self._documents: dict[Input, Document] = {}

    def take(
        self, sources: Source | Sequence[Source], format_: str | None = None, encoding: str | None = None
    ) -> tuple[Input, ...]:
        """A missing path is an error. A file that cannot be read is one only if no other can be read either."""
        inputs: dict[str, Input] = {}
        for source in _expand([sources] if isinstance(sources, str | os.PathLike | Text) else sources):
            taken = self._take_one(source, format_ and registry.check_format(format_), encoding)
            inputs.setdefault(taken.document, taken)
        if len({each.path for each in inputs.values()}) < len(inputs):
            raise UsageError("two different documents have the same name. Give each a name of its own.")
        self._require_one(list(inputs.values()))
        return tuple(inputs.values())

    def data(self, each: Input) -> bytes:
        if each.file is None:
            raise InputError(f"cannot read {each.path}: {each.problem}")
        return self.taken.get(each.file) or runs.stored_file(self._store, each.file)

    def document(self, each: Input) -> Document:
        if each not in self._documents:
            data = self.data(each)
            try:
                document = registry.read(each.format, data, each.encoding)
            except InputError as error:
                raise InputError(f"cannot read {each.path}: {error}") from error
            if not document.text.strip():
                raise InputError(f"cannot read {each.path}: {_EMPTY}")
            self._documents[each] = document
        return self._documents[each]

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
            document = _printable(str(source.resolve()))
        else:
            document = f"text:{file if name == '-' else name}"
            encoding = None if isinstance(source.content, str) else encoding
        return Input(path=name, document=document, format=format_, encoding=encoding, file=file, problem=problem)

    def _require_one(self, inputs: Sequence[Input]) -> None:
        errors = []
        for each in inputs:
            try:
                if any(block.segments for block in self.document(each).blocks):
                    return
                errors.append(InputError(f"{each.path} has no prose, only code or markup. Name a file that has some."))
            except InputError as error:
                errors.append(error)
        raise errors[0] if errors else UsageError("no document was given. Name a file or a folder.")


_EMPTY = "it is empty. Check that it was saved."


def _is_file(source: Path | Text) -> bool:
    return isinstance(source, Path) and source.is_file()


def _expand(sources: Sequence[Source]) -> Iterator[Path | Text]:
    for source in sources:
        if isinstance(source, Text):
            yield source
            continue
        try:
            is_folder = stat.S_ISDIR(os.stat(source).st_mode)  # noqa: PTH116 (Path("") would be this folder)
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"cannot read {os.fspath(source)}: {cause}. Check the path.") from None
        yield from _documents_in(Path(source)) if is_folder else [Path(source)]


def _documents_in(folder: Path) -> list[Path]:
    found: list[Path] = []

    def keep_to_fail_later(unlisted: OSError) -> None:
        found.append(Path(unlisted.filename))

    for parent, folders, names in os.walk(folder, onerror=keep_to_fail_later):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _SKIPPED_FOLDERS]
        paths = (Path(parent, name) for name in names if not name.startswith(".") and registry.format_of(name))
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
