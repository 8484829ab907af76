"""Whether a criterion and the options of growing suit a data set."""

import numpy as np

from .._utils.limits import MAX_BRANCHES, MAX_EXHAUSTIVE_LEVELS
from .._utils.numerics import are_integers
from .._utils.warnings import emit_warning
from ..criteria.base import Gain, Score, get_display_name, has_exact_ordering
from ..criteria.impurities import gini
from ..criteria.regression import variance
from ..data import Dataset
from ..errors import Argument, HeuristicWarning, InputError, Text


def check_compatibility(
    data: Dataset, score: Score, branching: str, missing: str, min_leaf: float | None
) -> None:
    """Raise if the combination cannot grow a tree, and warn if its search is not exact."""
    _check_task(data, score)
    _check_domain(data, score, branching, missing)
    if branching == "multiway":
        _check_branch_count(data)
    if branching == "subset" and max(data.schema.level_counts) > MAX_EXHAUSTIVE_LEVELS:
        min_weight = 0.0 if missing == "fractional" else data.weights.min()
        class_count = (
            None if data.classes is None else int(np.count_nonzero(np.bincount(data.targets)))
        )
        if (min_leaf or 0) > min_weight or not has_exact_ordering(score, class_count):
            _warn_of_local_search(data, score)


def _make_criterion_error(score: Score, problem: str, remedy: Text) -> InputError:
    return InputError((Argument("criterion"), f" {get_display_name(score)} {problem}."), remedy)


def _check_task(data: Dataset, score: Score) -> None:
    input_kind = score.impurity.of if isinstance(score, Gain) else "table"
    task = "regression" if input_kind == "moments" else "classification"
    if input_kind == "targets" or task == data.schema.task:
        return
    example = Argument("criterion", variance if data.classes is None else gini)
    raise _make_criterion_error(
        score,
        f"is for {task}, but the task of {data.schema.target!r} is {data.schema.task}",
        ("Use one such as ", example, ", or load the data with ", Argument("task", task), "."),
    )


def _check_domain(data: Dataset, score: Score, branching: str, missing: str) -> None:
    domain = score.domain
    class_count = len(data.classes or ())
    if domain.classes not in (None, class_count):
        raise _make_criterion_error(
            score,
            f"needs {domain.classes} classes, and the data has {class_count}",
            (
                "Merge classes, or use one for any number, such as ",
                Argument("criterion", gini),
                ".",
            ),
        )
    if domain.branches is not None and branching == "multiway":
        for name, level_count in zip(data.schema.names, data.schema.level_counts, strict=True):
            if level_count > domain.branches:
                subset, one_vs_rest = (Argument("branching", b) for b in ("subset", "one-vs-rest"))
                raise _make_criterion_error(
                    score,
                    f"needs {domain.branches} branches, and a multiway split of {name!r} has "
                    f"{level_count}",
                    ("Use ", subset, " or ", one_vs_rest, "."),
                )
    if domain.whole_counts and not are_integers(data.weights):
        raise _make_criterion_error(
            score,
            "needs integer counts, and the data has fractional weights",
            "Use integer weights, or none.",
        )
    if domain.whole_counts and missing == "fractional" and np.isnan(data.values).any():
        raise _make_criterion_error(
            score,
            "needs integer counts, and missing values would make fractional instances",
            ("Use ", Argument("missing", "best-branch"), "."),
        )
    if domain.min_target is not None and data.targets.min() < domain.min_target:
        raise _make_criterion_error(
            score,
            f"needs targets of at least {domain.min_target}, and the data has {data.targets.min()}",
            ("Shift the target, or use ", Argument("criterion", variance), "."),
        )


def _check_branch_count(data: Dataset) -> None:
    for name, level_count in zip(data.schema.names, data.schema.level_counts, strict=True):
        if level_count > MAX_BRANCHES:
            problem = (
                f"Column {name!r} has {level_count:,} levels, and ",
                Argument("branching", "multiway"),
                f" allows {MAX_BRANCHES:,}.",
            )
            subset = Argument("branching", "subset")
            raise InputError(problem, ("If it is an identifier, drop it; else use ", subset, "."))


def _warn_of_local_search(data: Dataset, score: Score) -> None:
    remedy = f"For an exact search, merge its rare levels, to leave {MAX_EXHAUSTIVE_LEVELS}."
    if len(data.classes or ()) == 2 and not score.quasiconvex:
        remedy += " Or, if the criterion is concave, declare that in its decorator."
    elif data.classes is None and not has_exact_ordering(score, None):
        remedy += " Or, if the criterion is linear in the variance, declare that in its decorator."
    for name, level_count in zip(data.schema.names, data.schema.level_counts, strict=True):
        if level_count <= MAX_EXHAUSTIVE_LEVELS:
            continue
        codes = data.column(name)
        present_count = np.count_nonzero(np.bincount(codes[~np.isnan(codes)].astype(np.int64)))
        if present_count > MAX_EXHAUSTIVE_LEVELS:
            problem = (
                f"Column {name!r} has {present_count} levels. In nodes with more than "
                f"{MAX_EXHAUSTIVE_LEVELS}, subsets are found by local search, which may miss "
                "the best."
            )
            emit_warning(HeuristicWarning(problem, remedy))
