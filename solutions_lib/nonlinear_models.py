"""Exponential, power and saturation curves: straightened, fitted and read.

The families are y = a·exp(b·x), y = a·x^b and y = a·x / (b + x). Every fit returns (a, b).
"""

import math
from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike
from quicktions import Fraction

from lessonkit.compare import rounded
from solutions_lib.maths.error_measures import rmse, sse
from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Column, Floats, finite, paired
from solutions_lib.maths.least_squares import fit_line, fit_polynomial
from solutions_lib.maths.on_paper import (
    bullets,
    deviations,
    intercept_from_sums,
    show_mean,
    show_products,
    show_rmse,
    show_squares,
    term,
)

# As the lesson quotes it.
ROUGH_LN_2 = 0.693
# One parameter -> the curve's heights when a is 1, and their derivatives in that parameter.
Shape = Callable[[float], tuple[Floats, Floats]]
SCAN_POINTS = 241


def logs(values: Column) -> list[float]:
    return [math.log(value) for value in values]


def logs_cut_short(values: Column) -> list[float]:
    """The logs as copied from a calculator, with two decimals kept and the rest dropped."""
    return [math.trunc(100 * log) / 100 for log in logs(values)]


def line_rounding(places: int) -> Callable[[Column, Column], list[float]]:
    """The least-squares line as it goes when the slope is rounded before the intercept is found."""

    def line(x: Column, y: Column) -> list[float]:
        slope = rounded(fit_line(x, y)[1], places)
        return [float(intercept_from_sums(len(x), sum(x), sum(y), slope)), slope]

    return line


def start(log_line: Column) -> float:
    """The a of a·exp(b·x), from the [intercept, slope] of ln y on x."""
    return math.exp(log_line[0])


def growth_factor(log_line: Column) -> float:
    """What y is multiplied by for each unit of x."""
    return math.exp(log_line[1])


def forecast(log_line: Column, a: float, factor: float, x: float) -> float:
    """a·factor^x. The line is an argument because the two routes below need it."""
    return float(fraction(a) * fraction(factor) ** x)


def forecast_from_rate(log_line: Column, a: float, factor: float, x: float) -> float:
    return forecast(log_line, a, growth_factor(log_line), x)


def forecast_from_line(log_line: Column, a: float, factor: float, x: float) -> float:
    return math.exp(log_line[0] + log_line[1] * x)


def ceiling(intercept: float) -> Fraction:
    """The a of a·x / (b + x), from the intercept of 1/y on 1/x."""
    return 1 / fraction(intercept)


def half_way(slope: float, a: float) -> Fraction:
    """The b of a·x / (b + x), from the slope of 1/y on 1/x."""
    return fraction(slope) * fraction(a)


def power_doubling(exponent: float) -> float:
    """What a·x^exponent is multiplied by when x doubles."""
    return float(2**exponent)


def log_doubling(coefficient: float) -> float:
    """What is added to a + coefficient·ln x when x doubles."""
    return coefficient * math.log(2)


def power_doubling_roughly(exponent: float) -> float:
    return math.exp(exponent * ROUGH_LN_2)


def power_doubling_from_rounded_rise(exponent: float) -> float:
    return math.exp(round(log_doubling(exponent), 3))


def log_doubling_roughly(coefficient: float) -> float:
    return coefficient * ROUGH_LN_2


def interaction_prediction(model: Column, u: float, v: float) -> Fraction:
    """b0 + b1·u + b2·v + b3·u·v, for the model [b0, b1, b2, b3]."""
    b0, b1, b2, b3, first, second = fractions([*model, u, v])
    return b0 + b1 * first + b2 * second + b3 * first * second


def interaction_slope(model: Column, v: float) -> Fraction:
    """What one more unit of u adds, with v held fixed."""
    return interaction_prediction(model, 1, v) - interaction_prediction(model, 0, v)


