"""Three published examples: cats and dogs, eyes and hair, and Quinlan's weather."""

import itertools

import numpy as np
import pytest

import puretree as pt
from puretree import information

BUILDERS = pytest.mark.parametrize("grow", [pt.grow, pt.reference.grow], ids=["fast", "reference"])
BINARY = {"branching": "one-vs-rest"}


def approximate(value):
    return pytest.approx(value, abs=1e-10)


def get_split_label(split):
    return split.level if split.column == "food" else split.column


def convert_to_tuples(tree):
    """A leaf as its counts, and a fork as (label, no, yes)."""
    return pt.fold(
        tree,
        lambda leaf: leaf.value,
        lambda fork, children: (get_split_label(fork.split), *children),
    )


def compute_column_scores(data, criterion, **options):
    return {
        candidate.split.column: candidate.score
        for candidate in pt.candidates(data, criterion, **options)
    }


# Cats and dogs


@pytest.fixture(scope="module")
def pets():
    return pt.datasets.pets()


@pytest.fixture(scope="module")
def pets_tree(pets):
    return pt.grow(pets, pt.entropy, ties="last", **BINARY)


@pytest.fixture(scope="module")
def tied_trees(pets):
    return list(pt.tied_trees(pets, pt.entropy, **BINARY))


@pytest.mark.parametrize(
    ("probabilities", "bits"),
    [([0.5, 0.5], 1), ([0.8, 0.2], 0.7219280948873623), ([0.25] * 4, 2), ([1, 0], 0)],
)
def test_entropy_of_coins(probabilities, bits):
    assert pt.entropy(probabilities) == pytest.approx(bits, abs=1e-15)


@pytest.mark.parametrize(
    ("counts", "bits"),
    [
        ((8, 6), 0.9852281360),
        ((7, 2), 0.7642045065),
        ((1, 4), 0.7219280949),
        ((2, 4), 0.9182958341),
        ((6, 2), 0.8112781245),
        ((2, 6), 0.8112781245),
    ],
)
def test_entropy_of_pets_root_and_children(counts, bits):
    assert pt.entropy(np.divide(counts, sum(counts))) == approximate(bits)


def test_candidates_ranks_five_gains_of_pets(pets):
    actual = [
        (get_split_label(candidate.split), np.asarray(candidate.table).tolist(), candidate.score)
        for candidate in pt.candidates(pets, pt.entropy, **BINARY)
    ]
    assert actual == [
        ("cat food", [[2, 6], [6, 0]], approximate(0.5216406363)),
        ("dog food", [[8, 3], [0, 3]], approximate(0.3210238287)),
        ("plays fetch", [[7, 2], [1, 4]], approximate(0.2361223480)),
        ("grumpy", [[2, 4], [6, 2]], approximate(0.1280852789)),
        ("bacon", [[6, 3], [2, 3]], approximate(0.0481270304)),
    ]


@BUILDERS
def test_grow_gives_published_nine_node_tree(grow, pets):
    tree = grow(pets, pt.entropy, ties="last", **BINARY)
    assert (tree.classes, tree.root.value, pt.size(tree)) == (("cat", "dog"), (8, 6), 9)
    assert tree.root.impurity == approximate(0.9852281360)
    assert convert_to_tuples(tree) == (
        "cat food",
        ("grumpy", (0, 4), ("bacon", (0, 1), ("plays fetch", (2, 0), (0, 1)))),
        (6, 0),
    )


def test_decision_path_of_five_test_rows(pets_tree):
    addresses = [(), (0,), (1,), (0, 0), (0, 1), (0, 1, 0), (0, 1, 1), (0, 1, 1, 0), (0, 1, 1, 1)]
    numbers = {id(pets_tree.at(address)): number for number, address in enumerate(addresses, 1)}
    rows = pt.datasets.pets_test()
    paths = [pt.decision_path(pets_tree, rows.take([row])) for row in range(len(rows))]
    assert [[numbers[id(node)] for node in path] for path in paths] == [
        [1, 2, 4],
        [1, 2, 5, 6],
        [1, 2, 5, 6],
        [1, 2, 5, 7, 8],
        [1, 3],
    ]


def test_every_tied_tree_predicts_four_of_five_test_rows(tied_trees, pets_tree):
    rows = pt.datasets.pets_test()
    assert [rows.classes[code] for code in rows.targets] == ["dog", "dog", "cat", "cat", "cat"]
    for tree in [pets_tree, *tied_trees]:
        assert pt.predict(tree, rows).tolist() == ["dog", "dog", "dog", "cat", "cat"]


def test_candidates_tie_at_second_and_fifth_node(pets, pets_tree):
    second = pets.divide(pets_tree.root.split)[0]
    fifth = second.divide(pets_tree.at((0,)).split)[1]
    second_scores, fifth_scores = (
        {
            get_split_label(candidate.split): candidate.score
            for candidate in pt.candidates(rows, pt.entropy, **BINARY)
        }
        for rows in (second, fifth)
    )
    best = approximate(0.3112781245)
    worse = approximate(0.2044340029)
    assert second_scores == {"grumpy": best, "plays fetch": best, "bacon": worse, "dog food": worse}
    assert fifth_scores == {"plays fetch": best, "bacon": best, "dog food": best}


def test_tied_trees_yields_six_trees(tied_trees, pets_tree):
    assert len(tied_trees) == len(set(tied_trees)) == 6
    assert sorted(len(pt.leaves(tree)) for tree in tied_trees) == [4, 4, 5, 5, 5, 5]
    assert pets_tree in tied_trees


@pytest.mark.parametrize("criterion", [pt.gini, pt.gain_ratio], ids=repr)
def test_tied_trees_are_equal_for_gini_and_gain_ratio(pets, tied_trees, criterion):
    assert set(pt.tied_trees(pets, criterion, **BINARY)) == set(tied_trees)


