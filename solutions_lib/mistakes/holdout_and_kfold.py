"""Known mistakes in hold-out and k-fold validation."""

from collections.abc import Sequence

import numpy as np
from quicktions import Fraction

from lessonkit.personal.holdout_and_kfold import ROWS
from solutions_lib import holdout_and_kfold as right
from solutions_lib.holdout_and_kfold import TEST_ROWS, FittedTo, Lines, Rows
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake

HOLD_OUT = "Hold-out"
SHUFFLE = "Shuffle first"
FOLDS = "Five folds"
AVERAGE = "From five scores to one"
UNEVEN = "When the rows do not divide"
WHICH = "Choosing a method"
LEFT_IN = "the held-out rows left in"
MSE_FOR_RMSE = "MSE in place of RMSE"
RMSE_FOR_MSE = "RMSE in place of MSE"
SSE_FOR_MSE = "SSE in place of MSE"
REVERSED = "actual − predicted in place of predicted − actual"
ALL_SPARES_LAST = "every extra row put in the last fold"
ALL_SPARES_FIRST = "every extra row put in the first fold"
SWAPPED = "slope and intercept swapped"
SPARES_DROPPED = "the remaining rows left out"


@mistake(LEFT_IN, see=HOLD_OUT)
def mean_of_every_row(y: Column, order: Rows) -> Floats:
    """The baseline must not use the test rows. Take the mean of the training rows only."""
    return np.mean(y) - np.array(right.pick(y, order[-TEST_ROWS:]))


@mistake("the model fitted to the test rows", see=HOLD_OUT)
def mean_of_the_test_rows(y: Column, order: Rows) -> Floats:
    """Take the mean of the training rows. Use the test rows only to find the errors."""
    actual = np.array(right.pick(y, order[-TEST_ROWS:]))
    return actual.mean() - actual


@mistake(REVERSED, see=HOLD_OUT)
def benchmark_reversed(y: Column, order: Rows) -> Floats:
    """If a prediction is too low, its error is negative."""
    return -right.benchmark_errors(y, order)


@mistake(MSE_FOR_RMSE, see=HOLD_OUT)
def no_root(errors: Column) -> float:
    """This is the MSE, in cats². Take its square root."""
    return right.mse_of(errors)


@mistake("the root of the SSE", see=HOLD_OUT)
def root_of_the_sum(errors: Column) -> float:
    """Divide by the number of test rows before you take the square root."""
    return float(np.linalg.norm(errors))


@mistake("n − 1 in place of n", see=HOLD_OUT)
def over_one_fewer(errors: Column) -> float:
    """Divide by the number of test rows. Only the standard deviation uses n − 1."""
    return float(np.linalg.norm(errors) / np.sqrt(len(errors) - 1))


@mistake("the training rows counted in the mean", see=HOLD_OUT)
def over_the_whole_survey(errors: Column) -> float:
    """Only the test rows have errors here. Divide by three, not by nine."""
    return float(np.linalg.norm(errors) / np.sqrt(len(ROWS)))


@mistake(LEFT_IN, see=FOLDS)
def lines_as_listed(
    x: Column, y: Column, order: Rows, lines: Lines, _fitted_to: FittedTo
) -> list[list[Fraction]]:
    """Line A was fitted to the rows of fold 1. For each fold, use the line that was fitted
    without its rows.
    """
    folds = right.folds_of(order, len(lines))
    return [right.line_errors(line, x, y, fold) for line, fold in zip(lines, folds)]


@mistake(REVERSED, see=HOLD_OUT)
def folds_reversed(x: Column, y: Column, order: Rows, lines: Lines, fitted_to: FittedTo) -> Floats:
    """Subtract the actual number of cats from the line's prediction."""
    return -np.array(right.fold_errors(x, y, order, lines, fitted_to), dtype=float)


@mistake(SSE_FOR_MSE, see=FOLDS)
def fold_sses(errors: Sequence[Column]) -> Floats:
    """Divide the total of each fold by the number of rows in that fold."""
    return np.square(errors).sum(axis=1)


@mistake(RMSE_FOR_MSE, see=AVERAGE)
def fold_rmses(errors: Sequence[Column]) -> Floats:
    """These should be MSEs. Take the square root only in the last step."""
    return np.sqrt(right.fold_mses(errors))


@mistake("the best fold reported", see=AVERAGE)
def best_fold(scores: Column) -> float:
    """The lowest score comes from the easiest fold. Take the mean of all the folds."""
    return min(scores)


@mistake("the folds' scores added but not averaged", see=AVERAGE)
def total_score(scores: Column) -> float:
    """Divide by the number of folds."""
    return sum(scores)


@mistake(MSE_FOR_RMSE, see=AVERAGE)
def left_squared(mse: float, _errors: Sequence[Column]) -> float:
    """Take the square root, so that the answer is in cats."""
    return mse


@mistake("the mean of the folds' RMSEs in place of the pooled RMSE", see=AVERAGE)
def mean_of_roots(_mse: float, errors: Sequence[Column]) -> float:
    """First take the mean of the MSEs. Then take one square root."""
    return float(np.sqrt(right.fold_mses(errors)).mean())


