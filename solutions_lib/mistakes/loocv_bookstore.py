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
FIVE_FOR_FOUR = "the held-out row still counted in n"


@mistake(LEFT_IN, see=ROUND)
def whole_table_sums(x: Column, y: Column) -> list[list[float]]:
    """These are the totals of all five classes. Each round takes its own class out of them."""
    return [[sum(x), sum(y), np.dot(x, y), np.dot(x, x)]] * len(x)


@mistake("the held-out row left in Σxy and Σx²", see=ROUND)
def products_left_in(x: Column, y: Column) -> list[list[float]]:
    """The class has a share in all four totals, so take its xy and its x² out as well."""
    return [[sum(x) - a, sum(y) - b, np.dot(x, y), np.dot(x, x)] for a, b in zip(x, y)]


@mistake("(Σx)² in place of Σx²", see=ROUND)
def squares_of_sums(x: Column, y: Column) -> list[list[float]]:
    """Square each x first and then add."""
    return [[*row[:3], row[0] ** 2] for row in right.training_sums(x, y)]


@mistake(FIVE_FOR_FOUR, see=ROUND)
def one_slope_overcounted(n: int, *sums: float) -> float:
    """The n in the formula is the number of rows fitted, and one row has been taken away."""
    return float(on_paper.slope_from_sums(n + 1, *sums))


@mistake(FIVE_FOR_FOUR, see=ROUND)
def one_intercept_overcounted(n: int, sum_x: float, sum_y: float, slope: float) -> float:
    """Divide by the number of classes that the round was fitted to."""
    return (sum_y - slope * sum_x) / (n + 1)


@mistake(FIVE_FOR_FOUR, see=ROUND)
def slopes_with_every_row_counted(sums: Sums) -> list[float]:
    """The n in the formula is the number of rows fitted, and one row has been taken away."""
    return [float(on_paper.slope_from_sums(len(sums), *row)) for row in sums]


@mistake(LEFT_IN, see=ALL_ROUNDS)
def whole_table_slopes(sums: Sums) -> list[float]:
    """That is the slope for all five classes. Each round fits afresh, from its own sums."""
    totals = np.sum(sums, axis=0) / (len(sums) - 1)
    return [float(on_paper.slope_from_sums(len(sums), *totals))] * len(sums)


@mistake(FIVE_FOR_FOUR, see=ROUND)
def intercepts_with_every_row_counted(sums: Sums, slopes: Column) -> list[float]:
    """Divide by the number of classes that the round was fitted to."""
    return [(row[1] - slope * row[0]) / len(sums) for row, slope in zip(sums, slopes)]


@mistake("a plus for the minus in the intercept", see=ROUND)
def intercepts_added(sums: Sums, slopes: Column) -> list[float]:
    """Subtract slope × Σx from Σy."""
    return [(row[1] + slope * row[0]) / (len(sums) - 1) for row, slope in zip(sums, slopes)]


@mistake("round 1's line used in every round", see=ALL_ROUNDS)
def first_line_throughout(a: Column, b: Column, x: Column, _sums: Sums) -> list[float]:
    """That line has seen the other four classes. Each class needs the line fitted without it."""
    return [a[0] + b[0] * each for each in x]


@mistake("the intercept left out", see=ROUND)
def without_intercepts(_a: Column, b: Column, x: Column, _sums: Sums) -> Floats:
    """A prediction is intercept + slope × students."""
    return np.multiply(b, x)


@mistake(REVERSED, see=ROUND)
def errors_reversed(predicted: Column, actual: Column) -> Floats:
    """An error is positive when the prediction is too high."""
    return np.subtract(actual, predicted)


@mistake("the errors' signs dropped", see=ROUND)
def errors_unsigned(predicted: Column, actual: Column) -> Floats:
    """Keep the signs here: they say whether books were left over or ran out."""
    return np.abs(np.subtract(predicted, actual))


@mistake("the axes swapped", see=ALL_ROUNDS)
def swapped_axes(x: Column, y: Column) -> tuple[Column, Column]:
    """Students go along the bottom, and books up the side."""
    return y, x


@mistake("signed errors averaged", see=SUMMARY)
def signed_mean(errors: Column) -> float:
    """Too many books in one round does not make up for too few in another. Average the sizes."""
    return float(np.mean(errors))


