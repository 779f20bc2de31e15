"""Distances and the k-nearest-neighbour classifier.

Of rows at equal distances the earlier is nearer. A tied vote goes to the label that sorts first.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solutions_lib.maths.exact import fractions, solve
from solutions_lib.maths.inputs import Floats, finite
from solutions_lib.maths.scaling import standardise
from solutions_lib.maths.validation import fold_rows, training_rows

METRICS = ("euclidean", "manhattan", "mahalanobis")


def euclidean(X: ArrayLike, query: ArrayLike) -> Floats:
    """The straight-line distance from each row of X to the query."""
    return np.linalg.norm(_differences(X, query), axis=1)


def manhattan(X: ArrayLike, query: ArrayLike) -> Floats:
    """The sum of the absolute differences between each row of X and the query."""
    return np.abs(_differences(X, query)).sum(axis=1)


def mahalanobis(X: ArrayLike, query: ArrayLike, covariance: ArrayLike) -> Floats:
    """√(dᵀ S⁻¹ d) for each row's difference d from the query."""
    return np.linalg.norm(_whitened(_differences(X, query), covariance), axis=1)


def nearest(distances: ArrayLike, k: int) -> NDArray[np.intp]:
    """The positions of the k smallest distances, nearest first."""
    distances = finite(distances, "distances")
    if not 1 <= k <= len(distances):
        raise ValueError(f"k must be between 1 and the number of rows, {len(distances)}, not {k}")
    return np.argsort(distances, kind="stable")[:k]


def vote(distances: ArrayLike, y: ArrayLike, k: int) -> Any:
    """The commonest label among the k nearest rows."""
    if np.shape(y) != np.shape(distances):
        raise ValueError(f"there are {np.size(distances)} rows, but {np.size(y)} labels")
    voters = np.asarray(y)[nearest(distances, k)].tolist()
    return max(sorted(set(voters)), key=voters.count)


def knn_predict(
    X: ArrayLike, y: ArrayLike, queries: ArrayLike, k: int, metric: str = "euclidean"
) -> list[Any]:
    """A label for each query. Mahalanobis distance uses the covariance of X alone."""
    if metric not in METRICS:
        raise ValueError(f"metric must be one of {METRICS}, not {metric!r}")
    X, queries = finite(X, "X", 2), finite(queries, "queries", 2)
    if metric == "mahalanobis":
        covariance = np.atleast_2d(np.cov(X.T))
        return [vote(mahalanobis(X, query, covariance), y, k) for query in queries]
    measure = manhattan if metric == "manhattan" else euclidean
    return [vote(measure(X, query), y, k) for query in queries]


def loo_accuracy(table: ArrayLike, y: ArrayLike, k: int) -> float:
    """Leave-one-out accuracy, from the table of distances between every two rows."""
    table, y = finite(table, "table", 2), np.asarray(y)
    if table.shape != (len(y), len(y)):
        raise ValueError(f"table must be {len(y)} by {len(y)}, with a row for each label")
    predicted = [vote(np.delete(row, i), np.delete(y, i), k) for i, row in enumerate(table)]
    return float(np.mean(predicted == y))


def raw_accuracy(X: Floats, y: NDArray, X_test: Floats, y_test: NDArray, k: int) -> float:
    """The test accuracy of Euclidean k-NN on the features as they are."""
    return float(np.mean(knn_predict(X, y, X_test, k) == y_test))


def scaled_accuracy(X: Floats, y: NDArray, X_test: Floats, y_test: NDArray, k: int) -> float:
    """The same, after standardising both sets with the training set's statistics."""
    return raw_accuracy(standardise(X), y, standardise(X, X_test), y_test, k)


def kfold_accuracies(
    X: Floats, y: NDArray, ks: Sequence[int], folds: int = 5, scale: bool = True
) -> list[float]:
    """Each k's mean accuracy over unshuffled folds, standardising afresh in each if `scale`."""
    score = scaled_accuracy if scale else raw_accuracy
    splits = [(training_rows(len(y), test), test) for test in fold_rows(len(y), folds)]
    return [float(np.mean([score(X[a], y[a], X[b], y[b], k) for a, b in splits])) for k in ks]


def kfold_accuracies_scaling_once(X: Floats, y: NDArray, ks: Sequence[int]) -> list[float]:
    return kfold_accuracies(standardise(X), y, ks, scale=False)


def gaps(values: Sequence[int], query: int) -> list[int]:
    """Distances along a single feature."""
    return [abs(value - query) for value in values]


def verdict(distances: ArrayLike, names: Sequence[Any], y: ArrayLike, k: int) -> list[Any]:
    """[the name of the furthest voter, the winning label]."""
    return [names[nearest(distances, k)[-1]], vote(distances, y, k)]


def standardised_lengths(differences: ArrayLike, deviations: ArrayLike) -> Floats:
    """Euclidean distances, with each feature measured in its own standard deviation."""
    d = finite(differences, "differences", 2)
    return np.linalg.norm(d / finite(deviations, "deviations"), axis=1)


def inverse(matrix: Sequence[Sequence[float]]) -> list[list[Fraction]]:
    rows = [fractions(row) for row in matrix]
    columns = [solve(rows, fractions(unit)) for unit in np.eye(len(rows))]
    return [list(row) for row in zip(*columns)]


def lengths_from_inverse(differences: ArrayLike, inverse_covariance: ArrayLike) -> Floats:
    """Mahalanobis distances as they are worked on paper, from S⁻¹ already found."""
    d = finite(differences, "differences", 2)
    squares = (d @ finite(inverse_covariance, "inverse_covariance", 2) * d).sum(axis=1)
    if (squares < 0).any():
        raise ValueError("this is not the inverse of a covariance matrix")
    return np.sqrt(squares)


def show_verdict(distances: ArrayLike, ages: Sequence[int], y: Sequence[str], k: int) -> str:
    voters = ", ".join(f"age {ages[row]} ({y[row]})" for row in nearest(distances, k))
    return f"Who votes, nearest first: {voters}."


def show_differences(X: ArrayLike, query: ArrayLike) -> str:
    pairs = ", ".join(f"({a:g}, {b:g})" for a, b in _differences(X, query))
    return f"The differences from the newcomer are {pairs}."


def _differences(X: ArrayLike, query: ArrayLike) -> Floats:
    X, query = finite(X, "X", 2), finite(query, "query")
    if X.shape[1] != len(query):
        raise ValueError(f"X has {X.shape[1]} feature(s), but the query has {len(query)}")
    return X - query


def _whitened(rows: Floats, covariance: ArrayLike) -> Floats:
    """The rows in coordinates where the covariance is the identity."""
    covariance = finite(covariance, "covariance", 2)
    if covariance.shape != (rows.shape[1],) * 2 or not np.allclose(covariance, covariance.T):
        raise ValueError("covariance must be symmetric, with a row for each feature")
    # Judged on the correlations, so that features in very different units are not refused.
    spread = np.sqrt(np.abs(np.diag(covariance)))
    if not spread.all() or np.linalg.eigvalsh(covariance / np.outer(spread, spread))[0] < 1e-12:
        raise ValueError("covariance must be positive definite: is a feature constant or repeated?")
    return np.linalg.solve(np.linalg.cholesky(covariance), rows.T).T
