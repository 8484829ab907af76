"""From the ``metrics`` argument to metrics with a known direction and a known input.

Both come from declarations: a scorer, or scikit-learn's names for functions and parameters.
"""

import re
from collections.abc import Callable, Collection
from difflib import get_close_matches
from typing import Any

from ..._utils.extras import import_optional
from ...data import Dataset
from ...errors import Argument, ArgumentTypeError, InputError
from ...schema import Task
from ..arguments import assign_names
from ..callables import format_callable, get_parameters, unwrap_partial
from .base import Metric
from .built_in import BUILT_IN_METRICS
from .probes import contradicts_direction, depends_on_probabilities
from .scorers import (
    MetricAdapter,
    is_from_sklearn,
    is_probability_scorer,
    is_sklearn_scorer,
    unwrap_metric,
)

_DIRECTION_SUFFIX = re.compile(r"(?:^|_)(score|loss|error|deviance)$")
_PROBABILITY_PARAMETERS = ("y_score", "y_proba", "y_prob")


def resolve_metrics(metrics: Any, datasets: Collection[Dataset]) -> dict[str, Metric]:
    """The metrics by name. ``None`` means every built-in one that applies to some data set."""
    tasks = {data.schema.task for data in datasets}
    if metrics is None:
        return {name: metric for name, metric in BUILT_IN_METRICS.items() if metric.task in tasks}
    by_name = assign_names("metrics", metrics, _get_default_name)
    resolved = {name: _resolve_metric(name, metric, datasets) for name, metric in by_name.items()}
    for name, metric in resolved.items():
        if metric.task not in (None, *tasks):
            raise InputError(
                f"The metric {name!r} is for {metric.task}, but no data set has that task.",
                ("Remove it from ", Argument("metrics"), "."),
            )
    return resolved


def _get_default_name(metric: Any) -> str:
    if isinstance(metric, str):
        return metric
    if callable(metric) and not is_sklearn_scorer(metric):
        return format_callable(metric)
    return repr(metric)


def _resolve_metric(name: str, metric: Any, datasets: Collection[Dataset]) -> Metric:
    if isinstance(metric, str):
        if metric in BUILT_IN_METRICS:
            return BUILT_IN_METRICS[metric]
        return _resolve_scorer(name, _get_sklearn_scorer(metric))
    if not callable(metric):
        raise ArgumentTypeError("metrics", metric, "names, scorers or functions")
    if is_sklearn_scorer(metric) or _has_scorer_signature(metric):
        return _resolve_scorer(name, metric)
    return _resolve_function(name, metric, datasets)


def _resolve_scorer(name: str, scorer: Callable[..., Any]) -> Metric:
    _check_scorer_name(name, scorer)
    takes_probabilities = is_probability_scorer(scorer)
    adapter = MetricAdapter(scorer, is_scorer=True, takes_probabilities=takes_probabilities)
    return _make_metric(adapter, higher_is_better=True)


def _resolve_function(
    name: str, function: Callable[..., Any], datasets: Collection[Dataset]
) -> Metric:
    """The metric for a function of true and predicted targets."""
    scorer = _find_wrapping_scorer(function)
    if scorer is not None:
        adapter = MetricAdapter(function, takes_probabilities=is_probability_scorer(scorer))
        return _make_metric(adapter, higher_is_better=scorer._sign > 0)
    higher_is_better = _get_declared_direction(name, function)
    takes_probabilities = _declares_probabilities(name, function, datasets)
    adapter = MetricAdapter(function, takes_probabilities=takes_probabilities)
    _check_direction(name, adapter, higher_is_better, datasets)
    return _make_metric(adapter, higher_is_better)


def _make_metric(adapter: MetricAdapter, higher_is_better: bool) -> Metric:
    task: Task | None = "classification" if adapter.takes_probabilities else None
    return Metric(adapter, higher_is_better, task, adapter.find_positive_class)


def _get_sklearn_scorer(name: str) -> Any:
    sklearn_metrics = import_optional("sklearn.metrics")
    scorer_names = sklearn_metrics.get_scorer_names()
    if name not in scorer_names:
        all_names = [*BUILT_IN_METRICS, *scorer_names]
        suggestions = get_close_matches(name, all_names) or BUILT_IN_METRICS
        problem = Argument("metrics"), f" has the unknown name {name!r}."
        raise InputError(problem, f"Try {', '.join(suggestions)}.")
    return sklearn_metrics.get_scorer(name)


