"""``pt.plot``."""

import re
import subprocess
import sys

import numpy as np
import pytest
from example_trees import SPECIAL_CHARACTERS, make_chain_tree, make_tree_with_every_feature
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import puretree as pt
from puretree.reference import grow

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")


def get_texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def get_highlighted_indices(figure):
    return [index for index, box in enumerate(figure.axes[0].patches) if box.get_linewidth() > 2]


def is_inside(inner, outer):
    return outer.contains(*inner.min) and outer.contains(*inner.max)


def assert_no_overlaps(figure):
    """No two texts or boxes overlap, no text crosses a box's border, and all are in the axes."""
    renderer = FigureCanvasAgg(figure).get_renderer()
    (axes,) = figure.axes
    texts = [text.get_window_extent(renderer).padded(-0.5) for text in axes.texts]
    boxes = [patch.get_window_extent(renderer) for patch in axes.patches]
    for extents in (texts, boxes):
        assert all(extent.count_overlaps(extents) == 1 for extent in extents)
        assert all(is_inside(extent, axes.bbox) for extent in extents)
    for text in texts:
        assert text.count_overlaps(boxes) == any(is_inside(text, box) for box in boxes)


def test_plot_has_no_overlaps_with_forty_leaves():
    rng = np.random.default_rng(0)
    X = {
        "a long name for a column of numbers": [None, *rng.integers(0, 9, 79)],
        "w": rng.choice(["north-west", "s", "east by south-east"], 80),
        "z": rng.integers(0, 9, 80),
    }
    data = pt.dataset(X, rng.choice(["Iris-versicolor", "b", "c"], 80))
    tree = grow(data, missing="fractional", max_depth=8)
    assert len(pt.leaves(tree)) >= 40
    figure = pt.plot(tree, max_leaves=None)
    assert len(figure.axes[0].patches) == pt.size(tree)
    assert_no_overlaps(figure)


def test_plot_scales_tree_to_given_axes():
    figure = Figure(figsize=(6, 4), dpi=300)
    assert pt.plot(make_tree_with_every_feature(), ax=figure.add_subplot()) is figure
    assert_no_overlaps(figure)


@pytest.mark.parametrize(
    ("limits", "box_count"), [({}, 95), ({"max_depth": 2}, 5), ({"max_leaves": 1}, 1)]
)
def test_plot_truncates_large_tree_and_counts_hidden_nodes(limits, box_count):
    figure = pt.plot(make_chain_tree(10_000), **limits)
    assert len(figure.axes[0].patches) == box_count
    assert f"+ {20_001 - box_count:,} more nodes" in get_texts(figure)


def test_plot_highlights_decision_path_even_if_leaves_are_one_object():
    row = {"size": 1, "when": 0, "kind": True}
    assert get_highlighted_indices(pt.plot(make_tree_with_every_feature(), row=row)) == [0, 1, 5]
    assert get_highlighted_indices(pt.plot(make_tree_with_every_feature())) == []
    truncated = pt.plot(make_tree_with_every_feature(), row=row, max_leaves=3)
    assert len(get_highlighted_indices(truncated)) == 3
    assert "True" in get_texts(truncated)


@pytest.mark.parametrize(
    ("file_name", "signature"), [("t.svg", b"<?xml"), ("t.PNG", b"\x89PNG"), ("t.pdf", b"%PDF")]
)
def test_plot_writes_reproducible_file_without_parsing_mathtext(tmp_path, file_name, signature):
    tree = grow(pt.dataset({SPECIAL_CHARACTERS: [1, 2]}, ["$\\bad{$", "b"]))
    path = tmp_path / file_name
    figure = pt.plot(tree, path)
    first_content = path.read_bytes()
    pt.plot(tree, str(path))
    assert first_content.startswith(signature)
    assert path.read_bytes() == first_content
    assert SPECIAL_CHARACTERS in " ".join(get_texts(figure))
    assert list(tmp_path.iterdir()) == [path]
    assert not pyplot.get_fignums()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("path", "t.gif"),
        ("path", "absent/t.svg"),
        ("max_leaves", 0),
        ("max_depth", 1.5),
        ("font", "No Such Font"),
    ],
)
def test_plot_rejects_invalid_argument_before_making_figure(name, value):
    with pytest.raises(pt.ArgumentError, match=f"{name} must be .*{re.escape(repr(value))}"):
        pt.plot(make_chain_tree(1), **{name: value})
    assert not pyplot.get_fignums()


def test_only_plotting_imports_matplotlib_and_gives_install_command_without_it():
    program = """
import sys, puretree as pt
tree = pt.reference.grow(pt.datasets.pets())
str(tree), tree._repr_html_(), pt.to_dot(tree), pt.to_json(tree), pt.plot, pt.show.score_curve
assert not {"matplotlib", "numba"} & sys.modules.keys()
sys.modules["matplotlib"] = None
pt.plot(tree)"""
    process = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "pip install" in process.stderr.splitlines()[-1]
