from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from quicktions import Fraction

from solutions_lib import judging_classifiers as right
from solutions_lib.judging_classifiers import Matrix, models
from solutions_lib.maths.inputs import Floats
from solutions_lib.mistakes import Mistake, mistake

BASELINE, MATRIX, MEASURES = (
    "The majority baseline",
    "The confusion matrix",
    "Measures from the matrix",
)
COST, RARE, THRESHOLD = "What the errors cost", "When positives are rare", "Scores and thresholds"
ROC, AUC = "The ROC curve", "The area under the curve"
COSTS_SWAPPED, TOTAL = "the two costs swapped", "a total in place of an average"
RATES_SWAPPED, ALL_ROWS = "the two rates swapped", "rates taken over all the rows"
CONFUSED = "precision and recall confused"
RECTANGLES = "only one height used for each strip"
INTEGER_MASK, MASKS = "an array of 0s and 1s used as a mask", "Writing a function"
EACH_ROW = "a point for each row in place of each different score"


def _tally(actual: Any, predicted: Any) -> NDArray:
    return np.bincount(2 * np.array(actual) + predicted, minlength=4).reshape(2, 2)


@mistake("rows and columns swapped", see=MATRIX)
def transposed(actual: NDArray, predicted: NDArray) -> NDArray:
    """The rows are the actual labels, and the columns are the predictions. FP is top right."""
    return _tally(actual, predicted).T


@mistake("the positive class put first", see=MATRIX)
def positives_first(actual: NDArray, predicted: NDArray) -> NDArray:
    """Put label 0 first, in both the rows and the columns. TN is top left."""
    return _tally(actual, predicted)[::-1, ::-1]


@mistake("true positives divided by all the rows", see=MEASURES)
def hits_over_all(matrix: Matrix) -> float:
    """Accuracy also counts TN. Precision divides by TP + FP. Recall divides by TP + FN."""
    return matrix[1][1] / np.sum(matrix)


@mistake(CONFUSED, see=MEASURES)
def recall_for_precision(matrix: Matrix) -> Fraction:
    """Precision divides by the number of flagged rows, TP + FP."""
    return right.recall(matrix)


@mistake(CONFUSED, see=MEASURES)
def precision_for_recall(matrix: Matrix) -> Fraction:
    """Recall divides by the number of actual positives, TP + FN."""
    return right.precision(matrix)


def _in_percent(measure: Callable[[Matrix], Fraction], see: str) -> Mistake:
    @mistake("a percentage in place of a share", see=see)
    def hundredfold(matrix: Matrix) -> Fraction:
        """A share lies between 0 and 1: write 0.25, not 25."""
        return 100 * measure(matrix)

    return hundredfold


accuracy_in_percent = _in_percent(right.accuracy, MEASURES)
precision_in_percent = _in_percent(right.precision, MEASURES)
recall_in_percent = _in_percent(right.recall, MEASURES)
benchmark_in_percent = _in_percent(right.majority_accuracy, BASELINE)


@mistake("the accuracy in place of the error rate", see=MEASURES)
def accuracy_for_error(accuracy: float) -> float:
    """The error rate is the share of predictions that are wrong."""
    return accuracy


@mistake("only the true negatives counted", see=BASELINE)
def majority_of_true_negatives(matrix: Matrix) -> float:
    """The baseline flags nothing. So it is right for all the actual negatives, TN + FP."""
    return matrix[0][0] / np.sum(matrix)


@mistake("the most common prediction counted", see=BASELINE)
def majority_of_predictions(matrix: Matrix) -> Fraction:
    """The baseline ignores the detector. Add a row of the matrix, not a column."""
    return right.majority_accuracy(np.transpose(matrix).tolist())


@mistake(CONFUSED, see=MEASURES)
def measures_swapped(matrix: NDArray) -> tuple[float, float, float]:
    """Precision divides by the flagged rows. Recall divides by the actual positives."""
    (tn, fp), (fn, tp) = matrix
    return (tn + tp) / matrix.sum(), tp / (tp + fn), tp / max(1, tp + fp)


@mistake("the matrix read with the positive class first", see=MATRIX)
def measures_of_negatives(matrix: NDArray) -> tuple[float, float, float]:
    """The top left count is TN. The bottom right count is TP."""
    (tp, fn), (fp, tn) = matrix
    return (tn + tp) / matrix.sum(), tp / (tp + fp), tp / (tp + fn)


@mistake("0 / 0 when nothing is flagged", see=MEASURES)
def measures_unguarded(matrix: NDArray) -> tuple[float, float, float]:
    """In NumPy, 0 / 0 gives `nan`. If nothing is flagged, return a precision of 0."""
    (tn, fp), (fn, tp) = matrix
    return (tn + tp) / matrix.sum(), tp / (tp + fp), tp / (tp + fn)


