from collections.abc import Sequence

import numpy as np
from quicktions import Fraction

from solutions_lib import gradient_descent as right
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.maths.least_squares import fit_line
from solutions_lib.mistakes import mistake

SURFACE = "The loss surface"
BY_HAND = "One step by hand"
ALGORITHM = "The algorithm"
STEP_SIZE = "The learning rate"
SCALING = "Why scaling helps"
STOPPING = "When to stop"
FUNCTION = "Writing a function"
SUMMED = "the SSE in place of the MSE"
NO_TWO = "the factor 2 left out"
UPHILL = "a step uphill"
IN_TURN = "the parameters updated one after the other"

Line = tuple[float, float]
Curve = tuple[list[int], list[Fraction]]


def _step_in_turn(x: Floats, y: Floats, line: Column, step_size: float) -> Line:
    a, b = line
    a -= 2 * step_size * np.mean(a + b * x - y)
    return a, b - 2 * step_size * np.mean((a + b * x - y) * x)


def _walk(x: Floats, y: Floats, start: Line, multiplier: float, steps: int) -> Line:
    a, b = start
    for _ in range(steps):
        errors = a + b * x - y
        a, b = a - multiplier * errors.mean(), b - multiplier * (errors * x).mean()
    return a, b


@mistake("actual − predicted in place of predicted − actual", see=BY_HAND)
def residuals(x: Column, y: Column, line: Column) -> list[float]:
    """An error is predicted − actual. It is negative if the line is too low."""
    return [-float(error) for error in right.line_errors(x, y, line)]


@mistake("the intercept left out", see=BY_HAND)
def no_intercept(x: Column, y: Column, line: Column) -> Floats:
    """Each prediction is intercept + slope × x."""
    return line[1] * np.array(x) - y


@mistake(SUMMED, see=SURFACE)
def summed_squares(errors: Column) -> float:
    """The loss is the mean of the squared errors. Divide their sum by the number of rows."""
    return len(errors) * right.mean_square(errors)


@mistake(SUMMED, see=SURFACE)
def summed_cost(x: Column, y: Column, line: Column) -> float:
    """The loss is the mean of the squared errors. Divide their sum by the number of rows."""
    return len(x) * right.line_mse(x, y, line)


@mistake(SUMMED, see=BY_HAND)
def summed_gradient(errors: Column, x: Column) -> Floats:
    """The loss is a mean. So each derivative is 2/n times a total, where n is the number
    of rows.
    """
    return len(x) * np.array(right.gradient(errors, x), dtype=float)


@mistake(NO_TWO, see=BY_HAND)
def halved_gradient(errors: Column, x: Column) -> Floats:
    """The derivative of error² is 2 × error. So multiply each total by 2/n, not by 1/n."""
    return np.array(right.gradient(errors, x), dtype=float) / 2


@mistake(UPHILL, see=BY_HAND)
def moved_uphill(line: Column, gradient: Column, step_size: float) -> Floats:
    """The gradient points uphill, so subtract it. If you subtract a negative number, the
    value rises.
    """
    return np.add(line, step_size * np.array(gradient))


@mistake("the change in place of the new line", see=BY_HAND)
def move_alone(line: Column, gradient: Column, step_size: float) -> Floats:
    """That is the change in each parameter. Add it to the old value of the parameter."""
    return -step_size * np.array(gradient)


@mistake(IN_TURN, see=BY_HAND)
def stepped_in_turn(x: Column, y: Column, line: Column, step_size: float, *_: Column) -> Line:
    """Find both derivatives from the same errors. Change the parameters only after that."""
    return _step_in_turn(np.array(x), np.array(y), line, step_size)


@mistake(UPHILL, see=BY_HAND)
def stepped_uphill(x: Column, y: Column, line: Column, step_size: float, *_: Column) -> Line:
    """Check two signs. An error is predicted − actual, and you subtract the gradient."""
    return _walk(np.array(x), np.array(y), (line[0], line[1]), -2 * step_size, 1)


@mistake(NO_TWO, see=BY_HAND)
def stepped_half(x: Column, y: Column, line: Column, step_size: float, *_: Column) -> Floats:
    """The derivative of error² is 2 × error. So multiply each total by 2/n, not by 1/n."""
    return right.one_step(x, y, line, step_size / 2)


@mistake(SUMMED, see=BY_HAND)
def stepped_on_the_sum(x: Column, y: Column, line: Column, step_size: float, *_: Column) -> Floats:
    """The loss is a mean. So each derivative is 2/n times a total, where n is the number
    of rows.
    """
    return right.one_step(x, y, line, step_size * len(x))


@mistake("the first gradient used twice", see=BY_HAND)
def stepped_as_before(
    x: Column, y: Column, line: Column, step_size: float, start: Column
) -> Floats:
    """The gradient changes after each step. Calculate it again from the errors of the new line."""
    return 2 * np.array(line, dtype=float) - start


@mistake(NO_TWO, see=STEP_SIZE)
def curve_without_two(steepness: float, bottom: float, first_w: float, step_size: float) -> Curve:
    """The derivative of c(w − m)² is 2c(w − m)."""
    return right.bowl_curve(steepness, bottom, first_w, step_size / 2)


