"""The strategies respect their options, and generate the documented kinds of example."""

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings

import puretree as pt
from puretree.strategies import datasets, distributions, tables, trees

few_examples = settings(max_examples=25)


@few_examples
@given(distributions(max_classes=3), tables(min_branches=3, max_classes=2, max_count=5))
def test_distributions_and_tables_respect_bounds(p, table):
    assert p.sum() == pytest.approx(1)
    assert len(p) in (2, 3)
    assert table.shape in ((3, 2), (4, 2))
    assert table.any(axis=1).all()
    assert 0 <= table.min() <= table.max() <= 5


@few_examples
@given(datasets(task="regression", min_rows=3, nominal=False, weights="none", missing=False))
def test_datasets_respects_options(data):
    assert len(data) >= 3
    assert data == pt.dataset(data.values, data.targets, task="regression")
    assert not np.isnan(data.values).any()


@pytest.mark.parametrize(
    ("strategy", "predicate"),
    [
        (datasets(), lambda data: np.isnan(data.values).any() and (data.weights % 1).any()),
        (datasets(), lambda data: len({column.nominal for column in data.schema.columns}) == 2),
        (tables(), lambda table: table.max() > 100 and not table.all()),
        (trees(), lambda tree: pt.depth(tree) > 2),
    ],
)
def test_strategies_generate_varied_examples(strategy, predicate):
    assert predicate(find(strategy, predicate, settings=settings(phases=[Phase.generate])))


@pytest.mark.parametrize(
    "options", [{"task": "x"}, {"weights": True}, {"max_rows": 0}, {"numeric": 0, "nominal": 0}]
)
def test_datasets_rejects_invalid_options_before_drawing(options):
    with pytest.raises(pt.InputError, match=next(iter(options))):
        datasets(**options)
