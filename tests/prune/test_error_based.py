"""C4.5's pruning passes. tests/reference/test_pruning.py has the main differential test."""

import math

import numpy as np
import pytest
from pruning_helpers import SPLIT_OPTIONS, is_pruning, list_splits, make_noisy_data

import puretree as pt
from puretree.nodes import iter_preorder
from puretree.prune import collapse, error_based
from puretree.prune.error_estimates import estimate_errors, make_confidence
from puretree.prune.subtree_raising import run_pruning_pass
from puretree.reference import pruning as reference


@pytest.mark.parametrize("options", SPLIT_OPTIONS)
def test_error_based_equals_reference_is_idempotent_and_ignores_row_order(options):
    raised_count = 0
    for seed in range(8):
        data = make_noisy_data(seed, 70, weighted=seed % 2, missing_rate=0.15 * (seed > 1))
        tree = pt.grow(data, pt.entropy, min_split=3, max_depth=6, **options)
        pruned = error_based(tree, data)
        expected = reference.prune_error_based(tree, data, pt.entropy)
        assert list_splits(pruned) == list_splits(expected)
        for name in ("weight", "value", "impurity"):
            pair = getattr(pruned.arrays, name), getattr(expected.arrays, name)
            np.testing.assert_allclose(*pair, atol=1e-12)
        assert pruned == error_based(tree, data.take(slice(None, None, -1)))
        assert pruned == error_based(pruned, data)
        raised_count += not is_pruning(pruned.root, tree.root)
    assert raised_count


def test_error_based_defers_many_fractional_samples():
    data = make_noisy_data(0, 6000, missing_rate=0.4)
    tree = pt.grow(data, pt.entropy, missing="fractional", max_depth=3)
    expected = reference.prune_error_based(tree, data, pt.entropy)
    assert list_splits(error_based(tree, data)) == list_splits(expected)


def test_error_based_divides_level_that_multiway_split_omits():
    columns = {"c": list("ppppqqqqrr"), "x": [0, 0, 1, 1, 0, 0, 1, 1, 0, 1]}
    data = pt.dataset(columns, list("aabbccccab"))
    pure_leaves = pt.Leaf(2.5, (2.5, 0.0, 0.0)), pt.Leaf(2.5, (0.0, 2.5, 0.0))
    children = (
        pt.Fork(pt.Threshold("x", 0.5, 0), pure_leaves, 5.0, (2.5, 2.5, 0.0)),
        pt.Leaf(5.0, (0.5, 0.5, 4.0)),
    )
    root = pt.Fork(pt.Multiway("c", ("p", "q")), children, 10.0, (3.0, 3.0, 4.0))
    tree = pt.Tree(root, data.schema)
    assert error_based(tree, data) == reference.prune_error_based(tree, data, pt.gini)


def test_pruning_pass_restarts_with_more_capacity():
    data = make_noisy_data(1, 2000, missing_rate=0.4)
    tree = pt.grow(data, pt.entropy, missing="fractional", min_leaf=10)
    restarted = run_pruning_pass(tree, data, 0.25, capacity_factor=1)
    expected = run_pruning_pass(tree, data, 0.25, capacity_factor=512)
    assert len(restarted.samples) > 2 * len(data)
    assert restarted.nodes["is_recounted"].any()
    np.testing.assert_array_equal(restarted.nodes["split_source"], expected.nodes["split_source"])
    np.testing.assert_array_equal(restarted.fractional_counts, expected.fractional_counts)


def estimate_leaf(*counts):
    return estimate_errors(np.array(counts, dtype=float), make_confidence(0.25))


@pytest.mark.parametrize("counts", [(6, 0), (0.3, 0.2), (1.2, 1), (0.4, 0.4, 0.4, 0.4), (90, 7.5)])
def test_estimate_errors_equals_reference(counts):
    expected = reference.estimate_errors(sum(counts), sum(counts) - max(counts), 0.25)
    assert estimate_leaf(*counts) == pytest.approx(expected)


def test_estimate_errors_is_accurate_for_very_large_weight():
    assert estimate_leaf(1e300, 0) == pytest.approx(math.log(4))
    assert estimate_leaf(1e300, 3) == pytest.approx(estimate_leaf(1e9, 3))


@pytest.mark.parametrize("passes_impurity", [True, False])
def test_recounted_nodes_have_impurity_that_tree_names(passes_impurity):
    data = make_noisy_data(3, 200)
    tsallis = pt.tsallis(q=3)
    tree = pt.grow(data, tsallis, min_split=3)
    pruned = error_based(tree, data, impurity=tsallis if passes_impurity else None)
    expected = tsallis if passes_impurity else pt.gini
    assert not is_pruning(pruned.root, tree.root)
    assert pruned.impurity_name == expected.name
    for node in iter_preorder(pruned.root):
        assert node.impurity == pytest.approx(expected(node.value), abs=1e-12)


def test_collapse_keeps_split_whose_descendants_reduce_errors():
    xor_tree = pt.grow(pt.dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]))
    assert collapse(xor_tree).root is xor_tree.root
