"""Split criteria: their types, the decorators that create them, and the published ones.

An *impurity* measures one node, and a *score* measures a split. A *declaration* is a property of
a criterion, stated by its author, on which an optimisation may rely. A *case* is the input from
which one value of a criterion is computed, and a *batch* is an array of cases.

In the formulas, ``p`` is a node's class probabilities, ``n`` its class counts, ``N`` their sum and
``k`` the number of classes. ``table`` has the class counts of each branch. X is the branch and Y
the class of a random row.
"""

from .registry import CATALOGUE, named

__all__ = ["CATALOGUE", "named"]
