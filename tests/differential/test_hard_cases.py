"""Inputs of the kinds that break tree libraries, through every learner and every export."""

import copy
import math
import pickle
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from attrs import evolve

import puretree as pt
from puretree.sklearn import TreeClassifier, TreeRegressor

INF, NAN = math.inf, math.nan
HALVES = [0, 0, 1, 1]
AWKWARD_NAME = "年齢 R&D <5"
NANOSECONDS = np.arange(4).astype("m8[ns]") + np.datetime64("2027-01-15T08:00")

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def make_case(x, y, **options):
    """A data set's arguments. ``x`` is one column, or rows."""
    task = "regression" if isinstance(y[0], float) else "classification"
    return {
        "X": x if isinstance(x[0], list) else [[cell] for cell in x],
        "y": y,
        "task": task,
    } | options


def list_adjacent_floats(start):
    """Four floats with none between them."""
    values = [start]
    for _ in range(3):
        values.append(math.nextafter(values[-1], INF))
    return values


CASES = {
    "timestamps": make_case([1_800_000_000 + 10 * n for n in range(4)], HALVES),
    "value-on-threshold": make_case([0.1, 0.2], [0, 1]),
    "tiny-features": make_case([1e-9, 2e-9, 8e-9, 9e-9], HALVES),
    "target-offset": make_case(range(6), [1e9] * 3 + [1e9 + 1] * 3),
    "constant-target": make_case(range(3), [100.1] * 3),
    "feature-tie": make_case([[0, 10], [1, 20], [2, 30], [3, 40]], HALVES),
    "weight-scale-tie": make_case(range(4), [1, 0, 1, 0], weights=[0.1] * 4),
    "weight-range": make_case(range(4), HALVES, weights=[1e17, 1, 1, 1]),
    "nan-only-signal": make_case([7, 7, NAN, NAN], HALVES),
    "nan-in-export": make_case([1, 2, 8, 9, NAN], [*HALVES, 0]),
    "rounded-export": make_case([0.001, 0.002, 0.003, 0.004], HALVES),
    "dot-escaping": make_case([0, 1], [0, 1], names=[AWKWARD_NAME]),
    "negative-alpha": make_case([0] * 3 + [1] * 9, [0, 1, 2] * 4),
    "nominal-unseen": make_case(["ash", "ash", "elm", "elm", "oak"], [*HALVES, 0]),
    "reordered-columns": make_case([[0, 9], [1, 9], [8, 9], [9, 9]], HALVES, names=["a", "b"]),
    "gain-ratio-constant": make_case([[5, 0], [5, 0], [5, 1], [5, 1]], HALVES),
    "xor-zero-gain": make_case([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]),
    "adjacent-float32": make_case([4096.00048828125, 4096.0009765625], [0, 1]),
    "infinite-features": make_case([-INF, 0, 1, INF], HALVES),
    "weights-vs-repeats": make_case([0, 1], [0, 1], weights=[5, 5]),
    # More of the same kinds.
    "adjacent-float64": make_case(list_adjacent_floats(1.0), HALVES),
    "adjacent-rounding-up": make_case(list_adjacent_floats(1 + 2.0**-52), HALVES),
    "subnormal": make_case(list_adjacent_floats(-5e-324), HALVES),
    "midpoint-overflows": make_case([1.5e308, 1.6e308, 1.7e308, 1.75e308], HALVES),
    "gap-overflows": make_case([-1.7e308, -1.6e308, 1.6e308, 1.7e308], HALVES),
    "only-infinities": make_case([-INF, -INF, INF, INF], HALVES),
    "up-to-infinity": make_case([0, 1, INF, INF], HALVES),
    "beyond-2**53": make_case([2**60 + 256 * n for n in range(4)], HALVES),
    "signed-zeros": make_case([-0.0, 0.0, 1.0, 2.0], HALVES),
    "tiny-targets": make_case(range(4), [1e-200, 1e-200, 3e-200, 3e-200]),
    "largest-targets": make_case(range(4), [-1e150, -1e150, 1e150, 1e150]),
    "offset-below-the-root": make_case(range(6), [0.0, 1e-9, 1e15, 1e15, 1e15 + 1, 1e15 + 1]),
    "tiny-weights": make_case(range(4), HALVES, weights=[1e-300] * 4),
    "huge-weights": make_case(range(4), HALVES, weights=[1e300] * 4),
    "weight-range-regression": make_case(range(4), [0.0, 0.0, 1.0, 1.0], weights=[1e17, 1, 1, 1]),
    "all-missing-column": make_case([[NAN, n] for n in range(4)], HALVES),
    "one-row": make_case([1], [1]),
    "one-class": make_case(range(3), [1, 1, 1]),
    "many-levels": make_case([f"n{n}" for n in range(40)] * 4, [n % 3 % 2 for n in range(40)] * 4),
}


