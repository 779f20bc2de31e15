"""Known mistakes with rows that come in groups, and in looking at a messy table."""

import math
import statistics

import numpy as np
import pandas as pd

from solutions_lib import final_project as right
from solutions_lib.final_project import Pairs
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.maths.on_paper import sum_of_products
from solutions_lib.mistakes import mistake

LOOK = "Look at every column"
COMPARE = "Compare with the new rows"
GROUPS = "Validate by group"
ERRORS = "Study the errors"
MAE = "the MAE in place of the RMSE"
SIZES = "the groups' sizes ignored"
UNSQUARED = "RMSEs added without squaring"


@mistake("each flat used in its own prediction", see=GROUPS)
def own_flat_included(pairs: Pairs) -> float:
    """The flat that is left out is not a training row. Only its neighbour is."""
    return right.row_rmse(pairs) / 2


@mistake(MAE, see=GROUPS)
def row_mae(pairs: Pairs) -> float:
    """Square the errors, take their mean, and then take the square root."""
    return statistics.fmean(map(abs, right.row_errors(pairs)))


@mistake("each building predicted from its own flats", see=GROUPS)
def own_means(pairs: Pairs) -> list[float]:
    """Both flats of the building are left out. Use the other four."""
    return [statistics.fmean(pair) for pair in pairs]


@mistake("the mean of all six flats", see=GROUPS)
def overall_means(pairs: Pairs) -> list[float]:
    """That mean includes the building that is left out. Use the other four flats."""
    return [float(np.mean(pairs))] * len(pairs)


@mistake(MAE, see=GROUPS)
def building_mae(pairs: Pairs, predictions: Column) -> float:
    """Square the errors, take their mean, and then take the square root."""
    return statistics.fmean(map(abs, right.building_errors(pairs, predictions)))


@mistake(SIZES, see=ERRORS)
def overall_without_sizes(sizes: Column, rmses: Column) -> float:
    """Every flat counts once, so a building with more flats counts more."""
    return right.overall_rmse([1] * len(sizes), rmses)


@mistake(UNSQUARED, see=ERRORS)
def overall_without_squares(sizes: Column, rmses: Column) -> float:
    """Squared errors can be added, but RMSEs cannot. Square each RMSE first."""
    return float(sum_of_products(sizes, rmses)) / sum(sizes)


@mistake(SIZES, see=ERRORS)
def share_without_sizes(sizes: Column, rmses: Column) -> float:
    """A building's sum of squared errors is its number of flats times its RMSE squared."""
    return right.worst_share([1] * len(sizes), rmses)


@mistake(UNSQUARED, see=ERRORS)
def share_without_squares(sizes: Column, rmses: Column) -> float:
    """The question asks for a share of the squared error. Square each RMSE first."""
    return right.worst_share(sizes, [math.sqrt(each) for each in rmses])


@mistake("categories counted in place of rows", see=COMPARE)
def share_of_categories(train: list[str], rows: list[str]) -> float:
    """An unseen category counts once for every row that has it."""
    return len(set(rows) - set(train)) / len(set(rows))


@mistake("the share that was seen", see=COMPARE)
def seen_share(train: list[str], rows: list[str]) -> float:
    """Count the rows whose category is not in `train`."""
    return sum(row in train for row in rows) / len(rows)


@mistake(MAE, see=ERRORS)
def group_maes(groups: Floats, predicted: Floats, actual: Floats) -> list[float]:
    """Square the errors, take each group's mean, and then take the square root."""
    return [np.abs(predicted - actual)[groups == each].mean() for each in np.unique(groups)]


@mistake("the MSE in place of the RMSE", see=ERRORS)
def group_mses(groups: Floats, predicted: Floats, actual: Floats) -> list[float]:
    """Take the square root of each group's mean."""
    return [((predicted - actual)[groups == each] ** 2).mean() for each in np.unique(groups)]


