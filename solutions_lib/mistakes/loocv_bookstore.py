"""Known mistakes in leave-one-out cross-validation."""

import numpy as np

from solutions_lib import loocv_bookstore as right
from solutions_lib.loocv_bookstore import Sums
from solutions_lib.maths import on_paper, pooled_errors
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake

ROUND = "One round by hand"
ALL_ROUNDS = "All five rounds"
SUMMARY = "The mean and the standard deviation"
POOLED = "Two ways to average"
CODE = "Leave-one-out in code"
CHOOSING = "Choosing between models"
LEFT_IN = "the held-out row left in"
MSE_FOR_RMSE = "MSE in place of RMSE"
N_FOR_N_MINUS_1 = "n in place of n − 1"
REVERSED = "actual − predicted in place of predicted − actual"
SQUARE_OF_SUM = "(Σx)² in place of Σx²"
SWAPPED = "slope and intercept swapped"
FIVE_FOR_FOUR = "the held-out row still counted in n"


@mistake(LEFT_IN, see=ROUND)
def whole_table_sums(x: Column, y: Column) -> list[list[float]]:
    """These are the totals of all five classes. In each round, subtract the held-out class."""
    return [[sum(x), sum(y), np.dot(x, y), np.dot(x, x)]] * len(x)


@mistake("the held-out row left in Σxy and Σx²", see=ROUND)
def products_left_in(x: Column, y: Column) -> list[list[float]]:
    """Subtract the held-out class from all four totals, including Σxy and Σx²."""
    return [[sum(x) - a, sum(y) - b, np.dot(x, y), np.dot(x, x)] for a, b in zip(x, y)]


@mistake(SQUARE_OF_SUM, see=ROUND)
def squares_of_sums(x: Column, y: Column) -> list[list[float]]:
    """First square each x. Then add the squares."""
    return [[*row[:3], row[0] ** 2] for row in right.training_sums(x, y)]


@mistake("x subtracted in place of x²", see=ROUND)
def x_for_its_square(x: Column, y: Column) -> list[list[float]]:
    """The held-out class added x² to Σx². So subtract its x², not its x."""
    return [[*row[:3], np.dot(x, x) - own] for row, own in zip(right.training_sums(x, y), x)]


@mistake(FIVE_FOR_FOUR, see=ROUND)
def one_slope_overcounted(n: int, *sums: float) -> float:
    """In the formula, n is the number of training rows. Do not count the held-out row."""
    return float(on_paper.slope_from_sums(n + 1, *sums))


@mistake(FIVE_FOR_FOUR, see=ROUND)
def one_intercept_overcounted(n: int, sum_x: float, sum_y: float, slope: float) -> float:
    """Divide by the number of training rows. Do not count the held-out row."""
    return (sum_y - slope * sum_x) / (n + 1)


@mistake(FIVE_FOR_FOUR, see=ROUND)
def slopes_with_every_row_counted(sums: Sums) -> list[float]:
    """In the formula, n is the number of training rows. Do not count the held-out row."""
    return [float(on_paper.slope_from_sums(len(sums), *row)) for row in sums]


@mistake(SQUARE_OF_SUM, see=ROUND)
def one_slope_with_square_of_sum(n: int, x: float, y: float, xy: float, _xx: float) -> float:
    """The bottom of the fraction is n × Σx² − (Σx)². Its first part uses the sum of the squares."""
    return float(on_paper.slope_from_sums(n, x, y, xy, x**2))


@mistake(SQUARE_OF_SUM, see=ROUND)
def slopes_with_squares_of_sums(sums: Sums) -> list[float]:
    """The bottom of the fraction is n × Σx² − (Σx)². Its first part uses the sum of the squares."""
    return [one_slope_with_square_of_sum.calculate(len(sums) - 1, *row) for row in sums]


@mistake(SWAPPED, see=ROUND)
def intercepts_for_slopes(sums: Sums) -> list[float]:
    """These are the intercepts. The slope is the number that multiplies x."""
    return [float(each) for each in right.unrounded_intercepts(sums)]


@mistake(SWAPPED, see=ROUND)
def slopes_for_intercepts(sums: Sums, _slopes: Column) -> list[float]:
    """These are the slopes. The intercept is the prediction when x is 0."""
    return [float(each) for each in right.slopes(sums)]


