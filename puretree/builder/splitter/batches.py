"""The candidates of some scans, one cache-sized batch at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..._utils.arrays import Array, Floats, Ints
from ..._utils.jit import kernel, pack
from ...splits import ALL_BRANCHES
from ..buffers import BatchBuffers, pack_scan_buffers
from ..context import BuildContext
from ..frontier import Frontier, get_node_samples
from ..local_search import group_rows, order_levels
from ..records import ALL_CANDIDATES, CANDIDATE_RANGE
from ..tuning import Tuning
from ..workspace import Workspace
from .scan import ScanSettings, enumerate_candidates
from .split_id import encode_split_id


class Batch(NamedTuple):
    """Candidates with equally many branches. The arrays may be longer than ``size``."""

    size: int
    tables: Floats  # [sum, candidate, branch]: each sum is contiguous, which makes NumPy fast
    split_ids: Ints
    ranges: Array  # of CANDIDATE_RANGE
    known_sums: Floats  # see `CANDIDATE_RANGE.known_index`

    def repeat_for_candidates(self, values: Array) -> Array:
        """A value of each range, repeated for each of its candidates."""
        return values.repeat(self.ranges["stop"] - self.ranges["start"])


def generate_batches(
    context: BuildContext,
    frontier: Frontier,
    scans: Array,
    workspace: Workspace,
    *,
    width: int,
    thread: int = 0,
    allow_padding: bool = True,
    subset_sums: int | None = None,
) -> Iterator[Batch]:
    """The candidates of ``scans``, which are consumed. Each batch is overwritten by the next.

    With ``allow_padding``, a multiway table may get empty branches where that changes no score.
    A column's subsets are divided among batches if they have more than ``subset_sums`` sums.
    """
    tuning = context.tuning
    bounds = context.bounds
    settings = ScanSettings(
        context.has_fractional_instances,
        bounds.convex_hull,
        bounds.proxy_terms is not None,
        bounds.level_order,
        bounds.min_branch_size,
        tuning.min_ordered_levels,
        max((subset_sums or tuning.batch_sums) // (2 * width), tuning.min_batch_size),
    )
    allow_padding = allow_padding and context.scores_by_impurity
    capacity = 0
    while len(scans):
        buffers = workspace.get_scan_buffers(thread, width, capacity)
        complete_count = enumerate_candidates(
            frontier.accumulator,
            pack(context.features),
            frontier.nodes,
            pack(frontier.samples),
            scans,
            pack(settings),
            pack_scan_buffers(buffers),
        )
        scans = scans[complete_count:]
        batch = buffers.batch
        size, range_count, multiway_count, _, _, capacity, needs_local_search = batch.state.item()
        if needs_local_search:
            _run_local_search(context, frontier, scans[0])
        if multiway_count:
            yield from _generate_multiway_batches(batch, multiway_count, allow_padding, tuning)
        if size:
            ranges = batch.ranges[:range_count]
            yield Batch(size, batch.tables, batch.split_ids, ranges, batch.known_sums)


def _run_local_search(context: BuildContext, frontier: Frontier, scan: np.void) -> None:
    """Order the levels of the scan's next column by local search, so that it can resume."""
    options = context.options
    node = frontier.nodes[scan["node"]]
    rows, targets, weights = get_node_samples(context, frontier, int(scan["node"]))
    if node["target_scale"] != 1:
        targets = targets * node["target_scale"]
    codes = context.data.values[rows, scan["column"]]
    groups_missing = options.missing == "best-branch"
    grouped = group_rows(codes, targets, weights, context.statistics, groups_missing)
    order = order_levels(grouped, options.score, options.min_leaf)
    slot = context.features.columns["level_order_slot"][scan["column"]]
    frontier.samples.level_orders[slot, node["start"] : node["start"] + len(order)] = order
    scan["has_searched_order"] = True


def _generate_multiway_batches(
    buffers: BatchBuffers, split_count: int, allow_padding: bool, tuning: Tuning
) -> Iterator[Batch]:
    """The splits of more than two branches, grouped by the shape of their tables."""
    splits = buffers.multiway_splits[:split_count]
    width = len(buffers.tables)
    groups: dict[tuple[int, bool], list[int]] = {}
    shapes = zip(splits["branch_count"].tolist(), splits["assigns_missing"].tolist(), strict=True)
    for index, shape in enumerate(shapes):
        groups.setdefault(shape, []).append(index)
    if allow_padding and len(groups) > 1:
        _merge_small_groups(groups, tuning.max_padding_sums // width)

    for (branch_count, assigns_missing), indices in groups.items():
        group = splits.take(indices)
        missing_branches = range(branch_count) if assigns_missing else [ALL_BRANCHES]
        step = max(1, tuning.max_multiway_sums // (width * len(group) * branch_count))
        for start in range(0, len(missing_branches), step):
            size = len(group) * len(missing_branches[start : start + step])
            batch = Batch(
                size,
                np.zeros((width, size, branch_count)),
                np.empty(size, np.int64),
                np.zeros(len(group), CANDIDATE_RANGE),
                buffers.known_sums,
            )
            _write_multiway_tables(group, buffers.multiway_sums, missing_branches[start], batch)
            yield batch


def _merge_small_groups(groups: dict[tuple[int, bool], list[int]], max_padding: int) -> None:
    """Move a group into one with more branches if that takes under ``max_padding`` empty ones."""
    branch_counts = [count for count, assigns_missing in groups if not assigns_missing]
    branch_counts.sort(reverse=True)
    padded_count = max(branch_counts, default=0)
    for count in branch_counts[1:]:
        if (padded_count - count) * len(groups[count, False]) < max_padding:
            indices = groups[padded_count, False] + groups.pop((count, False))
            groups[padded_count, False] = sorted(indices)
        else:
            padded_count = count


@kernel
def _write_multiway_tables(
    splits: Array, branch_sums: Floats, first_missing_branch: int, batch: Batch
) -> None:
    """Write equally many candidates for each split, with consecutive branches of missing values."""
    count = batch.size // len(splits)
    for index in range(len(splits)):
        split = splits[index]
        candidate_range = batch.ranges[index]
        candidate_range.node = split.node
        candidate_range.column = split.column
        candidate_range.start = index * count
        candidate_range.stop = (index + 1) * count
        candidate_range.strategy = ALL_CANDIDATES
        candidate_range.known_index = split.known_index
        candidate_range.missing_weight = split.missing_weight
        for offset in range(count):
            candidate = candidate_range.start + offset
            missing_branch = first_missing_branch + offset
            batch.split_ids[candidate] = encode_split_id(0, missing_branch)
            for branch in range(split.branch_count):
                row = split.start + branch
                if branch == missing_branch:
                    row += split.branch_count
                for sum_index in range(len(batch.tables)):
                    batch.tables[sum_index, candidate, branch] = branch_sums[row, sum_index]