def make_dataset(name, **changes):
    return pt.dataset(**CASES[name] | changes)


def fit_estimator(name, **options):
    arguments = CASES[name]
    X = arguments["X"]
    if names := arguments.get("names"):
        X = dict(zip(names, zip(*X, strict=True), strict=True))
    kind = TreeRegressor if arguments["task"] == "regression" else TreeClassifier
    model = kind(**options).fit(X, arguments["y"], sample_weight=arguments.get("weights"))
    assert model.predict(X).tolist() == pt.predict(model.tree_, X).tolist()
    return model.tree_


# These all search alike, so each must give the exact tree that a case specifies.
BINARY = {
    "grow": lambda name, **options: pt.grow(make_dataset(name), **options),
    "reference": lambda name, **options: pt.reference.grow(make_dataset(name), **options),
    "cart": lambda name, **options: pt.cart(make_dataset(name), **options),
    "estimator": fit_estimator,
}


@pytest.fixture(params=BINARY)
def learn(request):
    return BINARY[request.param]


def predict_by_rules(tree, rows):
    """The predictions of the printed rules of a tree on one numeric column."""
    name = tree.schema.names[0]
    predictions = []
    for (value,) in rows:
        outcomes = []
        for rule in pt.to_rules(tree).splitlines():
            premise, outcome = re.fullmatch(r"if (.*) then y = (\S+)  \[.*", rule).groups()
            code = premise.replace(name, "x").replace("x is ", "").replace("true", "True")
            words = {"x": value, "missing": value != value, "present": value == value, "inf": INF}
            if eval(code, words):
                outcomes.append(float(outcome))
        (prediction,) = outcomes
        predictions.append(prediction)
    return predictions


def assert_exports_preserve_tree(tree, name):
    X = CASES[name]["X"]
    for restored in (pt.from_json(pt.to_json(tree)), pickle.loads(pickle.dumps(tree))):
        assert (restored, str(restored)) == (tree, str(tree))
        assert pt.predict(restored, X).tolist() == pt.predict(tree, X).tolist()
    for text in (str(tree), pt.to_rules(tree), pt.to_dot(tree), tree._repr_html_()):
        assert not re.search(r"\bnan\b", text)
    impurities = pt.fold(tree, lambda n: [n.impurity], lambda n, below: sum(below, [n.impurity]))
    assert all(0 <= impurity < INF for impurity in impurities)
    assert sum(pt.importances(tree).values()) in (0, pytest.approx(1))
    if tree.classes:
        assert pt.predict_proba(tree, X).sum(axis=1) == pytest.approx(1)
        if len(X[0]) == 1 and not tree.schema.columns[0].nominal and "%" not in str(tree):
            assert predict_by_rules(tree, X) == pt.predict(tree, X).tolist()


@pytest.mark.parametrize("name", CASES)
def test_every_learner_fits_the_rows_and_every_export_keeps_the_tree(name):
    data, arguments = make_dataset(name), CASES[name]
    tree = pt.grow(data)
    if name != "negative-alpha":  # in which equal rows have different classes
        assert pt.predict(tree, arguments["X"]).tolist() == arguments["y"]
        assert pt.cart(data, alpha=0) == pt.cart(data, alpha=0, cost="impurity") == tree
    assert pt.reference.grow(data) == pt.cart(data) == fit_estimator(name) == tree
    assert not pt.audit(tree, data)
    assert not re.search(r"\bnan\b", str(pt.explain(tree, data)))
    assert_exports_preserve_tree(tree, name)


# C4.5 makes one leaf of these: it never splits on being missing or without gain, takes
# the bits that name a threshold off its gain, and ignores weights and gains below 1e-6.
C45_LEAVES = {
    "nan-only-signal", "negative-alpha", "xor-zero-gain", "weight-range", "one-row", "one-class",
}  # fmt: skip
C45_REFUSED = ["weight-scale-tie", "tiny-weights"]


@pytest.mark.parametrize("name", C45_REFUSED)
def test_c45_refuses_small_weights_and_estimator_scales_them(name):
    with pytest.raises(ValueError, match="weights count as rows"):
        pt.c45(make_dataset(name), min_leaf=1, prune=False)
    expected = pt.c45(make_dataset(name, weights=None), min_leaf=1, prune=False)
    assert fit_estimator(name, algorithm="c45", min_leaf=1, prune=False) == expected


