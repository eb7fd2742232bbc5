"""Timing a block of code or a command, on Linux or macOS."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_MAXRSS_PER_MIB = 2**20 if sys.platform == "darwin" else 2**10


@dataclass(frozen=True, slots=True, order=True)
class Timing:
    """Seconds. CPU time is the steadier of the two on a busy machine."""

    wall: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.wall:.3f} s (CPU {self.cpu:.3f} s)"


@dataclass(frozen=True, slots=True)
class Finished:
    timing: Timing
    peak_mib: float


def time_call(function: Callable[[], object]) -> Timing:
    wall, cpu = time.perf_counter(), time.process_time()
    function()
    return Timing(time.perf_counter() - wall, time.process_time() - cpu)


def time_with_children(function: Callable[[], object]) -> Timing:
    """The CPU time includes that of the processes which it started and waited for."""
    before = os.times()
    function()
    after = os.times()
    return Timing(after.elapsed - before.elapsed, sum(after[:4]) - sum(before[:4]))


def time_command(command: Sequence[str]) -> Finished:
    """Linux reports a child's peak memory as at least its parent's, so call this from a small process."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    timing = Timing(time.perf_counter() - start, usage.ru_utime + usage.ru_stime)
    return Finished(timing, usage.ru_maxrss / _MAXRSS_PER_MIB)


def fastest(runs: Iterable[Finished]) -> Finished:
    return min(runs, key=lambda run: run.timing)


def in_new_process(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """The work neither grows this process nor competes with its threads for the interpreter."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *args, **kwargs).result()
