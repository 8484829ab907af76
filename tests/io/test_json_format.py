import copy
import json
import math
from pathlib import Path

import numpy as np
import pytest
from attrs import evolve
from example_trees import (
    copy_without_nodes,
    dump_fields,
    make_chain_tree,
    make_tree_with_every_feature,
)
from hypothesis import given, settings
from hypothesis import strategies as st

import puretree as pt

FIXTURES = Path(__file__).parents[1] / "fixtures"
VERSION_1 = (FIXTURES / "tree-version-1.json").read_text()
VERSION_2 = (FIXTURES / "tree-version-2.json").read_text()
REGRESSION_DATA = pt.strategies.datasets(task="regression", max_rows=12)
ANY_TREE = st.one_of(
    *(pt.strategies.trees(criterion) for criterion in (None, pt.chi_square)),
    *(
        pt.strategies.trees(criterion, data=REGRESSION_DATA)
        for criterion in (None, pt.poisson, pt.absolute_error)
    ),
)


def test_from_json_reads_version_1():
    tree = pt.from_json(VERSION_1)
    assert dump_fields(tree) == dump_fields(make_tree_with_every_feature())
    rows = {"size": [1.0, 1.0], "when": [0, 0], "kind": ["猫", "猫"]}
    assert pt.predict(tree, rows).tolist() == ["1", "1"]


def test_to_json_writes_version_2_as_strict_ascii():
    text = pt.to_json(pt.from_json(VERSION_1))
    assert text == VERSION_2
    assert text.isascii()
    json.loads(text, parse_constant=pytest.fail)


@settings(max_examples=settings().max_examples // 3)
@given(ANY_TREE)
def test_round_trip_preserves_every_field(tree):
    assert pt.to_json(copy_without_nodes(tree)) == pt.to_json(evolve(tree))
    assert dump_fields(pt.from_json(pt.to_json(tree))) == dump_fields(tree)


@given(
    st.lists(
        st.text() | st.integers() | st.floats(allow_nan=False) | st.booleans(),
        min_size=1,
        unique=True,
    )
)
def test_round_trip_preserves_label_types(labels):
    schema = pt.Schema((pt.Column("\ud800", tuple(labels)),), tuple(labels))
    tree = pt.Tree(pt.Leaf(1.0, (1.0,) * len(labels), math.nan, math.inf), schema)
    assert dump_fields(pt.from_json(pt.to_json(tree))) == dump_fields(tree)


def test_to_json_converts_numpy_scalars():
    leaf = pt.Leaf(np.float32(1), (np.int64(1),))
    root = pt.Fork(pt.Threshold("x", np.float32("inf"), np.int64(1)), (leaf, leaf), 2, (2,))
    tree = pt.Tree(root, pt.Schema((pt.Column("x"),), (np.int64(7),)))
    assert pt.from_json(pt.to_json(tree)) == tree


def test_to_json_gives_same_text_from_arrays_and_from_nodes():
    tree = copy_without_nodes(make_tree_with_every_feature())
    assert pt.to_json(tree) == VERSION_2
    assert not tree.has_nodes


def test_to_json_keeps_integers_of_tree_built_by_hand():
    tree = pt.Tree(pt.Leaf(2, (2,)), pt.Schema((pt.Column("x"),), ("a",)))
    assert '"weight": 2, "value": [2]' in pt.to_json(tree)


def test_round_trip_has_no_depth_limit():
    tree = make_chain_tree(10_000)
    assert pt.from_json(pt.to_json(tree)) == tree


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_from_json_reads_reformatted_and_reencoded_file(encoding):
    text = json.dumps(json.loads(VERSION_1), indent=1, sort_keys=True, ensure_ascii=False)
    content = text.replace("\n", "\r\n").replace('"weight": 2.0', '"weight": 2').encode(encoding)
    assert pt.from_json(content) == pt.from_json("\ufeff" + text) == make_tree_with_every_feature()


def test_from_json_rejects_every_truncation():
    for length in range(len(VERSION_1.rstrip())):
        with pytest.raises(ValueError, match="truncated"):
            pt.from_json(VERSION_1[:length])


def edit_document(path, value, document=None):
    """A copy with ``value`` at ``path``, or without that item if ``value`` is ``...``."""
    document = copy.deepcopy(document) or json.loads(VERSION_1)
    container = document
    for key in path[:-1]:
        container = container[key]
    if value is ...:
        del container[path[-1]]
    else:
        container[path[-1]] = value
    return document


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["version"], 3, "version 3.*Upgrade"),
        (["version"], True, "version: expected 1 to 2, found true"),
        (["loss_name"], "hinge", "loss_name: expected squared_error or absolute_error"),
        (["nodes", 2, "score"], 1.0, "item 2: the field 'score' is unknown"),
        (["nodes", 2, "prediction"], 1.0, "item 2: the field 'loss' is absent"),
        (["format"], ..., "not a saved tree"),
        (["nodes"], [], "short of a complete tree"),
        (["nodes", -1], ..., "short of a complete tree"),
        (["nodes", 0, "split"], None, "item 1 comes after the end"),
        (["nodes", 0, "children"], [0, 0], "item 0: the field 'children' is unknown"),
        (["nodes", 2, "weight"], ..., "item 2: the field 'weight' is absent"),
        (["nodes", 2, "weight"], math.nan, "weight: expected a number, found NaN"),
        (["nodes", 2, "weight"], 10**400, "weight: expected a number"),
        (["nodes", 2, "weight"], -1, "weight"),
        (["nodes", 2, "value"], [1.0], "3 classes"),
        (["nodes", 2, "value"], [0, 0, 0], "add up to 0"),
        (["nodes", 0, "split", "kind"], "oblique", "oblique"),
        (["nodes", 0, "split", "column"], "other", "not a column"),
        (["nodes", 0, "split", "column"], "kind", "nominal"),
        (["nodes", 0, "split", "missing"], 2, "missing=2"),
        (["nodes", 0, "split", "threshold"], {"float": "nan"}, "threshold"),
        (["nodes", 1, "split", "levels", 0], "dog", "not a level"),
        (["columns", 1, "name"], "size", "same name"),
        (["classes"], None, "no classes"),
    ],
)
def test_from_json_reports_location_of_damage(path, value, message):
    with pytest.raises(ValueError, match=message):
        pt.from_json(json.dumps(edit_document(path, value)))


