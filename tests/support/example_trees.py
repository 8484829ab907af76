"""Trees built by hand, for the tests of printing, plotting and serialization."""

import math

from attrs import astuple

import puretree as pt
from puretree.nodes import list_records

SPECIAL_CHARACTERS = '年齢 R&D <b>5</b> "$x^$" \\N &amp;'


def make_chain_tree(depth):
    """A tree in which each fork separates one row of alternating classes."""
    node = pt.Leaf(1.0, (1.0, 0.0))
    for x in range(1, depth + 1):
        leaf = pt.Leaf(1.0, (1.0 - x % 2, float(x % 2)))
        counts = (node.value[0] + leaf.value[0], node.value[1] + leaf.value[1])
        node = pt.Fork(pt.Threshold("x", x - 0.5, 0, 0.5), (node, leaf), x + 1.0, counts, 0.5)
    return pt.Tree(node, pt.Schema((pt.Column("x"),), ("even", "odd")))


def make_tree_with_every_feature():
    """Each kind of split, label and column, and floats that JSON cannot represent."""
    levels = ("猫", 2**70, 2.5, True, -math.inf)
    columns = (
        pt.Column("size", has_missing=True),
        pt.Column("when", time=True),
        pt.Column("kind", levels),
    )
    pure = pt.Leaf(0.1, (0.1, 0.0, 0.0), -0.0)
    mixed = pt.Leaf(2.0, (0.0, 1.0, 1.0), 1 / 3)

    def make_fork(split, *children):
        values = [child.value for child in children if child.weight]
        counts = tuple(map(sum, zip(*values, strict=True)))
        return pt.Fork(split, children, sum(counts), counts, 5e-324)

    empty = pt.Leaf(0.0, (0.2, 2.0, 2.0))
    root = make_fork(
        pt.Threshold("size", math.inf, 1),
        make_fork(pt.Multiway("kind", levels), pure, mixed, empty, pure, mixed),
        make_fork(
            pt.Threshold("when", 1700000000.25, None, 0.125),
            make_fork(pt.Subset("kind", ((2.5, -math.inf), (True,)), 0), pure, mixed),
            make_fork(pt.OneVsRest("kind", 2**70, 1), mixed, pure),
        ),
    )
    return pt.Tree(root, pt.Schema(columns, ("1", 1, 2.0), "label"), impurity_name="mine")


def dump_fields(tree):
    """Every field, as text that distinguishes 1 from 1.0 and True, and 0.0 from -0.0."""
    records = [
        (split and astuple(split), type(split), other_fields)
        for split, *other_fields in list_records(tree.root)
    ]
    names = tree.impurity_name, tree.score_name, tree.loss_name, tree.settings.get_saved_criterion()
    return repr((records, astuple(tree.schema), names, astuple(tree.settings)[1:]))


def copy_without_nodes(tree):
    """The same tree, stored only as arrays."""
    return tree.replace_arrays(tree.arrays)
