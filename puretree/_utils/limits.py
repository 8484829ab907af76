"""Limits on the size of the input."""

MAX_ROWS = 1_000_000_000  # the builder indexes the samples at one depth with 31 bits
MAX_CLASSES = 2_000
MAX_BRANCHES = 5_000  # levels of a column that is split multiway
MAX_TARGET = 1e150  # in absolute value; beyond this a variance overflows
MAX_TOTAL_WEIGHT = 1e305

# Up to this many levels in a node, every subset is evaluated. Above it the search is heuristic.
MAX_EXHAUSTIVE_LEVELS = 16
