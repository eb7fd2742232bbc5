"""Giving an exam to some seats. It is no run: only the replies go into the log, where the same exam finds them again."""

import time
from dataclasses import dataclass

from blindread.blind.review import BlindNote, Passage, Review, review_call
from blindread.calibration.exams import Exam, Question
from blindread.calibration.intervals import rate
from blindread.calibration.report import Calibration, SeatResult
from blindread.errors import AwaitingAnswerError, SeatError
from blindread.jobs.asker import Answer, Asker, DryAsker
from blindread.jobs.driver import Driver
from blindread.jobs.run import together
from blindread.log.events import RunStarted, Status
from blindread.log.plans import Reviewing, ReviewPlan, SeatRef
from blindread.log.report import Estimate, Usage
from blindread.log.store import Entry
from blindread.text.anchor import Found, Span, anchor


async def calibrate(driver: Driver, exam: Exam, reviewing: Reviewing) -> Calibration:
    store, settings = driver.store, driver.settings
    plan = ReviewPlan(inputs=(), reviewing=reviewing, section_size=settings.section_size)
    started = Entry(0, "", "", RunStarted(run="calibration", plan=plan))
    asker = DryAsker(store, started) if driver.dry else Asker(store, started, settings.concurrency, settings.timeout)
    try:
        seats = await together(map(_Sitting(driver, asker, exam, reviewing).result, reviewing.reviewers))
    finally:
        await asker.close()
    usage = sum(asker.usage.values(), Usage())
    if driver.dry:
        return Calibration(status="incomplete", sample=exam.sample, estimate=Estimate(**dict(usage), seats=asker.usage))
    failed, waiting = any(each.failed for each in seats), any(each.waiting for each in seats)
    status: Status = "incomplete" if failed else "waiting" if waiting else "complete"
    return Calibration(status=status, sample=exam.sample, seats=seats, usage=usage, **exam.baselines())


@dataclass(slots=True)
class _Sitting:
    driver: Driver
    asker: Asker
    exam: Exam
    reviewing: Reviewing
    done: int = 0

    async def result(self, seat: SeatRef) -> SeatResult:
        questions, began = self.exam.questions, time.monotonic()
        outcomes = await together(self._ask(seat, each) for each in questions)
        seconds = time.monotonic() - began
        answers = {index: each for index, each in enumerate(outcomes) if isinstance(each, Answer)}
        notes = {
            index: [_span(questions[index].text, note) for note in answer.value.notes]
            for index, answer in answers.items()
        }
        spans = [span for own in notes.values() for span in own]
        errors = [str(each) for each in outcomes if isinstance(each, SeatError)]
        is_timed = len(answers) == len(questions) and not self.asker.usage[seat.name].reused
        return SeatResult(
            seat=seat.name,
            answered=len(answers),
            waiting=sum(isinstance(each, AwaitingAnswerError) for each in outcomes),
            failed=len(errors),
            errors=list(dict.fromkeys(errors)),
            anchored=rate(len(spans) - spans.count(None), len(spans)),
            seconds=seconds if is_timed else None,
            cost=sum((Usage(cost=each.completion.cost) for each in answers.values()), Usage()).cost,
            **self.exam.mark(notes),
        )

    async def _ask(self, seat: SeatRef, question: Question) -> Answer[Review] | SeatError | AwaitingAnswerError | None:
        """Nothing in the request tells a clean passage from one with faults."""
        text, lang, layout = question
        passage = Passage(text, 1, 1, lang, self.reviewing.notes_in, self.reviewing.purpose, layout)
        try:
            return await self.asker.ask(seat, review_call(passage), 0, unless=lambda: False)
        except (SeatError, AwaitingAnswerError) as error:
            return error
        finally:
            self.done += 1
            if self.driver.progress:
                self.driver.progress(self.done, len(self.exam.questions) * len(self.reviewing.reviewers))


def _span(text: str, note: BlindNote) -> Span | None:
    found = anchor(text, note.quote, note.context)
    return (found.start, found.end) if isinstance(found, Found) else None
