"""The arguments of ``pt.cart``. ``tests/prune`` covers its pruning."""

import math

import pytest

import puretree as pt


@pytest.mark.parametrize("alpha", [-1, math.nan, True, "auto"])
def test_cart_rejects_invalid_alpha(alpha):
    with pytest.raises(pt.ArgumentError, match=r"alpha must be a number >= 0.*alpha='cv'"):
        pt.cart(pt.datasets.pets(), alpha=alpha)


def test_cart_prunes_to_root_at_infinite_alpha():
    assert pt.size(pt.cart(pt.datasets.pets(), alpha=math.inf)) == 1
