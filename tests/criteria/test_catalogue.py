"""The values, the laws and the trees of the published criteria."""

import doctest
import json
import math
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import spatial, special, stats

import puretree as pt
from puretree.criteria import CATALOGUE, named
from puretree.criteria.decorators import convert_to_score
from puretree.criteria.statistics import MOMENTS

CRITERIA_PAGE = (Path(__file__).parents[2] / "docs" / "criteria.md").read_text(encoding="utf-8")
parametrize_by_entry = pytest.mark.parametrize("entry", CATALOGUE.values(), ids=CATALOGUE)
REGRESSION_NAMES = ("variance", "friedman_mse", "poisson", "absolute_error")


def compute_score(criterion, table):
    """The score of a table; for regression, its columns count the targets 0, 1, 2."""
    score = convert_to_score(criterion)
    table = np.array(table)
    if criterion.name not in REGRESSION_NAMES:
        return score(table)
    branch, targets = np.nonzero(table)
    return score.evaluate_rows(
        targets.astype(float), table[table > 0].astype(float), branch, MOMENTS
    )


def test_criteria_match_reference_values(shared):
    expected = json.loads((shared / "expected" / "criteria-values.json").read_text())
    theta = expected["conventions"]["asymmetric_theta"]
    costs = expected["conventions"]["cost_matrix"]
    functions_by_name = {
        "split_info": pt.information.split_information,
        "mantaras_distance": lambda table: 1 - pt.mantaras(table),
        "chaid_p_unadjusted": lambda table: 10 ** -pt.chaid(table),
        "chaid_p_nominal_c4": lambda table: 10 ** -pt.chaid_bonferroni(4)(table),
        "chaid_p_ordinal_c4": lambda table: 10 ** -pt.chaid_bonferroni(4, ordered=True)(table),
        "miller_madow_observed": pt.gain(pt.miller_madow),
        "miller_madow_fixed_k": pt.gain(pt.miller_madow_fixed),
        "asymmetric_entropy": lambda table: compute_score(
            pt.asymmetric_entropy(theta[str(len(table[0]))]), table
        ),
        "off_centred_entropy": pt.gain(pt.off_centred_entropy(0.3)),
        "cost_gini": lambda table: compute_score(pt.cost_gini(costs[str(len(table[0]))]), table),
        "friedman_mse": lambda table: np.sum(table) * compute_score(pt.friedman_mse, table),
        "poisson_half_deviance": lambda table: compute_score(pt.poisson, table),
    }
    assert len(expected["criteria"]) == 33
    for name, cells in expected["criteria"].items():
        text = name.replace("tsallis_", "tsallis:").replace("renyi_", "renyi:")
        compute = functions_by_name.get(name) or (
            lambda table, text=text: compute_score(named(text), table)
        )
        for key, table in expected["tables"].items():
            if cells[key] is not None:
                assert compute(table) == pytest.approx(cells[key]["value"], abs=1e-13), (name, key)
            elif name != "friedman_mse":  # which is the gain in variance for any number of branches
                with pytest.raises(ValueError, match="needs 2"):
                    compute(table)


@settings(max_examples=60)
@given(pt.strategies.tables(max_count=200))
def test_criteria_match_scipy(table):
    def assert_close(actual, expected):
        assert actual == pytest.approx(expected, rel=1e-9, abs=1e-9)

    def compute_code_length(counts):
        log_probability = stats.multinomial.logpmf(
            counts, counts.sum(), np.ones(len(counts)) / len(counts)
        )
        composition_count = special.comb(counts.sum() + len(counts) - 1, len(counts) - 1)
        return (
            log_probability + counts.sum() * math.log(len(counts)) + math.log(composition_count)
        ) / math.log(2)

    observed = table[:, table.any(axis=0)]
    pearson = stats.chi2_contingency(observed, correction=False)
    assert_close(pt.chi_square(table), pearson.statistic)
    assert_close(10 ** -pt.chaid(table), pearson.pvalue)
    assert_close(
        pt.g_statistic(table), stats.chi2_contingency(observed, False, "log-likelihood").statistic
    )
    branch_entropy = stats.entropy(table.sum(axis=1), base=2)
    class_entropy = stats.entropy(table.sum(axis=0), base=2)
    joint_entropy = stats.entropy(table.ravel(), base=2)
    information = branch_entropy + class_entropy - joint_entropy
    assert_close(pt.entropy(table.sum(axis=0)), class_entropy)
    assert_close(pt.gain_ratio(table), information / branch_entropy)
    assert_close(pt.mantaras(table), information / joint_entropy)
    assert_close(
        pt.symmetric_uncertainty(table), 2 * information / (branch_entropy + class_entropy)
    )
    assert_close(pt.ort(table[:2]), spatial.distance.cosine(*table[:2]))
    assert_close(pt.mdl(table[0]) * table[0].sum(), compute_code_length(table[0]))
    if table[:2, :2].any(axis=0).all():
        samples = (np.repeat([0, 1], column) for column in table[:2, :2].T)
        distance = np.abs(np.subtract(*(stats.ecdf(sample).cdf.evaluate(0) for sample in samples)))
        assert_close(pt.kolmogorov_smirnov(table[:2, :2]), distance)


def test_grassberger_equals_its_usual_form():
    h = np.arange(1.0, 200)
    psi = special.digamma
    g = psi(h) + (-1) ** h * (psi((h + 1) / 2) - psi(h / 2)) / 2
    assert pt.grassberger(h[:, None]) == pytest.approx((np.log(h) - g) / np.log(2), abs=1e-13)


