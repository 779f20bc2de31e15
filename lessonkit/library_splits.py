"""One best split, found by scikit-learn, so that growing a tree can be marked on its own."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

Split = tuple[int, float, float]


def library_split(X: ArrayLike, y: ArrayLike) -> Split | None:
    """The (column, threshold, score) with the lowest weighted Gini, or None if no column varies."""
    return _root(DecisionTreeClassifier, X, y)


def library_mse_split(X: ArrayLike, y: ArrayLike) -> Split | None:
    """The (column, threshold, score) with the lowest weighted MSE, or None if no column varies."""
    return _root(DecisionTreeRegressor, X, y)


def _root(kind: Any, X: ArrayLike, y: ArrayLike) -> Split | None:
    table = np.asarray(X, dtype=float)
    if table.ndim != 2 or not table.size or np.shape(y) != (len(table),):
        raise ValueError("X needs shape (rows, columns), at least one row, and one y for each row")
    varying = np.flatnonzero(np.ptp(table, axis=0))
    if not len(varying):
        return None
    # Ranks survive scikit-learn's 32-bit floats, which would shift or merge the values themselves.
    values, ranks = zip(*(np.unique(column, return_inverse=True) for column in table.T))
    with config_context(skip_parameter_validation=True):
        stump = kind(max_depth=1, random_state=0)
        nodes = stump.fit(np.array(ranks, dtype=np.float32).T, y, check_input=False).tree_
    if nodes.node_count == 1:  # The targets are all equal, so any split will do.
        column, rank, score = varying[0], 0, nodes.impurity[0]
    else:
        column, rank = nodes.feature[0], int(nodes.threshold[0])
        score = np.average(nodes.impurity[1:], weights=nodes.n_node_samples[1:])
    return int(column), float(values[column][rank : rank + 2].mean()), float(score)
