import math

import numpy as np
from numpy.typing import NDArray

from solutions_lib import logistic_regression as right
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake

ODDS, SIGMOID, LOSS = "Odds and log odds", "The sigmoid", "Likelihood and log loss"
DESCENT, READING = "Fitting by gradient descent", "Reading the coefficients"
PENALTY, CALIBRATION, CLASSES = "The penalty", "Calibration", "More than two classes"
BASE_TEN, SIGN = "logarithms to base 10", "the minus sign left out of the sigmoid"
NO_INTERCEPT, SUMMED = "the intercept left out", "a sum in place of a mean"
LABELS_IGNORED, UPHILL = "p used for every row", "the gradient added"
AXES = "the probabilities and the shares swapped"
Fit = tuple[float, Floats]
Points = tuple[list[float], list[float]]


@mistake("the probability in place of the odds", see=ODDS)
def probability_for_odds(events: int, trials: int) -> float:
    """Odds divide by the number of times that the event did not happen."""
    return events / trials


@mistake("the odds in place of the probability", see=ODDS)
def odds_for_probability(events: int, trials: int) -> float:
    """A probability divides by the number of all the trials."""
    return right.odds(events, trials)


@mistake("the odds against", see=ODDS)
def odds_against(events: int, trials: int) -> float:
    """Put the number of times that the event happened on top."""
    return (trials - events) / events


@mistake(BASE_TEN, see=ODDS)
def log_odds_base_ten(odds: float) -> float:
    """Use the natural logarithm: ln on a calculator, or `np.log`."""
    return math.log10(odds)


@mistake(NO_INTERCEPT, see=SIGMOID)
def scores_without_intercept(intercept: float, slope: float, x: Column) -> Floats:
    """The score is a whole linear model. Add the intercept to every row."""
    return right.scores(0, slope, x)


@mistake("the slope's minus sign lost", see=SIGMOID)
def scores_rising(intercept: float, slope: float, x: Column) -> Floats:
    """Your slope is negative, so a warmer seal has a lower score."""
    return right.scores(intercept, -slope, x)


@mistake(SIGN, see=SIGMOID)
def sigmoid_mirrored(scores: Column) -> Floats:
    """The power of e is −z. A positive score must give a probability above 0.5."""
    return 1 / (1 + np.exp(scores))


@mistake("the odds in place of the probability", see=SIGMOID)
def odds_for_probabilities(scores: Column) -> Floats:
    """e to the power z gives the odds. One more step gives the probability."""
    return np.exp(scores)


@mistake(SIGN, see=SIGMOID)
def predicts_mirrored(X: Floats, intercept: float, coefficients: Floats) -> Floats:
    """The power of e is −z. A positive score must give a probability above 0.5."""
    return 1 / (1 + np.exp(intercept + X @ coefficients))


@mistake(NO_INTERCEPT, see=SIGMOID)
def predicts_without_intercept(X: Floats, intercept: float, coefficients: Floats) -> Floats:
    """Add the intercept to each score before you apply the sigmoid."""
    return 1 / (1 + np.exp(-X @ coefficients))


@mistake("scores in place of probabilities", see=SIGMOID)
def predicts_scores(X: Floats, intercept: float, coefficients: Floats) -> Floats:
    """Pass each score through the sigmoid, so that it lies between 0 and 1."""
    return intercept + X @ coefficients


@mistake(LABELS_IGNORED, see=LOSS)
def likelihood_of_all_ones(actual: Column, probabilities: Column) -> float:
    """Use the probability of what happened. For a row with label 0, that is 1 − p."""
    return math.prod(probabilities)


@mistake("the probabilities added", see=LOSS)
def likelihood_added(actual: Column, probabilities: Column) -> float:
    """The likelihood is the probability that all the rows happen together, so multiply."""
    return sum(p if y else 1 - p for y, p in zip(actual, probabilities))


@mistake(SUMMED, see=LOSS)
def loss_summed(actual: Column, probabilities: Column) -> float:
    """Divide the total loss by the number of rows."""
    return -sum(np.log(p if y else 1 - p) for y, p in zip(actual, probabilities))


@mistake(BASE_TEN, see=LOSS)
def loss_base_ten(actual: Column, probabilities: Column) -> float:
    """Use the natural logarithm: ln on a calculator, or `np.log`."""
    return -np.mean([np.log10(p if y else 1 - p) for y, p in zip(actual, probabilities)])


@mistake("the minus sign left out of the loss", see=LOSS)
def loss_negative(actual: Column, probabilities: Column) -> float:
    """The logarithm of a probability is negative. Change its sign to get a loss."""
    return np.mean([np.log(p if y else 1 - p) for y, p in zip(actual, probabilities)])


