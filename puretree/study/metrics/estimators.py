"""A fitted tree as the estimator that a scikit-learn scorer calls."""

from typing import Any, NoReturn

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from ..._utils.arrays import Array, Floats
from ..._utils.numerics import find_first_max
from ...data import Dataset
from ...errors import Argument, InputTypeError
from ...prediction.predict import predict, predict_proba
from ...schema import Schema
from ...tree import Tree


class _FittedTree(BaseEstimator):  # type: ignore[misc]
    """``X`` is encoded as ``Dataset.values`` is for ``schema``, which need not be the tree's."""

    def __init__(self, tree: Tree, schema: Schema) -> None:
        self.tree = tree
        self.schema = schema
        self.tree_ = tree
        self.n_features_in_ = len(schema.columns)

    def fit(self, *_: Any, **__: Any) -> NoReturn:
        # scikit-learn's inspection functions require the method, but do not call it.
        remedy = "Pass the function that fits it as ", Argument("algorithm", ...), "."
        raise InputTypeError("A scorer cannot refit the estimator.", remedy)

    def _make_dataset(self, X: Any) -> Dataset:
        values = np.asarray(X, np.float64)
        return Dataset(self.schema, values, np.zeros(len(values), np.int64), np.ones(len(values)))


class FittedRegressor(RegressorMixin, _FittedTree):  # type: ignore[misc]
    def predict(self, X: Any) -> Floats:
        return predict(self.tree, self._make_dataset(X))


class FittedClassifier(ClassifierMixin, _FittedTree):  # type: ignore[misc]
    """``labels`` has the label to predict for each of the schema's classes."""

    def __init__(self, tree: Tree, schema: Schema, labels: Array) -> None:
        super().__init__(tree, schema)
        self.labels = labels
        self.classes_ = np.sort(labels)  # scikit-learn's metrics assume this order

    def predict(self, X: Any) -> Array:
        return self.labels.take(find_first_max(predict_proba(self.tree, self._make_dataset(X))))

    def predict_proba(self, X: Any) -> Floats:
        return predict_proba(self.tree, self._make_dataset(X))[:, np.argsort(self.labels)]
