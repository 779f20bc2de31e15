"""Known mistakes in reading, scoring and growing trees."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np

from solutions_lib.decision_trees import Tree, studies
from solutions_lib.decision_trees import by_hand as right
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake

ROUTING = "Routing a record"
GINI = "Gini impurity"
SEARCH = "The best split"
GROWING = "Growing a tree"
MEANS = "Regression trees"
DEPTH = "Depth 2 against depth 5"
LIBRARY = "The same in scikit-learn"
EQUAL_GOES_RIGHT = "a value equal to the threshold sent right"
BRANCHES_SWAPPED = "left and right swapped"
UNWEIGHTED = "the two sides averaged without weights"
MEDIAN = "the median in place of the mean"
NOT_MIDWAY = "a data value in place of the midpoint"
Counts = Sequence[int]


def _route(tree: Tree, row: Any, goes_left: Callable[[float, float], bool]) -> Any:
    while "predict" not in tree:
        tree = tree["left" if goes_left(row[tree["feature"]], tree["threshold"]) else "right"]
    return tree["predict"]


@mistake(EQUAL_GOES_RIGHT, see=ROUTING)
def row_strictly_less(tree: Tree, row: Floats) -> Any:
    """The question is "at most the threshold?", so an equal value goes left."""
    return _route(tree, row, lambda value, threshold: value < threshold)


@mistake(BRANCHES_SWAPPED, see=ROUTING)
def row_mirrored(tree: Tree, row: Floats) -> Any:
    """Small values go left, and large values go right."""
    return _route(tree, row, lambda value, threshold: value > threshold)


@mistake(EQUAL_GOES_RIGHT, see=ROUTING)
def rows_strictly_less(tree: Tree, rows: Sequence[Column]) -> list[str]:
    """One record sits exactly on a threshold. "At most" includes it."""
    return [row_strictly_less.calculate(tree, row) for row in rows]


@mistake(BRANCHES_SWAPPED, see=ROUTING)
def rows_mirrored(tree: Tree, rows: Sequence[Column]) -> list[str]:
    """When the comparison in a box is true, take the left branch."""
    return [row_mirrored.calculate(tree, row) for row in rows]


@mistake("Σp² without the 1 −", see=GINI)
def purity(left: Counts, other: Counts) -> list[Fraction]:
    """That is the chance that two draws agree. Impurity is the chance that they differ."""
    return [1 - each for each in right.three_ginis(left, other)]


@mistake("the error rate in place of Gini", see=GINI)
def minority_share(left: Counts, other: Counts) -> list[Fraction]:
    """That is the smaller class's share. Gini squares the share of each class."""
    return right.three_ginis(left, other, lambda counts: Fraction(min(counts), sum(counts)))


@mistake(UNWEIGHTED, see=GINI)
def plain_average(ginis: Column, left: Counts, other: Counts) -> float:
    """The side with more rows must count for more."""
    return (ginis[1] + ginis[2]) / 2


@mistake("the drop in impurity in place of the score", see=GINI)
def gain_for_score(ginis: Column, left: Counts, other: Counts) -> float:
    """The score is the impurity that remains after the split. The parent plays no part in it."""
    return ginis[0] - float(right.weighted_children(ginis, left, other))


@mistake("the rows not sorted first", see=SEARCH)
def unsorted_midpoints(x: Column) -> list[float]:
    """Neighbours are neighbours in value. Put the rows in order before you take midpoints."""
    return [(a + b) / 2 for a, b in pairwise(x)]


@mistake(NOT_MIDWAY, see=SEARCH)
def lower_values(x: Column) -> list[float]:
    """Each threshold lies half-way between two neighbouring values."""
    return sorted(x)[:-1]


@mistake(UNWEIGHTED, see=GINI)
def unweighted_scores(x: Column, y: Column) -> list[float]:
    """Multiply each side's impurity by its share of the rows, and not by a half."""
    return [
        sum(_gini(np.array(side)) for side in right.sides(x, y, threshold)) / 2
        for threshold in right.midpoints(x)
    ]