@mistake("groups in order of first appearance", see=ERRORS)
def unsorted_groups(groups: Floats, predicted: Floats, actual: Floats) -> list[float]:
    """Go from the smallest group number to the largest. `np.unique` sorts them."""
    squares = (predicted - actual) ** 2
    return [np.sqrt(squares[groups == each].mean()) for each in dict.fromkeys(groups)]


@mistake(SIZES, see=GROUPS)
def between_without_sizes(groups: Floats, y: Floats) -> float:
    """The top sum has one term for every row, and not one for every group."""
    means = np.array([y[groups == each].mean() for each in np.unique(groups)])
    return ((means - y.mean()) ** 2).sum() / ((y - y.mean()) ** 2).sum()


@mistake("the share within the groups", see=GROUPS)
def within_share(groups: Floats, y: Floats) -> float:
    """Compare each row's group mean with the overall mean, and not with the row's own value."""
    means = np.array([y[groups == each].mean() for each in groups])
    return ((y - means) ** 2).sum() / ((y - y.mean()) ** 2).sum()


@mistake("only empty cells counted", see=LOOK)
def empty_readings(flats: pd.DataFrame) -> int:
    """A failed reading is stored as a number, so `isna` misses it. Look at the largest values."""
    return int(flats["kwh"].isna().sum())


@mistake("buildings counted in place of rows", see=LOOK)
def square_feet_buildings(flats: pd.DataFrame) -> int:
    """Count every flat whose area is in square feet."""
    return int(flats["building"][right.in_square_feet(flats)].nunique())


@mistake("each spelling counted as a kind", see=LOOK)
def spellings(flats: pd.DataFrame) -> int:
    """Capital letters and spaces do not make a new kind of heating."""
    return int(flats["heating"].nunique())


@mistake("spaces not removed", see=LOOK)
def spellings_with_spaces(flats: pd.DataFrame) -> int:
    """Some values end with a space. `unique()` shows it, and `.str.strip()` removes it."""
    return int(flats["heating"].str.lower().nunique())


@mistake("failed readings used as targets", see=LOOK)
def baseline_with_codes(flats: pd.DataFrame) -> float:
    """The code is not a real value. Drop those rows first."""
    return float(flats["kwh"].std(ddof=0))


@mistake("every row with any gap dropped", see=LOOK)
def baseline_of_complete_rows(flats: pd.DataFrame) -> float:
    """A gap in a feature does not matter here. Drop only the failed readings."""
    return right.baseline_rmse(flats.dropna())


@mistake("n − 1 in place of n", see=ERRORS)
def baseline_with_n_minus_1(flats: pd.DataFrame) -> float:
    """An RMSE divides by n. The `std` of pandas divides by n − 1, unless you pass `ddof=0`."""
    return float(right.usable(flats)["kwh"].std())


@mistake("square feet not converted", see=LOOK)
def areas_as_typed(flats: pd.DataFrame) -> tuple[Column, Column]:
    """Divide the areas that are in square feet by 10.76, and leave the others."""
    return right.usable(flats)["area"].tolist(), right.usable(flats)["kwh"].tolist()


@mistake("the axes exchanged", see=LOOK)
def area_against_use(flats: pd.DataFrame) -> tuple[Column, Column]:
    """The target goes on the y axis."""
    area, kwh = right.use_against_area(flats)
    return kwh, area


BY_ROW = [own_flat_included, row_mae]
BY_BUILDING = [own_means, overall_means]
OVERALL = [overall_without_sizes, overall_without_squares]
WORST = [share_without_sizes, share_without_squares]
UNSEEN = [share_of_categories, seen_share]
GROUP_RMSES = [group_maes, group_mses, unsorted_groups]
BETWEEN = [between_without_sizes, within_share]
KINDS = [spellings, spellings_with_spaces]
BASELINE = [baseline_with_codes, baseline_of_complete_rows, baseline_with_n_minus_1]
AREAS = [areas_as_typed, area_against_use]