@mistake(TOTAL, see=COST)
def cost_totalled(matrix: Matrix, alarm_cost: float, miss_cost: float) -> Fraction:
    """Divide the total by the number of rows."""
    return right.average_cost(matrix, alarm_cost, miss_cost) * int(np.sum(matrix))


@mistake(TOTAL, see=COST)
def idle_totalled(matrix: Matrix, alarm_cost: float, miss_cost: float) -> float:
    """Divide the total by the number of rows."""
    return sum(matrix[1]) * miss_cost


@mistake(COSTS_SWAPPED, see=COST)
def cost_swapped(matrix: Matrix, alarm_cost: float, miss_cost: float) -> Fraction:
    """A false alarm is a false positive, and a miss is a false negative."""
    return right.average_cost(matrix, miss_cost, alarm_cost)


@mistake("the cost averaged over the errors only", see=COST)
def cost_per_error(matrix: Matrix, alarm_cost: float, miss_cost: float) -> float:
    """Divide by the number of all rows, including the right predictions."""
    (_, fp), (fn, _) = matrix
    return (fp * alarm_cost + fn * miss_cost) / (fp + fn)


@mistake("only the detector's misses counted", see=COST)
def idle_with_same_misses(matrix: Matrix, alarm_cost: float, miss_cost: float) -> Fraction:
    """If nothing is flagged, every actual positive is a miss. That is FN + TP misses."""
    return right.average_cost(matrix, 0, miss_cost)


@mistake("the false positive rate applied to every row", see=RARE)
def alarms_from_all(rows: int, positives: int, tpr: int, fpr: int) -> list[float]:
    """Only a negative row can be a false alarm. First subtract the number of positives."""
    return [positives * tpr / 100, rows * fpr / 100]


@mistake("TP divided by FP", see=MEASURES)
def odds_for_precision(counts: Sequence[float]) -> float:
    """Divide by the number of all flagged rows, TP + FP."""
    return counts[0] / counts[1]


@mistake(RATES_SWAPPED, see=ROC)
def point_swapped(actual: Floats, scores: Floats, threshold: float) -> list[Fraction]:
    """Give the false positive rate first, and then the true positive rate."""
    return right.roc_point(actual, scores, threshold)[::-1]


@mistake(ALL_ROWS, see=ROC)
def point_over_all(actual: Floats, scores: Floats, threshold: float) -> Floats:
    """Divide FP by the number of negative rows. Divide TP by the number of positive rows."""
    return _tally(actual, np.array(scores) >= threshold)[:, 1] / len(actual)


@mistake("rates taken over the flagged rows", see=THRESHOLD)
def point_over_flagged(actual: Floats, scores: Floats, threshold: float) -> Floats:
    """Divide by all the rows of that class, including the rows that are not flagged."""
    flagged = _tally(actual, np.array(scores) >= threshold)[:, 1]
    return flagged / flagged.sum()


@mistake("a tied pair counted as a win", see=AUC)
def auc_ties_won(actual: Floats, scores: Floats) -> Fraction:
    """A pair with equal scores counts as a half, not as 1."""
    return right.auc(actual, np.array(scores) + 1e-9 * np.array(actual))


@mistake("a tied pair counted as a loss", see=AUC)
def auc_ties_lost(actual: Floats, scores: Floats) -> Fraction:
    """A pair with equal scores counts as a half, not as 0."""
    return right.auc(actual, np.array(scores) - 1e-9 * np.array(actual))


@mistake("the pairs in the wrong order counted", see=AUC)
def auc_reversed(actual: Floats, scores: Floats) -> Fraction:
    """Count the pairs in which the positive row has the higher score."""
    return 1 - right.auc(actual, scores)


@mistake("a count of pairs in place of a share", see=AUC)
def auc_undivided(actual: Sequence[int], scores: Floats) -> Fraction:
    """Divide by the number of pairs, which is positives × negatives."""
    return right.auc(actual, scores) * actual.count(0) * actual.count(1)


@mistake(RATES_SWAPPED, see=ROC)
def corners_swapped(actual: Floats, scores: Floats) -> Any:
    """Put the false positive rate on the horizontal axis. For a positive row, move up."""
    return right.roc_corners(actual, scores)[::-1]


@mistake("counts in place of rates", see=ROC)
def corners_as_counts(actual: Sequence[int], scores: Floats) -> Floats:
    """Divide each count by the number of rows in its class. The curve must end at (1, 1)."""
    return np.array(right.roc_corners(actual, scores), float) * np.bincount(actual)[:, None]