@pytest.mark.parametrize("size", [1_000, 1_300, 5_000, 10**9])
def test_chaid_does_not_underflow(size):
    # With one degree of freedom p is twice a normal tail, and with two it is exp(-x / 2).
    two_branches = np.diag([size, size]) / 2
    three_branches = np.array([[size, 0], [size, 0], [0, 2 * size]]) / 4
    tail = math.log(2) + special.log_ndtr(-math.sqrt(size))
    assert pt.chaid(two_branches) == pytest.approx(-tail / math.log(10), rel=1e-13)
    assert pt.chaid(np.pad(two_branches, [0, 1])[:2]) == pytest.approx(
        pt.chaid(two_branches), rel=1e-13
    )
    assert pt.chaid(three_branches) == pytest.approx(size / 2 / math.log(10), rel=1e-13)


def test_chaid_is_accurate_for_tiny_p_value_with_many_degrees_of_freedom():
    table = np.ones((21, 11)) + 30 * (np.arange(21)[:, None] % 11 == np.arange(11))
    half = pt.chi_square(table) / 2
    terms = np.arange(100)
    log_p = special.logsumexp(terms * np.log(half) - special.gammaln(terms + 1)) - half
    assert log_p < -800
    assert pt.chaid(table) == pytest.approx(-log_p / math.log(10), rel=1e-13)


def test_tsallis_and_renyi_are_accurate_at_extreme_orders():
    p = [0.7, 0.2, 0.1, 0.0]
    for order in (1 - 1e-12, 1, 1 + 1e-12):
        assert pt.renyi(order)(p) == pytest.approx(pt.entropy(p), abs=1e-11)
        assert pt.tsallis(order)(p) == pytest.approx(pt.entropy(p) * math.log(2), abs=1e-11)
    assert pt.renyi(1e9)(p) == pytest.approx(-math.log2(0.7))


def test_cost_gini_is_declared_concave_only_if_it_is():
    non_concave = pt.cost_gini([[0, 1, 5], [1, 0, 1], [5, 1, 0]])
    assert not non_concave.concave
    assert pt.gain(non_concave)([[0, 1, 0], [1, 0, 1]]) == pytest.approx(-1 / 9)
    assert pt.cost_gini([[0, 1, 4], [1, 0, 1], [4, 1, 0]]).concave


@parametrize_by_entry
def test_criterion_is_public_named_picklable_and_documented(entry):
    criterion = entry.example
    assert getattr(pt, entry.name) is entry.value
    assert named(criterion.name) == criterion == pickle.loads(pickle.dumps(criterion))
    # Doctest does not look inside values that are not functions.
    example = doctest.DocTestParser().get_doctest(entry.value.__doc__, {"pt": pt}, "", "", 0)
    results = doctest.DocTestRunner().run(example)
    assert results.attempted > results.failed == 0
    assert (
        f"| `{entry.usage}` | {entry.summary.replace('``', '`')} | {entry.source} |"
        in CRITERIA_PAGE
    )


@parametrize_by_entry
def test_criterion_satisfies_declarations_and_documented_laws(entry):
    report = pt.laws.check(entry.example, effort=0.2)
    assert report.ok != (entry.name == "renyi"), report  # of order 2, which it does not declare
    assert not (convert_to_score(entry.example).quasiconvex and report.failures)
    assert not report["finite"].broken
    row = [line for line in CRITERIA_PAGE.splitlines() if line.startswith(f"| `{entry.usage}` |")][
        -1
    ]
    cells = zip(pt.laws.NAMES, row.split("|")[2:-1], strict=True)
    documented = {law: cell.strip() != "+" for law, cell in cells if cell.strip()}
    assert {finding.law: finding.broken for finding in report} == documented


@pytest.mark.parametrize("name", [name for name in CATALOGUE if name not in REGRESSION_NAMES])
def test_score_is_finite_on_pure_table_and_single_branch(name):
    score = convert_to_score(CATALOGUE[name].example)
    pure = np.array([[3], [2]]) * np.eye(score.domain.classes or 3)[0]
    assert np.isfinite([score(pure), score(pure[:1] + 1)]).all()


@parametrize_by_entry
@settings(max_examples=8)
@given(st.data())
def test_grow_equals_reference(entry, data):
    criterion = entry.example
    domain = criterion.domain
    datasets = pt.strategies.datasets(
        task="regression" if entry.name in REGRESSION_NAMES else "classification",
        min_rows=10,
        min_classes=domain.classes or 2,
        max_classes=domain.classes or 4,
        weights="whole" if domain.whole_counts else "any",
    )
    choices = {
        "branching": ["subset", "one-vs-rest", "multiway"][: 2 if domain.branches else 3],
        "missing": ["best-branch", "fractional"][: 1 if domain.whole_counts else 2],
        "min_leaf": [None, None, 3],
        "ties": ["first", "last", 7],
    }
    options = {name: data.draw(st.sampled_from(values)) for name, values in choices.items()}
    dataset = data.draw(datasets)
    expected = pt.reference.grow(dataset, criterion, max_depth=3, **options)
    assert pt.grow(dataset, criterion, max_depth=3, **options) == expected


@pytest.mark.parametrize(
    ("criterion", "class_count", "options", "remedy"),
    [
        (pt.hellinger, 3, {}, "Merge classes"),
        (pt.twoing, 2, {"branching": "multiway"}, "branching='subset'"),
        (pt.mdl, 2, {"missing": "fractional"}, "missing='best-branch'"),
    ],
    ids=str,
)
def test_grow_rejects_data_outside_domain(criterion, class_count, options, remedy):
    data = pt.dataset({"x": ["a", "b", "c", None]}, np.arange(4) % class_count)
    with pytest.raises(ValueError, match=remedy):
        pt.grow(data, criterion, **options)
