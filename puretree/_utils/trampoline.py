"""A trampoline, so that recursions are written as recursions and still have no depth limit."""

from collections.abc import Generator, Iterable
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")

Recursion: TypeAlias = Generator[Any, Any, T]
"""A generator that makes each recursive call as ``result = yield f(...)``."""


def run_recursion(call: Recursion[T]) -> T:
    """Run a recursion on an explicit stack. An exception propagates directly to the caller.

    Examples:
        >>> from puretree._utils.trampoline import run_recursion
        >>> def sum_integers(n):
        ...     return 0 if n == 0 else n + (yield sum_integers(n - 1))
        >>> run_recursion(sum_integers(100_000))
        5000050000
    """
    stack = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as stop:
            stack.pop()
            result = stop.value
    return result  # type: ignore[no-any-return]


def recurse_each(calls: Iterable[Recursion[T]]) -> Recursion[tuple[T, ...]]:
    """Make several recursive calls in turn: ``results = yield from recurse_each(...)``."""
    results = []
    for call in calls:
        results.append((yield call))
    return tuple(results)
