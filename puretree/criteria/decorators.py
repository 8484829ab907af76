"""Creating criteria from functions, and scores from impurities."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from types import FunctionType
from typing import Any, Literal, TypeAlias, TypeVar, get_args, overload

from .._utils.validation import check_boolean, check_choice, check_instance, check_number
from ..errors import Argument, ArgumentTypeError, InputError, InputTypeError
from .base import (
    Criterion,
    Declarations,
    Domain,
    Function,
    FunctionCriterion,
    Gain,
    Impurity,
    Ratio,
    Score,
    TableScore,
)
from .function_adapter import CriterionFunction, InputKind
from .leaf_values import LeafValue

F = TypeVar("F", bound=Function)
S = TypeVar("S", bound=Score)
ImpurityInputKind: TypeAlias = Literal["shares", "counts", "moments", "targets"]

_UNRESTRICTED_DOMAIN = Domain()
_DOMAIN_REMEDY = "Use one such as pt.Domain(classes=2)."
_ARGUMENT_NAMES = {
    "shares": ("p",),
    "counts": ("n",),
    "moments": ("mean", "variance"),
    "targets": ("y", "weights"),
    "table": ("table",),
}
_INPUT_KINDS_BY_OPTION = {
    "ignores_absent_classes": ("shares", "counts"),
    "tsallis_order": ("shares",),
    "linear_in_variance": ("moments",),
    "centred": ("moments",),
    "leaf_value": ("moments", "targets"),
}


@overload
def impurity(function: Function, /, **options: Any) -> Impurity: ...
@overload
def impurity(**options: Any) -> Callable[[Function], Impurity]: ...
def impurity(  # type: ignore[misc]
    function: Function | None = None,
    /,
    *,
    of: ImpurityInputKind = "shares",
    concave: bool = False,
    vectorized: bool = False,
    ignores_absent_classes: bool = False,
    tsallis_order: float | None = None,
    linear_in_variance: bool = False,
    centred: Function | None = None,
    leaf_value: LeafValue | None = None,
    name: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    domain: Domain = _UNRESTRICTED_DOMAIN,
) -> Impurity | Callable[[Function], Impurity]:
    """Create an impurity from a function, as a decorator or a call.

    A value of ``inf`` rejects every split that has such a child. The declarations let the search
    do less work, and concern only the finite values. ``pt.laws.check`` tests them.

    Args:
        function: The function, or an impurity whose declarations are to be replaced.
        of: What the function takes: class probabilities (``"shares"``) or ``"counts"`` on the last
            axis, the mean and the variance (``"moments"``), or the ``"targets"`` and weights of
            one node, with classes as their indices.
        concave: Declares that weight times impurity is concave in the node's sums.
        vectorized: Declares that a batch gives the values of single calls. Without it, the
            function gets batches only if tracing shows that.
        ignores_absent_classes: Declares that dropping classes whose count is 0 changes no value.
        tsallis_order: Declares a concave impurity to be a positive multiple of the Tsallis entropy
            of this order: 2 for Gini, 1 for entropy.
        linear_in_variance: Declares a concave impurity to be ``g(mean) + constant * variance``.
        centred: A function of ``mean``, ``variance`` and ``centre`` with the same gains for any
            ``centre``. The search calls it with the parent's mean, to avoid cancellation.
        leaf_value: What the nodes of a regression tree predict instead of the mean.
        name: The name that is printed; by default the function's.
        parameters: Hashable keyword arguments for the function.
        domain: The data on which it is defined. Other data is rejected before growing.

    Returns:
        The impurity or, without ``function``, a decorator that creates it.

    Examples:
        >>> @pt.impurity(concave=True)
        ... def power_impurity(p):
        ...     return 1 - (p**1.5).sum(axis=-1)
        >>> round(power_impurity([0.5, 0.5]), 4)
        0.2929
    """
    of = check_choice("of", of, get_args(ImpurityInputKind))
    vectorized = check_boolean("vectorized", vectorized)
    check_instance("domain", domain, Domain, _DOMAIN_REMEDY)
    if leaf_value is not None:
        remedy = "Use pt.median, or a function decorated with pt.leaf_value."
        check_instance("leaf_value", leaf_value, LeafValue, remedy)
    if tsallis_order is not None:
        tsallis_order = check_order("tsallis_order", tsallis_order)
    declarations = Declarations(
        concave=check_boolean("concave", concave),
        ignores_absent_classes=check_boolean("ignores_absent_classes", ignores_absent_classes),
        tsallis_order=tsallis_order,
        linear_in_variance=check_boolean("linear_in_variance", linear_in_variance),
    )
    _check_options_apply(
        of,
        ignores_absent_classes=ignores_absent_classes,
        tsallis_order=tsallis_order,
        linear_in_variance=linear_in_variance,
        centred=centred,
        leaf_value=leaf_value,
    )
    if (tsallis_order or linear_in_variance) and not concave:
        option = Argument("tsallis_order" if tsallis_order else "linear_in_variance")
        raise InputError((option, " requires ", Argument("concave", True), "."), "Declare both.")

    def make_impurity(function: Function) -> Impurity:
        adapter = _make_adapter(function, name, of, parameters, vectorized)
        _check_signature(adapter, _ARGUMENT_NAMES[of])
        centred_adapter = None
        if centred is not None:
            centred_adapter = _make_adapter(centred, None, of, parameters, vectorized)
            _check_signature(centred_adapter, (*_ARGUMENT_NAMES[of], "centre"))
        node_prediction = leaf_value
        # Unlike declarations, these two define the criterion, so wrapping an impurity keeps them.
        if isinstance(function, Impurity) and function.of == of:
            centred_adapter = centred_adapter or function.centred
            node_prediction = node_prediction or function.leaf_value
        return Impurity(adapter, domain, declarations, centred_adapter, node_prediction)

    return make_impurity if function is None else make_impurity(function)


@overload
def score(function: Function, /, **options: Any) -> TableScore: ...
@overload
def score(**options: Any) -> Callable[[Function], TableScore]: ...
def score(  # type: ignore[misc]
    function: Function | None = None,
    /,
    *,
    quasiconvex: bool = False,
    vectorized: bool = False,
    ignores_absent_classes: bool = False,
    name: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    domain: Domain = _UNRESTRICTED_DOMAIN,
) -> TableScore | Callable[[Function], TableScore]:
    """Create a score from a function, as a decorator or a call.

    Higher is better, and a value of ``-inf`` rejects the split.

    Args:
        function: A function of the counts ``table[..., branches, classes]``, or such a score whose
            declarations are to be replaced.
        quasiconvex: Declares that, as rows move from one branch to the other in fixed class
            proportions, the score never exceeds its larger end value. The search can then skip
            candidates.
        vectorized: Declares that a batch gives the values of single calls. Without it, the
            function gets batches only if tracing shows that.
        ignores_absent_classes: Declares that dropping classes whose count is 0 changes no value.
        name: The name that is printed; by default the function's.
        parameters: Hashable keyword arguments for the function.
        domain: The data on which it is defined. Other data is rejected before growing.

    Returns:
        The score or, without ``function``, a decorator that creates it.

    Examples:
        >>> @pt.score
        ... def correct_count(table):
        ...     return table.max(axis=-1).sum(axis=-1)
        >>> correct_count([[7, 2], [1, 4]])
        11.0
    """
    vectorized = check_boolean("vectorized", vectorized)
    check_instance("domain", domain, Domain, _DOMAIN_REMEDY)
    declarations = Declarations(
        quasiconvex=check_boolean("quasiconvex", quasiconvex),
        ignores_absent_classes=check_boolean("ignores_absent_classes", ignores_absent_classes),
    )

    def make_score(function: Function) -> TableScore:
        adapter = _make_adapter(function, name, "table", parameters, vectorized)
        _check_signature(adapter, _ARGUMENT_NAMES["table"])
        return TableScore(adapter, domain, declarations)

    return make_score if function is None else make_score(function)


def gain(impurity: Impurity | Function, /) -> Gain:
    """The impurity decrease from a node to its children, as a score.

    Examples:
        >>> round(pt.gain(pt.entropy)([[7, 2], [1, 4]]), 4)
        0.2361
    """
    impurity = convert_to_impurity(impurity)
    return Gain(impurity, f"gain({impurity.name})")


def ratio(impurity: Impurity | Function, /) -> Ratio:
    """The gain divided by Shannon's split information, or 0 where that is 0.

    Examples:
        >>> round(pt.ratio(pt.gini)([[7, 2], [1, 4]]), 4)
        0.163
    """
    impurity = convert_to_impurity(impurity)
    return Ratio(impurity, f"ratio({impurity.name})")


def convert_to_impurity(criterion: Criterion) -> Impurity:
    """An impurity, where an undecorated function takes class probabilities."""
    if isinstance(criterion, Impurity):
        return criterion
    if isinstance(criterion, Score):
        raise InputTypeError(
            f"{criterion.name} is a score of splits, but an impurity is needed.",
            "Pass one such as entropy, or a function of class probabilities.",
        )
    example_call = get_example_call(criterion)
    if example_call is not None:
        raise InputTypeError(
            f"pt.{criterion.__name__} is a function that creates a criterion.",
            f"Call it, as in pt.{example_call}.",
        )
    return impurity(criterion)


def convert_to_score(criterion: Criterion) -> Score:
    """A score, where an impurity or an undecorated function means its gain."""
    return criterion if isinstance(criterion, Score) else gain(criterion)


def criterion_factory(example_arguments: str) -> Callable[[F], F]:
    """Mark a function that creates a criterion, so that it is not mistaken for an impurity."""

    def mark_factory(factory: F) -> F:
        vars(factory)["example_call"] = f"{factory.__name__}({example_arguments})"
        return factory

    return mark_factory


def get_example_call(value: object) -> str | None:
    """Text such as ``"tsallis(q=1.5)"`` for a ``criterion_factory``; otherwise ``None``."""
    return vars(value).get("example_call") if isinstance(value, FunctionType) else None


def attach_docstring(score: S, docstring: str) -> S:
    """Document a published gain or ratio, which has no function of its own."""
    vars(score)["__doc__"] = docstring
    return score


def check_order(name: str, value: float) -> float:
    """Require a positive order of an entropy. An ``int`` stays one, as it is part of a name."""
    order = check_number(name, value, 0, exclude_minimum=True)
    return value if isinstance(value, int) else order


def _check_options_apply(of: ImpurityInputKind, **options: object) -> None:
    for option, value in options.items():
        input_kinds = _INPUT_KINDS_BY_OPTION[option]
        if value and of not in input_kinds:
            alternatives = [part for kind in input_kinds for part in (" or ", Argument("of", kind))]
            raise InputError(
                (Argument(option, value), " does not apply to ", Argument("of", of), "."),
                ("Remove it, or use ", *alternatives[1:], "."),
            )


def _make_adapter(
    function: Function,
    name: str | None,
    input_kind: InputKind,
    parameters: Mapping[str, Any] | None,
    vectorized: bool,
) -> CriterionFunction:
    if not callable(function):
        raise ArgumentTypeError(
            "criterion",
            function,
            "callable",
            "Pass a criterion such as pt.gini, pt.criteria.named(text) or a function of class "
            "probabilities. Pass options by keyword.",
        )
    keywords = dict(parameters or {})
    if isinstance(function, partial) and not function.args:  # so that the name shows the keywords
        keywords = function.keywords | keywords
        function = function.func
    keyword_pairs = tuple(keywords.items())
    if isinstance(function, FunctionCriterion):
        name = name or function.name
        keyword_pairs = function.adapter.parameters + keyword_pairs
        vectorized = vectorized or function.adapter.vectorized
        function = function.function
    name = name or str(getattr(function, "__name__", type(function).__name__)).lstrip("_")
    if keywords:
        name += "(" + ", ".join(f"{key}={value!r}" for key, value in keywords.items()) + ")"
    return CriterionFunction(function, name, input_kind, keyword_pairs, vectorized)


def _check_signature(adapter: CriterionFunction, argument_names: tuple[str, ...]) -> None:
    try:
        signature = inspect.signature(adapter.function, follow_wrapped=False)
    except ValueError:  # a compiled function may have no signature
        return
    try:
        signature.bind(*argument_names, **dict(adapter.parameters))
    except TypeError as error:
        raise InputTypeError(
            f"{adapter.name} cannot be called with ({', '.join(argument_names)}): {error}.",
            (
                "pt.impurity passes (p); with ",
                Argument("of", "counts"),
                " (n), with ",
                Argument("of", "moments"),
                " (mean, variance), and with ",
                Argument("of", "targets"),
                " (y, weights). Pass further arguments in ",
                Argument("parameters", ...),
                " as a dict.",
            ),
        ) from None
