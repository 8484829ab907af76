"""The two kinds of node, and their traversals. Nothing here has a depth limit."""

from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Any, ClassVar, TypeAlias, TypeVar

from attrs import NOTHING, field, fields, frozen

from .splits import Split

T = TypeVar("T")
Address: TypeAlias = tuple[int, ...]
"""The child indices that lead from the root to a node."""
Value: TypeAlias = tuple[float, ...] | float


def get_fields(instance: Any) -> dict[str, Any]:
    """The state of an attrs instance by field name, for pickling."""
    names = (attribute.name for attribute in fields(type(instance)))
    return {name: getattr(instance, name) for name in names}


def restore_fields(instance: Any, state: dict[str, Any]) -> None:
    """Unpickle a frozen instance. A field that an earlier release lacked takes its default."""
    for attribute in fields(type(instance)):
        value = state.get(attribute.name, attribute.default)
        if value is not NOTHING:
            object.__setattr__(instance, attribute.name, value)


@frozen(weakref_slot=False)
class Leaf:
    """A terminal node.

    Only ``weight``, ``value`` and ``prediction`` take part in equality, so two criteria that split
    alike grow equal trees.

    Attributes:
        weight: The total weight of the training rows that reach the node.
        value: The weight of each class, or the mean target. A leaf that no training row reaches
            has weight 0 and its parent's value.
        impurity: The impurity of those rows.
        variance: The variance of their targets; 0 in classification.
        prediction: The result of the criterion's leaf value, if it has one. It is then predicted
            instead of the mean.
        loss: The mean loss of ``prediction`` on the training rows.
    """

    weight: float
    value: Value
    impurity: float = field(default=0.0, eq=False)
    variance: float = field(default=0.0, eq=False, repr=False)
    prediction: float | None = None
    loss: float = field(default=0.0, eq=False, repr=False)

    children: ClassVar[tuple["Node", ...]] = ()
    score: ClassVar[None] = None

    __getstate__ = get_fields
    __setstate__ = restore_fields


@frozen(eq=False, repr=False, weakref_slot=False)
class Fork:
    """An internal node. After ``split`` and ``children`` it has the fields of a ``Leaf``.

    Attributes:
        split: The test on one column.
        children: A node for each branch of the split.
        score: The score of the split where the impurities do not determine it: under a
            ``pt.score``, or an impurity with a centred form. It takes no part in equality.
    """

    split: Split
    children: tuple["Node", ...]
    weight: float
    value: Value
    impurity: float = 0.0
    variance: float = 0.0
    prediction: float | None = None
    loss: float = 0.0
    score: float | None = None

    # The methods that attrs would generate are recursive, so these use a flat list of nodes.

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Fork):
            return NotImplemented
        return self is other or _list_equality_keys(self) == _list_equality_keys(other)

    def __hash__(self) -> int:
        return hash(tuple(_list_equality_keys(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return assemble, (list_records(self),)

    def __repr__(self) -> str:
        return (
            f"Fork({self.split!r}, <{len(self.children)} children>, weight={self.weight!r}, "
            f"value={self.value!r}, impurity={self.impurity!r})"
        )


Node: TypeAlias = Leaf | Fork
Record: TypeAlias = tuple[Any, ...]
"""A node without its children: its split, its child count, and then its other fields in order.

Pickles hold records and name ``assemble``, so neither can change.
"""

_get_leaf_fields = attrgetter(*(attribute.name for attribute in fields(Leaf)))


def iter_preorder(root: Node) -> Iterator[Node]:
    """Every node, each before its children, from left to right."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack += node.children[::-1]


def list_breadth_first(root: Node) -> list[Node]:
    """Every node in order of depth, which is the order of a tree's arrays."""
    nodes = [root]
    for node in nodes:
        nodes += node.children
    return nodes


def fold_nodes(
    root: Node, leaf: Callable[[Leaf], T], fork: Callable[[Fork, tuple[T, ...]], T]
) -> T:
    """Reduce a tree from the leaves up: ``fork`` gets a node and its children's results."""
    results: list[T] = []
    for node in reversed(list(iter_preorder(root))):
        if isinstance(node, Fork):
            results.append(fork(node, pop_children(results, len(node.children))))
        else:
            results.append(leaf(node))
    return results[0]


def list_records(root: Node) -> list[Record]:
    """The record of each node, in pre-order."""
    return [
        (node.split, len(node.children), *_get_leaf_fields(node), node.score)
        if isinstance(node, Fork)
        else (None, 0, *_get_leaf_fields(node))
        for node in iter_preorder(root)
    ]


def assemble(records: Iterable[Record]) -> Node:
    """The inverse of ``list_records``."""
    stack: list[Node] = []
    for split, child_count, *other_fields in reversed(list(records)):
        if split is None:
            stack.append(Leaf(*other_fields))
        else:
            stack.append(Fork(split, pop_children(stack, child_count), *other_fields))
    return stack[0]


def make_leaf(node: Node) -> Leaf:
    """The node without its split and children."""
    return Leaf(*_get_leaf_fields(node))


def make_fork(node: Node, split: Split, children: tuple[Node, ...]) -> Fork:
    """The node with this split and these children. A fork keeps its score."""
    return Fork(split, children, *_get_leaf_fields(node), node.score)  # type: ignore[call-arg]


def pop_children(stack: list[T], child_count: int) -> tuple[T, ...]:
    """Pop the items of a fork's children from a stack that is filled in reverse pre-order."""
    children = tuple(stack[: -child_count - 1 : -1])
    del stack[len(stack) - child_count :]
    return children


def _list_equality_keys(root: Node) -> list[tuple[object, ...]]:
    return [
        (getattr(node, "split", None), len(node.children), node.weight, node.value, node.prediction)
        for node in iter_preorder(root)
    ]
