"""Gaps, outliers and categories. Whatever is learnt comes from the training rows alone."""

import math
import statistics
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lessonkit.display import brief
from lessonkit.personal.messy_data import CONDITIONS
from solutions_lib.maths.error_measures import mae, rmse
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.maths.on_paper import show_total
from solutions_lib.maths.ridge import fit_ridge
from solutions_lib.maths.scaling import standardise
from solutions_lib.maths.validation import fold_rows

Labels = Sequence[str]

# The first rows of the sellers' table are the training fold.
TRAINING_CARS = 4
MAKES = ["chevrolet", "mazda", "toyota", "volkswagen"]
SHORT_NAMES = {"chevy": "chevrolet", "vw": "volkswagen"}
MISSPELLINGS = {
    "chevroelt": "chevrolet",
    "maxda": "mazda",
    "toyouta": "toyota",
    "vokswagen": "volkswagen",
}
NUMBERS, CATEGORIES = ["horsepower", "weight", "year"], ["origin", "cylinders"]


def known(values: Column) -> list[float]:
    """The values that are not missing, from the smallest to the largest."""
    found = sorted(value for value in values if not math.isnan(value))
    if not found:
        raise ValueError("every value is missing")
    return found


def gap_shares(X: Floats) -> Floats:
    return np.isnan(X).sum(axis=0) / len(X)


def median_fill(train: Column, _new: Column = ()) -> float:
    return statistics.median(known(train))


def filled(values: Column, fill: float) -> list[float]:
    return [fill if math.isnan(value) else value for value in values]


def mean_after_filling(values: Column, fill: float) -> float:
    return statistics.fmean(filled(values, fill))


def quartiles(values: Column) -> list[float]:
    """The lower and upper quartiles of the known values, by NumPy's default rule."""
    return statistics.quantiles(known(values), method="inclusive")[::2]


def fences(quartiles: Column) -> list[float]:
    lower, upper = quartiles
    return [lower - 1.5 * (upper - lower), upper + 1.5 * (upper - lower)]


def clip_to_fences(train: Floats, rows: Floats) -> list[float]:
    low, high = fences(quartiles(train.tolist()))
    return [min(max(value, low), high) for value in rows]


def fill_and_flag(train: Floats, rows: Floats) -> Floats:
    """`rows` with the training medians in its gaps, then an indicator for each column."""
    columns = [filled(new, median_fill(old)) for old, new in zip(train.T, rows.T, strict=True)]
    return np.column_stack([*columns, np.isnan(rows)])


def one_hot(train: Labels, rows: Labels) -> list[list[int]]:
    """A column for each training category, in sorted order. An unseen category has no 1."""
    categories = sorted(set(train))
    return [[int(row == category) for category in categories] for row in rows]


def priced(encoded: Sequence[Column], codes: Column, model: Column) -> list[float]:
    return (np.column_stack([np.ones(len(codes)), codes, encoded]) @ model).tolist()


def prices_of(encoded: Sequence[Column], conditions: Labels, model: Column) -> list[float]:
    """The model is [intercept, coefficient of the condition, those of the one-hot columns]."""
    return priced(encoded, [CONDITIONS.index(each) for each in conditions], model)


def _sources(sellers: Labels, prices: Column, learn_from: int) -> list[Column]:
    """For each validation car, the prices that its code is the mean of."""
    seen = list(zip(sellers, prices))[:learn_from]
    return [
        [price for each, price in seen if each == seller] or prices[:learn_from]
        for seller in sellers[TRAINING_CARS:]
    ]


def codes_before(sellers: Labels, prices: Column) -> list[float]:
    """The validation cars' target encoding, learnt from all the rows."""
    return [statistics.fmean(each) for each in _sources(sellers, prices, len(prices))]


def codes_inside(sellers: Labels, prices: Column) -> list[float]:
    """The same, learnt from the training fold. An unseen seller gets that fold's mean."""
    return [statistics.fmean(each) for each in _sources(sellers, prices, TRAINING_CARS)]


def two_maes(before: Column, inside: Column, prices: Column) -> list[float]:
    return [mae(codes, prices[TRAINING_CARS:]) for codes in (before, inside)]


def gap_counts(cars: pd.DataFrame) -> pd.Series:
    return len(cars) - cars.count()


def usable_rows(cars: pd.DataFrame) -> int:
    return int(cars["mpg"].count())


def count_makes(cars: pd.DataFrame, repairs: dict[str, str]) -> list[int]:
    words = [name.split()[0] for name in cars["name"]]
    return [sum(repairs.get(word, word) == make for word in words) for make in MAKES]


