"""Introspection of the functions that users pass as algorithms and metrics."""

import inspect
from collections.abc import Callable
from functools import partial
from inspect import Parameter
from typing import Any

_VARIADIC_KINDS = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def unwrap_partial(function: Callable[..., Any]) -> tuple[Callable[..., Any], dict[str, Any]]:
    """The function inside any number of partials, and the keywords that they bind."""
    if not isinstance(function, partial):
        return function, {}
    inner_function, keywords = unwrap_partial(function.func)
    return inner_function, keywords | function.keywords


def get_parameters(function: Callable[..., Any]) -> dict[str, Parameter]:
    """The parameters that a caller can still pass.

    ``inspect.signature`` alone reports those of ``__wrapped__``, even if the wrapper takes others.
    """
    if isinstance(function, partial):
        unbound = list(get_parameters(function.func).items())[len(function.args) :]
        return {name: parameter for name, parameter in unbound if name not in function.keywords}
    parameters = _read_signature(function, follow_wrapped=False)
    if any(parameter.kind not in _VARIADIC_KINDS for parameter in parameters.values()):
        return parameters
    if hasattr(function, "__wrapped__") and not inspect.ismethod(function):
        return get_parameters(function.__wrapped__)
    return _read_signature(function, follow_wrapped=True)  # which binds a decorated method's self


def accepts_keyword(function: Callable[..., Any], keyword: str) -> bool:
    """Whether ``keyword`` can be passed without overriding a value that a partial binds."""
    inner_function, bound_keywords = unwrap_partial(function)
    if keyword in bound_keywords:
        return False
    parameters = get_parameters(inner_function)
    if keyword in parameters:
        return True
    is_variadic = any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters.values())
    wrapped = getattr(inner_function, "__wrapped__", None)
    return is_variadic and (wrapped is None or accepts_keyword(wrapped, keyword))


def format_callable(function: Callable[..., Any]) -> str:
    """The function's name, with the keywords that a partial binds."""
    inner_function, keywords = unwrap_partial(function)
    name = getattr(inner_function, "__name__", type(inner_function).__name__)
    arguments = ", ".join(f"{key}={get_display_name(value)}" for key, value in keywords.items())
    return f"{name}({arguments})" if arguments else name


def get_display_name(value: object) -> str:
    """The name of a function or a class, and the ``repr`` of any other value."""
    return getattr(value, "__name__", repr(value))


def _read_signature(function: Callable[..., Any], *, follow_wrapped: bool) -> dict[str, Parameter]:
    try:
        return dict(inspect.signature(function, follow_wrapped=follow_wrapped).parameters)
    except ValueError:  # compiled functions may have no signature
        return {}
