"""See what a reader who has only the text takes from it."""

from importlib import import_module
from typing import TYPE_CHECKING

from blindread.errors import BlindreadError, InputError, ReplyError, StoreError, UsageError

if TYPE_CHECKING:
    from blindread.api import (
        Calibration,
        Erasure,
        Note,
        PanelReport,
        ReadReport,
        Report,
        Text,
        WriteReport,
        acalibrate,
        acorrect,
        annotated_file,
        apanel,
        aread,
        aresume,
        areview,
        awrite,
        calibrate,
        cancel,
        correct,
        erase,
        export_store,
        import_store,
        inbox_answer,
        inbox_list,
        init,
        panel,
        read,
        resume,
        review,
        runs,
        show,
        version_file,
        write,
    )

__all__ = [
    "BlindreadError",
    "Calibration",
    "Erasure",
    "InputError",
    "Note",
    "PanelReport",
    "ReadReport",
    "ReplyError",
    "Report",
    "StoreError",
    "Text",
    "UsageError",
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

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import on first use, so that `blindread --help` answers at once."""
        if name not in __all__:
            raise AttributeError(f"module 'blindread' has no attribute {name!r}")
        return getattr(import_module("blindread.api"), name)

    def __dir__() -> list[str]:
        return __all__
