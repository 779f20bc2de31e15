"""Bootstrap samples, out-of-bag predictions, boosting, search and permutation importance.

A table of votes or predictions has one row for each tree. A value equal to a threshold goes left.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lessonkit.display import brief
from solutions_lib.maths.error_measures import mse
from solutions_lib.maths.inputs import Column, Floats, paired
from solutions_lib.maths.neighbours import neighbours_model
from solutions_lib.maths.scaling import standardise
from solutions_lib.maths.validation import Model, kfold_mses

Votes = Sequence[Sequence[int]]


def left_out(draws: Sequence[int]) -> list[int]:
    """The row numbers, counted from 1, that were never drawn."""
    return sorted(set(range(1, len(draws) + 1)) - set(draws))


def sample_mean(values: Column, draws: Sequence[int]) -> float:
    return sum(values[row - 1] for row in draws) / len(draws)


def chance_left_out(n: int) -> float:
    return (1 - 1 / n) ** n


def vote_shares(votes: Votes) -> Floats:
    return np.mean(votes, axis=0)


def majority_vote(votes: Votes) -> NDArray:
    """Each row's commoner vote. A tie gives 0."""
    return (vote_shares(votes) > 0.5).astype(int)


def oob_means(predictions: ArrayLike, out_of_bag: ArrayLike) -> Floats:
    """Each row's mean prediction over the trees that did not train on it."""
    unseen = np.asarray(out_of_bag, dtype=float)
    if not unseen.any(axis=0).all():
        raise ValueError("a row that is in every sample has no out-of-bag prediction")
    return np.average(np.asarray(predictions), axis=0, weights=unseen)


def oob_predictions(predictions: Floats, samples: NDArray) -> Floats:
    rows = predictions.shape[1]
    return oob_means(predictions, [np.bincount(each, minlength=rows) == 0 for each in samples])


def error_rate(shares: Column, actual: Sequence[int]) -> float:
    return float(np.mean((np.array(shares) > 0.5) != actual))


def variance_of_average(variance: float, correlation: float, trees: int) -> float:
    return variance_floor(variance, correlation) + (1 - correlation) * variance / trees


def variance_floor(variance: float, correlation: float) -> float:
    return correlation * variance


def first_residuals(y: Column) -> Floats:
    return np.array(y) - np.mean(y)


def _leaves(x: ArrayLike, targets: Floats, threshold: float) -> tuple[float, float]:
    left = np.asarray(x) <= threshold
    return targets[left].mean(), targets[~left].mean()


def next_round(x: Column, y: Column, before: Any, threshold: float, rate: float) -> Floats:
    """The predictions after a stump with this threshold is fitted to the residuals."""
    leaves = _leaves(x, np.subtract(y, before), threshold)
    return before + rate * np.where(np.array(x) <= threshold, *leaves)


def first_round(x: Column, y: Column, residuals: Column, threshold: float, rate: float) -> Floats:
    return next_round(x, np.add(residuals, np.mean(y)).tolist(), np.mean(y), threshold, rate)


def training_curve(y: Column, after_one: Column, after_two: Column) -> tuple[list[int], Column]:
    return [0, 1, 2], [float(np.var(y)), mse(after_one, y), mse(after_two, y)]


def fit_stump(x: Floats, targets: Floats) -> tuple[float, float, float]:
    """The (threshold, left mean, right mean) with the least squared error."""
    values = np.unique(x)
    thresholds = (values[1:] + values[:-1]) / 2
    stumps = [(threshold, *_leaves(x, targets, threshold)) for threshold in thresholds]
    return min(stumps, key=lambda s: np.sum((targets - np.where(x <= s[0], s[1], s[2])) ** 2))


def boost(x: ArrayLike, y: ArrayLike, x_new: Floats, rounds: int, rate: float) -> Floats:
    """Gradient boosting with stumps on one feature, starting from the mean."""
    x, y = paired(x, y)
    everywhere = np.append(x, x_new)
    predicted = np.full(len(everywhere), y.mean())
    for _ in range(rounds):
        threshold, left, right = fit_stump(x, y - predicted[: len(x)])
        predicted += rate * np.where(everywhere <= threshold, left, right)
    return predicted[len(x) :]


def grid_fits(sizes: Sequence[int], folds: int) -> int:
    return math.prod(sizes) * folds


def chance_of_a_hit(percent: int, tries: int) -> float:
    return 1 - (1 - percent / 100) ** tries


def scaled_neighbours(k: int, power: int) -> Model:
    model = neighbours_model(k, power)
    return lambda train, y, test: model(standardise(train), y, standardise(train, test))


def grid_mses(X: Floats, y: Floats, settings: Votes, folds: int) -> list[Floats]:
    """The folds' MSEs for each (k, power)."""
    return [kfold_mses(X, y, folds, scaled_neighbours(*each)) for each in settings]


def mean_rmses(mses: list[Floats]) -> Floats:
    return np.sqrt(mses).mean(axis=1)


def best_settings(settings: Votes, rmses: Column) -> Sequence[int]:
    return settings[int(np.argmin(rmses))]


def permutation_rises(X: Floats, y: Floats, coefficients: Floats, order: NDArray) -> list[float]:
    """The rise in a linear model's MSE when each column in turn is put in this order."""
    predicted = X @ coefficients
    changes = ((X[order] - X) * coefficients).T
    return [mse(predicted + change, y) - mse(predicted, y) for change in changes]


def show_sample_mean(values: Column, draws: Sequence[int]) -> str:
    return f"({' + '.join(str(values[row - 1]) for row in draws)}) / {len(draws)}"


def show_votes(votes: Votes) -> str:
    return f"The rows get {brief(np.sum(votes, axis=0))} votes for 1. Divide by {len(votes)}."


def show_oob_votes(votes: Votes, out_of_bag: Votes) -> str:
    columns = zip(np.transpose(votes), np.transpose(out_of_bag))
    return "\n".join(
        f"- Row {row}: ({' + '.join(map(str, column[out == 1]))}) / {out.sum()}"
        for row, (column, out) in enumerate(columns, 1)
    )


def show_error_rate(shares: Column, actual: Sequence[int]) -> str:
    labels = [int(share > 0.5) for share in shares]
    wrong = round(error_rate(shares, actual) * len(actual))
    return f"The votes give {labels} and the labels are {actual}: {wrong} / {len(actual)} differ."


def show_first_residuals(y: Column) -> str:
    mean = f"({' + '.join(map(str, y))}) / {len(y)} = {brief(np.mean(y))}"
    return f"The mean is {mean}. Subtract it from each strength."


def show_next_round(x: Column, y: Column, before: Any, threshold: float, rate: float) -> str:
    residuals = np.subtract(y, before)
    left, right = _leaves(x, residuals, threshold)
    return (
        f"The predictions so far are {brief(before)}, so the residuals are {brief(residuals)}.\n\n"
        f"- Up to {threshold}, add {rate} × their mean: {rate} × {brief(left)}.\n"
        f"- Above {threshold}, add {rate} × their mean: {rate} × {brief(right)}."
    )


def show_first_round(x: Column, y: Column, residuals: Column, threshold: float, rate: float) -> str:
    return show_next_round(x, y, np.mean(y), threshold, rate)


def show_grid_fits(sizes: Sequence[int], folds: int) -> str:
    return f"{' × '.join(map(str, sizes))} = {math.prod(sizes)} candidates, each × {folds} folds."


def show_mean_rmses(mses: list[Floats]) -> str:
    return "\n".join(
        f"- ({' + '.join(f'{each:.3f}' for each in row)}) / {len(row)}" for row in np.sqrt(mses)
    )