@mistake(LEFT_IN, see=ALL_ROUNDS)
def whole_table_slopes(sums: Sums) -> list[float]:
    """This is the slope for all five classes. Each round has its own line, from its own sums."""
    totals = np.sum(sums, axis=0) / (len(sums) - 1)
    return [float(on_paper.slope_from_sums(len(sums), *totals))] * len(sums)


@mistake(FIVE_FOR_FOUR, see=ROUND)
def intercepts_with_every_row_counted(sums: Sums, slopes: Column) -> list[float]:
    """Divide by the number of training rows. Do not count the held-out row."""
    return [(row[1] - slope * row[0]) / len(sums) for row, slope in zip(sums, slopes)]


@mistake("plus in place of minus in the intercept", see=ROUND)
def intercepts_added(sums: Sums, slopes: Column) -> list[float]:
    """Subtract slope × Σx from Σy. Do not add it."""
    return [(row[1] + slope * row[0]) / (len(sums) - 1) for row, slope in zip(sums, slopes)]


@mistake("round 1's line used in every round", see=ALL_ROUNDS)
def first_line_throughout(a: Column, b: Column, x: Column, _sums: Sums) -> list[float]:
    """That line was fitted to the other four classes. Predict each class with the line that was
    fitted without it.
    """
    return [a[0] + b[0] * each for each in x]


@mistake("the intercept left out", see=ROUND)
def without_intercepts(_a: Column, b: Column, x: Column, _sums: Sums) -> Floats:
    """A prediction is intercept + slope × students."""
    return np.multiply(b, x)


@mistake(REVERSED, see=ROUND)
def errors_reversed(predicted: Column, actual: Column) -> Floats:
    """If a prediction is too high, its error is positive."""
    return np.subtract(actual, predicted)


@mistake("the errors' signs dropped", see=ROUND)
def errors_unsigned(predicted: Column, actual: Column) -> Floats:
    """Keep the signs here. They show if there were too many books or too few."""
    return np.abs(np.subtract(predicted, actual))


@mistake("the axes swapped", see=ALL_ROUNDS)
def swapped_axes(x: Column, y: Column) -> tuple[Column, Column]:
    """Put students on the x axis, and books on the y axis."""
    return y, x


@mistake("signed errors averaged", see=SUMMARY)
def signed_mean(errors: Column) -> float:
    """Positive and negative errors cancel. Take the absolute value of each error first."""
    return float(np.mean(errors))


@mistake(MSE_FOR_RMSE, see=POOLED)
def mean_square(errors: Column) -> float:
    """This is the mean of the squared errors, in books². An RMSE needs a square root."""
    return float(np.mean(np.square(errors)))


@mistake("the pooled RMSE in place of the mean of the rounds", see=POOLED)
def pooled_for_mean(errors: Column) -> float:
    """The RMSE of one round is its absolute error. Take the mean of these absolute errors."""
    return pooled_errors.pooled_rmse(errors)


@mistake("the mean of the rounds in place of the pooled RMSE", see=POOLED)
def mean_for_pooled(errors: Column) -> float:
    """For the pooled RMSE, first take the mean of all the squared errors. Then take one square
    root.
    """
    return float(right.mean_size(errors))


@mistake("n − 1 in place of n", see=POOLED)
def pooled_over_one_fewer(errors: Column) -> float:
    """The MSE is an ordinary mean, so divide by n. Only the standard deviation uses n − 1."""
    return float(np.sqrt(np.sum(np.square(errors)) / (len(errors) - 1)))


@mistake(N_FOR_N_MINUS_1, see=SUMMARY)
def sd_over_n(errors: Column, mean: float) -> float:
    """Divide by the number of rounds minus 1. With `np.std`, add `ddof=1`."""
    return right.size_sd(errors, mean) * np.sqrt(1 - 1 / len(errors))


@mistake("the variance in place of the standard deviation", see=SUMMARY)
def variance(errors: Column, mean: float) -> float:
    """Take the square root at the end, so that the answer is in books."""
    return right.size_sd(errors, mean) ** 2


@mistake("the spread of the signed errors", see=SUMMARY)
def signed_sd(errors: Column, _mean: float) -> float:
    """The score of a round is its absolute error. Remove the signs first."""
    return float(np.std(errors, ddof=1))


@mistake(LEFT_IN, see=CHOOSING)
def benchmark_left_in(_sums: Sums, y: Column) -> Floats:
    """The baseline must not use the held-out class. Take the mean of the other classes only."""
    return np.mean(y) - np.array(y)