@mistake("the highest score chosen", see=SEARCH)
def highest_scoring(thresholds: Column, scores: Column) -> float:
    """The score is the impurity that is left, so less is better."""
    return max(zip(scores, thresholds))[1]


@mistake("the sum in place of the mean", see=MEANS)
def leaf_sums(x: Column, y: Column, threshold: float) -> list[float]:
    """Divide each side's total by the number of rows on that side."""
    return [sum(side) for side in right.sides(x, y, threshold)]


@mistake("the feature averaged in place of the target", see=MEANS)
def feature_means(x: Column, y: Column, threshold: float) -> list[Fraction]:
    """The feature only chooses the leaf. What the leaf predicts is the mean of the target."""
    return right.leaf_means(x, x, threshold)


@mistake("n − 1 as the divisor", see=MEANS)
def sample_variance(y: Column) -> Fraction:
    """An MSE divides by the number of rows."""
    return right.mse_before(y) * len(y) / (len(y) - 1)


@mistake("the SSE in place of the MSE", see=MEANS)
def sse_after(x: Column, y: Column, threshold: float, means: Column) -> Fraction:
    """Divide the total of the squared errors by the number of rows."""
    return right.mse_after(x, y, threshold, means) * len(y)


@mistake(UNWEIGHTED, see=MEANS)
def unweighted_after(x: Column, y: Column, threshold: float, means: Column) -> Fraction:
    """The leaf with more rows must count for more. Average over the rows, and not the leaves."""
    first, second = (
        right.sse_about(side, mean) / len(side)
        for side, mean in zip(right.sides(x, y, threshold), means)
    )
    return (first + second) / 2


@mistake("the subtraction reversed", see=MEANS)
def negative_reduction(before: float, after: float) -> float:
    """A reduction is before − after, and a split never makes it negative."""
    return after - before


def _gini(y: Floats) -> float:
    return 1 - ((np.unique(y, return_counts=True)[1] / len(y)) ** 2).sum()


def _vote(y: Floats) -> int:
    return int(np.bincount(y.astype(int)).argmax())


def _search(
    X: Floats, y: Floats, impurity: Callable, weighted: bool = True, midway: bool = True
) -> Any:
    found = []
    for column, values in enumerate(X.T):
        distinct = np.unique(values)
        for low, high in zip(distinct, distinct[1:]):  # noqa: RUF007
            left = values <= low
            share = left.mean() if weighted else 0.5
            score = share * impurity(y[left]) + (1 - share) * impurity(y[~left])
            found.append((column, (low + high) / 2 if midway else low, score))
    return min(found, key=lambda split: round(split[2], 9), default=None)


def _grow(X: Floats, y: Floats, depth: int, find: Callable, leaf: Callable, stop: bool) -> Tree:
    split = find(X, y)
    if depth == 0 or split is None or (stop and len(set(y)) == 1):
        return {"predict": leaf(y)}
    left = X[:, split[0]] <= split[1]
    return {
        "feature": split[0],
        "threshold": split[1],
        "left": _grow(X[left], y[left], depth - 1, find, leaf, stop),
        "right": _grow(X[~left], y[~left], depth - 1, find, leaf, stop),
    }


@mistake(UNWEIGHTED, see=GINI)
def split_unweighted(X: Floats, y: Floats) -> Any:
    """Weight each side by its share of the rows, or one pure row will look like a triumph."""
    return _search(X, y, _gini, weighted=False)


@mistake(NOT_MIDWAY, see=SEARCH)
def split_at_a_value(X: Floats, y: Floats) -> Any:
    """The rows are divided rightly, but the threshold belongs half-way to the next value."""
    return _search(X, y, _gini, midway=False)


@mistake("only the first column searched", see=SEARCH)
def split_first_column(X: Floats, y: Floats) -> Any:
    """Try every column. Is your `return` inside the loop?"""
    return _search(X[:, :1], y, _gini)


