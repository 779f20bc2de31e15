"""The steps by which predictions are scored on paper, each from the step before."""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from lessonkit.compare import rounded
from solutions_lib.maths import error_measures as measures
from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Column, Floats, finite
from solutions_lib.maths.on_paper import predict, total


def line_predictions(intercept: float, slope: float, x: Column) -> list[Fraction]:
    return [predict(intercept, slope, each) for each in x]


def sum_of_sizes(errors: Column) -> Fraction:
    return sum(map(abs, fractions(errors)), Fraction())


def mean_from_sum(summed: float, n: int) -> Fraction:
    return fraction(summed) / n


def mean(values: Column) -> Fraction:
    return total(values) / len(values)


def root(mse: float) -> float:
    if not 0 <= mse < math.inf:
        raise ValueError(f"an MSE is finite and never negative, so it cannot be {mse}")
    return math.sqrt(mse)


def mae_with(sae: float, n: int, miss: float) -> Fraction:
    """The MAE once one more row, with this error, joins the n."""
    return (fraction(sae) + abs(fraction(miss))) / (n + 1)


def rmse_with(sse: float, n: int, miss: float) -> float:
    """The RMSE once one more row, with this error, joins the n."""
    return root((sse + miss**2) / (n + 1))


def rmse_with_rounding(sse: float, n: int, miss: float) -> float:
    """The same, as it goes when the MSE is rounded to 1 place before its root is taken."""
    return math.sqrt(rounded(rmse_with(sse, n, miss) ** 2, 1))


def constant_rmse(guess: float, actual: ArrayLike) -> float:
    """The RMSE of making the same prediction for every row."""
    return measures.rmse(np.full(np.shape(actual), guess, dtype=float), actual)


def benchmark_rmse(actual: ArrayLike) -> float:
    return constant_rmse(float(finite(actual, "actual").mean()), actual)


def benchmark_ratio(predicted: ArrayLike, actual: ArrayLike) -> float:
    """The RMSE as a fraction of the RMSE of always predicting the mean."""
    return ratio_from_rmse(measures.rmse(predicted, actual), actual)


def ratio_from_rmse(rmse: float, actual: ArrayLike) -> float:
    if np.ptp(finite(actual, "actual")) == 0:
        raise ValueError("actual is constant, so the benchmark has no error to compare with")
    return rmse / benchmark_rmse(actual)


def mean_error(predicted: Floats, actual: Floats) -> float:
    return measures.sum_of_errors(predicted, actual) / len(actual)


def show_sum(errors: Column) -> str:
    return " + ".join(f"({error:g})" for error in errors)


def show_sizes(errors: Column) -> str:
    return " + ".join(f"{abs(error):g}" for error in errors)


def show_squares(errors: Column) -> str:
    return " + ".join(f"({error:g})²" for error in errors)


def show_benchmark(guess: float, actual: Column) -> str:
    return f"√(({show_squares([guess - each for each in actual])}) / {len(actual)})"
