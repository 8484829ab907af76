"""The constants of C4.5 as Weka's J48 has them, for the reference and the fast code alike."""

EPSILON = 1e-6
"""Gains, weights and error estimates that differ by less are equal."""

MIN_BRANCH_FRACTION = 0.1
"""Each branch of a threshold needs this fraction of the known weight per class."""

MIN_BRANCH_WEIGHT_CAP = 25.0
"""The upper limit on the weight that ``MIN_BRANCH_FRACTION`` requires."""

MANY_LEVELS_FRACTION = 0.3
"""A column with this many levels per training row is excluded from the average gain."""

AVERAGE_GAIN_TOLERANCE = 1e-3
"""How far below the average a column's gain may be."""

COLLAPSE_TOLERANCE = 1e-3
"""A subtree collapses unless it reduces the misclassified training weight by more than this."""

PRUNING_TOLERANCE = 0.1 + EPSILON
"""A smaller tree is preferred if it adds fewer estimated errors than this."""
