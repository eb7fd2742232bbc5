"""A report in the formats that other tools take. Each is a module here with `render(report) -> str`."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blindread.log.report import Report


@dataclass(frozen=True, slots=True)
class Export:
    suffix: str
    media_type: str


EXPORTS: dict[str, Export] = {
    "html": Export(".html", "text/html"),
    "sarif": Export(".sarif", "application/sarif+json"),
    "github": Export(".txt", "text/plain"),
    "markdown": Export(".md", "text/markdown"),
    "csv": Export(".csv", "text/csv"),
    "mqm": Export(".tsv", "text/tab-separated-values"),
}


def render(name: str, report: "Report") -> str:
    """The whole file, to be written as UTF-8. It ends with its own line end. `name` is a key of `EXPORTS`."""
    text: str = import_module(f"{__name__}.{name}").render(report)
    return text
