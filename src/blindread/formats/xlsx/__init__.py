"""Excel workbooks.

Only the sheets that change are written again, so that charts, pictures and all else stay: openpyxl would drop them.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from io import BytesIO
from zipfile import ZipFile

from blindread.formats.archive import open_archive
from blindread.formats.base import File
from blindread.formats.tables.format import Book, TableFormat
from blindread.formats.tables.grid import Change
from blindread.formats.xlsx.sheet import grid, rewritten
from blindread.formats.xlsx.workbook import part, shared_strings, sheet_paths


class Xlsx(TableFormat):
    name = "xlsx"

    def book(self, file: File) -> Book:
        archive = open_archive(file.data)
        sheets, strings = sheet_paths(archive), shared_strings(archive)
        return Book([grid(part(archive, path), strings, name) for name, path in sheets.items()])

    def changed(self, file: File, changes: Mapping[str, Sequence[Change]]) -> bytes:
        archive = open_archive(file.data)
        paths = sheet_paths(archive)
        parts = {paths[name]: rewritten(part(archive, paths[name]), each) for name, each in changes.items()}
        with ZipFile(output := BytesIO(), "w") as new:
            for member in archive.infolist():
                new.writestr(copy(member), parts.get(member.filename) or archive.read(member))
        return output.getvalue()


FORMAT = Xlsx()
