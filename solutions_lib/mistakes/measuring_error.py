"""Known mistakes in measuring error."""

import numpy as np

from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake

ONE = "One error"
CANCEL = "Errors that cancel"
SIGNS = "Two ways to lose the sign"
MEANS = "From sums to means"
OUTLIERS = "Outliers"
BENCHMARK = "The benchmark"
NO_ROOT = "the square root left out"


@mistake("the intercept left out", see=ONE)
def no_intercept(intercept: float, slope: float, x: Column) -> Floats:
    """Each prediction is the intercept plus slope × x."""
    return slope * np.array(x)


@mistake("added before multiplying", see=ONE)
def left_to_right(intercept: float, slope: float, x: Column) -> Floats:
    """Only the slope multiplies x. The intercept is added afterwards."""
    return (intercept + slope) * np.array(x)


@mistake("actual − predicted in place of predicted − actual", see=ONE)
def residuals(predicted: Column, actual: Column) -> Floats:
    """A prediction that is too high has a positive error."""
    return np.subtract(actual, predicted)


@mistake("the errors' signs dropped", see=ONE)
def unsigned(predicted: Column, actual: Column) -> Floats:
    """Keep the signs for now: a prediction that is too low has a negative error."""
    return np.abs(np.subtract(predicted, actual))


@mistake("the SAE in place of the sum of errors", see=CANCEL)
def sizes_summed(errors: Column) -> float:
    """In this one sum the signs stay, and the errors are allowed to cancel."""
    return sum(map(abs, errors))


@mistake("the sum's sign reversed", see=CANCEL)
def sum_reversed(errors: Column) -> float:
    """The sum is positive when the predictions that are too high outweigh those too low."""
    return -sum(errors)


@mistake("the errors allowed to cancel", see=SIGNS)
def signs_kept(errors: Column) -> float:
    """That is the plain sum. Drop each error's sign first, and then add."""
    return sum(errors)


@mistake("the sign dropped after adding", see=SIGNS)
def size_of_sum(errors: Column) -> float:
    """By then the errors have cancelled. Drop each one's sign first, and then add."""
    return abs(sum(errors))


@mistake("the sum squared", see=SIGNS)
def square_of_sum(errors: Column) -> float:
    """Square each error first, and then add."""
    return sum(errors) ** 2


@mistake("negative squares", see=SIGNS)
def signed_squares(errors: Column) -> float:
    """No square is negative. In Python `-3 ** 2` is −9, so write `(-3) ** 2`."""
    return sum(error * abs(error) for error in errors)


@mistake("divided by n − 1", see=MEANS)
def one_row_short(summed: float, n: int) -> float:
    """These measures are plain means, so divide by the number of rows."""
    return summed / (n - 1)


@mistake("the sum in place of the mean", see=MEANS)
def undivided(summed: float, n: int) -> float:
    """Divide by the number of rows."""
    return summed


@mistake(NO_ROOT, see=MEANS)
def unrooted(mse: float, n: int) -> float:
    """That is the MSE, in squared units. Its root is back in the target's units."""
    return mse


@mistake("the division outside the root", see=MEANS)
def total_rooted(mse: float, n: int) -> float:
    """That is the root of the SSE, divided by n. Divide first, and take the root of the result."""
    return np.sqrt(mse * n) / n


@mistake("the new error's sign kept", see=SIGNS)
def miss_signed(sae: float, n: int, miss: float) -> float:
    """A miss adds to the SAE whichever way it goes, so drop its sign."""
    return (sae + miss) / (n + 1)


@mistake("the old mean averaged with the new error", see=MEANS)
def mean_of_means(sae: float, n: int, miss: float) -> float:
    """That lets one day count as much as all the rest. Go back to the total, and add to that."""
    return (sae / n + abs(miss)) / 2


@mistake(NO_ROOT, see=MEANS)
def new_mse(sse: float, n: int, miss: float) -> float:
    """That is the MSE of all the days. Take its root."""
    return (sse + miss**2) / (n + 1)


@mistake("the new row not counted", see=OUTLIERS)
def mae_old_count(sae: float, n: int, miss: float) -> float:
    """There is one more day now, so divide by one more."""
    return (sae + abs(miss)) / n


@mistake("the new row not counted", see=OUTLIERS)
def rmse_old_count(sse: float, n: int, miss: float) -> float:
    """There is one more day now, so divide by one more."""
    return np.sqrt((sse + miss**2) / n)


@mistake("the new error not squared", see=OUTLIERS)
def miss_unsquared(sse: float, n: int, miss: float) -> float:
    """The SSE is a sum of squares, so the new day adds its square."""
    return np.sqrt((sse + abs(miss)) / (n + 1))


@mistake("the sum in place of the mean", see=BENCHMARK)
def sum_for_mean(actual: Column, intercept: float, slope: float, x: Column) -> float:
    """The benchmark predicts one day's loaves, so divide by the number of days."""
    return sum(actual)


