"""Textbook data sets, small enough to compute by hand."""

import numpy as np

from ..data import Dataset
from ..schema import Column, Schema

_PETS = Schema(
    (
        Column("plays fetch", ("no", "yes")),
        Column("grumpy", ("no", "yes")),
        Column("food", ("cat food", "dog food", "bacon")),
    ),
    ("cat", "dog"),
    "species",
)
_WEATHER = Schema(
    (
        Column("outlook", ("sunny", "overcast", "rainy")),
        Column("temperature", ("hot", "mild", "cool")),
        Column("humidity", ("high", "normal")),
        Column("windy", ("false", "true")),
    ),
    ("yes", "no"),
    "play",
)


def pets() -> Dataset:
    """Eight cats and six dogs (Hackeling, Mastering Machine Learning with scikit-learn, 2017).

    Examples:
        >>> pt.datasets.pets()
        <Dataset: 14 rows, 0 numeric and 3 nominal columns; target 'species' (...2 classes)>
    """
    return _parse_dataset(
        _PETS,
        """yes, no,  bacon,    dog
           no,  yes, dog food, dog
           no,  yes, cat food, cat
           no,  yes, bacon,    cat
           no,  no,  cat food, cat
           no,  yes, bacon,    cat
           no,  yes, cat food, cat
           no,  no,  dog food, dog
           no,  yes, cat food, cat
           yes, no,  dog food, dog
           yes, no,  bacon,    dog
           no,  no,  cat food, cat
           yes, yes, cat food, cat
           yes, yes, bacon,    dog""",
    )


def pets_test() -> Dataset:
    """The five test rows for ``pets``. The third contradicts a training row."""
    return _parse_dataset(
        _PETS,
        """yes, no,  bacon,    dog
           yes, yes, dog food, dog
           no,  yes, dog food, cat
           no,  yes, bacon,    cat
           no,  no,  cat food, cat""",
    )


def weather() -> Dataset:
    """The weather data of Quinlan (1986): 14 rows, four nominal columns, and whether to play."""
    return _parse_dataset(
        _WEATHER,
        """sunny,    hot,  high,   false, no
           sunny,    hot,  high,   true,  no
           overcast, hot,  high,   false, yes
           rainy,    mild, high,   false, yes
           rainy,    cool, normal, false, yes
           rainy,    cool, normal, true,  no
           overcast, cool, normal, true,  yes
           sunny,    mild, high,   false, no
           sunny,    cool, normal, false, yes
           rainy,    mild, normal, false, yes
           sunny,    mild, normal, true,  yes
           overcast, mild, high,   true,  yes
           overcast, hot,  normal, false, yes
           rainy,    mild, high,   true,  no""",
    )


def _parse_dataset(schema: Schema, text: str) -> Dataset:
    """Parse comma-separated levels, with the class last in each line."""
    columns = (*schema.columns, Column(schema.target, schema.classes))
    rows = [line.split(",") for line in text.splitlines()]
    codes = np.array(
        [
            [column.codes[cell.strip()] for column, cell in zip(columns, row, strict=True)]
            for row in rows
        ],
        dtype=np.int64,
    )
    values = codes[:, :-1].astype(np.float64, order="F")
    return Dataset(schema, values, codes[:, -1].copy(), np.ones(len(codes)))
