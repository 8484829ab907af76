"""The counterexample search for one law.

1. Enumerate all small cases, so that a small counterexample is a minimal one.
2. Let Hypothesis select regions of larger cases, targeting those that come closest to a
   violation. In each region, evaluate a random batch and then hill-climb.
3. Shrink the counterexample.
"""

from concurrent.futures import ThreadPoolExecutor

import hypothesis
import numpy as np
from attrs import define, field, frozen
from hypothesis import strategies as st

from .._utils.arrays import Ints
from .cases import enumerate_small_cases, generate_smaller_cases, mutate_cases, sample_cases
from .criterion import CriterionUnderTest
from .law import Evaluation, Law, evaluate_law

DEFAULT_CLASS_COUNTS = (2, 3, 4, 6, 10, 40)

_MAX_SAMPLES = 10**8
_MAX_SAMPLES_FOR_TARGETS = 600  # a function of targets receives every sample
_MAX_SAMPLES_FOR_STRICT_LAWS = 24  # in larger tables, a positive gain can round to 0

_ENUMERATED_CLASS_COUNTS = 3  # how many of the class counts are searched exhaustively
_FIRST_BATCH_SIZE = 400  # most violations are among the smallest cases

_ROW_TOTALS = (20, 60, 200, 1_000, 5_000, 30_000, 200_000, 1_000_000)
_CONCENTRATIONS = (0.15, 0.5, 1.0, 6.0)
_REGION_BITS = 10  # as read by _decode_region
_REGIONS_PER_EFFORT = 40
_HILL_CLIMBING_STEPS = 2
_ELITE_COUNT = 4  # the fittest cases, which the next step mutates

_MAX_STALLED_ROUNDS = 8  # of shrinking


@frozen
class SearchResult:
    """A shrunk counterexample if one was found, and the cases evaluated before shrinking."""

    counterexample: Ints | None
    case_count: int


@frozen
class _Region:
    """The parameters of a distribution of random cases."""

    class_count: int
    max_row_total: int
    concentration: float
    row_count: int


