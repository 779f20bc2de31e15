"""Known mistakes in straightening, fitting and reading curves."""

import math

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
    """Use natural logs: the ln key on a calculator, or `np.log`."""
    return np.log10(values)


@mistake("logs to base 2", see=EXPONENTIAL)
def binary_logs(values: Column) -> Floats:
    """The model is written with e, so it is the natural log that straightens it as stated."""
    return np.log2(values)


@mistake("the logs rounded to 1 decimal place", see=EXPONENTIAL)
def coarse_logs(values: Column) -> Floats:
    """Keep at least two: an error of 0.05 in a log is an error of 5% once it is turned back."""
    return np.log(values).round(1)


@mistake(NOT_UNDONE, see=EXPONENTIAL)
def intercept_for_start(log_line: Column) -> float:
    """The line's intercept is ln a. One more step gives a itself."""
    return log_line[0]


@mistake("a natural log undone with a power of 10", see=EXPONENTIAL)
def ten_to_the_intercept(log_line: Column) -> float:
    """A natural log is undone by e to the power: `np.exp`."""
    return 10 ** log_line[0]


@mistake(NOT_UNDONE, see=EXPONENTIAL)
def slope_for_factor(log_line: Column) -> float:
    """The slope is what is added to ln y each week. What does that multiply y by?"""
    return log_line[1]


@mistake("1 + slope in place of e to the slope", see=EXPONENTIAL)
def one_plus_slope(log_line: Column) -> float:
    """That shortcut is close only for slopes near zero."""
    return 1 + log_line[1]


@mistake(NOT_UNDONE, see=EXPONENTIAL)
def forecast_in_logs(log_line: Column, a: float, factor: float, x: float) -> float:
    """The straight line predicts ln y. Turn its prediction back into y."""
    return log_line[0] + log_line[1] * x


@mistake("the starting value left out", see=EXPONENTIAL)
def forecast_from_one(log_line: Column, a: float, factor: float, x: float) -> float:
    """That is how many times over it has grown. Multiply by what it grew from."""
    return factor**x


@mistake("the reciprocal not undone", see=SATURATION)
def intercept_for_ceiling(intercept: float) -> float:
    """The line lives in the world of 1/y, so its intercept is 1/a."""
    return intercept


@mistake("the slope taken for b", see=SATURATION)
def slope_for_half_way(slope: float, a: float) -> float:
    """The line's slope is b/a, so a still has to be taken out of it."""
    return slope


@mistake("the slope divided by a", see=SATURATION)
def slope_over_ceiling(slope: float, a: float) -> float:
    """The line's slope is b/a, which has been divided by a already. Undo that."""
    return slope / a


@mistake("half of the ceiling", see=SATURATION)
def half_the_ceiling(slope: float, a: float) -> float:
    """That is the y at the half-way point. The question asks for the x that gets you there."""
    return a / 2


@mistake(NOT_UNDONE, see=POWER)
def rise_in_logs(exponent: float) -> float:
    """That is what is added to ln y. What does it multiply y by?"""
    return exponent * math.log(2)


@mistake("the exponent treated as a multiplier", see=POWER)
def twice_the_exponent(exponent: float) -> float:
    """Put 2x in place of x in the power law, and see what comes out in front."""
    return 2 * exponent


@mistake("base and exponent swapped", see=POWER)
def exponent_squared(exponent: float) -> float:
    """It is x that doubles, so the 2 is the number that gets raised to a power."""
    return exponent**2


@mistake("the coefficient read as the gain from doubling", see=FEATURES)
def whole_coefficient(coefficient: float) -> float:
    """The coefficient is the gain when ln x rises by 1. Doubling x raises ln x by less."""
    return coefficient


@mistake("the coefficient doubled", see=FEATURES)
def twice_the_coefficient(coefficient: float) -> float:
    """It is x that doubles, inside the log. How much does that add to ln x?"""
    return 2 * coefficient


@mistake(BASE_TEN, see=FEATURES)
def common_log_doubling(coefficient: float) -> float:
    """The model uses ln, the natural log."""
    return coefficient * math.log10(2)


@mistake("the interaction left out", see=INTERACTIONS)
def no_product(model: Column, u: float, v: float) -> float:
    """The model has a fourth term, in which the two features are multiplied together."""
    return model[0] + model[1] * u + model[2] * v


