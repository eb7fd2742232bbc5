"""Measuring reviewers."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from blindread.api.options import Options, blocking, driver_for
from blindread.calibration import labelled
from blindread.calibration.exams import Exam, Labelled, Planted, bundled
from blindread.calibration.intervals import rate
from blindread.calibration.report import Calibration
from blindread.errors import UsageError
from blindread.jobs import calibrate as job
from blindread.jobs.driver import Driver
from blindread.jobs.files import Hints, Source, Text
from blindread.jobs.page import Page
from blindread.log import records
from blindread.log.plans import Reviewing
from blindread.text.sections import split

_FAULTS, _SEGMENTS = 60, 90
_PASSAGE_BYTES = 1500


async def acalibrate(
    seats: str | Sequence[str] = (),
    *,
    text: Source | None = None,
    data: str | os.PathLike[str] | None = None,
    lang: str | None = None,
    seed: int = 0,
    sample: int | None = None,
    **options: Unpack[Options],
) -> Calibration:
    """Test `seats` on faults planted in a clean `text`, by default a bundled one, or on the labelled spans in `data`.

    `sample` is the most faults to plant, or segments to draw. With no seats, the result has only `confirmed`.
    What has been answered is not asked again, so the same call goes on after a failure or a wait.
    """
    if text is not None and data is not None:
        raise UsageError("give --text or --data, and not both.")
    if sample is not None and sample < 1:
        raise UsageError("--sample must be at least 1.")
    if not seats and (text, data, lang, sample) != (None,) * 4:
        raise UsageError("name a seat to test, as in `blindread calibrate builtin`.")
    with driver_for(options, lang=lang) as driver:
        settings, result = driver.settings, Calibration()
        reviewers = settings.distinct_seats([seats] if isinstance(seats, str) else seats)
        if reviewers:
            exam = await asyncio.to_thread(_exam, driver, text, data, sample, seed)
            reviewing = Reviewing(reviewers=reviewers, purpose="", notes_in=settings.notes_language)
            result = await job.calibrate(driver, exam, reviewing)
        confirmed = {
            name: rate(each.confirmed, each.confirmed + each.dismissed)
            for name, each in records.load(driver.store).items()
            if not reviewers or name in (seat.name for seat in reviewers)
        }
    return result.model_copy(update={"confirmed": confirmed})


def _exam(
    driver: Driver, text: Source | None, data: str | os.PathLike[str] | None, sample: int | None, seed: int
) -> Exam:
    lang = driver.settings.lang
    if data is not None:
        return Labelled(os.fspath(data), labelled.load(Path(data)), lang, sample or _SEGMENTS, seed)
    if text is None:
        lang = lang or "en"
        text = Text(bundled(lang), "the bundled sample")
    inputs = driver.files.take(text, Hints(encoding=driver.settings.encoding, lang=lang))
    if len(inputs) > 1:
        raise UsageError("--text takes one document. Name a file.")
    document = driver.files.document(inputs[0])
    page = Page(inputs[0].path, document, split(document, _PASSAGE_BYTES))
    passages = list(dict.fromkeys(view.text for view in page.views.values()))
    return Planted(page.path, passages, lang or page.detect_language(), document.layout, sample or _FAULTS, seed)


calibrate = blocking(acalibrate)