@define
class CounterexampleSearch:
    """One run of the search. ``effort`` multiplies the number of regions."""

    criterion: CriterionUnderTest
    law: Law
    class_counts: tuple[int, ...]
    effort: float
    seed: int
    _evaluated_case_count: int = field(default=0, init=False)

    def find_counterexample(self) -> SearchResult:
        case = self._search_exhaustively()
        if case is None:
            case = self._search_regions()
        case_count = self._evaluated_case_count
        return SearchResult(None if case is None else self._shrink_case(case), case_count)

    @property
    def _row_counts(self) -> tuple[int, ...]:
        return self.law.list_row_counts(self.criterion)

    @property
    def _max_sample_count(self) -> int:
        if self.law.is_strict:
            return max(_MAX_SAMPLES_FOR_STRICT_LAWS, self.class_counts[0])
        return _MAX_SAMPLES_FOR_TARGETS if self.criterion.input_kind == "targets" else _MAX_SAMPLES

    def _evaluate_cases(self, cases: Ints) -> Evaluation:
        evaluation = evaluate_law(self.law, self.criterion, cases, self._max_sample_count)
        self._evaluated_case_count += len(evaluation.cases)
        return evaluation

    def _compute_batch_size(self, budget: int, class_count: int, single_call_cost: int) -> int:
        """The number of cases that cost ``budget``, where a case in a batch call costs 1."""
        case_cost = self.law.relative_cost
        if self.criterion.needs_single_calls(class_count):
            case_cost *= single_call_cost
        return max(2, budget // case_cost)

    def _search_exhaustively(self) -> Ints | None:
        budget = 10_000 if self.effort >= 1 else 3_200
        # Splits share nodes, so an impurity is served from the cache more often than a score.
        single_call_cost = 8 if self.criterion.input_kind == "table" else 3
        for class_count in self.class_counts[:_ENUMERATED_CLASS_COUNTS]:
            max_case_count = self._compute_batch_size(budget, class_count, single_call_cost)
            for row_count in self._row_counts:
                cases = enumerate_small_cases(row_count, class_count, max_case_count)
                for batch in np.split(cases, [_FIRST_BATCH_SIZE]):
                    counterexample = _find_smallest_violation(self._evaluate_cases(batch))
                    if counterexample is not None:
                        return counterexample
        return None

    def _search_regions(self) -> Ints | None:
        # Hypothesis runs cannot nest, but the test context is local to a thread.
        if hypothesis.currently_in_test_context():
            with ThreadPoolExecutor(max_workers=1) as executor:
                return executor.submit(self._search_regions).result()
        counterexample: Ints | None = None
        # The additional bits change only the random seed, so that a region can be revisited.
        bit_count = _REGION_BITS + int(self.effort).bit_length()

        # Only booleans are drawn. For other types, Hypothesis adds constants from the loaded
        # modules, which would make reports vary, and caches them in the working directory.
        @hypothesis.seed(self.seed)
        @hypothesis.settings(
            hypothesis.settings.get_profile("default"),  # not the profile that the caller loaded
            max_examples=max(4, round(_REGIONS_PER_EFFORT * self.effort)),
            phases=[hypothesis.Phase.generate, hypothesis.Phase.target],
            database=None,
            deadline=None,
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(st.tuples(*[st.booleans()] * bit_count))
        def search_region(bits: tuple[bool, ...]) -> None:
            nonlocal counterexample
            if counterexample is not None:
                return
            region_id = sum(bit << index for index, bit in enumerate(bits))
            evaluation = self._run_hill_climbing(region_id)
            if evaluation.is_violation.any():
                order = np.argsort(evaluation.sample_counts[evaluation.is_violation])
                counterexample = evaluation.cases[evaluation.is_violation][order[0]]
            hypothesis.target(float(np.arcsinh(evaluation.fitness.max(initial=-1e300))))

        search_region()
        return counterexample

    def _decode_region(self, region_id: int) -> _Region:
        """Read four, three, two and one bits of ``region_id``, from the least significant."""
        class_count_index = (region_id & 0b1111) % len(self.class_counts)
        row_total_index = (region_id >> 4) & 0b111
        concentration_index = (region_id >> 7) & 0b11
        row_count_index = ((region_id >> 9) & 0b1) % len(self._row_counts)
        return _Region(
            class_count=self.class_counts[class_count_index],
            max_row_total=min(_ROW_TOTALS[row_total_index], self._max_sample_count // 2),
            concentration=_CONCENTRATIONS[concentration_index],
            row_count=self._row_counts[row_count_index],
        )

    def _run_hill_climbing(self, region_id: int) -> Evaluation:
        """Evaluate a random batch from the region, and then mutations of its fittest cases."""
        random = np.random.default_rng([self.seed, region_id])
        region = self._decode_region(region_id)
        budget = min(300, 1_600 // region.class_count)
        batch_size = self._compute_batch_size(budget, region.class_count, single_call_cost=8)
        shape = (batch_size, region.row_count, region.class_count)
        cases = sample_cases(random, shape, region.max_row_total, region.concentration)
        evaluation = self._evaluate_cases(cases)
        for _ in range(_HILL_CLIMBING_STEPS):
            if evaluation.is_violation.any() or not len(evaluation.cases):
                break
            elite = evaluation.cases[np.argsort(evaluation.fitness, kind="stable")[-_ELITE_COUNT:]]
            mutations = mutate_cases(random, elite, batch_size // 3)
            evaluation = self._evaluate_cases(np.concatenate([elite, mutations]))
        return evaluation

    def _shrink_case(self, case: Ints) -> Ints:
        """Move to smaller counterexamples, or to ones of equal size to leave a local minimum."""
        random = np.random.default_rng(self.seed)
        stalled_rounds = 0
        while stalled_rounds < _MAX_STALLED_ROUNDS:
            size = self._measure_case(case)
            for batch in self._generate_shrink_batches(random, case):
                candidate = _find_smallest_violation(self._evaluate_cases(batch))
                if candidate is not None and self._measure_case(candidate) <= size:
                    case = candidate
                    break
            stalled_rounds = 0 if self._measure_case(case) < size else stalled_rounds + 1
        return case

    def _generate_shrink_batches(self, random: np.random.Generator, case: Ints) -> list[Ints]:
        """Batches with fewer classes, with fewer rows, and with lower counts."""
        row_count, class_count = case.shape
        batches = []
        if class_count > self.class_counts[0]:
            batches.append(_delete_each_index(case, axis=1))
        if row_count - 1 in self._row_counts:
            batches.append(_delete_each_index(case, axis=0))
        budget = min(400, 4_000 // case.size)
        batch_size = self._compute_batch_size(budget, class_count, single_call_cost=4)
        batches.append(generate_smaller_cases(random, case, batch_size))
        return batches

    def _measure_case(self, case: Ints) -> tuple[int, int, int]:
        """The size that shrinking minimizes, in lexicographic order."""
        row_count, class_count = case.shape
        sample_count = max(int(table.sum()) for table in self.law.make_tables(case[None]))
        return class_count, row_count, sample_count


def _delete_each_index(case: Ints, axis: int) -> Ints:
    return np.array([np.delete(case, index, axis) for index in range(case.shape[axis])])


def _find_smallest_violation(evaluation: Evaluation) -> Ints | None:
    if not evaluation.is_violation.any():
        return None
    cases = evaluation.cases[evaluation.is_violation]
    sample_counts = evaluation.sample_counts[evaluation.is_violation]
    smallest: Ints = cases[np.lexsort([cases.sum(axis=(1, 2)), sample_counts])[0]]
    return smallest
