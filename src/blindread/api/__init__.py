"""The library behind every front door. Users reach these names through the `blindread` package.

Each job has a coroutine, `aname`, and a plain function, `name`.
"""

from blindread.api.correcting import acorrect, correct
from blindread.api.paneling import apanel, panel
from blindread.api.reading import aread, read
from blindread.api.records import inbox_answer, inbox_list, runs, show
from blindread.api.reviewing import aresume, areview, resume, review
from blindread.api.writing import awrite, write
from blindread.jobs.files import Text
from blindread.log.panel import PanelReport
from blindread.log.report import Note, ReadReport, Report, WriteReport

__all__ = [
    "Note",
    "PanelReport",
    "ReadReport",
    "Report",
    "Text",
    "WriteReport",
    "acorrect",
    "apanel",
    "aread",
    "aresume",
    "areview",
    "awrite",
    "correct",
    "inbox_answer",
    "inbox_list",
    "panel",
    "read",
    "resume",
    "review",
    "runs",
    "show",
    "write",
]
