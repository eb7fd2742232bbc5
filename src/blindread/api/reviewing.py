"""Starting the `review` job, and continuing any run."""

from collections.abc import Sequence
from typing import Unpack

from blindread.api.options import Options, blocking, driver_for, reviewing
from blindread.errors import UsageError
from blindread.jobs.files import Source
from blindread.log import runs
from blindread.log.plans import ReviewPlan
from blindread.log.report import Report


async def areview(
    documents: Source | Sequence[Source],
    *,
    reviewers: Sequence[str] | None = None,
    source: Source | None = None,
    judge: str | None = None,
    purpose: str | None = None,
    lang: str | None = None,
    notes_in: str | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
    section_size: int | None = None,
    fresh: bool = False,
    **options: Unpack[Options],
) -> Report:
    """Have files, folders or `Text` read blind. What has been answered before is not asked again, unless `fresh`.

    A seat's failure is in the report, whose status is then `incomplete`. Bad arguments or input raise a
    `BlindreadError`.
    """
    with driver_for(
        options,
        reviewers=reviewers or None,
        judge=judge,
        purpose=purpose,
        lang=lang,
        notes_in=notes_in,
        encoding=encoding,
        section_size=section_size,
    ) as driver:
        settings = driver.settings
        if judge and source is None:
            raise UsageError("a judge needs the source. Give it with --source.")
        seats = reviewing(settings, settings.reviewers or ["builtin"], judged=source is not None)
        inputs = driver.files.take(documents, input_format, settings.encoding)
        plan = ReviewPlan(
            reviewing=seats,
            inputs=inputs,
            sources={} if source is None else driver.files.take_sources(inputs, source, settings.encoding),
            lang=settings.lang,
            section_size=settings.section_size,
        )
        return await driver.submit(plan, fresh=fresh)


async def aresume(run: str = "last", *, reviewers: Sequence[str] = (), **options: Unpack[Options]) -> Report:
    """Ask for whatever a run still lacks, after adding any `reviewers` to it."""
    with driver_for(options, reviewers=reviewers) as driver:
        added = driver.settings.distinct_seats(driver.settings.reviewers)
        return await driver.drive(runs.resolve(driver.store, run), added)


review = blocking(areview)
resume = blocking(aresume)