@mistake(MSE_FOR_RMSE, see=POOLED)
def mean_square(errors: Column) -> float:
    """This is the mean of the squared errors, in books². An RMSE needs a square root."""
    return float(np.mean(np.square(errors)))


@mistake("the pooled RMSE in place of the mean of the rounds", see=POOLED)
def pooled_for_mean(errors: Column) -> float:
    """Take each round's root first, which gives the size of its error, and average afterwards."""
    return pooled_errors.pooled_rmse(errors)


@mistake("the mean of the rounds in place of the pooled RMSE", see=POOLED)
def mean_for_pooled(errors: Column) -> float:
    """To pool, average all the squared errors first, and take one root at the end."""
    return float(right.mean_size(errors))


@mistake("n − 1 in place of n", see=POOLED)
def pooled_over_one_fewer(errors: Column) -> float:
    """An MSE is a plain mean. Only the standard deviation divides by one fewer."""
    return float(np.sqrt(np.sum(np.square(errors)) / (len(errors) - 1)))


@mistake(N_FOR_N_MINUS_1, see=SUMMARY)
def sd_over_n(errors: Column, mean: float) -> float:
    """Divide by one fewer than the number of rounds. `np.std` does so only with `ddof=1`."""
    return right.size_sd(errors, mean) * np.sqrt(1 - 1 / len(errors))


@mistake("the variance in place of the standard deviation", see=SUMMARY)
def variance(errors: Column, mean: float) -> float:
    """Finish with a square root, to get back to books."""
    return right.size_sd(errors, mean) ** 2


@mistake("the spread of the signed errors", see=SUMMARY)
def signed_sd(errors: Column, _mean: float) -> float:
    """A round's score is the size of its error, so drop the signs first."""
    return float(np.std(errors, ddof=1))


@mistake(LEFT_IN, see=CHOOSING)
def benchmark_left_in(_sums: Sums, y: Column) -> Floats:
    """The mean is a fitted model too. Each round takes the mean of the other classes only."""
    return np.mean(y) - np.array(y)


@mistake(FIVE_FOR_FOUR, see=CHOOSING)
def benchmark_over_n(_sums: Sums, y: Column) -> Floats:
    """With one class taken out of the total, there is one fewer to divide by."""
    return (sum(y) - np.array(y)) / len(y) - np.array(y)


@mistake(REVERSED, see=ROUND)
def benchmark_reversed(sums: Sums, y: Column) -> Floats:
    """The mean of the others is the prediction, so it comes first."""
    return -np.array(right.benchmark_errors(sums, y))


def _held_out(x: Floats, y: Floats, degree: int) -> Floats:
    fits = [np.polyfit(np.delete(x, i), np.delete(y, i), degree) for i in range(len(x))]
    return np.array([np.polyval(fit, each) for fit, each in zip(fits, x)]) - y


@mistake(LEFT_IN, see=CODE)
def training_errors(x: Floats, y: Floats) -> Floats:
    """These are training errors. Fit inside the loop, to arrays that lack the round's row."""
    return np.polyval(np.polyfit(x, y, 1), x) - y


@mistake(REVERSED, see=ROUND)
def returns_residuals(x: Floats, y: Floats) -> Floats:
    """Subtract the held-out target from the prediction."""
    return -_held_out(x, y, 1)


@mistake("the errors' signs dropped", see=ROUND)
def returns_sizes(x: Floats, y: Floats) -> Floats:
    """This function returns signed errors, so it needs no `abs`."""
    return np.abs(_held_out(x, y, 1))


@mistake("slope and intercept swapped", see=ROUND)
def polyfit_misread(x: Floats, y: Floats) -> Floats:
    """`np.polyfit` gives the slope first, and it is the slope that multiplies x."""
    fits = [np.polyfit(np.delete(x, i), np.delete(y, i), 1) for i in range(len(x))]
    return np.array([first + second * each for (first, second), each in zip(fits, x)]) - y


@mistake("rows held out by value", see=CODE)
def held_out_by_value(x: Floats, y: Floats) -> Floats:
    """`x != x[i]` drops every row that shares that x. Hold out by position."""
    fits = [np.polyfit(x[x != each], y[x != each], 1) for each in x]
    return np.array([np.polyval(fit, each) for fit, each in zip(fits, x)]) - y