@mistake("the start left out", see=STEP_SIZE)
def curve_without_start(steepness: float, bottom: float, first_w: float, step_size: float) -> Curve:
    """Step 0 is the starting value of w. So ten steps give eleven points."""
    steps, path = right.bowl_curve(steepness, bottom, first_w, step_size)
    return steps[:-1], path[1:]


@mistake("the start drawn as step 1", see=STEP_SIZE)
def curve_from_one(steepness: float, bottom: float, first_w: float, step_size: float) -> Curve:
    """Draw the starting value of w at step 0."""
    steps, path = right.bowl_curve(steepness, bottom, first_w, step_size)
    return [step + 1 for step in steps], path


@mistake(NO_TWO, see=STEP_SIZE)
def bowl_without_two(steepness: float, bottom: float, first_w: float) -> list[float]:
    """The derivative of c(w − m)² is 2c(w − m)."""
    return [float(w) for w in right.bowl_path(steepness, bottom, first_w, 0.05, 2)[1:]]


@mistake("the first derivative used twice", see=STEP_SIZE)
def bowl_with_old_tilt(steepness: float, bottom: float, first_w: float) -> list[float]:
    """The derivative changes after each step. Calculate it again at the new w."""
    second_w = float(right.bowl_path(steepness, bottom, first_w, 0.1, 1)[1])
    return [second_w, 2 * second_w - first_w]


@mistake("the start counted as a step", see=STEP_SIZE)
def bowl_from_the_start(steepness: float, bottom: float, first_w: float) -> list[float]:
    """Do not include the starting value. Give w after step 1, and w after step 2."""
    return [float(w) for w in right.bowl_path(steepness, bottom, first_w, 0.1, 1)]


@mistake("the loss in place of w", see=STEP_SIZE)
def curve_of_losses(steepness: float, bottom: float, first_w: float, step_size: float) -> Curve:
    """Your curve shows c(w − m)². Put w itself on the vertical axis."""
    steps, path = right.bowl_curve(steepness, bottom, first_w, step_size)
    return steps, [Fraction(steepness * (w - bottom) ** 2) for w in path]


@mistake(NO_TWO, see=BY_HAND)
def constant_without_two(y: Floats, start: float, step_size: float, steps: int) -> float:
    """The derivative is 2 times the mean error."""
    for _ in range(steps):
        start -= step_size * (start - y).mean()
    return start


@mistake("the errors calculated only once", see=FUNCTION)
def constant_with_old_errors(y: Floats, start: float, step_size: float, steps: int) -> float:
    """The errors change after each step. Calculate them inside the loop."""
    return start - steps * step_size * 2 * (start - y).mean()


@mistake(UPHILL, see=BY_HAND)
def constant_uphill(y: Floats, start: float, step_size: float, steps: int) -> float:
    """Check two signs. An error is predicted − actual, and you subtract the derivative."""
    for _ in range(steps):
        start += step_size * 2 * (start - y).mean()
    return start


@mistake("half of the limit", see=STEP_SIZE)
def overshoot_begins(steepness: float) -> float:
    """That learning rate reaches the minimum in one step. A slightly larger one jumps over the
    minimum, but still converges.
    """
    return 1 / (2 * steepness)


@mistake(NO_TWO, see=STEP_SIZE)
def limit_without_two(steepness: float) -> float:
    """Each step multiplies w − m by 1 − 2ηc. The 2 comes from the derivative."""
    return 2 / steepness


@mistake("the intercept not converted", see=SCALING)
def intercept_unchanged(line: Column, mean: float, deviation: float) -> Line:
    """The old intercept is the prediction at the mean. The new one must be the prediction
    at zero.
    """
    return line[0], line[1] / deviation


@mistake("the slope multiplied by the standard deviation", see=SCALING)
def slope_multiplied(line: Column, mean: float, deviation: float) -> Line:
    """The old slope is the change for one standard deviation. Divide it to get the change for one
    unit.
    """
    return line[0] - line[1] * deviation * mean, line[1] * deviation


@mistake(IN_TURN, see=ALGORITHM)
def descend_in_turn(x: Floats, y: Floats, start: Line, step_size: float, steps: int) -> Line:
    """Find both derivatives from the same errors. Change the parameters only after that."""
    for _ in range(steps):
        start = _step_in_turn(x, y, start, step_size)
    return start


@mistake(SUMMED, see=ALGORITHM)
def descend_the_sum(x: Floats, y: Floats, start: Line, step_size: float, steps: int) -> Line:
    """The loss is a mean. So each derivative is 2/n times a total, where n is the number
    of rows.
    """
    return _walk(x, y, start, 2 * step_size * len(x), steps)


@mistake(NO_TWO, see=ALGORITHM)
def descend_half(x: Floats, y: Floats, start: Line, step_size: float, steps: int) -> Line:
    """The derivative of error² is 2 × error. So multiply each total by 2/n, not by 1/n."""
    return _walk(x, y, start, step_size, steps)


