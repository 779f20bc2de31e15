from collections.abc import Sequence

import numpy as np

from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake

BY_HAND = "Three models by hand"
GAP = "Two numbers, two diagnoses"
SPLIT = "Bias and variance"
VALIDATION = "The validation curve"
LEARNING = "The learning curve"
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
    """That is the MAE. Square each error before you average."""
    return np.abs(np.subtract(predictions, actual)).mean(axis=1)


@mistake("training − test in place of test − training", see=GAP)
def gap_reversed(training: Column, test: Column) -> Floats:
    """The gap is how much worse the model does on new rows, so start from the test error."""
    return np.subtract(training, test)


@mistake("the gap between RMSEs", see=GAP)
def gap_of_roots(training: Column, test: Column) -> Floats:
    """Subtract the MSEs as they stand, without taking roots."""
    return np.sqrt(test) - np.sqrt(training)


@mistake("the folds added but not averaged", see=VALIDATION)
def folds_summed(folds: Sequence[Column]) -> Floats:
    """Divide by the number of folds, so that the result can stand beside a training MSE."""
    return np.sum(folds, axis=1)


@mistake("the best fold in place of the mean", see=VALIDATION)
def luckiest_fold(folds: Sequence[Column]) -> Floats:
    """A degree's best fold is its luckiest. Every fold counts equally."""
    return np.min(folds, axis=1)


@mistake("the most flexible model", see=VALIDATION)
def highest_degree(degrees: Degrees, validation: Column) -> int:
    """The highest degree always wins on training error. Compare the validation errors."""
    return max(degrees)


@mistake("a position in place of a degree", see=VALIDATION)
def position(degrees: Degrees, validation: Column) -> int:
    """Python counts positions from 0, but these degrees start at 1."""
    return int(np.argmin(validation))


@mistake("truth − forecast in place of forecast − truth", see=SPLIT)
def bias_reversed(forecasts: Column, truth: float) -> float:
    """Bias is an average error, so it is positive when the forecasts run high."""
    return float(truth - np.mean(forecasts))


@mistake("the bias squared too soon", see=SPLIT)
def bias_squared(forecasts: Column, truth: float) -> float:
    """Give the bias with its sign. It is squared only when the parts are added up."""
    return float((np.mean(forecasts) - truth) ** 2)


@mistake("n − 1 as the divisor", see=SPLIT)
def sample_variance(forecasts: Column) -> float:
    """Here the variance is a plain mean of squared deviations, so divide by how many there are."""
    return float(np.var(forecasts, ddof=1))


@mistake("the standard deviation in place of the variance", see=SPLIT)
def deviation(forecasts: Column) -> float:
    """Take no root: a variance is in squared units, like an MSE."""
    return float(np.std(forecasts))


@mistake("the bias not squared", see=SPLIT)
def added_unsquared(bias: float, variance: float, noise: float) -> float:
    """The other two parts are in squared units, and a low forecast costs as much as a high one."""
    return bias + variance + noise


@mistake("the noise left out", see=SPLIT)
def without_noise(bias: float, variance: float, noise: float) -> float:
    """A new measurement scatters about the truth, so even a perfect model pays for noise."""
    return bias**2 + variance


@mistake("errors cancelled across points", see=SPLIT)
def bias_pooled(predictions: Floats, truth: Floats) -> tuple[float, float]:
    """Square each point's bias before averaging, or too high here will hide too low there."""
    return (predictions.mean() - truth.mean()) ** 2, predictions.var(axis=0).mean()


@mistake("variance along the wrong axis", see=SPLIT)
def variance_along_fits(predictions: Floats, truth: Floats) -> tuple[float, float]:
    """Variance is how the fits disagree at one point, so it is taken down each column."""
    return ((predictions.mean(axis=0) - truth) ** 2).mean(), predictions.var(axis=1).mean()


@mistake("variance measured from the truth", see=SPLIT)
def variance_about_truth(predictions: Floats, truth: Floats) -> tuple[float, float]:
    """Measure the spread about the mean prediction. From the truth, it counts the bias again."""
    return ((predictions.mean(axis=0) - truth) ** 2).mean(), ((predictions - truth) ** 2).mean()


@mistake("one variance for the whole table", see=SPLIT)
def variance_of_table(predictions: Floats, truth: Floats) -> tuple[float, float]:
    """That also counts how the curve varies from point to point. Take each column on its own."""
    return ((predictions.mean(axis=0) - truth) ** 2).mean(), predictions.var()


