"""Training error against error on new rows: validation and learning curves, bias and variance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from quicktions import Fraction

from solutions_lib.maths.error_measures import mse
from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Column, Floats, finite, paired
from solutions_lib.maths.on_paper import (
    bullets,
    deviations,
    show_differences,
    show_mean,
    show_mse,
    term,
    total,
)
from solutions_lib.maths.validation import kfold_mses, polynomial_model


def predict_by_degree(x: Floats, y: Floats, degrees: Sequence[int], new_x: float) -> list[float]:
    at = np.array([new_x])
    return [np.asarray(polynomial_model(degree)(x, y, at)).item() for degree in degrees]


def cv_curve(x: ArrayLike, y: ArrayLike, degrees: Sequence[int], k: int) -> list[float]:
    """For each degree, the mean of the validation MSEs of k unshuffled folds."""
    return [float(kfold_mses(x, y, k, polynomial_model(degree)).mean()) for degree in degrees]


def growth_curves(
    x: ArrayLike,
    y: ArrayLike,
    x_new: ArrayLike,
    y_new: ArrayLike,
    degree: int,
    sizes: Sequence[int],
) -> tuple[list[float], list[float]]:
    """The (training, validation) MSEs of polynomials fitted to the first `size` rows."""
    (x, y), (x_new, y_new) = paired(x, y), paired(x_new, y_new)
    if not all(0 < size <= len(x) for size in sizes):
        raise ValueError(f"each size must be from 1 to the number of training rows, {len(x)}")
    training, validation = [], []
    for size in sizes:
        both = np.concatenate([x[:size], x_new])
        predicted = np.asarray(polynomial_model(degree)(x[:size], y[:size], both))
        training.append(mse(predicted[:size], y[:size]))
        validation.append(mse(predicted[size:], y_new))
    return training, validation


def validation_mses(
    x: Floats, y: Floats, x_new: Floats, y_new: Floats, degrees: Sequence[int]
) -> list[float]:
    """For each degree, the MSE on the new rows of the polynomial fitted to all of x and y."""
    return [mse(polynomial_model(degree)(x, y, x_new), y_new) for degree in degrees]


def split_error(predictions: ArrayLike, truth: ArrayLike) -> tuple[float, float]:
    """(bias², variance) of a (fits, points) table, each averaged over the points."""
    table = finite(predictions, "predictions", dimensions=2)
    return mse(table.mean(axis=0), truth), float(table.var(axis=0).mean())


def candidate_mses(predictions: Sequence[Column], actual: Column) -> list[float]:
    return [mse(predicted, actual) for predicted in predictions]


def gaps(training: Column, test: Column) -> list[Fraction]:
    """Test error − training error, for each model."""
    return [b - a for a, b in zip(fractions(training), fractions(test), strict=True)]


def row_means(table: Sequence[Column]) -> list[Fraction]:
    return [total(row) / len(row) for row in table]


def best_degree(degrees: Sequence[int], validation: Column) -> int:
    """The degree with the least validation error. A tie goes to the lower degree."""
    return min(zip(validation, degrees, strict=True))[1]


def bias(forecasts: Column, truth: float) -> Fraction:
    """Mean forecast − truth."""
    return total(forecasts) / len(forecasts) - fraction(truth)


def variance(forecasts: Column) -> Fraction:
    """The mean squared deviation from the mean forecast, with divisor n."""
    return sum((each**2 for each in deviations(forecasts)), Fraction()) / len(forecasts)


def expected_mse(bias: float, variance: float, noise_variance: float) -> Fraction:
    return fraction(bias) ** 2 + fraction(variance) + fraction(noise_variance)


def show_mses(predictions: Sequence[Column], actual: Column) -> str:
    steps = bullets(show_mse(np.subtract(row, actual).tolist()) for row in predictions)
    return f"For each model, find the errors (predicted − actual), and square them:\n\n{steps}"


def show_gaps(training: Column, test: Column) -> str:
    return f"Test MSE − training MSE, for each model:\n\n{show_differences(test, training)}"


def show_best_degree(degrees: Sequence[int], validation: Column) -> str:
    means = bullets(f"degree {degree}: {term(mean)}" for degree, mean in zip(degrees, validation))
    return f"{means}\n\nThe lowest mean is {term(min(validation))}. Choose its degree."


def show_bias(forecasts: Column, truth: float) -> str:
    mean = term(total(forecasts) / len(forecasts))
    return f"The mean prediction is {show_mean(forecasts)} = {mean}. The bias is {mean} − {truth}."


def show_validation_mses(
    x: Floats, y: Floats, x_new: Floats, y_new: Floats, degrees: Sequence[int]
) -> str:
    errors = (np.subtract(polynomial_model(degree)(x, y, x_new), y_new) for degree in degrees)
    steps = bullets(f"degree {d}: {show_mse(each.tolist())}" for d, each in zip(degrees, errors))
    return (
        f"Fit each degree to the {len(x)} training rows. Predict the other {len(x_new)} rows, "
        f"and take the mean of the squared errors:\n\n{steps}"
    )
