from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solutions_lib import judging_classifiers as right
from solutions_lib.judging_classifiers import Matrix, models
from solutions_lib.maths.inputs import Floats
from solutions_lib.mistakes import Mistake, mistake

BENCHMARK, MATRIX, MEASURES = "The majority benchmark", "The confusion matrix", "Four measures"
COST, RARE, THRESHOLD = "What the errors cost", "When positives are rare", "Scores and thresholds"
ROC, AUC = "The ROC curve", "The area under the curve"
COSTS_SWAPPED, TOTAL = "the two costs swapped", "a total in place of an average"
RATES_SWAPPED, ALL_ROWS = "the two rates swapped", "rates taken over all the rows"
CONFUSED = "precision and recall confused"
RECTANGLES = "rectangles in place of trapezia"
EACH_ROW = "a point for each row in place of each distinct score"


def _tally(actual: Any, predicted: Any) -> NDArray:
    return np.bincount(2 * np.array(actual) + predicted, minlength=4).reshape(2, 2)


@mistake("rows and columns swapped", see=MATRIX)
def transposed(actual: NDArray, predicted: NDArray) -> NDArray:
    """A row is what was true and a column is what was predicted, so false alarms are top right."""
    return _tally(actual, predicted).T


@mistake("the positive class put first", see=MATRIX)
def positives_first(actual: NDArray, predicted: NDArray) -> NDArray:
    """Some books do that. Here, as in scikit-learn, label 0 comes first both ways."""
    return _tally(actual, predicted)[::-1, ::-1]


@mistake("true positives divided by all the rows", see=MEASURES)
def hits_over_all(matrix: Matrix) -> float:
    """Accuracy counts true negatives too. Precision and recall divide by a column and a row."""
    return matrix[1][1] / np.sum(matrix)


@mistake(CONFUSED, see=MEASURES)
def recall_for_precision(matrix: Matrix) -> Fraction:
    """Precision starts from the rows that were flagged, rightly or wrongly."""
    return right.recall(matrix)


@mistake(CONFUSED, see=MEASURES)
def precision_for_recall(matrix: Matrix) -> Fraction:
    """Recall starts from the rows that really are positive, caught or missed."""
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
benchmark_in_percent = _in_percent(right.majority_accuracy, BENCHMARK)


@mistake("the accuracy in place of the error rate", see=MEASURES)
def accuracy_for_error(accuracy: float) -> float:
    """The error rate is the share of rows that are wrong."""
    return accuracy


@mistake("only the true negatives counted", see=BENCHMARK)
def majority_of_true_negatives(matrix: Matrix) -> float:
    """The benchmark flags nothing, so it is also right about the detector's false alarms."""
    return matrix[0][0] / np.sum(matrix)


@mistake("the commonest prediction counted", see=BENCHMARK)
def majority_of_predictions(matrix: Matrix) -> Fraction:
    """The benchmark ignores the detector. Count the actual labels, along a row of the matrix."""
    return right.majority_accuracy(np.transpose(matrix).tolist())


@mistake(CONFUSED, see=MEASURES)
def measures_swapped(matrix: NDArray) -> tuple[float, float, float]:
    """Precision divides by everything flagged, and recall by everything that is positive."""
    (tn, fp), (fn, tp) = matrix
    return (tn + tp) / matrix.sum(), tp / (tp + fn), tp / max(1, tp + fp)


@mistake("the matrix read with the positive class first", see=MATRIX)
def measures_of_negatives(matrix: NDArray) -> tuple[float, float, float]:
    """The top left count is the true negatives. True positives are bottom right."""
    (tp, fn), (fp, tn) = matrix
    return (tn + tp) / matrix.sum(), tp / (tp + fp), tp / (tp + fn)


@mistake("0 / 0 when nothing is flagged", see=MEASURES)
def measures_unguarded(matrix: NDArray) -> tuple[float, float, float]:
    """NumPy makes that `nan`. Test for it before dividing, and give a precision of 0."""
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
    """Divide by all the rows, including those that cost nothing."""
    (_, fp), (fn, _) = matrix
    return (fp * alarm_cost + fn * miss_cost) / (fp + fn)