@mistake("the errors calculated only once", see=ALGORITHM)
def descend_straight(x: Floats, y: Floats, start: Line, step_size: float, steps: int) -> Line:
    """The errors change after each step. Calculate them inside the loop."""
    return _walk(x, y, start, 2 * step_size * steps, 1)


@mistake(UPHILL, see=ALGORITHM)
def ascend(x: Floats, y: Floats, start: Line, step_size: float, steps: int) -> Line:
    """Check two signs. An error is predicted − actual, and you subtract the gradient."""
    return _walk(x, y, start, -2 * step_size, steps)


@mistake("only one step taken", see=ALGORITHM)
def descend_once(x: Floats, y: Floats, start: Line, step_size: float, steps: int) -> Line:
    """Start each step from the result of the step before. Put `return` after the loop."""
    return _walk(x, y, start, 2 * step_size, min(steps, 1))


@mistake("the line kept in an array of whole numbers", see=ALGORITHM)
def descend_truncating(x: Floats, y: Floats, start: Line, step_size: float, steps: int) -> Floats:
    """An array of whole numbers loses any decimals that you put in it. Make it with
    `dtype=float`.
    """
    line = np.array(start)
    for _ in range(steps):
        line[:] = _walk(x, y, (line[0], line[1]), 2 * step_size, 1)
    return line


@mistake("a large rise counted as a small change", see=STOPPING)
def signed_change(costs: Sequence[float], tolerance: float) -> int:
    """Use the absolute value of the change. Without it, every rise is below the tolerance."""
    return next((i for i in range(1, len(costs)) if costs[i - 1] - costs[i] < tolerance), -1)


@mistake("the steps counted from 0", see=STOPPING)
def one_too_few(costs: Sequence[float], tolerance: float) -> int:
    """The change from `costs[0]` to `costs[1]` is step 1."""
    return next((i for i, change in enumerate(np.diff(costs)) if abs(change) < tolerance), -1)


@mistake("the loss compared with the tolerance", see=STOPPING)
def small_cost(costs: Sequence[float], tolerance: float) -> int:
    """Compare the change in the loss with the tolerance. The loss itself may never be small."""
    return next((i for i, cost in enumerate(costs) if cost < tolerance), -1)


@mistake("only the first step checked", see=STOPPING)
def first_step_only(costs: Sequence[float], tolerance: float) -> int:
    """Return -1 only after the loop has checked every step."""
    return 1 if abs(costs[1] - costs[0]) < tolerance else -1


@mistake("≤ in place of <", see=STOPPING)
def not_strict(costs: Sequence[float], tolerance: float) -> int:
    """A change that equals the tolerance does not count. Use `<`."""
    return next((i for i, change in enumerate(np.diff(costs), 1) if abs(change) <= tolerance), -1)


@mistake("the slope given first", see=SCALING)
def slope_first(x: Floats, y: Floats) -> Line:
    """Give [intercept, slope]. `np.polyfit` returns the slope first."""
    intercept, slope = fit_line((x - x.mean()) / x.std(), y)
    return slope, intercept


@mistake("the feature not standardised", see=SCALING)
def raw_line(x: Floats, y: Floats) -> Line:
    """That line uses the original units. Standardise the feature, and then fit."""
    return fit_line(x, y)


@mistake("n − 1 as the divisor", see=SCALING)
def sample_deviation(x: Floats, y: Floats) -> Line:
    """Use the standard deviation that divides by n. NumPy's `std` does this by default."""
    return fit_line((x - x.mean()) / x.std(ddof=1), y)


@mistake("the standard deviation in place of the variance", see=SCALING)
def limit_from_deviation(x: Floats) -> float:
    """The steepness of the slope's bowl is the variance of x. Do not take its square root."""
    return float(1 / x.std())


@mistake("the feature not centred", see=SCALING)
def limit_uncentred(x: Floats) -> float:
    """Subtract the mean from the feature first."""
    return right.step_limit(x)


@mistake("half of the limit", see=STEP_SIZE)
def limit_at_overshoot(x: Floats) -> float:
    """That learning rate reaches the minimum in one step. A slightly larger one jumps over the
    minimum, but still converges.
    """
    return float(1 / (2 * x.var()))


ERRORS = (residuals, no_intercept)
GRADIENT = (summed_gradient, halved_gradient)
MOVE = (moved_uphill, move_alone)
STEP = (stepped_in_turn, stepped_uphill, stepped_half, stepped_on_the_sum)
BOWL = (bowl_without_two, bowl_with_old_tilt, bowl_from_the_start)
BOWL_CURVE = (curve_without_two, curve_without_start, curve_from_one, curve_of_losses)
CONSTANT = (constant_without_two, constant_with_old_errors, constant_uphill)
LIMIT = (overshoot_begins, limit_without_two)
UNITS = (intercept_unchanged, slope_multiplied)
DESCEND = (
    descend_in_turn,
    descend_the_sum,
    descend_half,
    descend_straight,
    ascend,
    descend_once,
    descend_truncating,
)
STOP = (signed_change, one_too_few, small_cost, first_step_only, not_strict)
STANDARDISED = (raw_line, sample_deviation, slope_first)
CENTRED_LIMIT = (limit_from_deviation, limit_uncentred, limit_at_overshoot)
