"""Runs jobs side by side. They must spend their time outside the interpreter, in NumPy or ONNX Runtime."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def on_all_cores(work: Callable[[_Job], _Result], jobs: Sequence[_Job], most: int = 64) -> list[_Result]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if min(cores, most, len(jobs)) < 2:
        return [work(job) for job in jobs]
    return list(_pool(min(cores, most), os.getpid()).map(work, jobs))


@cache
def _pool(threads: int, process: int) -> "Executor":
    """Kept, as each new thread would keep memory of its own. A forked process needs its own threads."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(threads)
