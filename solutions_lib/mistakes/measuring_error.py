"""Known mistakes in measuring error."""

import numpy as np

from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake

ONE = "One error"
CANCEL = "Errors that cancel"
SIGNS = "Two ways to remove the sign"
MEANS = "From sums to means"
OUTLIERS = "Outliers"
BASELINE = "The baseline"
FUNCTION = "Writing a function that scores predictions"
NO_ROOT = "the square root left out"


@mistake("the intercept left out", see=ONE)
def no_intercept(intercept: float, slope: float, x: Column) -> Floats:
    """Each prediction is intercept + slope × x."""
    return slope * np.array(x)


@mistake("added before multiplying", see=ONE)
def left_to_right(intercept: float, slope: float, x: Column) -> Floats:
    """First multiply x by the slope. Then add the intercept."""
    return (intercept + slope) * np.array(x)


@mistake("actual − predicted in place of predicted − actual", see=ONE)
def residuals(predicted: Column, actual: Column) -> Floats:
    """If a prediction is too high, its error is positive."""
    return np.subtract(actual, predicted)


@mistake("the errors' signs dropped", see=ONE)
def unsigned(predicted: Column, actual: Column) -> Floats:
    """Keep the signs here. If a prediction is too low, its error is negative."""
    return np.abs(np.subtract(predicted, actual))


@mistake("the SAE in place of the sum of errors", see=CANCEL)
def sizes_summed(errors: Column) -> float:
    """Keep the signs in this sum. Positive and negative errors should cancel."""
    return sum(map(abs, errors))


@mistake("the sum's sign reversed", see=CANCEL)
def sum_reversed(errors: Column) -> float:
    """Add the errors with their own signs. Error = predicted − actual."""
    return -sum(errors)


@mistake("the errors allowed to cancel", see=SIGNS)
def signs_kept(errors: Column) -> float:
    """This is the sum of the errors. First remove the sign of each error. Then add."""
    return sum(errors)


@mistake("the sign dropped after adding", see=SIGNS)
def size_of_sum(errors: Column) -> float:
    """The errors have already cancelled in the sum. First remove the sign of each error. Then
    add.
    """
    return abs(sum(errors))


@mistake("the sum squared", see=SIGNS)
def square_of_sum(errors: Column) -> float:
    """First square each error. Then add."""
    return sum(errors) ** 2


@mistake("negative squares", see=SIGNS)
def signed_squares(errors: Column) -> float:
    """A square is never negative. In Python, `-3 ** 2` gives −9, so write `(-3) ** 2`."""
    return sum(error * abs(error) for error in errors)


@mistake("divided by n − 1", see=MEANS)
def one_row_short(summed: float, n: int) -> float:
    """This measure is an ordinary mean. Divide by the number of rows."""
    return summed / (n - 1)


@mistake("the sum in place of the mean", see=MEANS)
def undivided(summed: float, n: int) -> float:
    """Divide by the number of rows."""
    return summed


@mistake(NO_ROOT, see=MEANS)
def unrooted(mse: float, n: int) -> float:
    """This is the MSE, which has squared units. Take its square root."""
    return mse


@mistake("the division outside the root", see=MEANS)
def total_rooted(mse: float, n: int) -> float:
    """First divide the SSE by n. Then take the square root of the result."""
    return np.sqrt(mse * n) / n


@mistake("the new error's sign kept", see=SIGNS)
def miss_signed(sae: float, n: int, miss: float) -> float:
    """The SAE adds absolute errors. Remove the sign of the new error."""
    return (sae + miss) / (n + 1)


@mistake("the old mean averaged with the new error", see=MEANS)
def mean_of_means(sae: float, n: int, miss: float) -> float:
    """This gives one day the same weight as all the others together. Add the new error to the
    total, and then divide.
    """
    return (sae / n + abs(miss)) / 2


@mistake(NO_ROOT, see=MEANS)
def new_mse(sse: float, n: int, miss: float) -> float:
    """This is the MSE of all the days. Take its square root."""
    return (sse + miss**2) / (n + 1)


@mistake("the new row not counted", see=OUTLIERS)
def mae_old_count(sae: float, n: int, miss: float) -> float:
    """There is one more day now. Divide by the new number of days."""
    return (sae + abs(miss)) / n


@mistake("the new row not counted", see=OUTLIERS)
def rmse_old_count(sse: float, n: int, miss: float) -> float:
    """There is one more day now. Divide by the new number of days."""
    return np.sqrt((sse + miss**2) / n)


@mistake("the new error not squared", see=OUTLIERS)
def miss_unsquared(sse: float, n: int, miss: float) -> float:
    """The SSE is a sum of squares. Square the new error before you add it."""
    return np.sqrt((sse + abs(miss)) / (n + 1))


@mistake("the sum in place of the mean", see=BASELINE)
def sum_for_mean(actual: Column, intercept: float, slope: float, x: Column) -> float:
    """The baseline predicts the loaves for one day. Divide by the number of days."""
    return sum(actual)


@mistake("the mean of the predictions as the baseline", see=BASELINE)
def mean_prediction(actual: Column, intercept: float, slope: float, x: Column) -> float:
    """The baseline does not use the model. It predicts the mean of the actual values."""
    return intercept + slope * sum(x) / len(x)


@mistake(NO_ROOT, see=BASELINE)
def baseline_mse(guess: float, actual: Column) -> float:
    """This is the baseline's MSE. Take its square root."""
    return float(np.mean(np.subtract(guess, actual) ** 2))


