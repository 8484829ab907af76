"""``bias``."""

import numpy as np
import pytest

import puretree as pt
from puretree.study import bias


def test_bias_finds_that_gain_favours_many_levels_and_chaid_does_not():
    result = bias([pt.entropy, pt.criteria.named("chaid"), pt.criteria.named("twoing")], trials=150)
    gain = result.preferences[:3]
    chaid = result.preferences[3:]
    expected = [(preference.levels - 1) / (2 * 600 * np.log(2)) for preference in gain]
    assert [preference.score for preference in gain] == pytest.approx(expected, rel=0.25)
    assert gain[2].chosen > 0.7
    assert [preference.chosen for preference in chaid] == pytest.approx([1 / 3] * 3, abs=0.1)
    assert "twoing failed" in str(result)


def test_bias_divides_ties_equally_and_accepts_regression_criteria():
    result = bias([lambda p: 0 * p[..., 0], pt.variance], levels=(2, 12), rows=60, trials=60)
    assert [preference.chosen for preference in result.preferences[:2]] == [0.5, 0.5]
    assert result.preferences[3].chosen > 0.9  # P(chi-square(11) > chi-square(1)) = 0.98
    with pytest.raises(ValueError, match="two or more distinct"):
        bias(pt.gini, levels=(3, 3))