@mistake("only the detector's misses counted", see=COST)
def idle_with_same_misses(matrix: Matrix, alarm_cost: float, miss_cost: float) -> Fraction:
    """With no detector, the positives that it caught are missed as well."""
    return right.average_cost(matrix, 0, miss_cost)


@mistake("the false positive rate applied to every row", see=RARE)
def alarms_from_all(rows: int, positives: int, tpr: int, fpr: int) -> list[float]:
    """Only a negative row can be a false alarm, so take the positives away first."""
    return [positives * tpr / 100, rows * fpr / 100]


@mistake("catches divided by false alarms", see=MEASURES)
def odds_for_precision(counts: Sequence[float]) -> float:
    """Divide by everything that was flagged: the catches and the false alarms together."""
    return counts[0] / counts[1]


@mistake(RATES_SWAPPED, see=ROC)
def point_swapped(actual: Floats, scores: Floats, threshold: float) -> list[Fraction]:
    """The false positive rate goes along the bottom, so it comes first."""
    return right.roc_point(actual, scores, threshold)[::-1]


@mistake(ALL_ROWS, see=ROC)
def point_over_all(actual: Floats, scores: Floats, threshold: float) -> Floats:
    """Divide false positives by the number of negatives, and true positives by the positives."""
    return _tally(actual, np.array(scores) >= threshold)[:, 1] / len(actual)


@mistake("rates taken over the flagged rows", see=THRESHOLD)
def point_over_flagged(actual: Floats, scores: Floats, threshold: float) -> Floats:
    """Each rate is a share of a whole class, counting its rows on both sides of the threshold."""
    flagged = _tally(actual, np.array(scores) >= threshold)[:, 1]
    return flagged / flagged.sum()


@mistake("a tied pair counted as a win", see=AUC)
def auc_ties_won(actual: Floats, scores: Floats) -> Fraction:
    """Neither row of a tied pair has the higher score, so the pair counts as a half."""
    return right.auc(actual, np.array(scores) + 1e-9 * np.array(actual))


@mistake("a tied pair counted as a loss", see=AUC)
def auc_ties_lost(actual: Floats, scores: Floats) -> Fraction:
    """A tied pair is not in the wrong order either, so it counts as a half."""
    return right.auc(actual, np.array(scores) - 1e-9 * np.array(actual))


@mistake("the pairs in the wrong order counted", see=AUC)
def auc_reversed(actual: Floats, scores: Floats) -> Fraction:
    """A pair is in the right order when the positive has the higher score."""
    return 1 - right.auc(actual, scores)


@mistake("a count of pairs in place of a share", see=AUC)
def auc_undivided(actual: Sequence[int], scores: Floats) -> Fraction:
    """Divide by the number of pairs, which is positives × negatives."""
    return right.auc(actual, scores) * actual.count(0) * actual.count(1)


@mistake(RATES_SWAPPED, see=ROC)
def corners_swapped(actual: Floats, scores: Floats) -> Any:
    """The false positive rate goes along the bottom. A positive row is a step up."""
    return right.roc_corners(actual, scores)[::-1]


@mistake("counts in place of rates", see=ROC)
def corners_as_counts(actual: Sequence[int], scores: Floats) -> Floats:
    """Divide each count by the size of its class, so that the walk ends at (1, 1)."""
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
    """Each rate has its own divisor, so that the curve ends at (1, 1)."""
    return _flagged(actual, scores) / len(actual)


@mistake("the starting point left out", see=ROC)
def curve_without_origin(actual: NDArray, scores: Floats) -> tuple[Floats, Floats]:
    """Begin at (0, 0), where the threshold is so high that nothing is flagged."""
    fp, tp = _flagged(actual, scores)
    return fp[1:] / fp[-1], tp[1:] / tp[-1]


@mistake(EACH_ROW, see=ROC)
def curve_splitting_ties(actual: NDArray, scores: Floats) -> tuple[Floats, Floats]:
    """No threshold can separate equal scores, so their rows are flagged in one step."""
    ranked = actual[np.argsort(-scores)]
    fp, tp = np.cumsum([0, *(1 - ranked)]), np.cumsum([0, *ranked])
    return fp / fp[-1], tp / tp[-1]


