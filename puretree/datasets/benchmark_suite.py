"""A benchmark suite for comparing criteria."""

from typing import Any, get_args

import numpy as np

from .._utils.extras import import_optional
from .._utils.validation import check_choice
from ..data import Dataset
from ..schema import Task
from .generators import balance_scale, led, monks, parity, skewed, tic_tac_toe, waveform


def suite(task: Task = "classification") -> dict[str, Dataset]:
    """Thirteen classification data sets or four regression data sets, by name.

    It needs scikit-learn, which supplies iris, wine, breast cancer, digits and diabetes.

    Args:
        task: ``"classification"`` or ``"regression"``.

    Examples:
        >>> pt.datasets.suite()["tic-tac-toe"]
        <Dataset: 958 rows, 0 numeric and 9 nominal columns; target 'x wins' (...2 classes)>
    """
    # Imported here because it loads the data frame library, which no other data set needs.
    from ..preprocessing import dataset

    check_choice("task", task, get_args(Task))
    bundled = import_optional("sklearn.datasets")

    def convert_bunch(bunch: Any) -> Dataset:
        classes = bunch.get("target_names")
        y = bunch.target if classes is None else np.asarray(classes)[bunch.target]
        return dataset(bunch.data, y, names=map(str, bunch.feature_names), task=task)

    if task == "regression":
        # The last two have noise of about a third of the signal's standard deviation.
        return {
            "diabetes": convert_bunch(bundled.load_diabetes(scaled=False)),
            "friedman-1": dataset(*bundled.make_friedman1(500, noise=1, random_state=0)),
            "friedman-2": dataset(*bundled.make_friedman2(500, noise=125, random_state=1)),
            "friedman-3": dataset(*bundled.make_friedman3(500, noise=0.1, random_state=2)),
        }
    return {
        "iris": convert_bunch(bundled.load_iris()),
        "wine": convert_bunch(bundled.load_wine()),
        "breast-cancer": convert_bunch(bundled.load_breast_cancer()),
        "digits": convert_bunch(bundled.load_digits()),
        "monks-1": monks(1),
        "monks-2": monks(2),
        "monks-3": monks(3, noise=0.05),
        "led": led(),
        "waveform": waveform(),
        "balance-scale": balance_scale(),
        "tic-tac-toe": tic_tac_toe(),
        "parity": parity(),
        "skewed": skewed(),
    }
