"""Running a model on this machine: its cores, its threads and its cache."""

import asyncio
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from blindread.text.given import as_path

T = TypeVar("T")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def cache_folder() -> Path:
    """Where converted models are kept."""
    named = os.environ.get("BLINDREAD_CACHE")
    return as_path(named) if named else user_cache_path("blindread", appauthor=False)


async def in_thread(work: Callable[[Callable[[], bool]], T]) -> T:
    """A thread cannot be cancelled, so `work` is given a way to ask whether it has been abandoned."""
    abandoned = threading.Event()
    try:
        return await asyncio.to_thread(work, abandoned.is_set)
    finally:
        abandoned.set()
