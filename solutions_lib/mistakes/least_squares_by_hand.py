"""Known mistakes in working a least-squares line."""

import numpy as np

from solutions_lib import least_squares_by_hand as right
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake
from solutions_lib.mistakes.fitted_lines import SWAPPED

SUMS = "The table of sums"
MEANS = "The line passes through the means"
DEVIATIONS = "The deviation form"
EQUATIONS = "From two derivatives to two equations"


@mistake("the mean in place of the sum", see=SUMS)
def mean_for_sum(values: Column) -> float:
    """Give the total of the column. Do not divide by n yet."""
    return sum(values) / len(values)


@mistake("(Σx)² in place of Σx²", see=SUMS)
def square_of_sum(x: Column) -> float:
    """First square each x. Then add the squares."""
    return sum(x) ** 2


@mistake("Σx·Σy in place of Σxy", see=SUMS)
def product_of_sums(x: Column, y: Column) -> float:
    """First multiply x by y in each row. Then add the products."""
    return sum(x) * sum(y)


@mistake("n left out of the slope formula", see=SUMS)
def slope_without_n(n: int, sum_x: float, sum_y: float, sum_xy: float, sum_xx: float) -> float:
    """Multiply Σxy by the number of rows, n. Multiply Σx² by n too."""
    return (sum_xy - sum_x * sum_y) / (sum_xx - sum_x**2)


@mistake("(Σx)² in place of Σx²", see=SUMS)
def slope_with_square_of_sum(
    n: int, sum_x: float, sum_y: float, sum_xy: float, sum_xx: float
) -> float:
    """The bottom of the fraction is n × Σx² − (Σx)². Its first part uses the sum of the squares."""
    return (n * sum_xy - sum_x * sum_y) / (n * sum_x**2 - sum_x**2)


@mistake("Σx² in place of (Σx)²", see=SUMS)
def slope_with_sum_of_squares(
    n: int, sum_x: float, sum_y: float, sum_xy: float, sum_xx: float
) -> float:
    """The bottom of the fraction is n × Σx² − (Σx)². Its second part is the square of the sum."""
    return (n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_xx)


@mistake("the slope formula upside down", see=SUMS)
def slope_inverted(n: int, sum_x: float, sum_y: float, sum_xy: float, sum_xx: float) -> float:
    """The part with y goes on the top of the fraction. The part with only x goes on the bottom."""
    return (n * sum_xx - sum_x**2) / (n * sum_xy - sum_x * sum_y)


@mistake(SWAPPED, see=SUMS)
def intercept_for_slope(n: int, sum_x: float, sum_y: float, sum_xy: float, sum_xx: float) -> float:
    """This is the intercept. The slope is the number that multiplies x."""
    return (sum_y * sum_xx - sum_x * sum_xy) / (n * sum_xx - sum_x**2)


@mistake(SWAPPED, see=SUMS)
def slope_for_intercept(n: int, sum_x: float, sum_y: float, slope: float) -> float:
    """This is the slope. The intercept is the prediction when x is 0."""
    return slope


@mistake("plus in place of minus in the intercept", see=MEANS)
def intercept_added(n: int, sum_x: float, sum_y: float, slope: float) -> float:
    """The intercept is the mean of y minus slope × the mean of x. Subtract, do not add."""
    return (sum_y + slope * sum_x) / n


@mistake("sums in place of means in the intercept", see=MEANS)
def intercept_undivided(n: int, sum_x: float, sum_y: float, slope: float) -> float:
    """The line passes through the means. So divide by n."""
    return sum_y - slope * sum_x


@mistake("the intercept left out", see="Predicting")
def no_intercept(intercept: float, slope: float, x: float) -> float:
    """A prediction is intercept + slope × x. Add the intercept."""
    return slope * x


@mistake(SWAPPED, see="Predicting")
def swapped_prediction(intercept: float, slope: float, x: float) -> float:
    """Multiply x by the slope, not by the intercept."""
    return slope + intercept * x


@mistake(SWAPPED, see="Predicting")
def swapped_line(intercept: float, slope: float) -> tuple[float, float]:
    """The line's predictions are intercept + slope × x."""
    return slope, intercept


