"""Conversion of the user's tables to the encoded arrays of a ``Dataset``.

A *vector* is one column of input, either numeric or categorical. A *label* is a categorical value;
the labels of a feature are its *levels*, and those of the target its *classes*.

1. ``tables`` splits any supported table into named columns.
2. ``columns`` converts each column to a vector, with ``frames`` for pandas, Polars and Arrow.
3. For training, ``construction`` and ``targets`` infer a schema from the vectors. For prediction,
   ``encoding`` encodes them by an existing schema.
"""

from .construction import dataset
from .encoding import conform_dataset, encode_table

__all__ = ["conform_dataset", "dataset", "encode_table"]
