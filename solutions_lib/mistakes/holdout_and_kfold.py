"""Known mistakes in hold-out and k-fold validation."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from solutions_lib import holdout_and_kfold as right
from solutions_lib.holdout_and_kfold import TEST_ROWS, FittedTo, Lines, Rows
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake

HOLD_OUT = "Hold-out"
SHUFFLE = "Shuffle first"
FOLDS = "Five folds"
AVERAGE = "From five scores to one"
UNEVEN = "When the rows do not divide"
WHICH = "Which method when"
LEFT_IN = "the held-out rows left in"
MSE_FOR_RMSE = "MSE in place of RMSE"
RMSE_FOR_MSE = "RMSE in place of MSE"
SSE_FOR_MSE = "SSE in place of MSE"
REVERSED = "actual − predicted in place of predicted − actual"
ALL_SPARES_LAST = "every spare row put in the last fold"
ALL_SPARES_FIRST = "every spare row put in the first fold"
SWAPPED = "slope and intercept swapped"
SPARES_DROPPED = "the spare rows dropped"


@mistake(LEFT_IN, see=HOLD_OUT)
def mean_of_every_row(y: Column, order: Rows) -> Floats:
    """The mean is the model here, so it must come from the training rows alone."""
    return np.mean(y) - np.array(right.pick(y, order[-TEST_ROWS:]))


@mistake("the model fitted to the test rows", see=HOLD_OUT)
def mean_of_the_test_rows(y: Column, order: Rows) -> Floats:
    """Take the mean of the training rows. The test rows are only for scoring it."""
    actual = np.array(right.pick(y, order[-TEST_ROWS:]))
    return actual.mean() - actual


@mistake(REVERSED, see=HOLD_OUT)
def benchmark_reversed(y: Column, order: Rows) -> Floats:
    """A prediction that is too low has a negative error."""
    return -right.benchmark_errors(y, order)


@mistake(MSE_FOR_RMSE, see=HOLD_OUT)
def no_root(errors: Column) -> float:
    """This is in cats². Take the square root."""
    return right.mse_of(errors)


@mistake("the root of the SSE", see=HOLD_OUT)
def root_of_the_sum(errors: Column) -> float:
    """Divide by the number of test rows before taking the root."""
    return float(np.linalg.norm(errors))


@mistake("n − 1 in place of n", see=HOLD_OUT)
def over_one_fewer(errors: Column) -> float:
    """An MSE is a plain mean over the test rows. It is a standard deviation that uses n − 1."""
    return float(np.linalg.norm(errors) / np.sqrt(len(errors) - 1))


@mistake(LEFT_IN, see=FOLDS)
def lines_as_listed(
    x: Column, y: Column, order: Rows, lines: Lines, _fitted_to: FittedTo
) -> list[list[Fraction]]:
    """Line A has seen fold 1. Each fold needs the line that was fitted to none of its rows."""
    folds = right.folds_of(order, len(lines))
    return [right.line_errors(line, x, y, fold) for line, fold in zip(lines, folds)]


@mistake(REVERSED, see=HOLD_OUT)
def folds_reversed(x: Column, y: Column, order: Rows, lines: Lines, fitted_to: FittedTo) -> Floats:
    """Subtract the actual number of cats from the line's prediction."""
    return -np.array(right.fold_errors(x, y, order, lines, fitted_to), dtype=float)


@mistake(SSE_FOR_MSE, see=FOLDS)
def fold_sses(errors: Sequence[Column]) -> Floats:
    """Divide each fold's total by the number of rows in the fold."""
    return np.square(errors).sum(axis=1)


@mistake(RMSE_FOR_MSE, see=AVERAGE)
def fold_rmses(errors: Sequence[Column]) -> Floats:
    """Leave these squared. The root comes once, at the very end."""
    return np.sqrt(right.fold_mses(errors))


@mistake("the best fold reported", see=AVERAGE)
def best_fold(scores: Column) -> float:
    """The lowest score belongs to the luckiest fold. Every fold counts."""
    return min(scores)


@mistake("the folds' scores added but not averaged", see=AVERAGE)
def total_score(scores: Column) -> float:
    """Divide by the number of folds."""
    return sum(scores)


