"""What each command does with its arguments."""

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from blindread import api, config
from blindread.cli import console, logs, stores, tokens
from blindread.errors import InputError, UsageError
from blindread.jobs.files import MOST_BYTES, Source
from blindread.render import calibration, exports, safe, text
from blindread.render.terminal import count, table

_EXIT = {"complete": 0, "incomplete": 2, "waiting": 3, "running": 2}
_FAIL_ON_MET = 1
_DRIVING = ("store", "concurrency", "timeout", "max_cost", "detach", "dry_run")
_SAMPLE = "kettle.md"

Given = dict[str, Any]


def run(arguments: Namespace) -> int:
    given = vars(arguments)
    name = " ".join(filter(None, (given.pop("command"), given.pop("action", None))))
    format_ = given.pop("format")
    if name == "calibrate":
        return _calibrate(given, format_)
    if name not in _REPORTS:
        _LISTINGS[name](given, format_)
        return 0
    fail_on = config.load(fail_on=given.pop("fail_on")).fail_on
    leaves_work = given.get("wait") is False or given.get("detach")
    by_rank = given.pop("sort") == "rank"
    report = _REPORTS[name](given)
    console.put(_rendered(report, format_, by_rank))
    if leaves_work:
        return 0
    if given.get("check"):
        return _EXIT["incomplete"] if report.failures else int(report.status != "complete")
    if report.estimate:
        return _EXIT["incomplete" if report.failures else "complete"]
    return _EXIT[report.status] or (_FAIL_ON_MET if fail_on and report.meets(fail_on) else 0)


def _rendered(report: api.Report, format_: str, by_rank: bool) -> str:
    if format_ == "json":
        return safe.as_json(report.model_dump(mode="json"))
    if format_ == "text" or report.estimate:
        return text.report(report, console.terminal(), by_rank=by_rank)
    return exports.render(format_, report)


def _driving(job: Callable[..., api.Report], given: Given) -> api.Report:
    with console.progress() as progress:
        return job(**given, progress=progress)


def _review(given: Given) -> api.Report:
    documents = _sources(given.pop("documents"))
    if given.pop("sample"):
        documents.append(api.Text(files("blindread").joinpath("samples", _SAMPLE).read_bytes(), _SAMPLE))
    if (run_name := given.pop("run")) is None:
        return _driving(api.review, given | {"documents": documents or None, "source": _source(given["source"])})
    kept = {name: given.pop(name) for name in (*_DRIVING, "reviewers")}
    if documents or any(given.values()) or not kept["reviewers"]:
        raise UsageError("--run takes --reviewer, and keeps that run's documents and other settings.")
    return _driving(api.resume, {"run": run_name, **kept})


def _correct(given: Given) -> api.Report:
    if given["value"] == "-":
        given["value"] = _standard_input().decode("utf-8-sig", errors="replace")
    return _driving(api.correct, given)


def _calibrate(given: Given, format_: str) -> int:
    given["text"] = _source(given["text"])
    with console.progress() as progress:
        result = api.calibrate(**given, progress=progress)
    if format_ == "json":
        console.put(safe.as_json(result.model_dump(mode="json")))
    else:
        console.put(calibration.calibration(result, console.terminal()))
    return 0 if result.estimate else _EXIT[result.status]


def _sources(paths: Sequence[str]) -> list[Source]:
    return [each for path in dict.fromkeys(paths) if (each := _source(path)) is not None]


def _source(path: str | None) -> Source | None:
    return api.Text(_standard_input()) if path == "-" else path


def _standard_input() -> bytes:
    if sys.stdin is None:
        raise InputError("standard input is closed. Name a file.")
    return sys.stdin.buffer.read(MOST_BYTES + 1)


def _runs(given: Given, format_: str) -> None:
    found = api.runs(**given)
    if format_ == "json":
        console.put(safe.as_json([each.model_dump(mode="json") for each in found]))
        return
    rows = [["run", "started (UTC)", "job", "status", "notes", "documents"]]
    for each in found:
        paths = "".join(each.paths[:1]) + (f" and {len(each.paths) - 1} more" if len(each.paths) > 1 else "")
        notes = "" if each.notes is None else str(each.notes)
        rows.append([each.run, each.at[:16].replace("T", " "), each.job, each.status, notes, safe.one_line(paths)])
    console.put("\n".join(table(rows)) if found else "No runs.")


def _inbox_list(given: Given, format_: str) -> None:
    requests = api.inbox_list(**given)
    if format_ == "json":
        console.put(safe.as_json(requests))
        return
    out = console.terminal()
    for each in requests:
        head = out.paint(f"request {each['id']}  {each['seat']}  {each['role']}", "bold")
        console.put("\n".join([head, *safe.lines(f"\n{each['system']}\n\n{each['prompt']}\n\n")]))
    how = " Answer one with `blindread inbox answer ID < reply.json`." if requests else ""
    console.put(f"{count(len(requests), 'request')} waiting.{how}")


def _inbox_answer(given: Given, format_: str) -> None:
    file = given.pop("file")
    try:
        data = Path(file).read_bytes() if file else _standard_input()
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}. Check the path.") from None
    api.inbox_answer(reply=data.decode("utf-8-sig", errors="replace"), **given)
    taken = {"id": given["request"], "answered": True}
    console.put(safe.as_json(taken) if format_ == "json" else "Answered. `blindread resume` takes it up.")


def _mcp(given: Given, _: str) -> None:
    from blindread.mcp import serve

    serve(**given)


def _serve(given: Given, format_: str) -> None:
    from blindread.web.serve import serve

    def announce(url: str) -> None:
        console.put(safe.as_json({"url": url}) if format_ == "json" else f"Serving on {url}")
        sys.stdout.flush()

    with logs.structured():
        serve(**given, on_listening=announce)


def _init(_: Given, format_: str) -> None:
    path = str(api.init())
    advice = f"Wrote {path}. Look it over, then run `blindread review` or `blindread write`."
    console.put(safe.as_json({"path": path}) if format_ == "json" else advice)


_REPORTS: dict[str, Callable[[Given], api.Report]] = {
    "review": _review,
    "write": lambda given: _driving(api.write, given | {"source": _source(given["source"])}),
    "read": lambda given: _driving(api.read, given | {"documents": _sources(given["documents"])}),
    "panel": lambda given: _driving(api.panel, given | {"documents": _sources(given["documents"])}),
    "correct": _correct,
    "show": lambda given: api.show(**given),
    "resume": lambda given: _driving(api.resume, given),
}
_LISTINGS: dict[str, Callable[[Given, str], None]] = {
    "cancel": stores.cancel,
    "worker": stores.worker,
    "export": stores.export,
    "import": stores.import_,
    "erase": stores.erase,
    "token add": tokens.add,
    "token list": tokens.list_,
    "token revoke": tokens.revoke,
    "init": _init,
    "serve": _serve,
    "mcp": _mcp,
    "runs": _runs,
    "inbox list": _inbox_list,
    "inbox answer": _inbox_answer,
}
