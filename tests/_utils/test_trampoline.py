"""Recursion without a depth limit."""

import sys

from puretree._utils.trampoline import recurse_each, run_recursion


def count_nodes(children):
    return 1 + sum((yield from recurse_each(map(count_nodes, children))))


def test_run_recursion_exceeds_recursion_limit():
    depth = 2 * sys.getrecursionlimit()
    tree = []
    for _ in range(depth):
        tree = [tree, []]
    assert run_recursion(count_nodes(tree)) == 2 * depth + 1


def test_recurse_each_returns_results_in_order():
    assert run_recursion(recurse_each(map(count_nodes, [[[], []], []]))) == (3, 1)
