"""The structured dtypes and array tuples that the builder's kernels exchange."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._utils.arrays import Array, Floats


def define_record(**fields: type) -> np.dtype[np.void]:
    """A structured dtype. Kernels read its fields as attributes, as those of a C struct."""
    dtypes = {int: np.int64, float: np.float64, bool: np.bool_}
    return np.dtype([(name, dtypes[kind]) for name, kind in fields.items()], align=True)


def concatenate_records(parts: Sequence[Array]) -> Array:
    """``np.concatenate`` for records of one dtype, without its slow comparison of their fields."""
    if len(parts) == 1:
        return parts[0]
    return np.frombuffer(bytearray().join(map(np.ndarray.tobytes, parts)), parts[0].dtype)


def add_headroom(size: int) -> int:
    """A little more than ``size``, so that a slightly larger request does not reallocate."""
    return size * 9 // 8


class RecordList:
    """A growing array of records, which kernels append to."""

    def __init__(self, dtype: np.dtype[np.void]) -> None:
        self.count = 0
        self._records = np.empty(0, dtype)

    def reserve(self, additional_count: int) -> Array:
        """The underlying array, with space for so many records after the first ``count``."""
        required_count = self.count + additional_count
        if required_count > len(self._records):
            records = np.empty(self.count + add_headroom(required_count), self._records.dtype)
            if self.count:
                records[: self.count] = self._records[: self.count]
            self._records = records
        return self._records

    def pop_all(self) -> Array:
        """Remove the records. They stay valid until more are appended."""
        records = self._records[: self.count]
        self.count = 0
        return records


# The kinds of column, by the candidates that they have.
NUMERIC_COLUMN = 0
SUBSET_COLUMN = 1
ONE_VS_REST_COLUMN = 2
MULTIWAY_COLUMN = 3

COLUMN = define_record(
    column_kind=int,
    level_count=int,  # as declared in the schema; 0 for a numeric column
    slot=int,  # its index among the binned columns, or among the sorted ones
    bin_count=int,  # of a binned column, without the bin of missing values
    level_order_slot=int,  # its row of `Samples.level_orders`, or -1
    is_binned=bool,
    has_missing=bool,
)

NODE = define_record(
    start=int,  # it has the samples start:stop of its frontier
    stop=int,
    tree=int,  # the index of its root, when several trees grow together
    branch=int,  # its index among its parent's children, empty ones included
    child_count=int,  # non-empty children; 0 until it is split
    tie_break_seed=int,  # it takes its tied candidate number `seed % count`
    weight=float,
    min_weight=float,  # a lower bound on the weights of its samples
    impurity=float,  # as the parent in its candidates' gains; set when it is first scanned
    score_scale=float,  # the size of the terms in its scores, which sets the tolerance of ties
    target_scale=float,  # a power of two that multiplies its targets; 1 unless they are tiny
    # Class counts only
    class_count=int,  # classes that are present
    # Moments only, of the scaled targets
    target_mean=float,
    target_variance=float,
    min_target=float,
    # Any statistics
    is_pure=bool,
    is_planar=bool,  # it has two classes, or moments; see bounds/convex_hull
)

# The strategies by which a scan chooses the candidates to score. The first leaves none to rescan,
# and each of the others rests on a bound.
ALL_CANDIDATES = 0
BOUNDARY_POINTS = 1
BLOCK_ENDS = 2
CONVEX_HULL = 3
PROXY_SCORE = 4
ORDERED_LEVELS = 5

SCAN = define_record(
    node=int,
    column=int,  # the next column to scan; a scan that fills a batch resumes here
    column_stop=int,
    first_position=int,  # in sorted columns, the thresholds from here to `last_position`
    last_position=int,
    strategy=int,  # for those thresholds: ALL_CANDIDATES, BOUNDARY_POINTS or BLOCK_ENDS
    block_size=int,  # for BLOCK_ENDS
    next_subset=int,  # the subsets of `column` before this one were in earlier batches
    upper_bound=float,  # on the scores of its candidates
    is_first_round=bool,  # CONVEX_HULL, PROXY_SCORE and ORDERED_LEVELS may be used
    has_searched_order=bool,  # the local search has ordered the levels of `column`
)

# The candidates start:stop of a batch, which are of one column at one node.
CANDIDATE_RANGE = define_record(
    node=int,
    column=int,
    start=int,
    stop=int,
    strategy=int,
    block_size=int,
    known_index=int,  # if `missing_weight` > 0, the row of `Batch.known_sums` for the other samples
    missing_weight=float,  # of the samples that are in no branch, under missing="fractional"
    max_score=float,  # set by `update_best_candidates`; it ignores `min_leaf`
    has_many_levels=bool,  # too many to try all subsets
)

CANDIDATE = define_record(node=int, column=int, split_id=int, score=float)

# The split of a node. Selection fills in the first group of fields, decoding the second, and the
# partitioner the third.
SPLIT = define_record(
    node=int,
    column=int,
    split_id=int,
    score=float,  # by which it was chosen: under hooks, the merit
    is_tied=bool,  # another candidate is as good
    #
    split_kind=int,  # as in `TreeArrays.split_kind`
    child_count=int,  # non-empty children
    missing_child=int,  # the one to which the candidate assigns missing values, or ALL_BRANCHES
    left_size=int,  # the position of a threshold in a sorted column; otherwise 0
    lower=float,  # the largest value that goes left
    threshold=float,
    margin=float,
    level_count=int,  # its rows of `Splits.levels`, which follow those of the splits before it
    #
    first_child=int,  # its index in the next frontier
    missing_branch=int,  # as in `TreeArrays.missing_branch`
    fractional_count=int,  # samples that went to every child
)


class Splits(NamedTuple):
    """The decoded splits of a frontier, in the order of their nodes."""

    records: Array  # of SPLIT
    levels: Array  # for each level present in a nominal split: [its code, its non-empty child]


class Samples(NamedTuple):
    """The samples of a frontier, node after node. The arrays may have unused capacity."""

    rows: Array  # [sample]: its row of the data
    weights: Floats  # [sample]
    orders: Array  # [sorted column's slot, node's start + position]; see `sorted_order`
    level_orders: Array  # [level order slot, node's start + rank]: the bucket with that rank
