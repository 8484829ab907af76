"""The options of growing, validated before any work is done. Both builders use this."""

import math
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from attrs import evolve, fields_dict, frozen

from .._utils.arrays import Bools
from .._utils.numerics import apply_weight_tolerance
from .._utils.validation import check_choice, check_integer, check_number, is_integer
from ..criteria.base import Criterion, Gain, Impurity, Score, attach_logs
from ..criteria.declarations import check_declarations
from ..criteria.decorators import convert_to_score, impurity
from ..criteria.impurities import gini
from ..criteria.regression import variance
from ..data import Dataset, check_dataset
from ..errors import Argument, ArgumentError, InputTypeError
from ..nodes import Node
from ..storage.arrays import TreeArrays
from ..tree import SearchSettings, Tree
from .compatibility import check_compatibility
from .leaf_fitting import fit_leaf_values
from .tie_breaking import Ties

Branching: TypeAlias = Literal["subset", "one-vs-rest", "multiway"]
Missing: TypeAlias = Literal["best-branch", "fractional"]


@impurity(of="counts", vectorized=True, name="impurity")
def zero_impurity(counts: Any) -> Any:
    """What the nodes record under a score of whole tables, which has no impurity."""
    return np.zeros(counts.shape[:-1])


@frozen(kw_only=True)
class Options:
    """A criterion, and the options that ``pt.grow`` documents.

    ``score`` is a copy of ``criterion`` that serves one call of the library.
    """

    criterion: Score
    score: Score
    branching: Branching = "subset"
    missing: Missing = "best-branch"
    max_depth: int | None = None
    min_split: float | None = None
    min_leaf: float | None = None
    min_score: float | None = None
    ties: Ties = "first"

    def __attrs_post_init__(self) -> None:
        check_choice("branching", self.branching, get_args(Branching))
        check_choice("missing", self.missing, get_args(Missing))
        remedy = "Omit it for no limit."
        if self.max_depth is not None:
            check_integer("max_depth", self.max_depth, 0, remedy=remedy)
        for name, minimum in (("min_split", 0), ("min_leaf", 0), ("min_score", -math.inf)):
            limit = getattr(self, name)
            if limit is not None:
                check_number(name, limit, minimum, allow_infinity=True, remedy=remedy)
        is_named = isinstance(self.ties, str) and self.ties in ("first", "last")
        if not is_named and not is_integer(self.ties):
            raise ArgumentError("ties", self.ties, "'first', 'last' or an integer seed")

    @cached_property
    def impurity(self) -> Impurity:
        """The impurity that nodes record: the criterion's own, or 0 if it has none."""
        return self.score.impurity if isinstance(self.score, Gain) else zero_impurity

    @property
    def score_name(self) -> str | None:
        """The name of a score of whole tables, which is printed instead of an impurity."""
        return None if isinstance(self.score, Gain) else self.score.name

    @cached_property
    def effective_min_leaf(self) -> float:
        """``min_leaf`` less the tolerance of a sum of weights, with 0 for no limit."""
        return apply_weight_tolerance(self.min_leaf)

    @cached_property
    def effective_min_score(self) -> float:
        """``min_score``, with ``-inf`` for no limit."""
        return -math.inf if self.min_score is None else float(self.min_score)

    @cached_property
    def stores_split_scores(self) -> bool:
        """Whether forks record their scores, because impurities do not determine them."""
        if not isinstance(self.score, Gain):
            return True
        return type(self.score) is Gain and self.impurity.centred is not None


OPTION_NAMES = tuple(name for name in fields_dict(Options) if name not in ("criterion", "score"))
"""The options that define a tree, in the order of ``pt.grow``."""

SEARCH_OPTION_NAMES = ("n_jobs", "propose", "select")
"""The other keyword arguments of ``pt.grow``, which the reference does not take."""


def validate_options(data: Dataset, criterion: Criterion | None, **options: Any) -> Options:
    """Check that the criterion and the options are valid, and that they suit the data."""
    check_dataset(data)
    for name in options.keys() - OPTION_NAMES:
        suggestions = get_close_matches(name, OPTION_NAMES, n=1) or OPTION_NAMES
        problem = "There is no option ", Argument(name, options[name]), "."
        raise InputTypeError(problem, f"Try {', '.join(suggestions)}.")
    if criterion is None:
        criterion = variance if data.classes is None else gini
    score = convert_to_score(criterion)
    validated = Options(criterion=score, score=attach_logs(score), **options)
    check_compatibility(
        data, validated.score, validated.branching, validated.missing, validated.min_leaf
    )
    check_declarations(validated.score, None if data.classes is None else len(data.classes))
    return validated


def restrict_to_single_calls(options: Options) -> Options:
    """The same options, with a criterion that is never given a batch."""
    return evolve(options, score=attach_logs(options.criterion, single_calls_only=True))


def make_tree(
    nodes: Node | TreeArrays, data: Dataset, options: Options, subset: Bools | None = None
) -> Tree:
    """The finished tree of nodes that were grown from ``data``, or from a ``subset`` of it."""
    min_leaf = None if options.min_leaf is None else float(options.min_leaf)
    metadata: dict[str, Any] = {
        "impurity_name": options.impurity.name,
        "score_name": options.score_name,
        "settings": SearchSettings(options.criterion, options.branching, options.missing, min_leaf),
    }
    if isinstance(nodes, TreeArrays):
        tree = Tree.from_arrays(nodes, data.schema, trusted=True, **metadata)
    else:
        tree = Tree(nodes, data.schema, **metadata)
    leaf_value = options.impurity.leaf_value
    if leaf_value is None or data.classes is not None:
        return tree
    return fit_leaf_values(tree, data if subset is None else data.take(subset), leaf_value)
