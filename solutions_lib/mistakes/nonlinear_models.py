"""Known mistakes in straightening, fitting and reading curves."""

import math
from collections.abc import Callable

import numpy as np

from solutions_lib import nonlinear_models as right
from solutions_lib.maths.error_measures import mse, rmse
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake

POWER = "Power laws"
EXPONENTIAL = "Exponential growth"
SATURATION = "Saturation growth"
DIRECT = "Linearise or fit directly?"
FEATURES = "Logs and roots as features"
INTERACTIONS = "Interactions"
POLYNOMIALS = "Polynomials"
NOT_UNDONE = "the logarithm not undone"
BASE_TEN = "logs to base 10"


@mistake(BASE_TEN, see=EXPONENTIAL)
def common_logs(values: Column) -> Floats:
    """Use natural logs: `np.log`, or the ln key on a calculator."""
    return np.log10(values)


@mistake("logs to base 2", see=EXPONENTIAL)
def binary_logs(values: Column) -> Floats:
    """The model uses e, so use natural logs: `np.log`, or the ln key on a calculator."""
    return np.log2(values)


@mistake("the logs rounded to 1 decimal place", see=EXPONENTIAL)
def coarse_logs(values: Column) -> Floats:
    """Give at least 2 decimal places. An error of 0.05 in a log becomes an error of 5% in y."""
    return np.log(values).round(1)


@mistake(NOT_UNDONE, see=EXPONENTIAL)
def intercept_for_start(log_line: Column) -> float:
    """The intercept of the line is ln a. Use `np.exp` to get a."""
    return log_line[0]


@mistake("a natural log undone with a power of 10", see=EXPONENTIAL)
def ten_to_the_intercept(log_line: Column) -> float:
    """To undo a natural log, use e to the power: `np.exp`."""
    return 10 ** log_line[0]


@mistake(NOT_UNDONE, see=EXPONENTIAL)
def slope_for_factor(log_line: Column) -> float:
    """Each week adds the slope to ln y. Use `np.exp` to find the number that multiplies y."""
    return log_line[1]


@mistake("1 + slope in place of e to the slope", see=EXPONENTIAL)
def one_plus_slope(log_line: Column) -> float:
    """1 + slope is close to the growth factor only if the slope is near zero. Use `np.exp`."""
    return 1 + log_line[1]


@mistake(NOT_UNDONE, see=EXPONENTIAL)
def forecast_in_logs(log_line: Column, a: float, factor: float, x: float) -> float:
    """The straight line predicts ln y. Convert this prediction back to y."""
    return log_line[0] + log_line[1] * x


@mistake("the starting value left out", see=EXPONENTIAL)
def forecast_from_one(log_line: Column, a: float, factor: float, x: float) -> float:
    """That is only the growth factor to a power. Multiply it by the starting value."""
    return factor**x


@mistake("the reciprocal not undone", see=SATURATION)
def intercept_for_ceiling(intercept: float) -> float:
    """The line predicts 1/y. So its intercept is 1/a."""
    return intercept


@mistake("the slope in place of b", see=SATURATION)
def slope_for_half_way(slope: float, a: float) -> float:
    """The slope of the line is b/a. Multiply it by a to get b."""
    return slope


@mistake("the slope divided by a", see=SATURATION)
def slope_over_ceiling(slope: float, a: float) -> float:
    """The slope of the line is b/a. So multiply it by a. Do not divide."""
    return slope / a


@mistake("half of the ceiling", see=SATURATION)
def half_the_ceiling(slope: float, a: float) -> float:
    """That is a value of y. The question asks for the x that gives this y."""
    return a / 2


@mistake(NOT_UNDONE, see=POWER)
def rise_in_logs(exponent: float) -> float:
    """That is the amount added to ln y. Use `np.exp` to find the number that multiplies y."""
    return exponent * math.log(2)


@mistake("2 × b in place of 2 to the power b", see=POWER)
def twice_the_exponent(exponent: float) -> float:
    """In a power law, doubling x multiplies y by 2 to the power b."""
    return 2 * exponent


@mistake("b² in place of 2 to the power b", see=POWER)
def exponent_squared(exponent: float) -> float:
    """In a power law, doubling x multiplies y by 2 to the power b."""
    return exponent**2


@mistake("the coefficient in place of the change", see=FEATURES)
def whole_coefficient(coefficient: float) -> float:
    """The coefficient is the change when ln x rises by 1. Doubling x raises ln x by only ln 2."""
    return coefficient


@mistake("the coefficient doubled", see=FEATURES)
def twice_the_coefficient(coefficient: float) -> float:
    """x doubles, but ln x does not double. It rises by ln 2."""
    return 2 * coefficient


@mistake(BASE_TEN, see=FEATURES)
def common_log_doubling(coefficient: float) -> float:
    """The model uses ln, the natural log."""
    return coefficient * math.log10(2)


