"""Reading a linear model that has an intercept and an indicator, in exact fractions.

The life-expectancy model's features are male, cigarettes and vegetables, in that order.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from quicktions import Fraction

from lessonkit.compare import rounded
from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Column, finite, paired
from solutions_lib.maths.on_paper import bullets, show_products, sum_of_products, term
from solutions_lib.maths.weighted_sums import Rows, bills

MALE, CIGARETTES, VEGETABLES = range(3)


def predict_rows(rows: Rows, intercept: float, coefficients: Column) -> list[Fraction]:
    return [fraction(intercept) + bill for bill in bills(rows, coefficients)]


def years_gained(coefficients: Column, fewer_cigarettes: float, more_vegetables: float) -> Fraction:
    return sum_of_products([0, -fewer_cigarettes, more_vegetables], coefficients)


def prediction_change(before: Column, after: Column, coefficients: Column) -> Fraction:
    return sum_of_products(after, coefficients) - sum_of_products(before, coefficients)


def first_after_gain(predictions: Column, gain: float, _intercept: float) -> Fraction:
    return fraction(predictions[0]) + fraction(gain)


def equation_for_men(intercept: float, coefficients: Column) -> list[Fraction]:
    """[intercept, cigarettes, vegetables], with the indicator folded into the intercept."""
    male, *rest = fractions(coefficients)
    return [fraction(intercept) + male, *rest]


def recoded(intercept: float, coefficients: Column, men: Column) -> list[Fraction]:
    """[intercept, female]: the same model, with men as the reference category."""
    return [fraction(men[0]), -fraction(coefficients[MALE])]


def recoded_by_gap(intercept: float, coefficients: Column, men: Column) -> list[Fraction]:
    """The same, with `female` found as the step from the men's intercept to the women's."""
    return [fraction(men[0]), fraction(intercept) - fraction(men[0])]


def smoking_line(intercept: float, coefficients: Column) -> tuple[float, float]:
    """Women's (intercept, slope) against cigarettes, with no vegetables."""
    return intercept, coefficients[CIGARETTES]


def portions_to_offset(coefficients: Column, cigarettes: float) -> Fraction:
    """The extra vegetables that leave a prediction unchanged by these extra cigarettes."""
    _, smoking, eating = fractions(coefficients)
    return -smoking * fraction(cigarettes) / eating


def amount_to_reach(target: float, start: float, coefficient: float) -> Fraction:
    """How much of one feature takes a prediction from `start` to `target`."""
    if not coefficient:
        raise ValueError("a feature whose coefficient is zero cannot move the prediction")
    return (fraction(target) - fraction(start)) / fraction(coefficient)


def portions_to_reach(target: float, intercept: float, coefficients: Column) -> Fraction:
    return amount_to_reach(target, intercept, coefficients[VEGETABLES])


def cigarettes_to_zero(equation: Column) -> Fraction:
    return amount_to_reach(0, equation[0], equation[CIGARETTES])


def indicator_columns(labels: Sequence[str], categories: Sequence[str]) -> list[list[int]]:
    """A row for each label, with 1 in its category's column. Any other label gets only 0s."""
    return [[int(label == category) for category in categories] for label in labels]


def count_unfamiliar(seen: ArrayLike, person: ArrayLike) -> int:
    """How many of a row's features lie strictly outside their range in the rows seen."""
    table, row = finite(seen, "seen", dimensions=2), finite(person, "person")
    if table.shape[1] != len(row):
        raise ValueError(f"the table has {table.shape[1]} features, but the row has {len(row)}")
    return int(np.count_nonzero(row != row.clip(table.min(axis=0), table.max(axis=0))))


def group_gap(indicator: ArrayLike, values: ArrayLike) -> float:
    """The mean where the indicator is 1, less the mean where it is 0."""
    group, values = paired(indicator, values)
    if set(group.tolist()) != {0, 1}:
        raise ValueError("an indicator must hold both 0 and 1, and nothing else")
    return float(values[group == 1].mean() - values[group == 0].mean())


def show_predictions(rows: Rows, intercept: float, coefficients: Column) -> str:
    return bullets(f"{intercept:g} + {show_products(coefficients, row)}" for row in rows)


def show_gain(coefficients: Column, fewer: float, more: float) -> str:
    products = show_products(coefficients[CIGARETTES:], [-fewer, more])
    return f"Multiply each coefficient by the change in its feature, and add: {products}"


def show_offset(coefficients: Column, cigarettes: float) -> str:
    smoking, eating = -coefficients[CIGARETTES], coefficients[VEGETABLES]
    lost = term(smoking * cigarettes)
    return (
        f"The cigarettes remove {smoking:g} × {cigarettes:g} = {lost} years. "
        f"Divide by the years that one portion adds: {lost} / {eating:g}"
    )


def show_new_life(predictions: Column, gain: float, _intercept: float) -> str:
    return f"Add the change to A's old prediction: {predictions[0]:g} + {gain:g}"


def show_men(intercept: float, coefficients: Column) -> str:
    return (
        f"With male = 1, the intercept becomes {intercept:g} + {term(coefficients[MALE])} × 1. "
        "The other coefficients stay the same."
    )


def show_portions(target: float, intercept: float, coefficients: Column) -> str:
    return (
        "Divide the change that she needs by the coefficient of vegetables: "
        f"({target:g} − {intercept:g}) / {coefficients[VEGETABLES]:g}"
    )


def show_zero(equation: Column, intercept: float) -> str:
    return (
        "Divide the change that he needs by the coefficient of cigarettes: "
        f"(0 − {equation[0]:g}) / {term(equation[CIGARETTES])}"
    )


def show_recoded(intercept: float, coefficients: Column, men: Column) -> str:
    return (
        f"Men are now the reference category, so the intercept is the men's intercept, {men[0]:g}. "
        "The coefficient of `female` is the women's intercept minus this: "
        f"{intercept:g} − {men[0]:g}."
    )


def show_gap(indicator: ArrayLike, values: ArrayLike) -> str:
    group, values = paired(indicator, values)
    ones, zeros = values[group == 1], values[group == 0]
    return (
        "The mean of the group with 1, minus the mean of the group with 0: "
        f"{term(ones.sum())} / {len(ones)} − {term(zeros.sum())} / {len(zeros)} "
        f"= {term(ones.mean())} − {term(zeros.mean())}"
    )


def offset_rounding(places: int) -> Callable[[Column, float], Fraction]:
    """The offset as it goes when the rate for one cigarette is rounded first."""
    return lambda coefficients, cigarettes: (
        fraction(cigarettes) * fraction(rounded(float(portions_to_offset(coefficients, 1)), places))
    )
