"""How far predictions are from the truth. An error is predicted − actual."""

import math

from numpy.typing import ArrayLike

from solutions_lib.maths.inputs import Floats, finite


def errors(predicted: ArrayLike, actual: ArrayLike) -> Floats:
    """Each row's signed error: positive where the prediction is too high."""
    guesses, truths = finite(predicted, "predicted"), finite(actual, "actual")
    if len(guesses) != len(truths):
        raise ValueError(
            f"predicted and actual have unequal lengths: {len(guesses)} and {len(truths)}"
        )
    return guesses - truths


def sum_of_errors(predicted: ArrayLike, actual: ArrayLike) -> float:
    """Σe, in which errors of opposite sign cancel."""
    return math.fsum(errors(predicted, actual).tolist())


def sae(predicted: ArrayLike, actual: ArrayLike) -> float:
    """The sum of absolute errors, Σ|e|."""
    return math.fsum(abs(errors(predicted, actual)).tolist())


def sse(predicted: ArrayLike, actual: ArrayLike) -> float:
    """The sum of squared errors, Σe²."""
    return math.fsum((errors(predicted, actual) ** 2).tolist())


def mae(predicted: ArrayLike, actual: ArrayLike) -> float:
    """The mean absolute error, Σ|e| / n."""
    return _mean(abs(errors(predicted, actual)))


def mse(predicted: ArrayLike, actual: ArrayLike) -> float:
    """The mean squared error, Σe² / n."""
    return _mean(errors(predicted, actual) ** 2)


def rmse(predicted: ArrayLike, actual: ArrayLike) -> float:
    """The root of the mean squared error, which is in the target's own units."""
    return math.sqrt(mse(predicted, actual))


def _mean(values: Floats) -> float:
    return math.fsum(values.tolist()) / len(values)