@mistake("one level too many", see=GROWING)
def grown_too_deep(X: Floats, y: Floats, depth: int) -> Tree:
    """Depth counts questions, so a tree of depth 0 is already a leaf."""
    return _grow(X, y, depth + 1, lambda a, b: _search(a, b, _gini), _vote, True)


@mistake("pure nodes split again", see=GROWING)
def grown_past_purity(X: Floats, y: Floats, depth: int) -> Tree:
    """When every row has the same class, stop, even if there is depth to spare."""
    return _grow(X, y, depth, lambda a, b: _search(a, b, _gini), _vote, False)


@mistake("the search not called", see=GROWING)
def grown_unweighted(X: Floats, y: Floats, depth: int) -> Tree:
    """These splits come from an unweighted score. Call `search(X, y)`, and not your own search."""
    return _grow(X, y, depth, lambda a, b: _search(a, b, _gini, weighted=False), _vote, True)


@mistake(MEDIAN, see=MEANS)
def grown_with_medians(X: Floats, y: Floats, depth: int) -> Tree:
    """The one number with the least squared error is the mean."""
    return _grow(X, y, depth, lambda a, b: _search(a, b, np.var), np.median, True)


@mistake("Gini used on a numeric target", see=MEANS)
def grown_by_gini(X: Floats, y: Floats, depth: int) -> Tree:
    """Gini treats 3.0 and 3.1 as unrelated classes. Call `search`, and not `best_split`."""
    return _grow(X, y, depth, lambda a, b: _search(a, b, _gini), np.mean, True)


@mistake(UNWEIGHTED, see=MEANS)
def mse_unweighted(left: Floats, other: Floats) -> float:
    """Weight each side's MSE by its share of the rows."""
    return (left.var() + other.var()) / 2


@mistake("the SSE in place of the MSE", see=MEANS)
def split_sse(left: Floats, other: Floats) -> float:
    """Divide the total of the squared errors by the number of rows on both sides together."""
    return len(left) * left.var() + len(other) * other.var()


@mistake("one mean for both sides", see=MEANS)
def mse_unsplit(left: Floats, other: Floats) -> float:
    """That is the MSE before the split. Measure each side's errors from its own mean."""
    return np.concatenate([left, other]).var()


@mistake("columns counted from 1", see=LIBRARY)
def root_from_one(train: studies.Rows) -> list[float]:
    """Give the column's Python position, which starts at 0."""
    column, threshold = studies.root_question(train)
    return [column + 1, threshold]


@mistake("error rates in place of accuracies", see=LIBRARY)
def error_rates(train: studies.Rows, test: studies.Rows) -> list[float]:
    """Accuracy is the share of rows that are right."""
    return [1 - each for each in studies.accuracies(train, test)]


@mistake("the tree refitted to the test rows", see=LIBRARY)
def refitted(train: studies.Rows, test: studies.Rows) -> list[float]:
    """Fit once, on the training rows, and score that same tree on both sets."""
    return [studies.accuracies(rows, rows)[0] for rows in (train, test)]


@mistake("the MSE in place of the RMSE", see=DEPTH)
def squared_curve(depths: Column, rmses: Column) -> tuple[Column, Column]:
    """Take the square root, so that the errors are in grams."""
    return depths, [each**2 for each in rmses]


ROUTES = [rows_strictly_less, rows_mirrored]
GINIS = [purity, minority_share]
SCORE = [plain_average, gain_for_score]
THRESHOLDS = [unsorted_midpoints, lower_values]
LEAF_MEANS = [leaf_sums, feature_means]
PREDICT_ROW = [row_strictly_less, row_mirrored]
BEST_SPLIT = [split_unweighted, split_at_a_value, split_first_column]
GROW_TREE = [grown_too_deep, grown_past_purity, grown_unweighted]
SPLIT_MSE = [mse_unweighted, split_sse, mse_unsplit]
GROW_REGRESSION_TREE = [grown_with_medians, grown_by_gini]
