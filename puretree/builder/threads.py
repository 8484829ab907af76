"""The thread pool of one call. Kernels release the GIL, so threads run them in parallel."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TypeVar

from attrs import frozen

from .._utils.validation import is_integer
from ..errors import ArgumentError

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")


@frozen
class Threads:
    """``count`` threads, which start on first use and end when this value is collected."""

    count: int
    min_cell_count: int

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self.count)

    def split_columns(self, column_count: int, row_count: int) -> list[slice]:
        """A chunk of the columns for each thread, or a single chunk if there is little work."""
        chunk_count = min(self.count, column_count)
        if chunk_count < 2 or column_count * row_count < self.min_cell_count:
            return [slice(0, column_count)]
        return [
            slice(column_count * index // chunk_count, column_count * (index + 1) // chunk_count)
            for index in range(chunk_count)
        ]

    def map(self, function: Callable[[Chunk], Result], chunks: Sequence[Chunk]) -> list[Result]:
        """The result for each chunk, in order. The calling thread takes the first."""
        if len(chunks) == 1:
            return [function(chunks[0])]
        futures = [self._pool.submit(function, chunk) for chunk in chunks[1:]]
        return [function(chunks[0]), *(future.result() for future in futures)]


def count_threads(n_jobs: int | None) -> int:
    """The number of threads for ``n_jobs``. -1 and ``None`` are all CPUs, -2 all but one."""
    if n_jobs is None:
        return _count_cpus()
    if not is_integer(n_jobs) or n_jobs == 0:
        remedy = "Use a positive integer, -1 for all CPUs, or -2 for all but one."
        raise ArgumentError("n_jobs", n_jobs, "a non-zero integer", remedy)
    return int(n_jobs) if n_jobs > 0 else max(_count_cpus() + 1 + int(n_jobs), 1)


def _count_cpus() -> int:
    """The number of CPUs that this process may run on."""
    cpu_count = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        return min(cpu_count, len(os.sched_getaffinity(0)))
    return cpu_count
