"""A tree grown by a score of whole tables records, prints and is weighed by that score."""

import pytest

import puretree as pt
from puretree.nodes import iter_preorder

DATA = pt.datasets.waveform(150)


@pt.score
def information(table):
    return pt.information.mutual_information(table)


def list_scores(tree):
    return [node.score for node in iter_preorder(tree.root) if node.children]


def test_every_export_shows_the_score_and_no_impurity():
    tree = pt.grow(pt.datasets.pets(), pt.twoing, max_depth=1)
    assert tree.root.score == pytest.approx(pt.twoing([[6, 0], [2, 6]]))
    assert str(tree).splitlines()[:2] == [
        "species  [twoing 0.1378, weight 14; cat: 8, dog: 6]",
        "|-- food = cat food -> cat  [weight 6; cat: 6]",
    ]
    texts = [export(tree) for export in (pt.to_dot, pt.show.to_html, pt.to_rules)]
    texts.append(str(pt.explain(tree, pt.datasets.pets())))
    assert all("gini" not in text and "impurity" not in text for text in texts)
    assert all("twoing 0.1378" in text for text in texts[:2])


def test_a_score_equal_to_the_gain_in_entropy_has_its_importances_and_pruning_path():
    tree, expected = pt.grow(DATA, information), pt.grow(DATA, pt.entropy)
    assert tree == expected
    loaded = pt.from_json(pt.to_json(tree))
    assert (str(loaded), list_scores(loaded)) == (str(tree), list_scores(tree))
    assert pt.importances(loaded) == pytest.approx(pt.importances(expected))
    path, expected_path = (
        pt.prune.cost_complexity_path(t, cost="impurity") for t in (loaded, expected)
    )
    assert [step.alpha for step in path] == pytest.approx([step.alpha for step in expected_path])


def test_the_recorded_score_is_discounted_for_missing_values():
    data = pt.dataset({"x": [1, 2, 3, 4, None]}, list("aabba"))
    assert list_scores(pt.grow(data, information, missing="fractional", max_depth=1)) == [0.8]


def test_split_without_gain_has_no_importance():
    data = pt.dataset([[0], [0], [1], [1]], [0, 1, 0, 1], weights=[0.1, 0.7, 0.3, 2.1])
    assert pt.importances(pt.grow(data, pt.chi_square)) == {"x0": 0}


def test_pruning_keeps_the_scores():
    data = pt.datasets.led(300)
    tree = pt.grow(data, information)
    raised = pt.prune.error_based(tree, data)
    assert {node.value for node in iter_preorder(raised.root)} - {
        node.value for node in iter_preorder(tree.root)
    }
    for pruned in (raised, pt.prune.collapse(tree), pt.prune.cost_complexity(tree, 0.01)):
        assert set(list_scores(pruned)) <= set(list_scores(tree))
        assert "gini" not in str(pruned)
