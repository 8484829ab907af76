"""``pt.explain``: find a node's rows, and explain its split by its score or by C4.5's rules."""

from typing import Any, Literal

from attrs import evolve

from ..._utils.validation import check_choice, check_integer, is_integer
from ...criteria.base import Criterion
from ...criteria.statistics import select_statistics
from ...data import Dataset, check_dataset
from ...errors import Argument, ArgumentTypeError
from ...nodes import Address, Fork
from ...preprocessing import conform_dataset
from ...reference.numerics import rescale_targets
from ...show.conditions import Condition, format_premise, merge_condition
from ...show.explanation import Explanation
from ...show.node_text import NodeFormatter, make_branch_conditions
from ...tree import Tree, validate_tree
from ..audit import get_grown_criterion, resolve_options
from .c45 import configure_c45, explain_c45
from .derivation import summarize_for_display
from .scores import explain_scores

_MAX_PRINTED_ADDRESS_LENGTH = 20


def explain(
    tree: Tree,
    data: Dataset,
    criterion: Criterion | None = None,
    at: Address = (),
    *,
    top: int | None = 8,
    algorithm: Literal["c45"] | None = None,
    **options: Any,
) -> Explanation:
    """Show the calculation of the scores of one node's candidate splits.

    Args:
        tree: The tree.
        data: Its training rows. Columns and classes are matched by name.
        criterion: Any criterion of ``pt.grow``. The default is the one that grew the tree.
        at: The node's address: the child indices on the path from the root.
        top: The maximum number of candidates to show, or ``None`` for all. The tree's split has
            priority, then a few that tie for best, the best of each column, and the next best.
        algorithm: ``"c45"`` to show each column's proposal as ``pt.c45`` computes it.
        **options: Those of ``pt.grow``, with the defaults of ``pt.audit``; or with
            ``algorithm="c45"``, those of ``pt.c45``.

    Returns:
        A value to print, whose ``rivals`` are the candidates that it shows.

    Examples:
        >>> pets = pt.datasets.pets()
        >>> explanation = pt.explain(pt.id3(pets), pets, pt.entropy)
        >>> explanation.rivals[1].split.column, explanation.rivals[1].working
        ('plays fetch', ('0.9852 - 9/14 x 0.7642 - 5/14 x 0.7219 = 0.2361',))
    """
    validate_tree(tree)
    remedy = "Omit ", Argument("algorithm"), " for ID3 and CART."
    check_choice("algorithm", algorithm, ("c45", None), remedy=remedy)
    address = _check_address(at)
    if top is not None:
        top = check_integer("top", top, 1, remedy="Use None to show every candidate.")
    node = tree.at(address)
    data = conform_dataset(check_dataset(data), tree.schema)
    if algorithm == "c45":
        c45_search = configure_c45(data, criterion or get_grown_criterion(tree), options)
        validated = c45_search.options
    else:
        validated = resolve_options(tree, data, criterion, options)

    rows, title = _route_rows(tree, data, address)
    formatter = evolve(
        NodeFormatter.from_tree(tree),
        impurity_name=validated.impurity.name,
        score_name=validated.score_name,
    )
    heading = [
        f"{title}  {formatter.format_summary(summarize_for_display(rows, validated.impurity))}"
    ]
    if len(rows) == 0:
        return Explanation(tuple(heading), (), 0, "No row of the data reaches this node.")
    if select_statistics(rows.schema).is_pure(rows.targets):
        return Explanation(tuple(heading), (), 0, "The targets are all equal: nothing to split.")
    scaled_rows = rescale_targets(rows)
    if scaled_rows is not rows:
        heading.append("The targets are so small that below they are scaled up by a power of 2.")

    tree_split = node.split if isinstance(node, Fork) else None
    if algorithm == "c45":
        explanation = explain_c45(tree_split, scaled_rows, c45_search, top, formatter)
    else:
        explanation = explain_scores(tree_split, scaled_rows, validated, top, formatter)
    return evolve(explanation, heading=(*heading, *explanation.heading))


def _check_address(at: object) -> Address:
    if not (isinstance(at, tuple | list) and all(map(is_integer, at))):
        raise ArgumentTypeError("at", at, "a tuple of child indices, such as (0,) or (1, 0)")
    return tuple(at)


def _route_rows(tree: Tree, data: Dataset, address: Address) -> tuple[Dataset, str]:
    """The rows that reach the node at a valid ``address``, and a title with their conditions."""
    if not address:
        return data, "The root"
    node = tree.root
    conditions: dict[str, Condition] = {}  # by column
    for index in address:
        assert isinstance(node, Fork)
        conditions = merge_condition(conditions, make_branch_conditions(node, tree.schema)[index])
        data = data.divide(node.split)[index]
        node = node.children[index]
    is_short = len(address) <= _MAX_PRINTED_ADDRESS_LENGTH
    location = repr(address) if is_short else f"at depth {len(address):,}"
    return data, f"Node {location}, where {format_premise(conditions)}"