def _has_scorer_signature(function: Callable[..., Any]) -> bool:
    """Whether it takes ``(estimator, X, y)``, under any names, instead of two arrays."""
    parameters = get_parameters(function)
    required_positional = [
        name
        for name, parameter in parameters.items()
        if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
        and parameter.default is parameter.empty
        and name != "sample_weight"
    ]
    return next(iter(parameters), None) == "estimator" or len(required_positional) == 3


def _find_wrapping_scorer(function: Callable[..., Any]) -> Any:
    """A predefined scikit-learn scorer of this function or partial, or ``None``."""
    inner_function, _ = unwrap_partial(function)
    if not is_from_sklearn(inner_function):
        return None
    sklearn_metrics = import_optional("sklearn.metrics")
    scorers = map(sklearn_metrics.get_scorer, sklearn_metrics.get_scorer_names())
    return next((scorer for scorer in scorers if unwrap_metric(scorer)[0] is inner_function), None)


def _read_directions(name: str, function: Callable[..., Any]) -> set[bool]:
    """Whether higher is better, according to the metric's name and to the function's."""
    inner_function, _ = unwrap_partial(function)
    matches = map(_DIRECTION_SUFFIX.search, (name, getattr(inner_function, "__name__", "")))
    return {match[1] == "score" for match in matches if match}


def _check_scorer_name(name: str, scorer: Callable[..., Any]) -> None:
    is_negated = name.startswith("neg_") or format_callable(scorer).startswith("neg_")
    if not is_sklearn_scorer(scorer) and not is_negated and False in _read_directions(name, scorer):
        raise _make_direction_error(
            name,
            "higher is better for every scorer (estimator, X, y), but it is named like a loss",
            "Return the negated loss, and start the name with neg_.",
        )


def _get_declared_direction(name: str, function: Callable[..., Any]) -> bool:
    directions = _read_directions(name, function)
    if len(directions) != 1:
        raise _make_direction_error(
            name,
            "its name and the function's name conflict" if directions else "its name has no suffix",
            "End its name with _score if higher is better, or with _loss, _error or _deviance if "
            "lower is. Or pass sklearn.metrics.make_scorer(function, greater_is_better=...).",
        )
    return directions.pop()


def _check_direction(
    name: str, adapter: MetricAdapter, higher_is_better: bool, datasets: Collection[Dataset]
) -> None:
    if any(contradicts_direction(adapter, higher_is_better, data) for data in datasets):
        direction = "higher" if higher_is_better else "lower"
        method = "predict_proba" if adapter.takes_probabilities else "predict"
        raise _make_direction_error(
            name,
            f"by its name {direction} is better, which ranks incorrect predictions above correct "
            "ones",
            "Rename it, or pass sklearn.metrics.make_scorer(function, "
            f"greater_is_better={not higher_is_better}, response_method={method!r}).",
        )


def _make_direction_error(name: str, reason: str, remedy: str) -> InputError:
    problem = f"Cannot determine whether higher is better for the metric {name!r}: {reason}."
    return InputError(problem, remedy)


def _declares_probabilities(
    name: str, function: Callable[..., Any], datasets: Collection[Dataset]
) -> bool:
    """Whether the function takes class probabilities. Raises if it may, but does not declare it."""
    parameter_names = list(get_parameters(function))
    second_parameter = parameter_names[1] if len(parameter_names) > 1 else ""
    if second_parameter in _PROBABILITY_PARAMETERS:
        return True
    if second_parameter == "y_pred":
        return False
    adapter = MetricAdapter(function, takes_probabilities=True)
    if any(depends_on_probabilities(adapter, data) for data in datasets):
        raise InputError(
            f"Cannot determine whether the metric {name!r} takes labels or probabilities as "
            f"{second_parameter!r}.",
            "Name that parameter y_pred for labels or y_proba for probabilities. Or pass "
            "sklearn.metrics.make_scorer(function, greater_is_better=..., response_method=...), "
            "with 'predict' or 'predict_proba'.",
        )
    return False
