"""Known mistakes with gaps, outliers and categories."""

import statistics
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lessonkit.personal.messy_data import CONDITIONS
from solutions_lib import messy_data as right
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.messy_data import Labels
from solutions_lib.mistakes import mistake

MISSING = "Find the gaps"
IMPUTE = "Fill the gaps"
OUTLIERS = "Outliers"
TEXT = "Tidy the text"
ENCODE = "Turn categories into numbers"
PIPELINE = "One pipeline for the whole table"
LEAK = "Leakage through preprocessing"
ZEROS = "gaps counted as zeros"
MEAN = "the mean in place of the median"


@mistake("counts in place of shares", see=MISSING)
def counted_gaps(X: Floats) -> Floats:
    """Divide each count by the number of rows."""
    return np.isnan(X).sum(axis=0)


@mistake("a comparison with `== np.nan`", see=MISSING)
def equal_to_nan(X: Floats) -> Floats:
    """NaN is not equal to anything, not even to NaN. Use `np.isnan`."""
    return np.equal(X, np.nan).mean(axis=0)


@mistake("one share for each row", see=MISSING)
def shares_of_rows(X: Floats) -> Floats:
    """`axis=0` works down each column."""
    return np.isnan(X).mean(axis=1)


@mistake(ZEROS, see=IMPUTE)
def median_with_zeros(train: Column, _new: Column) -> float:
    """A gap is an unknown value, not 0. Leave the gaps out, then find the middle value."""
    return statistics.median(right.filled(train, 0))


@mistake("the new rows used to find the median", see=IMPUTE)
def pooled_median(train: Column, new: Column) -> float:
    """The fill value is part of the model. Learn it from the training rows only."""
    return right.median_fill([*train, *new])


@mistake(MEAN, see=IMPUTE)
def mean_fill(train: Column, _new: Column) -> float:
    """Sort the known values and take the middle one. One very large value cannot move it far."""
    return statistics.fmean(right.known(train))


@mistake(ZEROS, see=IMPUTE)
def mean_with_zero(new: Column, _fill: float) -> float:
    """Put the fill value into the gap before you add."""
    return right.mean_after_filling(new, 0)


@mistake(ZEROS, see=OUTLIERS)
def quartiles_with_zeros(train: Column) -> list[float]:
    """Leave the gaps out. Only the known values are sorted."""
    return right.quartiles(right.filled(train, 0))


@mistake("quarters of the range in place of quartiles", see=OUTLIERS)
def quarters_of_range(train: Column) -> list[float]:
    """Quartiles are positions in the sorted list. They do not depend on its largest value."""
    low, *_, high = right.known(train)
    return [low + (high - low) / 4, high - (high - low) / 4]


@mistake("the factor 1.5 left out", see=OUTLIERS)
def one_iqr(quartiles: Column) -> list[float]:
    """Each fence is one and a half IQRs from its quartile."""
    lower, upper = quartiles
    return [2 * lower - upper, 2 * upper - lower]


@mistake("each fence measured from the other quartile", see=OUTLIERS)
def from_the_far_quartile(quartiles: Column) -> list[float]:
    """Go down from the lower quartile, and up from the upper quartile."""
    lower, upper = quartiles
    return [upper - 1.5 * (upper - lower), lower + 1.5 * (upper - lower)]


@mistake("columns taken from the new rows", see=ENCODE)
def columns_of_new_rows(train: Labels, rows: Labels) -> list[list[bool]]:
    """The model has one coefficient for each training category. New rows need the same columns."""
    return [[row == category for category in sorted(set(rows))] for row in rows]


@mistake("columns in order of first appearance", see=ENCODE)
def unsorted_columns(train: Labels, rows: Labels) -> list[list[bool]]:
    """Sort the categories into alphabetical order."""
    return [[row == category for category in dict.fromkeys(train)] for row in rows]


@mistake("an unseen category put in the first column", see=ENCODE)
def unseen_as_first(train: Labels, rows: Labels) -> list[list[bool]]:
    """An unseen category is none of the training categories, so its row has no 1."""
    categories = sorted(set(train))
    seen = [row if row in categories else categories[0] for row in rows]
    return [[row == category for category in categories] for row in seen]


@mistake("ordered categories numbered alphabetically", see=ENCODE)
def alphabetical_codes(rows: Sequence[Column], conditions: Labels, model: Column) -> list[float]:
    """An ordinal code follows the meaning of the words, from the worst to the best."""
    return right.priced(rows, [sorted(CONDITIONS).index(each) for each in conditions], model)


@mistake("ordinal codes counted from 1", see=ENCODE)
def codes_from_one(rows: Sequence[Column], conditions: Labels, model: Column) -> list[float]:
    """The first category has the code 0."""
    return right.priced(rows, [CONDITIONS.index(each) + 1 for each in conditions], model)


@mistake("only the training rows used", see=LEAK)
def before_without_leak(sellers: Labels, prices: Column) -> list[float]:
    """That is the right method, but this part asks for the wrong one. Use all six rows."""
    return right.codes_inside(sellers, prices)


@mistake("validation prices used in the codes", see=LEAK)
def inside_with_leak(sellers: Labels, prices: Column) -> list[float]:
    """Inside the fold, the prices of the validation cars are not known."""
    return right.codes_before(sellers, prices)


@mistake("an unseen seller given the mean of all the rows", see=LEAK)
def unseen_from_all_rows(sellers: Labels, prices: Column) -> list[float]:
    """That mean includes the validation prices. Use the mean of the training rows."""
    return [right.codes_inside(sellers, prices)[0], statistics.fmean(prices)]


