"""The steps by which predictions are scored on paper, each from the step before."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from quicktions import Fraction

from lessonkit.compare import rounded
from solutions_lib.maths import error_measures as measures
from solutions_lib.maths import on_paper
from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Column, Floats, finite
from solutions_lib.maths.on_paper import predict, term, total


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


def baseline_rmse(actual: ArrayLike) -> float:
    return constant_rmse(float(finite(actual, "actual").mean()), actual)


def benchmark_ratio(predicted: ArrayLike, actual: ArrayLike) -> float:
    """The RMSE as a fraction of the RMSE of always predicting the mean."""
    return ratio_from_rmse(measures.rmse(predicted, actual), actual)


def ratio_from_rmse(rmse: float, actual: ArrayLike) -> float:
    if np.ptp(finite(actual, "actual")) == 0:
        raise ValueError("actual is constant, so the baseline has no error to compare with")
    return rmse / baseline_rmse(actual)


def count_large_errors(predicted: ArrayLike, actual: ArrayLike, limit: float) -> int:
    return sum(abs(error) > limit for error in measures.errors(predicted, actual).tolist())


def mean_error(predicted: Floats, actual: Floats) -> float:
    return measures.sum_of_errors(predicted, actual) / len(actual)


def show_sizes(errors: Column) -> str:
    return f"Remove the signs, and add: {on_paper.show_total([abs(each) for each in errors])}"


def show_baseline(guess: float, actual: Column) -> str:
    return show_rmse([guess] * len(actual), actual)


def show_predictions(intercept: float, slope: float, x: Column) -> str:
    return on_paper.bullets(on_paper.show_prediction(intercept, slope, each) for each in x)


def _from_errors(predicted: Column, actual: Column, show: Callable[[Column], str]) -> str:
    errors = measures.errors(predicted, actual).tolist()
    first = f"{term(predicted[0])} − {term(actual[0])} = {term(errors[0])}"
    return f"Each error is predicted − actual. The first is {first}. {show(errors)}"


def show_mean_error(predicted: Column, actual: Column) -> str:
    return _from_errors(predicted, actual, lambda errors: f"Mean: {on_paper.show_mean(errors)}")


def show_mae(predicted: Column, actual: Column) -> str:
    return _from_errors(predicted, actual, on_paper.show_mae)


def show_rmse(predicted: Column, actual: Column) -> str:
    return _from_errors(predicted, actual, on_paper.show_rmse)


def show_ratio(rmse: float, actual: Column) -> str:
    guess = float(np.mean(actual))
    return (
        f"The baseline predicts the mean, {term(guess)}. {show_baseline(guess, actual)} "
        f"The ratio is {term(rmse)} / {term(baseline_rmse(actual))}."
    )
