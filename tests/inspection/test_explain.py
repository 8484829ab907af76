"""``pt.explain``."""

import re

import numpy as np
import pytest
from example_trees import make_chain_tree
from hypothesis import given, settings
from hypothesis import strategies as st

import puretree as pt

PETS = pt.datasets.pets()
PETS_TREE = pt.reference.grow(PETS, pt.entropy, branching="one-vs-rest", ties="last")


@pt.score
def count_correct(table):
    return table.max(axis=-1).sum(axis=-1)


@pt.impurity(of="counts")
def negated_accuracy(n):
    return -n.max(axis=-1) / (n.sum(axis=-1) + 1)


def test_explain_derives_five_gains_of_pets():
    explanation = pt.explain(PETS_TREE, PETS, pt.entropy)
    assert [round(rival.score, 4) for rival in explanation.rivals] == [
        0.5216,
        0.3210,
        0.2361,
        0.1281,
        0.0481,
    ]
    assert "0.9852 - 9/14 x 0.7642 - 5/14 x 0.7219 = 0.2361" in str(explanation)
    assert "1. food  <-- best, in the tree" in repr(explanation)
    assert "&lt;-- best" in explanation._repr_html_()


def test_explain_marks_ties():
    explanation = pt.explain(PETS_TREE, PETS, pt.entropy, at=(0,))
    best_columns = [
        (rival.split.column, rival.chosen) for rival in explanation.rivals if rival.rank == 1
    ]
    assert best_columns == [("grumpy", True), ("plays fetch", False)]
    assert str(explanation).count("<-- tied for best") == 2
    assert str(explanation).startswith(
        "Node (0,), where food != cat food  [entropy 0.8113, weight 8"
    )


