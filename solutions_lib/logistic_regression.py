"""Odds, the sigmoid, log loss, gradient descent, softmax and calibration.

Labels are 0 and 1, and a probability is that of label 1. Logarithms are natural.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from lessonkit.display import brief
from solutions_lib.maths.inputs import Column, Floats, finite, paired
from solutions_lib.maths.logistic import best_logistic, sigmoid
from solutions_lib.maths.scaling import standardise


def probability(events: float, trials: float) -> float:
    return events / trials


def odds(events: float, trials: float) -> float:
    return events / (trials - events)


def log_odds(odds: float) -> float:
    return math.log(odds)


def scores(intercept: float, slope: float, x: Column) -> Floats:
    return intercept + slope * finite(x, "x")


def predict_probability(X: Floats, intercept: float, coefficients: Floats) -> Floats:
    return sigmoid(intercept + X @ coefficients)


def _given_to_outcome(actual: ArrayLike, probabilities: ArrayLike) -> Floats:
    """The probability that each row's actual label was given."""
    y, p = paired(actual, probabilities)
    if not np.isin(y, (0, 1)).all():
        raise ValueError("the labels must be 0 or 1")
    return np.where(y == 1, p, 1 - p)


def likelihood(actual: ArrayLike, probabilities: ArrayLike) -> float:
    return float(_given_to_outcome(actual, probabilities).prod())


def log_loss(actual: ArrayLike, probabilities: ArrayLike) -> float:
    return float(-np.log(_given_to_outcome(actual, probabilities)).mean())


def loss_from_rounded_likelihood(actual: Column, probabilities: Column) -> float:
    return -math.log(round(likelihood(actual, probabilities), 4)) / len(actual)


def loss_from_rounded_logs(actual: Column, probabilities: Column) -> float:
    return float(-np.log(_given_to_outcome(actual, probabilities)).round(3).mean())


def gradient(x: Column, actual: Column, probabilities: Column) -> list[float]:
    """The log loss's derivatives by the intercept and by the slope."""
    errors = np.subtract(probabilities, actual)
    return [errors.mean(), (errors * x).mean()]


def step(intercept: float, slope: float, gradient: Column, learning_rate: float) -> Floats:
    return np.array([intercept, slope]) - learning_rate * np.array(gradient)


def fit_logistic(
    X: ArrayLike, y: ArrayLike, learning_rate: float, steps: int, alpha: float
) -> tuple[float, Floats]:
    """Gradient descent from zero on the mean log loss + alpha / 2 × Σb²."""
    X, y = paired(X, y, dimensions=2)
    intercept, b = 0.0, np.zeros(X.shape[1])
    for _ in range(steps):
        errors = predict_probability(X, intercept, b) - y
        intercept -= learning_rate * errors.mean()
        b = b - learning_rate * (errors @ X / len(y) + alpha * b)
    return intercept, b


def odds_ratio(slope: float, change: float) -> float:
    return math.exp(slope * change)


def boundary(intercept: float, slope: float) -> float:
    return -intercept / slope


def probability_after(probability: float, odds_ratio: float) -> float:
    new_odds = odds(probability, 1) * odds_ratio
    return new_odds / (1 + new_odds)


def softmax(scores: Column) -> Floats:
    powers = np.exp(finite(scores, "scores") - max(scores))
    return powers / powers.sum()


def class_loss(probabilities: Column, actual_class: int) -> float:
    return -math.log(probabilities[actual_class])


def calibration_points(
    actual: ArrayLike, probabilities: ArrayLike, bins: int
) -> tuple[list[float], list[float]]:
    """Each occupied bin's mean probability and share of 1s. A bin includes its upper edge."""
    y, p = paired(actual, probabilities)
    place = np.searchsorted(np.arange(1, bins) / bins, p)
    groups = [place == each for each in np.unique(place)]
    return [p[rows].mean() for rows in groups], [y[rows].mean() for rows in groups]


