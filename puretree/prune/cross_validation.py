"""Choosing a step of the cost-complexity path by cross-validation."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from .._utils.arrays import Floats, Ints
from .._utils.numerics import TOLERANCE, find_first_max
from ..criteria.leaf_values import Loss, compute_losses
from ..data import Dataset, check_dataset
from ..errors import Argument, InputError
from ..prediction.outputs import get_node_outputs
from ..prediction.visits import Visits, iter_visits
from ..preprocessing.folds import (
    check_fold_options,
    check_weights_are_unambiguous,
    count_observations,
    count_units,
    split_into_folds,
)
from ..storage.topology import find_parents
from ..tree import Tree, validate_tree
from .risks import Cost, compute_risks
from .subtrees import prune_forks
from .weakest_link import compute_effective_alphas


class _LossBatch(NamedTuple):
    """Parallel arrays: a row, a range of steps over which its prediction is constant, its loss."""

    rows: Ints
    start_steps: Ints
    stop_steps: Ints
    losses: Floats


def cross_validated(
    tree: Tree,
    data: Dataset,
    learn: Callable[[Dataset], Tree],
    *,
    cost: Cost = "error",
    folds: int = 10,
    seed: int = 0,
) -> Tree:
    """Prune by cost-complexity, choosing alpha by the one-standard-error rule.

    The folds are stratified by class. They keep each of ``data.groups`` together, follow
    ``data.weight_kind``, and do not depend on row order.

    Args:
        tree: The result of ``learn(data)``.
        data: The training rows.
        learn: Grows an unpruned tree from a data set.
        cost: The risk measure of the path, as for ``cost_complexity``.
        folds: The number of folds.
        seed: The seed of the assignment of rows to folds.

    Returns:
        The smallest tree on the path whose cross-validated error is within one standard error of
        the lowest.

    Examples:
        >>> labels = list(9 * "a" + "b" + 10 * "a" + 20 * "b")
        >>> data = pt.dataset(np.arange(40).reshape(-1, 1), labels)
        >>> tree = pt.grow(data)
        >>> pt.size(tree), pt.size(pt.prune.cross_validated(tree, data, pt.grow))
        (7, 3)
    """
    check_fold_options(folds, seed)
    check_weights_are_unambiguous(check_dataset(data))
    risks = compute_risks(_check_same_encoding(tree, data), cost)
    effective_alphas = compute_effective_alphas(tree.arrays, risks)
    alphas = effective_alphas.find_breakpoints()
    if len(alphas) == 1 or len(data) == 1:
        return prune_forks(tree, effective_alphas.lower_bounds <= 0)
    unit_count, unit_name = count_units(data)
    if unit_count < 2:
        raise InputError(
            f"Cross-validation needs at least 2 {unit_name}; the data has {unit_count}."
        )
    # Each step is evaluated at the geometric mean of the ends of its interval of alphas.
    evaluation_alphas = np.append(np.sqrt(alphas[:-1]) * np.sqrt(alphas[1:]), np.inf)
    fold_count = min(folds, unit_count)
    data, fold_of_row = split_into_folds(data, fold_count, seed)
    batches: list[_LossBatch] = []
    for fold in range(fold_count):
        is_test_row = fold_of_row == fold
        fold_tree = _check_same_encoding(learn(data.take(~is_test_row)), data)
        pruning_steps = _find_pruning_steps(fold_tree, cost, evaluation_alphas, risks.target_scale)
        batches += _iter_loss_batches(
            fold_tree, pruning_steps, len(alphas), data, is_test_row.nonzero()[0], tree.loss_name
        )
    selected_alpha = alphas[_select_step(batches, data, len(alphas))]
    return prune_forks(tree, effective_alphas.lower_bounds <= selected_alpha)


def _check_same_encoding(tree: Tree, data: Dataset) -> Tree:
    """Require a tree whose column indices, level codes and class indices are those of ``data``."""
    tree_columns = [(column.name, column.levels) for column in validate_tree(tree).schema.columns]
    data_columns = [(column.name, column.levels) for column in data.schema.columns]
    if tree_columns != data_columns or tree.schema.classes != data.schema.classes:
        raise InputError(
            (
                Argument("tree"),
                ", or a tree that ",
                Argument("learn"),
                " returned, has other columns or classes than ",
                Argument("data"),
                ".",
            ),
            "Pass the data that it was grown from, and a function that keeps them.",
        )
    return tree


def _find_pruning_steps(tree: Tree, cost: Cost, alphas: Floats, target_scale: float) -> Ints:
    """For each node, the first of ``alphas`` (scaled by ``target_scale``) that makes it a leaf."""
    risks = compute_risks(tree, cost)
    effective_alphas = compute_effective_alphas(tree.arrays, risks)
    lower_bounds = effective_alphas.unscale(risks.target_scale / target_scale).lower_bounds
    return np.searchsorted(alphas, lower_bounds)


def _iter_loss_batches(
    tree: Tree,
    pruning_steps: Ints,
    step_count: int,
    data: Dataset,
    test_rows: Ints,
    loss_name: Loss,
) -> Iterator[_LossBatch]:
    """The losses of ``test_rows`` at every step, from one descent of the tree."""
    outputs = get_node_outputs(tree).values
    targets = data.targets
    if data.classes is None:
        # On the unit interval even fourth powers of residuals neither overflow nor underflow.
        target_min = targets.min()
        target_range = np.ptp(targets) or 1.0
        outputs = (outputs[:, None] - target_min) / target_range
        targets = (targets - target_min) / target_range
    # A node is a leaf from its own pruning step until its parent's.
    removal_steps = np.append(step_count, pruning_steps[find_parents(tree.arrays.child_count)])
    for visits in iter_visits(tree, data.values[test_rows]):
        rows, start_steps, stop_steps, predictions = _predict_each_step(
            visits, outputs, pruning_steps, removal_steps
        )
        rows = test_rows[rows]
        if data.classes is None:
            losses = compute_losses(predictions[:, 0] - targets[rows], loss_name)
        else:
            losses = find_first_max(predictions) != targets[rows]
        yield _LossBatch(rows, start_steps, stop_steps, losses)


def _predict_each_step(
    visits: Visits, outputs: Floats, pruning_steps: Ints, removal_steps: Ints
) -> tuple[Ints, Ints, Ints, Floats]:
    """Rows, the start and stop of each range of steps, and the row's prediction in that range.

    A node adds its output to a row's prediction when it becomes a leaf, and subtracts it when it
    is removed. With these events sorted by row and step, the predictions are a cumulative sum.
    """
    step_count = removal_steps[0]
    is_ever_leaf = pruning_steps[visits.nodes] < removal_steps[visits.nodes]
    nodes = visits.nodes[is_ever_leaf]
    fractions = visits.fractions[is_ever_leaf]

    event_rows = np.tile(visits.rows[is_ever_leaf], 2)
    event_steps = np.append(pruning_steps[nodes], removal_steps[nodes])
    keys = event_rows * (step_count + 1) + event_steps
    order = np.argsort(keys, kind="stable")
    changes = outputs[np.tile(nodes, 2)[order]] * np.append(fractions, -fractions)[order, None]

    last_events = np.flatnonzero(np.diff(keys[order], append=-1))  # of each row and step
    sums = changes.cumsum(axis=0)[last_events]
    rows = event_rows[order[last_events]]
    steps = event_steps[order[last_events]]
    # After a row's last step every output has been subtracted, so the sum is only rounding error.
    rounding_errors = sums[steps == step_count]
    ranges = np.flatnonzero(steps < step_count)
    predictions = sums[ranges] - rounding_errors[rows[ranges] - rows[0]]
    return rows[ranges], steps[ranges], steps[ranges + 1], predictions


def _select_step(batches: list[_LossBatch], data: Dataset, step_count: int) -> int:
    """The last step whose mean loss is within one standard error of the lowest."""
    mean_losses = _compute_mean_losses(batches, data, step_count)
    tolerance = TOLERANCE * mean_losses.max()
    best_step = np.flatnonzero(mean_losses <= mean_losses.min() + tolerance)[-1]
    limit = mean_losses[best_step] + _compute_standard_error(batches, data, best_step) + tolerance
    return int(np.flatnonzero(mean_losses <= limit)[-1])


def _compute_mean_losses(batches: list[_LossBatch], data: Dataset, step_count: int) -> Floats:
    """The weighted mean loss at each step."""
    relative_weights = data.weights / data.weight
    changes = np.zeros(step_count + 1)
    for batch in batches:
        weighted_losses = relative_weights[batch.rows] * batch.losses
        changes += np.bincount(batch.start_steps, weighted_losses, len(changes))
        changes -= np.bincount(batch.stop_steps, weighted_losses, len(changes))
    return changes.cumsum()[:-1]


def _compute_standard_error(batches: list[_LossBatch], data: Dataset, step: int) -> float:
    """That of the mean loss at ``step``. Groups, or otherwise observations, are independent."""
    relative_weights = data.weights / data.weight
    losses = np.zeros(len(data))
    for batch in batches:
        covers_step = (batch.start_steps <= step) & (step < batch.stop_steps)
        losses[batch.rows[covers_step]] = batch.losses[covers_step]
    residuals = relative_weights * (losses - relative_weights @ losses)
    if data.groups is None:
        return float(np.sqrt((residuals**2 / count_observations(data)).sum()))
    group_of_row = np.unique(data.groups, return_inverse=True)[1]
    return float(np.linalg.norm(np.bincount(group_of_row, residuals)))
