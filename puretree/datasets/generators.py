"""Synthetic data sets, generated from their published definitions."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from .._utils.arrays import Array
from .._utils.validation import check_integer, check_number, is_number
from ..data import Dataset
from ..schema import Column, Label, Schema

# For each segment of the display, the digits in which it is on.
_DIGITS_BY_SEGMENT = {
    "top": (0, 2, 3, 5, 6, 7, 8, 9),
    "upper left": (0, 4, 5, 6, 8, 9),
    "upper right": (0, 1, 2, 3, 4, 7, 8, 9),
    "middle": (2, 3, 4, 5, 6, 8, 9),
    "lower left": (0, 2, 6, 8),
    "lower right": (0, 1, 3, 4, 5, 6, 7, 8, 9),
    "bottom": (0, 2, 3, 5, 6, 8, 9),
}
_WINNING_LINES = (
    (0, 1, 2),
    (3, 4, 5),
    (6, 7, 8),
    (0, 3, 6),
    (1, 4, 7),
    (2, 5, 8),
    (0, 4, 8),
    (2, 4, 6),
)


def monks(problem: int, *, noise: float = 0.0, seed: int = 0) -> Dataset:
    """All 432 instances of a MONK's problem (Thrun and others 1991).

    Args:
        problem: 1, 2 or 3.
        noise: The probability that a label is flipped. The published problem 3 has 0.05.
        seed: The seed of the noise.
    """
    problem = check_integer("problem", problem, 1, 3)
    noise = check_number("noise", noise, 0, 1)
    level_counts = (3, 3, 2, 3, 4, 2)
    codes = _enumerate_rows(level_counts)
    a1, a2, _, a4, a5, _ = codes.T + 1
    concepts = {
        1: (a1 == a2) | (a5 == 1),
        2: (codes == 0).sum(axis=1) == 2,
        3: ((a5 == 3) & (a4 == 1)) | ((a5 != 4) & (a2 != 3)),
    }
    is_flipped = _make_generator(seed).random(len(codes)) < noise
    columns = [
        Column(f"a{number}", tuple(range(1, level_count + 1)))
        for number, level_count in enumerate(level_counts, start=1)
    ]
    return _build_dataset(columns, codes, "class", (0, 1), concepts[problem] ^ is_flipped)


def led(rows: int = 500, *, noise: float = 0.1, seed: int = 0) -> Dataset:
    """Digits on a noisy seven-segment display (Breiman and others 1984).

    Args:
        rows: The number of rows.
        noise: The probability that a segment is inverted. At 0.1, the Bayes error is 26%.
        seed: The random seed. Equal seeds give equal rows.
    """
    rows = check_integer("rows", rows, 1)
    noise = check_number("noise", noise, 0, 1)
    random = _make_generator(seed)
    digits = random.integers(10, size=rows)
    patterns = np.array(
        [[digit in on_digits for on_digits in _DIGITS_BY_SEGMENT.values()] for digit in range(10)]
    )
    is_inverted = random.random((rows, len(_DIGITS_BY_SEGMENT))) < noise
    columns = [Column(name, ("off", "on")) for name in _DIGITS_BY_SEGMENT]
    return _build_dataset(columns, patterns[digits] ^ is_inverted, "digit", range(10), digits)


def waveform(rows: int = 500, *, seed: int = 0) -> Dataset:
    """Random mixtures of two of three triangular waves, sampled with noise at 21 points.

    The class is the pair of waves. The Bayes error is about 14% (Breiman and others 1984).

    Args:
        rows: The number of rows.
        seed: The random seed. Equal seeds give equal rows.
    """
    rows = check_integer("rows", rows, 1)
    random = _make_generator(seed)
    peaks = np.array([[11], [15], [7]])
    waves = np.maximum(6 - np.abs(np.arange(1, 22) - peaks), 0)
    wave_pairs = np.array([[0, 1], [0, 2], [1, 2]])
    labels = random.integers(3, size=rows)
    first, second = waves[wave_pairs[labels].T]
    fraction = random.random((rows, 1))
    values = fraction * first + (1 - fraction) * second + random.standard_normal((rows, 21))
    return _build_dataset(_make_numeric_columns(21), values, "class", range(3), labels)


def balance_scale() -> Dataset:
    """Which way a scale tips, for all 625 weights and distances from 1 to 5 (Siegler 1976)."""
    values = _enumerate_rows((5, 5, 5, 5)) + 1
    left_weight, left_distance, right_weight, right_distance = values.T
    labels = np.sign(right_weight * right_distance - left_weight * left_distance) + 1
    names = product(("left", "right"), ("weight", "distance"))
    columns = [Column(" ".join(name)) for name in names]
    return _build_dataset(columns, values, "tips", ("left", "balanced", "right"), labels)


def tic_tac_toe() -> Dataset:
    """All 958 final boards of a game in which x moves first, and whether x won (Aha 1991)."""
    boards = _enumerate_rows((3,) * 9)
    is_x = boards == 0
    is_o = boards == 1
    x_wins = is_x[:, _WINNING_LINES].all(axis=2).any(axis=1)
    o_wins = is_o[:, _WINNING_LINES].all(axis=2).any(axis=1)
    x_count = is_x.sum(axis=1)
    o_count = is_o.sum(axis=1)
    is_ended_by_x = (x_count == o_count + 1) & ~o_wins & (x_wins | (x_count == 5))
    is_ended_by_o = (x_count == o_count) & o_wins & ~x_wins
    is_final = is_ended_by_x | is_ended_by_o
    squares = product(("top", "middle", "bottom"), ("left", "centre", "right"))
    columns = [Column(" ".join(square), ("x", "o", "blank")) for square in squares]
    return _build_dataset(columns, boards[is_final], "x wins", ("no", "yes"), x_wins[is_final])


def parity(rows: int = 500, *, bits: int = 3, irrelevant: int = 5, seed: int = 0) -> Dataset:
    """Random bits, labelled by the parity of the first ``bits``.

    Any proper subset of those bits is independent of the class.

    Args:
        rows: The number of rows.
        bits: The number of columns that determine the class.
        irrelevant: The number of further columns.
        seed: The random seed. Equal seeds give equal rows.
    """
    rows = check_integer("rows", rows, 1)
    bits = check_integer("bits", bits, 1)
    column_count = bits + check_integer("irrelevant", irrelevant, 0)
    values = _make_generator(seed).integers(2, size=(rows, column_count))
    columns = [Column(f"x{index}", (0, 1)) for index in range(column_count)]
    return _build_dataset(columns, values, "sum", ("even", "odd"), values[:, :bits].sum(axis=1) % 2)


def skewed(rows: int = 1000, *, minority: float = 0.05, seed: int = 0) -> Dataset:
    """Two imbalanced classes in eight standard normal columns.

    The mean of the minority class is 1.5 higher in the first three columns.

    Args:
        rows: The number of rows.
        minority: The fraction of the rows that are in the minority class.
        seed: The random seed. Equal seeds give equal rows.
    """
    rows = check_integer("rows", rows, 1)
    check_number("minority", minority, 0, 1)
    random = _make_generator(seed)
    is_rare = random.permutation(rows) < round(rows * minority)
    values = random.standard_normal((rows, 8)) + 1.5 * np.outer(is_rare, np.arange(8) < 3)
    return _build_dataset(_make_numeric_columns(8), values, "class", ("common", "rare"), is_rare)


def _make_generator(seed: int) -> np.random.Generator:
    if is_number(seed):  # NumPy validates its other kinds of seed, such as a SeedSequence
        check_integer("seed", seed, 0)
    return np.random.default_rng(seed)


def _enumerate_rows(level_counts: tuple[int, ...]) -> Array:
    """The Cartesian product of the level codes of the columns."""
    return np.indices(level_counts).reshape(len(level_counts), -1).T


def _make_numeric_columns(column_count: int) -> list[Column]:
    return [Column(f"x{index}") for index in range(column_count)]


def _build_dataset(
    columns: Sequence[Column],
    values: Array,
    target_name: str,
    classes: Sequence[Label],
    class_codes: Array,
) -> Dataset:
    schema = Schema(tuple(columns), tuple(classes), target_name)
    values = values.astype(np.float64, order="F")
    return Dataset(schema, values, class_codes.astype(np.int64), np.ones(len(class_codes)))
