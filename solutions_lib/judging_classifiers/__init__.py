"""The confusion matrix and its measures, the ROC curve and its area, in exact fractions.

Label 1 is positive. A matrix is [[TN, FP], [FN, TP]]. A score at or above a threshold is flagged.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from quicktions import Fraction

from lessonkit.compare import matches
from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Floats, paired
from solutions_lib.maths.on_paper import bullets, term

Matrix = Sequence[Sequence[int]]
Curve = tuple[list[Fraction], list[Fraction]]


def confusion(actual: ArrayLike, predicted: ArrayLike) -> list[list[int]]:
    """Counts with a row for each actual label and a column for each predicted one."""
    actual, predicted = _labelled(actual, predicted)
    _require_binary(predicted, "predicted")
    return [[int(np.sum((actual == a) & (predicted == p))) for p in (0, 1)] for a in (0, 1)]


def accuracy(matrix: Matrix) -> Fraction:
    tn, fp, fn, tp = _counts(matrix)
    return Fraction(tn + tp, tn + fp + fn + tp)


def error_rate(accuracy: float) -> Fraction:
    return 1 - fraction(accuracy)


def precision(matrix: Matrix) -> Fraction:
    """The share of flagged rows that are positive; 0 if none is flagged, as in scikit-learn."""
    _, fp, _, tp = _counts(matrix)
    return Fraction(tp, tp + fp or 1)


def recall(matrix: Matrix) -> Fraction:
    """The share of positive rows that are flagged; 0 if there are none, as in scikit-learn."""
    _, _, fn, tp = _counts(matrix)
    return Fraction(tp, tp + fn or 1)


def measures(matrix: Matrix) -> tuple[Fraction, Fraction, Fraction]:
    return accuracy(matrix), precision(matrix), recall(matrix)


def majority_accuracy(matrix: Matrix) -> Fraction:
    """The accuracy of always predicting the commoner actual label."""
    tn, fp, fn, tp = _counts(matrix)
    return Fraction(max(tn + fp, fn + tp), tn + fp + fn + tp)


def average_cost(matrix: Matrix, alarm_cost: float, miss_cost: float) -> Fraction:
    """The cost of the false positives and false negatives, for each row classified."""
    tn, fp, fn, tp = _counts(matrix)
    return (fp * fraction(alarm_cost) + fn * fraction(miss_cost)) / (tn + fp + fn + tp)


def cost_of_flagging_nothing(matrix: Matrix, alarm_cost: float, miss_cost: float) -> Fraction:
    return average_cost([[sum(row), 0] for row in matrix], alarm_cost, miss_cost)


def flagged_counts(rows: int, positives: int, tpr_percent: int, fpr_percent: int) -> list[Fraction]:
    """[TP, FP] to be expected from a detector with these rates."""
    return [Fraction(positives * tpr_percent, 100), Fraction((rows - positives) * fpr_percent, 100)]


def precision_of_flagged(counts: Sequence[float]) -> Fraction:
    tp, fp = fractions(counts)
    return tp / (tp + fp)


def threshold_costs(
    actual: ArrayLike, scores: ArrayLike, thresholds: Floats, alarm_cost: float, miss_cost: float
) -> list[Fraction]:
    """The average cost at each threshold."""
    actual, scores = _labelled(actual, scores)
    return [average_cost(confusion(actual, scores >= t), alarm_cost, miss_cost) for t in thresholds]


def roc_point(actual: ArrayLike, scores: ArrayLike, threshold: float) -> list[Fraction]:
    """[false positive rate, true positive rate]."""
    actual, scores = _labelled(actual, scores)
    if np.ptp(actual) == 0:
        raise ValueError("the ROC curve needs rows of both classes")
    flagged = scores >= threshold
    return [Fraction(int(flagged[actual == a].sum()), int((actual == a).sum())) for a in (0, 1)]


def second_roc_point(
    actual: ArrayLike, scores: ArrayLike, threshold: float, first: float, first_point: Floats
) -> list[Fraction]:
    """A point with its rates in the same order as `first_point`, so that a swap costs once."""
    swapped = [float(rate) for rate in roc_point(actual, scores, first)[::-1]]
    point = roc_point(actual, scores, threshold)
    return point[::-1] if matches([float(rate) for rate in first_point], swapped, 2) else point


def roc_points(actual: ArrayLike, scores: ArrayLike) -> Curve:
    """(fprs, tprs): the origin, then a point for each distinct score from the highest down."""
    thresholds = [np.inf, *np.unique(np.asarray(scores))[::-1]]
    fprs, tprs = zip(*(roc_point(actual, scores, each) for each in thresholds))
    return list(fprs), list(tprs)


def roc_corners(actual: ArrayLike, scores: ArrayLike) -> Curve:
    """The curve's ends and turns, which every right drawing of it must have."""
    points = list(zip(*roc_points(actual, scores)))
    turns = [
        b
        for a, b, c in zip(points, points[1:], points[2:])
        if (b[0] - a[0]) * (c[1] - b[1]) != (b[1] - a[1]) * (c[0] - b[0])
    ]
    fprs, tprs = zip(points[0], *turns, points[-1])
    return list(fprs), list(tprs)


