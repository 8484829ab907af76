"""Property-based testing of split criteria.

A *law* is a property that a criterion may have, such as concavity. ``check`` searches for a small
table of class counts that violates each law, and ``disagree`` for two splits that two criteria
rank in opposite order. ``NAMES`` lists the laws.
"""

from .checker import assert_laws, check, table
from .definitions import NAMES
from .disagreement import Disagreement, disagree
from .report import Finding, Report

__all__ = [
    "NAMES",
    "Disagreement",
    "Finding",
    "Report",
    "assert_laws",
    "check",
    "disagree",
    "table",
]