@mistake(FIVE_FOR_FOUR, see=CHOOSING)
def benchmark_over_n(_sums: Sums, y: Column) -> Floats:
    """The total does not include the held-out class. Divide by the number of training classes."""
    return (sum(y) - np.array(y)) / len(y) - np.array(y)


@mistake(REVERSED, see=ROUND)
def benchmark_reversed(sums: Sums, y: Column) -> Floats:
    """The prediction is the mean of the other classes. Subtract the actual value from it."""
    return -np.array(right.benchmark_errors(sums, y))


@mistake(LEFT_IN, see=CODE)
def rate_of_every_row(x: Floats, y: Floats) -> Floats:
    """These are training errors. Calculate the rate inside the loop, without the held-out row."""
    return y.sum() / x.sum() * x - y


@mistake("the held-out row left in x", see=CODE)
def rate_with_every_x(x: Floats, y: Floats) -> Floats:
    """Remove the held-out row from both arrays."""
    return (y.sum() - y) / x.sum() * x - y


@mistake(REVERSED, see=ROUND)
def rate_residuals(x: Floats, y: Floats) -> Floats:
    """Subtract the actual value from the prediction."""
    return y - (y.sum() - y) / (x.sum() - x) * x


@mistake("`return` inside the loop", see=CODE)
def first_round_only(x: Floats, y: Floats) -> list[float]:
    """The function stops after the first round. Move `return` to the left, under `for`."""
    return [y[1:].sum() / x[1:].sum() * x[0] - y[0]]


def _held_out(x: Floats, y: Floats, degree: int) -> Floats:
    fits = [np.polyfit(np.delete(x, i), np.delete(y, i), degree) for i in range(len(x))]
    return np.array([np.polyval(fit, each) for fit, each in zip(fits, x)]) - y


@mistake(LEFT_IN, see=CODE)
def training_errors(x: Floats, y: Floats) -> Floats:
    """These are training errors. Fit the line inside the loop, without the held-out row."""
    return np.polyval(np.polyfit(x, y, 1), x) - y


@mistake(REVERSED, see=ROUND)
def returns_residuals(x: Floats, y: Floats) -> Floats:
    """Subtract the actual value from the prediction."""
    return -_held_out(x, y, 1)


@mistake("the errors' signs dropped", see=ROUND)
def returns_sizes(x: Floats, y: Floats) -> Floats:
    """This function must keep the signs of the errors. Do not use `abs`."""
    return np.abs(_held_out(x, y, 1))


@mistake(SWAPPED, see=ROUND)
def polyfit_misread(x: Floats, y: Floats) -> Floats:
    """`np.polyfit` returns the slope first. Multiply x by the slope."""
    fits = [np.polyfit(np.delete(x, i), np.delete(y, i), 1) for i in range(len(x))]
    return np.array([first + second * each for (first, second), each in zip(fits, x)]) - y


@mistake("rows held out by value", see=CODE)
def held_out_by_value(x: Floats, y: Floats) -> Floats:
    """`x != x[i]` removes every row that has that value of x. Remove only position `i`."""
    fits = [np.polyfit(x[x != each], y[x != each], 1) for each in x]
    return np.array([np.polyval(fit, each) for fit, each in zip(fits, x)]) - y


@mistake(LEFT_IN, see=CODE)
def score_of_training_errors(x: Floats, y: Floats, degree: int) -> tuple[float, float]:
    """These numbers describe the training errors. Fit again in each round, without the held-out
    row.
    """
    sizes = np.abs(np.polyval(np.polyfit(x, y, degree), x) - y)
    return sizes.mean(), sizes.std(ddof=1)


@mistake(MSE_FOR_RMSE, see=POOLED)
def score_of_squares(x: Floats, y: Floats, degree: int) -> tuple[float, float]:
    """The RMSE of one round is its absolute error, not its squared error."""
    squares = _held_out(x, y, degree) ** 2
    return squares.mean(), squares.std(ddof=1)


@mistake(N_FOR_N_MINUS_1, see=SUMMARY)
def score_over_n(x: Floats, y: Floats, degree: int) -> tuple[float, float]:
    """The mean is right. `np.std` divides by n, unless you add `ddof=1`."""
    sizes = np.abs(_held_out(x, y, degree))
    return sizes.mean(), sizes.std()


