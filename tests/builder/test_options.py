"""Validation of the options of ``pt.grow``."""

import inspect

import pytest

import puretree as pt
from puretree.builder.options import OPTION_NAMES, SEARCH_OPTION_NAMES


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"branching": "binary"}, "branching must be one of 'subset'.*got 'binary'"),
        ({"max_depth": -1}, "max_depth must be .*got -1.*Omit it for no limit"),
        ({"min_leaf": "2"}, "min_leaf must be .*got '2'"),
        ({"ties": "random"}, "ties must be .*integer seed; got 'random'"),
        ({"n_jobs": 0}, "n_jobs must be a non-zero integer; got 0"),
        ({"criterion": pt.variance}, "criterion variance is for regression"),
        ({"criterion": pt.renyi}, r"renyi\("),
        ({"propose": lambda candidates: None}, "propose returned a merit of NaN"),
        ({"select": lambda proposals: [1, 2]}, r"select returned \[1, 2\]"),
    ],
)
def test_invalid_option_error_names_argument_and_remedy(options, message):
    with pytest.raises(pt.InputError, match=message):
        pt.grow(pt.datasets.pets(), **options)


def test_option_names_match_the_signature_of_grow():
    parameters = inspect.signature(pt.grow).parameters
    assert tuple(parameters) == ("data", "criterion", *OPTION_NAMES, *SEARCH_OPTION_NAMES)