@mistake(MSE_FOR_RMSE, see=AVERAGE)
def left_squared(mse: float, _errors: Sequence[Column]) -> float:
    """Take the square root, to get back to cats."""
    return mse


@mistake("the mean of the folds' RMSEs in place of the pooled RMSE", see=AVERAGE)
def mean_of_roots(_mse: float, errors: Sequence[Column]) -> float:
    """That is the lesson's other average. Here the MSEs are averaged first, and rooted once."""
    return float(np.sqrt(right.fold_mses(errors)).mean())


@mistake(SPARES_DROPPED, see=UNEVEN)
def sizes_rounded_down(n: int, k: int) -> list[int]:
    """Every row must be tested once, so the sizes must add up to n."""
    return [n // k] * k


@mistake(ALL_SPARES_LAST, see=UNEVEN)
def sizes_with_a_big_last(n: int, k: int) -> list[int]:
    """Deal the spare rows out one each, so that no two folds differ by more than a row."""
    return [n // k] * (k - 1) + [n // k + n % k]


@mistake(ALL_SPARES_FIRST, see=UNEVEN)
def sizes_with_a_big_first(n: int, k: int) -> list[int]:
    """Deal the spare rows out one each, so that no two folds differ by more than a row."""
    return [n // k + n % k] + [n // k] * (k - 1)


@mistake("the larger folds put last", see=UNEVEN)
def sizes_reversed(n: int, k: int) -> list[int]:
    """These sizes are sound, but the rule here gives the spare rows to the first folds."""
    return right.fold_sizes(n, k)[::-1]


@mistake("only one candidate counted", see=WHICH)
def fits_for_one(n: int, k: int, _candidates: int) -> list[int]:
    """Every candidate goes through every round."""
    return right.fits_needed(n, k, 1)


@mistake("one round too few", see=WHICH)
def fits_one_round_short(n: int, k: int, candidates: int) -> list[int]:
    """Each fit trains on k − 1 folds, but there are k fits: one for each fold held out."""
    return right.fits_needed(n - 1, k - 1, candidates)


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
    """The line has seen the test rows. Remove them from both arrays before fitting."""
    return float(np.mean(_errors(x, y, range(len(x)), test_rows) ** 2))


@mistake("the training rows scored", see=HOLD_OUT)
def scored_on_training(x: Floats, y: Floats, test_rows: Rows) -> float:
    """The fit is right, but this is its training error. Score it on the test rows."""
    train = _others(len(x), test_rows)
    return float(np.mean(_errors(x, y, train, train) ** 2))


@mistake(RMSE_FOR_MSE, see=HOLD_OUT)
def returns_rmse(x: Floats, y: Floats, test_rows: Rows) -> float:
    """This function returns the MSE, so it takes no square root."""
    return float(np.mean(_errors(x, y, _others(len(x), test_rows), test_rows) ** 2) ** 0.5)


@mistake(SSE_FOR_MSE, see=HOLD_OUT)
def returns_sse(x: Floats, y: Floats, test_rows: Rows) -> float:
    """Divide by the number of test rows."""
    return float(np.sum(_errors(x, y, _others(len(x), test_rows), test_rows) ** 2))


@mistake("the training rows counted in the mean", see=HOLD_OUT)
def over_every_row(x: Floats, y: Floats, test_rows: Rows) -> float:
    """Only the test rows were scored, so divide by their number and not by `len(x)`."""
    return float(np.sum(_errors(x, y, _others(len(x), test_rows), test_rows) ** 2) / len(x))


def _misread_mse(x: Floats, y: Floats, test_rows: Rows) -> float:
    first, second = np.polyfit(np.delete(x, test_rows), np.delete(y, test_rows), 1)
    return float(np.mean((first + second * np.take(x, test_rows) - np.take(y, test_rows)) ** 2))


@mistake(SWAPPED, see=HOLD_OUT)
def polyfit_misread(x: Floats, y: Floats, test_rows: Rows) -> float:
    """`np.polyfit` gives the slope first, and it is the slope that multiplies x."""
    return _misread_mse(x, y, test_rows)


@mistake(SPARES_DROPPED, see=UNEVEN)
def equal_folds(n: int, k: int) -> list[list[int]]:
    """With `n // k` rows in every fold, the last `n % k` rows are never tested."""
    return _cut(n - n % k, k)


@mistake(ALL_SPARES_LAST, see=UNEVEN)
def big_last_fold(n: int, k: int) -> list[list[int]]:
    """Give one spare row to each of the first `n % k` folds."""
    return [*_cut(n - n % k, k)[:-1], list(range((k - 1) * (n // k), n))]


@mistake(ALL_SPARES_FIRST, see=UNEVEN)
def big_first_fold(n: int, k: int) -> list[list[int]]:
    """Give one spare row to each of the first `n % k` folds."""
    edges = [0] + [n % k + fold * (n // k) for fold in range(1, k + 1)]
    return [list(range(edges[fold], edges[fold + 1])) for fold in range(k)]


@mistake("every fold's size rounded up", see=UNEVEN)
def short_last_fold(n: int, k: int) -> list[list[int]]:
    """That starves the last fold. Only `n % k` of the folds get an extra row."""
    size = -(-n // k)
    return [list(range(n))[fold * size : (fold + 1) * size] for fold in range(k)]


@mistake("rows dealt out like cards", see=UNEVEN)
def dealt_folds(n: int, k: int) -> list[list[int]]:
    """Each fold here is a run of neighbouring positions."""
    return [list(range(start, n, k)) for start in range(k)]


@mistake("positions counted from 1", see=SHUFFLE)
def folds_from_one(n: int, k: int) -> list[list[int]]:
    """Row numbers on paper start at 1, but Python's positions start at 0."""
    return [[row + 1 for row in fold] for fold in _cut(n, k)]


@mistake(LEFT_IN, see=FOLDS)
def one_line_for_all(x: Floats, y: Floats, k: int) -> list[float]:
    """One line fitted to every row has seen every fold. Refit for each fold, without it."""
    squares = _errors(x, y, range(len(x)), range(len(x))) ** 2
    return [squares[fold].mean() for fold in _cut(len(x), k)]


@mistake(RMSE_FOR_MSE, see=AVERAGE)
def rmse_of_each(x: Floats, y: Floats, k: int) -> list[float]:
    """Give each fold's MSE, without a square root."""
    folds = _cut(len(x), k)
    return [np.mean(_errors(x, y, _others(len(x), fold), fold) ** 2) ** 0.5 for fold in folds]


@mistake(SSE_FOR_MSE, see=FOLDS)
def sse_of_each(x: Floats, y: Floats, k: int) -> list[float]:
    """Divide each fold's total by that fold's own number of rows."""
    return [np.sum(_errors(x, y, _others(len(x), fold), fold) ** 2) for fold in _cut(len(x), k)]


@mistake(SWAPPED, see=FOLDS)
def polyfit_misread_in_each(x: Floats, y: Floats, k: int) -> list[float]:
    """`np.polyfit` gives the slope first, and it is the slope that multiplies x."""
    return [_misread_mse(x, y, fold) for fold in _cut(len(x), k)]


@mistake("the features shuffled without the targets", see=SHUFFLE)
def only_x_shuffled(x: Floats, y: Floats, k: int, positions: Rows) -> Floats:
    """That gives each flipper another bird's bill. Put both arrays in the same order."""
    return right.reordered_mses(np.take(x, positions), y, k, range(len(y)))


@mistake("the rows left unshuffled", see=SHUFFLE)
def not_shuffled(x: Floats, y: Floats, k: int, _positions: Rows) -> Floats:
    """These are the file's own folds. Reorder both arrays first."""
    return right.reordered_mses(x, y, k, range(len(y)))


BENCHMARK = (mean_of_every_row, mean_of_the_test_rows, benchmark_reversed)
RMSE = (no_root, root_of_the_sum, over_one_fewer)
FOLD_ERRORS = (lines_as_listed, folds_reversed)
FOLD_MSES = (fold_sses, fold_rmses)
MEAN_SCORE = (best_fold, total_score)
SIZES = (sizes_rounded_down, sizes_with_a_big_last, sizes_with_a_big_first, sizes_reversed)
FITS = (fits_for_one, fits_one_round_short)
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