@mistake("the features added in the interaction", see=INTERACTIONS)
def sum_for_product(model: Column, u: float, v: float) -> float:
    """The last coefficient multiplies the product of the features, not their sum."""
    return model[0] + model[1] * u + model[2] * v + model[3] * (u + v)


@mistake("one coefficient read as the whole effect", see=INTERACTIONS)
def main_effect(model: Column, v: float) -> float:
    """That is the effect only where the other feature is 0. The product term changes too."""
    return model[1]


@mistake("the other feature left out of the effect", see=INTERACTIONS)
def coefficients_added(model: Column, v: float) -> float:
    """One more unit raises the product by the value of the other feature, not by 1."""
    return model[1] + model[3]


@mistake("the feature's own term left out of the effect", see=INTERACTIONS)
def product_effect(model: Column, v: float) -> float:
    """The feature appears in two terms, and one more unit changes both."""
    return model[3] * v


@mistake(NOT_UNDONE, see=POWER)
def returns_log_a(x: Floats, y: Floats) -> tuple[float, float]:
    """The line's intercept is ln a, and the function must return a."""
    slope, intercept = np.polyfit(np.log(x), np.log(y), 1)
    return intercept, slope


@mistake("only y logged", see=POWER)
def fits_an_exponential(x: Floats, y: Floats) -> tuple[float, float]:
    """That fits an exponential. A power law is straight when both x and y are logged."""
    slope, intercept = np.polyfit(x, np.log(y), 1)
    return np.exp(intercept), slope


@mistake("the exponent unlogged as well", see=POWER)
def returns_exp_b(x: Floats, y: Floats) -> tuple[float, float]:
    """The line's slope is b as it stands. Only the intercept needs turning back."""
    slope, intercept = np.polyfit(np.log(x), np.log(y), 1)
    return np.exp(intercept), np.exp(slope)


@mistake("the squares left out", see=INTERACTIONS)
def pairs_only(table: Floats) -> Floats:
    """A column is also paired with itself, so j starts at i."""
    p = table.shape[1]
    products = [table[:, i] * table[:, j] for i in range(p) for j in range(i + 1, p)]
    return np.column_stack([table, *products])


@mistake("each product made twice", see=INTERACTIONS)
def both_orders(table: Floats) -> Floats:
    """Column i × column j is the same as j × i, and a repeated column breaks least squares."""
    p = table.shape[1]
    products = [table[:, i] * table[:, j] for i in range(p) for j in range(p)]
    return np.column_stack([table, *products])


@mistake("the original columns left out", see=INTERACTIONS)
def products_only(table: Floats) -> Floats:
    """The products join the original columns; they do not replace them."""
    p = table.shape[1]
    return np.column_stack([table[:, i] * table[:, j] for i in range(p) for j in range(i, p)])


@mistake("the largest y taken for the ceiling", see=DIRECT)
def ceiling_from_the_top(x: Floats, y: Floats, candidates: Floats) -> tuple[float, float]:
    """The data may stop well short of the ceiling. Work out the best a afresh for each b."""
    errors = [((y.max() * x / (b + x) - y) ** 2).sum() for b in candidates]
    return y.max(), candidates[np.argmin(errors)]


@mistake("a taken from the last candidate", see=DIRECT)
def last_ceiling(x: Floats, y: Floats, candidates: Floats) -> tuple[float, float]:
    """Whenever you keep a b, keep the a that goes with it."""
    errors = []
    for b in candidates:
        g = x / (b + x)
        a = g @ y / (g @ g)
        errors.append(((a * g - y) ** 2).sum())
    return a, candidates[np.argmin(errors)]


@mistake("the largest SSE chosen", see=DIRECT)
def worst_candidate(x: Floats, y: Floats, candidates: Floats) -> tuple[float, float]:
    """The best candidate is the one with the least error."""
    fits = []
    for b in candidates:
        g = x / (b + x)
        a = g @ y / (g @ g)
        fits.append((((a * g - y) ** 2).sum(), a, b))
    return max(fits)[1:]


