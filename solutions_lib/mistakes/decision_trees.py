"""Known mistakes in reading, scoring and growing trees."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from quicktions import Fraction

from solutions_lib.decision_trees import Tree, studies
from solutions_lib.decision_trees import by_hand as right
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake

ROUTING = "Reading a tree"
GINI = "Gini impurity"
SEARCH = "The best split"
GROWING = "Growing a tree"
MEANS = "Regression trees"
DEPTH = "Choosing the depth"
RECURSION = "Writing a function that calls itself"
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
    """A value that equals the threshold goes left. Use `<=`."""
    return _route(tree, row, lambda value, threshold: value < threshold)


@mistake(BRANCHES_SWAPPED, see=ROUTING)
def row_mirrored(tree: Tree, row: Floats) -> Any:
    """Small values go left, and large values go right."""
    return _route(tree, row, lambda value, threshold: value > threshold)


@mistake(EQUAL_GOES_RIGHT, see=ROUTING)
def rows_strictly_less(tree: Tree, rows: Sequence[Column]) -> list[str]:
    """One form has a value that equals a threshold. That value goes left."""
    return [row_strictly_less.calculate(tree, row) for row in rows]


@mistake(BRANCHES_SWAPPED, see=ROUTING)
def rows_mirrored(tree: Tree, rows: Sequence[Column]) -> list[str]:
    """If the answer to a question is yes, go left."""
    return [row_mirrored.calculate(tree, row) for row in rows]


@mistake("Σp² without the 1 −", see=GINI)
def purity(left: Counts, other: Counts) -> list[Fraction]:
    """You calculated Σp². The Gini impurity is 1 − Σp²."""
    return [1 - each for each in right.three_ginis(left, other)]


@mistake("the error rate in place of Gini", see=GINI)
def minority_share(left: Counts, other: Counts) -> list[Fraction]:
    """This is the share of the smaller class. For Gini, square the share of each class."""
    return right.three_ginis(left, other, lambda counts: Fraction(min(counts), sum(counts)))


@mistake(UNWEIGHTED, see=GINI)
def plain_average(ginis: Column, left: Counts, other: Counts) -> float:
    """Multiply the impurity of each side by its share of the rows. Then add."""
    return (ginis[1] + ginis[2]) / 2


@mistake("the reduction in impurity in place of the score", see=GINI)
def gain_for_score(ginis: Column, left: Counts, other: Counts) -> float:
    """The score is the impurity after the split. Do not subtract it from the impurity before."""
    return ginis[0] - float(right.weighted_children(ginis, left, other))


@mistake("the rows not sorted first", see=SEARCH)
def unsorted_midpoints(x: Column) -> list[float]:
    """Sort the values first. Then find the midpoint between each value and the next."""
    return [(a + b) / 2 for a, b in pairwise(x)]


@mistake(NOT_MIDWAY, see=SEARCH)
def lower_values(x: Column) -> list[float]:
    """Each threshold is halfway between one value and the next."""
    return sorted(x)[:-1]


@mistake(UNWEIGHTED, see=GINI)
def unweighted_scores(x: Column, y: Column) -> list[float]:
    """Multiply the impurity of each side by its share of the rows, not by a half."""
    return [
        sum(_gini(np.array(side)) for side in right.sides(x, y, threshold)) / 2
        for threshold in right.midpoints(x)
    ]


@mistake("the highest score chosen", see=SEARCH)
def highest_scoring(thresholds: Column, scores: Column) -> float:
    """The score is the impurity that remains. So the lowest score is the best."""
    return max(zip(scores, thresholds))[1]


@mistake("the sum in place of the mean", see=MEANS)
def leaf_sums(x: Column, y: Column, threshold: float) -> list[float]:
    """Divide each side's total by the number of rows on that side."""
    return [sum(side) for side in right.sides(x, y, threshold)]


@mistake("the feature averaged in place of the target", see=MEANS)
def feature_means(x: Column, y: Column, threshold: float) -> list[Fraction]:
    """The feature only decides the leaf. The leaf predicts the mean of the target."""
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
    """The leaf with more rows needs more weight. Take the mean over all the rows."""
    first, second = (
        right.sse_about(side, mean) / len(side)
        for side, mean in zip(right.sides(x, y, threshold), means)
    )
    return (first + second) / 2


@mistake("the subtraction reversed", see=MEANS)
def negative_reduction(before: float, after: float) -> float:
    """The reduction is before − after. It is never negative."""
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
    """Multiply the impurity of each side by its share of the rows, not by a half."""
    return _search(X, y, _gini, weighted=False)


@mistake(NOT_MIDWAY, see=SEARCH)
def split_at_a_value(X: Floats, y: Floats) -> Any:
    """Your two groups are right. But put the threshold halfway between the two values."""
    return _search(X, y, _gini, midway=False)


@mistake("only the first column searched", see=SEARCH)
def split_first_column(X: Floats, y: Floats) -> Any:
    """Try every column. Check that your `return` is not inside the loop."""
    return _search(X[:, :1], y, _gini)


@mistake("one level too many", see=GROWING)
def grown_too_deep(X: Floats, y: Floats, depth: int) -> Tree:
    """The depth is the number of questions. If `depth` is 0, return a leaf."""
    return _grow(X, y, depth + 1, lambda a, b: _search(a, b, _gini), _vote, True)