def _flagged(actual: NDArray, scores: Floats) -> NDArray:
    thresholds = [np.inf, *np.unique(scores)[::-1]]
    return np.array([_tally(actual, scores >= each)[:, 1] for each in thresholds]).T


@mistake(RATES_SWAPPED, see=ROC)
def curve_swapped(actual: NDArray, scores: Floats) -> tuple[Floats, Floats]:
    """Return the false positive rates first."""
    fp, tp = _flagged(actual, scores)
    return tp / tp[-1], fp / fp[-1]


@mistake(ALL_ROWS, see=ROC)
def curve_over_all(actual: NDArray, scores: Floats) -> Floats:
    """Divide FP by the negative rows, and TP by the positive rows. The last point is (1, 1)."""
    return _flagged(actual, scores) / len(actual)


@mistake("the starting point left out", see=ROC)
def curve_without_origin(actual: NDArray, scores: Floats) -> tuple[Floats, Floats]:
    """Start with the point (0, 0), where nothing is flagged."""
    fp, tp = _flagged(actual, scores)
    return fp[1:] / fp[-1], tp[1:] / tp[-1]


@mistake(EACH_ROW, see=ROC)
def curve_splitting_ties(actual: NDArray, scores: Floats) -> tuple[Floats, Floats]:
    """Rows with equal scores are flagged together. Give them only one point."""
    ranked = actual[np.argsort(-scores)]
    fp, tp = np.cumsum([0, *(1 - ranked)]), np.cumsum([0, *ranked])
    return fp / fp[-1], tp / tp[-1]


@mistake(EACH_ROW, see=ROC)
def curve_repeating_ties(actual: NDArray, scores: Floats) -> tuple[Floats, Floats]:
    """Equal scores give the same threshold. Use each different score only once."""
    flags = scores >= np.array([np.inf, *np.sort(scores)[::-1]])[:, None]
    return flags[:, actual == 0].mean(axis=1), flags[:, actual == 1].mean(axis=1)


@mistake("> in place of >=", see=THRESHOLD)
def curve_strict(actual: NDArray, scores: Floats) -> tuple[Floats, Floats]:
    """A row is also flagged if its score equals the threshold. Use `>=`."""
    fp, tp = _flagged(actual, scores)
    return np.append(0, fp[:-1]) / fp[-1], np.append(0, tp[:-1]) / tp[-1]


@mistake("the thresholds taken from the lowest up", see=ROC)
def curve_backwards(actual: NDArray, scores: Floats) -> tuple[Floats, Floats]:
    """After (0, 0), use the highest score as the threshold. It flags the fewest rows."""
    fp, tp = _flagged(actual, scores)
    return np.append(0, fp[:0:-1]) / fp[-1], np.append(0, tp[:0:-1]) / tp[-1]


@mistake(RECTANGLES, see=AUC)
def area_of_low_rectangles(xs: Floats, ys: Floats) -> float:
    """For each strip, use the mean of the heights at its left and right edges."""
    return float(np.sum(np.diff(xs) * ys[:-1]))


@mistake(RECTANGLES, see=AUC)
def area_of_rectangles(xs: Floats, ys: Floats) -> float:
    """For each strip, use the mean of the heights at its left and right edges."""
    return float(np.sum(np.diff(xs) * ys[1:]))


@mistake("the two heights added but not halved", see=AUC)
def area_doubled(xs: Floats, ys: Floats) -> float:
    """Add the two heights, and then divide by 2. The total area cannot be more than 1."""
    return float(np.sum(np.diff(xs) * (ys[1:] + ys[:-1])))


def _errors(actual: NDArray, flags: NDArray) -> NDArray:
    return np.array([_tally(actual, flagged).ravel()[1:3] for flagged in flags])


@mistake(COSTS_SWAPPED, see=COST)
def costs_swapped(actual: NDArray, scores: Floats, cuts: Floats, alarm: int, miss: int) -> Floats:
    """A false alarm is a 0 that is flagged. A miss is a 1 that is not flagged."""
    return _errors(actual, scores >= cuts[:, None]) @ [miss, alarm] / len(actual)


@mistake(TOTAL, see=COST)
def costs_totalled(actual: NDArray, scores: Floats, cuts: Floats, alarm: int, miss: int) -> Floats:
    """Divide each total by the number of rows."""
    return _errors(actual, scores >= cuts[:, None]) @ [alarm, miss]


