"""A root's candidates, and the trees that ties allow."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import CRITERIA, OPTIONS

import puretree as pt
from puretree.builder.options import validate_options
from puretree.criteria.statistics import select_statistics
from puretree.inspection.candidates import find_tied_candidates
from puretree.reference.builder import compute_score, find_best_splits, is_splittable
from puretree.reference.candidates import enumerate_splits


@st.composite
def problems(draw, **size_limits):
    task = draw(st.sampled_from(list(CRITERIA)))
    data = draw(pt.strategies.datasets(task=task, **size_limits))
    return data, draw(st.sampled_from(CRITERIA[task])), draw(OPTIONS)


@given(problems())
def test_candidates_match_reference_splits_tables_and_scores(problem):
    data, criterion, options = problem
    options |= {"min_leaf": None, "min_score": None}
    validated = validate_options(data, criterion, **options)
    candidates = pt.candidates(data, criterion, **options)
    columns = data.schema.columns if is_splittable(data, validated, depth=0) else ()
    expected = [
        split
        for column in columns
        for split in enumerate_splits(data, column, validated)
        if compute_score(data, split, validated.impurity, validated) > -np.inf  # not rejected
    ]
    assert sorted(repr(candidate.split) for candidate in candidates) == sorted(map(repr, expected))
    for candidate in candidates:
        branches = data.assign_branches(candidate.split)
        table = select_statistics(data.schema).sum_branches(data.targets, data.weights, branches)
        np.testing.assert_allclose(candidate.table, table, atol=1e-9)
        assert candidate.missing == pytest.approx(data.weights[branches < 0].sum())
        score = compute_score(data, candidate.split, validated.impurity, validated)
        assert candidate.score == pytest.approx(score, abs=1e-9)
    assert (np.diff([candidate.score for candidate in candidates]) < 1e-7).all()
    if candidates:
        assert candidates[0].split == pt.grow(data, criterion, **options).root.split


def test_candidates_reports_tiny_targets_in_original_units():
    data = pt.dataset([[0], [0], [1]], [1e-110, 3e-110, 8e-110])
    expected = [[2, 2e-110, 1e-220], [1, 8e-110, 0]]
    np.testing.assert_allclose(pt.candidates(data)[0].table, expected)


@given(problems())
def test_find_tied_candidates_matches_reference(problem):
    data, criterion, options = problem
    validated = validate_options(data, criterion, **options)
    expected = []
    if is_splittable(data, validated, depth=0):
        expected = find_best_splits(data, validated.impurity, validated)
    tied_candidates = find_tied_candidates(data, criterion, **options)
    assert {candidate.split for candidate in tied_candidates} == set(expected)


@given(problems(max_rows=6, max_columns=2))
def test_tied_trees_are_distinct_and_include_tree_of_any_tie_rule(problem):
    data, criterion, options = problem
    trees = list(pt.tied_trees(data, criterion, **options | {"ties": "first"}))
    assert len(set(trees)) == len(trees)
    assert pt.grow(data, criterion, **options) in trees


def test_tied_trees_is_lazy():
    X = np.arange(200).repeat(5).reshape(-1, 5)
    assert pt.size(next(pt.tied_trees(pt.dataset(X, np.arange(200) // 2 % 2)))) == 199


def test_tied_trees_has_no_depth_limit():
    indices = np.arange(1_100)
    assert pt.depth(next(pt.tied_trees(pt.dataset(indices[:, None], indices % 2)))) == 1_099
