"""The rules of C4.5 that real data seldom exercises, and what ``pt.c45`` adds to J48."""

import numpy as np
import pytest
from attrs import evolve

import puretree as pt
from puretree.algorithms.c45 import ByCorrectedGain, ByRatio, configure_search, move_thresholds
from puretree.builder.grow import grow_tree
from puretree.nodes import iter_preorder

# On 8 + 8 rows, WIDE has the higher gain (1 against 0.72) and NARROW the higher ratio.
WIDE = np.arange(16) // 4
NARROW = np.arange(16) >= 7
USELESS = np.arange(16) % 2


def find_root_column(**columns):
    """The column at the root, given each one's codes and number of declared levels."""
    declared = tuple(pt.Column(name, tuple(range(count))) for name, (_, count) in columns.items())
    values = np.column_stack([codes for codes, _ in columns.values()]).astype(float)
    data = pt.Dataset(pt.Schema(declared, ("a", "b")), values, np.arange(16) // 8, np.ones(16))
    root = pt.c45(data, prune=False).root
    return root.split.column if root.children else None


def test_c45_includes_zero_gain_column_in_average():
    assert find_root_column(wide=(WIDE, 4), narrow=(NARROW, 2)) == "wide"
    assert find_root_column(wide=(WIDE, 4), narrow=(NARROW, 2), useless=(USELESS, 2)) == "narrow"


def test_c45_excludes_column_with_many_levels_from_average():
    assert find_root_column(wide=(WIDE, 5), narrow=(NARROW, 2)) == "narrow"  # 5 >= 0.3 * 16
    assert find_root_column(wide=(WIDE, 5), useless=(USELESS, 2)) == "wide"
    assert find_root_column(wide=(WIDE, 5), constant=(0 * WIDE, 2)) is None


def test_c45_averages_all_columns_when_all_have_many_levels():
    assert find_root_column(wide=(WIDE, 5), narrow=(NARROW, 5)) == "wide"


@pytest.mark.parametrize(
    ("extra_weight", "ties", "threshold"),
    [(0, "first", 0), (1e-5, "first", 0), (1e-2, "first", 1), (-1e-5, "last", 1)],
)
def test_c45_takes_lowest_threshold_among_gains_within_epsilon(extra_weight, ties, threshold):
    data = pt.dataset([[0], [1], [2]], list("aba"), weights=[10, 10, 10 + extra_weight])
    assert pt.c45(data, ties=ties).root.split.threshold == threshold


def test_error_based_raises_last_of_branches_with_equal_weight():
    columns = {"half": [0, 0, 1, 1], "left": [0, 1, 0, 1], "right": [0, 1, 0, 1]}
    data = pt.dataset(columns, list("abab"), weights=[5] * 4)
    pure_leaves = pt.Leaf(5.0, (5.0, 0.0)), pt.Leaf(5.0, (0.0, 5.0))
    children = [
        pt.Fork(pt.Threshold(name, 0.5), pure_leaves, 10.0, (5.0, 5.0))
        for name in ("left", "right")
    ]
    root = pt.Fork(pt.Threshold("half", 0.5), tuple(children), 20.0, (10.0, 10.0))
    raised = pt.prune.error_based(pt.Tree(root, data.schema), data).root
    assert raised.split.column == "right"
    assert [child.value for child in raised.children] == [(10, 0), (0, 10)]


def test_c45_caps_required_branch_weight_at_25():
    def count_nodes(row_count):
        x = np.arange(row_count)
        return pt.size(pt.c45(pt.dataset((x < 26)[:, None] * 1.0, x < 26), min_leaf=30))

    assert (count_nodes(500), count_nodes(700)) == (1, 3)


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    X = random.integers(0, 12, (300, 4)).astype(float)
    y = (X[:, 0] + X[:, 1] + 3 * (X[:, 3] % 3) + random.normal(0, 3, 300)) // 9 % 3
    X[:, 3] %= 3
    X[random.random(X.shape) < 0.1] = np.nan
    return pt.dataset(X, y.astype(int), nominal=["x3"])


def list_splits(tree):
    return [getattr(node, "split", None) for node in iter_preorder(tree.root)]


@pytest.mark.parametrize("branching", ["subset", "one-vs-rest", "multiway"])
@pytest.mark.parametrize("missing", ["best-branch", "fractional"])
@pytest.mark.parametrize("options", [{}, {"ties": "last", "min_leaf": 2}, {"min_score": 0.02}])
def test_identity_stages_do_not_change_tree(data, branching, missing, options):
    options = {"branching": branching, "missing": missing, "max_depth": 6, **options}
    stages = {"propose": lambda batch: batch.score, "select": lambda batch: batch.score}
    assert pt.grow(data, **options, **stages) == pt.grow(data, **options)


def test_c45_equals_composition_of_public_parts(data):
    stages = {"propose": ByCorrectedGain(), "select": ByRatio(data.weight)}
    grown = pt.grow(data, pt.entropy, branching="multiway", missing="fractional", **stages)
    unpruned = pt.prune.collapse(move_thresholds(grown, data))
    assert unpruned == pt.c45(data, prune=False)
    assert pt.prune.error_based(unpruned, data) == pt.c45(data) != unpruned


def test_c45_stores_training_values_as_thresholds_and_entropy_as_impurity(data):
    tree = pt.c45(data)
    assert tree.impurity_name == "entropy"
    for node in iter_preorder(tree.root):
        assert node.impurity == pytest.approx(pt.entropy(node.value) if node.weight else 0)
        split = getattr(node, "split", None)
        if isinstance(split, pt.Threshold):
            assert split.threshold in data.column(split.column)
            assert split.margin == 0


@pytest.mark.parametrize(("factor", "offset"), [(2, 0), (1e-12, 0), (1e15, 0), (1, -3)])
def test_c45_is_invariant_to_scale_and_offset_of_impurity(data, factor, offset):
    impurity = pt.impurity(lambda p: factor * (p * (1 - p)).sum(axis=-1) + offset)
    assert pt.c45(data, impurity) == pt.c45(data, pt.gini) != pt.c45(data)


def test_c45_uses_impurity_of_gain_or_ratio(data):
    assert pt.c45(data, pt.gain_ratio) == pt.c45(data)
    assert pt.c45(data, pt.gain(pt.gini)) == pt.c45(data, pt.gini)


def test_c45_accepts_impurity_of_targets(data):
    impurity = pt.impurity(lambda y, weights: pt.gini(np.bincount(y, weights)), of="targets")
    subset = data.take(slice(60))
    assert list_splits(pt.c45(subset, impurity)) == list_splits(pt.c45(subset, pt.gini))


def test_c45_is_invariant_to_row_order_threads_and_units(data):
    tree = pt.c45(data)
    assert tree == pt.c45(data.take(np.random.default_rng(0).permutation(300)), n_jobs=2)
    rescaled_data = evolve(data, values=data.values * [2.0**-40, 2.0**-40, 2.0**-40, 1])
    assert pt.leaves(pt.c45(rescaled_data)) == pt.leaves(tree)
    assert pt.size(pt.c45(rescaled_data, min_gap=1e-5)) < pt.size(tree)


@pytest.mark.parametrize("row_count", [6, 12, 100])
def test_c45_treats_integer_weights_as_repeated_rows(data, row_count):
    weights = np.random.default_rng(row_count).integers(1, 9, row_count)
    weighted = pt.c45(evolve(data.take(slice(row_count)), weights=weights.astype(float)))
    assert pt.size(weighted) > 1
    assert list_splits(weighted) == list_splits(
        pt.c45(data.take(np.arange(row_count).repeat(weights)))
    )


def test_c45_accepts_huge_weights():
    data = pt.dataset([[0], [1], [2], [3]], list("aabc"), weights=[1e300] * 4)
    assert pt.predict(pt.c45(data), data).tolist() == list("aabc")


RANDOM_WEIGHTS = np.random.default_rng(0).exponential(size=300)
NORMALIZED_WEIGHTS = {
    "uniform": np.full(300, 1 / 300),
    "random": RANDOM_WEIGHTS / RANDOM_WEIGHTS.sum(),
    "one dominant row": np.r_[0.9, np.full(299, 0.1 / 299)],
    "sum of 3": np.r_[1, np.full(299, 2 / 299)],
    "sum of 20": np.full(300, 20 / 300),
    "tiny": np.full(300, 1e-300),
}


@pytest.mark.parametrize("row_count", [300, 240, 3])
@pytest.mark.parametrize("name", NORMALIZED_WEIGHTS)
def test_c45_rejects_normalized_weights(data, name, row_count):
    subset = evolve(data, weights=NORMALIZED_WEIGHTS[name]).take(slice(row_count))
    with pytest.raises(ValueError, match=r"weights count as rows.*Divide weights by their mean"):
        pt.c45(subset)
    rescaled = evolve(subset, weights=subset.weights / subset.weights.mean())
    assert pt.c45(rescaled).root.weight == pytest.approx(row_count)


@pytest.mark.parametrize(
    "weights", [np.full(300, 0.5), RANDOM_WEIGHTS / 2, np.where(np.arange(300) % 2, 1, 0.01)]
)
def test_c45_accepts_fractional_weights_without_rescaling(data, weights):
    tree = pt.c45(evolve(data, weights=weights))
    assert tree.root.weight == pytest.approx(weights.sum())
    assert pt.size(tree) > 1


def test_configure_search_accepts_light_fractional_instances(data):
    light_data = evolve(data, weights=data.weights / 16)
    search = configure_search(light_data, pt.entropy, min_leaf=2, min_gap=0)
    tree = grow_tree(light_data, search.options, propose=search.propose, select=search.select)
    assert pt.size(tree) > 1


def test_c45_passes_options_to_builder(data):
    assert pt.depth(pt.c45(data, max_depth=2)) == 2
    binary = pt.c45(data, branching="one-vs-rest", missing="best-branch")
    assert {len(node.children) for node in iter_preorder(binary.root)} == {0, 2}
    duplicate_columns = pt.dataset({"p": [0, 0, 1, 1], "q": [0, 0, 1, 1]}, list("aabb"))
    assert pt.c45(duplicate_columns, ties="last").root.split.column == "q"
    assert {pt.c45(duplicate_columns, ties=seed).root.split.column for seed in range(8)} == {
        "p",
        "q",
    }


@pytest.mark.parametrize("y", [["a"], ["a"] * 5, ["a", "b"]])
def test_c45_returns_leaf_for_too_few_rows(y):
    assert pt.size(pt.c45(pt.dataset(np.arange(len(y))[:, None], y))) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"confidence": 0.75}, r"confidence.*0\.75"),
        ({"min_leaf": -1}, "min_leaf must be a number >= 0; got -1"),
        ({"min_gap": "small"}, "min_gap must be a finite number >= 0; got 'small'"),
        ({"prune": "no"}, "prune must be True or False; got 'no'"),
        ({"max_dept": 2}, "Try max_depth"),
        ({"impurity": pt.variance}, "is for regression"),
        ({"impurity": pt.score(lambda table: table.max(axis=(-2, -1)))}, "is a score of splits"),
        ({"impurity": lambda p: (p**2).sum(axis=-1)}, r"got 0\.5 and 1\..*check its sign"),
    ],
)
def test_c45_rejects_invalid_arguments(data, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        pt.c45(data, **options)


def test_c45_rejects_regression():
    with pytest.raises(ValueError, match=r"C4\.5 is for classification"):
        pt.c45(pt.dataset([[0], [1]], [0.5, 1.5]))


def test_move_thresholds_keeps_threshold_without_lower_value_and_creates_no_nodes():
    tree = pt.grow(pt.dataset([[0], [2], [4], [None]], list("abcd")))
    moved = move_thresholds(tree, pt.dataset([[2.5], [9], [None]], list("abc")))
    assert not moved.has_nodes
    thresholds = {split.threshold: split.margin for split in list_splits(moved) if split}
    assert thresholds == {1: 1, 2.5: 0, np.inf: 0}
