"""The `review` job: every section of every document is read blind by every reviewer."""

import asyncio
import logging

from blindread.blind.review import Passage, review_call
from blindread.errors import InputError
from blindread.jobs.page import Page
from blindread.jobs.run import Run, together
from blindread.log.events import CallFailed, DocumentShown, SectionReviewed
from blindread.log.plans import Input, Reviewing, ReviewPlan, SeatRef
from blindread.text.sections import split

_log = logging.getLogger("blindread")


async def review(run: Run, plan: ReviewPlan) -> None:
    pages = []
    for each in plan.inputs:
        try:
            page, shown = await asyncio.to_thread(_open, run, plan, each)
        except InputError as error:
            run.record(CallFailed(path=each.path, error=str(error)))
            continue
        if not page.sections:
            _log.warning("%s has no prose, only code or markup.", each.path)
        run.record(shown)
        pages.append((page, shown))
    await together(
        review_part(run, page, shown, part, seat, plan.reviewing)
        for page, shown in pages
        for part in range(len(page.sections))
        for seat in plan.reviewing.reviewers
    )


def _open(run: Run, plan: ReviewPlan, each: Input) -> tuple[Page, DocumentShown]:
    document = run.files.document(each)
    page = Page(each.path, document, split(document, plan.section_size))
    earlier = run.history.get(DocumentShown, each.path)
    return page, page.shown(each.document, plan.lang or (earlier.lang if earlier else page.detect_language()))


async def review_part(
    run: Run, page: Page, shown: DocumentShown, part: int, seat: SeatRef, reviewing: Reviewing
) -> None:
    section = page.sections[part].id
    passage = Passage(
        text=page.views[section].text,
        part=part + 1,
        parts=len(page.sections),
        lang=shown.lang,
        notes_in=reviewing.notes_in,
        purpose=reviewing.purpose,
    )
    if answer := await run.ask(seat, review_call(passage), page.path, section):
        run.record(
            SectionReviewed(
                path=page.path,
                section=section,
                basis=shown.basis,
                reviewer=seat.name,
                model=answer.completion.model,
                effort=answer.completion.effort,
                call=answer.key,
                findings=tuple(page.finding(section, **dict(note)) for note in answer.value.notes),
                verdict=answer.value.verdict,
            )
        )
