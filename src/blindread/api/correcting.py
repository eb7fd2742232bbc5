"""A person's word on a run."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NoReturn, Unpack

from blindread.api.options import Options, blocking, driver_for
from blindread.errors import InputError, UsageError
from blindread.jobs.desk import Desk, Proposal
from blindread.jobs.driver import Driver
from blindread.jobs.targets import Targets, pick
from blindread.jobs.write.job import binding_for
from blindread.jobs.write.output import Output
from blindread.log import folds, runs
from blindread.log.corrections import holding
from blindread.log.history import History
from blindread.log.plans import Scope, WritePlan
from blindread.log.proposals import Proposed
from blindread.log.report import Report
from blindread.text.digest import digest
from blindread.text.given import check_unicode


async def acorrect(
    run: str,
    value: str | None = None,
    *,
    on: str | None = None,
    why: str | None = None,
    path: str | None = None,
    accept: str | None = None,
    withdraw: str | None = None,
    approve: str | None = None,
    propose: bool = False,
    author: str | None = None,
    wait: bool = True,
    **options: Unpack[Options],
) -> Report:
    """Give a `value` for the target `on`, `accept` the judge's fix for a note, or `withdraw` a correction.

    The correction belongs to the document, and holds in every later run. What it touches is read again: now, or
    if `wait` is false, at the next `resume`. `path` confines it to one of the report's documents.

    With `propose`, the value is only listed in the report's `proposals`, until a person gives its id to `approve`, or
    to `withdraw`. Making or rejecting a proposal asks no seat.
    """
    if [value, accept, withdraw, approve].count(None) != 3 or (value is None and (on is not None or propose)):
        raise UsageError(
            "give a VALUE (with --on TARGET), or --accept NOTE, --approve ID or --withdraw ID, and only one of them."
        )
    check_unicode(why or "", "--why")
    with driver_for(options, author=author) as driver:
        history = runs.load(driver.store, runs.resolve(driver.store, run))
        desk = driver.desk(history)

        def proposal() -> Proposal:
            targets = Targets(history, driver.files, _meant(history, run, path))
            made = targets.accept(accept) if accept is not None else targets.propose(on or "fact", value or "")
            return replace(made, id=digest(driver.key, made.target, made.value, size=8)) if driver.key else made

        if propose:
            desk.hold(proposal(), why or "")
            return _as_it_stands(driver, history)
        if withdraw is not None and (rejected := _proposed(history, withdraw)):
            desk.reject(rejected, why or "")
            return _as_it_stands(driver, history)
        await _notice_hand_edits(driver, history, desk)
        if withdraw is not None:
            await desk.withdraw(_correction(history, withdraw), why or "")
        elif approve is not None:
            await desk.approve(_proposed(history, approve) or _no_proposal(history, approve), why or "")
        else:
            await desk.add([proposal()], why or (f"The judge's fix for note {accept}." if accept else ""))
        return await driver.drive(history.id) if wait else _as_it_stands(driver, history)


def _as_it_stands(driver: Driver, history: History) -> Report:
    return folds.report(runs.observe(driver.store, history.id))


async def _notice_hand_edits(driver: Driver, history: History, desk: Desk) -> None:
    """They were made before this correction, and must not come to outrank it."""
    if isinstance(plan := history.plan, WritePlan):
        for version, scope in zip(plan.versions, plan.scopes, strict=True):
            if not version.out:
                continue
            with suppress(InputError):  # the run itself reports a file that cannot be read
                known = holding(history.corrections(), version.path)
                output = Output(driver.store, version, binding_for(driver.files, version, plan.section_size))
                await desk.add(list(output.hand_edits(scope, known)))


def _meant(history: History, name: str, path: str | None) -> list[Scope]:
    """A run that was named by one of its documents is corrected in that document alone."""
    scopes = history.plan.scopes
    if path is None:
        named = [each for each in scopes if str(Path(name).resolve()) in (each.input.document, each.out)]
    elif not (named := [each for each in scopes if each.path == path]):
        raise UsageError(f"name one of this run's documents: {', '.join(each.path for each in scopes)}.")
    return named if named and history.reviewing else scopes


def _correction(history: History, name: str) -> str:
    ids = [each.made.id for each in history.corrections()]
    if found := pick(name, ids):
        return found
    advice = f"Use one of: {', '.join(ids)}." if ids else "It has none."
    raise UsageError(f"this run has no correction {name!r}. {advice}")


def _proposed(history: History, name: str) -> Proposed | None:
    waiting = {each.event.id: each for each in history.proposals()}
    return waiting.get(pick(name, list(waiting)) or "")


def _no_proposal(history: History, name: str) -> NoReturn:
    ids = ", ".join(each.event.id for each in history.proposals())
    raise UsageError(f"this run has no proposal {name!r}. {f'Use one of: {ids}.' if ids else 'None is waiting.'}")


correct = blocking(acorrect)
