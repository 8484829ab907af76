"""Small studies and data sets for the tests of ``puretree.study``."""

import numpy as np

import puretree as pt
from puretree.study.comparison import Comparison
from puretree.study.results import Cell, Settings
from puretree.study.runs import Run

_RNG = np.random.default_rng(0)
_X = _RNG.integers(0, 5, (60, 3))
WEIGHTED_REGRESSION = pt.dataset(
    _X, _X[:, 0] + _RNG.random(60), weights=_RNG.integers(1, 4, 60), weight_kind="importance"
)
UNSORTED_CLASSES = pt.dataset(
    _X,
    np.array(["b", "c", "a"])[(_X[:, 0] // 2 + (_RNG.random(60) < 0.3)) % 3],
    classes=["b", "c", "a"],
    weights=_RNG.integers(1, 4, 60),
    weight_kind="importance",
)

SKEWED = pt.datasets.skewed(200, minority=0.3)
BINARY = pt.dataset(SKEWED.values, SKEWED.targets)
THREE_CLASSES = pt.datasets.waveform(90)
REGRESSION = pt.dataset(SKEWED.values[:, 1:], np.exp(SKEWED.values[:, 0]))


def run_small_study(criteria, datasets, **options):
    return pt.study.compare(criteria, datasets, **{"folds": 3, "repeats": 1} | options)


def run_shallow_study(criteria, datasets, **options):
    return run_small_study(criteria, datasets, **{"max_depth": 2} | options)


def get_column(study, key):
    return [record[key] for record in study.records()]


def make_comparison(scores, criteria="abcdefghijklmnop", higher_is_better=True):
    """A study of the metric "m", from ``scores[data set, criterion]`` or ``[..., fold]``."""
    cells = []
    for index, row in enumerate(np.atleast_3d(np.asarray(scores, dtype=float)).tolist()):
        for criterion, fold_scores in zip(criteria, row, strict=False):
            runs = (Run(0, fold, 0, (("m", score),)) for fold, score in enumerate(fold_scores))
            cells.append(Cell(f"d{index}", criterion, tuple(runs)))
    return Comparison(tuple(cells), (("m", higher_is_better),), Settings("cart", (), 10, 1, 0, ()))


def make_noisy_scores(dataset_count, offsets, seed=0):
    """Uniform scores with a column for each of ``offsets``."""
    return np.random.default_rng(seed).random((dataset_count, len(offsets))) + offsets