@mistake(SPARES_DROPPED, see=UNEVEN)
def sizes_rounded_down(n: int, k: int) -> list[int]:
    """Every row must be tested once. So the sizes must add up to the number of rows."""
    return [n // k] * k


@mistake(ALL_SPARES_LAST, see=UNEVEN)
def sizes_with_a_big_last(n: int, k: int) -> list[int]:
    """Give only one extra row to each of the first folds. Then the sizes differ by at most 1."""
    return [n // k] * (k - 1) + [n // k + n % k]


@mistake(ALL_SPARES_FIRST, see=UNEVEN)
def sizes_with_a_big_first(n: int, k: int) -> list[int]:
    """Give only one extra row to each of the first folds. Then the sizes differ by at most 1."""
    return [n // k + n % k] + [n // k] * (k - 1)


@mistake("the larger folds put last", see=UNEVEN)
def sizes_reversed(n: int, k: int) -> list[int]:
    """The sizes are right, but their order is not. Give the extra rows to the first folds."""
    return right.fold_sizes(n, k)[::-1]


@mistake("only one candidate counted", see=WHICH)
def fits_for_one(n: int, k: int, _candidates: int) -> list[int]:
    """Each candidate needs its own fits. Multiply by the number of candidates."""
    return right.fits_needed(n, k, 1)


@mistake("one round too few", see=WHICH)
def fits_one_round_short(n: int, k: int, candidates: int) -> list[int]:
    """Each fit uses k − 1 folds. But there are k fits: one for each held-out fold."""
    return right.fits_needed(n - 1, k - 1, candidates)


@mistake(LEFT_IN, see=HOLD_OUT)
def baseline_of_every_row(y: Floats, test_rows: Rows) -> float:
    """The baseline must not use the test rows. Remove them before you take the mean."""
    return np.abs(y.mean() - np.take(y, test_rows)).mean()


@mistake("the training rows scored", see=HOLD_OUT)
def baseline_on_training(y: Floats, test_rows: Rows) -> float:
    """The prediction is right, but this is its training error. Score it on the test rows."""
    train = np.delete(y, test_rows)
    return np.abs(train.mean() - train).mean()


@mistake("the errors allowed to cancel", see=HOLD_OUT)
def baseline_mean_error(y: Floats, test_rows: Rows) -> float:
    """Take the absolute value of each error before you take the mean."""
    return (np.delete(y, test_rows).mean() - np.take(y, test_rows)).mean()


def _errors(x: Floats, y: Floats, train: Rows, test: Rows) -> Floats:
    fit = np.polyfit(np.take(x, train), np.take(y, train), 1)
    return np.polyval(fit, np.take(x, test)) - np.take(y, test)


def _others(n: int, rows: Rows) -> list[int]:
    return [row for row in range(n) if row not in rows]


def _cut(n: int, k: int) -> list[list[int]]:
    edges = [fold * (n // k) + min(fold, n % k) for fold in range(k + 1)]
    return [list(range(edges[fold], edges[fold + 1])) for fold in range(k)]


@mistake(LEFT_IN, see=HOLD_OUT)
def fitted_to_every_row(x: Floats, y: Floats, test_rows: Rows) -> float:
    """The line was fitted to the test rows too. Remove them from both arrays before you fit."""
    return float(np.mean(_errors(x, y, range(len(x)), test_rows) ** 2))


@mistake("the training rows scored", see=HOLD_OUT)
def scored_on_training(x: Floats, y: Floats, test_rows: Rows) -> float:
    """The line is right, but this is its training error. Score it on the test rows."""
    train = _others(len(x), test_rows)
    return float(np.mean(_errors(x, y, train, train) ** 2))


@mistake(RMSE_FOR_MSE, see=HOLD_OUT)
def returns_rmse(x: Floats, y: Floats, test_rows: Rows) -> float:
    """This function must return the MSE. Do not take the square root."""
    return float(np.mean(_errors(x, y, _others(len(x), test_rows), test_rows) ** 2) ** 0.5)


@mistake(SSE_FOR_MSE, see=HOLD_OUT)
def returns_sse(x: Floats, y: Floats, test_rows: Rows) -> float:
    """Divide by the number of test rows."""
    return float(np.sum(_errors(x, y, _others(len(x), test_rows), test_rows) ** 2))


@mistake("the training rows counted in the mean", see=HOLD_OUT)
def over_every_row(x: Floats, y: Floats, test_rows: Rows) -> float:
    """Divide by the number of test rows, not by `len(x)`."""
    return float(np.sum(_errors(x, y, _others(len(x), test_rows), test_rows) ** 2) / len(x))


def _misread_mse(x: Floats, y: Floats, test_rows: Rows) -> float:
    first, second = np.polyfit(np.delete(x, test_rows), np.delete(y, test_rows), 1)
    return float(np.mean((first + second * np.take(x, test_rows) - np.take(y, test_rows)) ** 2))


@mistake(SWAPPED, see=HOLD_OUT)
def polyfit_misread(x: Floats, y: Floats, test_rows: Rows) -> float:
    """`np.polyfit` returns the slope first. Multiply x by the slope."""
    return _misread_mse(x, y, test_rows)


@mistake(SPARES_DROPPED, see=UNEVEN)
def equal_folds(n: int, k: int) -> list[list[int]]:
    """If every fold has `n // k` rows, the last `n % k` rows are never tested."""
    return _cut(n - n % k, k)


@mistake(ALL_SPARES_LAST, see=UNEVEN)
def big_last_fold(n: int, k: int) -> list[list[int]]:
    """Give one extra row to each of the first `n % k` folds."""
    return [*_cut(n - n % k, k)[:-1], list(range((k - 1) * (n // k), n))]


@mistake(ALL_SPARES_FIRST, see=UNEVEN)
def big_first_fold(n: int, k: int) -> list[list[int]]:
    """Give one extra row to each of the first `n % k` folds."""
    edges = [0] + [n % k + fold * (n // k) for fold in range(1, k + 1)]
    return [list(range(edges[fold], edges[fold + 1])) for fold in range(k)]


@mistake("every fold's size rounded up", see=UNEVEN)
def short_last_fold(n: int, k: int) -> list[list[int]]:
    """This makes the last fold too small. Only the first `n % k` folds get an extra row."""
    size = -(-n // k)
    return [list(range(n))[fold * size : (fold + 1) * size] for fold in range(k)]


@mistake("rows given to the folds in turn", see=UNEVEN)
def dealt_folds(n: int, k: int) -> list[list[int]]:
    """Keep the positions in order. The first fold starts 0, 1, 2 and so on."""
    return [list(range(start, n, k)) for start in range(k)]


@mistake("positions counted from 1", see=SHUFFLE)
def folds_from_one(n: int, k: int) -> list[list[int]]:
    """On paper, row numbers start at 1. In Python, positions start at 0."""
    return [[row + 1 for row in fold] for fold in _cut(n, k)]


@mistake(LEFT_IN, see=FOLDS)
def one_line_for_all(x: Floats, y: Floats, k: int) -> list[float]:
    """This uses one line, fitted to all the rows. Fit a new line for each fold, without that
    fold.
    """
    squares = _errors(x, y, range(len(x)), range(len(x))) ** 2
    return [squares[fold].mean() for fold in _cut(len(x), k)]


@mistake(RMSE_FOR_MSE, see=AVERAGE)
def rmse_of_each(x: Floats, y: Floats, k: int) -> list[float]:
    """Give the MSE of each fold. Do not take the square root."""
    folds = _cut(len(x), k)
    return [np.mean(_errors(x, y, _others(len(x), fold), fold) ** 2) ** 0.5 for fold in folds]


@mistake(SSE_FOR_MSE, see=FOLDS)
def sse_of_each(x: Floats, y: Floats, k: int) -> list[float]:
    """Divide the total of each fold by the number of rows in that fold."""
    return [np.sum(_errors(x, y, _others(len(x), fold), fold) ** 2) for fold in _cut(len(x), k)]


@mistake(SWAPPED, see=FOLDS)
def polyfit_misread_in_each(x: Floats, y: Floats, k: int) -> list[float]:
    """`np.polyfit` returns the slope first. Multiply x by the slope."""
    return [_misread_mse(x, y, fold) for fold in _cut(len(x), k)]


@mistake("the features shuffled without the targets", see=SHUFFLE)
def only_x_shuffled(x: Floats, y: Floats, k: int, positions: Rows) -> Floats:
    """This pairs each flipper with the bill of another bird. Put both arrays in the same order."""
    return right.reordered_mses(np.take(x, positions), y, k, range(len(y)))


@mistake("the rows left unshuffled", see=SHUFFLE)
def not_shuffled(x: Floats, y: Floats, k: int, _positions: Rows) -> Floats:
    """These are the scores for the original order. First put both arrays in the shuffled order."""
    return right.reordered_mses(x, y, k, range(len(y)))


BENCHMARK = (mean_of_every_row, mean_of_the_test_rows, benchmark_reversed)
RMSE = (no_root, root_of_the_sum, over_one_fewer)
SURVEY_RMSE = (*RMSE, over_the_whole_survey)
FOLD_ERRORS = (lines_as_listed, folds_reversed)
FOLD_MSES = (fold_sses, fold_rmses)
MEAN_SCORE = (best_fold, total_score)
SIZES = (sizes_rounded_down, sizes_with_a_big_last, sizes_with_a_big_first, sizes_reversed)
FITS = (fits_for_one, fits_one_round_short)
BASELINE_MAE = (baseline_of_every_row, baseline_on_training, baseline_mean_error)
HOLDOUT_MSE = (
    fitted_to_every_row,
    scored_on_training,
    returns_rmse,
    returns_sse,
    over_every_row,
    polyfit_misread,
)
FOLD_ROWS = (
    equal_folds,
    big_last_fold,
    big_first_fold,
    short_last_fold,
    dealt_folds,
    folds_from_one,
)
KFOLD_MSES = (one_line_for_all, rmse_of_each, sse_of_each, polyfit_misread_in_each)
SHUFFLED = (only_x_shuffled, not_shuffled)
