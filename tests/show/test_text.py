"""``str(tree)``, and what all text exports have in common."""

import pytest
from example_trees import make_chain_tree

import puretree as pt
from puretree.reference import grow


@pytest.mark.parametrize("value", [7, "seven"])
def test_to_text_prints_split_of_present_against_missing(value):
    text = str(grow(pt.dataset({"x": [value, value, None, None]}, list("aabb"))))
    assert "x is present -> a" in text
    assert "x is missing -> b" in text


def test_to_text_prints_parent_prediction_for_empty_leaf():
    data = pt.dataset({"x": ["p", "q", "q", "r"]}, list("abba")).take([0, 1, 2])
    assert "x = r -> b  [no rows]" in str(grow(data, branching="multiway"))


def test_to_text_lists_only_largest_of_many_class_counts():
    counts = tuple(map(float, range(1, 101)))
    tree = pt.Tree(pt.Leaf(5050.0, counts), pt.Schema((pt.Column("x"),), tuple(range(100))))
    assert str(tree).endswith("98: 99, 99: 100, 71 more classes]")


@pytest.mark.parametrize(
    ("export", "line_count"), [(str, 20_001), (pt.to_rules, 10_001), (pt.to_dot, 40_006)]
)
def test_export_of_deep_tree_is_complete_and_has_short_lines(export, line_count):
    lines = export(make_chain_tree(10_000)).splitlines()
    assert len(lines) == line_count
    assert max(map(len, lines)) < 220


@pytest.mark.parametrize(
    "export", [pt.show.to_text, pt.show.to_html, pt.to_rules, pt.to_dot, pt.plot]
)
def test_export_rejects_other_type_than_tree(export):
    with pytest.raises(pt.ArgumentTypeError, match="tree must be a Tree"):
        export(pt.datasets.pets())
