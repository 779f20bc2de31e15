from collections.abc import Sequence

import numpy as np

from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake

BY_HAND = "Three models by hand"
GAP = "Training error and the gap"
SPLIT = "Bias and variance"
VALIDATION = "The validation curve"
LEARNING = "The learning curve"
FUNCTION = "Writing a function"
POSITIONS = "positions in place of degrees"
ROOT = "the RMSE in place of the MSE"

Degrees = Sequence[int]
Curves = tuple[list[float], list[float]]


def _score(x: Floats, y: Floats, x_new: Floats, y_new: Floats, degree: int) -> float:
    # Unlike polyfit, lstsq does not warn when a mistake leaves it too few rows.
    fit = np.linalg.lstsq(np.vander(x, degree + 1), y, rcond=None)[0]
    return float(np.mean((np.polyval(fit, x_new) - y_new) ** 2))


def _fold_scores(x: Floats, y: Floats, degree: int, k: int) -> list[float]:
    folds = np.array_split(np.arange(len(x)), k)
    return [_score(np.delete(x, f), np.delete(y, f), x[f], y[f], degree) for f in folds]


@mistake("the SSE in place of the MSE", see=BY_HAND)
def summed(predictions: Sequence[Column], actual: Column) -> Floats:
    """Divide each sum of squared errors by the number of rows."""
    return (np.subtract(predictions, actual) ** 2).sum(axis=1)


@mistake("errors not squared", see=BY_HAND)
def unsquared(predictions: Sequence[Column], actual: Column) -> Floats:
    """That is the MAE. Square each error before you take the mean."""
    return np.abs(np.subtract(predictions, actual)).mean(axis=1)


@mistake("training − test in place of test − training", see=GAP)
def gap_reversed(training: Column, test: Column) -> Floats:
    """Start with the test error, and subtract the training error."""
    return np.subtract(training, test)


@mistake("the gap between RMSEs", see=GAP)
def gap_of_roots(training: Column, test: Column) -> Floats:
    """Subtract the MSEs. Do not take their square roots."""
    return np.sqrt(test) - np.sqrt(training)


@mistake("the folds added but not divided", see=VALIDATION)
def folds_summed(folds: Sequence[Column], training: Column) -> Floats:
    """Divide each total by the number of folds."""
    return np.sum(folds, axis=1)


@mistake("the best fold in place of the mean", see=VALIDATION)
def luckiest_fold(folds: Sequence[Column], training: Column) -> Floats:
    """Use the mean of all the folds. The best fold may only be lucky."""
    return np.min(folds, axis=1)


@mistake("the training error included in the mean", see=VALIDATION)
def training_included(folds: Sequence[Column], training: Column) -> Floats:
    """The training column is not a fold. Take the mean of the folds only."""
    return np.column_stack([training, folds]).mean(axis=1)


@mistake("the lowest error in place of its degree", see=VALIDATION)
def lowest_error(degrees: Degrees, validation: Column) -> float:
    """You found the lowest mean. Now give the degree that has this mean."""
    return min(validation)


@mistake("the most flexible model", see=VALIDATION)
def highest_degree(degrees: Degrees, validation: Column) -> int:
    """The highest degree always has the lowest training error. Compare the validation errors."""
    return max(degrees)


@mistake("a position in place of a degree", see=VALIDATION)
def position(degrees: Degrees, validation: Column) -> int:
    """Python counts positions from 0, but these degrees start at 1."""
    return int(np.argmin(validation))


@mistake("true value − prediction in place of prediction − true value", see=SPLIT)
def bias_reversed(forecasts: Column, truth: float) -> float:
    """Start with the mean prediction. The bias is positive if the predictions are too high."""
    return float(truth - np.mean(forecasts))


@mistake("the bias squared too early", see=SPLIT)
def bias_squared(forecasts: Column, truth: float) -> float:
    """Give the bias with its sign. Square it only for the expected test MSE."""
    return float((np.mean(forecasts) - truth) ** 2)


@mistake("n − 1 as the divisor", see=SPLIT)
def sample_variance(forecasts: Column, truth: float) -> float:
    """Divide the sum of the squares by the number of predictions."""
    return float(np.var(forecasts, ddof=1))


@mistake("the standard deviation in place of the variance", see=SPLIT)
def deviation(forecasts: Column, truth: float) -> float:
    """Do not take the square root. A variance is in squared units, like an MSE."""
    return float(np.std(forecasts))


