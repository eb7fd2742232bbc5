"""The private link of each `inbox:` seat."""

import secrets

from blindread.log.events import LinkIssued
from blindread.log.store import Store

_STREAM = "links"


def issue(store: Store, seat: str, key: str | None = None) -> None:
    store.append(_STREAM, LinkIssued(seat=seat, secret=secrets.token_urlsafe(24)), key)


def secret_of(store: Store, seat: str) -> str:
    """The first is made when it is asked for, under a key, so that two who ask at once get the same."""
    while not (secret := _current(store).get(seat)):
        issue(store, seat, f"link:{seat}")
    return secret


def seat_of(store: Store, secret: str) -> str | None:
    current = _current(store).items()
    return next((seat for seat, own in current if secrets.compare_digest(own.encode(), secret.encode())), None)


def _current(store: Store) -> dict[str, str]:
    """Each seat's newest secret."""
    return {each.event.seat: each.event.secret for each in store.read(_STREAM) if isinstance(each.event, LinkIssued)}
