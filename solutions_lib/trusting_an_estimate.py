"""Intervals, paired comparisons, and grouped, time-ordered and nested cross-validation.

Positions count from 0. The row numbers of the hand calculations count from 1.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lessonkit.display import brief
from solutions_lib.maths.inputs import Column, Floats, finite
from solutions_lib.maths.neighbours import neighbours_model
from solutions_lib.maths.validation import (
    fold_rows,
    holdout_mse,
    kfold_mses,
    polynomial_model,
    training_rows,
)

CANDIDATES = "ABC"
Rows = Sequence[Sequence[int]]
Scores = Sequence[Column]


def resampled_maes(errors: Column, samples: Rows) -> Floats:
    return np.abs(errors)[np.array(samples) - 1].mean(axis=1)


def middle_interval(values: Column, percent: int) -> list[float]:
    """The ends of what remains when equal numbers of the lowest and highest values are dropped."""
    dropped, ordered = len(values) * (100 - percent) // 200, sorted(values)
    return [ordered[dropped], ordered[-1 - dropped]]


def bootstrap_interval(errors: ArrayLike, samples: NDArray, percent: float) -> Floats:
    """The percentile interval for the RMSE."""
    rmses = np.sqrt((finite(errors, "errors")[samples] ** 2).mean(axis=1))
    return np.percentile(rmses, [50 - percent / 2, 50 + percent / 2])


def _rank(rows: int, percent: int) -> int:
    return math.ceil((rows + 1) * percent / 100)


def half_width(residuals: Column, percent: int) -> float:
    """The half-width of a split conformal prediction interval."""
    rank = _rank(len(residuals), percent)
    if rank > len(residuals):
        raise ValueError(f"{len(residuals)} residuals are too few for a {percent}% interval")
    return sorted(map(abs, residuals))[rank - 1]


def interval(prediction: float, half_width: float) -> list[float]:
    return [prediction - half_width, prediction + half_width]


def coverage(residuals: Column, half_width: float) -> float:
    return float(np.mean(np.abs(residuals) <= half_width))


def differences(first: Column, second: Column) -> Floats:
    return np.subtract(first, second)


def mean(values: Column) -> float:
    return float(np.mean(values))


def standard_error(values: Column) -> float:
    return float(np.std(values, ddof=1) / math.sqrt(len(values)))


def error_from_rounded_deviation(values: Column) -> float:
    return round(float(np.std(values, ddof=1)), 3) / math.sqrt(len(values))


def by_fold(values: Column) -> tuple[list[int], Column]:
    return list(range(1, len(values) + 1)), values


def inner_choices(inner: Scores) -> list[str]:
    return [CANDIDATES[place] for place in np.argmin(inner, axis=1)]


def _of_chosen(scores: Scores, chosen: Sequence[str]) -> list[float]:
    return [row[CANDIDATES.index(name.strip().upper())] for row, name in zip(scores, chosen)]


def nested_score(inner: Scores, outer: Scores, chosen: Sequence[str]) -> float:
    return mean(_of_chosen(outer, chosen))


def nested_fits(outer_folds: int, inner_folds: int, candidates: int) -> int:
    return outer_folds * (candidates * inner_folds + 1)


def leaked_share(train_groups: NDArray, test_groups: NDArray) -> float:
    return float(np.isin(test_groups, train_groups).mean())


def group_folds(groups: ArrayLike, k: int) -> NDArray:
    """Each row's fold, when the sorted groups are dealt to the folds in turn."""
    return np.unique(np.asarray(groups), return_inverse=True)[1] % k


def time_splits(n: int, splits: int, test_size: int, gap: int) -> list[tuple[list[int], list[int]]]:
    """(training positions, test positions) for each split, earliest first."""
    starts = range(n - splits * test_size, n, test_size)
    if starts[0] <= gap:
        raise ValueError("the first split would have no training rows")
    return [(list(range(at - gap)), list(range(at, at + test_size))) for at in starts]


def nested_mses(x: Floats, y: Floats, degrees: Sequence[int], k: int) -> list[float]:
    """Each outer fold's MSE, for the polynomial that inner folds of the other rows choose."""
    models, mses = [polynomial_model(degree) for degree in degrees], []
    for test in fold_rows(len(y), k):
        train = training_rows(len(y), test)
        inner = [kfold_mses(x[train], y[train], k, model).mean() for model in models]
        mses.append(holdout_mse(x, y, test, models[np.argmin(inner)]))
    return mses


def _linear_model(train: Floats, y: Floats, test: Floats) -> Floats:
    centre = train.mean(axis=0)
    return y.mean() + (test - centre) @ np.linalg.lstsq(train - centre, y - y.mean())[0]


def fold_mses(X: Floats, y: Floats, folds: NDArray) -> list[list[float]]:
    """Each fold's MSE for two nearest neighbours, and then for linear regression."""
    tests = [np.flatnonzero(folds == fold).tolist() for fold in np.unique(folds)]
    models = neighbours_model(2), _linear_model
    return [[holdout_mse(X, y, rows, model) for rows in tests] for model in models]


def mean_rmses(mses: Scores) -> Floats:
    return np.sqrt(mses).mean(axis=1)


def show_mean(values: Column) -> str:
    return f"({' + '.join(brief(value) for value in values)}) / {len(values)}"


def show_resampled_maes(errors: Column, samples: Rows) -> str:
    return "\n".join(f"- {show_mean(row)}" for row in np.abs(errors)[np.array(samples) - 1])


def show_middle_interval(values: Column, percent: int) -> str:
    tail = (100 - percent) // 2
    return (
        f"Drop {tail}% of the {len(values)} values from each end: that is "
        f"{len(values) * tail // 100}. Read the ends of what remains of {brief(sorted(values))}."
    )


def show_half_width(residuals: Column, percent: int) -> str:
    n, sizes = len(residuals), brief(sorted(map(abs, residuals)))
    return (
        f"({n} + 1) × {percent / 100} = {brief((n + 1) * percent / 100)}, which rounds up to "
        f"{_rank(n, percent)}. Count that far along the sorted sizes, {sizes}."
    )


def show_coverage(residuals: Column, half_width: float) -> str:
    inside = round(coverage(residuals, half_width) * len(residuals))
    return f"{inside} residuals have a size of at most {half_width}: {inside} / {len(residuals)}."


def show_differences(first: Column, second: Column) -> str:
    return ", ".join(f"{a} − {b}" for a, b in zip(first, second))


def show_standard_error(values: Column) -> str:
    squares = " + ".join(map(brief, np.subtract(values, mean(values)) ** 2))
    s, k = brief(np.std(values, ddof=1)), len(values)
    return f"The squared deviations give s = √(({squares}) / {k - 1}) = {s}. Then take {s} / √{k}."


def show_inner_choices(inner: Scores) -> str:
    return f"The lowest inner RMSEs of the rounds are {brief(np.min(inner, axis=1))}."


def show_nested_score(inner: Scores, outer: Scores, chosen: Sequence[str]) -> str:
    return f"Take the outer RMSEs of {', '.join(chosen)}: {show_mean(_of_chosen(outer, chosen))}."


def show_mean_rmses(mses: Scores) -> str:
    return "\n".join(f"- {show_mean(row)}" for row in np.sqrt(mses).round(2))