@mistake("divided by n − 1", see=BASELINE)
def baseline_one_short(guess: float, actual: Column) -> float:
    """The RMSE divides by n. A calculator's standard deviation may divide by n − 1."""
    return np.sqrt(np.sum(np.subtract(guess, actual) ** 2) / (len(actual) - 1))


@mistake("the axes swapped", see="Six films")
def swapped_axes(actual: Column, predicted: Column) -> tuple[Column, Column]:
    """Put the actual values on the x axis, and the predictions on the y axis."""
    return predicted, actual


@mistake("negative errors left out", see=SIGNS)
def only_too_high(predicted: Floats, actual: Floats, limit: float) -> int:
    """A prediction that is much too low also has a large error. Use `np.abs` first."""
    return (predicted - actual > limit).sum()


@mistake("errors equal to the limit counted", see=FUNCTION)
def limit_included(predicted: Floats, actual: Floats, limit: float) -> int:
    """Count only the errors that are greater than the limit. Use `>`, not `>=`."""
    return (np.abs(predicted - actual) >= limit).sum()


@mistake("the share in place of the count", see=FUNCTION)
def share_for_count(predicted: Floats, actual: Floats, limit: float) -> float:
    """`.mean()` gives the share of True values. `.sum()` counts them."""
    return (np.abs(predicted - actual) > limit).mean()


@mistake("the errors allowed to cancel", see=CANCEL)
def mean_difference(predicted: Floats, actual: Floats) -> float:
    """This is the mean error. Take the absolute value of each error before you take the mean."""
    return float(np.mean(predicted - actual))


@mistake("the sign dropped after averaging", see=SIGNS)
def size_of_mean(predicted: Floats, actual: Floats) -> float:
    """The errors have already cancelled in the mean. Use `np.abs` before you take the mean."""
    return float(abs(np.mean(predicted - actual)))


@mistake("the sum in place of the mean", see=MEANS)
def sae_for_mae(predicted: Floats, actual: Floats) -> float:
    """This is the SAE. Divide it by the number of rows."""
    return np.abs(predicted - actual).sum()


@mistake(NO_ROOT, see=MEANS)
def mse_for_rmse(predicted: Floats, actual: Floats) -> float:
    """This is the MSE, which has squared units. Take its square root."""
    return float(np.mean((predicted - actual) ** 2))


@mistake("the root taken before the mean", see=MEANS)
def root_first(predicted: Floats, actual: Floats) -> float:
    """The root of each square is the absolute error, so this is the MAE. Take the root last."""
    return float(np.mean(np.sqrt((predicted - actual) ** 2)))


@mistake("the division outside the root", see=MEANS)
def divided_last(predicted: Floats, actual: Floats) -> float:
    """First divide the SSE by n. Then take the square root of the result."""
    return np.sqrt(((predicted - actual) ** 2).sum()) / len(actual)


@mistake("actual − predicted in place of predicted − actual", see=ONE)
def mean_residual(predicted: Floats, actual: Floats) -> float:
    """If the predictions are too high on average, the mean error is positive."""
    return float(np.mean(actual - predicted))


@mistake("the sum in place of the mean", see=CANCEL)
def total_error(predicted: Floats, actual: Floats) -> float:
    """This is the sum of the errors. Divide it by the number of rows."""
    return float(np.sum(predicted - actual))


@mistake("the baseline scored against the predictions", see=BASELINE)
def against_predictions(predicted: Floats, actual: Floats) -> float:
    """To find the baseline's errors, compare its prediction with the actual values."""
    return np.sqrt(np.mean((predicted - actual) ** 2) / np.mean((actual.mean() - predicted) ** 2))


@mistake("divided by the mean itself", see=BASELINE)
def over_the_mean(rmse: float, actual: Floats) -> float:
    """The mean is the baseline's prediction. Divide by the baseline's RMSE."""
    return rmse / float(np.mean(actual))


@mistake("the ratio upside down", see=BASELINE)
def ratio_inverted(predicted: Floats, actual: Floats) -> float:
    """Divide the model's RMSE by the baseline's RMSE. A better model gets a smaller ratio."""
    return np.std(actual) / np.sqrt(np.mean((predicted - actual) ** 2))


@mistake("the ratio upside down", see=BASELINE)
def baseline_on_top(rmse: float, actual: Floats) -> float:
    """Divide the valuer's RMSE by the baseline's RMSE. A better valuer gets a smaller ratio."""
    return float(np.std(actual)) / rmse


@mistake("the mean of the predictions as the baseline", see=BASELINE)
def mean_of_predictions(predicted: Floats, actual: Floats) -> float:
    """The baseline does not use the model. It predicts the mean of the actual values."""
    return np.sqrt(np.mean((predicted - actual) ** 2) / np.mean((predicted.mean() - actual) ** 2))


@mistake(NO_ROOT, see=BASELINE)
def ratio_of_squares(predicted: Floats, actual: Floats) -> float:
    """This is the ratio of the two MSEs. Use their square roots."""
    return float(np.mean((predicted - actual) ** 2) / np.var(actual))


ERRORS = (residuals, unsigned)
SSE = (signed_squares, square_of_sum)
MEAN = (one_row_short, undivided)
CONSTANT = (baseline_mse, baseline_one_short)
LARGE_ERRORS = (only_too_high, limit_included, share_for_count)
MAE = (mean_difference, size_of_mean, sae_for_mae)
RMSE = (mse_for_rmse, root_first, divided_last)
RATIO = (ratio_inverted, mean_of_predictions, against_predictions, ratio_of_squares)
