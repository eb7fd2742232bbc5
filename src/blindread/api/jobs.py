"""Starting and continuing jobs. Each has a coroutine, `aname`, and a plain function, `name`."""

from collections.abc import Sequence
from typing import Unpack

from blindread.api.options import Options, blocking, driver_for
from blindread.jobs.files import Source
from blindread.log import runs
from blindread.log.plans import Reviewing, ReviewPlan
from blindread.log.report import Report


async def areview(
    documents: Source | Sequence[Source],
    *,
    reviewers: Sequence[str] | None = None,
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
        purpose=purpose,
        lang=lang,
        notes_in=notes_in,
        encoding=encoding,
        section_size=section_size,
    ) as driver:
        settings = driver.settings
        plan = ReviewPlan(
            reviewing=Reviewing(
                reviewers=settings.distinct_seats(settings.reviewers or ["builtin"]),
                purpose=settings.purpose,
                notes_in=settings.notes_language,
            ),
            inputs=driver.files.take(documents, input_format, settings.encoding),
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
