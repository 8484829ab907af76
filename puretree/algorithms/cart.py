"""CART (Breiman, Friedman, Olshen and Stone 1984)."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from .._utils.validation import check_number
from ..builder.grow import grow
from ..criteria.base import Criterion
from ..data import Dataset
from ..errors import Argument
from ..preprocessing.folds import check_fold_options
from ..prune.cost_complexity_pruning import cost_complexity
from ..prune.cross_validation import cross_validated
from ..prune.risks import Cost, check_cost
from ..tree import Tree


def cart(
    data: Dataset,
    criterion: Criterion | None = None,
    *,
    alpha: float | Literal["cv"] | None = None,
    cost: Cost = "error",
    folds: int = 10,
    seed: int = 0,
    **options: Any,
) -> Tree:
    """Grow with binary splits, then prune to the smallest minimiser of ``cost + alpha * leaves``.

    Args:
        data: The training rows.
        criterion: Any criterion of ``pt.grow``. The default is Gini, or variance for regression.
        alpha: The complexity parameter: a number, ``None`` for no pruning, or ``"cv"`` to choose
            it by cross-validation with the one-standard-error rule.
        cost: The risk measure: the training ``"error"`` or the ``"impurity"``, divided by the
            root's weight.
        folds: The number of folds for ``alpha="cv"``.
        seed: The random seed of those folds.
        **options: Those of ``pt.grow``.

    Examples:
        >>> labels = 9 * "a" + "b" + 10 * "a" + 20 * "b"
        >>> data = pt.dataset(np.arange(40).reshape(-1, 1), list(labels))
        >>> [pt.size(pt.cart(data, alpha=alpha)) for alpha in (None, "cv", 0.5)]
        [7, 3, 1]
    """
    prune = make_pruner(alpha, cost, folds, seed)

    def grow_unpruned(rows: Dataset) -> Tree:
        return grow(rows, criterion, **options)

    return prune(grow_unpruned(data), data, grow_unpruned)


def make_pruner(
    alpha: float | Literal["cv"] | None, cost: Cost, folds: int = 10, seed: int = 0
) -> Callable[[Tree, Dataset, Callable[[Dataset], Tree]], Tree]:
    """Validate the pruning options, and return a function ``prune(tree, data, grow_unpruned)``."""
    check_cost(cost)
    check_fold_options(folds, seed)
    if alpha is None:
        return lambda tree, data, grow_unpruned: tree
    if isinstance(alpha, str) and alpha == "cv":
        return partial(cross_validated, cost=cost, folds=folds, seed=seed)
    remedy = (
        "Or pass ",
        Argument("alpha", "cv"),
        " to choose it by cross-validation, or omit it for no pruning.",
    )
    fixed_alpha = check_number("alpha", alpha, 0, allow_infinity=True, remedy=remedy)
    return lambda tree, data, grow_unpruned: cost_complexity(tree, fixed_alpha, cost=cost)
