"""Distances and the k-nearest-neighbour classifier.

Of rows at equal distances the earlier is nearer. A tied vote goes to the label that sorts first.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from quicktions import Fraction

from solutions_lib.maths.exact import fractions, solve
from solutions_lib.maths.inputs import Floats, finite
from solutions_lib.maths.on_paper import bullets, show_mean, show_squares, show_total, term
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
    return [float(np.mean(fold_accuracies(X, y, k, folds, scale))) for k in ks]


def fold_accuracies(
    X: Floats, y: NDArray, k: int, folds: int = 5, scale: bool = True
) -> list[float]:
    score = scaled_accuracy if scale else raw_accuracy
    splits = [(training_rows(len(y), test), test) for test in fold_rows(len(y), folds)]
    return [score(X[a], y[a], X[b], y[b], k) for a, b in splits]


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
    away = np.asarray(distances)
    rows = bullets(f"age {ages[i]}, at distance {term(away[i])}: {y[i]}" for i in nearest(away, k))
    return f"Start with the nearest row, and count the votes.\n\n{rows}"


def count_similar(X: ArrayLike, query: ArrayLike, limit: float) -> int:
    """How many rows are within the limit of the query in every feature."""
    return int((np.abs(_differences(X, query)).max(axis=1) <= limit).sum())


def show_gaps(values: Sequence[int], query: int) -> str:
    return bullets(f"|{value} − {query}| = {abs(value - query)}" for value in values)


def show_euclidean(X: ArrayLike, query: ArrayLike) -> str:
    rows = bullets(f"√({show_squares(d)}) = √{term(d @ d)}" for d in _differences(X, query))
    return f"Subtract the query from each row. Square, add, and take the root.\n\n{rows}"


def show_manhattan(X: ArrayLike, query: ArrayLike) -> str:
    rows = bullets(show_total(np.abs(d)) for d in _differences(X, query))
    return f"Subtract the query from each row. Remove the signs, and add.\n\n{rows}"


def show_standardised(differences: Sequence[Sequence[int]], deviations: Sequence[int]) -> str:
    sums = (" + ".join(f"({d} / {s})²" for d, s in zip(row, deviations)) for row in differences)
    return bullets(f"√({each})" for each in sums)


def show_inverse(matrix: Sequence[Sequence[int]]) -> str:
    (a, b), (_, c) = matrix
    return bullets(
        [
            f"The determinant is {a} × {c} − {b}² = {a * c - b * b}.",
            f"Swap the diagonal, and change the other signs: ({c}, −{b}) and (−{b}, {a}).",
            f"Divide each entry by {a * c - b * b}.",
        ]
    )


def show_lengths(differences: Sequence[Sequence[int]], inverted: Sequence[Sequence[float]]) -> str:
    (u, v), (_, w) = (map(term, row) for row in inverted)
    pairs = (map(term, row) for row in differences)
    return bullets(f"√({u} × {a}² + 2 × {v} × {a} × {b} + {w} × {b}²)" for a, b in pairs)


def show_raw_accuracy(X: Floats, y: NDArray, X_test: Floats, y_test: NDArray, k: int) -> str:
    rows = len(y_test)
    right = round(raw_accuracy(X, y, X_test, y_test, k) * rows)
    return f"{k}-NN is right for {right} of the {rows} test rows. The accuracy is {right} / {rows}."


def show_scaled_accuracy(X: Floats, y: NDArray, X_test: Floats, y_test: NDArray, k: int) -> str:
    means, deviations = (", ".join(map(term, each)) for each in (X.mean(axis=0), X.std(axis=0)))
    return bullets(
        [
            f"In both sets, subtract the training means: {means}.",
            f"Divide by the training standard deviations: {deviations}.",
            show_raw_accuracy(standardise(X), y, standardise(X, X_test), y_test, k),
        ]
    )


def show_kfold_accuracies(X: Floats, y: NDArray, ks: Sequence[int]) -> str:
    means = bullets(f"k = {k}: {show_mean(fold_accuracies(X, y, k))}" for k in ks)
    return (
        "In each round, standardise with only that round's training rows. "
        f"Then take the mean of the five accuracies.\n\n{means}"
    )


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