@mistake("n − 1 as the divisor", see=SPLIT)
def sample_variances(predictions: Floats, truth: Floats) -> tuple[float, float]:
    """Divide each point's squared deviations by the number of models."""
    return ((predictions.mean(axis=0) - truth) ** 2).mean(), predictions.var(axis=0, ddof=1).mean()


@mistake("scored on rows that it was fitted to", see=VALIDATION)
def curve_without_holding_out(x: Floats, y: Floats, degrees: Degrees, k: int) -> list[float]:
    """Fit afresh for each fold, with that fold's rows left out."""
    return [_score(x, y, x, y, degree) for degree in degrees]


@mistake("only the last fold counted", see=VALIDATION)
def curve_of_last_fold(x: Floats, y: Floats, degrees: Degrees, k: int) -> list[float]:
    """Keep every fold's MSE, and average them once the inner loop has finished."""
    return [_fold_scores(x, y, degree, k)[-1] for degree in degrees]


@mistake("one list of MSEs shared by all the degrees", see=VALIDATION)
def curve_with_one_list(x: Floats, y: Floats, degrees: Degrees, k: int) -> list[float]:
    """Start an empty list inside the loop over degrees, or earlier degrees get averaged in."""
    scores = [_fold_scores(x, y, degree, k) for degree in degrees]
    return [float(np.mean(scores[: i + 1])) for i in range(len(scores))]


@mistake("a total carried from one degree to the next", see=VALIDATION)
def curve_with_one_total(x: Floats, y: Floats, degrees: Degrees, k: int) -> Floats:
    """Set the total back to 0 inside the loop over degrees."""
    return np.cumsum([np.mean(_fold_scores(x, y, degree, k)) for degree in degrees])


@mistake(ROOT, see=VALIDATION)
def curve_of_roots(x: Floats, y: Floats, degrees: Degrees, k: int) -> list[float]:
    """Average the folds' MSEs, with no square root."""
    return [np.sqrt(_fold_scores(x, y, degree, k)).mean() for degree in degrees]


@mistake("training error over rows that were not used", see=LEARNING)
def trained_on_some_scored_on_all(
    x: Floats, y: Floats, x_new: Floats, y_new: Floats, degree: int, sizes: Sequence[int]
) -> Curves:
    """Training error is measured on just the rows that this fit saw."""
    training = [_score(x[:n], y[:n], x, y, degree) for n in sizes]
    return training, [_score(x[:n], y[:n], x_new, y_new, degree) for n in sizes]


@mistake("refitted to the validation rows", see=LEARNING)
def refitted(
    x: Floats, y: Floats, x_new: Floats, y_new: Floats, degree: int, sizes: Sequence[int]
) -> Curves:
    """Fit once for each size, to training rows, and score that same polynomial twice."""
    training = [_score(x[:n], y[:n], x[:n], y[:n], degree) for n in sizes]
    return training, [_score(x_new, y_new, x_new, y_new, degree) for _ in sizes]


@mistake("training error in place of validation error", see=GAP)
def own_rows(x: Floats, y: Floats, x_new: Floats, y_new: Floats, degrees: Degrees) -> list[float]:
    """Score each polynomial on the rows that were held back."""
    return [_score(x, y, x, y, degree) for degree in degrees]


@mistake(ROOT, see=BY_HAND)
def roots(x: Floats, y: Floats, x_new: Floats, y_new: Floats, degrees: Degrees) -> list[float]:
    """Give the mean squared error, with no square root."""
    return [_score(x, y, x_new, y_new, degree) ** 0.5 for degree in degrees]


@mistake("the axes swapped", see=VALIDATION)
def swapped_axes(degrees: Degrees, errors: Column) -> tuple[Column, Degrees]:
    """The degree goes along the bottom, and the error up the side."""
    return errors, degrees


@mistake("positions in place of degrees", see=VALIDATION)
def plotted_from_zero(degrees: Degrees, errors: Column) -> tuple[Degrees, Column]:
    """Given one list, `plt.plot` counts from 0 along the bottom. Give it the degrees first."""
    return list(range(len(errors))), errors


MSES = (summed, unsquared)
GAPS = (gap_reversed, gap_of_roots)
MEANS = (folds_summed, luckiest_fold)
CHOICE = (highest_degree, position)
BIAS = (bias_reversed, bias_squared)
VARIANCE = (sample_variance, deviation)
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
)
GROWTH = (trained_on_some_scored_on_all, refitted)
HELD_BACK = (own_rows, roots)
PLOT = (swapped_axes, plotted_from_zero)
