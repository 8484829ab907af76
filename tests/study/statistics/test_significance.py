"""The significance tests against published values and SciPy."""

import json

import numpy as np
import pytest
from scipy import stats

from puretree import study


def estimate_p_with_scipy(scores, resample_count=30_000):
    return stats.permutation_test(
        list(stats.rankdata(scores, axis=1).T),
        lambda *ranks, axis: sum(column.sum(axis=axis) ** 2 for column in ranks),
        permutation_type="samples",
        alternative="greater",
        vectorized=True,
        n_resamples=resample_count,
        random_state=0,
    ).pvalue


@pytest.fixture
def demsar(shared):
    values = json.loads((shared / "expected/criteria-values.json").read_text())["demsar_2006"]
    return np.array(values["auc"]).T, values


def test_statistics_match_demsars_example(demsar):
    scores, published = demsar
    result = study.friedman(scores)
    assert result.mean_ranks == pytest.approx([3.143, 2.000, 2.893, 1.964], abs=5e-4)
    assert result.chi_square == pytest.approx(published["friedman_chi2"])
    assert result.f == pytest.approx(published["iman_davenport"])
    assert result.p == pytest.approx(estimate_p_with_scipy(scores), abs=0.003)
    for alpha, distance in published["nemenyi_cd"].items():
        assert study.critical_difference(4, 14, alpha=float(alpha)) == pytest.approx(distance)
    signed_ranks = study.wilcoxon(scores[:, 1], scores[:, 0])
    assert [signed_ranks.plus, signed_ranks.minus] == published["wilcoxon"]


def test_friedman_does_not_tie_scores_that_round_alike(demsar):
    scores, _ = demsar
    assert study.friedman(scores.round(3)).chi_square == pytest.approx(9.857, abs=5e-4)


def test_rank_tests_tie_scores_that_differ_by_rounding_error():
    assert 0.1 + 0.2 != 0.3
    assert study.friedman([[0.1 + 0.2, 0.3], [1, 1]]).mean_ranks == (1.5, 1.5)
    assert study.wilcoxon([0.1 + 0.2] * 8, [0.3] * 8).p == 1
    result = study.wilcoxon([0.768, 0.931], [0.763, 0.936])
    assert result.plus == result.minus == 1.5


def test_friedman_equals_scipy_without_the_tie_correction():
    scores = np.random.default_rng(0).random((12, 5))
    assert study.friedman(scores).chi_square == pytest.approx(stats.friedmanchisquare(*scores.T)[0])
    scores[:, 1] = scores[:, 0]
    correction = 1 - (2**3 - 2) / (5 * (5**2 - 1))
    expected = stats.friedmanchisquare(*scores.T)[0]
    assert study.friedman(scores).chi_square == pytest.approx(expected * correction)


def test_friedman_is_not_significant_on_two_datasets():
    assert study.friedman([[3, 2, 1], [3, 2, 1]]).p == pytest.approx(1 / 6)


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([[3, 2, 1], [3, 2, 1], [3, 1, 2]], 7 / 36),
        ([[1, 1, 0]] * 8 + [[1, 1, 1]] * 12, 3 / 3**8),
        ([[1, 1, 1]] * 4, 1),
        ([[2, 1]] * 6, 2 / 2**6),
    ],
)
def test_friedman_p_is_exact(scores, expected):
    assert study.friedman(scores).p == pytest.approx(expected)


@pytest.mark.parametrize("shape", [(4, 3), (5, 3), (3, 4), (2, 5)])
def test_friedman_p_equals_full_enumeration_with_ties(shape):
    scores = np.random.default_rng(sum(shape)).integers(3, size=shape)
    assert study.friedman(scores).p == pytest.approx(estimate_p_with_scipy(scores, np.inf))


def test_friedman_p_of_a_large_table_is_seeded_and_independent_of_order():
    scores = np.random.default_rng(0).integers(4, size=(12, 9)) + np.arange(9) // 6
    p_value = study.friedman(scores).p
    assert p_value == pytest.approx(estimate_p_with_scipy(scores), abs=0.005)
    assert study.friedman(scores[::-1, ::-1]).p == p_value
    assert study.friedman([np.arange(9)] * 12).p == 1e-5


def test_infinite_scores_rank_beyond_finite_ones():
    scores = np.array([[1, -np.inf, -np.inf], [2, 1, -np.inf], [0, 3, 1], [5, -np.inf, 2]])
    finite = np.maximum(scores, -1e6)
    assert study.friedman(scores) == study.friedman(finite)
    assert study.wilcoxon(*scores.T[:2]).plus == study.wilcoxon(*finite.T[:2]).plus
    assert study.corrected_t_test(*scores.T[:2], folds=4).t == pytest.approx(
        study.corrected_t_test(*finite.T[:2], folds=4).t, rel=1e-4
    )
    assert study.corrected_t_test(*scores.T[1:], folds=4).p == 1


def test_wilcoxon_splits_zeros_and_drops_an_odd_one():
    even = study.wilcoxon([0, 0, 1, 2, -3], [0] * 5)
    assert (even.plus, even.minus) == (1.5 + 3 + 4, 1.5 + 5)
    assert study.wilcoxon([0, 0, 0, 1, 2, -3], [0] * 6) == even


@pytest.mark.parametrize("seed", range(4))
def test_wilcoxon_equals_scipys_exact_test(seed):
    rng = np.random.default_rng(seed)
    first, second = rng.random((2, 20))
    assert study.wilcoxon(first, second).p == pytest.approx(
        stats.wilcoxon(first, second, method="exact").pvalue
    )
    tied = np.array([0, 0, *rng.choice([-2, -1, 1, 2, 3, 3], 6)])
    expected = stats.wilcoxon(tied, zero_method="zsplit", method=stats.PermutationMethod())
    actual = study.wilcoxon(tied, 0 * tied)
    assert (min(actual.plus, actual.minus), actual.p) == pytest.approx(tuple(expected))


def test_corrected_t_test_inflates_the_variance_of_the_paired_test():
    first, second = np.random.default_rng(0).random((2, 30))
    result = study.corrected_t_test(first, second, folds=10)
    statistic = stats.ttest_rel(first, second).statistic / np.sqrt(1 + 30 / 9)
    assert (result.t, result.p) == pytest.approx((statistic, 2 * stats.t.sf(abs(statistic), 29)))
    assert study.corrected_t_test(first, first, folds=10).p == 1


def test_holm_steps_down_and_keeps_the_order():
    assert study.holm([0.04, 0.005, 0.6, 0.011, 0.01]) == pytest.approx(
        [0.08, 0.025, 0.6, 0.04, 0.04]
    )
    assert study.holm([0.7, 0.9]) == (1, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: study.friedman([[1, 2]]), "at least 2"),
        (lambda: study.friedman([[1, 2], [1, np.nan]]), "finite"),
        (lambda: study.wilcoxon([1, 2], [1, 2, 3]), "same length; got 2 and 3"),
        (lambda: study.critical_difference(3, 5, alpha=5), "alpha must be .*; got 5"),
        (lambda: study.critical_difference(1, 5), "methods must be .* 2; got 1"),
        (lambda: study.corrected_t_test([1, 2], [2, 1], folds=1), "folds must be .*; got 1"),
    ],
)
def test_statistics_name_invalid_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