@mistake("the interaction left out", see=INTERACTIONS)
def no_product(model: Column, u: float, v: float) -> float:
    """The model has a fourth term: a coefficient times the product of the two features."""
    return model[0] + model[1] * u + model[2] * v


@mistake("the features added in the interaction", see=INTERACTIONS)
def sum_for_product(model: Column, u: float, v: float) -> float:
    """The last coefficient multiplies the product of the features, not their sum."""
    return model[0] + model[1] * u + model[2] * v + model[3] * (u + v)


@mistake("one coefficient read as the whole effect", see=INTERACTIONS)
def main_effect(model: Column, v: float) -> float:
    """That is the effect only when the other feature is 0. The term with the product also
    changes.
    """
    return model[1]


@mistake("the other feature left out of the effect", see=INTERACTIONS)
def coefficients_added(model: Column, v: float) -> float:
    """Multiply the coefficient of the product by the value of the other feature."""
    return model[1] + model[3]


@mistake("the feature's own term left out of the effect", see=INTERACTIONS)
def product_effect(model: Column, v: float) -> float:
    """The feature is in two terms of the model. One more unit changes both terms."""
    return model[3] * v


@mistake(NOT_UNDONE, see=POWER)
def returns_log_a(x: Floats, y: Floats) -> tuple[float, float]:
    """The intercept of the line is ln a. Use `np.exp` to get a."""
    slope, intercept = np.polyfit(np.log(x), np.log(y), 1)
    return intercept, slope


@mistake("the log of x not taken", see=POWER)
def fits_an_exponential(x: Floats, y: Floats) -> tuple[float, float]:
    """That fits an exponential curve. For a power law, take the log of both x and y."""
    slope, intercept = np.polyfit(x, np.log(y), 1)
    return np.exp(intercept), slope


@mistake("the slope converted too", see=POWER)
def returns_exp_b(x: Floats, y: Floats) -> tuple[float, float]:
    """The slope of the line is already b. Use `np.exp` only on the intercept."""
    slope, intercept = np.polyfit(np.log(x), np.log(y), 1)
    return np.exp(intercept), np.exp(slope)


@mistake("the slope given first", see="Common mistakes")
def log_feature_slope_first(x: Floats, y: Floats) -> Floats:
    """`np.polyfit` returns the slope first. Return the intercept first."""
    return np.polyfit(np.log(x), y, 1)


@mistake(BASE_TEN, see=FEATURES)
def log_feature_base_ten(x: Floats, y: Floats) -> Floats:
    """Use the natural log, `np.log`."""
    return np.polyfit(np.log10(x), y, 1)[::-1]


@mistake("the log of y in place of the log of x", see=FEATURES)
def log_of_the_target(x: Floats, y: Floats) -> Floats:
    """Transform only the feature. The target stays the same."""
    return np.polyfit(x, np.log(y), 1)[::-1]


@mistake("the squares left out", see=INTERACTIONS)
def pairs_only(table: Floats) -> Floats:
    """Also multiply each column by itself. So j starts at i."""
    p = table.shape[1]
    products = [table[:, i] * table[:, j] for i in range(p) for j in range(i + 1, p)]
    return np.column_stack([table, *products])


@mistake("each product made twice", see=INTERACTIONS)
def both_orders(table: Floats) -> Floats:
    """Column i × column j is the same as column j × column i. Start j at i."""
    p = table.shape[1]
    products = [table[:, i] * table[:, j] for i in range(p) for j in range(p)]
    return np.column_stack([table, *products])


@mistake("the original columns left out", see=INTERACTIONS)
def products_only(table: Floats) -> Floats:
    """Put the original columns first, and then the products."""
    p = table.shape[1]
    return np.column_stack([table[:, i] * table[:, j] for i in range(p) for j in range(i, p)])


@mistake("the largest y used as the ceiling", see=DIRECT)
def ceiling_from_the_top(x: Floats, y: Floats, candidates: Floats) -> tuple[float, float]:
    """The ceiling can be far above the data. Use the formula to find the best a for each b."""
    errors = [((y.max() * x / (b + x) - y) ** 2).sum() for b in candidates]
    return y.max(), candidates[np.argmin(errors)]


def _scored_fits(
    x: Floats, y: Floats, candidates: Floats, score: Callable[[Floats], float]
) -> list[tuple[float, float, float]]:
    """For each candidate b: the score of its errors, its best a, and b."""
    fits = []
    for b in candidates:
        g = x / (b + x)
        a = g @ y / (g @ g)
        fits.append((score(a * g - y), a, b))
    return fits


@mistake("a taken from the last candidate", see=DIRECT)
def last_ceiling(x: Floats, y: Floats, candidates: Floats) -> tuple[float, float]:
    """When you store the best b, also store its a."""
    fits = _scored_fits(x, y, candidates, lambda errors: (errors**2).sum())
    return fits[-1][1], min(fits, key=lambda fit: fit[0])[2]