def batch_curve(forecasts: Column, sizes: Column, events: Column) -> tuple[Column, Floats]:
    return forecasts, np.divide(events, sizes)


def probabilities_for_each(Cs: Column, X: Floats, y: Floats, X_new: Floats) -> list[Floats]:
    """For each C, the new rows' probabilities, with features standardised by the training rows."""
    train, new = standardise(X), standardise(X, X_new)
    return [predict_probability(new, *best_logistic(train, y, C)) for C in Cs]


def accuracies(actual: Floats, forecasts: list[Floats]) -> list[float]:
    return [float(np.mean((p > 0.5) == actual)) for p in forecasts]


def log_losses(actual: Floats, forecasts: list[Floats]) -> list[float]:
    return [log_loss(actual, p) for p in forecasts]


def show_scores(intercept: float, slope: float, x: Column) -> str:
    pairs = zip(x, scores(intercept, slope, x))
    return "\n".join(f"- {intercept} + ({slope}) × {each} = {brief(z)}" for each, z in pairs)


def show_sigmoids(scores: Column) -> str:
    return "\n".join(
        f"- 1 / (1 + exp({brief(-z)})) = 1 / {1 + math.exp(-z):.4f} = {sigmoid(z):.4f}"
        for z in scores
    )


def show_likelihood(actual: Column, probabilities: Column) -> str:
    factors = " × ".join(map(brief, _given_to_outcome(actual, probabilities)))
    return f"Take p for a label of 1, and 1 − p for a label of 0. Then multiply: {factors}."


def show_log_loss(actual: Column, probabilities: Column) -> str:
    given = _given_to_outcome(actual, probabilities)
    logs, losses = " + ".join(f"ln {brief(p)}" for p in given), map(brief, -np.log(given))
    return f"−({logs}) / {len(given)} = ({' + '.join(losses)}) / {len(given)}"


def show_gradient(x: Column, actual: Column, probabilities: Column) -> str:
    errors = [f"({brief(each)})" for each in np.subtract(probabilities, actual)]
    products = [f"{error} × {each}" for error, each in zip(errors, x)]
    return (
        f"The errors are p − y.\n\n- Intercept: ({' + '.join(errors)}) / {len(x)}\n"
        f"- Slope: ({' + '.join(products)}) / {len(x)}"
    )


def show_step(intercept: float, slope: float, gradient: Column, learning_rate: float) -> str:
    pairs = zip((intercept, slope), gradient)
    return "\n".join(f"- {b} − {learning_rate} × ({brief(g)})" for b, g in pairs)


def show_probability_after(probability: float, odds_ratio: float) -> str:
    old = odds(probability, 1)
    new = brief(old * odds_ratio)
    return (
        f"The old odds are {probability} / {brief(1 - probability)} = {brief(old)}. The new odds "
        f"are {brief(old)} × {brief(odds_ratio)} = {new}. The probability is {new} / (1 + {new})."
    )


def show_softmax(scores: Column) -> str:
    powers = np.exp(scores)
    terms = ", ".join(f"exp({z}) = {brief(power)}" for z, power in zip(scores, powers))
    return f"{terms}. Divide each by their sum, {brief(powers.sum())}."


def show_class_loss(probabilities: Column, actual_class: int) -> str:
    return f"The actual class is {actual_class}, so take −ln {brief(probabilities[actual_class])}."


def show_accuracies(actual: Floats, forecasts: list[Floats]) -> str:
    shares = ", ".join(f"{round(a * len(actual))}" for a in accuracies(actual, forecasts))
    return (
        f"Of the {len(actual)} test rows, the models get about {shares} right. Divide by the total."
    )


def show_log_losses(actual: Floats, forecasts: list[Floats]) -> str:
    totals = ", ".join(f"{loss * len(actual):.1f}" for loss in log_losses(actual, forecasts))
    return f"The test rows' losses add up to {totals}. Divide each total by {len(actual)}."
