"""Starting the `write` job."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, Unpack

from blindread.api.options import Options, blocking, driver_for, expect, reviewing
from blindread.errors import InputError, UsageError
from blindread.formats import registry
from blindread.jobs.driver import Driver
from blindread.jobs.files import Files, Source, Text
from blindread.log.plans import Input, Version, WritePlan
from blindread.log.report import WriteReport
from blindread.project.folder import root_of
from blindread.text import language

MOST_PERSONA_CHARACTERS = 20_000


async def awrite(
    source: Source,
    *,
    to: str | None = None,
    rewrite: str | None = None,
    summarize: bool = False,
    writer: str | None = None,
    persona: Source | None = None,
    out: str | os.PathLike[str] | None = None,
    reviewers: Sequence[str] | None = None,
    judge: str | None = None,
    revise: bool = False,
    check: bool = False,
    purpose: str | None = None,
    lang: str | None = None,
    notes_in: str | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
    section_size: int | None = None,
    fresh: bool = False,
    **options: Unpack[Options],
) -> WriteReport:
    """Translate, rewrite or summarize a document, and have the version read blind and judged.

    `out` is written only when every section is there, and hand edits in it are kept as corrections. With `check`,
    nothing is sent or written, and the report's `outdated` lists what `out` lacks.
    """
    given = {"writer": writer, "reviewers": reviewers or None, "judge": judge, "purpose": purpose, "lang": lang}
    with driver_for(options, **given, notes_in=notes_in, encoding=encoding, section_size=section_size) as driver:
        settings = driver.settings
        task, how = _task(to, rewrite, summarize=summarize)
        if check and out is None:
            raise UsageError("--check needs the --out file to check.")
        if not (check or settings.writer):
            raise UsageError("name the seat that writes, as in --writer anthropic:MODEL. builtin cannot write.")
        if revise and not settings.judge:
            raise UsageError("--revise acts on the notes that a judge confirms. Name one with --judge.")
        seat = settings.seat(settings.writer, "write") if settings.writer and not check else None
        taken, *others = driver.files.take(source, input_format, settings.encoding)
        if others:
            raise UsageError("write takes one source file. Run it once for each.")
        plan = WritePlan(
            versions=(_version(driver, taken, task, how, out),),
            writer=seat,
            persona=_persona(driver, persona or settings.persona),
            revise=revise,
            reviewing=reviewing(settings, settings.reviewers),
            lang=settings.lang,
            section_size=settings.section_size,
        )
        return expect(WriteReport, await replace(driver, dry=driver.dry or check).submit(plan, fresh=fresh))


Task = Literal["translate", "rewrite", "summarize"]


def _task(to: str | None, rewrite: str | None, *, summarize: bool) -> tuple[Task, str]:
    match to, (rewrite or "").strip(), summarize:
        case str(), "", False:
            return "translate", language.normalise(to)
        case None, how, False if how:
            return "rewrite", how
        case None, "", True:
            return "summarize", ""
    raise UsageError("say what to write, with exactly one of --to TAG, --rewrite HOW and --summarize.")


def _version(driver: Driver, source: Input, task: Task, how: str, out: str | os.PathLike[str] | None) -> Version:
    from blindread.jobs.write.output import Output, relinked

    if out is None:
        return Version(source=source, task=task, how=how, path=f"{source.path}@{how if task == 'translate' else task}")
    target, original = Path(out).resolve(), Path(source.document)
    if original.is_absolute() and target.exists() and target.samefile(original):
        raise UsageError("--out is the source itself. Name another file.")
    addresses = (
        registry.get(source.format).splicer(driver.files.document(source), {}).addresses()
        if original.is_absolute()
        else ()
    )
    version = Version(
        source=source.model_copy(update={"project": str(root_of(target) or target.parent)}),
        task=task,
        how=how,
        path=os.fspath(out),
        out=str(target),
        links=relinked(addresses, original, target),
    )
    Output(driver.store, version)  # refuses a file that is not ours, before a run is started
    return version


def _persona(driver: Driver, persona: Source | None) -> str:
    if persona is None:
        return ""
    files = Files(driver.store)
    text = "\n\n".join(files.document(each).text for each in files.take(persona, "plain")).strip()
    if len(text) > MOST_PERSONA_CHARACTERS:
        name = persona.name if isinstance(persona, Text) else os.fspath(persona)
        raise InputError(f"the persona {name} has over {MOST_PERSONA_CHARACTERS:,} characters. Shorten it.")
    return text


write = blocking(awrite)
