"""The RMSE of a list of errors, and the ways in which it may be rounded on paper."""

import math
from collections.abc import Callable

import numpy as np

from lessonkit.compare import rounded
from solutions_lib.maths import error_measures
from solutions_lib.maths.inputs import Column


def pooled_rmse(errors: Column) -> float:
    """The root of the mean of all the squared errors."""
    return error_measures.rmse(errors, np.zeros(len(errors)))


def root_of_rounded(values: Column, divisor: int, square: int, mean: int) -> float:
    return math.sqrt(rounded(sum(rounded(value**2, square) for value in values) / divisor, mean))


def _rmse_rounding(square: int, mse: int) -> Callable[[Column], float]:
    return lambda errors: root_of_rounded(errors, len(errors), square, mse)


# The squares, their average, or both may be rounded before the root is taken.
ROUNDING_PLACES = [(square, mean) for square in (2, 3, 9) for mean in (2, 3, 9)]
RMSE_ROUTES = [_rmse_rounding(*places) for places in ROUNDING_PLACES]
