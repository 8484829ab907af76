"""A tree: its nodes, and the schema that they refer to."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeGuard, TypeVar, cast

from attrs import field, fields, frozen

from ._utils.validation import check_instance
from .criteria.base import Score
from .criteria.leaf_values import Loss
from .criteria.registry import find_catalogue_name
from .errors import InputError
from .nodes import (
    Address,
    Fork,
    Leaf,
    Node,
    fold_nodes,
    iter_preorder,
    list_breadth_first,
    restore_fields,
)
from .schema import Schema
from .storage.array_validation import check_arrays
from .storage.arrays import TreeArrays, are_equal
from .storage.from_nodes import convert_to_arrays
from .storage.pickling import pack_arrays, unpack_arrays
from .storage.to_nodes import create_root
from .storage.topology import compute_depth

T = TypeVar("T")

PICKLE_FORMAT_VERSION = 1


@frozen
class SearchSettings:
    """The criterion that grew a tree, and the options that define a node's candidates.

    A saved tree holds no code, so its ``criterion`` is the name of a built-in one, or ``None``.
    """

    criterion: Score | str | None
    branching: str | None = None
    missing: str | None = None
    min_leaf: float | None = None

    def get_saved_criterion(self) -> str | None:
        criterion = self.criterion
        return find_catalogue_name(criterion) if isinstance(criterion, Score) else criterion

    def __reduce__(self) -> tuple[Any, ...]:
        criterion = self.get_saved_criterion()
        return SearchSettings, (criterion, self.branching, self.missing, self.min_leaf)


@frozen(eq=False)
class Tree:
    """A decision tree: an immutable value that can be compared, hashed, matched and pickled.

    Only ``root`` and ``schema`` take part in equality. A grown tree is stored as arrays, and
    creates its ``Leaf`` and ``Fork`` nodes when ``root`` is first read. A tree that is constructed
    from nodes converts them to arrays, and so validates them, when it is first used.

    Attributes:
        root: The root node.
        schema: The columns and classes to which the nodes refer.
        impurity_name: The label of the nodes' impurities in printed trees.
        score_name: The label of the forks' scores if a ``pt.score`` grew the tree, which then has
            no impurities; otherwise ``None``.
        loss_name: The loss that pruning measures in regression.
        settings: The defaults of ``pt.audit`` and ``pt.explain``.
    """

    root: Node
    schema: Schema
    impurity_name: str = field(default="impurity", eq=False, kw_only=True)
    score_name: str | None = field(default=None, eq=False, repr=False, kw_only=True)
    loss_name: Loss = field(default="squared_error", eq=False, repr=False, kw_only=True)
    settings: SearchSettings = field(
        default=SearchSettings(None), eq=False, repr=False, kw_only=True
    )

    @classmethod
    def from_arrays(
        cls, arrays: TreeArrays, schema: Schema, *, trusted: bool = False, **metadata: Any
    ) -> Self:
        """A tree that stores ``arrays``. ``metadata`` are the keyword fields.

        Unless they are ``trusted``, their indices are checked before a kernel first reads them.
        """
        tree = cls(cast(Node, None), schema, **metadata)
        object.__delattr__(tree, "root")
        object.__setattr__(tree, "arrays", arrays)
        if trusted:
            tree._cache[_check_arrays] = arrays
        return tree

    def replace_arrays(
        self,
        arrays: TreeArrays,
        reused_nodes: Mapping[int, Node] | None = None,
        *,
        trusted: bool = False,
        **metadata: Any,
    ) -> Self:
        """Like ``attrs.evolve``, but with new ``arrays`` instead of a new root.

        Given ``reused_nodes``, the new tree creates its nodes at once, and holds these objects at
        their breadth-first indices. ``trusted`` says that ``arrays`` are valid if this tree's are.
        """
        trusted = trusted and _check_arrays in self._cache
        metadata = self._get_metadata() | metadata
        tree = self.from_arrays(arrays, self.schema, trusted=trusted, **metadata)
        if reused_nodes:
            object.__setattr__(tree, "root", create_root(arrays, self.schema, reused_nodes))
        return tree

    @property
    def classes(self) -> tuple[Any, ...]:
        """The class labels in order; empty for regression."""
        return self.schema.classes or ()

    @cached_property
    def arrays(self) -> TreeArrays:
        """The nodes as read-only arrays. For a malformed tree this raises an ``InputError``."""
        return convert_to_arrays(self.root, self.schema)

    @property
    def has_nodes(self) -> bool:
        """Whether ``root`` has been given or created."""
        return self._is_set("root")

    def at(self, address: Address) -> Node:
        """The node that these child indices lead to from the root."""
        node = self.root
        for node_depth, branch in enumerate(address):
            if branch not in range(len(node.children)):
                raise InputError(
                    f"There is no node at {address!r}: the one at {address[:node_depth]!r} has "
                    f"{len(node.children)} children.",
                    "Give child indices, counted from 0.",
                )
            node = node.children[branch]
        return node

    def compute_once(self, function: Callable[["Tree"], T]) -> T:
        """``function(self)``, cached for the lifetime of this tree, and never pickled."""
        result: T | None = self._cache.get(function)
        if result is None:
            result = self._cache[function] = function(self)
        return result

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree) or type(other) is not type(self):
            return NotImplemented
        if self is other:
            return True
        if self.schema != other.schema:
            return False
        if self._is_well_formed() and other._is_well_formed():
            return are_equal(self.arrays, other.arrays)
        return self.root == other.root

    def __hash__(self) -> int:
        # A malformed tree can equal a well-formed one, so nodes and arrays must give the same key.
        if self._is_well_formed():
            weights = self.arrays.weight.tolist()
            column_indices = self.arrays.column[self.arrays.is_fork].tolist()
            columns = list(map(self.schema.names.__getitem__, column_indices))
        elif isinstance(self.root, Leaf | Fork):
            nodes = list_breadth_first(self.root)
            weights = [node.weight for node in nodes]
            columns = [
                getattr(node.split, "column", "") for node in nodes if isinstance(node, Fork)
            ]
        else:
            return hash((self.schema, self.root))
        return hash((self.schema, tuple(weights), tuple(columns)))

    def __copy__(self) -> Self:
        return self

    def __getstate__(self) -> dict[str, Any]:
        state = {"format_version": PICKLE_FORMAT_VERSION, "schema": self.schema}
        if self._is_well_formed():
            return state | self._get_metadata() | {"arrays": pack_arrays(self.arrays)}
        return state | self._get_metadata() | {"root": self.root}

    def __setstate__(self, state: dict[str, Any]) -> None:
        version = state.get("format_version", 0)  # release 0.1.0 wrote none
        if version > PICKLE_FORMAT_VERSION:
            raise InputError(
                f"This tree was pickled in format version {version}, and this puretree reads up "
                f"to {PICKLE_FORMAT_VERSION}.",
                "Upgrade puretree.",
            )
        restore_fields(self, state)
        if "root" not in state:
            object.__setattr__(self, "arrays", unpack_arrays(state.get("arrays")))
            get_checked_arrays(self)

    def __str__(self) -> str:
        from .show.text import to_text

        return to_text(self)

    def _repr_html_(self) -> str:
        from .show.notebook import to_html

        return to_html(self)

    if not TYPE_CHECKING:  # or a type checker would accept any misspelt attribute

        def __getattr__(self, name: str) -> Node:
            # Python calls this for a slot that is not set. A property would not do: attrs.evolve
            # and pattern matching need root to be a field.
            if name != "root" or not self._is_set("arrays"):
                return object.__getattribute__(self, name)
            object.__setattr__(self, "root", create_root(self.arrays, self.schema))
            return self.root

    @cached_property
    def _cache(self) -> dict[object, Any]:
        return {}

    def _get_metadata(self) -> dict[str, Any]:
        names = (attribute.name for attribute in fields(Tree) if attribute.kw_only)
        return {name: getattr(self, name) for name in names}

    def _is_set(self, slot: str) -> bool:
        try:
            object.__getattribute__(self, slot)
        except AttributeError:
            return False
        return True

    def _is_well_formed(self) -> bool:
        try:
            validate_tree(self)
        except InputError:
            return False
        return True


def fold(
    tree: Tree | Node, leaf: Callable[[Leaf], T], fork: Callable[[Fork, tuple[T, ...]], T]
) -> T:
    """Reduce a tree from the leaves up, at any depth.

    Args:
        tree: A tree, or the root of a subtree.
        leaf: Gives the result of a leaf.
        fork: Gives the result of a fork, from the fork and the results of its children.

    Examples:
        >>> tree = pt.grow(pt.datasets.pets())
        >>> pt.fold(tree, lambda leaf: leaf.weight, lambda fork, weights: max(weights))
        6.0
    """
    return fold_nodes(_get_root(tree), leaf, fork)


def size(tree: Tree | Node) -> int:
    """The number of nodes, forks and leaves together."""
    if _has_arrays(tree):
        return tree.arrays.node_count
    return len(list_breadth_first(_get_root(tree)))


def depth(tree: Tree | Node) -> int:
    """The number of splits on the longest path from the root to a leaf."""
    if _has_arrays(tree):
        return compute_depth(tree.arrays.child_count)
    return fold(tree, lambda _: 0, lambda _, child_depths: 1 + max(child_depths))


def leaves(tree: Tree | Node) -> tuple[Leaf, ...]:
    """The leaves, from left to right."""
    return tuple(node for node in iter_preorder(_get_root(tree)) if isinstance(node, Leaf))


def _has_arrays(tree: Tree | Node) -> TypeGuard[Tree]:
    return isinstance(tree, Tree) and tree._is_set("arrays")


def _get_root(tree: Tree | Node) -> Node:
    if isinstance(tree, Leaf | Fork):
        return tree
    return check_tree(tree).root


def check_tree(tree: object) -> Tree:
    """Require a ``Tree``."""
    return check_instance("tree", tree, Tree, "Grow one with pt.grow(data).")


def validate_tree(tree: object) -> Tree:
    """Require a ``Tree`` whose nodes are well formed and agree with its schema."""
    checked = check_tree(tree)
    _ = checked.arrays  # converting the nodes to arrays validates them
    return checked


def get_checked_arrays(tree: Tree) -> TreeArrays:
    """``tree.arrays``, after checking once that every index in them is in range."""
    return tree.compute_once(_check_arrays)


def _check_arrays(tree: Tree) -> TreeArrays:
    return check_arrays(tree.arrays, tree.schema)