@mistake(EACH_ROW, see=ROC)
def curve_repeating_ties(actual: NDArray, scores: Floats) -> tuple[Floats, Floats]:
    """Equal scores make the same threshold, so use each score only once."""
    flags = scores >= np.array([np.inf, *np.sort(scores)[::-1]])[:, None]
    return flags[:, actual == 0].mean(axis=1), flags[:, actual == 1].mean(axis=1)


@mistake("> in place of >=", see=THRESHOLD)
def curve_strict(actual: NDArray, scores: Floats) -> tuple[Floats, Floats]:
    """A score that equals the threshold is flagged. Otherwise the curve never reaches (1, 1)."""
    fp, tp = _flagged(actual, scores)
    return np.append(0, fp[:-1]) / fp[-1], np.append(0, tp[:-1]) / tp[-1]


@mistake("the thresholds taken from the lowest up", see=ROC)
def curve_backwards(actual: NDArray, scores: Floats) -> tuple[Floats, Floats]:
    """After (0, 0) comes the highest score, which flags the fewest rows."""
    fp, tp = _flagged(actual, scores)
    return np.append(0, fp[:0:-1]) / fp[-1], np.append(0, tp[:0:-1]) / tp[-1]


@mistake(RECTANGLES, see=AUC)
def area_of_low_rectangles(xs: Floats, ys: Floats) -> float:
    """Under a sloping piece, the height is the mean of the heights at its two ends."""
    return float(np.sum(np.diff(xs) * ys[:-1]))


@mistake(RECTANGLES, see=AUC)
def area_of_rectangles(xs: Floats, ys: Floats) -> float:
    """Under a sloping piece, the height is the mean of the heights at its two ends."""
    return float(np.sum(np.diff(xs) * ys[1:]))


@mistake("the two heights added but not halved", see=AUC)
def area_doubled(xs: Floats, ys: Floats) -> float:
    """A strip's area is its width times its mean height. The whole cannot be more than 1."""
    return float(np.sum(np.diff(xs) * (ys[1:] + ys[:-1])))


def _errors(actual: NDArray, flags: NDArray) -> NDArray:
    return np.array([_tally(actual, flagged).ravel()[1:3] for flagged in flags])


@mistake(COSTS_SWAPPED, see=COST)
def costs_swapped(actual: NDArray, scores: Floats, cuts: Floats, alarm: int, miss: int) -> Floats:
    """A false alarm is a flagged 0, and a miss is an unflagged 1."""
    return _errors(actual, scores >= cuts[:, None]) @ [miss, alarm] / len(actual)


@mistake(TOTAL, see=COST)
def costs_totalled(actual: NDArray, scores: Floats, cuts: Floats, alarm: int, miss: int) -> Floats:
    """Divide each total by the number of rows."""
    return _errors(actual, scores >= cuts[:, None]) @ [alarm, miss]


@mistake("> in place of >=", see=THRESHOLD)
def costs_strict(actual: NDArray, scores: Floats, cuts: Floats, alarm: int, miss: int) -> Floats:
    """A score that equals the threshold is flagged."""
    return _errors(actual, scores > cuts[:, None]) @ [alarm, miss] / len(actual)


@mistake("error rates in place of accuracies", see=MEASURES)
def model_errors(actual: Floats, scored: list[Floats]) -> list[float]:
    """Count the predictions that agree with the labels."""
    return [1 - each for each in models.accuracies(actual, scored)]


@mistake("recall of the wrong class", see=MEASURES)
def negative_recalls(actual: Floats, scored: list[Floats]) -> list[float]:
    """Recall is about the positive class: the share of rows labelled 1 that are predicted 1."""
    return models.recalls(1 - actual, [-each for each in scored])


@mistake("the AUC of labels in place of scores", see="Four new classifiers")
def aucs_of_labels(actual: Floats, scored: list[Floats]) -> list[float]:
    """`predict` has already applied one threshold. The curve needs the scores behind it."""
    return models.aucs(actual, [np.sign(each) for each in scored])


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
)
AREA = (area_of_rectangles, area_of_low_rectangles, area_doubled)
COSTS = (costs_swapped, costs_totalled, costs_strict)
