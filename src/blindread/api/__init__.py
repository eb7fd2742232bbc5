"""The library behind every front door. Users reach these names through the `blindread` package.

Each job has a coroutine, `aname`, and a plain function, `name`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blindread.api.answering import inbox_answer, inbox_list
    from blindread.api.calibrating import acalibrate, calibrate
    from blindread.api.correcting import acorrect, correct
    from blindread.api.erasing import erase
    from blindread.api.exporting import annotated_file, version_file
    from blindread.api.moving import export_store, import_store
    from blindread.api.paneling import apanel, panel
    from blindread.api.projects import init
    from blindread.api.reading import aread, read
    from blindread.api.records import runs, show
    from blindread.api.reviewing import aresume, areview, resume, review
    from blindread.api.working import cancel
    from blindread.api.writing import awrite, write
    from blindread.calibration.report import Calibration
    from blindread.jobs.intake import Text
    from blindread.log.erasure import Erasure
    from blindread.log.panel import PanelReport
    from blindread.log.report import Note, ReadReport, Report, WriteReport

__all__ = [
    "Calibration",
    "Erasure",
    "Note",
    "PanelReport",
    "ReadReport",
    "Report",
    "Text",
    "WriteReport",
    "acalibrate",
    "acorrect",
    "annotated_file",
    "apanel",
    "aread",
    "aresume",
    "areview",
    "awrite",
    "calibrate",
    "cancel",
    "correct",
    "erase",
    "export_store",
    "import_store",
    "inbox_answer",
    "inbox_list",
    "init",
    "panel",
    "read",
    "resume",
    "review",
    "runs",
    "show",
    "version_file",
    "write",
]

_HOMES = {
    "api.calibrating": ("acalibrate", "calibrate"),
    "api.correcting": ("acorrect", "correct"),
    "api.erasing": ("erase",),
    "api.exporting": ("annotated_file", "version_file"),
    "api.moving": ("export_store", "import_store"),
    "api.paneling": ("apanel", "panel"),
    "api.projects": ("init",),
    "api.reading": ("aread", "read"),
    "api.answering": ("inbox_answer", "inbox_list"),
    "api.records": ("runs", "show"),
    "api.reviewing": ("aresume", "areview", "resume", "review"),
    "api.working": ("cancel",),
    "api.writing": ("awrite", "write"),
    "calibration.report": ("Calibration",),
    "jobs.files": ("Text",),
    "log.erasure": ("Erasure",),
    "log.panel": ("PanelReport",),
    "log.report": ("Note", "ReadReport", "Report", "WriteReport"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import on first use, so that a command starts with only what it needs."""
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"blindread.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
