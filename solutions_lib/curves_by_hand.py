"""The steps by which a curve is straightened, recovered and read on paper."""

import math
from collections.abc import Callable
from fractions import Fraction

from lessonkit.compare import rounded
from solutions_lib.exact import fraction, fractions
from solutions_lib.least_squares import fit_line
from solutions_lib.line_by_hand import Column, intercept_from_sums

# As the lesson quotes it.
ROUGH_LN_2 = 0.693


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
