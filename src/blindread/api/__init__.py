"""The library behind every front door. Users reach these names through the `blindread` package."""

from blindread.api.jobs import aresume, areview, resume, review
from blindread.api.records import inbox_answer, inbox_list, runs, show
from blindread.jobs.files import Text
from blindread.log.report import Note, Report

__all__ = [
    "Note",
    "Report",
    "Text",
    "aresume",
    "areview",
    "inbox_answer",
    "inbox_list",
    "resume",
    "review",
    "runs",
    "show",
]