@mistake("the rows with label 0 left out", see=LOSS)
def loss_of_ones_only(actual: Column, probabilities: Column) -> float:
    """A row with label 0 has a loss too. It comes from 1 − p."""
    return -np.mean(np.array(actual) * np.log(probabilities))


@mistake("y − p in place of p − y", see=DESCENT)
def gradient_reversed(x: Column, actual: Column, probabilities: Column) -> list[float]:
    """An error is predicted − actual."""
    return right.gradient(x, probabilities, actual)


@mistake(SUMMED, see=DESCENT)
def gradient_summed(x: Column, actual: Column, probabilities: Column) -> Floats:
    """The log loss is a mean, so each derivative is a mean too."""
    return len(x) * np.array(right.gradient(x, actual, probabilities))


@mistake("the factor 2 from squared error", see=DESCENT)
def gradient_doubled(x: Column, actual: Column, probabilities: Column) -> Floats:
    """The log loss has no square, so its gradient has no factor 2."""
    return 2 * np.array(right.gradient(x, actual, probabilities))


@mistake(UPHILL, see=DESCENT)
def step_uphill(intercept: float, slope: float, gradient: Column, rate: float) -> Floats:
    """Subtract the step. Subtracting a negative number makes a coefficient larger."""
    return right.step(intercept, slope, gradient, -rate)


@mistake("the learning rate left out", see=DESCENT)
def step_whole(intercept: float, slope: float, gradient: Column, rate: float) -> Floats:
    """Multiply each derivative by the learning rate before you subtract it."""
    return right.step(intercept, slope, gradient, 1)


@mistake("the odds ratio for one unit", see=READING)
def ratio_for_one_unit(slope: float, change: float) -> float:
    """Each degree multiplies the odds again. Put the whole change into the power of e."""
    return math.exp(slope)


@mistake("the odds ratio multiplied by the change", see=READING)
def ratio_times_change(slope: float, change: float) -> float:
    """Multiply the slope by the change first. Then take e to that power."""
    return change * math.exp(slope)


@mistake("the probability multiplied by the odds ratio", see=READING)
def ratio_on_probability(probability: float, odds_ratio: float) -> float:
    """An odds ratio multiplies odds. Change the probability to odds first, and back at the end."""
    return probability * odds_ratio


@mistake("a score of 0.5 in place of 0", see=READING)
def boundary_at_half(intercept: float, slope: float) -> float:
    """The probability is 0.5 when the score is 0."""
    return (0.5 - intercept) / slope


@mistake("a separate sigmoid for each class", see=CLASSES)
def separate_sigmoids(scores: Column) -> Floats:
    """The probabilities must add up to 1. Divide each power of e by the sum of all three."""
    return 1 / (1 + np.exp(-np.array(scores)))


@mistake("the scores divided by their sum", see=CLASSES)
def shares_of_scores(scores: Column) -> Floats:
    """Take e to the power of each score first. That makes every value positive."""
    return np.divide(scores, sum(scores))


@mistake(BASE_TEN, see=CLASSES)
def class_loss_base_ten(probabilities: Column, actual_class: int) -> float:
    """Use the natural logarithm: ln on a calculator, or `np.log`."""
    return -math.log10(probabilities[actual_class])


def _errors(X: Floats, y: NDArray, intercept: float, b: Floats) -> Floats:
    return 1 / (1 + np.exp(-intercept - X @ b)) - y


@mistake(UPHILL, see=DESCENT)
def fit_uphill(X: Floats, y: NDArray, rate: float, steps: int, alpha: float) -> Fit:
    """Subtract the step, and take each error as p − y."""
    intercept, b = 0.0, np.zeros(X.shape[1])
    for _ in range(steps):
        e = _errors(X, y, intercept, b)
        intercept, b = intercept + rate * e.mean(), b + rate * (e @ X / len(y) + alpha * b)
    return intercept, b


@mistake(SUMMED, see=DESCENT)
def fit_summed(X: Floats, y: NDArray, rate: float, steps: int, alpha: float) -> Fit:
    """`X.T @ errors` is a sum over the rows. Divide it by the number of rows."""
    intercept, b = 0.0, np.zeros(X.shape[1])
    for _ in range(steps):
        e = _errors(X, y, intercept, b)
        intercept, b = intercept - rate * e.mean(), b - rate * (e @ X + alpha * b)
    return intercept, b


