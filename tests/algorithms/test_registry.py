"""The table of algorithms and their options."""

from functools import wraps

import pytest

import puretree as pt
from puretree.algorithms.registry import (
    ALGORITHMS,
    C45,
    CART,
    GROW,
    ID3,
    check_options,
    find_algorithm,
    get_algorithm,
)
from puretree.builder.options import OPTION_NAMES, SEARCH_OPTION_NAMES


def test_grow_takes_exactly_the_builder_options():
    assert tuple(GROW.defaults) == (*OPTION_NAMES, *SEARCH_OPTION_NAMES)


def test_algorithms_list_specific_options_and_overrides():
    id3_overrides = {"branching": "multiway", "missing": "fractional"}
    assert CART.specific_option_names == ("alpha", "cost", "folds", "seed")
    assert ID3.specific_option_names == GROW.specific_option_names == ()
    assert CART.grow_overrides == GROW.grow_overrides == {}
    assert ID3.grow_overrides == id3_overrides
    assert C45.grow_overrides == id3_overrides | {"min_leaf": 2}
    assert ID3.default_criterion is C45.default_criterion is pt.entropy
    assert CART.default_criterion is None


@pytest.mark.parametrize("name", ALGORITHMS)
def test_find_algorithm_matches_name_or_identical_function(name):
    function = getattr(pt, name)
    assert find_algorithm(name) is find_algorithm(function) is ALGORITHMS[name]
    assert find_algorithm(wraps(function)(lambda data: function(data))) is None


@pytest.mark.parametrize("value", ["c4.5", "grow", None, ["cart"]])
def test_get_algorithm_rejects_unknown_value(value):
    with pytest.raises(pt.ArgumentError, match="algorithm must be 'cart', 'id3', 'c45' or a"):
        get_algorithm(value)


def test_check_options_names_algorithm_that_takes_option():
    with pytest.raises(pt.InputTypeError, match="prune=False requires algorithm='c45'") as raised:
        check_options(GROW, {"max_depth": 1, "prune": False})
    assert raised.value.argument == "prune"


def test_check_options_suggests_similar_name():
    with pytest.raises(pt.InputTypeError, match=r"no option alfa=1\. Try alpha\."):
        check_options(CART, {"alfa": 1})
