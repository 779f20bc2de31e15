"""The steps by which a split is worked on paper, in exact fractions."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise

from solutions_lib.decision_trees import Tree, predict_row
from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Column


def leaves_reached(tree: Tree, rows: Sequence[Column]) -> list[str]:
    return [predict_row(tree, row) for row in rows]


def mean(values: Column) -> Fraction:
    return sum(fractions(values), Fraction()) / len(values)


def gini_of_counts(counts: Sequence[int]) -> Fraction:
    """1 − Σp², from the number of rows in each class."""
    return 1 - sum((Fraction(count, sum(counts)) ** 2 for count in counts), Fraction())


def three_ginis(
    left: Sequence[int], right: Sequence[int], impurity: Callable = gini_of_counts
) -> list[Fraction]:
    """The impurities of a parent and of its two children."""
    return [impurity([a + b for a, b in zip(left, right)]), impurity(left), impurity(right)]


def weighted_children(ginis: Column, left: Sequence[int], right: Sequence[int]) -> Fraction:
    """The children's impurities, from `three_ginis`, weighted by their shares of the rows."""
    _, first, second = fractions(ginis)
    return (sum(left) * first + sum(right) * second) / (sum(left) + sum(right))


def midpoints(x: Column) -> list[Fraction]:
    return [(a + b) / 2 for a, b in pairwise(sorted(set(fractions(x))))]


def sides(x: Column, y: Column, threshold: float | Fraction) -> tuple[list[float], list[float]]:
    """The targets of the rows that go left, and of those that go right."""
    rows = list(zip(x, y, strict=True))
    return [b for a, b in rows if a <= threshold], [b for a, b in rows if a > threshold]


def class_counts(labels: Column) -> list[int]:
    return list(Counter(labels).values())


def split_score(x: Column, y: Column, threshold: float | Fraction) -> Fraction:
    children = sides(x, y, threshold)
    return sum((len(c) * gini_of_counts(class_counts(c)) for c in children), Fraction()) / len(y)


def split_scores(x: Column, y: Column) -> list[Fraction]:
    return [split_score(x, y, threshold) for threshold in midpoints(x)]


def lowest_scoring(thresholds: Column, scores: Column) -> float:
    return min(zip(scores, thresholds))[1]


def leaf_means(x: Column, y: Column, threshold: float) -> list[Fraction]:
    return [mean(side) for side in sides(x, y, threshold)]


def sse_about(values: Column, centre: float | Fraction) -> Fraction:
    return sum(((fraction(centre) - value) ** 2 for value in fractions(values)), Fraction())


def mse_before(y: Column) -> Fraction:
    """The MSE of one leaf that predicts the mean."""
    return sse_about(y, mean(y)) / len(y)


def mse_after(x: Column, y: Column, threshold: float, means: Column) -> Fraction:
    """The MSE over all rows, when each side predicts its entry in `means`."""
    return sum(map(sse_about, sides(x, y, threshold), means), Fraction()) / len(y)


def reduction(before: float, after: float) -> Fraction:
    return fraction(before) - fraction(after)