@mistake("the intercept penalised", see=PENALTY)
def fit_all_penalised(X: Floats, y: NDArray, rate: float, steps: int, alpha: float) -> Fit:
    """The penalty is on the coefficients only. The intercept is free."""
    intercept, b = 0.0, np.zeros(X.shape[1])
    for _ in range(steps):
        e = _errors(X, y, intercept, b)
        intercept -= rate * (e.mean() + alpha * intercept)
        b = b - rate * (e @ X / len(y) + alpha * b)
    return intercept, b


@mistake("the penalty left out", see=PENALTY)
def fit_unpenalised(X: Floats, y: NDArray, rate: float, steps: int, alpha: float) -> Fit:
    """Add alpha times each coefficient to that coefficient's derivative."""
    intercept, b = 0.0, np.zeros(X.shape[1])
    for _ in range(steps):
        e = _errors(X, y, intercept, b)
        intercept, b = intercept - rate * e.mean(), b - rate * e @ X / len(y)
    return intercept, b


@mistake("the errors found again in the middle of a step", see=DESCENT)
def fit_in_turn(X: Floats, y: NDArray, rate: float, steps: int, alpha: float) -> Fit:
    """Find the errors once in each step. Use them for the intercept and the coefficients."""
    intercept, b = 0.0, np.zeros(X.shape[1])
    for _ in range(steps):
        intercept -= rate * _errors(X, y, intercept, b).mean()
        b = b - rate * (_errors(X, y, intercept, b) @ X / len(y) + alpha * b)
    return intercept, b


def _bin_of(p: Floats, bins: int) -> NDArray:
    return np.maximum(np.ceil(p * bins), 1)


def _means(values: NDArray, place: NDArray) -> list[float]:
    return [values[place == each].mean() for each in np.unique(place)]


@mistake(AXES, see=CALIBRATION)
def points_swapped(actual: NDArray, p: Floats, bins: int) -> Points:
    """Return the mean probabilities first. (scikit-learn's function uses the other order.)"""
    return _means(actual, _bin_of(p, bins)), _means(p, _bin_of(p, bins))


@mistake("the middle of each bin in place of its mean", see=CALIBRATION)
def points_at_centres(actual: NDArray, p: Floats, bins: int) -> Points:
    """Use the mean of the probabilities that are in the bin."""
    place = _bin_of(p, bins)
    return list((np.unique(place) - 0.5) / bins), _means(actual, place)


@mistake("a value on an edge put in the upper bin", see=CALIBRATION)
def points_edge_up(actual: NDArray, p: Floats, bins: int) -> Points:
    """A probability that equals an edge belongs to the bin below that edge."""
    place = np.minimum(np.floor(p * bins), bins - 1)
    return _means(p, place), _means(actual, place)


@mistake("accuracy in place of the share of 1s", see=CALIBRATION)
def points_of_accuracy(actual: NDArray, p: Floats, bins: int) -> Points:
    """Count the rows whose actual label is 1. No threshold is needed."""
    return _means(p, _bin_of(p, bins)), _means((p > 0.5) == actual, _bin_of(p, bins))


@mistake(AXES, see=CALIBRATION)
def curve_swapped(forecasts: Column, sizes: Column, events: Column) -> tuple[Floats, Column]:
    """The predicted probability goes along the bottom."""
    return np.divide(events, sizes), forecasts


@mistake("counts in place of shares", see=CALIBRATION)
def curve_of_counts(forecasts: Column, sizes: Column, events: Column) -> tuple[Column, Column]:
    """Divide each batch's leaks by its own number of seals."""
    return forecasts, events


@mistake("error rates in place of accuracies", see=PENALTY)
def error_rates(actual: Floats, forecasts: list[Floats]) -> list[float]:
    """Accuracy is the share of rows that the model gets right."""
    return [1 - each for each in right.accuracies(actual, forecasts)]


@mistake("the two columns of predict_proba swapped", see=LOSS)
def losses_of_column_0(actual: Floats, forecasts: list[Floats]) -> list[float]:
    """Column 1 of `predict_proba` holds the probability of label 1."""
    return right.log_losses(1 - actual, forecasts)


@mistake("C treated as α", see=PENALTY)
def losses_reversed(actual: Floats, forecasts: list[Floats]) -> list[float]:
    """Pass each value as `C` itself, in the order given. A small C is a strong penalty."""
    return right.log_losses(actual, forecasts[::-1])


PREDICT = [predicts_mirrored, predicts_without_intercept, predicts_scores]
LOG_LOSS = [loss_summed, loss_base_ten, loss_negative]
FIT = [fit_uphill, fit_summed, fit_all_penalised, fit_unpenalised, fit_in_turn]
POINTS = [points_swapped, points_at_centres, points_edge_up, points_of_accuracy]
