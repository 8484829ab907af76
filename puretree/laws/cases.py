"""Generating ``cases[case, row, class]``: exhaustively, at random, by mutation and by shrinking."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from math import comb

import numpy as np
from numpy.random import Generator

from .._utils.arrays import Bools, Ints

_MAX_ENUMERATED_TOTAL = 60


def enumerate_vectors_by_total(cell_count: int) -> Iterator[Ints]:
    """Every vector of counts that sums to 1, then every one that sums to 2, and so on."""
    vectors = np.zeros((1, cell_count), dtype=np.int64)
    last_cells = np.zeros(1, dtype=np.int64)
    while True:
        # Incrementing only at or after the last incremented cell generates each vector once.
        parents, last_cells = np.nonzero(np.arange(cell_count) >= last_cells[:, None])
        vectors = vectors[parents]
        vectors[np.arange(len(last_cells)), last_cells] += 1
        yield vectors


def compute_max_total(cell_count: int, max_vector_count: int) -> int:
    """The largest total up to which there are at most ``max_vector_count`` vectors."""
    total = 0
    while comb(total + 1 + cell_count, cell_count) <= max_vector_count:
        total += 1
    return total


@lru_cache(maxsize=32)
def enumerate_small_cases(row_count: int, class_count: int, max_case_count: int) -> Ints:
    """Every case up to the total that ``max_case_count`` allows, in ascending order of total."""
    cell_count = row_count * class_count
    max_total = min(_MAX_ENUMERATED_TOTAL, compute_max_total(cell_count, max_case_count))
    batches = islice(enumerate_vectors_by_total(cell_count), max_total)
    cases = np.concatenate([np.zeros((1, cell_count), np.int64), *batches])
    cases.setflags(write=False)
    return cases.reshape(-1, row_count, class_count)


def sample_cases(
    random: Generator, shape: tuple[int, int, int], max_row_total: int, concentration: float
) -> Ints:
    """Random cases. The lower the Dirichlet ``concentration``, the rarer some classes are."""
    case_count, row_count, class_count = shape
    per_case = (case_count, 1, 1)
    per_row = (case_count, row_count, 1)
    per_distribution = (case_count, row_count + 1, 1)  # a base distribution, and one for each row

    # Entropies of high order are not concave where one class dominates and the others are equal.
    is_dominant = np.arange(class_count) == random.integers(class_count, size=per_case)
    dominance = random.random(per_distribution)
    dominance[_sample_mask(random, 0.2, per_distribution)] = 1
    peaked = dominance * is_dominant + (1 - dominance) / class_count
    dirichlet = random.standard_gamma(concentration, (case_count, row_count + 1, class_count))
    dirichlet += 1e-12
    dirichlet /= dirichlet.sum(axis=-1, keepdims=True)
    distributions = np.where(_sample_mask(random, 0.3, per_case), peaked, dirichlet)

    # A violation may be global or local, so rows are either independent or close to the base.
    separation = 0.003 ** (random.random(per_case) * _sample_mask(random, 0.5, per_case))
    probabilities = (1 - separation) * distributions[:, :1] + separation * distributions[:, 1:]

    case_totals = max_row_total * 0.1 ** random.random(per_case)
    row_totals = case_totals * 0.01 ** (random.random(per_row) ** 3)
    is_empty_cell = _sample_mask(random, 0.4, shape) & _sample_mask(random, 0.2, per_row)
    is_empty_row = _sample_mask(random, 0.1, per_row) & (row_count > 2)
    counts = np.rint(probabilities * row_totals).astype(np.int64)
    return np.where(is_empty_cell | is_empty_row, 0, counts)


def mutate_cases(random: Generator, cases: Ints, case_count: int) -> Ints:
    """Neighbours of random ``cases``, which differ in the scale of a row or in single counts."""
    parents = cases[random.integers(len(cases), size=case_count)]
    per_case = (case_count, 1, 1)
    step_size = 0.01 ** random.random(per_case)
    row_noise = random.uniform(-1, 1, (*parents.shape[:2], 1))
    cell_noise = random.uniform(-1, 1, parents.shape) * _sample_mask(random, 0.5, per_case)
    unit_steps = random.integers(-1, 2, parents.shape)
    unit_steps *= _sample_mask(random, 2 / cases[0].size, parents.shape)
    mutated = np.rint(parents * np.exp(step_size * (row_noise + cell_noise) / 2)) + unit_steps
    return np.asarray(np.maximum(mutated, 0), dtype=np.int64)


def generate_smaller_cases(random: Generator, case: Ints, random_case_count: int) -> Ints:
    """Candidates for shrinking ``case``. Most have a lower total, and all have its shape."""
    nonzero_cells = np.eye(case.size, dtype=np.int64)[case.ravel() > 0].reshape(-1, *case.shape)
    decremented = case - nonzero_cells
    zeroed = case * (1 - nonzero_cells)
    factors = 1 - random.random((random_case_count, 1, 1)) ** 2
    is_row_scaled = _sample_mask(random, 0.7, (random_case_count, len(case), 1))
    row_factors = np.where(is_row_scaled, factors, 1)
    scaled = np.rint(case * row_factors).astype(np.int64)
    subsampled = random.binomial(case, row_factors, (random_case_count, *case.shape))
    jittered = np.maximum(scaled + random.integers(-1, 2, scaled.shape) * (scaled < 4), 0)
    mutated = mutate_cases(random, scaled, random_case_count)
    return np.concatenate([decremented, zeroed, scaled, subsampled, jittered, mutated])


def _sample_mask(random: Generator, probability: float, shape: tuple[int, ...]) -> Bools:
    return random.random(shape) < probability