@pytest.mark.parametrize(
    "text", ["[" * 200_000, '{"a":' * 200_000, "9" * 5_000, b"\xff\xfe\xff", "t.json"], ids=len
)
def test_from_json_rejects_text_that_is_not_json(text):
    with pytest.raises(ValueError, match="JSON"):
        pt.from_json(text)


def test_json_functions_reject_invalid_arguments():
    with pytest.raises(TypeError, match="read_bytes"):
        pt.from_json(Path("tree.json"))
    with pytest.raises(TypeError, match="tree must be a Tree"):
        pt.to_json("tree")
    with pytest.raises(ValueError, match="malformed"):
        pt.to_json(evolve(make_tree_with_every_feature(), root=pt.Leaf(1.0, 1.0)))


def iter_items(value, path=()):
    """The path and the value of dump_fields nested in a JSON value."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key), item
            yield from iter_items(item, (*path, key))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("float"), inner),
    max_leaves=4,
)
EXTREMES = st.sampled_from([0, -1, 1e308, -1e308, 5e-324, {"float": "inf"}, {"float": "nan"}, ...])
REGRESSION_TEXTS = [
    pt.to_json(pt.reference.grow(pt.dataset([[1], [2], [None]], [0.5, 1.5, 4.0]), criterion))
    for criterion in (pt.variance, pt.poisson, pt.absolute_error)
]


@pytest.mark.filterwarnings("error")
@given(st.sampled_from([VERSION_1, VERSION_2, *REGRESSION_TEXTS]), st.integers(1, 3), st.data())
def test_from_json_rejects_edited_file_or_returns_usable_tree(text, edit_count, data):
    document = json.loads(text)
    for _ in range(edit_count):
        paths, values = zip(*iter_items(document), strict=True)
        value = data.draw(JSON | EXTREMES | st.sampled_from(values))
        document = edit_document(data.draw(st.sampled_from(paths)), value, document)
    try:
        tree = pt.from_json(json.dumps(document))
    except ValueError as error:
        assert "saved" in str(error)  # noqa: PT017 - either outcome is allowed
        return
    assert dump_fields(pt.from_json(pt.to_json(tree))) == dump_fields(tree)
    assert len(pt.predict(tree, [[None] * len(tree.schema.columns)])) == 1
    for export in (str, pt.to_rules, pt.to_dot, pt.show.to_html):
        assert export(tree)
