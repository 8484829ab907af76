"""From the records of every depth to the arrays that a tree stores."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._utils.arrays import Array, Floats, Ints
from ..splits import ALL_BRANCHES
from ..storage.arrays import MULTIWAY, ONE_VS_REST, SUBSET, TreeArrays
from ..storage.topology import find_first_children, find_parents
from .context import BuildContext
from .records import Splits, concatenate_records
from .split_scores import compute_split_scores


class Layer(NamedTuple):
    """What is kept of a frontier."""

    nodes: Array  # of NODE
    sums: Floats
    splits: Splits
    branch_sums: Floats | None = None  # of the non-empty children, if forks record their scores


class GrownNodes(NamedTuple):
    """The non-empty nodes of one or more trees, in breadth-first order."""

    nodes: Array  # of NODE
    sums: Floats  # in the units of the data
    impurities: Floats
    splits: Splits  # one for each node with children
    scores: Floats  # of those splits, or NaN if they are not recorded


def join_layers(context: BuildContext, layers: Sequence[Layer]) -> GrownNodes:
    """Concatenate the layers, and evaluate the criterion for the nodes and forks of all at once."""
    nodes = concatenate_records([layer.nodes for layer in layers])
    sums = np.concatenate([layer.sums for layer in layers])
    sums = context.accumulator.unscale_sums(sums, nodes["target_scale"])
    splits = concatenate_records([layer.splits.records for layer in layers])
    levels = np.concatenate([layer.splits.levels for layer in layers])
    branch_sums = [layer.branch_sums for layer in layers if layer.branch_sums is not None]
    if branch_sums:
        forks = nodes.compress(nodes["child_count"] > 0)
        scores = compute_split_scores(context, splits, forks, np.concatenate(branch_sums))
    else:
        scores = np.full(len(splits), np.nan)
    impurities = _evaluate_impurities(context, nodes, sums)
    return GrownNodes(nodes, sums, impurities, Splits(splits, levels), scores)


def _evaluate_impurities(context: BuildContext, nodes: Array, sums: Floats) -> Floats:
    impurity = context.options.impurity
    if impurity.of == "targets":
        impurities = nodes["impurity"].copy()
    else:
        impurities = np.empty(len(sums))
        chunk_size = max(1, context.tuning.batch_sums // sums.shape[1])
        for start in range(0, len(sums), chunk_size):
            chunk = slice(start, start + chunk_size)
            impurities[chunk] = impurity.adapter.evaluate(np.asfortranarray(sums[chunk]))
    impurities += 0.0  # -0 becomes 0
    return impurities


def select_tree(grown: GrownNodes, tree: int) -> GrownNodes:
    """The nodes of one of several trees."""
    records, levels = grown.splits
    is_selected = grown.nodes["tree"] == tree
    is_selected_split = is_selected[grown.nodes["child_count"] > 0]
    is_selected_level = is_selected_split.repeat(records["level_count"])
    return GrownNodes(
        grown.nodes.compress(is_selected),
        grown.sums[is_selected],
        grown.impurities[is_selected],
        Splits(records.compress(is_selected_split), levels[is_selected_level]),
        grown.scores[is_selected_split],
    )


def create_tree_arrays(context: BuildContext, grown: GrownNodes) -> TreeArrays:
    """The arrays of the one tree that ``grown`` has."""
    splits = grown.splits.records
    level_counts, level_codes, level_branches = _list_named_levels(context, grown.splits)
    value, variance = context.accumulator.get_value_and_variance(grown.sums)
    fields = {
        "weight": grown.nodes["weight"].copy(),
        "value": value,
        "impurity": grown.impurities,
        "variance": variance,
    }
    forks = grown.nodes["child_count"].nonzero()[0]
    branch_counts = splits["child_count"]
    if context.options.branching == "multiway":
        branch_counts = np.where(splits["split_kind"] == MULTIWAY, level_counts, 2)
        fields, forks = _insert_empty_leaves(fields, grown.nodes, forks, branch_counts)
    node_count = len(fields["weight"])

    def scatter_to_forks(values: Array, leaf_value: Any) -> Array:
        scattered = np.empty(node_count, values.dtype)
        scattered.fill(leaf_value)
        scattered[forks] = values
        return scattered

    return TreeArrays(
        child_count=scatter_to_forks(branch_counts, 0),
        split_kind=scatter_to_forks(splits["split_kind"], 0),
        column=scatter_to_forks(splits["column"], 0),
        threshold=scatter_to_forks(splits["threshold"], 0),
        margin=scatter_to_forks(splits["margin"], 0),
        missing_branch=scatter_to_forks(splits["missing_branch"], ALL_BRANCHES),
        level_count=scatter_to_forks(level_counts, 0),
        score=scatter_to_forks(grown.scores, np.nan),
        level_codes=level_codes,
        level_branches=level_branches,
        prediction=None,
        loss=np.zeros(node_count),
        **fields,
    )


def _list_named_levels(context: BuildContext, splits: Splits) -> tuple[Ints, Ints, Ints]:
    """How many levels each split names, and their codes and branches.

    The builder lists the levels that are present in a node, and so does a subset. But one against
    the rest names only that one, and a multiway split names every declared level.
    """
    records, levels = splits
    present_counts = records["level_count"].copy()
    if context.options.branching == "subset" or not len(levels):
        return present_counts, levels[:, 0].copy(), levels[:, 1].copy()
    kinds = records["split_kind"]
    declared_counts = context.features.columns["level_count"][records["column"]]
    counts = np.where(kinds == MULTIWAY, declared_counts, present_counts)
    counts[kinds == ONE_VS_REST] = 1

    codes = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    branches = codes.copy()
    kind_of_level = kinds.repeat(present_counts)
    is_single = (kind_of_level == ONE_VS_REST) & (levels[:, 1] == 1)
    is_from_builder = kinds.repeat(counts) != MULTIWAY
    codes[is_from_builder], branches[is_from_builder] = levels[
        is_single | (kind_of_level == SUBSET)
    ].T
    return counts, codes, branches


def _insert_empty_leaves(
    fields: dict[str, Array], nodes: Array, forks: Ints, branch_counts: Ints
) -> tuple[dict[str, Array], Ints]:
    """Add a leaf for each branch without samples. Return the fields and the forks' new indices."""
    first_children = find_first_children(branch_counts)
    parent_forks = find_parents(nodes["child_count"][forks])
    new_indices = np.append(0, first_children[parent_forks] + nodes["branch"][1:])
    sources = np.append(0, forks.repeat(branch_counts))  # an empty leaf has its parent's value
    sources[new_indices] = np.arange(len(nodes))
    expanded = {"value": fields["value"][sources]}
    for name in ("weight", "impurity", "variance"):
        expanded[name] = np.zeros(len(sources))
        expanded[name][new_indices] = fields[name]
    return expanded, new_indices[forks]
