"""The commands that act on a store as a whole."""

import asyncio
import sys
from contextlib import suppress
from typing import Any

from blindread import api
from blindread.api.working import work
from blindread.cli import console, logs
from blindread.render import safe
from blindread.render.terminal import count


def export(given: dict[str, Any], format_: str) -> None:
    path = given.pop("path")
    api.export_store(sys.stdout.buffer if path == "-" else path, **given)
    if path != "-":
        console.put(safe.as_json({"path": path}) if format_ == "json" else safe.one_line(f"Wrote {path}."))


def import_(given: dict[str, Any], format_: str) -> None:
    path = given.pop("path")
    events = api.import_store(sys.stdin.buffer if path == "-" else path, **given)
    console.put(safe.as_json({"events": events}) if format_ == "json" else f"Imported {count(events, 'event')}.")


def cancel(given: dict[str, Any], format_: str) -> None:
    report = api.cancel(**given)
    cancelled = report.status == "running"
    said = "stops once its calls in flight have landed" if cancelled else "is not running"
    console.put(
        safe.as_json({"run": report.run, "cancelled": cancelled}) if format_ == "json" else f"Run {report.run} {said}."
    )


def erase(given: dict[str, Any], format_: str) -> None:
    done = api.erase(**given)
    if format_ == "json":
        console.put(safe.as_json(done.model_dump(mode="json")))
        return
    lines = [
        "Erased:" if done.erased else "This would erase:",
        *(f"  {safe.one_line(each)}" for each in done.documents),
        *(f"  run {each}" for each in done.runs),
        f"  stored files: {done.files}, replies: {done.replies}, corrections: {done.corrections}",
    ]
    if done.shared_files:
        lines.append(f"Kept, since runs on other documents have the same bytes: {count(done.shared_files, 'file')}.")
    lines.append("Backups and files on disk are untouched." if done.erased else "Add --yes to do it, for good.")
    console.put("\n".join(lines))


def worker(given: dict[str, Any], _: str) -> None:
    with logs.structured(), suppress(KeyboardInterrupt):  # the first signal drains it, and that is its normal end
        asyncio.run(work(**given))