def make_counts(cars: pd.DataFrame) -> list[int]:
    return count_makes(cars, SHORT_NAMES | MISSPELLINGS)


def power_against_weight(cars: pd.DataFrame, fill: float | None = None) -> tuple[Column, Column]:
    power = cars["horsepower"].tolist()
    return cars["weight"].tolist(), filled(power, median_fill(power) if fill is None else fill)


def fold_rmses(
    cars: pd.DataFrame,
    numbers: Sequence[str] = NUMBERS,
    categories: Sequence[str] = CATEGORIES,
    shuffle: bool = True,
) -> list[float]:
    """Ridge with α = 1, on the folds of `KFold(5, shuffle=True, random_state=0)`."""
    cars = cars[cars["mpg"].notna()]
    order = np.random.RandomState(0).permutation(len(cars)) if shuffle else np.arange(len(cars))

    def prepared(train: pd.DataFrame, rows: pd.DataFrame) -> Floats:
        old, new = (each[list(numbers)].to_numpy(dtype=float) for each in (train, rows))
        scaled = standardise(*(fill_and_flag(old, each)[:, : len(numbers)] for each in (old, new)))
        encoded: list[ArrayLike] = [one_hot(list(train[c]), list(rows[c])) for c in categories]
        return np.column_stack([scaled, *encoded])

    found = []
    for fold in fold_rows(len(cars), 5):
        train, test = cars.iloc[np.delete(order, fold)], cars.iloc[order[fold]]
        intercept, coefficients = fit_ridge(prepared(train, train), train["mpg"], 1)
        found.append(rmse(intercept + prepared(train, test) @ coefficients, test["mpg"]))
    return found


def show_median(train: Column, _new: Column) -> str:
    return f"The known training values, in order, are {brief(known(train))}. Take the fifth."


def show_mean(values: Column) -> str:
    return f"({show_total(values)}) / {len(values)}"


def show_quartiles(train: Column) -> str:
    return f"The known values, in order, are {brief(known(train))}. Take the third and the seventh."


def show_fences(quartiles: Column) -> str:
    lower, upper = quartiles
    iqr = upper - lower
    return (
        f"The IQR is {upper:g} − {lower:g} = {iqr:g}. "
        f"The fences are {lower:g} − 1.5 × {iqr:g} and {upper:g} + 1.5 × {iqr:g}."
    )


def show_one_hot(train: Labels, rows: Labels) -> str:
    lines = [f"- {row}: {brief(code)}" for row, code in zip(rows, one_hot(train, rows))]
    return "\n".join([f"The columns are {', '.join(sorted(set(train)))}.\n", *lines])


def show_prices(encoded: Sequence[Column], conditions: Labels, model: Column) -> str:
    def line(condition: str, row: Column) -> str:
        pairs = zip(model[1:], [CONDITIONS.index(condition), *row])
        terms = (f"{'−' if b < 0 else '+'} {abs(b):g} × {x:g}" for b, x in pairs)
        return f"- {condition}: {model[0]:g} {' '.join(terms)}"

    return "\n".join(map(line, conditions, encoded))


def _show_codes(sellers: Labels, prices: Column, learn_from: int) -> str:
    pairs = zip(sellers[TRAINING_CARS:], _sources(sellers, prices, learn_from))
    return "\n".join(f"- Seller {seller}: {show_mean(values)}" for seller, values in pairs)


def show_codes_before(sellers: Labels, prices: Column) -> str:
    return _show_codes(sellers, prices, len(prices))


def show_codes_inside(sellers: Labels, prices: Column) -> str:
    return _show_codes(sellers, prices, TRAINING_CARS)


def show_maes(before: Column, inside: Column, prices: Column) -> str:
    def line(codes: Column) -> str:
        pairs = zip(codes, prices[TRAINING_CARS:])
        return " + ".join(f"|{brief(code, 2)} − {price}|" for code, price in pairs)

    return f"- Before the split: ({line(before)}) / 2\n- Inside the fold: ({line(inside)}) / 2"


def show_makes(cars: pd.DataFrame) -> str:
    counts, repairs = cars["name"].str.split().str[0].value_counts(), SHORT_NAMES | MISSPELLINGS
    spellings = ([make, *(word for word in repairs if repairs[word] == make)] for make in MAKES)
    return "\n".join(
        "- " + " + ".join(f"{counts[word]} “{word}”" for word in words) for words in spellings
    )
