"""The private link of each `inbox:` seat."""

import secrets

from blindread.log.served import LinkIssued
from blindread.log.store import Store

_STREAM = "links"


def secret_of(store: Store, seat: str) -> str:
    """Made when it is first asked for, and the same from then on."""
    key = f"link:{seat}"
    while not (found := store.find(LinkIssued, key)):
        store.append(_STREAM, LinkIssued(seat=seat, secret=secrets.token_urlsafe(24)), key)
    return found.event.secret


def seat_of(store: Store, secret: str) -> str | None:
    issued = (entry.event for entry in store.read(_STREAM) if isinstance(entry.event, LinkIssued))
    return next((each.seat for each in issued if secrets.compare_digest(each.secret.encode(), secret.encode())), None)
