"""The `review` job: every section of every document is read blind by every reviewer."""

import asyncio
import logging
from collections.abc import Iterator

from blindread.errors import InputError
from blindread.jobs.briefing import Briefing, Outcome
from blindread.jobs.page import Page
from blindread.jobs.run import Run, together
from blindread.jobs.scrutiny import Scrutiny
from blindread.jobs.sources import Counterpart, aligned
from blindread.log.events import CallFailed, DocumentShown
from blindread.log.plans import Input, ReviewPlan
from blindread.text import terms
from blindread.text.retrace import fingerprint
from blindread.text.sections import split

_log = logging.getLogger("blindread")


async def review(run: Run, plan: ReviewPlan) -> list[Outcome]:
    scrutinies: list[Scrutiny] = []
    outcomes: list[Outcome] = []
    for each in plan.inputs:
        try:
            page, shown = await asyncio.to_thread(_open, run, plan, each)
        except InputError as error:
            run.record(CallFailed(path=each.path, error=str(error)))
            continue
        run.record(shown)
        if not page.sections:
            _log.warning("%s has no prose, only code or markup.", each.path)
            continue
        source = await _source(run, page, plan.sources.get(each.path))
        scrutinies.append(scrutiny := Scrutiny(run, page, shown, plan.reviewing, source))
        outcomes += _as_it_stands(page, source, scrutiny.briefing)
    return outcomes + [each for found in await together(each.all_sections() for each in scrutinies) for each in found]


def _open(run: Run, plan: ReviewPlan, each: Input) -> tuple[Page, DocumentShown]:
    document = run.files.document(each)
    page = Page(each.path, document, split(document, plan.section_size))
    earlier = run.history.get(DocumentShown, each.path)
    return page, page.shown(each.document, plan.lang or (earlier.lang if earlier else page.detect_language()))


async def _source(run: Run, page: Page, source: Input | None) -> Counterpart | None:
    if source is None:
        return None
    try:
        counterpart = await asyncio.to_thread(lambda: aligned(page, source.path, run.files.document(source)))
    except InputError as error:
        run.record(CallFailed(path=page.path, error=str(error)))
        return None
    run.record(counterpart.shown)
    return counterpart


def _as_it_stands(page: Page, source: Counterpart | None, briefing: Briefing) -> Iterator[Outcome]:
    """A review changes no file, so a corrected term or section is agreed once the file itself says so."""
    if not briefing.corrections:
        return
    written = {fingerprint(page.text_of(section)) for section in page.sections}
    for made in (*briefing.sections.values(), *briefing.stale):
        if fingerprint(made.value) in written:
            yield Outcome(made.id, "agreed")
        elif made.name in briefing.sections:
            yield Outcome(made.id, "overruled")
    for section, view in page.views.items():
        for made in briefing.general(view.text, source.views[section] if source else ""):
            if made.kind == "term":
                yield Outcome(made.id, "agreed" if terms.mentions(view.text, made.value) else "overruled")
