"""The conclusions and caveats of a study's summary."""

from functools import partial

import pytest
from studies import make_comparison, make_noisy_scores, run_shallow_study

import puretree as pt


def test_summary_states_the_direction_of_a_significant_difference():
    scores = make_noisy_scores(12, [0, 5, 0])
    assert (
        "b has significantly better m than a (p = 0.0015) and c (p = 0.0015)"
        in make_comparison(scores).summary()
    )
    assert "no other difference is significant" in make_comparison(scores).summary()
    assert (
        "a has significantly better m than b"
        in make_comparison(scores, higher_is_better=False).summary()
    )


def test_summary_states_the_number_of_datasets_required():
    summary = make_comparison(make_noisy_scores(5, [0, 5])).summary()
    assert "the difference in m is not significant" in summary
    assert "at least 6 data sets" in summary
    assert (
        "b has significantly better m than a"
        in make_comparison(make_noisy_scores(6, [0, 5])).summary()
    )
    assert (
        "no pairwise difference is significant"
        in make_comparison(make_noisy_scores(5, [0, 5, 10])).summary()
    )


def test_summary_of_one_dataset_uses_the_corrected_t_test():
    study = make_comparison(make_noisy_scores(10, [0, 2]).T[None])
    assert "On the data set d0, b has significantly better m than a" in study.summary()
    assert "corrected t-test" in study.summary()
    assert "No significance test was run" in study.select(criteria="a").summary()
    with pytest.raises(ValueError, match="two data sets"):
        study.plot()


def test_false_positive_rate_is_at_most_alpha():
    analyses = (
        make_comparison(make_noisy_scores(10, [0] * 3, seed)).analyse(alpha=0.1)
        for seed in range(150)
    )
    false_positive_count = sum(any(pair.shown for pair in analysis.pairs) for analysis in analyses)
    assert 0 < false_positive_count <= 15


def test_summary_counts_folds_that_are_undefined_for_all_criteria():
    study = run_shallow_study([pt.gini, pt.entropy], pt.datasets.weather(), folds=7)
    assert "excluded: 2 of 7 on data 1." in study.summary("auc")


@pytest.mark.parametrize("algorithm", ["c45", pt.c45, partial(pt.c45, confidence=0.1)])
def test_reports_state_that_c45_uses_the_ratio(algorithm):
    run = partial(pt.study.compare, ["gini", "entropy"], pt.datasets.pets(), folds=2, repeats=1)
    study = run(algorithm=algorithm)
    for text in (str(study), study.to_markdown(), study.to_latex()):
        assert "gini for ratio(gini)" in " ".join(text.split())
    assert "ratio" not in str(run())
    assert "ratio" not in str(run(algorithm=algorithm, select=lambda proposals: proposals.score))