@pytest.mark.parametrize(
    "name", [n for n in CASES if CASES[n]["task"] == "classification" and n not in C45_REFUSED]
)
def test_c45_fits_the_rows_or_stops_by_its_rules(name):
    tree = pt.c45(make_dataset(name), min_leaf=1, prune=False)
    if name in C45_LEAVES:
        assert pt.size(tree) == 1
    else:
        assert pt.predict(tree, CASES[name]["X"]).tolist() == CASES[name]["y"]
    assert fit_estimator(name, algorithm="c45", min_leaf=1, prune=False) == tree
    for pruned in (tree, pt.c45(make_dataset(name))):
        assert_exports_preserve_tree(pruned, name)


@pytest.mark.parametrize(
    ("name", "threshold"),
    [
        ("timestamps", 1_800_000_015),
        ("tiny-features", pytest.approx(5e-9, rel=1e-15, abs=0)),
        ("target-offset", 2.5),
        ("weight-range", 1.5),
        ("nan-only-signal", INF),
        ("nan-in-export", 5),
        ("rounded-export", 0.0025),
        ("adjacent-float32", 4096.000732421875),
        ("infinite-features", 0.5),
    ],
)
def test_one_threshold_gives_two_pure_leaves(learn, name, threshold):
    tree = learn(name)
    assert tree.root.split.threshold == threshold
    assert [leaf.impurity for leaf in pt.leaves(tree)] == [0, 0]


def test_a_value_on_the_threshold_goes_to_the_first_child(learn):
    tree = learn("value-on-threshold")
    threshold = tree.root.split.threshold
    assert pt.predict(tree, [[threshold], [math.nextafter(threshold, 1)]]).tolist() == [0, 1]


def test_an_offset_does_not_cancel_the_variance(learn):
    tree = learn("target-offset")
    assert tree.root.impurity == pytest.approx(0.25, rel=1e-15, abs=0)
    assert [leaf.value for leaf in pt.leaves(tree)] == [1e9, 1e9 + 1]


def test_a_constant_target_is_one_exact_leaf(learn):
    root = learn("constant-target").root
    assert (root, root.impurity) == (pt.Leaf(3, 100.1), 0)


def test_tied_columns_go_by_the_stated_rule(learn):
    assert [candidate.score for candidate in pt.candidates(make_dataset("feature-tie"))[:2]] == [
        0.5,
        0.5,
    ]
    assert learn("feature-tie").root.split.column == "x0"
    assert learn("feature-tie", ties="last").root.split.column == "x1"


@pytest.mark.parametrize(("ties", "threshold"), [("first", 0.5), ("last", 2.5)])
def test_equal_weights_break_no_tie(learn, ties, threshold):
    unweighted = pt.grow(make_dataset("weight-scale-tie", weights=None), max_depth=1, ties=ties)
    assert learn("weight-scale-tie", max_depth=1, ties=ties).root.split == unweighted.root.split
    assert unweighted.root.split.threshold == threshold


def test_large_weight_does_not_absorb_small_ones(learn):
    assert learn("weight-range").root.impurity == pytest.approx(4e-17, rel=1e-9, abs=0)


def test_integer_weights_equal_repeated_rows(learn):
    repeated = pt.grow(pt.dataset([[0]] * 5 + [[1]] * 5, [0] * 5 + [1] * 5), min_leaf=2)
    assert learn("weights-vs-repeats", min_leaf=2) == repeated
    assert pt.size(repeated) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (make_case(range(4), [1e160, 1e160, 3e160, 3e160]), r"3e\+160.*Scale it down"),
        (make_case([0, 0, 1, 1], [0, 1, 0, 1], weights=[3, -1, 1, 2]), "row 1 has weight -1"),
        (make_case([2**53 + n for n in range(4)], HALVES), "equal in float64"),
        (make_case(NANOSECONDS, HALVES), "equal in float64"),
    ],
    ids=["huge-targets", "negative-weight", "merged-integers", "merged-times"],
)
def test_unrepresentable_input_is_rejected(arguments, message):
    with pytest.raises(ValueError, match=message):
        pt.dataset(**arguments)
    model = TreeRegressor() if arguments["task"] == "regression" else TreeClassifier()
    with pytest.raises(ValueError, match=message):
        model.fit(arguments["X"], arguments["y"], sample_weight=arguments.get("weights"))


