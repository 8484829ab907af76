"""Arguments that are one value, a sequence of values, or a mapping from names to values."""

from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Any, TypeAlias

from ..criteria import registry
from ..criteria.base import Criterion, Impurity, Score
from ..criteria.decorators import convert_to_impurity
from ..data import Dataset, check_dataset
from ..errors import Argument, InputError

Criteria: TypeAlias = Criterion | str | Iterable[Criterion | str] | Mapping[str, Criterion | str]
Datasets: TypeAlias = Dataset | Iterable[Dataset] | Mapping[str, Dataset]


def assign_names(
    argument_name: str, argument: Any, get_default_name: Callable[[Any], str]
) -> dict[str, Any]:
    """The argument's values by name. A duplicate name gets a suffix: ``gini``, ``gini (2)``."""
    if isinstance(argument, Mapping):
        items = [(str(name), value) for name, value in argument.items()]
    elif isinstance(argument, Iterable) and not isinstance(argument, str):
        items = [(get_default_name(value), value) for value in argument]
    else:
        items = [(get_default_name(argument), argument)]
    if not items:
        raise InputError((Argument(argument_name), " is empty."), "Pass at least one.")
    values: dict[str, Any] = {}
    for name, value in items:
        candidates = (f"{name} ({number})" if number > 1 else name for number in count(1))
        unique_name = next(candidate for candidate in candidates if candidate not in values)
        values[unique_name] = value
    return values


def resolve_criteria(criteria: Criteria) -> dict[str, Impurity | Score]:
    """The criteria by name. A bare function becomes an impurity here, and not for every tree."""
    by_name = assign_names("criteria", criteria, lambda item: _resolve_criterion(item).name)
    return {name: _resolve_criterion(criterion) for name, criterion in by_name.items()}


def resolve_datasets(datasets: Datasets) -> dict[str, Dataset]:
    """The data sets by name. Those of a sequence are ``data 1``, ``data 2`` and so on."""
    numbers = count(1)
    by_name = assign_names("datasets", datasets, lambda _: f"data {next(numbers)}")
    return {name: check_dataset(data) for name, data in by_name.items()}


def _resolve_criterion(criterion: Criterion | str) -> Impurity | Score:
    if isinstance(criterion, str):
        return registry.named(criterion)
    return criterion if isinstance(criterion, Score) else convert_to_impurity(criterion)