@mistake("the largest SSE chosen", see=DIRECT)
def worst_candidate(x: Floats, y: Floats, candidates: Floats) -> tuple[float, float]:
    """The best candidate has the lowest SSE."""
    return max(_scored_fits(x, y, candidates, lambda errors: (errors**2).sum()))[1:]


@mistake("the errors added before squaring", see=DIRECT)
def square_of_summed_errors(x: Floats, y: Floats, candidates: Floats) -> tuple[float, float]:
    """Square each error first, and then add. Check your brackets."""
    return min(_scored_fits(x, y, candidates, lambda errors: errors.sum() ** 2))[1:]


@mistake("absolute errors in place of squared ones", see=DIRECT)
def least_absolute_errors(x: Floats, y: Floats, candidates: Floats) -> tuple[float, float]:
    """Compare the candidates by their SSE. So square each error."""
    return min(_scored_fits(x, y, candidates, lambda errors: np.abs(errors).sum()))[1:]


@mistake("the linearised fit", see=DIRECT)
def linearised_for_direct(x: Floats, y: Floats) -> tuple[float, float]:
    """That result comes from a line fitted to 1/y. It does not have the lowest SSE for y."""
    return right.linearised_saturation(x, y)


@mistake("the power curve's error measured in logs", see=DIRECT)
def rmse_in_logs(x: Floats, y: Floats) -> list[float]:
    """You cannot compare errors in ln y with errors in y. Convert the predictions back first."""
    line, parabola, power = right.rival_heights(x, y, x)
    return [rmse(line, y), rmse(parabola, y), rmse(np.log(power), np.log(y))]


@mistake("the MSE in place of the RMSE", see="Common mistakes")
def root_left_out(x: Floats, y: Floats) -> list[float]:
    """Take the square root of each MSE."""
    return [mse(heights, y) for heights in right.rival_heights(x, y, x)]


@mistake(NOT_UNDONE, see=POWER)
def prediction_in_logs(x: Floats, y: Floats, at: float) -> list[float]:
    """The fitted line predicts ln y. Convert this prediction back to y."""
    line, parabola, power = right.rival_predictions(x, y, at)
    return [line, parabola, math.log(power)]


@mistake("ln a used as a", see=POWER)
def prediction_from_log_a(x: Floats, y: Floats, at: float) -> list[float]:
    """The intercept of the fitted line is ln a. Use `np.exp` to get a before you predict."""
    line, parabola, _ = right.rival_predictions(x, y, at)
    log_a, b = returns_log_a.calculate(x, y)
    return [line, parabola, log_a * at**b]


@mistake("the curve stopped where the data stops", see="Four families on one data set")
def parabola_inside(x: Floats, y: Floats, at: Floats) -> tuple[Floats, Floats]:
    """Predict at every value in the grid. It continues after the last car."""
    inside = np.compress(np.less(at, max(x)), at)
    return inside, right.polynomial_heights(x, y, 2, inside)


@mistake("the curve stopped where the data stops", see="Four families on one data set")
def power_inside(x: Floats, y: Floats, at: Floats) -> tuple[Floats, Floats]:
    """Predict at every value in the grid. It continues after the last car."""
    inside = np.compress(np.less(at, max(x)), at)
    return inside, right.power_heights(x, y, inside)


@mistake("a straight line in place of the parabola", see=POLYNOMIALS)
def line_for_parabola(x: Floats, y: Floats, at: Floats) -> tuple[Floats, Floats]:
    """A parabola is a polynomial of degree 2."""
    return at, right.polynomial_heights(x, y, 1, at)


@mistake(NOT_UNDONE, see=POWER)
def curve_in_logs(x: Floats, y: Floats, at: Floats) -> tuple[Floats, Floats]:
    """Your curve shows ln y. Convert it back to y before you plot it."""
    return at, np.log(right.power_heights(x, y, at))


LOGS = (common_logs, binary_logs, coarse_logs)
START = (intercept_for_start, ten_to_the_intercept)
FACTOR = (slope_for_factor, one_plus_slope)
FORECAST = (forecast_in_logs, forecast_from_one)
POWER_DOUBLING = (twice_the_exponent, exponent_squared, rise_in_logs)
LOG_DOUBLING = (whole_coefficient, common_log_doubling, twice_the_coefficient)
PREDICTION = (no_product, sum_for_product)
EFFECT = (main_effect, coefficients_added, product_effect)
LOG_FEATURE = (log_feature_slope_first, log_feature_base_ten, log_of_the_target)
FIT_POWER = (returns_log_a, fits_an_exponential, returns_exp_b)
PRODUCTS = (pairs_only, both_orders, products_only)
FIT_SATURATION = (
    ceiling_from_the_top,
    last_ceiling,
    worst_candidate,
    square_of_summed_errors,
    least_absolute_errors,
)
RMSES = (rmse_in_logs, root_left_out)
