"""Creating criteria from functions."""

from functools import partial

import numpy as np
import pytest

import puretree as pt


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pt.grow(pt.datasets.pets(), pt.tsallis), r"Call it, as in pt.tsallis\(q=1.5\)"),
        (lambda: pt.grow(pt.datasets.pets(), "gini"), "pt.criteria.named"),
        (lambda: pt.gain(lambda mean, variance: variance), "of='moments'"),
        (lambda: pt.impurity(lambda y: y.var(), of="targets"), r"called with \(y, weights\)"),
        (lambda: pt.score(lambda table, q: q), "parameters="),
        (lambda: pt.impurity(max, domain=2), "domain must be a Domain; got 2"),
    ],
)
def test_criterion_of_wrong_type_is_rejected_with_remedy(call, message):
    with pytest.raises(TypeError, match=message):
        call()


def test_impurity_names_partial_function_by_its_keywords():
    def power(p, q):
        return 1 - (p**q).sum(axis=-1)

    cubic = pt.impurity(partial(power, q=3))
    assert (cubic.name, cubic([0.5, 0.5])) == ("power(q=3)", 0.75)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tsallis_order": 2}, "tsallis_order requires concave=True"),
        ({"tsallis_order": 0, "concave": True}, "tsallis_order must be a finite number > 0; got 0"),
        ({"tsallis_order": 2, "concave": True, "of": "counts"}, "use of='shares'"),
        ({"linear_in_variance": True, "concave": True}, "use of='moments'"),
        ({"ignores_absent_classes": True, "of": "targets"}, "does not apply to of='targets'"),
        ({"leaf_value": pt.median}, "does not apply to of='shares'"),
        ({"leaf_value": np.median, "of": "targets"}, "decorated with pt.leaf_value"),
        ({"of": "probabilities"}, "of must be one of 'shares', .*; got 'probabilities'"),
        ({"concave": "no"}, "concave must be True or False; got 'no'"),
    ],
)
def test_impurity_rejects_invalid_option(options, message):
    with pytest.raises(pt.InputError, match=message):
        pt.impurity(**options)


def test_impurity_of_impurity_keeps_definition_and_replaces_declarations():
    poisson = pt.impurity(pt.poisson, of="moments")
    assert (poisson.name, poisson.concave, poisson.centred) == (
        "poisson",
        False,
        pt.poisson.centred,
    )
    assert pt.impurity(pt.absolute_error, of="targets").leaf_value is pt.median
    assert pt.impurity(pt.tsallis(3))([0.5, 0.5]) == 0.375


def test_inapplicable_option_is_an_argument_of_the_error():
    with pytest.raises(pt.InputError) as caught:
        pt.impurity(of="counts", linear_in_variance=True, concave=True)
    assert caught.value.format_message(lambda argument: f"<{argument.name}>") == (
        "<linear_in_variance> does not apply to <of>. Remove it, or use <of>."
    )