@mistake("variance measured from the true value", see=SPLIT)
def spread_about_truth(forecasts: Column, truth: float) -> float:
    """Subtract the mean prediction. If you subtract the true value, you count the bias twice."""
    return float(np.mean(np.subtract(forecasts, truth) ** 2))


@mistake("the bias not squared", see=SPLIT)
def added_unsquared(bias: float, variance: float, noise: float) -> float:
    """Square the bias before you add it. The other two parts are already in squared units."""
    return bias + variance + noise


@mistake("the noise left out", see=SPLIT)
def without_noise(bias: float, variance: float, noise: float) -> float:
    """Add the noise variance too. A new row has noise, so even a perfect model makes errors."""
    return bias**2 + variance


@mistake("the biases averaged before squaring", see=SPLIT)
def bias_pooled(predictions: Floats, truth: Floats) -> tuple[float, float]:
    """Square the bias at each point first, so that positive and negative biases do not cancel."""
    return (predictions.mean() - truth.mean()) ** 2, predictions.var(axis=0).mean()


@mistake("variance along the wrong axis", see=SPLIT)
def variance_along_fits(predictions: Floats, truth: Floats) -> tuple[float, float]:
    """The variance compares the models at one point. So calculate it for each column,
    with `axis=0`.
    """
    return ((predictions.mean(axis=0) - truth) ** 2).mean(), predictions.var(axis=1).mean()


@mistake("variance measured from the true value", see=SPLIT)
def variance_about_truth(predictions: Floats, truth: Floats) -> tuple[float, float]:
    """Subtract the mean prediction. If you subtract the true value, you count the bias twice."""
    return ((predictions.mean(axis=0) - truth) ** 2).mean(), ((predictions - truth) ** 2).mean()


@mistake("one variance for the whole table", see=SPLIT)
def variance_of_table(predictions: Floats, truth: Floats) -> tuple[float, float]:
    """Find the variance of each column separately. Then take the mean of these variances."""
    return ((predictions.mean(axis=0) - truth) ** 2).mean(), predictions.var()


@mistake("n − 1 as the divisor", see=SPLIT)
def sample_variances(predictions: Floats, truth: Floats) -> tuple[float, float]:
    """At each point, divide the sum of the squares by the number of models."""
    return ((predictions.mean(axis=0) - truth) ** 2).mean(), predictions.var(axis=0, ddof=1).mean()


@mistake("scored on rows that it was fitted to", see=VALIDATION)
def curve_without_holding_out(x: Floats, y: Floats, degrees: Degrees, k: int) -> list[float]:
    """Fit a new polynomial for each fold, without the rows of that fold."""
    return [_score(x, y, x, y, degree) for degree in degrees]


@mistake("only the last fold counted", see=VALIDATION)
def curve_of_last_fold(x: Floats, y: Floats, degrees: Degrees, k: int) -> list[float]:
    """Keep the MSE of every fold in a list. Take the mean after the inner loop ends."""
    return [_fold_scores(x, y, degree, k)[-1] for degree in degrees]


@mistake("one list of MSEs shared by all the degrees", see=VALIDATION)
def curve_with_one_list(x: Floats, y: Floats, degrees: Degrees, k: int) -> list[float]:
    """Start a new, empty list for each degree. With one list, the mean includes earlier degrees."""
    scores = [_fold_scores(x, y, degree, k) for degree in degrees]
    return [float(np.mean(scores[: i + 1])) for i in range(len(scores))]


@mistake("a total carried from one degree to the next", see=VALIDATION)
def curve_with_one_total(x: Floats, y: Floats, degrees: Degrees, k: int) -> Floats:
    """Set the total to 0 again for each degree."""
    return np.cumsum([np.mean(_fold_scores(x, y, degree, k)) for degree in degrees])


@mistake(ROOT, see=VALIDATION)
def curve_of_roots(x: Floats, y: Floats, degrees: Degrees, k: int) -> list[float]:
    """Take the mean of the folds' MSEs. Do not take a square root."""
    return [np.sqrt(_fold_scores(x, y, degree, k)).mean() for degree in degrees]


@mistake(POSITIONS, see=FUNCTION)
def curve_of_positions(x: Floats, y: Floats, degrees: Degrees, k: int) -> list[float]:
    """`range(len(degrees))` gives 0, 1, 2 and so on. Write `for degree in degrees`."""
    return [float(np.mean(_fold_scores(x, y, degree, k))) for degree in range(len(degrees))]


