"""Errors on rows that come in groups, and the facts that a look at the flats reveals."""

import math
import statistics
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from lessonkit.display import brief
from solutions_lib.final_project.invented_data import FAILED_READING, SQUARE_FEET_PER_METRE
from solutions_lib.maths.error_measures import errors
from solutions_lib.maths.inputs import Column, Floats, paired
from solutions_lib.maths.on_paper import show_squares, show_total
from solutions_lib.maths.pooled_errors import pooled_rmse

Pairs = Sequence[Column]

# The largest flat has 130 square metres, and the smallest has 323 square feet.
MAX_SQUARE_METRES = 200


def row_errors(pairs: Pairs) -> list[float]:
    """Each flat's error when it is predicted by the other flat in its building."""
    return [error for a, b in pairs for error in (b - a, a - b)]


def row_rmse(pairs: Pairs) -> float:
    return pooled_rmse(row_errors(pairs))


def _others(pairs: Pairs) -> list[list[float]]:
    return [
        [flat for j, pair in enumerate(pairs) if j != i for flat in pair] for i in range(len(pairs))
    ]


def building_predictions(pairs: Pairs) -> list[float]:
    """For each building, the mean of the flats in the other buildings."""
    return [statistics.fmean(flats) for flats in _others(pairs)]


def building_errors(pairs: Pairs, predictions: Column) -> list[float]:
    return [predicted - flat for pair, predicted in zip(pairs, predictions) for flat in pair]


def building_rmse(pairs: Pairs, predictions: Column) -> float:
    return pooled_rmse(building_errors(pairs, predictions))


def squared_errors(sizes: Column, rmses: Column) -> list[float]:
    """Each group's sum of squared errors."""
    return [size * rmse**2 for size, rmse in zip(sizes, rmses, strict=True)]


def overall_rmse(sizes: Column, rmses: Column) -> float:
    return math.sqrt(sum(squared_errors(sizes, rmses)) / sum(sizes))


def worst_share(sizes: Column, rmses: Column) -> float:
    """The share of all the squared error that is in the group with the largest RMSE."""
    squares = squared_errors(sizes, rmses)
    return squares[int(np.argmax(rmses))] / sum(squares)


def unseen_share(train: Sequence[Any], rows: Sequence[Any]) -> float:
    return statistics.fmean(row not in list(train) for row in rows)


def _split(groups: Floats, values: Floats) -> list[Floats]:
    groups, values = paired(groups, values)
    return [values[groups == group] for group in sorted(set(groups))]


def group_rmses(groups: Floats, predicted: Floats, actual: Floats) -> list[float]:
    """Each group's RMSE, from the smallest group number to the largest."""
    return [pooled_rmse(each.tolist()) for each in _split(groups, errors(predicted, actual))]


def between_share(groups: Floats, y: Floats) -> float:
    """The share of the variation in y that the groups' means explain."""
    within = sum(len(each) * each.var() for each in _split(groups, y))
    return float(1 - within / (len(y) * y.var()))


def usable(flats: pd.DataFrame) -> pd.DataFrame:
    return flats[flats["kwh"] != FAILED_READING]


def in_square_feet(flats: pd.DataFrame) -> pd.Series:
    return flats["area"] > MAX_SQUARE_METRES


def failed_readings(flats: pd.DataFrame) -> int:
    return len(flats) - len(usable(flats))


def square_feet_rows(flats: pd.DataFrame) -> int:
    return int(in_square_feet(flats).sum())


def heating_kinds(flats: pd.DataFrame) -> int:
    return len({each.strip().lower() for each in flats["heating"]})


def baseline_rmse(flats: pd.DataFrame) -> float:
    return statistics.pstdev(usable(flats)["kwh"].tolist())


def use_against_area(flats: pd.DataFrame) -> tuple[Column, Column]:
    flats = usable(flats)
    metres = flats["area"] / np.where(in_square_feet(flats), SQUARE_FEET_PER_METRE, 1)
    return metres.tolist(), flats["kwh"].tolist()


def _show_rmse(found: Column) -> str:
    squares = show_squares([abs(error) for error in found])
    return f"The errors are {brief(list(found))}. The RMSE is √(({squares}) / {len(found)})."


def show_row_rmse(pairs: Pairs) -> str:
    return _show_rmse(row_errors(pairs))


def show_building_predictions(pairs: Pairs) -> str:
    lines = enumerate(_others(pairs), 1)
    return "\n".join(f"- Building {i}: ({show_total(flats)}) / {len(flats)}" for i, flats in lines)


def show_building_rmse(pairs: Pairs, predictions: Column) -> str:
    return _show_rmse(building_errors(pairs, predictions))


def show_overall_rmse(sizes: Column, rmses: Column) -> str:
    terms = " + ".join(f"{size} × {rmse}²" for size, rmse in zip(sizes, rmses))
    return f"√(({terms}) / {sum(sizes)}) = √({sum(squared_errors(sizes, rmses))} / {sum(sizes)})"


def show_worst_share(sizes: Column, rmses: Column) -> str:
    squares = squared_errors(sizes, rmses)
    return f"{squares[int(np.argmax(rmses))]} / ({show_total(squares)})"


def show_failed_readings(flats: pd.DataFrame) -> str:
    return (
        f"The largest real `kwh` is {usable(flats)['kwh'].max()}. Every larger value is exactly "
        f"{FAILED_READING}, so that is the code. Count the rows that have it."
    )


def show_square_feet(flats: pd.DataFrame) -> str:
    feet, area = in_square_feet(flats), flats["area"]
    return (
        f"No area lies between {area[~feet].max()} and {area[feet].min()}. "
        "The larger areas are square feet. Count those rows."
    )


def show_baseline(flats: pd.DataFrame) -> str:
    kwh = usable(flats)["kwh"]
    return (
        f"The {len(kwh)} real readings have the mean {kwh.mean():.1f}. Their squared errors have "
        f"the mean {kwh.var(ddof=0):.0f}. Take the square root."
    )