@mistake("pure nodes split again", see=GROWING)
def grown_past_purity(X: Floats, y: Floats, depth: int) -> Tree:
    """If all the labels are equal, return a leaf, even if `depth` is more than 0."""
    return _grow(X, y, depth, lambda a, b: _search(a, b, _gini), _vote, False)


@mistake("the search not called", see=GROWING)
def grown_unweighted(X: Floats, y: Floats, depth: int) -> Tree:
    """These splits use a score with no weights. Call `search(X, y)` to find each split."""
    return _grow(X, y, depth, lambda a, b: _search(a, b, _gini, weighted=False), _vote, True)


@mistake(MEDIAN, see=MEANS)
def grown_with_medians(X: Floats, y: Floats, depth: int) -> Tree:
    """A leaf predicts the mean of its targets. The mean gives the lowest squared error."""
    return _grow(X, y, depth, lambda a, b: _search(a, b, np.var), np.median, True)


@mistake("Gini used on a numeric target", see=MEANS)
def grown_by_gini(X: Floats, y: Floats, depth: int) -> Tree:
    """Gini impurity is only for classes. Call `search`, not `best_split`."""
    return _grow(X, y, depth, lambda a, b: _search(a, b, _gini), np.mean, True)


@mistake(UNWEIGHTED, see=MEANS)
def mse_unweighted(left: Floats, other: Floats) -> float:
    """Weight each side's MSE by its share of the rows."""
    return (left.var() + other.var()) / 2


@mistake("the SSE in place of the MSE", see=MEANS)
def split_sse(left: Floats, other: Floats) -> float:
    """Divide the sum of the squared errors by the total number of rows on both sides."""
    return len(left) * left.var() + len(other) * other.var()


@mistake("one mean for both sides", see=MEANS)
def mse_unsplit(left: Floats, other: Floats) -> float:
    """This is the MSE before the split. For each side, use that side's own mean."""
    return np.concatenate([left, other]).var()


@mistake("columns counted from 1", see=LIBRARY)
def root_from_one(train: studies.Rows) -> list[float]:
    """Give the position of the column in Python. Positions start at 0."""
    column, threshold = studies.root_question(train)
    return [column + 1, threshold]


@mistake("error rates in place of accuracies", see=LIBRARY)
def error_rates(train: studies.Rows, test: studies.Rows) -> list[float]:
    """Accuracy is the share of rows that are right."""
    return [1 - each for each in studies.accuracies(train, test)]


@mistake("the tree refitted to the test rows", see=LIBRARY)
def refitted(train: studies.Rows, test: studies.Rows) -> list[float]:
    """Fit the tree once, to the training rows. Measure that same tree on both sets."""
    return [studies.accuracies(rows, rows)[0] for rows in (train, test)]


@mistake("the MSE in place of the RMSE", see=DEPTH)
def squared_curve(depths: Column, rmses: Column) -> tuple[Column, Column]:
    """Take the square root, so that the errors are in grams."""
    return depths, [each**2 for each in rmses]


@mistake("the position in place of the value", see=SEARCH)
def position_of_best(thresholds: Column, scores: Column) -> int:
    """`argmin` gives a position in the list. Give the threshold at that position."""
    return int(np.argmin(scores))


@mistake("the lowest score in place of its threshold", see=SEARCH)
def score_of_best(thresholds: Column, scores: Column) -> float:
    """This is the lowest score. The question asks for the threshold that gives it."""
    return min(scores)


@mistake("the MSEs of the two leaves added", see=MEANS)
def leaf_mses_added(x: Column, y: Column, threshold: float, means: Column) -> Fraction:
    """Multiply the MSE of each leaf by its share of the rows, before you add."""
    return 2 * unweighted_after.calculate(x, y, threshold, means)


@mistake("a rounded or wrong mean", see=MEANS)
def from_a_whole_number(y: Column) -> Fraction:
    """Measure each error from the exact mean of the targets. Do not round the mean."""
    mean = right.mean(y)
    # Rounding cannot change a whole mean, and a mistake must never give the right value.
    return right.sse_about(y, mean + 1 if mean.denominator == 1 else round(mean)) / len(y)


def _depth(tree: Tree, of_leaf: int, combine: Callable[[int, int], int]) -> int:
    if "predict" in tree:
        return of_leaf
    return 1 + combine(*(_depth(tree[side], of_leaf, combine) for side in ("left", "right")))


@mistake("the leaf counted as a question", see=RECURSION)
def leaves_counted_too(tree: Tree) -> int:
    """A leaf asks no question. So the base case must return 0."""
    return _depth(tree, 1, max)


@mistake("only the left side followed", see=RECURSION)
def left_side_only(tree: Tree) -> int:
    """The right side may be deeper. Find both depths, and use the larger one."""
    return _depth(tree, 0, lambda left, _: left)


@mistake("the depths of the two sides added", see=RECURSION)
def sides_added(tree: Tree) -> int:
    """A row goes to only one side. Use the larger of the two depths, not their sum."""
    return _depth(tree, 0, lambda left, other: left + other)


BEST_THRESHOLD = [highest_scoring, position_of_best, score_of_best]
TREE_DEPTH = [leaves_counted_too, left_side_only, sides_added]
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