def test_fractional_instances_do_not_split_on_missingness(learn):
    assert pt.size(learn("nan-only-signal", missing="fractional")) == 1


@pytest.mark.parametrize("export", [str, pt.to_rules, pt.to_dot, pt.to_json, pt.Tree._repr_html_])
def test_exports_show_branch_of_missing_values(export):
    tree = pt.grow(make_dataset("nan-in-export"))
    assert tree.root.split.missing == 0
    assert pt.grow(make_dataset("nan-in-export", y=[*HALVES, 1])).root.split.missing == 1
    # With the same counts, so that only the branch of the missing values differs.
    flipped = evolve(tree, root=evolve(tree.root, split=evolve(tree.root.split, missing=1)))
    assert export(tree) != export(flipped)


def test_a_small_threshold_is_printed_in_full():
    tree = pt.grow(make_dataset("rounded-export"))
    assert all("x0 <= 0.0025 " in text for text in (str(tree), pt.to_rules(tree)))


def test_markup_in_a_name_stays_text():
    tree = pt.grow(make_dataset("dot-escaping"))
    escaped = "年齢 R&amp;D &lt;5"
    assert escaped in pt.to_dot(tree)
    assert escaped in tree._repr_html_()
    if not shutil.which("dot"):
        pytest.skip("needs Graphviz to read the DOT back")
    rendered = subprocess.run(["dot", "-Tsvg"], input=pt.to_dot(tree).encode(), capture_output=True)
    assert escaped in rendered.stdout.decode()


@pytest.mark.parametrize("cost", ["error", "impurity"])
def test_a_split_without_gain_has_alpha_zero(cost):
    data = make_dataset("negative-alpha")
    tree = pt.grow(data)
    alphas = [step.alpha for step in pt.prune.cost_complexity_path(tree, cost=cost)]
    assert (pt.size(tree), set(alphas)) == (3, {0})
    assert pt.size(pt.cart(data, alpha=alphas[0], cost=cost)) == 1


def test_an_unseen_level_is_missing(learn):
    subsets, multiway = learn("nominal-unseen"), learn("nominal-unseen", branching="multiway")
    assert sorted(subsets.root.split.groups) == [("ash", "oak"), ("elm",)]
    assert pt.candidates(make_dataset("nominal-unseen"))[0].score == pytest.approx(12 / 25)
    assert len(multiway.root.children) == 3
    for tree in (subsets, multiway, pt.c45(make_dataset("nominal-unseen"), prune=False)):
        assert pt.predict(tree, [["yew"], [None]]).tolist() == [0, 0]


def test_columns_are_matched_by_name(learn):
    tree = learn("reordered-columns")
    assert pt.predict(tree, {"b": [9] * 4, "a": [0, 1, 8, 9]}).tolist() == HALVES


def test_gain_ratio_skips_a_constant_column(learn):
    (only,) = pt.candidates(make_dataset("gain-ratio-constant"), pt.gain_ratio)
    assert (only.split.column, only.score, pt.gain_ratio([[2, 2]])) == ("x1", 1, 0)
    assert learn("gain-ratio-constant", criterion=pt.gain_ratio).root.split == only.split


def test_xor_is_learnt_unless_min_score_is_set(learn):
    assert [leaf.impurity for leaf in pt.leaves(learn("xor-zero-gain"))] == [0] * 4
    assert pt.size(learn("xor-zero-gain", min_score=0)) == 1


def test_grow_handles_600_classes():
    X, y = np.arange(600).reshape(-1, 1), np.arange(600)
    tree = TreeClassifier().fit(X, y).tree_
    assert (len(pt.leaves(tree)), pt.size(tree)) == (600, 1199)
    assert pt.predict(pt.from_json(pt.to_json(tree)), X).tolist() == y.tolist()
    unpruned = pt.c45(pt.dataset(X, y, task="classification"), min_leaf=1, prune=False)
    assert pt.predict(unpruned, X).tolist() == y.tolist()


# Depth


def make_alternating_dataset(rows):
    return pt.dataset(np.arange(rows).reshape(-1, 1), np.arange(rows) % 2)


def test_alternating_classes_make_a_chain():
    data = make_alternating_dataset(1200)
    model = TreeClassifier().fit(data.values, data.targets)
    assert (model.get_depth(), model.get_n_leaves()) == (1199, 1200)
    assert pickle.loads(pickle.dumps(model)).score(data.values, data.targets) == 1
    assert pt.cart(data, alpha=0) == model.tree_
    assert not pt.audit(model.tree_, data)


