"""Known mistakes in giving the intercept and slope of a fitted line."""

import numpy as np

from solutions_lib.maths.inputs import Floats
from solutions_lib.mistakes import mistake

SWAPPED = "slope and intercept swapped"


@mistake("x and y swapped", see="Common mistakes")
def fit_x_on_y(x: Floats, y: Floats) -> list[float]:
    """That line predicts the feature from the target. The feature goes first."""
    return list(np.polyfit(y, x, 1)[::-1])


@mistake(SWAPPED, see="Common mistakes")
def polyfit_order(x: Floats, y: Floats) -> list[float]:
    """List the intercept first. Take care with `np.polyfit`, which gives the slope first."""
    return list(np.polyfit(x, y, 1))


WHOLE_LINE = (fit_x_on_y, polyfit_order)