@mistake("the mean of the predictions as the benchmark", see=BENCHMARK)
def mean_prediction(actual: Column, intercept: float, slope: float, x: Column) -> float:
    """The benchmark knows nothing of the model. It predicts the mean of the actual values."""
    return intercept + slope * sum(x) / len(x)


@mistake(NO_ROOT, see=BENCHMARK)
def benchmark_mse(guess: float, actual: Column) -> float:
    """That is the benchmark's MSE. Take its root."""
    return float(np.mean(np.subtract(guess, actual) ** 2))


@mistake("divided by n − 1", see=BENCHMARK)
def benchmark_one_short(guess: float, actual: Column) -> float:
    """A calculator's standard deviation may do that, but the RMSE divides by n."""
    return np.sqrt(np.sum(np.subtract(guess, actual) ** 2) / (len(actual) - 1))


@mistake("the axes swapped", see="Six films")
def swapped_axes(actual: Column, predicted: Column) -> tuple[Column, Column]:
    """Put the actual values along the bottom, so that a point above the line is too high."""
    return predicted, actual


@mistake("the errors allowed to cancel", see=CANCEL)
def mean_difference(predicted: Floats, actual: Floats) -> float:
    """That is the mean error. Take each error's absolute value before averaging."""
    return float(np.mean(predicted - actual))


@mistake("the sign dropped after averaging", see=SIGNS)
def size_of_mean(predicted: Floats, actual: Floats) -> float:
    """By then the errors have cancelled. `np.abs` goes inside the mean."""
    return float(abs(np.mean(predicted - actual)))


@mistake("the sum in place of the mean", see=MEANS)
def sae_for_mae(predicted: Floats, actual: Floats) -> float:
    """That is the SAE. Divide by the number of rows."""
    return np.abs(predicted - actual).sum()


@mistake(NO_ROOT, see=MEANS)
def mse_for_rmse(predicted: Floats, actual: Floats) -> float:
    """That is the MSE, in squared units. Take its root."""
    return float(np.mean((predicted - actual) ** 2))


@mistake("the root taken before the mean", see=MEANS)
def root_first(predicted: Floats, actual: Floats) -> float:
    """Rooting each square just undoes it, and gives the MAE. The root comes last."""
    return float(np.mean(np.sqrt((predicted - actual) ** 2)))


@mistake("the division outside the root", see=MEANS)
def divided_last(predicted: Floats, actual: Floats) -> float:
    """Divide the SSE by n first, and take the root of the result."""
    return np.sqrt(((predicted - actual) ** 2).sum()) / len(actual)


@mistake("actual − predicted in place of predicted − actual", see=ONE)
def mean_residual(predicted: Floats, actual: Floats) -> float:
    """Predictions that run too high have a positive mean error."""
    return float(np.mean(actual - predicted))


@mistake("the sum in place of the mean", see=CANCEL)
def total_error(predicted: Floats, actual: Floats) -> float:
    """That is the sum of errors. Divide by the number of rows."""
    return float(np.sum(predicted - actual))


@mistake("the benchmark scored against the predictions", see=BENCHMARK)
def against_predictions(predicted: Floats, actual: Floats) -> float:
    """Score the benchmark as you would any model: against the actual values."""
    return np.sqrt(np.mean((predicted - actual) ** 2) / np.mean((actual.mean() - predicted) ** 2))


@mistake("divided by the mean itself", see=BENCHMARK)
def over_the_mean(rmse: float, actual: Floats) -> float:
    """The mean is the benchmark's prediction. Divide by the RMSE of that prediction."""
    return rmse / float(np.mean(actual))


@mistake("the ratio upside down", see=BENCHMARK)
def ratio_inverted(predicted: Floats, actual: Floats) -> float:
    """The model's RMSE goes on top, so that a better model gets a smaller number."""
    return np.std(actual) / np.sqrt(np.mean((predicted - actual) ** 2))


@mistake("the ratio upside down", see=BENCHMARK)
def benchmark_on_top(rmse: float, actual: Floats) -> float:
    """The valuer's RMSE goes on top, so that a better valuer gets a smaller number."""
    return float(np.std(actual)) / rmse


@mistake("the mean of the predictions as the benchmark", see=BENCHMARK)
def mean_of_predictions(predicted: Floats, actual: Floats) -> float:
    """The benchmark knows nothing of the model. It predicts the mean of the actual values."""
    return np.sqrt(np.mean((predicted - actual) ** 2) / np.mean((predicted.mean() - actual) ** 2))


@mistake(NO_ROOT, see=BENCHMARK)
def ratio_of_squares(predicted: Floats, actual: Floats) -> float:
    """That compares the two MSEs. Compare their roots."""
    return float(np.mean((predicted - actual) ** 2) / np.var(actual))


ERRORS = (residuals, unsigned)
SSE = (signed_squares, square_of_sum)
MEAN = (one_row_short, undivided)
CONSTANT = (benchmark_mse, benchmark_one_short)
MAE = (mean_difference, size_of_mean, sae_for_mae)
RMSE = (mse_for_rmse, root_first, divided_last)
RATIO = (ratio_inverted, mean_of_predictions, against_predictions, ratio_of_squares)