@mistake("the degree ignored", see=CHOOSING)
def score_of_a_line(x: Floats, y: Floats, degree: int) -> tuple[float, float]:
    """This always fits a straight line. Give `degree` to `np.polyfit`."""
    sizes = np.abs(_held_out(x, y, 1))
    return sizes.mean(), sizes.std(ddof=1)


@mistake("signed errors averaged", see=SUMMARY)
def score_of_signed_errors(x: Floats, y: Floats, degree: int) -> tuple[float, float]:
    """Positive and negative errors cancel. Take the absolute value of each error first."""
    errors = _held_out(x, y, degree)
    return errors.mean(), errors.std(ddof=1)


@mistake("the pooled RMSE in place of the mean of the rounds", see=POOLED)
def score_pooled(x: Floats, y: Floats, degree: int) -> tuple[float, float]:
    """The first number is the mean of the absolute errors. Do not square them."""
    sizes = np.abs(_held_out(x, y, degree))
    return np.sqrt(np.mean(sizes**2)), sizes.std(ddof=1)


@mistake(MSE_FOR_RMSE, see=POOLED)
def training_mse(x: Column, y: Column) -> float:
    """Take the square root, so that the answer has the units of the target."""
    return right.training_rmse(x, y) ** 2


@mistake("the MAE in place of the RMSE", see=POOLED)
def training_mae(x: Floats, y: Floats) -> float:
    """Square the errors, take their mean, and then take the square root."""
    return np.abs(training_errors.calculate(x, y)).mean()


@mistake(MSE_FOR_RMSE, see=POOLED)
def held_out_mse(x: Column, y: Column) -> float:
    """Take the square root, so that the answer has the units of the target."""
    return right.held_out_rmse(x, y) ** 2


@mistake("the mean of the rounds in place of the pooled RMSE", see=POOLED)
def held_out_mae(x: Floats, y: Floats) -> float:
    """For the pooled RMSE, first take the mean of all the squared errors. Then take one square
    root.
    """
    return np.abs(_held_out(x, y, 1)).mean()


@mistake(LEFT_IN, see=CODE)
def training_for_held_out(x: Column, y: Column) -> float:
    """This is the training RMSE. Predict each house with a line that was fitted without it."""
    return right.training_rmse(x, y)


@mistake(LEFT_IN, see="Why the training error is too low")
def worst_training_miss(x: Floats, y: Floats) -> float:
    """This is the largest training error. Use the held-out errors."""
    return max(training_errors.calculate(x, y), key=abs)


@mistake(REVERSED, see=ROUND)
def worst_miss_reversed(x: Floats, y: Floats) -> float:
    """If a prediction is too high, its error is positive."""
    return -max(_held_out(x, y, 1), key=abs)


@mistake("the position in place of the value", see=CODE)
def position_of_worst_miss(x: Floats, y: Floats) -> int:
    """`np.argmax` gives the position of the largest value. Give the error at that position."""
    return int(np.abs(_held_out(x, y, 1)).argmax())


SUMS = (whole_table_sums, products_left_in, squares_of_sums, x_for_its_square)
ONE_SLOPE = (one_slope_overcounted, one_slope_with_square_of_sum)
SLOPES = (
    slopes_with_every_row_counted,
    whole_table_slopes,
    slopes_with_squares_of_sums,
    intercepts_for_slopes,
)
INTERCEPTS = (intercepts_with_every_row_counted, intercepts_added, slopes_for_intercepts)
PREDICTIONS = (first_line_throughout, without_intercepts)
ERRORS = (errors_reversed, errors_unsigned)
MEAN = (signed_mean, mean_square, pooled_for_mean)
SD = (sd_over_n, variance, signed_sd)
POOLED_RMSE = (mean_square, mean_for_pooled, pooled_over_one_fewer)
BENCHMARK = (benchmark_left_in, benchmark_over_n, benchmark_reversed)
PER_STUDENT = (rate_of_every_row, rate_with_every_x, rate_residuals, first_round_only)
LOOCV_ERRORS = (
    training_errors,
    returns_residuals,
    returns_sizes,
    polyfit_misread,
    held_out_by_value,
)
LOOCV = (
    score_of_training_errors,
    score_of_squares,
    score_over_n,
    score_of_a_line,
    score_of_signed_errors,
    score_pooled,
)
TRAINING_RMSE = (training_mse, training_mae)
HELD_OUT_RMSE = (held_out_mse, held_out_mae, training_for_held_out)
WORST_MISS = (worst_training_miss, worst_miss_reversed, position_of_worst_miss)