@mistake("the axes swapped", see="Represent, optimise, evaluate")
def swapped_axes(x: Column, y: Column) -> tuple[Column, Column]:
    """Put the feature on the x axis, and the target on the y axis."""
    return y, x


@mistake("mean − value in place of value − mean", see=DEVIATIONS)
def mean_minus_value(values: Column) -> Floats:
    """A deviation is value − mean. It is positive for a value above the mean."""
    return np.mean(values) - np.array(values)


@mistake("the deviations' signs dropped", see=DEVIATIONS)
def unsigned_deviations(values: Column) -> Floats:
    """Keep the signs. They show if the line goes up or down."""
    return np.abs(np.array(values) - np.mean(values))


@mistake("the deviations of y squared in the denominator", see=DEVIATIONS)
def slope_over_y(dx: Column, dy: Column) -> float:
    """Divide by the sum of the squared deviations of x, not of y."""
    return float(np.dot(dx, dy) / np.dot(dy, dy))


@mistake("the slope formula upside down", see=DEVIATIONS)
def deviations_inverted(dx: Column, dy: Column) -> float:
    """The sum of the products goes on the top of the fraction."""
    return float(np.dot(dx, dx) / np.dot(dx, dy))


@mistake("1 in place of n", see=EQUATIONS)
def one_intercept(x: Column, y: Column) -> list[float]:
    """Each row adds one intercept to the sum. So the number in front of the intercept is n."""
    return [1, sum(x), sum(y)]


@mistake("the factor 2 kept", see=EQUATIONS)
def doubled_equation(x: Column, y: Column) -> list[float]:
    """This equation is true. But the question asks you to divide it by 2."""
    return [2 * len(x), 2 * sum(x), 2 * sum(y)]


@mistake("the equation divided by n", see=EQUATIONS)
def equation_in_means(x: Column, y: Column) -> list[float]:
    """This equation is true. But the question asks you to keep the sums, so do not divide by n."""
    return [1, sum(x) / len(x), sum(y) / len(y)]


@mistake("the factor 2 kept", see=EQUATIONS)
def doubled_slope_equation(x: Column, y: Column) -> list[float]:
    """This equation is true. But the question asks you to divide it by 2."""
    return [float(2 * each) for each in right.slope_equation(x, y)]


@mistake("(Σx)² in place of Σx²", see=EQUATIONS)
def equation_with_square_of_sum(x: Column, y: Column) -> list[float]:
    """First square each x. Then add the squares."""
    return [sum(x), sum(x) ** 2, float(np.dot(x, y))]


@mistake(SWAPPED, see="Elimination")
def swapped_solution(first: Column, second: Column) -> list[float]:
    """Elimination finds the slope first. But the answer must list the intercept first."""
    return [float(value) for value in reversed(right.eliminate(first, second))]


@mistake("a sign lost when finding the intercept", see="Elimination")
def substituted_with_plus(first: Column, second: Column) -> list[float]:
    """When you move the slope's term to the other side of the equation, change its sign."""
    slope = float(right.eliminate(first, second)[1])
    return [(first[2] + first[1] * slope) / first[0], slope]


@mistake("plus in place of minus in the intercept", see=MEANS)
def means_added(x: Floats, y: Floats, slope: float) -> float:
    """Subtract slope × the mean of x. Do not add it."""
    return y.mean() + slope * x.mean()


@mistake("sums in place of means in the intercept", see=MEANS)
def sums_for_means(x: Floats, y: Floats, slope: float) -> float:
    """The line passes through the means. Use `.mean()`, not `.sum()`."""
    return y.sum() - slope * x.sum()


@mistake("x and y swapped", see=MEANS)
def means_swapped(x: Floats, y: Floats, slope: float) -> float:
    """Start from the mean of y. The slope multiplies the mean of x."""
    return x.mean() - slope * y.mean()


@mistake(SWAPPED, see="Common mistakes")
def returns_slope_first(x: Floats, y: Floats) -> tuple[float, float]:
    """Return the intercept first and the slope second."""
    slope = ((x - x.mean()) * y).sum() / ((x - x.mean()) ** 2).sum()
    return slope, y.mean() - slope * x.mean()


