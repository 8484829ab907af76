"""The sizes at which the builder changes strategy. They affect speed, and no best split."""

from attrs import frozen


@frozen(kw_only=True)
class Tuning:
    """Tests pass small values, so that small tables take the paths of large ones.

    A *cell* is one value of one column. Sizes in *sums* count floats.
    """

    # Batches
    batch_sums: int = 2**16  # with the criterion's temporaries, this fills a core's L2 cache
    min_batch_size: int = 256  # candidates
    max_padding_sums: int = 2**12  # up to this much padding is faster than another batch
    max_multiway_sums: int = 2**21  # in a batch of multiway tables
    max_hook_subset_sums: int = 2**23  # `propose` gets a column's subsets at once, up to this size
    max_proposal_sums: int = 2**22  # in one call of `select`

    # Columns
    max_binned_values_for_hull: int = 16  # a column with more is sorted, so that the hull applies
    max_binned_values_for_bounds: int = 63  # likewise for the other bounds
    presort_cells: int = 2**15  # sorted in one call
    histogram_columns: int = 32  # binned columns that one pass over a node's samples fills
    min_thread_cells: int = (
        1_000_000  # with fewer, handing work to a thread costs more than it saves
    )

    # Bounds
    min_boundary_samples: int = 9  # in a smaller node, finding boundary points is slower
    min_block_samples: int = 256  # in a smaller node, the block bound rules out too little
    block_shrink_factor: int = 6  # from one round to the next
    min_block_size: int = 4  # samples
    rescan_merge_fraction: float = 1 / 8  # of a node: rescans that are this close become one
    min_quasiconvex_cells: int = 10_000  # for boundary points under a quasi-convex score
    hull_columns: int = 8  # that share one convex hull; more if they fit in `hull_cells`
    hull_cells: int = 2**14
    min_ordered_levels: int = 6  # with fewer, all subsets cost less than a second round
    min_compaction_sums: float = 10_000  # cells x classes, for dropping absent classes
    min_compaction_classes: int = 5
    min_grouping_cells: int = 64_000  # in a frontier, for separate batches for each width


DEFAULT_TUNING = Tuning()
