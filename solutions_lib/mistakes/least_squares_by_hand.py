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
    """The table needs the column's total. Dividing by n comes later."""
    return sum(values) / len(values)


@mistake("(Σx)² in place of Σx²", see=SUMS)
def square_of_sum(x: Column) -> float:
    """Square each x first and then add. Adding first gives a much larger number."""
    return sum(x) ** 2


@mistake("Σx·Σy in place of Σxy", see=SUMS)
def product_of_sums(x: Column, y: Column) -> float:
    """Multiply x by y in each row first, and then add the products."""
    return sum(x) * sum(y)


@mistake("n left out of the slope formula", see=SUMS)
def slope_without_n(n: int, sum_x: float, sum_y: float, sum_xy: float, sum_xx: float) -> float:
    """Both Σxy on top and Σx² below are multiplied by the number of rows."""
    return (sum_xy - sum_x * sum_y) / (sum_xx - sum_x**2)


@mistake("the slope formula upside down", see=SUMS)
def slope_inverted(n: int, sum_x: float, sum_y: float, sum_xy: float, sum_xx: float) -> float:
    """The part that involves y goes on top: a slope is change in y for each unit of x."""
    return (n * sum_xx - sum_x**2) / (n * sum_xy - sum_x * sum_y)


@mistake(SWAPPED, see=SUMS)
def intercept_for_slope(n: int, sum_x: float, sum_y: float, sum_xy: float, sum_xx: float) -> float:
    """This is the intercept. The slope is the number that multiplies x."""
    return (sum_y * sum_xx - sum_x * sum_xy) / (n * sum_xx - sum_x**2)


@mistake(SWAPPED, see=SUMS)
def slope_for_intercept(n: int, sum_x: float, sum_y: float, slope: float) -> float:
    """This is the slope. The intercept is the prediction where x is 0."""
    return slope


@mistake("a plus for the minus in the intercept", see=MEANS)
def intercept_added(n: int, sum_x: float, sum_y: float, slope: float) -> float:
    """To get from the mean point back to x = 0, subtract slope × mean x."""
    return (sum_y + slope * sum_x) / n


@mistake("sums in place of means in the intercept", see=MEANS)
def intercept_undivided(n: int, sum_x: float, sum_y: float, slope: float) -> float:
    """The line passes through the means, so divide by n."""
    return sum_y - slope * sum_x


@mistake("the intercept left out", see="Predicting")
def no_intercept(intercept: float, slope: float, x: float) -> float:
    """Slope × x is only the rise from x = 0. Add the height that the line starts from."""
    return slope * x


@mistake(SWAPPED, see="Predicting")
def swapped_prediction(intercept: float, slope: float, x: float) -> float:
    """It is the slope that multiplies x."""
    return slope + intercept * x


@mistake(SWAPPED, see="Predicting")
def swapped_line(intercept: float, slope: float) -> tuple[float, float]:
    """The line's height is intercept + slope × x."""
    return slope, intercept


@mistake("the axes swapped", see="Represent, optimise, evaluate")
def swapped_axes(x: Column, y: Column) -> tuple[Column, Column]:
    """The feature goes along the bottom, and the target up the side."""
    return y, x


@mistake("deviations taken the wrong way round", see=DEVIATIONS)
def mean_minus_value(values: Column) -> Floats:
    """A deviation is value − mean, so a value above the mean has a positive one."""
    return np.mean(values) - np.array(values)


@mistake("the deviations' signs dropped", see=DEVIATIONS)
def unsigned_deviations(values: Column) -> Floats:
    """Keep the signs: they are what tells a rising line from a falling one."""
    return np.abs(np.array(values) - np.mean(values))


@mistake("the deviations of y squared in the denominator", see=DEVIATIONS)
def slope_over_y(dx: Column, dy: Column) -> float:
    """Divide by the squared deviations of x. The other way predicts x from y."""
    return float(np.dot(dx, dy) / np.dot(dy, dy))


@mistake("the slope formula upside down", see=DEVIATIONS)
def deviations_inverted(dx: Column, dy: Column) -> float:
    """The sum of the products goes on top: a slope is change in y for each unit of x."""
    return float(np.dot(dx, dx) / np.dot(dx, dy))


@mistake("1 in place of n", see=EQUATIONS)
def one_intercept(x: Column, y: Column) -> list[float]:
    """Every row adds one intercept to the sum, so there are n of them."""
    return [1, sum(x), sum(y)]