def assert_steps_evaluate_to_score(rival):
    functions = {"entropy": lambda *weights: pt.entropy(weights), "count_correct": count_correct}
    for step in rival.working:
        expression, result = step.split(": ")[-1].replace(" x ", " * ").split(" = ")
        scale = max(1, *(abs(float(number)) for number in re.findall(r"\d+\.\d+", step)))
        assert eval(expression, functions) == pytest.approx(float(result), abs=5e-3 * scale)
    assert float(result) == pytest.approx(rival.score, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize(
    ("task", "criteria"),
    [
        ("classification", [pt.entropy, pt.gain_ratio, count_correct, negated_accuracy]),
        ("regression", [pt.variance, pt.ratio(pt.variance), pt.absolute_error]),
    ],
)
@settings(max_examples=settings().max_examples // 3)
@given(draws=st.data())
def test_explain_prints_correct_arithmetic_and_ranks_grown_split_first(task, criteria, draws):
    data = draws.draw(pt.strategies.datasets(task=task, min_rows=4, max_rows=14, weights="whole"))
    criterion = draws.draw(st.sampled_from(criteria))
    options = {
        "branching": draws.draw(st.sampled_from(["subset", "one-vs-rest", "multiway"])),
        "missing": draws.draw(st.sampled_from(["best-branch", "fractional"])),
    }
    tree = pt.reference.grow(data, criterion, max_depth=2, ties="last", **options)
    for address in [(), *((index,) for index in range(len(tree.root.children)))]:
        explanation = pt.explain(tree, data, criterion, address, top=3, **options)
        node = tree.at(address)
        chosen = [(rival.split, rival.rank) for rival in explanation.rivals if rival.chosen]
        assert chosen == ([(node.split, 1)] if node.children else [])
        for rival in explanation.rivals:
            assert_steps_evaluate_to_score(rival)


def test_explain_shows_each_column_before_neighbours_of_best_threshold():
    X = {"good": range(40), "poor": [x % 3 for x in range(40)]}
    data = pt.dataset(X, [x >= 20 for x in range(40)])
    explanation = pt.explain(pt.grow(data), data, pt.gini, top=3)
    assert [rival.split.column for rival in explanation.rivals] == ["good", "good", "poor"]
    assert len(pt.explain(pt.grow(data), data, pt.gini, top=None).rivals) == 41


def test_explain_recognizes_threshold_moved_by_c45():
    data = pt.dataset({"x": [1, 2, 3, 4, 10, 11, 12, 13, None]}, list("aaaabbbba"))
    first = pt.explain(pt.c45(data), data, pt.gain_ratio).rivals[0]
    assert (first.split.threshold, first.chosen) == (4, True)
    assert first.working[0].startswith("gain: 8/9 x (1.0000 - 4/8 x 0.0000")
    assert "entropy(4, 4, 1)" in first.working[1]


def test_explain_gives_verdict_for_leaves_and_suboptimal_splits():
    stump = pt.grow(PETS, max_depth=1, branching="one-vs-rest")
    assert "all equal" in pt.explain(stump, PETS, pt.gini, (1,)).verdict
    assert "pruned" in pt.explain(stump, PETS, pt.gini, (0,)).verdict
    assert "No row" in pt.explain(stump, PETS.take(PETS.column("food") == 0), pt.gini, (0,)).verdict
    data = pt.dataset({"x": range(8)}, list("aaaabbbb"))
    other = pt.grow(pt.dataset({"x": [0, 1]}, list("ab")))
    assert "is number 6." in pt.explain(other, data, pt.gini, top=2).verdict
    explanation = pt.explain(other, data, pt.gini, min_leaf=2)
    assert "not legal" in explanation.verdict
    assert [rival.rank for rival in explanation.rivals] == [1, 2, 2, 4, 4]


def test_explain_ranks_splits_of_tiny_targets():
    data = pt.dataset({"x": range(4)}, [1e-200, 1e-200, 1e-200, 5e-200], task="regression")
    explanation = pt.explain(pt.grow(data), data, pt.variance)
    assert [rival.rank for rival in explanation.rivals] == [1, 2, 3]
    assert explanation.rivals[0].chosen


def test_explain_abbreviates_path_of_deep_node():
    data = pt.dataset({"x": np.arange(1_501)}, np.array(["even", "odd"])[np.arange(1_501) % 2])
    explanation = pt.explain(make_chain_tree(1_500), data, pt.gini, (0,) * 1_498)
    assert explanation.tied == 2
    assert "where x <= 2.5  [" in explanation.heading[0]
    assert len(str(explanation)) < 1_000


@pytest.mark.parametrize(
    "arguments", [{"at": 1}, {"at": (7,)}, {"at": "01"}, {"top": 0}, {"min_lef": 1}]
)
def test_explain_reports_invalid_argument_value(arguments):
    with pytest.raises((ValueError, TypeError), match=re.escape(repr(*arguments.values()))):
        pt.explain(PETS_TREE, PETS, pt.entropy, **arguments)


def test_explain_c45_accepts_light_fractional_instances():
    x = [0] * 2 + [1] * 38 + [None] * 20
    data = pt.dataset({"x": x}, ["a"] * 2 + ["b"] * 58)
    explanation = pt.explain(pt.id3(data), data, at=(0,), algorithm="c45", confidence=0.1)
    assert "C4.5 takes no split" in explanation.verdict


def test_explain_c45_derives_penalty_and_average_filter():
    columns = {"heat": [85, 80, 72, 69, 75], "damp": [85, 90, 95, 70, 70], "day": [1] * 5}
    data = pt.dataset(columns, list("nnnyy"))
    explanation = pt.explain(pt.c45(data), data, algorithm="c45")
    damp, heat = explanation.rivals
    assert damp.working[1:] == (
        "less the choice of threshold: 0.9710 - log2(2) / 5 = 0.7710",
        "split information: entropy(2, 3) = 0.9710",
        "0.7710 / 0.9710 = 0.7940",
    )
    assert "below the average" in heat.working[-1]
    assert explanation.heading[-2] == "Average gain: 0.4955"
    assert explanation.heading[-1].endswith(": day")
    assert "C4.5 takes no split" in (
        pt.explain(pt.c45(data, min_leaf=3), data, algorithm="c45", min_leaf=3).verdict
    )
    other = pt.grow(pt.dataset({**columns, "damp": [1] * 5}, list("nnnyy")))
    assert "would not take" in pt.explain(other, data, algorithm="c45").verdict
    with pytest.raises(ValueError, match="algorithm must be one of 'c45', None; got 'j48'"):
        pt.explain(other, data, algorithm="j48")
    with pytest.raises(ValueError, match="branching='subset' changes"):
        pt.explain(other, data, algorithm="c45", branching="subset")
    with pytest.raises(TypeError, match="an impurity is needed"):
        pt.explain(other, data, pt.twoing, algorithm="c45")


@pytest.mark.parametrize("impurity", [pt.entropy, pt.gini])
def test_explain_c45_ranks_every_unpruned_split_first_among_eligible_ratios(impurity):
    random = np.random.default_rng(0)
    X = random.integers([2, 3, 9, 30, 50], size=(120, 5)).astype(float)
    y = X[:, 0] + X[:, 1] / 2 + X[:, 2] / 4 + random.normal(0, 0.5, 120) > 2
    X[random.random(X.shape) < 0.1] = np.nan
    data = pt.dataset(X, y, nominal=[0, 1, 4])
    tree = pt.c45(data, impurity, prune=False)
    addresses = [()]
    for address in addresses:
        children = enumerate(tree.at(address).children)
        addresses += [(*address, index) for index, child in children if child.children]
        rivals = pt.explain(tree, data, impurity, address, algorithm="c45").rivals
        assert (rivals[0].chosen, rivals[0].rank) == (True, 1)
        eligible_scores = [rival.score for rival in rivals if "left out" not in rival.working[-1]]
        assert max(eligible_scores) == pytest.approx(rivals[0].score, abs=1e-6)
    assert len(addresses) > 3


def test_explain_warns_once_about_subset_heuristic():
    random = np.random.default_rng(0)
    X = random.integers(40, size=(200, 2))
    data = pt.dataset(X, random.integers(3, size=200), nominal=[0])
    with pytest.warns(pt.HeuristicWarning):
        tree = pt.grow(data, max_depth=1)
    with pytest.warns(pt.HeuristicWarning) as warnings:
        pt.explain(tree, data)
    assert len(warnings) == 1