@mistake("the errors added before squaring", see=DIRECT)
def square_of_summed_errors(x: Floats, y: Floats, candidates: Floats) -> tuple[float, float]:
    """Square each error and then add, or misses on opposite sides cancel. Check your brackets."""
    fits = []
    for b in candidates:
        g = x / (b + x)
        a = g @ y / (g @ g)
        fits.append(((a * g - y).sum() ** 2, a, b))
    return min(fits)[1:]


@mistake("absolute errors in place of squared ones", see=DIRECT)
def least_absolute_errors(x: Floats, y: Floats, candidates: Floats) -> tuple[float, float]:
    """Candidates are compared by their SSE, so square each error."""
    fits = []
    for b in candidates:
        g = x / (b + x)
        a = g @ y / (g @ g)
        fits.append((np.abs(a * g - y).sum(), a, b))
    return min(fits)[1:]


@mistake("the linearised fit", see=DIRECT)
def linearised_for_direct(x: Floats, y: Floats) -> tuple[float, float]:
    """That is the curve from the line of 1/y on 1/x, which does not have the least SSE in y."""
    return right.linearised_saturation(x, y)


@mistake("the power curve's error measured in logs", see=DIRECT)
def rmse_in_logs(x: Floats, y: Floats) -> list[float]:
    """Errors in ln y cannot be compared with errors in y. Turn the predictions back first."""
    line, parabola, power = right.rival_heights(x, y, x)
    return [rmse(line, y), rmse(parabola, y), rmse(np.log(power), np.log(y))]


@mistake("the MSE in place of the RMSE", see="Common mistakes")
def root_left_out(x: Floats, y: Floats) -> list[float]:
    """Take the square root, to get back to the target's own units."""
    return [mse(heights, y) for heights in right.rival_heights(x, y, x)]


@mistake(NOT_UNDONE, see=POWER)
def prediction_in_logs(x: Floats, y: Floats, at: float) -> list[float]:
    """The log-log line predicts ln y. Turn its prediction back into y."""
    line, parabola, power = right.rival_predictions(x, y, at)
    return [line, parabola, math.log(power)]


@mistake("ln a used as a", see=POWER)
def prediction_from_log_a(x: Floats, y: Floats, at: float) -> list[float]:
    """The log-log line's intercept is ln a. Turn it back before you multiply by it."""
    line, parabola, _ = right.rival_predictions(x, y, at)
    log_a, b = returns_log_a.calculate(x, y)
    return [line, parabola, log_a * at**b]


@mistake("the curve stopped where the data stops", see="Four families on one data set")
def parabola_inside(x: Floats, y: Floats, at: Floats) -> tuple[Floats, Floats]:
    """Predict at every value of the grid, which runs on past the last car."""
    inside = np.compress(np.less(at, max(x)), at)
    return inside, right.polynomial_heights(x, y, 2, inside)


@mistake("the curve stopped where the data stops", see="Four families on one data set")
def power_inside(x: Floats, y: Floats, at: Floats) -> tuple[Floats, Floats]:
    """Predict at every value of the grid, which runs on past the last car."""
    inside = np.compress(np.less(at, max(x)), at)
    return inside, right.power_heights(x, y, inside)


@mistake("a straight line in place of the parabola", see=POLYNOMIALS)
def line_for_parabola(x: Floats, y: Floats, at: Floats) -> tuple[Floats, Floats]:
    """A parabola is the polynomial of degree 2."""
    return at, right.polynomial_heights(x, y, 1, at)


@mistake(NOT_UNDONE, see=POWER)
def curve_in_logs(x: Floats, y: Floats, at: Floats) -> tuple[Floats, Floats]:
    """The curve shows ln y. Turn it back into y to share axes with the data."""
    return at, np.log(right.power_heights(x, y, at))


LOGS = (common_logs, binary_logs, coarse_logs)
START = (intercept_for_start, ten_to_the_intercept)
FACTOR = (slope_for_factor, one_plus_slope)
FORECAST = (forecast_in_logs, forecast_from_one)
POWER_DOUBLING = (twice_the_exponent, exponent_squared, rise_in_logs)
LOG_DOUBLING = (whole_coefficient, common_log_doubling, twice_the_coefficient)
PREDICTION = (no_product, sum_for_product)
EFFECT = (main_effect, coefficients_added, product_effect)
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