@mistake("the factor 2 kept", see=EQUATIONS)
def doubled_equation(x: Column, y: Column) -> list[float]:
    """That equation is true, but the question asks for it after dividing by 2."""
    return [2 * len(x), 2 * sum(x), 2 * sum(y)]


@mistake("the equation divided by n", see=EQUATIONS)
def equation_in_means(x: Column, y: Column) -> list[float]:
    """That equation is true, but the question asks for it with its sums unsimplified."""
    return [1, sum(x) / len(x), sum(y) / len(y)]


@mistake("the factor 2 kept", see=EQUATIONS)
def doubled_slope_equation(x: Column, y: Column) -> list[float]:
    """That equation is true, but the question asks for it after dividing by 2."""
    return [float(2 * each) for each in right.slope_equation(x, y)]


@mistake("(Σx)² in place of Σx²", see=EQUATIONS)
def equation_with_square_of_sum(x: Column, y: Column) -> list[float]:
    """Each row brings its own x × x, so square first and then add."""
    return [sum(x), sum(x) ** 2, float(np.dot(x, y))]


@mistake(SWAPPED, see="Elimination")
def swapped_solution(first: Column, second: Column) -> list[float]:
    """Elimination finds the slope first, but the answer lists the intercept first."""
    return [float(value) for value in reversed(right.eliminate(first, second))]


@mistake("a sign lost in substituting back", see="Elimination")
def substituted_with_plus(first: Column, second: Column) -> list[float]:
    """The slope's term changes sign when it crosses to the other side."""
    slope = float(right.eliminate(first, second)[1])
    return [(first[2] + first[1] * slope) / first[0], slope]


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
    """Σxy / Σx² is the slope only after the means have been subtracted from x and y."""
    slope = (x * y).sum() / (x**2).sum()
    return y.mean() - slope * x.mean(), slope


@mistake("a plus for the minus in the intercept", see=MEANS)
def fit_with_plus(x: Floats, y: Floats) -> tuple[float, float]:
    """The slope is right. To get from the mean point back to x = 0, subtract."""
    slope = ((x - x.mean()) * y).sum() / ((x - x.mean()) ** 2).sum()
    return y.mean() + slope * x.mean(), slope


@mistake("the result rounded", see=DEVIATIONS)
def fit_rounded(x: Floats, y: Floats) -> tuple[float, float]:
    """Return every digit, and leave rounding to whoever prints the result."""
    slope = ((x - x.mean()) * y).sum() / ((x - x.mean()) ** 2).sum()
    return round(y.mean() - slope * x.mean(), 2), round(slope, 2)


@mistake("the MSE in place of the SSE", see=EQUATIONS)
def gradient_of_mse(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """The SSE is a sum over the rows, and so are its derivatives. Nothing is divided by n."""
    errors = intercept + slope * x - y
    return 2 * errors.mean(), 2 * (errors * x).mean()


@mistake(SWAPPED, see=EQUATIONS)
def gradient_swapped(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """Return the derivative with respect to the intercept first."""
    errors = intercept + slope * x - y
    return 2 * (errors * x).sum(), 2 * errors.sum()


@mistake("the factor 2 left out", see=EQUATIONS)
def gradient_halved(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """The derivative of error² is 2 × error. The 2 cancels only in an equation set to zero."""
    errors = intercept + slope * x - y
    return errors.sum(), (errors * x).sum()


@mistake("actual − predicted in place of predicted − actual", see=EQUATIONS)
def gradient_reversed(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """Raising a line that is already too high adds to the SSE, so its derivative is positive."""
    errors = y - intercept - slope * x
    return 2 * errors.sum(), 2 * (errors * x).sum()


@mistake("x left out of the slope's derivative", see=EQUATIONS)
def gradient_without_x(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """A unit of slope moves each prediction by x, so the chain rule brings a factor x."""
    errors = intercept + slope * x - y
    return 2 * errors.sum(), 2 * errors.sum()


SLOPE = (slope_without_n, slope_inverted, intercept_for_slope)
INTERCEPT = (slope_for_intercept, intercept_added, intercept_undivided)
PREDICTION = (no_intercept, swapped_prediction)
DEVIATION = (mean_minus_value, unsigned_deviations)
FIRST_EQUATION = (one_intercept, doubled_equation, equation_in_means)
SECOND_EQUATION = (equation_with_square_of_sum, doubled_slope_equation)
ELIMINATION = (swapped_solution, substituted_with_plus)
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