@mistake(LEFT_IN, see=CODE)
def score_of_training_errors(x: Floats, y: Floats, degree: int) -> tuple[float, float]:
    """These summarise the training errors. Refit in every round, without that round's row."""
    sizes = np.abs(np.polyval(np.polyfit(x, y, degree), x) - y)
    return sizes.mean(), sizes.std(ddof=1)


@mistake(MSE_FOR_RMSE, see=POOLED)
def score_of_squares(x: Floats, y: Floats, degree: int) -> tuple[float, float]:
    """A round's RMSE is the size of its error, not the square."""
    squares = _held_out(x, y, degree) ** 2
    return squares.mean(), squares.std(ddof=1)


@mistake(N_FOR_N_MINUS_1, see=SUMMARY)
def score_over_n(x: Floats, y: Floats, degree: int) -> tuple[float, float]:
    """The mean is right. `np.std` divides by n unless you pass `ddof=1`."""
    sizes = np.abs(_held_out(x, y, degree))
    return sizes.mean(), sizes.std()


@mistake("the degree ignored", see=CHOOSING)
def score_of_a_line(x: Floats, y: Floats, degree: int) -> tuple[float, float]:
    """This always scores a straight line. Pass `degree` on to the fit."""
    sizes = np.abs(_held_out(x, y, 1))
    return sizes.mean(), sizes.std(ddof=1)


@mistake("signed errors averaged", see=SUMMARY)
def score_of_signed_errors(x: Floats, y: Floats, degree: int) -> tuple[float, float]:
    """Take the size of each error first, or misses in opposite directions cancel."""
    errors = _held_out(x, y, degree)
    return errors.mean(), errors.std(ddof=1)


@mistake("the pooled RMSE in place of the mean of the rounds", see=POOLED)
def score_pooled(x: Floats, y: Floats, degree: int) -> tuple[float, float]:
    """The first number is the plain mean of the sizes. Nothing is squared for it."""
    sizes = np.abs(_held_out(x, y, degree))
    return np.sqrt(np.mean(sizes**2)), sizes.std(ddof=1)


@mistake(MSE_FOR_RMSE, see=POOLED)
def training_mse(x: Column, y: Column) -> float:
    """Take the square root, to get back to the target's units."""
    return right.training_rmse(x, y) ** 2


@mistake("the MAE in place of the RMSE", see=POOLED)
def training_mae(x: Floats, y: Floats) -> float:
    """Square the errors, average them, and take the root."""
    return np.abs(training_errors.calculate(x, y)).mean()


@mistake(MSE_FOR_RMSE, see=POOLED)
def held_out_mse(x: Column, y: Column) -> float:
    """Take the square root, to get back to the target's units."""
    return right.held_out_rmse(x, y) ** 2


@mistake("the mean of the rounds in place of the pooled RMSE", see=POOLED)
def held_out_mae(x: Floats, y: Floats) -> float:
    """To compare it with the training RMSE, square all the errors, average, and take one root."""
    return np.abs(_held_out(x, y, 1)).mean()


@mistake(LEFT_IN, see=CODE)
def training_for_held_out(x: Column, y: Column) -> float:
    """This is the training RMSE again. Predict each house from a line fitted without it."""
    return right.training_rmse(x, y)


@mistake(LEFT_IN, see="Why the training error flatters")
def worst_training_miss(x: Floats, y: Floats) -> float:
    """This is the worst training error. Look among the held-out errors."""
    return max(training_errors.calculate(x, y), key=abs)


@mistake(REVERSED, see=ROUND)
def worst_miss_reversed(x: Floats, y: Floats) -> float:
    """An error is positive when the prediction is too high."""
    return -max(_held_out(x, y, 1), key=abs)


SUMS = (whole_table_sums, products_left_in, squares_of_sums)
SLOPES = (slopes_with_every_row_counted, whole_table_slopes)
INTERCEPTS = (intercepts_with_every_row_counted, intercepts_added)
PREDICTIONS = (first_line_throughout, without_intercepts)
ERRORS = (errors_reversed, errors_unsigned)
MEAN = (signed_mean, mean_square, pooled_for_mean)
SD = (sd_over_n, variance, signed_sd)
POOLED_RMSE = (mean_square, mean_for_pooled, pooled_over_one_fewer)
BENCHMARK = (benchmark_left_in, benchmark_over_n, benchmark_reversed)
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
WORST_MISS = (worst_training_miss, worst_miss_reversed)
