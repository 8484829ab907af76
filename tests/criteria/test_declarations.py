"""The search relies only on what a criterion declares, and caches nothing about its function."""

import numpy as np
import pytest

import puretree as pt

ORDER = 2.0


def compute_gini(p):
    return 1 - (p**2).sum(axis=-1)


def test_grow_follows_global_that_function_reads(monkeypatch):
    @pt.impurity(concave=True)
    def tsallis(p):
        return (1 - (p**ORDER).sum(axis=-1)) / (ORDER - 1)

    data = pt.datasets.waveform(400)
    trees = set()
    for order in (2.0, 0.5, 5.0):
        monkeypatch.setitem(globals(), "ORDER", order)
        tree = pt.grow(data, tsallis)
        trees.add(tree)
        assert tree == pt.grow(data, pt.tsallis(order))
    assert len(trees) == 3


def test_grow_checks_declaration_again_after_function_changes(monkeypatch):
    renyi = pt.impurity(lambda p: np.log((p**ORDER).sum(axis=-1)) / (1 - ORDER), concave=True)
    data = pt.datasets.waveform(30)
    monkeypatch.setitem(globals(), "ORDER", 0.5)
    assert pt.grow(data, renyi) == pt.grow(data, pt.renyi(0.5))
    monkeypatch.setitem(globals(), "ORDER", 4.0)
    with pytest.raises(ValueError, match="declared concave, but is not"):
        pt.grow(data, renyi)


def test_grow_keeps_absent_classes_unless_declared():
    @pt.impurity(of="counts")
    def compute_size_dependent_gini(n):
        total = n.sum(axis=-1)
        p = n / total[..., None]
        return compute_gini(p) + np.where(total > 1000, 2 * p[..., -1] * (1 - p[..., -1]), 0)

    y = np.tile([0, 1, 7], 1000)
    data = pt.dataset({"first": 1.0 * (y == 0), "last": 1.0 * (y == 7)}, y, classes=range(8))
    tree = pt.grow(data, compute_size_dependent_gini)
    assert tree.root.split.column == "last"
    assert tree == pt.reference.grow(data, compute_size_dependent_gini)
    assert [
        finding.address for finding in pt.audit(pt.grow(data), data, compute_size_dependent_gini)
    ] == [()]


def test_grow_does_not_infer_tsallis_order():
    @pt.impurity(concave=True)
    def compute_modified_gini(p):
        return compute_gini(p) - 3 * np.maximum(p[..., 99] - 0.5, 0)

    random = np.random.default_rng(0)
    X = random.random((200, 2))
    y = np.where(random.random(200) < X[:, 0], 99, random.integers(0, 4, 200) + 4 * (X[:, 1] > 0.5))
    data = pt.dataset(X, y, classes=range(100))
    tree = pt.grow(data, compute_modified_gini, max_depth=3)
    assert tree == pt.reference.grow(data, compute_modified_gini, max_depth=3)
    assert tree != pt.grow(data, pt.gini, max_depth=3)


def test_grow_does_not_infer_linearity_in_variance():
    @pt.impurity(of="moments", concave=True)
    def compute_capped_variance(mean, variance):
        return np.minimum(variance, np.where(np.abs(mean - 500) < 400, 0.2 * variance + 1, np.inf))

    random = np.random.default_rng(0)
    X = random.random((100, 2))
    data = pt.dataset(X, 500 + X[:, 0] + random.normal(size=100) * (0.1 + 3 * (X[:, 1] > 0.5)))
    tree = pt.grow(data, compute_capped_variance, max_depth=2)
    assert tree == pt.reference.grow(data, compute_capped_variance, max_depth=2)


def compute_shifted_variance(mean, variance, centre):
    return variance + (mean - centre) ** 2


FALSE_DECLARATIONS = {
    "ignores absent classes": pt.impurity(pt.ordinal_gini, ignores_absent_classes=True),
    "multiple of Tsallis entropy": pt.impurity(compute_gini, concave=True, tsallis_order=1.5),
    "linear in the variance": pt.impurity(
        lambda mean, variance: np.sqrt(variance),
        of="moments",
        concave=True,
        linear_in_variance=True,
    ),
    "same gain when centred": pt.impurity(
        pt.variance, of="moments", centred=compute_shifted_variance
    ),
}


@pytest.mark.parametrize(("law", "criterion"), FALSE_DECLARATIONS.items(), ids=FALSE_DECLARATIONS)
def test_grow_and_law_checker_refute_false_declaration(law, criterion):
    random = np.random.default_rng(0)
    task = "regression" if criterion.of == "moments" else "classification"
    data = pt.dataset(random.random((600, 4)), random.integers(6, size=600), task=task)
    with pytest.raises(ValueError, match=r"is declared \w+.*, but is not .* Remove \w+="):
        pt.grow(data, criterion)
    report = pt.laws.check(criterion, laws=[law], effort=0.1)
    assert [finding.law for finding in report.failures] == [law]
    assert report.advice[-1].startswith("Remove ")


def test_law_checker_refutes_false_vectorized():
    criterion = pt.impurity(lambda p: 1 - (p**2).sum(axis=-1) / p.max(), vectorized=True)
    report = pt.laws.check(criterion, laws=["same in batches"], effort=0.1)
    assert not report.ok
    assert report.advice == ("Remove vectorized=True.",)


@pytest.mark.parametrize(
    ("criterion", "keywords"),
    [
        (
            lambda p: 3 * (1 - (p**1.5).sum(axis=-1)),
            ["concave=True", "ignores_absent_classes=True", "tsallis_order=1.5"],
        ),
        (pt.ordinal_gini.function, ["concave=True"]),
        (
            pt.impurity(lambda mean, variance: 2 * variance - mean**2, of="moments"),
            ["concave=True", "linear_in_variance=True"],
        ),
        (pt.score(pt.chaid.function), ["quasiconvex=True", "vectorized=True", "ignores_absent"]),
    ],
)
def test_law_checker_suggests_each_true_declaration(criterion, keywords):
    report = pt.laws.check(criterion, effort=0.05, classes=3)
    suggested = [line for line in report.advice if line.startswith("No counterexample to")]
    assert len(suggested) == len(keywords)
    assert all(keyword in line for keyword, line in zip(keywords, suggested, strict=True))
