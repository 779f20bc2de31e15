"""Known mistakes with intercepts, indicators and trade-offs."""

from collections.abc import Sequence

import numpy as np

from solutions_lib.life_expectancy import CIGARETTES, MALE, VEGETABLES
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.maths.weighted_sums import Rows
from solutions_lib.mistakes import mistake

INTERCEPT = "The intercept"
INDICATOR = "An indicator variable"
FOUR = "Four people"
FIXED = "Holding the others fixed"
TWO = "One equation or two"
TRADE = "Trade-offs"
ABSURD = "Absurd predictions"


@mistake("the intercept left out", see=INTERCEPT)
def no_intercept(rows: Floats, intercept: float, coefficients: Floats) -> Floats:
    """The terms only say how far a person is from the baseline. Start from the intercept."""
    return np.dot(rows, coefficients)


@mistake("the minus signs dropped", see=FOUR)
def signs_dropped(rows: Floats, intercept: float, coefficients: Floats) -> Floats:
    """A negative coefficient takes years away."""
    return intercept + np.dot(rows, np.abs(coefficients))


@mistake("the indicator the wrong way round", see=INDICATOR)
def indicator_flipped(rows: Rows, intercept: float, coefficients: Column) -> Floats:
    """`male` is 1 for a man and 0 for a woman, so only men get that term."""
    return intercept + np.dot([[1 - male, *rest] for male, *rest in rows], coefficients)


@mistake("the indicator's term left out", see=INDICATOR)
def nobody_male(rows: Rows, intercept: float, coefficients: Column) -> Floats:
    """A man has male = 1, so his prediction includes that coefficient once."""
    return intercept + np.dot([[0, *rest] for _, *rest in rows], coefficients)


@mistake("the indicator's term given to everyone", see=INDICATOR)
def everybody_male(rows: Rows, intercept: float, coefficients: Column) -> Floats:
    """A woman has male = 0, so for her that term vanishes."""
    return intercept + np.dot([[1, *rest] for _, *rest in rows], coefficients)


@mistake("the decimals cut off", see=FOUR)
def whole_years(rows: Floats, intercept: float, coefficients: Floats) -> Floats:
    """`int` drops the decimals, and so does storing a result in an array of whole numbers."""
    return np.trunc(intercept + np.dot(rows, coefficients))


@mistake("the intercept added to every term", see=INTERCEPT)
def intercept_repeated(rows: Floats, intercept: float, coefficients: Floats) -> Floats:
    """Add the intercept once for each row, after the terms have been summed."""
    return (intercept + rows * coefficients).sum(axis=1)


@mistake("fewer cigarettes counted as a loss", see=FIXED)
def quitting_costs(coefficients: Column, fewer: float, more: float) -> float:
    """A negative change times a negative coefficient is a gain."""
    return coefficients[CIGARETTES] * fewer + coefficients[VEGETABLES] * more


@mistake("the indicator counted in a change", see=FIXED)
def indicator_in_change(coefficients: Column, fewer: float, more: float) -> float:
    """He is a man before and after, so that term is no part of the difference."""
    return float(np.dot(coefficients, [1, -fewer, more]))


@mistake("the gain subtracted", see=FIXED)
def gain_subtracted(predictions: Column, gain: float) -> float:
    """Years gained are added to the prediction that he had."""
    return predictions[0] - gain


@mistake("the gain added to the wrong person", see=FIXED)
def gain_to_second(predictions: Column, gain: float) -> float:
    """Person A is first in the list. In Python that is position 0."""
    return predictions[1] + gain


@mistake("the indicator's term dropped", see=TWO)
def womens_equation(intercept: float, coefficients: Column) -> list[float]:
    """Put male = 1 into the model. That term becomes a constant, and joins the intercept."""
    return [intercept, *coefficients[1:]]


@mistake("the indicator's sign lost", see=TWO)
def men_raised(intercept: float, coefficients: Column) -> list[float]:
    """The coefficient of `male` is negative, so the men's intercept is the lower one."""
    return [intercept - coefficients[MALE], *coefficients[1:]]


@mistake("the old intercept kept", see=TWO)
def only_the_sign(intercept: float, coefficients: Column, men: Column) -> list[float]:
    """The baseline is now a man, so the intercept must be a man's prediction."""
    return [intercept, -coefficients[MALE]]


@mistake("the old sign kept", see=TWO)
def only_the_intercept(intercept: float, coefficients: Column, men: Column) -> list[float]:
    """Women are predicted to live longer than the new baseline, so `female` adds years."""
    return [men[0], coefficients[MALE]]


@mistake("the exchange rate upside down", see=TRADE)
def rate_inverted(coefficients: Column, cigarettes: float) -> float:
    """Find the years lost first. Then divide by the years that one portion gives back."""
    return -cigarettes * coefficients[VEGETABLES] / coefficients[CIGARETTES]


