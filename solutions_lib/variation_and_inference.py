"""Splitting a target's variation, and the steps from there to an interval for a line's slope."""

import math

import numpy as np
from numpy.typing import ArrayLike
from quicktions import Fraction

from solutions_lib.maths.error_measures import sse
from solutions_lib.maths.exact import fraction
from solutions_lib.maths.inputs import Column, Floats, finite, paired
from solutions_lib.maths.least_squares import fit_line
from solutions_lib.maths.on_paper import (
    bullets,
    deviations,
    predict,
    show_deviations,
    show_prediction,
    show_squares,
    sum_of_squares,
    term,
)
from solutions_lib.maths.scaling import standardise


def residuals(x: Column, y: Column, intercept: float, slope: float) -> list[Fraction]:
    """Actual − predicted for each row."""
    return [fraction(b) - predict(intercept, slope, a) for a, b in zip(x, y, strict=True)]


def extreme_residuals(x: Column, y: Column, intercept: float, slope: float) -> tuple[float, float]:
    """The (lowest, highest) residual."""
    values = residuals(x, y, intercept, slope)
    return float(min(values)), float(max(values))


def ss_total(values: ArrayLike) -> float:
    """Σ(value − mean)², which is the SSE of always predicting the mean."""
    column = finite(values, "values")
    return sse(np.full(len(column), column.mean()), column)


def ss_explained(x: Column, slope: float) -> Fraction:
    """Σ(predicted − mean)² for a line through the means."""
    return fraction(slope) ** 2 * sum_of_squares([float(each) for each in deviations(x)])


def r_squared(ss_residual: float, ss_total: float) -> float:
    if ss_total <= 0:
        raise ValueError("the target is constant, so there is no variation to explain")
    return 1 - ss_residual / ss_total


def signed_root(r_squared: float, slope: float) -> float:
    """The correlation r of a one-feature line."""
    return math.copysign(math.sqrt(r_squared), slope)


def residual_freedom(n: int, features: int = 1) -> int:
    """The rows left after spending one on the intercept and one on each feature."""
    if n < features + 2:
        raise ValueError(f"{features} feature(s) need at least {features + 2} rows, not {n}")
    return n - features - 1


def adjusted_r_squared(r_squared: float, n: int, features: int = 1) -> float:
    return 1 - (1 - r_squared) * (n - 1) / residual_freedom(n, features)


def fit_scores(actual: ArrayLike, predicted: ArrayLike, features: int) -> tuple[float, float]:
    """(R², adjusted R²) of any predictions. Both are negative for those worse than the mean."""
    actual = finite(actual, "actual")
    # Rounding can leave a constant column with a sum of squares a little above zero.
    plain = r_squared(sse(predicted, actual), ss_total(actual) if np.ptp(actual) else 0)
    return plain, adjusted_r_squared(plain, len(actual), features)


def pearson_r(x: ArrayLike, y: ArrayLike) -> float:
    """The mean product of the two columns' standard scores."""
    x, y = paired(x, y)
    if not (np.ptp(x) and np.ptp(y)):
        raise ValueError("a constant column has no correlation")
    return float(standardise(np.column_stack([x, y])).prod(axis=1).mean())


def residual_sd(ss_residual: float, n: int, features: int = 1) -> float:
    """The estimate s of the error term's standard deviation."""
    return math.sqrt(ss_residual / residual_freedom(n, features))


def slope_se(residual_sd: float, x: ArrayLike) -> float:
    if not np.ptp(finite(x, "x")):
        raise ValueError("x is constant, so the slope has no standard error")
    return residual_sd / math.sqrt(ss_total(x))


def t_statistic(estimate: float, standard_error: float) -> float:
    if standard_error == 0:
        raise ValueError("the fit is perfect, so t is not defined")
    return estimate / standard_error


def f_statistic(ss_explained: float, ss_residual: float, n: int, features: int = 1) -> float:
    """The explained mean square over the residual mean square."""
    return ss_explained / features / (ss_residual / residual_freedom(n, features))


def interval(estimate: float, standard_error: float, multiplier: float) -> list[float]:
    return [estimate - multiplier * standard_error, estimate + multiplier * standard_error]


def slope_test(x: ArrayLike, y: ArrayLike, intercept: float, slope: float) -> tuple[float, float]:
    """The (standard error, t) of the slope, given the least-squares line of these rows."""
    x, y = paired(x, y)
    standard_error = slope_se(residual_sd(sse(intercept + slope * x, y), len(x)), x)
    return standard_error, t_statistic(slope, standard_error)


def slope_and_se(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """Fit the line, and return its slope with the slope's standard error."""
    intercept, slope = fit_line(x, y)
    return slope, slope_test(x, y, intercept, slope)[0]


def residual_plot(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """The least-squares line's (predictions, residuals)."""
    x, y = paired(x, y)
    intercept, slope = fit_line(x, y)
    predicted = intercept + slope * x
    return predicted, y - predicted


def show_residuals(x: Column, y: Column, intercept: float, slope: float) -> str:
    rows = bullets(f"{term(b)} − ({show_prediction(intercept, slope, a)})" for a, b in zip(x, y))
    return f"Each residual is actual − predicted:\n\n{rows}"


def show_sum_of_squares(values: Column) -> str:
    squares = show_squares([float(each) for each in deviations(values)])
    return f"{show_deviations(values)} Square and add: {squares} = {term(ss_total(values))}."


def show_explained(x: Column, slope: float, y: Column) -> str:
    predicted = [float(np.mean(y) + slope * float(each)) for each in deviations(x)]
    listed = ", ".join(map(term, predicted))
    return f"The predictions are {listed}. {show_sum_of_squares(predicted)}"


def show_slope_se(residual_sd: float, x: Column) -> str:
    return (
        f"Start with the values of x. {show_sum_of_squares(x)} "
        f"The standard error is {term(residual_sd)} / √{term(ss_total(x))}."
    )


def show_interval(estimate: float, standard_error: float, multiplier: float) -> str:
    slope, margin = term(estimate), term(multiplier * standard_error)
    return (
        f"Multiply the standard error by the t multiplier: {term(standard_error)} × {multiplier} "
        f"= {margin}. The interval is from {slope} − {margin} to {slope} + {margin}."
    )


def show_r_squared(x: ArrayLike, y: ArrayLike) -> str:
    residual, total = term(ss_total(residual_plot(x, y)[1])), term(ss_total(y))
    return (
        f"The least-squares line is {term(fit_line(x, y)[0])} + {term(fit_line(x, y)[1])} × x. "
        f"Its residual sum of squares is {residual}, and the total sum is {total}. "
        f"So R² is 1 − {residual} / {total}."
    )
