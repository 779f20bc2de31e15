"""Known mistakes in choosing a model and stating its error."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from solutions_lib import capstone as right
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake

BASELINE = "Start with a baseline"
EXPLORE = "Explore"
VALIDATE = "Validate and choose"
STATE = "State the expected error"
ACCURACY = "the accuracy in place of the error rate"


@mistake("each candidate's best fold in place of its mean", see=VALIDATE)
def best_folds(folds: Sequence[Column]) -> list[float]:
    """The best fold is the luckiest one. Average them all."""
    return [min(row) for row in folds]


@mistake("the share that remains in place of the share removed", see=BASELINE)
def share_remaining(means: Column, baseline: float) -> Fraction:
    """A model that is no better than the baseline removes nothing, so it should score 0."""
    return 1 - right.share_removed(means, baseline)


@mistake("the highest error taken as the best", see=VALIDATE)
def share_of_worst(means: Column, baseline: float) -> Fraction:
    """These are errors, so the best candidate has the lowest mean."""
    return right.share_removed([max(means)], baseline)


@mistake(ACCURACY, see=STATE)
def accuracy(wrong: int, tested: int) -> Fraction:
    """Count the rows that the model got wrong."""
    return 1 - right.rate(wrong, tested)


@mistake("the square root left out", see=STATE)
def variance(share: float, tested: int) -> float:
    """p(1 − p) / n is a variance. The standard error is its root."""
    return share * (1 - share) / tested


@mistake("the number of rows left out", see=STATE)
def spread_of_one_row(share: float, tested: int) -> float:
    """More test rows must make the estimate steadier. Divide by n inside the root."""
    return math.sqrt(share * (1 - share))


@mistake("one standard error in place of two", see=STATE)
def one_error_either_side(share: float, error: float) -> list[float]:
    """That range misses the truth about one time in three. Go twice as far each way."""
    return [share - error, share + error]


def _first_within(table: Floats, slack: float | Floats) -> tuple[int, float]:
    means = table.mean(axis=1)
    chosen = int(np.argmax(means <= means.min() + slack))
    return chosen, means[chosen]


@mistake("the lowest mean always chosen", see=VALIDATE)
def lowest_mean(table: Floats) -> tuple[int, float]:
    """The lowest mean only sets the limit. Return the first candidate that is within it."""
    return _first_within(table, 0)


@mistake("the standard deviation in place of the standard error", see=VALIDATE)
def without_root_k(table: Floats) -> tuple[int, float]:
    """A mean is steadier than one fold. Divide by the square root of the number of folds."""
    return _first_within(table, table[table.mean(axis=1).argmin()].std(ddof=1))


@mistake("k in place of k − 1 in the standard deviation", see=VALIDATE)
def population_spread(table: Floats) -> tuple[int, float]:
    """NumPy divides by the number of folds unless you pass `ddof=1`."""
    return _first_within(table, table[table.mean(axis=1).argmin()].std() / table.shape[1] ** 0.5)


@mistake("the MSE in place of the RMSE", see=BASELINE)
def baseline_mse(y: Floats) -> float:
    """Take the square root, so that the error is in minutes."""
    return right.mean_baseline(y) ** 2


@mistake(ACCURACY, see=BASELINE)
def baseline_accuracy(y: Floats) -> float:
    """Predicting the commoner class is wrong on every row of the rarer class."""
    return 1 - right.majority_baseline(y)


@mistake("errors in place of residuals", see=EXPLORE)
def errors_for_residuals(X: Floats, y: Floats, column: int) -> tuple[Floats, Floats]:
    """A residual is actual − predicted, so your plot is upside down."""
    x, residuals = right.plane_residuals(X, y, column)
    return x, -residuals


@mistake("the target in place of the residuals", see=EXPLORE)
def targets_for_residuals(X: Floats, y: Floats, column: int) -> tuple[Floats, Floats]:
    """Take away the model's predictions, so that only what it has missed is left."""
    return X[:, column], y


REMOVED = [share_remaining, share_of_worst]
STANDARD_ERROR = [variance, spread_of_one_row]
SIMPLEST = [lowest_mean, without_root_k, population_spread]
RESIDUALS = [errors_for_residuals, targets_for_residuals]