@mistake("years in place of portions", see=TRADE)
def years_lost(coefficients: Column, cigarettes: float) -> float:
    """That is the years lost. How many portions does it take to win them back?"""
    return -cigarettes * coefficients[CIGARETTES]


@mistake("the intercept left out", see=ABSURD)
def portions_from_nothing(target: float, intercept: float, coefficients: Column) -> float:
    """She starts from the intercept, so the vegetables need supply only the rest."""
    return target / coefficients[VEGETABLES]


@mistake("the men's intercept used for a woman", see=TWO)
def portions_for_a_man(target: float, intercept: float, coefficients: Column) -> float:
    """She has male = 0, so she starts from the model's own intercept."""
    return (target - intercept - coefficients[MALE]) / coefficients[VEGETABLES]


@mistake("the women's intercept used for a man", see=TWO)
def zero_for_a_woman(equation: Column, intercept: float) -> float:
    """He has male = 1, so he starts from the intercept of the men's equation."""
    return -intercept / equation[CIGARETTES]


@mistake("a sign lost", see=ABSURD)
def zero_negated(equation: Column, intercept: float) -> float:
    """The change that he needs is negative, and so is the coefficient. Their ratio is positive."""
    return equation[0] / equation[CIGARETTES]


@mistake("multiplied in place of divided", see=ABSURD)
def zero_multiplied(equation: Column, intercept: float) -> float:
    """Ask how many times one cigarette's cost goes into the years that he starts with."""
    return -equation[0] * equation[CIGARETTES]


@mistake("rows and columns swapped", see=INDICATOR)
def row_for_each_category(labels: Sequence[str], categories: Sequence[str]) -> list[list[int]]:
    """A table has a row for each example. `.T` turns an array on its side."""
    return [[int(label == category) for label in labels] for category in categories]


@mistake("0 and 1 swapped", see=INDICATOR)
def zero_for_yes(labels: Sequence[str], categories: Sequence[str]) -> list[list[int]]:
    """An indicator is 1 where the label is that column's category."""
    return [[int(label != category) for category in categories] for label in labels]


@mistake("the columns put in alphabetical order", see=INDICATOR)
def columns_sorted(labels: Sequence[str], categories: Sequence[str]) -> list[list[int]]:
    """Each column will meet its own coefficient, so keep the order of `categories`."""
    return [[int(label == category) for category in sorted(categories)] for label in labels]


@mistake("`in` in place of `==`", see=INDICATOR)
def part_of_a_word(labels: Sequence[str], categories: Sequence[str]) -> list[list[int]]:
    """Between two words, `in` looks for one inside the other, and finds "male" in "female"."""
    return [[int(category in label) for category in categories] for label in labels]


@mistake("every new value counted", see=ABSURD)
def never_seen(seen: Floats, person: Floats) -> int:
    """A value between the smallest and the largest is familiar, even if no row has exactly it."""
    return (person != seen).all(axis=0).sum()


@mistake("only the upper end checked", see=ABSURD)
def above_only(seen: Floats, person: Floats) -> int:
    """A value below everything in its column is unfamiliar too."""
    return (person > seen.max(axis=0)).sum()


@mistake("one range for the whole table", see=ABSURD)
def whole_table(seen: Floats, person: Floats) -> int:
    """Each feature has a range of its own. `axis=0` gives one result for each column."""
    return ((person < seen.min()) | (person > seen.max())).sum()


@mistake("the ends of the range counted as outside", see=ABSURD)
def ends_outside(seen: Floats, person: Floats) -> int:
    """A value equal to the smallest or the largest has been seen, so use < and >."""
    return ((person <= seen.min(axis=0)) | (person >= seen.max(axis=0))).sum()


@mistake("the groups the wrong way round", see=INDICATOR)
def gap_reversed(indicator: Floats, values: Floats) -> float:
    """Take the baseline's mean from the mean of the group marked 1."""
    return values[indicator == 0].mean() - values[indicator == 1].mean()


@mistake("compared with everyone, not with the rest", see=INDICATOR)
def gap_from_everyone(indicator: Floats, values: Floats) -> float:
    """The baseline is the rows marked 0. The overall mean includes the group itself."""
    return values[indicator == 1].mean() - values.mean()


PREDICTIONS = (no_intercept, signs_dropped, indicator_flipped, nobody_male, everybody_male)
PREDICT_ROWS = (no_intercept, intercept_repeated, whole_years)
GAIN = (quitting_costs, indicator_in_change)
NEW_LIFE = (gain_subtracted, gain_to_second)
MEN = (womens_equation, men_raised)
RECODING = (only_the_sign, only_the_intercept)
OFFSET = (rate_inverted, years_lost)
PORTIONS = (portions_from_nothing, portions_for_a_man)
ZERO = (zero_for_a_woman, zero_negated, zero_multiplied)
INDICATORS = (row_for_each_category, zero_for_yes, columns_sorted, part_of_a_word)
UNFAMILIAR = (above_only, whole_table, ends_outside, never_seen)
GAP = (gap_reversed, gap_from_everyone)
