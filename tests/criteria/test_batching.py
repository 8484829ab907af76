"""A function gets batches only if they give the values of single calls."""

import warnings

import numpy as np
import pytest
from scipy import special

import puretree as pt
from puretree.criteria.batching import MISMATCH_VIOLATION, BatchLog, BatchMismatchError
from puretree.errors import SlowCriterionWarning

WAVEFORM = pt.datasets.waveform(40)
CLASSIFICATION = pt.dataset(WAVEFORM.values[:, 4:8], WAVEFORM.targets)
REGRESSION = pt.dataset(CLASSIFICATION.values, np.maximum(WAVEFORM.values[:, 10] - 3.5, 0))
IS_SMOOTHED = False


def compute_gini(n):
    return 1 - ((n / n.sum(axis=-1, keepdims=True)) ** 2).sum(axis=-1)


def smooth_small_node(n):
    if n.sum() < 5:
        n = n + 1
    return compute_gini(n)


def smooth_after_conversion(n):
    return smooth_small_node(np.asarray(n, dtype=float))


def smooth_one_size(n):
    return compute_gini(n + (sum(n.ravel().tolist()) == 7))


def smooth_without_branching(n):
    return compute_gini(n + np.where(np.sum(n) < 5, 1, 0))


def smooth_and_catch_errors(n):
    try:
        is_small = float(n.sum()) < 5
    except TypeError:
        is_small = False
    return compute_gini(n + is_small)


def smooth_through_output(n):
    total = np.empty(n.shape[:-1])
    np.sum(n, axis=-1, out=total)
    return compute_gini(n + (total.max() < 5))


def guard_zero_mean(mean, variance):
    if np.any(mean <= 0):
        return variance + 1
    return -mean * np.log(mean)


def apply_yates_correction(table):
    total = table.sum(axis=(-2, -1), keepdims=True)
    expected = table.sum(axis=-1, keepdims=True) * table.sum(axis=-2, keepdims=True) / total
    deviation = np.abs(table - expected)
    if expected.min() < 5:
        deviation = np.maximum(deviation - 0.5, 0)
    return (deviation**2 / np.maximum(expected, 1e-9)).sum(axis=(-2, -1))


UNBATCHABLE_CRITERIA = [
    *(
        pt.impurity(function, of="counts")
        for function in (
            smooth_small_node,
            smooth_after_conversion,
            smooth_one_size,
            smooth_without_branching,
            smooth_and_catch_errors,
            smooth_through_output,
        )
    ),
    pt.impurity(lambda p: 1 - np.sort(p)[::-1][..., 0], name="reversed"),
    pt.impurity(lambda p: compute_gini(p) * (1 + (len(p) > 50)), name="by_length"),
    pt.impurity(guard_zero_mean, of="moments"),
    pt.score(apply_yates_correction),
]


@pytest.mark.parametrize("criterion", UNBATCHABLE_CRITERIA, ids=str)
def test_grow_uses_single_calls_if_function_mixes_cases(criterion):
    data = REGRESSION if getattr(criterion, "of", None) == "moments" else CLASSIFICATION
    with pytest.warns(SlowCriterionWarning, match="once for each node") as caught:
        tree = pt.grow(data, criterion)
    assert len(caught) == 1
    assert tree == pt.reference.grow(data, criterion)


def test_impurity_call_on_batch_equals_single_calls():
    counts = np.array([[1.0, 0], [2, 1], [9, 3], [0, 2]])
    with pytest.warns(SlowCriterionWarning):
        values = pt.impurity(smooth_small_node, of="counts")(counts)
    assert values.tolist() == [smooth_small_node(row) for row in counts]


def test_grow_traces_function_again_in_each_call(monkeypatch):
    criterion = pt.impurity(
        lambda n: smooth_small_node(n) if IS_SMOOTHED else compute_gini(n), of="counts"
    )
    unsmoothed_tree = pt.grow(CLASSIFICATION, criterion)
    monkeypatch.setitem(globals(), "IS_SMOOTHED", True)
    with pytest.warns(SlowCriterionWarning):
        assert (
            pt.grow(CLASSIFICATION, criterion)
            == pt.reference.grow(CLASSIFICATION, criterion)
            != unsmoothed_tree
        )


