"""The primitives for kernels, and kernels under ``NUMBA_DISABLE_JIT``."""

from fractions import Fraction

import pytest
from kernel_programs import run_program

from puretree._utils import jit
from puretree._utils.jit import count_trailing_zeros, fused_multiply_add, inlined, kernel

count_trailing_zeros_by_loop = inlined(jit._count_trailing_zeros_by_loop)


@kernel
def count_trailing_zeros_both_ways(word):
    return count_trailing_zeros(word), count_trailing_zeros_by_loop(word)


@kernel
def compute_product_error(a, b):
    return fused_multiply_add(a, b, -(a * b))


@pytest.mark.parametrize(
    ("word", "expected"), [(0, 64), (1, 0), (-1, 0), (12, 2), (2**62, 62), (-(2**63), 63)]
)
def test_count_trailing_zeros_equals_its_fallback(word, expected):
    assert count_trailing_zeros_both_ways(word) == (expected, expected)


def test_fused_multiply_add_rounds_once():
    expected = Fraction(0.1) * Fraction(0.3) - Fraction(0.1 * 0.3)
    assert compute_product_error(0.1, 0.3) == expected != 0


def test_inlined_leaves_the_python_function_unchanged():
    def double(value):
        return 2 * value

    name = double.__qualname__
    assert inlined(double) is not double
    assert (double(2), double.__qualname__, vars(double)) == (4, name, {})


def test_disable_jit_applies_to_user_functions_but_not_kernels(tmp_path):
    program = """
import numba
import numpy as np
from puretree._utils.jit import count_trailing_zeros, kernel

@kernel
def compute_score(codes):
    return max(count_trailing_zeros(codes[0] << 8), abs(codes.reshape(1, 1)[0, 0]))

print(compute_score(np.array([4], np.uint8)), type(numba.njit(lambda: 0)).__name__)
"""
    assert run_program(program, tmp_path, NUMBA_DISABLE_JIT="1").split() == ["10", "function"]


def test_disable_jit_changes_no_tree_or_prediction(tmp_path):
    program = """
import puretree as pt

data = pt.datasets.weather()
for tree in (pt.grow(data), pt.c45(data)):
    write(f"{tree} {pt.predict(tree, data)}")
"""
    expected = []
    exec(program, {"write": expected.append})  # also fills the disk cache for the subprocess
    output = run_program(f"write = print{program}", tmp_path, NUMBA_DISABLE_JIT="1")
    assert output == "\n".join([*expected, ""])
