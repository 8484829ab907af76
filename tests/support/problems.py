"""Criteria, options and seeded data sets for the tests of the builder."""

import numpy as np
import pytest
from hypothesis import strategies as st

import puretree as pt
from puretree.builder.grow import grow_tree
from puretree.builder.options import validate_options
from puretree.nodes import iter_preorder

UNCOMPARED_FIELDS = ("impurity", "variance", "prediction", "loss", "score")


def assert_same_tree(tree, expected):
    """Assert that the trees are equal, and also agree in the fields that equality leaves out."""
    assert tree == expected
    assert tree.root == expected.root
    for name in UNCOMPARED_FIELDS:
        expected_values = collect_field(expected, name)
        assert collect_field(tree, name) == pytest.approx(
            expected_values, rel=1e-9, abs=1e-12, nan_ok=True
        )
    assert list_margins(tree) == list_margins(expected)


def collect_field(tree, name):
    """The field of each node, with NaN for ``None``."""
    return np.array([getattr(node, name) for node in iter_preorder(tree.root)], float)


def list_splits(tree):
    """The split of each node in pre-order, with ``None`` for a leaf."""
    return [getattr(node, "split", None) for node in iter_preorder(tree.root)]


def list_margins(tree):
    return [getattr(split, "margin", 0) for split in list_splits(tree)]


def grow_with_tuning(data, criterion, tuning, n_jobs=1, propose=None, **options):
    validated = validate_options(data, criterion, **options)
    return grow_tree(data, validated, n_jobs, propose, tuning=tuning)


@pt.impurity
def undeclared(p):
    return 1 - (p**1.5).sum(axis=-1)


@pt.impurity(concave=True)
def negative(p):
    return -(p**2).sum(axis=-1) - 3


@pt.impurity(concave=True)
def asymmetric(p):
    """It depends on the order of the classes, even in a pure node."""
    return np.sqrt(p[..., 0] + 0.1) - (p**2).sum(axis=-1)


@pt.impurity(concave=True)
def capped_gini(p):
    """Gini, except for nearly uniform class probabilities."""
    return np.minimum(1 - (p**2).sum(axis=-1), 0.98 - 1 / p.shape[-1])


@pt.impurity(of="counts")
def laplace(n):
    return 1 - (n.max(axis=-1) + 1) / (n.sum(axis=-1) + n.shape[-1])


@pt.score
def first_branch(table):
    return table[..., 0, 0] - 0.5 * table[..., 0, -1]


@pt.impurity(of="moments", concave=True)
def deviation(mean, variance):
    return np.sqrt(variance + 0.01)


@pt.impurity(of="moments", concave=True)
def capped_variance(mean, variance):
    """Linear in the variance until that is large."""
    return np.minimum(variance, 20)


CRITERIA = {
    "classification": [
        *(pt.gini, pt.entropy, pt.misclassification, pt.gain_ratio, pt.ratio(pt.gini)),
        *(pt.chi_square, undeclared, negative, asymmetric, laplace, first_branch),
        *(pt.tsallis(0.5), capped_gini),
    ],
    "regression": [pt.variance, pt.poisson, pt.ratio(pt.variance), deviation, capped_variance],
}
OPTION_VALUES = {
    "branching": ["subset", "one-vs-rest", "multiway"],
    "missing": ["best-branch", "fractional"],
    "max_depth": [None, None, None, 0, 2],
    "min_split": [None, None, None, 5],
    "min_leaf": [None, None, None, 1, 3.5, 20],
    "min_score": [None, None, None, 0, 0.01],
    "ties": ["first", "last", 0, 7],
}
OPTIONS = st.fixed_dictionaries(
    {name: st.sampled_from(values) for name, values in OPTION_VALUES.items()}
)


def generate_problem(seed, max_rows):
    """A data set of mixed columns whose target is partly noise, a criterion, and options."""
    random = np.random.default_rng(seed)

    def choose_one(choices):
        return choices[random.integers(len(choices))]

    row_count = random.integers(max_rows // 3, max_rows)
    column_count = random.integers(1, 6)
    value_counts = [choose_one([2, 3, 7, 16, 70, 200, 10**9, 10**9]) for _ in range(column_count)]
    X = random.integers(0, value_counts, (row_count, column_count)).astype(float)
    signal = (X / value_counts) @ random.random(column_count)
    signal += choose_one([0, 0.1, 1]) * random.normal(size=row_count)
    ranks = signal.argsort().argsort() / row_count
    X[random.random(X.shape) < [choose_one([0, 0, 0, 0.1]) for _ in value_counts]] = np.nan
    if column_count > 1 and random.random() < 0.3:  # a duplicate or mirrored column, for ties
        X[:, -1] = choose_one([1, -1]) * X[:, 0]
        value_counts[-1] = value_counts[0]

    task = choose_one(["classification", "classification", "regression"])
    if task == "regression":
        y = choose_one([ranks * 30, np.floor(ranks * 4), 1000 + ranks])
    else:
        y = (ranks ** choose_one([1, 3]) * choose_one([2, 2, 2, 3, 6, 11])).astype(int)
    integer_weights = random.integers(1, 4, row_count)
    real_weights = random.lognormal(size=row_count)
    nominal = [
        index for index, count in enumerate(value_counts) if count <= 70 and random.random() < 0.3
    ]
    weights = choose_one([None, None, None, integer_weights, real_weights])
    data = pt.dataset(X, y, weights=weights, nominal=nominal, task=task)
    criterion = choose_one(CRITERIA[task])
    return data, criterion, {name: choose_one(values) for name, values in OPTION_VALUES.items()}
