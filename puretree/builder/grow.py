"""Growing a tree: the reference's recursion, taken one depth at a time."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from .._utils.arrays import Array
from .._utils.trampoline import Recursion, run_recursion
from ..criteria.base import Criterion
from ..criteria.batching import restart_on_mismatch
from ..data import Dataset
from ..tree import Tree
from .assembly import GrownNodes, Layer, create_tree_arrays, join_layers, select_tree
from .context import BuildContext, create_context
from .frontier import Frontier, Roots, create_first_scans, create_root_frontier
from .hooks import Propose, Select
from .options import Branching, Missing, Options, make_tree, validate_options
from .partitioner import partition_frontier
from .records import SPLIT, Splits
from .split_scores import sum_branches
from .splitter.decoding import decode_splits
from .splitter.hook_search import find_splits_by_hooks
from .splitter.search import find_best_splits
from .tie_breaking import Ties
from .tuning import DEFAULT_TUNING, Tuning
from .workspace import Workspace

FindSplits: TypeAlias = Callable[[BuildContext, Frontier, Array, Workspace], Array]


class GrownTree(NamedTuple):
    """A tree, and the builder's records of its nodes."""

    tree: Tree
    records: GrownNodes


def grow(
    data: Dataset,
    criterion: Criterion | None = None,
    *,
    branching: Branching = "subset",
    missing: Missing = "best-branch",
    max_depth: int | None = None,
    min_split: float | None = None,
    min_leaf: float | None = None,
    min_score: float | None = None,
    ties: Ties = "first",
    n_jobs: int | None = 1,
    propose: Propose | None = None,
    select: Select | None = None,
) -> Tree:
    """Grow a tree, giving each node the split with the best score.

    A node is a leaf when its targets are all equal, or when it has no legal split.

    Args:
        data: The training rows.
        criterion: An impurity, a score, or a function of class probabilities. The default is Gini
            for classification and variance for regression.
        branching: How a nominal (categorical) column is split: into two groups of levels
            (``"subset"``), one level against the others (``"one-vs-rest"``), or a child for each
            level (``"multiway"``).
        missing: Rows with a missing value go to the branch where they score best
            (``"best-branch"``), or to every branch with a fractional weight, as in C4.5
            (``"fractional"``).
        max_depth: The maximum number of splits on a path.
        min_split: The minimum weight of a node that is split.
        min_leaf: The minimum weight of a child. It must hold for at least two children.
        min_score: A split must score more than this. By default, a split with no gain is made.
        ties: Which of the best candidates is chosen: the ``"first"`` or the ``"last"`` by column
            and then by threshold or level, or one decided by this integer seed and the node's
            address.
        n_jobs: The number of threads; -1 for all CPUs, -2 for all but one. It changes no split.
        propose: Returns a merit for each of some ``Candidates``. A column proposes its best.
        select: Returns a merit for each of some ``Proposals``. A node takes its best.

    Examples:
        >>> tree = pt.grow(pt.datasets.pets(), pt.entropy, max_depth=1)
        >>> tree.root.split.groups
        (('cat food',), ('dog food', 'bacon'))
    """
    options = validate_options(
        data,
        criterion,
        branching=branching,
        missing=missing,
        max_depth=max_depth,
        min_split=min_split,
        min_leaf=min_leaf,
        min_score=min_score,
        ties=ties,
    )
    return grow_tree(data, options, n_jobs, propose, select)


def grow_tree(
    data: Dataset,
    options: Options,
    n_jobs: int | None = 1,
    propose: Propose | None = None,
    select: Select | None = None,
    tuning: Tuning = DEFAULT_TUNING,
) -> Tree:
    """``grow``, for options that are already validated."""
    (grown,) = grow_trees(data, options, None, n_jobs, propose, select, tuning)
    return grown.tree


@restart_on_mismatch
def grow_trees(
    data: Dataset,
    options: Options,
    roots: Roots | None,
    n_jobs: int | None = 1,
    propose: Propose | None = None,
    select: Select | None = None,
    tuning: Tuning = DEFAULT_TUNING,
) -> list[GrownTree]:
    """A tree for each of ``roots``, or one tree for all rows.

    If a batch is found to give other values than single calls, growing restarts with single calls.
    """
    has_hooks = propose is not None or select is not None
    find_splits: FindSplits = find_best_splits
    if has_hooks:
        find_splits = partial(find_splits_by_hooks, propose=propose, select=select)
    context, orders = create_context(
        data, options, use_bounds=not has_hooks, n_jobs=n_jobs, tuning=tuning
    )
    workspace = Workspace(context)
    frontier = create_root_frontier(context, orders, roots, workspace)
    recursion = _grow_layers(context, frontier, find_splits, workspace)
    del orders, frontier, workspace  # their memory is freed before the trees take theirs
    all_nodes = join_layers(context, run_recursion(recursion))

    if roots is None:
        tree = make_tree(create_tree_arrays(context, all_nodes), data, options)
        return [GrownTree(tree, all_nodes)]
    trees = []
    for index, subset in enumerate(roots.subsets):
        nodes = select_tree(all_nodes, index)
        tree = make_tree(create_tree_arrays(context, nodes), data, options, subset)
        trees.append(GrownTree(tree, nodes))
    return trees


def _grow_layers(
    context: BuildContext, frontier: Frontier, find_splits: FindSplits, workspace: Workspace
) -> Recursion[deque[Layer]]:
    """This depth and all below it: split each node, partition the samples, and recurse."""
    scans = create_first_scans(context, frontier)
    records = find_splits(context, frontier, scans, workspace) if len(scans) else np.empty(0, SPLIT)
    if not len(records):
        no_splits = Splits(records, np.empty((0, 2), np.int64))
        return deque([Layer(frontier.nodes, frontier.sums, no_splits)])

    splits = decode_splits(context, frontier, records)
    children = partition_frontier(context, frontier, splits, workspace)
    branch_sums = None
    if context.options.stores_split_scores:
        branch_sums = sum_branches(context, records, children, workspace)
    layer = Layer(frontier.nodes, frontier.sums, splits, branch_sums)

    recursion = _grow_layers(context, children, find_splits, workspace)
    del frontier, children, scans  # or memory would grow with the depth
    layers: deque[Layer] = yield recursion
    layers.appendleft(layer)
    return layers