@mistake("signed errors in place of absolute errors", see=LEAK)
def signed_errors(before: Column, inside: Column, prices: Column) -> list[float]:
    """Remove the sign of each error before you take the mean."""
    actual = statistics.fmean(prices[right.TRAINING_CARS :])
    return [statistics.fmean(codes) - actual for codes in (before, inside)]


def _filled_and_flagged(rows: Floats, fills: Floats | float) -> Floats:
    return np.hstack([np.where(np.isnan(rows), fills, rows), np.isnan(rows)])


@mistake(MEAN, see=IMPUTE)
def fill_with_means(train: Floats, rows: Floats) -> Floats:
    """Use `np.nanmedian`."""
    return _filled_and_flagged(rows, np.nanmean(train, axis=0))


@mistake("the new rows used to find the medians", see=IMPUTE)
def fill_from_both(train: Floats, rows: Floats) -> Floats:
    """The fill values are part of the model. Learn them from `train` only."""
    return _filled_and_flagged(rows, np.nanmedian(np.vstack([train, rows]), axis=0))


@mistake("one median for the whole table", see=IMPUTE)
def fill_with_one_median(train: Floats, rows: Floats) -> Floats:
    """Each column needs its own median. Pass `axis=0`."""
    return _filled_and_flagged(rows, np.nanmedian(train))


@mistake("gaps looked for after they were filled", see=IMPUTE)
def flag_too_late(train: Floats, rows: Floats) -> Floats:
    """Filling removes the gaps. Record where they are first."""
    fills = np.nanmedian(train, axis=0)
    return _filled_and_flagged(np.where(np.isnan(rows), fills, rows), fills)


def _clipped(source: Floats, rows: Floats, factor: float) -> Floats:
    lower, upper = np.nanquantile(source, [0.25, 0.75])
    return np.clip(rows, lower - factor * (upper - lower), upper + factor * (upper - lower))


@mistake("fences learnt from the new rows", see=OUTLIERS)
def clip_by_rows(train: Floats, rows: Floats) -> Floats:
    """The fences are part of the model. Learn them from `train` only."""
    return _clipped(rows, rows, 1.5)


@mistake("values clipped at the quartiles", see=OUTLIERS)
def clip_at_quartiles(train: Floats, rows: Floats) -> Floats:
    """That changes half of all ordinary values. The fences are 1.5 IQRs further out."""
    return _clipped(train, rows, 0)


@mistake(ZEROS, see=OUTLIERS)
def clip_with_zeros(train: Floats, rows: Floats) -> Floats:
    """Leave the gaps out of the quartiles. `np.nanquantile` does that."""
    return _clipped(np.nan_to_num(train), rows, 1.5)


@mistake("known values counted in place of gaps", see=MISSING)
def known_counts(cars: pd.DataFrame) -> pd.Series:
    """`count` and `info` count the values that are present. `isna` finds the gaps."""
    return cars.count()


@mistake("every row with any gap dropped", see=MISSING)
def complete_rows(cars: pd.DataFrame) -> int:
    """A gap in a feature can be filled. Drop a row only if its target is missing."""
    return len(cars.dropna())


@mistake("rows without a target kept", see=MISSING)
def all_rows(cars: pd.DataFrame) -> int:
    """A row without a target cannot train or test a model."""
    return len(cars)


@mistake("other spellings not counted", see=TEXT)
def makes_as_typed(cars: pd.DataFrame) -> list[int]:
    """Read the whole of `value_counts()`. One make can have several spellings."""
    return right.count_makes(cars, {})


@mistake("typing errors not corrected", see=TEXT)
def makes_with_typing_errors(cars: pd.DataFrame) -> list[int]:
    """You joined the short names. Now read the rarest words: some are typing errors."""
    return right.count_makes(cars, right.SHORT_NAMES)


@mistake(ZEROS, see=IMPUTE)
def power_of_zero(cars: pd.DataFrame) -> tuple[Column, Column]:
    """No car has 0 horsepower. Fill the gaps with the median."""
    return right.power_against_weight(cars, 0)


@mistake(MEAN, see=IMPUTE)
def power_of_mean(cars: pd.DataFrame) -> tuple[Column, Column]:
    """Use `median()`. A few very powerful cars make the mean higher."""
    return right.power_against_weight(cars, cars["horsepower"].mean())


@mistake("`cylinders` treated as a number", see=PIPELINE)
def cylinders_as_number(cars: pd.DataFrame) -> list[float]:
    """Its type is a number, but this question treats it as a category. List it with `origin`."""
    return right.fold_rmses(cars, [*right.NUMBERS, "cylinders"], ["origin"])


@mistake("folds that are not shuffled", see=PIPELINE)
def folds_in_order(cars: pd.DataFrame) -> list[float]:
    """The file is sorted by year, and `cv=5` keeps that order. Pass the `KFold` in the question."""
    return right.fold_rmses(cars, shuffle=False)


GAP_SHARES = [counted_gaps, equal_to_nan, shares_of_rows]
FILL = [median_with_zeros, pooled_median, mean_fill]
QUARTILES = [quartiles_with_zeros, quarters_of_range]
FENCES = [one_iqr, from_the_far_quartile]
ONE_HOT = [columns_of_new_rows, unsorted_columns, unseen_as_first]
PRICES = [alphabetical_codes, codes_from_one]
INSIDE = [inside_with_leak, unseen_from_all_rows]
FILL_AND_FLAG = [fill_with_means, fill_from_both, fill_with_one_median, flag_too_late]
CLIP = [clip_by_rows, clip_at_quartiles, clip_with_zeros]
USABLE = [complete_rows, all_rows]
MAKES = [makes_as_typed, makes_with_typing_errors]
POWER = [power_of_zero, power_of_mean]
FOLDS = [cylinders_as_number, folds_in_order]
