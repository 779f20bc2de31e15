"""Greedy classification and regression trees, as nested dictionaries.

A leaf is {"predict": value}. A question is {"feature": column, "threshold": t, "left": tree,
"right": tree}, and a row goes left when row[column] <= t. Thresholds are midpoints between
neighbouring distinct values. Tied splits go to the lowest column and then the lowest threshold,
and tied votes to the smallest label.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solutions_lib.maths.inputs import Floats, finite, paired
from solutions_lib.maths.labels import majority

Tree = dict[str, Any]
# Scores closer than this share of the node's own impurity differ only by rounding.
TIED = 1e-9


class Split(NamedTuple):
    feature: int
    threshold: float
    score: float


class Kind(NamedTuple):
    """What sets a classification tree apart from a regression tree."""

    # Targets as columns whose variances add up to the impurity.
    encode: Callable[[Floats], Floats]
    leaf: Callable[[Floats], float]


def _indicators(labels: Floats) -> Floats:
    """A class's 0/1 column has variance p(1 − p), and these add up to the Gini impurity."""
    if (labels != labels.round()).any():
        raise ValueError("class labels must be whole numbers")
    return (labels[:, None] == np.unique(labels)).astype(float)


CLASSIFY = Kind(_indicators, majority)
REGRESS = Kind(lambda y: y[:, None], lambda y: math.fsum(y) / len(y))


def split_mse(left: ArrayLike, right: ArrayLike) -> float:
    """The two sides' MSEs about their own means, weighted by their shares of the rows."""
    sides = finite(left, "left"), finite(right, "right")
    return float(np.average([side.var() for side in sides], weights=list(map(len, sides))))


def best_splits(X: ArrayLike, y: ArrayLike, kind: Kind = CLASSIFY) -> list[Split]:
    """Every split that shares the least size-weighted impurity, in the order that breaks ties."""
    X, y = paired(X, y, dimensions=2)
    targets = kind.encode(y)
    targets = targets - targets.mean(axis=0)
    impurity, on_left = (targets**2).sum() / len(y), np.arange(1, len(y))
    order = X.argsort(axis=0, kind="stable").T
    values = np.take_along_axis(X.T, order, axis=1)
    # Centred targets sum to s on the left and −s on the right, which removes s² / (left × right).
    removed = (targets[order].cumsum(axis=1)[:, :-1] ** 2).sum(axis=2) / (on_left * on_left[::-1])
    scores = np.where(np.diff(values) > 0, np.maximum(impurity - removed, 0), np.inf)
    if not np.isfinite(scores).any():
        return []
    return [
        Split(int(column), float(values[column, i : i + 2].mean()), float(scores[column, i]))
        for column, i in np.argwhere(scores <= scores.min() + TIED * impurity)
    ]


def best_split(X: ArrayLike, y: ArrayLike, kind: Kind = CLASSIFY) -> Split | None:
    """The best split, or None if all the rows of X are the same."""
    return next(iter(best_splits(X, y, kind)), None)


def grow_tree(X: ArrayLike, y: ArrayLike, depth: int, kind: Kind = CLASSIFY) -> Tree:
    """Split until `depth` questions are asked, the targets agree or the rows are the same."""
    X, y = paired(X, y, dimensions=2)
    if depth < 0:
        raise ValueError(f"depth must be at least 0, not {depth}")
    split = best_split(X, y, kind)
    if depth == 0 or np.ptp(y) == 0 or split is None:
        return {"predict": kind.leaf(y)}
    left = X[:, split.feature] <= split.threshold
    return {
        "feature": split.feature,
        "threshold": split.threshold,
        "left": grow_tree(X[left], y[left], depth - 1, kind),
        "right": grow_tree(X[~left], y[~left], depth - 1, kind),
    }


def grow_regression_tree(X: ArrayLike, y: ArrayLike, depth: int) -> Tree:
    """A tree whose splits minimise the MSE and whose leaves predict the mean."""
    return grow_tree(X, y, depth, REGRESS)


def has_tied_split(X: ArrayLike, y: ArrayLike, depth: int, kind: Kind = CLASSIFY) -> bool:
    """Whether growing this tree ever has to choose between equally good splits."""
    X, y = paired(X, y, dimensions=2)
    splits = best_splits(X, y, kind) if depth and np.ptp(y) else []
    if len(splits) != 1:
        return bool(splits)
    left = X[:, splits[0].feature] <= splits[0].threshold
    return any(has_tied_split(X[side], y[side], depth - 1, kind) for side in (left, ~left))


def predict_row(tree: Tree, row: Sequence[float] | Floats) -> Any:
    """What the leaf that this row reaches predicts."""
    while "predict" not in tree:
        tree = tree["left" if row[tree["feature"]] <= tree["threshold"] else "right"]
    return tree["predict"]


def predict(tree: Tree, X: ArrayLike) -> NDArray[Any]:
    return np.array([predict_row(tree, row) for row in finite(X, "X", dimensions=2)])


def tree_depth(tree: Tree) -> int:
    return 0 if "predict" in tree else 1 + max(tree_depth(tree[s]) for s in ("left", "right"))
