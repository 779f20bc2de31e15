"""Estimates of a model's error on unseen rows: hold-out, k folds and leave-one-out.

Rows are Python positions, counted from 0. Errors are predicted − actual.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike

from solutions_lib.maths.error_measures import mse
from solutions_lib.maths.inputs import Floats, paired
from solutions_lib.maths.least_squares import fit_line, fit_polynomial

# (training features, training targets, test features) -> predictions for the test rows
Model = Callable[[Floats, Floats, Floats], ArrayLike]


def line_model(x_train: Floats, y_train: Floats, x_test: Floats) -> Floats:
    """Predict with the least-squares line."""
    intercept, slope = fit_line(x_train, y_train)
    return intercept + slope * x_test


def mean_model(x_train: Floats, y_train: Floats, x_test: Floats) -> Floats:
    """Predict the mean of the training targets, whatever the features."""
    return np.full(len(x_test), y_train.mean())


def polynomial_model(degree: int) -> Model:
    """Predict with the least-squares polynomial of this degree."""

    def predict(x_train: Floats, y_train: Floats, x_test: Floats) -> Floats:
        # Centred, so that adding up the powers does not cancel away the digits.
        centre = np.round(np.mean(x_train))
        return polyval(x_test - centre, fit_polynomial(x_train - centre, y_train, degree))

    return predict


def fold_rows(n: int, k: int) -> list[list[int]]:
    """The test rows of k unshuffled folds. The first n % k folds take one extra row each."""
    if not 2 <= k <= n:
        raise ValueError(f"k must be between 2 and the number of rows, {n}, not {k}")
    return [fold.tolist() for fold in np.array_split(np.arange(n), k)]


def training_rows(n: int, test_rows: Iterable[int]) -> list[int]:
    """The rows that remain, in order, once the test rows are taken out of n."""
    listed = list(test_rows)
    held_out = set(listed)
    if len(held_out) < len(listed) or not held_out <= set(range(n)):
        raise ValueError(f"the test rows must be different whole numbers from 0 to {n - 1}")
    if not 0 < len(held_out) < n:
        raise ValueError("a split needs at least one test row and one training row")
    return [row for row in range(n) if row not in held_out]


def holdout_errors(
    x: ArrayLike, y: ArrayLike, test_rows: Sequence[int], model: Model = line_model
) -> Floats:
    """Each test row's error under the model fitted to the other rows."""
    predicted, actual = _held_out(x, y, test_rows, model)
    return predicted - actual


def holdout_mse(
    x: ArrayLike, y: ArrayLike, test_rows: Sequence[int], model: Model = line_model
) -> float:
    """The MSE on the test rows of the model fitted to the other rows."""
    return float(mse(*_held_out(x, y, test_rows, model)))


def kfold_mses(x: ArrayLike, y: ArrayLike, k: int, model: Model = line_model) -> Floats:
    """The test MSE of each of k unshuffled folds."""
    return np.array([holdout_mse(x, y, rows, model) for rows in fold_rows(np.size(y), k)])


def loocv_errors(x: ArrayLike, y: ArrayLike, model: Model = line_model) -> Floats:
    """Each row's error under the model fitted to all the other rows."""
    x, y = _table(x, y)
    return np.concatenate([holdout_errors(x, y, [row], model) for row in range(len(y))])


def loocv(x: ArrayLike, y: ArrayLike, model: Model = line_model) -> tuple[float, float]:
    """The mean and the standard deviation (divisor n − 1) of the rounds' RMSEs.

    A round tests one row, so its RMSE is the size of its error, and the mean is also the MAE.
    """
    sizes = np.abs(loocv_errors(x, y, model))
    return float(sizes.mean()), float(sizes.std(ddof=1))


def _table(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    return paired(x, y, dimensions=2 if np.ndim(x) == 2 else 1)


def _held_out(
    x: ArrayLike, y: ArrayLike, test_rows: Sequence[int], model: Model
) -> tuple[Floats, Floats]:
    x, y = _table(x, y)
    train, test = training_rows(len(y), test_rows), list(test_rows)
    return np.asarray(model(x[train], y[train], x[test]), dtype=float), y[test]