@pytest.mark.parametrize("vectorized", [False, True])
def test_grow_restarts_with_single_calls_after_failed_recheck(vectorized):
    """Only the first batch is correct."""
    batch_sizes = []

    def compute_drifting_gini(n):
        if n.ndim == 1 or type(n) is not np.ndarray:
            return compute_gini(n)
        batch_sizes.append(len(n))
        return compute_gini(n) + (len(batch_sizes) > 1) * n[:, 0]

    criterion = pt.impurity(compute_drifting_gini, of="counts", vectorized=vectorized)
    with pytest.warns(SlowCriterionWarning, match="other values on a batch"):
        assert pt.grow(WAVEFORM, criterion) == pt.grow(WAVEFORM)
    assert len(batch_sizes) > 1


def compute_masked_entropy(p):
    terms = np.zeros(p.shape)
    is_present = p > 0
    terms[is_present] = np.clip(p[is_present] * np.log2(p[is_present]), None, 0)
    return -terms.sum(axis=-1)


def accumulate_gini(p):
    total = np.ones(p.shape[:-1])
    for probability in np.moveaxis(p, -1, 0):
        total -= probability**2
    return total


def convert_and_validate(p):
    assert isinstance(p, np.ndarray)
    return np.asarray(compute_gini(np.asarray(p, dtype=float)))


BATCHABLE_CRITERIA = {
    "mask": compute_masked_entropy,
    "loop over classes": accumulate_gini,
    "conversion": convert_and_validate,
    "where": lambda p: -np.where(p > 0, p * np.log2(p), 0).sum(-1),
    "out": lambda p: -(p * np.log(p, out=np.zeros_like(p), where=p > 0)).sum(axis=-1),
    "einsum": lambda p: 1 - np.einsum("...i,...i", p, p),
    "matrix product": lambda p: (p @ (1 - np.eye(3)) * p).sum(axis=-1),
    "norm": lambda p: 1 - np.linalg.norm(p, axis=-1),
    "sort": lambda p: 1 - np.diff(np.sort(p)[..., -2:])[..., 0],
    "cumsum": lambda p: (p.cumsum(axis=-1) * (1 - p.cumsum(axis=-1))).sum(axis=-1),
    "stack": lambda p: np.stack([p[..., 0], 1 - p[..., 0]], axis=-1).prod(axis=-1),
    "scipy": lambda p: special.entr(p).sum(axis=-1),
    "library": lambda p: pt.gini(p) - pt.information.xlog2x(p).sum(axis=-1),
    "batches only": lambda p: 1 - (p**2).sum(axis=1),
    "table": pt.score(lambda table: pt.information.mutual_information(table)),
}


@pytest.mark.parametrize("criterion", BATCHABLE_CRITERIA.values(), ids=BATCHABLE_CRITERIA)
def test_grow_uses_batches_for_common_numpy_idioms(criterion):
    with warnings.catch_warnings(action="error", category=SlowCriterionWarning):
        tree = pt.grow(CLASSIFICATION, criterion, max_depth=2)
    assert tree == pt.reference.grow(CLASSIFICATION, criterion, max_depth=2)


def test_grow_uses_batches_for_untraceable_function_declared_vectorized():
    def compute_validated_gini(p):
        assert np.allclose(p.sum(axis=-1), 1)
        return compute_gini(p)

    with pytest.warns(SlowCriterionWarning, match="vectorized=True"):
        expected = pt.grow(CLASSIFICATION, compute_validated_gini)
    with warnings.catch_warnings(action="error"):
        assert (
            pt.grow(CLASSIFICATION, pt.impurity(compute_validated_gini, vectorized=True))
            == expected
        )


def test_batch_log_reports_mismatch_once():
    log = BatchLog()
    log.select_recheck_index(10)
    log.record_mismatch()
    assert (log.has_mismatch, log.violations) == (True, {})
    assert log.take_unreported_violation() == MISMATCH_VIOLATION
    assert log.take_unreported_violation() is None


def test_batch_log_aborts_search_if_mismatch_follows_earlier_batch():
    with pytest.raises(BatchMismatchError):
        BatchLog(batch_count=2).record_mismatch()
