import subprocess
import sys
from itertools import product

import numpy as np
import pytest

import puretree as pt
from puretree import datasets


def sort_rows(data):
    return sorted(np.column_stack([data.values, data.targets]).tolist())


def collect_boards(data, winning_class):
    """Each row as the initials of its levels, and whether its class is ``winning_class``."""
    boards = set()
    for row, target in zip(data.values, data.targets, strict=True):
        cells = zip(data.schema.columns, row, strict=True)
        initials = tuple(column.levels[int(code)][0] for column, code in cells)
        boards.add((initials, data.classes[target] == winning_class))
    return boards


def test_examples_import_no_slow_dependency():
    code = (
        "import sys, puretree as pt; pt.datasets.pets(); pt.datasets.weather();"
        "print({'sklearn', 'pandas', 'narwhals', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("data", "column", "gain"),
    [
        (datasets.pets(), "plays fetch", 0.2361223480),
        (datasets.pets(), "grumpy", 0.1280852789),
        (datasets.pets(), "food", 0.6384600666),
        (datasets.weather(), "outlook", 0.2467498198),
        (datasets.weather(), "temperature", 0.0292225657),
        (datasets.weather(), "humidity", 0.1518355014),
        (datasets.weather(), "windy", 0.0481270304),
    ],
)
def test_examples_have_known_information_gains(data, column, gain):
    table = np.zeros((3, 2))
    np.add.at(table, (data.column(column).astype(int), data.targets), 1)
    assert pt.gain(pt.entropy)(table) == pytest.approx(gain)


def test_pets_tree_misclassifies_only_third_test_row():
    test_data = datasets.pets_test()
    predictions = pt.predict(pt.id3(datasets.pets()), test_data)
    is_correct = predictions == np.array(test_data.classes)[test_data.targets]
    assert is_correct.tolist() == [True, True, False, True, True]


def test_monks_has_published_positive_counts():
    assert [datasets.monks(problem).targets.sum() for problem in (1, 2, 3)] == [216, 142, 228]
    is_flipped = datasets.monks(3, noise=0.05).targets != datasets.monks(3).targets
    assert 0.02 < is_flipped.mean() < 0.08


def test_enumerated_datasets_have_published_class_counts():
    assert np.bincount(datasets.tic_tac_toe().targets).tolist() == [332, 626]
    assert np.bincount(datasets.balance_scale().targets).tolist() == [288, 49, 288]


def test_enumerated_datasets_equal_published_files(shared):
    published = pt.read(shared / "data/balance-scale.arff")
    assert published.classes == ("L", "B", "R")
    assert sort_rows(datasets.balance_scale()) == sort_rows(published)

    published = pt.read(shared / "data/tic-tac-toe.arff")
    assert collect_boards(datasets.tic_tac_toe(), "yes") == collect_boards(published, "positive")


def test_led_has_published_bayes_error_and_noise():
    clean = datasets.led(5000, noise=0)
    noisy = datasets.led(5000)
    digits = np.unique(clean.values, axis=0)
    distance = (np.array(list(product((0, 1), repeat=7)))[:, None] != digits).sum(axis=-1)
    likelihood = 0.1**distance * 0.9 ** (7 - distance)
    assert 1 - likelihood.max(axis=1).sum() / 10 == pytest.approx(0.25997752)
    assert (clean.values != noisy.values).mean() == pytest.approx(0.1, abs=0.005)


def test_waveform_has_published_bayes_error():
    data = datasets.waveform(5000)
    a, b, c = (np.maximum(6 - np.abs(np.arange(1, 22) - peak), 0) for peak in (11, 15, 7))
    fraction = np.linspace(0.01, 0.99, 50)[:, None]
    means = np.array([fraction * u + (1 - fraction) * v for u, v in ((a, b), (a, c), (b, c))])
    density = np.exp(np.einsum("rx,csx->rcs", data.values, means) - (means**2).sum(axis=-1) / 2)
    error = (density.sum(axis=-1).argmax(axis=1) != data.targets).mean()
    assert error == pytest.approx(0.14, abs=0.015)


def test_parity_and_skewed_match_their_definitions():
    data = datasets.parity(bits=2, irrelevant=1)
    assert (data.targets == (data.column("x0") != data.column("x1"))).all()
    data = datasets.skewed(4000, minority=0.1)
    assert data.targets.sum() == 400
    assert data.values[data.targets == 1].mean(axis=0) == pytest.approx(
        [1.5] * 3 + [0] * 5, abs=0.2
    )


@pytest.mark.parametrize(
    "generate", [datasets.led, datasets.waveform, datasets.parity, datasets.skewed]
)
def test_seed_determines_rows(generate):
    assert generate(50, seed=1) == generate(50, seed=1) != generate(50, seed=2)


def test_suite_has_expected_tasks_and_is_deterministic():
    for task, dataset_count in (("classification", 13), ("regression", 4)):
        suite = datasets.suite(task)
        assert [data.schema.task for data in suite.values()] == [task] * dataset_count
        assert suite == datasets.suite(task)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: datasets.monks(4), "problem must be .*; got 4"),
        (lambda: datasets.led(0), "rows must be .*; got 0"),
        (lambda: datasets.led(noise=10), "noise must be .*; got 10"),
        (lambda: datasets.suite("ranking"), "task must be .*; got 'ranking'"),
        (lambda: datasets.waveform(seed=-1), "seed must be .*; got -1"),
    ],
)
def test_invalid_argument_error_names_argument_and_value(call, message):
    with pytest.raises(pt.ArgumentError, match=message):
        call()