@mistake("> in place of >=", see=THRESHOLD)
def costs_strict(actual: NDArray, scores: Floats, cuts: Floats, alarm: int, miss: int) -> Floats:
    """A row is also flagged if its score equals the threshold. Use `>=`."""
    return _errors(actual, scores > cuts[:, None]) @ [alarm, miss] / len(actual)


@mistake("error rates in place of accuracies", see=MEASURES)
def model_errors(actual: Floats, scored: list[Floats]) -> list[float]:
    """Accuracy is the share of predictions that are right."""
    return [1 - each for each in models.accuracies(actual, scored)]


@mistake("recall of the wrong class", see=MEASURES)
def negative_recalls(actual: Floats, scored: list[Floats]) -> list[float]:
    """Recall uses the positive class. It is the share of actual 1s that are predicted as 1."""
    return models.recalls(1 - actual, [-each for each in scored])


@mistake("the AUC of labels in place of scores", see="Four new classifiers")
def aucs_of_labels(actual: Floats, scored: list[Floats]) -> list[float]:
    """`predict` gives labels. For the AUC, use `predict_proba` or `decision_function`."""
    return models.aucs(actual, [np.sign(each) for each in scored])


@mistake(INTEGER_MASK, see=MASKS)
def curve_integer_mask(actual: NDArray, scores: Floats) -> tuple[Floats, Floats]:
    """`scores[actual]` reads 0 and 1 as positions. Write `scores[actual == 1]`."""
    flags = scores >= np.array([np.inf, *np.unique(scores)[::-1]])[:, None]
    return flags[:, 1 - actual].mean(axis=1), flags[:, actual].mean(axis=1)


@mistake(INTEGER_MASK, see=MASKS)
def costs_integer_mask(
    actual: NDArray, scores: Floats, cuts: Floats, alarm: int, miss: int
) -> list:
    """`scores[actual]` reads 0 and 1 as positions. Write `scores[actual == 1]`."""
    negatives, positives = scores[1 - actual], scores[actual]
    return [(sum(negatives >= t) * alarm + sum(positives < t) * miss) / len(actual) for t in cuts]


@mistake(INTEGER_MASK, see=MASKS)
def specificity_integer_mask(actual: NDArray, predicted: NDArray) -> float:
    """NumPy reads 0 and 1 as positions. Write `predicted[actual == 0]`."""
    return np.mean(predicted[1 - actual] == 0)


@mistake("the false positive rate in place of specificity", see=MEASURES)
def false_positive_rate(actual: NDArray, predicted: NDArray) -> float:
    """Count the actual negatives that are predicted as 0, not as 1."""
    return np.mean(predicted[actual == 0])


@mistake(ALL_ROWS, see=MEASURES)
def negatives_over_all(actual: NDArray, predicted: NDArray) -> float:
    """Divide by the number of actual negatives, not by the number of all rows."""
    return np.mean((actual == 0) & (predicted == 0))


@mistake("only the two thresholds used", see=AUC)
def auc_of_two_points(actual: Floats, scores: Floats, strict: float, lenient: float) -> float:
    """The AUC uses every score as a threshold. Count the pairs in the whole table."""
    xs, ys = np.array(right.roc_points(actual, np.digitize(scores, [lenient, strict])), float)
    joined = float(right.area_under(xs, ys))
    # Straight lines give the right area by chance for some students. Steps then do not.
    is_right = abs(joined - right.auc(actual, scores)) < 0.011
    return area_of_low_rectangles.calculate(xs, ys) if is_right else joined


def _ignoring_the_rest(known: Mistake, used: int) -> Mistake:
    """The same mistake, for a part that has more inputs than it uses."""
    return replace(known, calculate=lambda *inputs: known.calculate(*inputs[:used]))


CONFUSION = (transposed, positives_first)
THREE_MEASURES = (measures_swapped, measures_of_negatives, measures_unguarded)
POINT = (point_swapped, point_over_all, point_over_flagged)
CURVE = (
    curve_swapped,
    curve_over_all,
    curve_without_origin,
    curve_splitting_ties,
    curve_repeating_ties,
    curve_strict,
    curve_backwards,
    curve_integer_mask,
)
AREA = (area_of_rectangles, area_of_low_rectangles, area_doubled)
COSTS = (costs_swapped, costs_totalled, costs_strict, costs_integer_mask)
SPECIFICITY = (false_positive_rate, negatives_over_all, specificity_integer_mask)
SECOND_POINT = tuple(_ignoring_the_rest(each, 3) for each in POINT)
RANKING_AUC = (
    _ignoring_the_rest(auc_reversed, 2),
    _ignoring_the_rest(auc_undivided, 2),
    auc_of_two_points,
)