def area_under(
    xs: Sequence[float] | list[Fraction], ys: Sequence[float] | list[Fraction]
) -> Fraction:
    """The area under the straight lines that join the points in order."""
    points = zip(fractions(xs), fractions(ys), strict=True)
    return sum(((x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in pairwise(points)), Fraction())


def auc(actual: ArrayLike, scores: ArrayLike) -> Fraction:
    return area_under(*roc_points(actual, scores))


def specificity(actual: ArrayLike, predicted: ArrayLike) -> Fraction:
    (tn, fp), _ = confusion(actual, predicted)
    return Fraction(tn, tn + fp)


def show_confusion(actual: ArrayLike, predicted: ArrayLike) -> str:
    counts = confusion(actual, predicted)
    names = [["TN", "FP"], ["FN", "TP"]]
    return bullets(
        f"Actual {a} and predicted {p}: {names[a][p]} = {counts[a][p]}"
        for a in (0, 1)
        for p in (0, 1)
    )


def show_accuracy(matrix: Matrix) -> str:
    tn, fp, fn, tp = _counts(matrix)
    return f"(TN + TP) / n = ({tn} + {tp}) / {tn + fp + fn + tp}"


def show_precision(matrix: Matrix) -> str:
    _, fp, _, tp = _counts(matrix)
    return show_precision_of_flagged([tp, fp])


def show_precision_of_flagged(counts: Sequence[float]) -> str:
    tp, fp = map(term, counts)
    return f"TP / (TP + FP) = {tp} / ({tp} + {fp})"


def show_recall(matrix: Matrix) -> str:
    _, _, fn, tp = _counts(matrix)
    return f"TP / (TP + FN) = {tp} / ({tp} + {fn})"


def show_majority(matrix: Matrix) -> str:
    most = max(matrix, key=sum)
    return f"The baseline is right for the larger class: ({most[0]} + {most[1]}) / {np.sum(matrix)}"


def show_cost(matrix: Matrix, alarm_cost: float, miss_cost: float) -> str:
    _, fp, fn, _ = _counts(matrix)
    return (
        f"There are {fp} false alarms and {fn} misses. "
        f"So: ({fp} × {alarm_cost} + {fn} × {miss_cost}) / {np.sum(matrix)}"
    )


def show_cost_of_flagging_nothing(matrix: Matrix, alarm_cost: float, miss_cost: float) -> str:
    _, _, fn, tp = _counts(matrix)
    return f"Every positive row is a miss. So: ({fn} + {tp}) × {miss_cost} / {np.sum(matrix)}"


def show_point(actual: Sequence[int], scores: Sequence[float], threshold: float) -> str:
    (tn, fp), (fn, tp) = confusion(actual, np.array(scores) >= threshold)
    return (
        f"Threshold {threshold} flags {fp} of the {tn + fp} negatives and {tp} of the {fn + tp} "
        f"positives. So the rates are {fp} / {tn + fp} and {tp} / {fn + tp}."
    )


def show_pairs(actual: Sequence[int], scores: Sequence[float]) -> str:
    """The pair count, for scores without ties."""
    labels, values = _labelled(actual, scores)
    wins = [str(np.sum(values[labels == 0] < score)) for score in values[labels == 1]]
    pairs = f"{len(wins)} × {len(labels) - len(wins)}"
    return f"Count the negatives below each positive: ({' + '.join(wins)}) / ({pairs})."


def _labelled(actual: ArrayLike, values: ArrayLike) -> tuple[Floats, Floats]:
    labels, numbers = paired(actual, values)
    _require_binary(labels, "actual")
    return labels, numbers


def _require_binary(labels: Floats, name: str) -> None:
    if not ((labels == 0) | (labels == 1)).all():
        raise ValueError(f"the {name} labels must be 0 or 1")


def _counts(matrix: Matrix) -> list[int]:
    counts = np.asarray(matrix)
    if counts.shape != (2, 2) or (counts < 0).any() or (counts % 1).any() or not counts.any():
        raise ValueError("a confusion matrix is 2 by 2, and holds counts that are not all zero")
    return [int(count) for count in counts.flat]