DEPTH = 10_000


@pytest.fixture(scope="module")
def deep_data():
    return make_alternating_dataset(DEPTH + 1)


@pytest.fixture(scope="module")
def deep_tree(deep_data):
    return pt.grow(deep_data)


def count_lines(text):
    return len(text.splitlines())


DEEP_OPERATIONS = {
    "measure": lambda tree, data: (pt.depth(tree), pt.size(tree)) == (DEPTH, 2 * DEPTH + 1),
    "predict": lambda tree, data: (pt.predict(tree, data) == data.targets).all(),
    "predict_proba": lambda tree, data: pt.predict_proba(tree, [[DEPTH]]).tolist() == [[1, 0]],
    "decision_path": lambda tree, data: len(pt.decision_path(tree, [DEPTH])) == DEPTH + 1,
    "deepcopy": lambda tree, data: copy.deepcopy(tree) == tree == copy.copy(tree),
    "pickle and hash": lambda tree, data: hash(pickle.loads(pickle.dumps(tree))) == hash(tree),
    "repr": lambda tree, data: repr(tree).startswith("Tree("),
    "str": lambda tree, data: count_lines(str(tree)) == 2 * DEPTH + 1,
    "rules": lambda tree, data: count_lines(pt.to_rules(tree)) == DEPTH + 1,
    "dot": lambda tree, data: pt.to_dot(tree).count(" -> ") == 2 * DEPTH,
    "html": lambda tree, data: "x0" in tree._repr_html_(),
    "json": lambda tree, data: pt.from_json(pt.to_json(tree)) == tree,
    "importances": lambda tree, data: pt.importances(tree) == {"x0": 1},
    "explain": lambda tree, data: (
        "x0 <= 9999.5" in str(pt.explain(tree, data, at=(1,) * (DEPTH - 1)))
    ),
    "cost_complexity": lambda tree, data: pt.prune.cost_complexity(tree, 0) == tree,
    "path": lambda tree, data: len(pt.prune.cost_complexity_path(tree)) > 1,
    "collapse": lambda tree, data: pt.prune.collapse(tree) == tree,
    "error_based": lambda tree, data: pt.size(pt.prune.error_based(tree, data)) < pt.size(tree),
    "reduced_error": lambda tree, data: (
        pt.prune.reduced_error(tree, data.take([-2, -1])).root.children
    ),
}


@pytest.mark.parametrize("operation", DEEP_OPERATIONS.values(), ids=DEEP_OPERATIONS)
def test_operation_has_no_depth_limit(deep_tree, deep_data, monkeypatch, operation):
    monkeypatch.delattr(sys, "setrecursionlimit")
    assert operation(deep_tree, deep_data)


def test_a_deep_tree_is_drawn_in_part(deep_tree, tmp_path):
    pt.plot(deep_tree, tmp_path / "deep.svg", max_leaves=4)
    assert "more nodes" in (tmp_path / "deep.svg").read_text()


# Limits

PAST_THE_LIMITS = """
import resource
import numpy as np
import puretree as pt

pt.grow, pt.id3, pt.c45  # load the libraries, whose size depends on the machine
with open("/proc/self/statm") as file:
    memory = int(file.read().split()[0]) * resource.getpagesize() + 300 * 2**20
seconds = int(resource.getrusage(resource.RUSAGE_SELF).ru_utime) + 10
resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

ids = [f"id{n}" for n in range(200_000)]
numbers = np.arange(len(ids))
many = 10**9 + 1
for attempt in (
    lambda: pt.dataset(np.broadcast_to(1.0, (many, 1)), np.broadcast_to(1, many)),
    lambda: pt.dataset({"x": numbers}, ids),
    lambda: pt.dataset({"x": numbers}, numbers, task="classification"),
    lambda: pt.id3(pt.dataset({"id": ids}, numbers % 2)),
    lambda: pt.c45(pt.dataset({"id": ids}, numbers % 2)),
):
    try:
        attempt()
    except ValueError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_past_the_limits_the_refusal_needs_little_memory_or_time():
    run = subprocess.run([sys.executable, "-c", PAST_THE_LIMITS], capture_output=True, text=True)
    expected = ["limit is 1,000,000,000"] + ["limit is 2,000"] * 2 + ["allows 5,000"] * 2
    assert run.returncode == 0, run.stderr
    for limit, message in zip(expected, run.stdout.splitlines(), strict=True):
        assert limit in message
