"""Learners: an algorithm with its options, as a function from training folds to trees."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from attrs import frozen

from .._utils.arrays import Bools, Floats
from ..algorithms.c45 import ByRatio
from ..algorithms.cart import make_pruner
from ..algorithms.registry import (
    ALGORITHMS,
    C45,
    CART,
    ID3,
    check_options,
    find_algorithm,
    get_algorithm,
)
from ..builder.grow import grow
from ..builder.hooks import Proposals
from ..builder.shared_presort import SplitCounts, grow_on_subsets
from ..criteria.base import Criterion
from ..data import Dataset
from ..errors import Argument, InputTypeError
from ..tree import Tree
from .callables import accepts_keyword, format_callable, unwrap_partial

_MAX_BATCH_VALUES = 4_000_000  # rows times columns, over all folds of a batch; it bounds the memory
_ROW_OVERHEAD = 10  # the builder's memory for a row, in columns


class GrownTree(NamedTuple):
    """A tree, and the counts of its splits before pruning if the learner can observe them."""

    tree: Tree
    split_counts: SplitCounts | None


@frozen
class Learner(ABC):
    name: str
    options: dict[str, Any]

    @property
    def selects_by_ratio(self) -> bool:
        """Whether this is C4.5 with its default ``select``, which divides by split information."""
        return False

    def get_ties(self, tie_break_seed: int) -> Any:
        """The ``ties`` option for the fold with this seed."""
        return self.options.get("ties", tie_break_seed)

    def compute_batch_size(self, data: Dataset) -> int:
        """The number of folds to pass to one call of ``grow_trees``."""
        return 1

    @abstractmethod
    def grow_trees(
        self, data: Dataset, criterion: Criterion, training_masks: Bools, ties: Sequence[Any]
    ) -> list[GrownTree]:
        """The tree of each fold, given ``training_masks[fold, row]`` and ``ties[fold]``."""


@frozen
class _SharedPresortLearner(Learner):
    """``pt.grow``. The folds of a batch grow together, from one presort of the columns."""

    def compute_batch_size(self, data: Dataset) -> int:
        values_per_fold = len(data) * (data.values.shape[1] + _ROW_OVERHEAD)
        return max(1, _MAX_BATCH_VALUES // values_per_fold)

    def grow_trees(
        self, data: Dataset, criterion: Criterion, training_masks: Bools, ties: Sequence[Any]
    ) -> list[GrownTree]:
        results = grow_on_subsets(data, criterion, training_masks, ties, **self._get_grow_options())
        return [GrownTree(tree, split_counts) for tree, split_counts in results]

    def _get_grow_options(self) -> dict[str, Any]:
        """The options of ``pt.grow``, except ``ties``, which depends on the fold."""
        algorithm = ALGORITHMS[self.name]
        options = {**algorithm.grow_overrides, **self.options}
        excluded = ("ties", *algorithm.specific_option_names)
        return {name: value for name, value in options.items() if name not in excluded}


@frozen
class _CartLearner(_SharedPresortLearner):
    def grow_trees(
        self, data: Dataset, criterion: Criterion, training_masks: Bools, ties: Sequence[Any]
    ) -> list[GrownTree]:
        options = {**CART.defaults, **self.options}
        prune_tree = make_pruner(options["alpha"], options["cost"])
        unpruned_trees = super().grow_trees(data, criterion, training_masks, ties)
        if options["alpha"] is None:
            return unpruned_trees
        pruned_trees = []
        for unpruned, mask, fold_ties in zip(unpruned_trees, training_masks, ties, strict=True):
            regrow = partial(grow, criterion=criterion, ties=fold_ties, **self._get_grow_options())
            tree = prune_tree(unpruned.tree, data.take(mask), regrow)
            pruned_trees.append(GrownTree(tree, unpruned.split_counts))
        return pruned_trees


@frozen
class _FunctionLearner(Learner):
    """Calls ``function(data, criterion, **options)`` for each fold."""

    function: Callable[..., Tree]
    accepts_ties: bool

    @property
    def selects_by_ratio(self) -> bool:
        function, keywords = unwrap_partial(self.function)
        return function is C45.function and (keywords | self.options).get("select") is None

    def get_ties(self, tie_break_seed: int) -> Any:
        _, keywords = unwrap_partial(self.function)
        return (keywords | self.options).get("ties", tie_break_seed if self.accepts_ties else None)

    def grow_trees(
        self, data: Dataset, criterion: Criterion, training_masks: Bools, ties: Sequence[Any]
    ) -> list[GrownTree]:
        trees = []
        for mask, fold_ties in zip(training_masks, ties, strict=True):
            options = self.options | {"ties": fold_ties} if self.accepts_ties else self.options
            trees.append(self._grow_tree(data.take(mask), criterion, options))
        return trees

    def _grow_tree(self, data: Dataset, criterion: Criterion, options: dict[str, Any]) -> GrownTree:
        tree = self.function(data, criterion, **options)
        if not isinstance(tree, Tree) or tree.schema.classes != data.classes:
            requirement = f" must return a Tree with the classes of the data; {self.name} does not."
            raise InputTypeError((Argument("algorithm"), requirement))
        return GrownTree(tree, None)


@frozen
class _C45Learner(_FunctionLearner):
    """Counts the splits in the ``select`` stage, so only ties between columns count."""

    def _grow_tree(self, data: Dataset, criterion: Criterion, options: dict[str, Any]) -> GrownTree:
        select = options.get("select") or ByRatio(data.weight)
        totals = np.zeros(3, np.int64)

        def select_and_count(proposals: Proposals) -> Floats:
            merits = np.asarray(select(proposals), dtype=np.float64)  # [node, column]
            is_best = (merits == merits.max(axis=1, keepdims=True)) & (merits > -np.inf)
            split_count = is_best.any(axis=1).sum()
            tied_count = (is_best.sum(axis=1) > 1).sum()
            gainless_count = (is_best & (proposals.score == 0)).any(axis=1).sum()
            totals[:] += split_count, tied_count, gainless_count
            return merits

        tree = self.function(data, criterion, **options | {"select": select_and_count})
        return GrownTree(tree, SplitCounts(*totals.tolist()))


def make_learner(algorithm: str | Callable[..., Tree], options: dict[str, Any]) -> Learner:
    """The learner for the name of an algorithm, its function, or a user's function."""
    if callable(algorithm) and find_algorithm(algorithm) is None:
        name = format_callable(algorithm)
        if name in ALGORITHMS:
            name = f"custom {name}"
        return _FunctionLearner(name, options, algorithm, accepts_keyword(algorithm, "ties"))
    preset = get_algorithm(algorithm)
    check_options(preset, options)
    if preset is CART:
        return _CartLearner(preset.name, options)
    if preset is ID3:
        return _SharedPresortLearner(preset.name, options)
    learner_class = _C45Learner if preset is C45 else _FunctionLearner
    return learner_class(preset.name, options, preset.function, accepts_ties=True)
