"""The critical-difference diagram."""

from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from studies import make_comparison, make_noisy_scores

from puretree.study.reports.diagram import find_rank_groups


def test_find_rank_groups_joins_exactly_the_pairs_within_the_critical_difference():
    analysis = make_comparison(make_noisy_scores(20, np.arange(7) * 0.4)).analyse()
    groups = find_rank_groups(analysis)
    assert len(groups) > 1
    for low, high in combinations(sorted(analysis.mean_ranks), 2):
        is_joined = any(start <= low and high <= stop for start, stop in groups)
        assert is_joined == (high - low < analysis.critical_difference)


@pytest.mark.parametrize("names", [["a", "b"], [f"<&$ criterion number {n} $" for n in range(13)]])
def test_plot_has_no_overlapping_or_clipped_text(names, tmp_path):
    figure = make_comparison(make_noisy_scores(3, np.arange(len(names))), names).plot(
        tmp_path / "ranks.svg"
    )
    ElementTree.parse(tmp_path / "ranks.svg")
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