@mistake("degree 1 used every time", see=FUNCTION)
def always_a_line(
    x: Floats, y: Floats, x_new: Floats, y_new: Floats, degree: int, sizes: Sequence[int]
) -> Curves:
    """Only the example has degree 1. Give the argument `degree` to `np.polyfit`."""
    training = [_score(x[:n], y[:n], x[:n], y[:n], 1) for n in sizes]
    return training, [_score(x[:n], y[:n], x_new, y_new, 1) for n in sizes]


@mistake("training error over rows that were not used", see=LEARNING)
def trained_on_some_scored_on_all(
    x: Floats, y: Floats, x_new: Floats, y_new: Floats, degree: int, sizes: Sequence[int]
) -> Curves:
    """Measure the training error on the first `size` rows only."""
    training = [_score(x[:n], y[:n], x, y, degree) for n in sizes]
    return training, [_score(x[:n], y[:n], x_new, y_new, degree) for n in sizes]


@mistake("fitted again to the validation rows", see=LEARNING)
def refitted(
    x: Floats, y: Floats, x_new: Floats, y_new: Floats, degree: int, sizes: Sequence[int]
) -> Curves:
    """For each size, fit once, to the training rows. Use that polynomial for both MSEs."""
    training = [_score(x[:n], y[:n], x[:n], y[:n], degree) for n in sizes]
    return training, [_score(x_new, y_new, x_new, y_new, degree) for _ in sizes]


@mistake("training error in place of validation error", see=GAP)
def own_rows(x: Floats, y: Floats, x_new: Floats, y_new: Floats, degrees: Degrees) -> list[float]:
    """Measure each error on the rows that were not used for fitting."""
    return [_score(x, y, x, y, degree) for degree in degrees]


@mistake(ROOT, see=BY_HAND)
def roots(x: Floats, y: Floats, x_new: Floats, y_new: Floats, degrees: Degrees) -> list[float]:
    """Give the mean squared error. Do not take its square root."""
    return [_score(x, y, x_new, y_new, degree) ** 0.5 for degree in degrees]


@mistake("one training row too few", see=LEARNING)
def one_row_short(
    x: Floats, y: Floats, x_new: Floats, y_new: Floats, degrees: Degrees
) -> list[float]:
    """`x[:n]` already gives the first n rows, at positions 0 to n − 1. Do not subtract 1."""
    return [_score(x[:-1], y[:-1], x_new, y_new, degree) for degree in degrees]


@mistake(POSITIONS, see=FUNCTION)
def predictions_by_position(x: Floats, y: Floats, degrees: Degrees, new_x: float) -> list[float]:
    """`range(len(degrees))` gives 0, 1, 2 and so on. Write `for degree in degrees`."""
    return [float(np.polyval(np.polyfit(x, y, degree), new_x)) for degree in range(len(degrees))]


@mistake("`return` inside the loop", see=FUNCTION)
def first_degree_only(x: Floats, y: Floats, degrees: Degrees, new_x: float) -> list[float]:
    """`return` ends the function, so only the first degree is used. Put it after the loop."""
    return [float(np.polyval(np.polyfit(x, y, degrees[0]), new_x))]


@mistake("the axes swapped", see=VALIDATION)
def swapped_axes(degrees: Degrees, errors: Column) -> tuple[Column, Degrees]:
    """Put the degree on the horizontal axis, and the error on the vertical axis."""
    return errors, degrees


@mistake(POSITIONS, see=VALIDATION)
def plotted_from_zero(degrees: Degrees, errors: Column) -> tuple[Degrees, Column]:
    """Give `plt.plot` the degrees first. With only one list, it counts from 0."""
    return list(range(len(errors))), errors


MSES = (summed, unsquared)
GAPS = (gap_reversed, gap_of_roots)
MEANS = (folds_summed, luckiest_fold, training_included)
CHOICE = (highest_degree, position, lowest_error)
BIAS = (bias_reversed, bias_squared)
VARIANCE = (sample_variance, deviation, spread_about_truth)
EXPECTED = (added_unsquared, without_noise)
SPLIT_ERROR = (
    bias_pooled,
    variance_along_fits,
    variance_about_truth,
    variance_of_table,
    sample_variances,
)
CV_CURVE = (
    curve_without_holding_out,
    curve_of_last_fold,
    curve_with_one_list,
    curve_with_one_total,
    curve_of_roots,
    curve_of_positions,
)
GROWTH = (trained_on_some_scored_on_all, refitted, always_a_line)
BY_DEGREE = (predictions_by_position, first_degree_only)
HELD_BACK = (own_rows, roots)
PLOT = (swapped_axes, plotted_from_zero)
