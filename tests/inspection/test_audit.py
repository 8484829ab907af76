"""``pt.audit`` passes best splits, and reports any other."""

import pickle

import numpy as np
import pytest
from attrs import evolve

import puretree as pt
from puretree.errors import HeuristicWarning
from puretree.inspection.audit import infer_options
from puretree.nodes import make_fork


def make_mixed_dataset(seed=0, regression=False):
    rng = np.random.default_rng(seed)
    x = rng.integers(8, size=50).astype(float)
    kind = rng.choice(np.array([*"abcd", None]), 50)
    y = x / 4 + (kind == "b") + (kind == "c") + rng.normal(size=50)
    x[rng.random(50) < 0.1] = np.nan
    weights = rng.choice([0.1, 0.3, 1], 50)
    return pt.dataset({"x": x, "kind": kind}, y if regression else y > 1.2, weights=weights)


@pytest.mark.parametrize("missing", ["best-branch", "fractional"])
@pytest.mark.parametrize("branching", ["subset", "one-vs-rest", "multiway"])
@pytest.mark.parametrize("criterion", [pt.gain_ratio, pt.variance])
def test_audit_passes_grown_tree_under_inferred_options(criterion, branching, missing):
    data = make_mixed_dataset(regression=criterion is pt.variance)
    options = {"branching": branching, "missing": missing}
    tree = pt.reference.grow(data, criterion, ties=3, max_depth=4, **options)
    assert infer_options(tree) == options
    assert pt.audit(tree, data, criterion) == ()


def make_stump(data, split):
    leaf, *children = (pt.grow(part, max_depth=0).root for part in (data, *data.divide(split)))
    return make_fork(leaf, split, tuple(children))


def test_audit_reports_address_and_scores_of_suboptimal_split():
    data = pt.dataset(np.arange(12)[:, None], list("aaaaaaaabbcc"))
    tree = pt.grow(data)
    suboptimal = pt.Threshold("x0", 8.5, 1)
    children = tree.root.children[0], make_stump(data.take(slice(8, None)), suboptimal)
    (finding,) = pt.audit(evolve(tree, root=evolve(tree.root, children=children)), data, pt.gini)
    assert (finding.address, finding.split, finding.best.threshold) == ((1,), suboptimal, 9.5)
    assert (finding.score, finding.best_score) == pytest.approx((1 / 6, 1 / 2))


@pytest.mark.parametrize("factor", [1, 1e-200, 1e100])
@pytest.mark.parametrize(("perturbation", "finding_count"), [(0, 0), (1e-15, 0), (1e-10, 1)])
def test_audit_tolerates_only_rounding_error(perturbation, finding_count, factor):
    data = pt.dataset(
        [[0], [1], [2]], np.array([-1, 0, 1 + perturbation]) * factor, task="regression"
    )
    tree = pt.Tree(make_stump(data, pt.Threshold("x0", 0.5, 1)), data.schema)
    assert len(pt.audit(tree, data, pt.variance)) == finding_count


def test_audit_reports_illegal_split_without_score():
    data = pt.dataset(np.arange(6)[:, None], list("abbbbb"))
    tree = pt.grow(data)
    (finding,) = pt.audit(tree, data, pt.gini, min_leaf=2)
    assert (finding.score, finding.best.threshold) == (None, 1.5)
    (finding,) = pt.audit(tree, pt.dataset([[9], [9]], ["a", "b"]), pt.gini)
    assert (finding.score, finding.best, finding.best_score) == (None, None, None)


def test_audit_uses_given_criterion_and_options():
    data = make_mixed_dataset()
    tree = pt.grow(data, pt.gini, min_leaf=2)
    assert pt.audit(tree, data, pt.gini, min_leaf=2, max_depth=9, ties="last") == ()
    assert pt.audit(tree, data, pt.gini)
    max_purity = pt.score(lambda table: (table.max(axis=-1) / table.sum(axis=-1)).max(axis=-1))
    assert pt.audit(tree, data, max_purity, min_leaf=2)
    with pytest.raises(TypeError, match="min_leaf"):
        pt.audit(tree, data, pt.gini, min_leef=2)


def test_audit_matches_columns_and_classes_by_name():
    columns = {"u": ["p", "q", "r", "r"], "v": [1, 2, 3, 4]}
    y = list("abab")
    tree = pt.grow(pt.dataset(columns, y))
    assert pt.audit(tree, pt.dataset(dict(reversed(columns.items())), y, classes=["b", "a"])) == ()


def test_audit_warns_once_about_subset_heuristic():
    rng = np.random.default_rng(0)
    data = pt.dataset(rng.integers(40, size=(200, 1)), rng.integers(3, size=200), nominal=[0])
    with pytest.warns(HeuristicWarning):
        tree = pt.grow(data, max_depth=3)
    with pytest.warns(HeuristicWarning) as warnings:
        assert pt.audit(tree, data) == ()
    assert len(warnings) == 1


@pytest.mark.parametrize(
    "criterion", [pt.entropy, pt.gain_ratio, pt.twoing, pt.tsallis(0.5)], ids=str
)
def test_audit_and_explain_default_to_recorded_settings(criterion):
    data = pt.datasets.waveform(100)
    tree = pt.cart(data, criterion, min_leaf=3, alpha=0)
    assert pt.audit(tree, data, pt.gini, min_leaf=3)
    expected = pt.explain(tree, data, criterion, (1,), min_leaf=3)
    for copy in (tree, pt.from_json(pt.to_json(tree)), pickle.loads(pickle.dumps(tree))):
        assert pt.audit(copy, data) == ()
        assert pt.explain(copy, data, at=(1,)) == expected


@pytest.mark.parametrize("inspect", [pt.audit, pt.explain])
def test_audit_and_explain_require_criterion_when_not_recorded(inspect):
    data = make_mixed_dataset()
    criterion = pt.impurity(lambda p: np.sqrt(p[..., 0] * p[..., 1]), name="gini")
    tree = pt.grow(data, criterion)
    assert inspect(tree, data) == inspect(tree, data, criterion)
    copies = pt.from_json(pt.to_json(tree)), pickle.loads(pickle.dumps(tree))
    for copy in (*copies, pt.Tree(tree.root, tree.schema)):
        with pytest.raises(ValueError, match=r"criterion is required.*Pass that criterion"):
            inspect(copy, data)


def test_explain_c45_defaults_to_recorded_impurity():
    data = make_mixed_dataset()
    tree = pt.c45(data, pt.gini, min_leaf=1)
    explanation = pt.explain(tree, data, algorithm="c45", min_leaf=1)
    assert explanation == pt.explain(tree, data, pt.gini, algorithm="c45", min_leaf=1)


def test_audit_ignores_declarations():
    @pt.impurity(concave=True)
    def compute_nonconcave_impurity(p):
        # Concavity fails at one probability, which no sample hits, inside a run of one class.
        return pt.gini(p) - (np.abs(p[..., 0] - 50 / 193) < 1e-9)

    data = pt.dataset(np.arange(250)[:, None], np.arange(250) >= 50)
    (finding,) = pt.audit(pt.grow(data, compute_nonconcave_impurity), data)
    assert (finding.split.threshold, finding.best.threshold) == (49.5, 192.5)