def fit_log_feature(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """The (intercept, slope) of the least-squares line of y on ln x."""
    return fit_line(np.log(_positive(x, "x")), y)


def linearised_exponential(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """Fit by the least-squares line of ln y on x."""
    intercept, slope = fit_line(x, np.log(_positive(y, "y")))
    return math.exp(intercept), slope


def linearised_power(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """Fit by the least-squares line of ln y on ln x."""
    return linearised_exponential(np.log(_positive(x, "x")), y)


def linearised_saturation(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """Fit by the least-squares line of 1/y on 1/x."""
    intercept, slope = fit_line(1 / _positive(x, "x"), 1 / _positive(y, "y"))
    if intercept <= 0:
        raise ValueError("the line of 1/y on 1/x has no positive intercept, so there is no ceiling")
    return 1 / intercept, slope / intercept


def direct_saturation(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """The saturation curve, b > 0, with the least SSE in y itself. It needs no starting values."""
    x, y = paired(_positive(x, "x"), y)
    if np.ptp(x) == 0:
        raise ValueError("this fit needs 2 different values of x, but x is constant")

    def shape(log_b: float) -> tuple[Floats, Floats]:
        b = math.exp(log_b)
        return x / (b + x), -b * x / (b + x) ** 2

    scan = np.linspace(math.log(x.min()) - 10, math.log(x.max()) + 10, SCAN_POINTS)
    a, log_b = _fit_directly(shape, y, scan)
    return a, math.exp(log_b)


def saturation_from_candidates(
    x: ArrayLike, y: ArrayLike, candidates: ArrayLike
) -> tuple[float, float]:
    """The saturation curve with the least SSE among those whose b is a candidate."""
    x, y = paired(_positive(x, "x"), y)
    b = min(_positive(candidates, "candidates"), key=lambda b: _least_sse(x / (b + x), y))
    return _best_multiple(x / (b + x), y), float(b)


def with_products(table: ArrayLike) -> Floats:
    """The columns, and then column i × column j for every i ≤ j, with j changing faster."""
    columns = finite(table, "table", dimensions=2).T
    products = [left * right for left, right in combinations_with_replacement(columns, 2)]
    return np.column_stack([*columns, *products])


def polynomial_heights(x: ArrayLike, y: ArrayLike, degree: int, at: ArrayLike) -> Floats:
    """What the least-squares polynomial predicts at each value of `at`."""
    return np.polyval(fit_polynomial(x, y, degree)[::-1], finite(at, "at")).astype(float)


def power_heights(x: ArrayLike, y: ArrayLike, at: ArrayLike) -> Floats:
    """What the linearised power curve predicts at each value of `at`."""
    a, b = linearised_power(x, y)
    return a * _positive(at, "at") ** b


def rival_heights(x: ArrayLike, y: ArrayLike, at: ArrayLike) -> list[Floats]:
    """The predictions of the line, the parabola and the linearised power curve."""
    return [*(polynomial_heights(x, y, degree, at) for degree in (1, 2)), power_heights(x, y, at)]


def rival_rmses(x: ArrayLike, y: ArrayLike) -> list[float]:
    """The three rivals' training errors, all in the units of y."""
    return [rmse(heights, y) for heights in rival_heights(x, y, x)]


def rival_predictions(x: ArrayLike, y: ArrayLike, at: float) -> list[float]:
    return [float(heights[0]) for heights in rival_heights(x, y, [at])]


def show_logs(values: Column) -> str:
    return bullets(f"ln {term(value)} = {term(log)}" for value, log in zip(values, logs(values)))


def show_log_line(x: Column, y: Column) -> str:
    steps, slope = [float(each) for each in deviations(x)], term(fit_line(x, y)[1])
    mean_x, mean_y = term(float(np.mean(x))), term(float(np.mean(y)))
    return bullets(
        [
            f"The slope is ({show_products(steps, y)}) / ({show_squares(steps)}) = {slope}",
            f"The mean of the logs is {show_mean(y)} = {mean_y}",
            f"The intercept is {mean_y} − {slope} × {mean_x}",
        ]
    )


def show_interaction(model: Column, u: float, v: float) -> str:
    b0, b1, b2, b3 = map(term, model)
    return f"{b0} + {b1} × {u} + {b2} × {v} + {b3} × {u} × {v}"


def show_effect(model: Column, v: float) -> str:
    _, b1, _, b3 = map(term, model)
    return f"The feature's own term rises by {b1}, and the product term by {b3} × {v}. Add them."


def show_search(x: ArrayLike, y: ArrayLike) -> str:
    x, y = paired(x, y)
    best = round(direct_saturation(x, y)[1], 2)
    columns = {b: x / (b + x) for b in (best - 0.5, best, best + 0.5)}
    rows = bullets(
        f"b = {term(b)}: a = {g @ y:.4f} / {g @ g:.4f} = {term(_best_multiple(g, y))}, "
        f"and the SSE is {term(_least_sse(g, y))}"
        for b, g in columns.items()
    )
    return f"For each candidate, a = Σgy / Σg². The middle one here has the lowest SSE:\n\n{rows}"


def show_rivals(x: ArrayLike, y: ArrayLike, at: float | str) -> str:
    """The three fitted formulas, with `at` in place of x."""
    line, parabola = ([f"({float(b):.6g})" for b in fit_polynomial(x, y, d)] for d in (1, 2))
    a, b = linearised_power(x, y)
    formulas = [
        f"line: {line[0]} + {line[1]} × {at}",
        f"parabola: {parabola[0]} + {parabola[1]} × {at} + {parabola[2]} × {at}²",
        f"power law: {a:.6g} × {at} to the power ({b:.6g})",
    ]
    return bullets(each.replace("-", "−") for each in formulas)


def show_rival_rmses(x: ArrayLike, y: ArrayLike) -> str:
    x, y = paired(x, y)
    rmses = bullets(show_rmse((heights - y).tolist()) for heights in rival_heights(x, y, x))
    return f"The models are:\n\n{show_rivals(x, y, 'x')}\n\nFind each one's errors in y:\n\n{rmses}"


def _fit_directly(shape: Shape, y: Floats, scan: Sequence[float] | Floats) -> tuple[float, float]:
    """The (a, parameter) with the least SSE.

    The best a has a formula, which leaves one parameter to search for. A scan finds the deepest
    valley. The SSE is too flat there to give more than half the digits, so its derivative's change
    of sign is bisected instead.
    """
    errors = [_least_sse(shape(parameter)[0], y) for parameter in scan]
    best = int(np.argmin(errors))
    if min(errors[0], errors[-1]) <= errors[best] * (1 + 1e-12):
        raise ValueError("no curve of this family is best: the fit improves as b runs to its limit")
    low, high = float(scan[best - 1]), float(scan[best + 1])
    for _ in range(64):
        middle = (low + high) / 2
        heights, derivatives = shape(middle)
        a = _best_multiple(heights, y)
        # Only what a change of a cannot imitate counts; the rest would add rounding error.
        across = derivatives - _best_multiple(heights, derivatives) * heights
        low, high = (low, middle) if a * ((a * heights - y) @ across) > 0 else (middle, high)
    return a, middle


def _best_multiple(heights: Floats, y: Floats) -> float:
    return float(heights @ y / (heights @ heights))


def _least_sse(heights: Floats, y: Floats) -> float:
    return sse(_best_multiple(heights, y) * heights, y)


def _positive(values: ArrayLike, name: str) -> Floats:
    array = finite(values, name)
    if (array <= 0).any():
        raise ValueError(f"every value of {name} must be above zero")
    return array