@mistake("(Σx)² in place of Σx²", see=SUMS)
def fit_with_square_of_sum(x: Floats, y: Floats) -> tuple[float, float]:
    """`x.sum() ** 2` adds and then squares. `(x ** 2).sum()` squares and then adds."""
    n = len(x)
    slope = (n * (x * y).sum() - x.sum() * y.sum()) / (n * x.sum() ** 2 - x.sum() ** 2)
    return y.mean() - slope * x.mean(), slope


@mistake("a line forced through the origin", see=DEVIATIONS)
def fit_without_centring(x: Floats, y: Floats) -> tuple[float, float]:
    """To use Σxy / Σx², first subtract the means from x and from y."""
    slope = (x * y).sum() / (x**2).sum()
    return y.mean() - slope * x.mean(), slope


@mistake("plus in place of minus in the intercept", see=MEANS)
def fit_with_plus(x: Floats, y: Floats) -> tuple[float, float]:
    """The slope is right. For the intercept, subtract slope × the mean of x. Do not add it."""
    slope = ((x - x.mean()) * y).sum() / ((x - x.mean()) ** 2).sum()
    return y.mean() + slope * x.mean(), slope


@mistake("the result rounded", see=DEVIATIONS)
def fit_rounded(x: Floats, y: Floats) -> tuple[float, float]:
    """Return all the digits. Do not use `round` inside the function."""
    slope = ((x - x.mean()) * y).sum() / ((x - x.mean()) ** 2).sum()
    return round(y.mean() - slope * x.mean(), 2), round(slope, 2)


@mistake("the MSE in place of the SSE", see=EQUATIONS)
def gradient_of_mse(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """The SSE is a sum, so its derivatives are sums too. Do not divide by n."""
    errors = intercept + slope * x - y
    return 2 * errors.mean(), 2 * (errors * x).mean()


@mistake(SWAPPED, see=EQUATIONS)
def gradient_swapped(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """Return the derivative with respect to the intercept first."""
    errors = intercept + slope * x - y
    return 2 * (errors * x).sum(), 2 * errors.sum()


@mistake("the factor 2 left out", see=EQUATIONS)
def gradient_halved(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """The derivative of error² includes 2 × error. Keep the 2 in this function."""
    errors = intercept + slope * x - y
    return errors.sum(), (errors * x).sum()


@mistake("actual − predicted in place of predicted − actual", see=EQUATIONS)
def gradient_reversed(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """Use error = predicted − actual. The opposite order changes the sign of both derivatives."""
    errors = y - intercept - slope * x
    return 2 * errors.sum(), 2 * (errors * x).sum()


@mistake("x left out of the slope's derivative", see=EQUATIONS)
def gradient_without_x(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """For the slope's derivative, multiply each error by its own x before you add."""
    errors = intercept + slope * x - y
    return 2 * errors.sum(), 2 * errors.sum()


@mistake("the other line rearranged", see="Common mistakes")
def other_line_rearranged(x: Floats, y: Floats) -> list[float]:
    """Rearranging the first line does not give the least-squares line. Fit a second line."""
    slope, intercept = np.polyfit(y, x, 1)
    return [-intercept / slope, 1 / slope]


SLOPE = (
    slope_without_n,
    slope_inverted,
    intercept_for_slope,
    slope_with_square_of_sum,
    slope_with_sum_of_squares,
)
INTERCEPT = (slope_for_intercept, intercept_added, intercept_undivided)
PREDICTION = (no_intercept, swapped_prediction)
DEVIATION = (mean_minus_value, unsigned_deviations)
FIRST_EQUATION = (one_intercept, doubled_equation, equation_in_means)
SECOND_EQUATION = (equation_with_square_of_sum, doubled_slope_equation)
ELIMINATION = (swapped_solution, substituted_with_plus)
BEST_INTERCEPT = (means_added, sums_for_means, means_swapped)
FIT_LINE = (
    returns_slope_first,
    fit_with_square_of_sum,
    fit_without_centring,
    fit_with_plus,
    fit_rounded,
)
GRADIENT = (
    gradient_halved,
    gradient_reversed,
    gradient_without_x,
    gradient_of_mse,
    gradient_swapped,
)