def test_tied_trees_disagree_on_one_of_twelve_inputs(pets, tied_trees):
    inputs = list(itertools.product(*(column.levels for column in pets.schema.columns)))
    predictions = np.array([pt.predict(tree, inputs) for tree in tied_trees]).T
    (disputed_index,) = [index for index, row in enumerate(predictions) if len(set(row)) > 1]
    assert (len(inputs), inputs[disputed_index]) == (12, ("no", "no", "bacon"))
    outcomes = {
        (len(pt.leaves(tree)), pet)
        for tree, pet in zip(tied_trees, predictions[disputed_index], strict=True)
    }
    assert outcomes == {(4, "cat"), (5, "dog")}


@BUILDERS
def test_grow_with_first_ties_gives_smaller_tree(grow, pets):
    tree = grow(pets, pt.entropy, **BINARY)
    assert (tree.at((0,)).split.column, len(pt.leaves(tree))) == ("plays fetch", 4)


def test_id3_splits_food_three_ways(pets):
    assert pt.id3(pets).root.split.levels == ("cat food", "dog food", "bacon")
    assert compute_column_scores(pets, pt.entropy, branching="multiway")["food"] == approximate(
        0.6384600666
    )


# Eyes and hair

EYE = "眼睛颜色"
HAIR = "头发颜色"
BLACK = "黑色"
BLUE = "蓝色"
GREY = "灰色"
GOLDEN = "金色"
PEOPLE = {
    EYE: [BLACK, BLUE, GREY, BLUE, GREY, BLACK, GREY, BLUE],
    HAIR: [GOLDEN, BLACK, GOLDEN, GOLDEN, GOLDEN, BLACK, BLACK, BLACK],
}
GROUPS = list("甲乙甲甲甲乙乙乙")
EYE_TABLE = [[1, 1], [1, 2], [2, 1]]
HAIR_TABLE = [[4, 0], [0, 4]]


@pytest.fixture(scope="module")
def people():
    return pt.dataset(PEOPLE, GROUPS)


@pytest.mark.parametrize(
    ("column", "table", "conditional", "mutual", "split", "ratio", "weighted_gini"),
    [
        (EYE, EYE_TABLE, 0.9387218755, 0.0612781245, 1.5612781245, 0.0392486921, 11 / 24),
        (HAIR, HAIR_TABLE, 0, 1, 1, 1, 0),
    ],
    ids=["eye", "hair"],
)
def test_scores_of_eye_and_hair_colour(
    people, column, table, conditional, mutual, split, ratio, weighted_gini
):
    assert pt.entropy(np.bincount(people.targets) / 8) == 1
    assert information.conditional_entropy(table) == approximate(conditional)
    assert information.mutual_information(table) == approximate(mutual)
    assert information.split_information(table) == approximate(split)
    assert compute_column_scores(people, pt.entropy, branching="multiway")[column] == approximate(
        mutual
    )
    assert compute_column_scores(people, pt.gain_ratio, branching="multiway")[
        column
    ] == approximate(ratio)
    assert 0.5 - compute_column_scores(people, pt.gini, branching="multiway")[
        column
    ] == approximate(weighted_gini)


def test_gini_of_best_binary_split_of_eye_colour(people):
    best = next(
        candidate for candidate in pt.candidates(people, pt.gini) if candidate.split.column == EYE
    )
    assert 0.5 - best.score == approximate(7 / 15)


def test_chain_rule_depends_on_conditioning_direction():
    of_eye_given_group = information.conditional_entropy(np.transpose(EYE_TABLE))
    assert information.joint_entropy(EYE_TABLE) == approximate(2.5)
    assert 1 + of_eye_given_group == approximate(2.5)
    assert 1 + information.conditional_entropy(EYE_TABLE) == approximate(1.9387218755)


def test_split_information_can_be_lower_with_more_branches():
    assert round(information.split_information([[12], [1], [1]]), 4) == 0.7345
    assert information.split_information([[7], [7]]) == approximate(1)


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_every_algorithm_chooses_hair(people, algorithm):
    tree = getattr(pt, algorithm)(people)
    assert (tree.root.split.column, len(pt.leaves(tree))) == (HAIR, 2)


def test_eye_colour_first_needs_six_leaves(people):
    def select_eye_first(proposals):
        is_allowed = (np.array(proposals.schema.names) == EYE) | (proposals.depth > 0)
        return np.where(is_allowed, proposals.score, -np.inf)

    tree = pt.id3(people, select=select_eye_first)
    assert (tree.root.split.column, len(pt.leaves(tree))) == (EYE, 6)
    assert pt.predict(tree, PEOPLE).tolist() == GROUPS
    assert pt.predict(tree, [[BLUE, GOLDEN]]).tolist() == ["甲"]


# The weather (Quinlan 1986)


@pytest.mark.parametrize(
    ("column", "published", "gain", "ratio"),
    [
        ("outlook", 0.246, 0.2467498198, 0.1564275624),
        ("humidity", 0.151, 0.1518355014, 0.1518355014),
        ("windy", 0.048, 0.0481270304, 0.0488486155),
        ("temperature", 0.029, 0.0292225657, 0.0187726462),
    ],
)
def test_gains_of_weather_match_published_values(column, published, gain, ratio):
    weather = pt.datasets.weather()
    actual_gain = compute_column_scores(weather, pt.entropy, branching="multiway")[column]
    assert actual_gain == approximate(gain)
    assert actual_gain == pytest.approx(published, abs=0.001)  # two were truncated, not rounded
    assert compute_column_scores(weather, pt.gain_ratio, branching="multiway")[
        column
    ] == approximate(ratio)
