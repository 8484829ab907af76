"""Which algorithm takes which option, for which task, and with which default.

The table is derived from the signatures of ``grow``, ``id3``, ``c45`` and ``cart``, so a new
keyword argument of one of them needs no entry here. A front end uses it like this:

>>> from puretree.algorithms.registry import check_options, get_algorithm
>>> algorithm = get_algorithm("c45")
>>> algorithm.defaults["missing"], algorithm.defaults["min_leaf"], algorithm.tasks
('fractional', 2, ('classification',))
>>> algorithm.specific_option_names
('prune', 'confidence', 'raising', 'min_gap')
>>> check_options(algorithm, {"confidence": 0.1})
>>> pt.size(algorithm.function(pt.datasets.weather(), confidence=0.1))
8
>>> check_options(algorithm, {"alpha": 0.1})
Traceback (most recent call last):
    ...
puretree.errors.InputTypeError: alpha=0.1 requires algorithm='cart'.

Importing this module imports Numba.
"""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from inspect import Parameter, signature
from typing import Any, get_args

from attrs import frozen

from ..builder.grow import grow
from ..builder.options import OPTION_NAMES, SEARCH_OPTION_NAMES
from ..criteria.base import Criterion
from ..errors import Argument, ArgumentError, InputTypeError
from ..schema import Task
from ..tree import Tree
from .c45 import c45
from .cart import cart
from .id3 import ID3_OPTIONS, id3

_GROW_OPTION_NAMES = (*OPTION_NAMES, *SEARCH_OPTION_NAMES)


@frozen(eq=False)
class Algorithm:
    """A tree induction algorithm.

    Attributes:
        name: The name of ``function`` in the package.
        function: Called as ``function(data, criterion, **options)``, with an optional criterion.
        tasks: The tasks that it accepts.
        default_criterion: The default of its criterion, or ``None`` if that depends on the task.
        defaults: Every option that it takes, with the default. ``None`` means unset.
        grow_overrides: The options of ``pt.grow`` for which it has another default.
    """

    name: str
    function: Callable[..., Tree]
    tasks: tuple[Task, ...]
    default_criterion: Criterion | None
    defaults: Mapping[str, Any]
    grow_overrides: Mapping[str, Any]

    @property
    def specific_option_names(self) -> tuple[str, ...]:
        """The options that it takes and ``pt.grow`` does not."""
        return tuple(name for name in self.defaults if name not in _GROW_OPTION_NAMES)


def _get_keyword_defaults(function: Callable[..., Tree]) -> dict[str, Any]:
    return {
        name: parameter.default
        for name, parameter in signature(function).parameters.items()
        if parameter.kind is Parameter.KEYWORD_ONLY
    }


def _make_algorithm(
    function: Callable[..., Tree],
    preset_options: Mapping[str, Any],
    tasks: tuple[Task, ...] = get_args(Task),
) -> Algorithm:
    """Describe a ``function`` that passes ``preset_options`` and its ``**options`` to ``grow``."""
    _data, criterion, *_options = signature(function).parameters.values()
    grow_defaults = _get_keyword_defaults(grow)
    defaults = {**grow_defaults, **preset_options, **_get_keyword_defaults(function)}
    overrides = {
        name: defaults[name] for name in _GROW_OPTION_NAMES if defaults[name] != grow_defaults[name]
    }
    return Algorithm(function.__name__, function, tasks, criterion.default, defaults, overrides)


GROW = _make_algorithm(grow, {})
"""Growing with no preset and no pruning, for a front end that was given no algorithm."""

ID3 = _make_algorithm(id3, ID3_OPTIONS)
C45 = _make_algorithm(c45, ID3_OPTIONS, tasks=("classification",))
CART = _make_algorithm(cart, {})

ALGORITHMS: Mapping[str, Algorithm] = {algorithm.name: algorithm for algorithm in (CART, ID3, C45)}
"""The values of an ``algorithm`` argument, by name."""


def find_algorithm(name_or_function: object) -> Algorithm | None:
    """The one of ``ALGORITHMS`` with this name or this function, or ``None``."""
    if isinstance(name_or_function, str):
        return ALGORITHMS.get(name_or_function)
    # By identity, because functools.wraps gives another function the same name and module.
    matches = (
        algorithm for algorithm in ALGORITHMS.values() if algorithm.function is name_or_function
    )
    return next(matches, None)


def get_algorithm(name_or_function: object) -> Algorithm:
    """Like ``find_algorithm``, but raise ``ArgumentError`` if there is none.

    The message allows a function, so the caller handles a user's own function first.
    """
    algorithm = find_algorithm(name_or_function)
    if algorithm is None:
        names = ", ".join(map(repr, ALGORITHMS))
        requirement = f"{names} or a function (data, criterion) -> Tree"
        raise ArgumentError("algorithm", name_or_function, requirement)
    return algorithm


def check_options(algorithm: Algorithm, options: Mapping[str, Any]) -> None:
    """Raise ``InputTypeError`` if ``algorithm`` does not take one of ``options``.

    The error is both a ``TypeError`` and a ``ValueError``. Only the names are checked here; the
    algorithm checks the values.
    """
    for name, value in options.items():
        if name in algorithm.defaults:
            continue
        option = Argument(name, value)
        for other in ALGORITHMS.values():
            if name in other.defaults:
                raise InputTypeError((option, " requires ", Argument("algorithm", other.name), "."))
        suggestions = get_close_matches(name, algorithm.defaults, n=1) or algorithm.defaults
        raise InputTypeError(("There is no option ", option, "."), f"Try {', '.join(suggestions)}.")
