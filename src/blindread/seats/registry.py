"""From a seat as people write it to the object that answers. A kind of seat is one module and one line here."""

import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlsplit

from blindread.errors import UsageError
from blindread.log.plans import SeatRef
from blindread.log.store import Store
from blindread.seats.base import Seat, SeatSpec
from blindread.seats.builtin import BuiltinSeat
from blindread.seats.command import CommandSeat, pin_paths
from blindread.seats.inbox import InboxSeat
from blindread.seats.local import LocalSeat, pin_path
from blindread.seats.provider import PROVIDERS, ProviderSeat
from blindread.text.given import as_path, check_unicode

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")

_KINDS: dict[str, Callable[[SeatSpec, Store], Seat]] = {
    "builtin": lambda spec, _: BuiltinSeat(spec),
    "command": lambda spec, _: CommandSeat(spec),
    "inbox": InboxSeat,
    "local": lambda spec, _: LocalSeat(spec),
    **dict.fromkeys(PROVIDERS, lambda spec, _: ProviderSeat(spec)),
}
_MODEL = re.compile(r"(?P<model>[^#]*?)(?:#(?P<effort>\w*))?(?:@(?P<url>https?://[^#]*)(?:#(?P<late_effort>\w*))?)?")


def parse(seat: str) -> SeatSpec:
    """Read `KIND:MODEL[#EFFORT][@URL]`, `command:PROGRAM ARGS`, `inbox:NAME`, `local:MODEL` or `builtin[:FOLDER]`."""
    check_unicode(seat, "a seat")
    kind, _, rest = seat.strip().partition(":")
    if kind not in _KINDS:
        raise UsageError(
            f"{kind!r} is neither a seat named in your config nor a kind of seat. "
            f"Write KIND:MODEL, with one of: {', '.join(sorted(_KINDS))}."
        )
    if "\0" in rest or (kind != "builtin" and not rest.strip()):
        raise UsageError(f"the seat {kind}: needs a {'model' if kind in PROVIDERS else 'name'} after its colon.")
    if kind not in PROVIDERS:
        return SeatSpec(kind, rest.strip())
    found = _MODEL.fullmatch(rest)
    if not found or not found["model"].strip():
        raise UsageError(f"cannot read the {kind}: seat. Write {kind}:MODEL, then #EFFORT and @URL if needed.")
    effort = found["effort"] or found["late_effort"] or None
    if effort not in (None, *EFFORTS):
        raise UsageError(f"{effort!r} is not an effort. Use one of: {', '.join(EFFORTS)}.")
    if kind == "compatible" and not found["url"]:
        raise UsageError("a compatible: seat needs its server, as in compatible:MODEL@http://localhost:8000/v1.")
    return SeatSpec(kind, found["model"].strip(), effort, _checked_url(found["url"]) if found["url"] else None)


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.hostname and parts.port != 0 and not (parts.username or parts.password or parts.query)
    except ValueError:
        usable = False
    if not usable:
        # The URL is not shown, since what is wrong with it may be that it holds a key.
        raise UsageError(
            "a seat's URL needs a host, and no password or query, because seats are written to the log. "
            "Put a key into BLINDREAD_COMPATIBLE_API_KEY."
        )
    return url.rstrip("/")


def pinned(seat: str) -> str:
    """The same seat in a form that works from any folder."""
    spec = parse(seat)
    if spec.kind == "command":
        return f"command:{pin_paths(spec.model)}"
    if spec.kind == "local":
        return f"local:{pin_path(spec.model)}"
    if spec.kind == "builtin" and spec.model:
        return f"builtin:{as_path(spec.model).absolute()}"
    return seat.strip()


def open_seat(ref: SeatRef, store: Store) -> Seat:
    spec = replace(parse(ref.spec), key_env=ref.key_env)
    return _KINDS[spec.kind](spec, store)
