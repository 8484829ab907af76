"""Rejecting a study that would count one data set as several independent ones."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from ..data import Dataset
from ..errors import Argument, InputError
from .fingerprints.digests import compute_fingerprint


def check_datasets_are_distinct(datasets: Mapping[str, Dataset]) -> None:
    """Raise if two have the same rows, whatever their names and the order of rows and columns."""
    shape_counts = Counter(data.values.shape for data in datasets.values())
    names_by_digest: dict[str, str] = {}
    for name, data in datasets.items():
        if shape_counts[data.values.shape] == 1:
            continue
        first_name = names_by_digest.setdefault(_compute_content_digest(data), name)
        if first_name != name:
            raise InputError(
                f"The data sets {first_name!r} and {name!r} have the same rows.",
                (
                    "The significance tests assume independent data sets, so pass each once. "
                    "For more folds, increase ",
                    Argument("repeats"),
                    ".",
                ),
            )


def _compute_content_digest(data: Dataset) -> str:
    # Adding 0.0 and replacing NaN gives equal values equal bytes.
    values = np.where(np.isnan(data.values), np.nan, data.values + 0.0)
    targets = data.targets + 0.0
    columns = sorted(values.T, key=lambda column: column[np.lexsort((column, targets))].tobytes())
    groups = [] if data.groups is None else [data.groups]
    table = np.array([*columns, targets, data.weights, *groups])
    has_repeated_rows = data.weight_kind == "frequency" and data.weight > len(data)
    return compute_fingerprint((table[:, np.lexsort(table)], has_repeated_rows))
