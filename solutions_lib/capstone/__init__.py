"""Choosing between candidates, and saying how far an estimate of error can be trusted."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from quicktions import Fraction

from solutions_lib.maths.error_measures import errors, rmse
from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Column, Floats, finite, paired
from solutions_lib.maths.labels import majority
from solutions_lib.maths.least_squares import solve_least_squares
from solutions_lib.maths.on_paper import bullets, show_mean, term


def candidate_means(folds: Sequence[Column]) -> list[Fraction]:
    """Each candidate's mean error over its folds."""
    return [sum(fractions(row), Fraction()) / len(row) for row in folds]


def share_removed(means: Column, baseline: float) -> Fraction:
    """The share of the baseline's error that the best candidate removes."""
    return 1 - fraction(min(means)) / fraction(baseline)


def rate(wrong: int, tested: int) -> Fraction:
    return Fraction(wrong, tested)


def standard_error(share: float, tested: int) -> float:
    """√(p(1 − p) / n), for a share measured on n independent rows."""
    return math.sqrt(share * (1 - share) / tested)


def two_errors_either_side(share: float, error: float) -> list[float]:
    return [share - 2 * error, share + 2 * error]


def summarise_folds(fold_errors: Floats) -> tuple[float, float]:
    """The mean, and s / √k. That is only a rough standard error, as folds share training rows."""
    return fold_errors.mean(), fold_errors.std(ddof=1) / math.sqrt(len(fold_errors))


def simplest_good_enough(fold_errors: ArrayLike) -> tuple[int, float]:
    """The first row within one standard error of the best row's mean, and its own mean."""
    table = finite(fold_errors, "fold_errors", dimensions=2)
    if table.shape[1] < 2:
        raise ValueError("a standard error needs at least two folds")
    means = table.mean(axis=1)
    _, slack = summarise_folds(table[means.argmin()])
    chosen = int(np.flatnonzero(means <= means.min() + slack)[0])
    return chosen, float(means[chosen])


def error_rate(predicted: ArrayLike, actual: ArrayLike) -> float:
    return float(np.mean(errors(predicted, actual) != 0))


def mean_baseline(y: Floats) -> float:
    """The RMSE of predicting these targets' own mean."""
    return rmse(np.full(len(y), y.mean()), y)


def majority_baseline(y: Floats) -> float:
    """The error rate of predicting these labels' commonest class."""
    return error_rate(np.full(len(y), majority(y)), y)


def plane_residuals(X: ArrayLike, y: ArrayLike, column: int) -> tuple[Floats, Floats]:
    """One column of X, and actual − predicted under least squares on all the columns."""
    X, y = paired(X, y, dimensions=2)
    design = np.column_stack([np.ones(len(y)), X])
    return X[:, column], y - design @ solve_least_squares(design, y)


def show_candidate_means(folds: Sequence[Column]) -> str:
    return bullets(map(show_mean, folds))


def show_share_removed(means: Column, baseline: float) -> str:
    return f"The lowest mean is {term(min(means))}. So: 1 − {term(min(means))} / {baseline}"


def show_mean_baseline(y: Floats) -> str:
    return (
        f"The mean is {term(y.mean())}. If you predict it for every row, the SSE is "
        f"{np.var(y) * len(y):.1f}. The RMSE is √({np.var(y) * len(y):.1f} / {len(y)})."
    )


def show_majority_baseline(y: Floats) -> str:
    wrong = round(majority_baseline(y) * len(y))
    return f"Always predict {term(majority(y))}. This is wrong for {wrong} rows: {wrong} / {len(y)}"
