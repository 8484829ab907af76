"""The exports that need escaping: DOT and HTML."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from attrs import evolve
from example_trees import SPECIAL_CHARACTERS, make_chain_tree, make_tree_with_every_feature

import puretree as pt
from puretree.reference import grow


def make_tree_with_markup_in_names():
    tree = grow(pt.dataset({SPECIAL_CHARACTERS: ["<i>", 'a"\\']}, ["<script>", "\\"]))
    return evolve(tree, impurity_name="<u>", schema=evolve(tree.schema, target="<hr>"))


def make_wide_tree():
    levels = tuple(map(str, range(2_000)))
    root = pt.Fork(pt.Multiway("id", levels), (pt.Leaf(1.0, 0.5),) * 2_000, 2_000.0, 0.5)
    return pt.Tree(root, pt.Schema((pt.Column("id", levels),)))


def parse_html(tree):
    return ElementTree.fromstring(tree._repr_html_().replace("<details open>", "<details>"))


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_to_dot_escapes_names():
    dot = pt.to_dot(make_tree_with_markup_in_names())
    assert "年齢 R&amp;D &lt;b&gt;" in dot
    process = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True, check=True)
    svg = ElementTree.fromstring(process.stdout)
    texts = [element.text.strip() for element in svg.findall(".//{*}text")]
    assert SPECIAL_CHARACTERS in " ".join(texts)
    assert {"<i>", 'a"\\', "<script>", "\\", "<u> 0.5"} <= set(texts)


def test_to_dot_labels_matching_branch_yes():
    dot = pt.to_dot(grow(pt.datasets.pets(), branching="one-vs-rest", max_depth=1))
    assert '0 [label="food = cat food' in dot
    assert re.search(r'2 \[label="cat\\ngini 0\\nweight 6.*\n0 -> 2 \[label=" yes"', dot)


def test_to_html_escapes_names():
    document = parse_html(make_tree_with_markup_in_names())
    tags = {element.tag for element in document.iter()}
    assert tags == {"div", "style", "details", "summary", "span", "small"}
    assert f"{SPECIAL_CHARACTERS} = <i> -> <script>" in "".join(document.itertext())


def test_to_html_nests_elements_as_nodes():
    def get_structure(element):
        return tuple(get_structure(child) for child in element if child.tag in ("details", "div"))

    tree = make_tree_with_every_feature()
    expected = pt.fold(tree, lambda _: (), lambda _, children: children)
    assert get_structure(parse_html(tree)) == (expected,)


@pytest.mark.parametrize("make_tree", [lambda: make_chain_tree(10_000), make_wide_tree])
def test_to_html_counts_hidden_nodes(make_tree):
    tree = make_tree()
    document = parse_html(tree)
    hidden_counts = [int(re.sub(r"\D", "", notice.text)) for notice in document.iter("em")]
    assert len(list(document.iter("small"))) + sum(hidden_counts) == pt.size(tree)
    assert hidden_counts
