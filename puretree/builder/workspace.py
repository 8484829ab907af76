"""The buffers that the builder reuses from one depth to the next."""

import numpy as np

from .buffers import (
    PartitionBuffers,
    ScanBuffers,
    allocate_partition_buffers,
    allocate_scan_buffers,
)
from .context import BuildContext
from .records import CANDIDATE, SCAN, RecordList, Samples
from .statistics.interface import Accumulator

_MALLOC_WARM_UP_BATCHES = 8


class Workspace:
    """No result depends on what a buffer held before."""

    def __init__(self, context: BuildContext) -> None:
        self._context = context
        self._scan_buffers: dict[tuple[int, int], ScanBuffers] = {}
        self._partition_buffers = allocate_partition_buffers(context, len(context.data))
        self._back_buffer: tuple[Samples, Accumulator] | None = None
        self.best_candidates = [RecordList(CANDIDATE) for _ in range(context.threads.count)]
        self.rescans = [RecordList(SCAN) for _ in range(context.threads.count)]
        # Until glibc has freed a block this large, it returns the criterion's temporaries to the
        # system after every batch. Faulting them in again takes a fifth of the time.
        np.empty(_MALLOC_WARM_UP_BATCHES * context.tuning.batch_sums)

    def get_scan_buffers(self, thread: int, width: int, min_capacity: int) -> ScanBuffers:
        """The thread's buffers for tables of this width, for at least so many candidates."""
        buffers = self._scan_buffers.get((thread, width))
        if buffers is None or len(buffers.batch.split_ids) < min_capacity:
            buffers = allocate_scan_buffers(self._context, width, min_capacity)
            self._scan_buffers[thread, width] = buffers
        return buffers

    def get_partition_buffers(self, sample_count: int) -> PartitionBuffers:
        if len(self._partition_buffers.child_of_sample) < sample_count:
            self._partition_buffers = allocate_partition_buffers(self._context, sample_count)
        return self._partition_buffers

    def swap_samples(
        self, samples: Samples, accumulator: Accumulator, min_capacity: int
    ) -> tuple[Samples, Accumulator]:
        """Memory for the next frontier's samples. The given ones will serve the one after it."""
        back_buffer = self._back_buffer
        self._back_buffer = samples, accumulator
        if back_buffer is not None and len(back_buffer[0].rows) >= min_capacity:
            return back_buffer
        capacity = min_capacity
        orders = samples.orders  # the largest array; it is partitioned in place where possible
        if self._context.has_fractional_instances:  # frontiers then grow
            capacity += min_capacity // 5
            orders = np.empty((len(orders), capacity), np.uint32)
        new_samples = Samples(
            rows=np.empty(capacity, np.uint32),
            weights=np.empty(capacity),
            orders=orders,
            level_orders=np.empty((len(samples.level_orders), capacity), np.uint32),
        )
        return new_samples, accumulator.allocate(capacity)
