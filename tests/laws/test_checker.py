"""pt.laws.check finds known and subtle violations, and reports no false positives."""

import math
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import puretree as pt
from puretree.errors import CriterionError
from puretree.information import xlog2x

pytestmark = pytest.mark.filterwarnings("error")
REQUIRED_LAWS = ["finite", "lowest on pure nodes", "concave"]


def check_law(criterion, law):
    return pt.laws.check(criterion, laws=[law])[law]


def compute_gini(p):
    return 1 - (p**2).sum(axis=-1)


@pytest.mark.parametrize(
    ("criterion", "law", "expected_table"),
    [
        (pt.renyi(2), "concave", [[1, 0, 0], [5, 1, 1]]),
        (pt.renyi(3), "concave", [[1, 0], [3, 1]]),
        (pt.misclassification, "zero only at independence", [[1, 0], [1, 1]]),
        (pt.mdl, "non-negative gain", [[1, 0], [2, 1]]),
        (pt.miller_madow, "non-negative gain", [[1, 1], [1, 1]]),
        (pt.grassberger, "non-negative gain", [[1, 0], [1, 1]]),
    ],
    ids=str,
)
def test_check_finds_minimal_known_counterexamples(criterion, law, expected_table):
    finding = check_law(criterion, law)
    assert finding.rows == np.sum(expected_table)
    assert np.shape(finding.counterexample) == np.shape(expected_table)
    assert pt.gain(criterion)(finding.counterexample) <= 1e-15


def test_check_finds_and_shrinks_counterexample_beyond_enumeration():
    finding = check_law(pt.gain_ratio, "convex")
    before, middle, after = pt.gain_ratio(finding.counterexample)
    assert middle > (before + after) / 2
    assert finding.rows == 15


def test_check_uses_only_given_class_count():
    assert pt.laws.check(pt.renyi(2), classes=2, laws=REQUIRED_LAWS).ok


def compute_gini_with_local_minimum(p):
    return compute_gini(p) - 1e-4 * np.exp(-(((p[..., 0] - 0.437) / 0.003) ** 2))


def compute_entropy_without_rare_classes(p):
    return -np.where(p > 1e-4, xlog2x(p), 0).sum(axis=-1)


def compute_entropy_of_largest_five(p):
    return -xlog2x(np.sort(p, axis=-1)[..., -5:]).sum(axis=-1)


def compute_entropy_scaled_by_present_classes(p):
    return -xlog2x(p).sum(axis=-1) / np.log2(np.maximum((p > 0).sum(axis=-1), 2))


def compute_renyi_of_one_vector(p):
    return -math.log2(sum(probability**1.5 for probability in p))


INVALID_IMPURITIES = {
    "narrow local minimum": (compute_gini_with_local_minimum, "concave"),
    "rare classes ignored": (compute_entropy_without_rare_classes, "concave"),
    "only the five largest probabilities": (compute_entropy_of_largest_five, "concave"),
    "scaled by the classes present": (compute_entropy_scaled_by_present_classes, "concave"),
    "one vector at a time": (compute_renyi_of_one_vector, "concave"),
    "rounded": (lambda p: np.round(compute_gini(p), 6), "concave"),
    "a power just above 1": (lambda p: compute_gini(p) ** 1.02, "concave"),
    "low-amplitude oscillation": (
        lambda p: compute_gini(p) + 1e-5 * np.sin(400 * p[..., 0]) ** 2,
        "concave",
    ),
    "two classes, order just above 2": (
        pt.impurity(pt.renyi(2.05), domain=pt.Domain(classes=2)),
        "concave",
    ),
    "a large offset": (lambda p: 1e4 + pt.renyi(2)(p), "concave"),
    "a tiny scale": (lambda p: 1e-20 * pt.renyi(2)(p), "concave"),
    "one minus the margin": (lambda p: 1 - np.diff(np.sort(p)[..., -2:])[..., 0], "concave"),
    "small linear term": (lambda p: compute_gini(p) + 1e-6 * p[..., -1], "lowest on pure nodes"),
    "negated": (lambda p: (p**2).sum(axis=-1), "lowest on pure nodes"),
    "log of zero": (lambda p: -(p * np.log2(p)).sum(axis=-1), "finite"),
    "overflow for a rare class": (
        lambda p: compute_gini(p) + 0 * np.exp(np.where(p > 0, 0.1 / p, 0)).sum(axis=-1),
        "finite",
    ),
}


@pytest.mark.parametrize(("function", "law"), INVALID_IMPURITIES.values(), ids=INVALID_IMPURITIES)
def test_check_returns_valid_counterexample_for_invalid_impurity(function, law):
    report = pt.laws.check(function, laws=[law])
    assert not report.ok
    (failure,) = report.failures
    table = np.asarray(failure.counterexample)
    impurity = pt.impurity(function)
    if law == "concave":
        assert impurity(table.sum(axis=0)) < np.average(
            [*map(impurity, table)], weights=table.sum(axis=1)
        )
    elif law == "finite":
        with pytest.raises(CriterionError):
            impurity(table)
    else:
        assert np.count_nonzero(table[0]) == 1
        assert impurity(table[1]) < impurity(table[0])


