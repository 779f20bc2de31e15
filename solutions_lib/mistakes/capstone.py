"""Known mistakes in choosing a model and stating its error."""

import math
from collections.abc import Sequence

import numpy as np
from quicktions import Fraction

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
    """Take the mean of all the folds. The best fold is partly lucky."""
    return [min(row) for row in folds]


@mistake("the share that remains in place of the share removed", see=BASELINE)
def share_remaining(means: Column, baseline: float) -> Fraction:
    """Subtract this from 1. A model that equals the baseline removes a share of 0."""
    return 1 - right.share_removed(means, baseline)


@mistake("the highest error taken as the best", see=VALIDATE)
def share_of_worst(means: Column, baseline: float) -> Fraction:
    """These are errors, so the best candidate has the lowest mean."""
    return right.share_removed([max(means)], baseline)


@mistake(ACCURACY, see=STATE)
def accuracy(wrong: int, tested: int) -> Fraction:
    """Count the predictions that are wrong, not the predictions that are right."""
    return 1 - right.rate(wrong, tested)


@mistake("the square root left out", see=STATE)
def variance(share: float, tested: int) -> float:
    """p(1 − p) / n is a variance. Take its square root to get the standard error."""
    return share * (1 - share) / tested


@mistake("the number of rows left out", see=STATE)
def spread_of_one_row(share: float, tested: int) -> float:
    """Divide by the number of test rows, n, before you take the square root."""
    return math.sqrt(share * (1 - share))


@mistake("one standard error in place of two", see=STATE)
def one_error_either_side(share: float, error: float) -> list[float]:
    """Subtract and add two standard errors, not one."""
    return [share - error, share + error]


def _first_within(table: Floats, slack: float | Floats) -> tuple[int, float]:
    means = table.mean(axis=1)
    chosen = int(np.argmax(means <= means.min() + slack))
    return chosen, means[chosen]


@mistake("the lowest mean always chosen", see=VALIDATE)
def lowest_mean(table: Floats) -> tuple[int, float]:
    """Use the lowest mean only to find the limit. Return the first row within the limit."""
    return _first_within(table, 0)


@mistake("the standard deviation in place of the standard error", see=VALIDATE)
def without_root_k(table: Floats) -> tuple[int, float]:
    """Divide the standard deviation by the square root of the number of folds."""
    return _first_within(table, table[table.mean(axis=1).argmin()].std(ddof=1))


@mistake("k in place of k − 1 in the standard deviation", see=VALIDATE)
def population_spread(table: Floats) -> tuple[int, float]:
    """By default, NumPy divides by k. Use `ddof=1` to divide by k − 1."""
    return _first_within(table, table[table.mean(axis=1).argmin()].std() / table.shape[1] ** 0.5)


@mistake("the MSE in place of the RMSE", see=BASELINE)
def baseline_mse(y: Floats) -> float:
    """Take the square root, so that the error is in minutes."""
    return right.mean_baseline(y) ** 2


@mistake(ACCURACY, see=BASELINE)
def baseline_accuracy(y: Floats) -> float:
    """The baseline is wrong for every row of the less common class. Give that share."""
    return 1 - right.majority_baseline(y)


@mistake("errors in place of residuals", see=EXPLORE)
def errors_for_residuals(X: Floats, y: Floats, column: int) -> tuple[Floats, Floats]:
    """A residual is actual − predicted. You subtracted in the opposite order."""
    x, residuals = right.plane_residuals(X, y, column)
    return x, -residuals


@mistake("the target in place of the residuals", see=EXPLORE)
def targets_for_residuals(X: Floats, y: Floats, column: int) -> tuple[Floats, Floats]:
    """Subtract the predictions from the target, and plot the result."""
    return X[:, column], y


@mistake("the standard deviation in place of the standard error", see=VALIDATE)
def summary_without_root_k(errors: Floats) -> tuple[float, float]:
    """Divide the standard deviation by the square root of the number of folds."""
    return errors.mean(), errors.std(ddof=1)


@mistake("k in place of k − 1 in the standard deviation", see=VALIDATE)
def summary_dividing_by_k(errors: Floats) -> tuple[float, float]:
    """By default, NumPy divides by k. Use `ddof=1` to divide by k − 1."""
    return errors.mean(), errors.std() / len(errors) ** 0.5


SUMMARY = [summary_without_root_k, summary_dividing_by_k]
REMOVED = [share_remaining, share_of_worst]
STANDARD_ERROR = [variance, spread_of_one_row]
SIMPLEST = [lowest_mean, without_root_k, population_spread]
RESIDUALS = [errors_for_residuals, targets_for_residuals]
