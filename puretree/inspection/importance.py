"""Feature importance by mean decrease in impurity."""

import numpy as np

from ..prune.risks import compute_risks
from ..tree import Tree, validate_tree


def importances(tree: Tree) -> dict[str, float]:
    """Compute each column's fraction of the total decrease in weighted impurity.

    The impurity is the one that the nodes record. In a tree grown by a ``pt.score``, a split counts
    its node's weight times its score. The measure reads only training rows, and so favours columns
    with many distinct values.

    Returns:
        The importances by column name, in column order. Their absolute values add up to 1, unless
        no split changes the impurity and all are 0.

    Examples:
        >>> data = pt.dataset({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}, list("xxyy"))
        >>> pt.importances(pt.grow(data))
        {'a': 1.0, 'b': 0.0}
    """
    names = validate_tree(tree).schema.names
    reductions = compute_risks(tree, "impurity").reduction
    decreases = np.bincount(tree.arrays.column, reductions, len(names))
    fractions = decreases / (np.abs(decreases).sum() or 1.0)
    return dict(zip(names, fractions.tolist(), strict=True))