VALID_IMPURITIES = {
    "textbook Gini": compute_gini,
    "large offset": lambda p: compute_gini(p) + 1e6,
    "large scale": lambda p: compute_gini(p) * 1e150,
    "negative": lambda p: -(p**2).sum(axis=-1),
    "single precision": lambda p: compute_gini(p.astype(np.float32)),
    "root of Gini": lambda p: np.sqrt((p * (1 - p)).sum(axis=-1)),
    "guarded logarithm": lambda p: -(p * np.log2(p + 1e-12)).sum(axis=-1),
    "textbook Tsallis near 1": lambda p: (1 - (p**1.00001).sum(axis=-1)) / 0.00001,
    "clipped": lambda p: np.minimum(1 - p.max(axis=-1), 0.3),
    "one vector": lambda p: -sum(x * math.log2(x) for x in p if x) / math.log2(len(p)),
    "batches only": lambda p: 1 - (p**2).sum(axis=1),
    "Renyi near 1": pt.renyi(1 - 1e-9),
    "Tsallis of high order": pt.tsallis(30),
}


@pytest.mark.parametrize("function", VALID_IMPURITIES.values(), ids=VALID_IMPURITIES)
def test_check_tolerates_rounding_error(function):
    report = pt.laws.check(function, laws=REQUIRED_LAWS)
    assert report.ok, report
    assert all(finding.tried > 1000 for finding in report)


def test_check_accepts_unvectorized_function_and_reports_batch_mismatch():
    report = pt.laws.check(lambda p: 1 - (p**2).sum())
    assert report.ok
    assert [finding.law for finding in report.observations] == ["skew invariant", "same in batches"]
    assert "No counterexample to concave=True was found" in str(report)


@pytest.mark.parametrize(
    ("make_criterion", "keyword", "law"),
    [
        (partial(pt.impurity, pt.grassberger.function, of="counts"), "concave", "concave"),
        (partial(pt.impurity, lambda _, variance: variance**2, of="moments"), "concave", "concave"),
        (partial(pt.impurity, lambda y, _: -np.ptp(y), of="targets"), "concave", "concave"),
        (partial(pt.score, lambda table: table.sum(-1).min(-1)), "quasiconvex", "quasi-convex"),
    ],
    ids=["counts", "moments", "targets", "table"],
)
def test_check_requires_concavity_of_other_input_kinds_only_if_declared(
    make_criterion, keyword, law
):
    undeclared = pt.laws.check(make_criterion(**{keyword: False}), laws=law)
    assert undeclared.ok
    assert undeclared[law].broken
    assert f"Do not declare {keyword}=True" in str(undeclared)
    declared = pt.laws.check(make_criterion(**{keyword: True}), laws=law)
    assert [finding.law for finding in declared.failures] == [law]
    assert f"Remove {keyword}=True" in str(declared)


def test_check_detects_ignored_weights_in_function_of_class_targets():
    def compute_unweighted_gini(y, weights):
        return compute_gini(np.bincount(y) / len(y))

    laws = ["concave", "weights as repeated rows"]
    report = pt.laws.check(
        pt.impurity(compute_unweighted_gini, of="targets"), laws=laws, effort=0.2
    )
    assert [finding.law for finding in report.observations] == laws[1:]


def test_check_fails_score_that_always_raises():
    report = pt.laws.check(pt.score(lambda table: table.no_such_method()), effort=0.1, classes=2)
    assert [finding.law for finding in report.failures] == ["finite"]
    assert "AttributeError" in str(report)


def test_report_shows_arithmetic_claims_no_proof_and_escapes_html():
    report = pt.laws.check(pt.impurity(pt.renyi(3), name="<b>mine</b>"), effort=0.2)
    assert "(4/5 * 0.596322539 + 1/5 * 0) = -0.00534979536" in str(report)
    assert f"no counterexample in {report['finite'].tried:,} tables" in str(report)
    assert "prove" not in str(report)
    assert "&lt;b&gt;mine" in report._repr_html_()
    assert "<b>mine" not in report._repr_html_()


def test_check_is_deterministic_and_writes_no_files(tmp_path):
    code = "import puretree as pt; print(pt.laws.check(pt.gain_ratio, laws=['convex', 'finite']))"
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert output.strip() == str(pt.laws.check(pt.gain_ratio, laws=["convex", "finite"]))
    assert not list(tmp_path.iterdir())


@settings(max_examples=2, suppress_health_check=[])
@given(st.floats(0.5, 4))
def test_check_runs_inside_hypothesis_test(q):
    assert pt.laws.check(pt.tsallis(q), laws="concave", effort=0.1).ok


def test_assert_laws_raises_with_counterexample():
    with pytest.raises(AssertionError, match=r"(?s)non-negative gain: FAILS.*-0\.0657586"):
        pt.laws.assert_laws(pt.mdl, "non-negative gain", classes=2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: pt.laws.check(pt.gini, laws=["concav"]),
            r"laws must be .*got \['concav'\].*'concave'",
        ),
        (lambda: pt.laws.check(pt.gini, laws=[]), "laws must be one or more"),
        (lambda: pt.laws.check(pt.gini, classes=1), "classes must be .*; got 1"),
        (lambda: pt.laws.check(pt.dkm, classes=3), "defined for 2 classes; got classes=3"),
        (lambda: pt.laws.check(pt.gini, effort=0), "effort must be .*; got 0"),
        (lambda: pt.laws.check(pt.gini, seed=-1), "seed must be .*; got -1"),
        (lambda: pt.laws.check(pt.renyi), r"renyi\(alpha=2\)"),
        (lambda: pt.laws.check(3), "criterion must be callable"),
    ],
)
def test_check_rejects_invalid_arguments(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_check_suggests_domain_for_function_of_three_classes():
    report = pt.laws.check(lambda p: ([1, 2, 3] * p * (1 - p)).sum(axis=-1), laws=["finite"])
    assert "Domain(classes=3)" in report.advice[-1]
