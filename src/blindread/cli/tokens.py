"""The commands that manage a server's named tokens."""

from typing import Any

from blindread.api.options import store_at
from blindread.cli import console
from blindread.log import tokens
from blindread.render import safe
from blindread.render.terminal import table


def add(given: dict[str, Any], format_: str) -> None:
    name, role = given["name"], given["role"]
    with store_at(given["store"]) as store:
        secret = tokens.add(store, name, role)
    console.put(safe.as_json({"name": name, "role": role, "token": secret}) if format_ == "json" else secret)
    console.tell(f"blindread: this is the token of {name}. It is not shown again.")


def list_(given: dict[str, Any], format_: str) -> None:
    with store_at(given["store"]) as store:
        found = tokens.load(store)
    if format_ == "json":
        console.put(safe.as_json([{"name": t.name, "role": t.role, "at": t.at, "revoked": t.revoked} for t in found]))
        return
    rows = [[t.name, t.role, t.at[:16].replace("T", " "), "revoked" if t.revoked else "valid"] for t in found]
    console.put("\n".join(table([["name", "role", "added (UTC)", "state"], *rows])) if found else "No tokens.")


def revoke(given: dict[str, Any], format_: str) -> None:
    with store_at(given["store"]) as store:
        tokens.revoke(store, name := given["name"])
    console.put(safe.as_json({"name": name, "revoked": True}) if format_ == "json" else f"Revoked the token of {name}.")
