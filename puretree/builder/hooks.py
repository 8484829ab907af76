"""The two replaceable stages of choosing a split.

``propose(candidates)`` gives each candidate a merit, and the best of each column becomes that
column's proposal. ``select(proposals)`` gives each proposal a merit, and the best of each node
becomes its split. A merit of ``-inf`` rejects, ``ties`` decides among equal merits, and the default
merit is the score. Like criteria, both are called on batches.
"""

from collections.abc import Callable
from typing import TypeAlias

from attrs import frozen
from numpy.typing import ArrayLike

from .._utils.arrays import Floats, Ints
from ..schema import Schema


@frozen(eq=False)
class Candidates:
    """The legal candidates of some columns at some nodes: the argument of ``propose``.

    Each array has an item for each candidate. Those of one column at one node are a *group*, in
    the order of ties. A multiway column's split of present against missing values is a group of
    its own, and so is each part of a group of over 8 million sums.

    No branch is empty, unless ``propose`` has a true attribute ``ignores_empty_branches``, which
    allows fewer and larger batches.

    Attributes:
        score: The criterion's score.
        table: ``[candidate, branch, class]``; for regression, the weight, mean and variance.
        sizes: The weight of each ``[candidate, branch]``.
        lower: The largest value below the threshold. It is NaN for a split by levels, and ``inf``
            for present against missing values.
        upper: The smallest value above it.
        column: The index of the column in the schema.
        weight: The weight of the node.
        missing: The weight of the node's rows that are in no branch, as they lack the value.
        starts: Group ``g`` is ``starts[g]:starts[g + 1]``. The last item is the candidate count.
        depth: The depth of the nodes.
        schema: The schema of the data.
    """

    score: Floats
    table: Floats
    sizes: Floats
    lower: Floats
    upper: Floats
    column: Ints
    weight: Floats
    missing: Floats
    starts: Ints
    depth: int
    schema: Schema


@frozen(eq=False)
class Proposals:
    """The proposal of each column at some nodes: the argument of ``select``.

    Attributes:
        score: The merit from ``propose`` of each ``[node, column]``; ``-inf`` if it has none.
        table: ``[node, column, branch, class]``, padded with empty branches.
        count: The number of legal candidates of each ``[node, column]``.
        missing: The weight of the rows that are in no branch, of each ``[node, column]``.
        weight: The weight of each node, as ``[node, 1]``.
        depth: The depth of the nodes.
        schema: The schema of the data.
    """

    score: Floats
    table: Floats
    count: Ints
    missing: Floats
    weight: Floats
    depth: int
    schema: Schema


Propose: TypeAlias = Callable[[Candidates], ArrayLike]
Select: TypeAlias = Callable[[Proposals], ArrayLike]
