"""Where corrections come in: from a person, and from the project's file."""

import getpass
import logging
import secrets
import subprocess
from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from itertools import groupby

from blindread.errors import InputError
from blindread.log import corrections, proposals
from blindread.log.corrections import Filed
from blindread.log.events import CorrectionMade, CorrectionProposed, CorrectionWithdrawn, ProposalRejected, Subject
from blindread.log.history import History
from blindread.log.plans import Scope
from blindread.log.proposals import Proposed
from blindread.log.store import Store
from blindread.project import corrections_file

_log = logging.getLogger("blindread")


@dataclass(frozen=True, slots=True)
class Proposal:
    scopes: Sequence[Scope]
    target: str
    value: str
    subject: Subject = field(default_factory=Subject)
    by_hand: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(4))


class Desk:
    """Keeps `history.filed` up to date. A dry desk writes nothing."""

    def __init__(self, store: Store, history: History, author: str | None, *, dry: bool, local: bool) -> None:
        self.local = local
        """Whether the project's files are on this machine."""
        self._store = store
        self._history = history
        self._given_author = author
        self._dry = dry
        self._projects = {each.document: each.project if local else None for each in history.inputs}
        self._seen = 0
        self._outdated = False

    def refresh(self) -> None:
        """Take in every correction that the store and the projects' files hold."""
        self._seen, self._outdated = corrections.newest(self._store), False
        self._history.filed = corrections.load(self._store, self._projects)
        for root in set(filter(None, self._projects.values())):
            self.take_in(corrections_file.read(root, (name for name, own in self._projects.items() if own == root)))

    def take_in(self, filed: Sequence[Filed]) -> None:
        """Corrections that were made elsewhere. Those that are known already are left out."""
        known = {each.identity for each in self._history.filed} if filed else set()
        new = [each for each in filed if each.identity not in known]
        self._history.filed += new
        if not self._dry:
            corrections.save(self._store, new)

    def share(self, documents: Container[str]) -> None:
        """Bring the projects' files up to the store, for these documents."""
        by_root: dict[str, list[Filed]] = {}
        for each in self._history.filed if not self._dry else ():
            if each.document in documents and (root := self._projects[each.document]):
                by_root.setdefault(root, []).append(each)
        for root, own in by_root.items():
            with suppress(InputError):  # a project that cannot be written to has been reported
                corrections_file.add(root, own)

    def is_outdated(self) -> bool:
        """Whether a correction has come from elsewhere since the last refresh."""
        if not self._outdated and (newest := corrections.newest(self._store)) != self._seen:
            known = {each.identity for each in self._history.filed}
            self._outdated = any(each.identity not in known for each in corrections.load(self._store, self._projects))
            self._seen = newest
        return self._outdated

    async def add(self, given: Sequence[Proposal], why: str = "") -> None:
        """One whose id is known already is left out."""
        if not given:
            return
        async with self._store.lock(corrections.LOCK):
            present = [*self._history.filed, *corrections.load(self._store, self._projects)]
            known, turn = {event.id for _, event in present}, corrections.next_turn(present)
            new = ((each, scope) for each in given if each.id not in known for scope in each.scopes)
            self._file([Filed(scope.input.document, self._made(each, scope, turn, why)) for each, scope in new])

    def _made(self, proposal: Proposal, scope: Scope, turn: int, why: str) -> CorrectionMade:
        return CorrectionMade(
            version=scope.version,
            target=proposal.target,
            value=proposal.value,
            why=why,
            author=self._author,
            at=_now(),
            id=proposal.id,
            turn=turn,
            by_hand=proposal.by_hand,
            subject=proposal.subject,
        )

    async def withdraw(self, correction: str, why: str = "") -> None:
        event = CorrectionWithdrawn(id=correction, why=why, author=self._author, at=_now())
        documents = dict.fromkeys(each.document for each in self._history.filed if each.event.id == correction)
        async with self._store.lock(corrections.LOCK):
            self._file([Filed(document, event) for document in documents])

    def hold(self, proposal: Proposal, why: str = "") -> None:
        """Keep it for a person to approve or reject: in the store alone, and apart from the corrections."""
        for scope in proposal.scopes if not self._dry else ():
            event = CorrectionProposed(
                id=proposal.id,
                version=scope.version,
                target=proposal.target,
                value=proposal.value,
                why=why,
                author=self._author,
                subject=proposal.subject,
            )
            proposals.save(self._store, event, [scope])

    async def approve(self, proposed: Proposed, why: str = "") -> None:
        event, scopes = proposed
        await self.add([Proposal(scopes, event.target, event.value, event.subject, id=event.id)], why or event.why)

    def reject(self, proposed: Proposed, why: str = "") -> None:
        if not self._dry:
            event = ProposalRejected(id=proposed.event.id, why=why, author=self._author)
            proposals.save(self._store, event, proposed.scopes)

    def _file(self, filed: Sequence[Filed]) -> None:
        """The project's file comes first: after a crash, the next refresh brings the store up to it."""
        self._history.filed = [*self._history.filed, *filed]
        if self._dry:
            return
        for root, own in groupby(filed, key=lambda each: self._projects[each.document]):
            try:
                if root:
                    corrections_file.add(root, list(own))
            except InputError as error:
                _log.warning("the correction is in the store, but is not shared: %s", error)
        corrections.save(self._store, filed)

    @cached_property
    def _author(self) -> str:
        return author_or_user(self._given_author)


def author_or_user(given: str | None) -> str:
    if given:
        return given
    with suppress(OSError, subprocess.SubprocessError):
        if name := subprocess.check_output(["git", "config", "user.name"], timeout=5).decode(errors="replace"):
            return name.strip()
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "unknown"


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
