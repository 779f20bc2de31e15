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
EXTRAPOLATION = "Extrapolation"
# In the second penguin model that the assignment prints.
GENTOO_COEFFICIENT = 2244


@mistake("the intercept left out", see=INTERCEPT)
def no_intercept(rows: Floats, intercept: float, coefficients: Floats) -> Floats:
    """A prediction is the intercept plus the terms. Add the intercept."""
    return np.dot(rows, coefficients)


@mistake("the minus signs dropped", see=FOUR)
def signs_dropped(rows: Floats, intercept: float, coefficients: Floats) -> Floats:
    """Keep the minus signs. A negative coefficient removes years."""
    return intercept + np.dot(rows, np.abs(coefficients))


@mistake("the indicator reversed", see=INDICATOR)
def indicator_flipped(rows: Rows, intercept: float, coefficients: Column) -> Floats:
    """`male` is 1 for a man and 0 for a woman. So only men get this term."""
    return intercept + np.dot([[1 - male, *rest] for male, *rest in rows], coefficients)


@mistake("the indicator's term left out", see=INDICATOR)
def nobody_male(rows: Rows, intercept: float, coefficients: Column) -> Floats:
    """A man has male = 1. So add the coefficient of `male` to his prediction."""
    return intercept + np.dot([[0, *rest] for _, *rest in rows], coefficients)


@mistake("the indicator's term given to everyone", see=INDICATOR)
def everybody_male(rows: Rows, intercept: float, coefficients: Column) -> Floats:
    """A woman has male = 0. So this term is 0 for her."""
    return intercept + np.dot([[1, *rest] for _, *rest in rows], coefficients)


@mistake("the decimals cut off", see=FOUR)
def whole_years(rows: Floats, intercept: float, coefficients: Floats) -> Floats:
    """`int` removes the decimals. They are also lost if you store a result in an array of
    integers.
    """
    return np.trunc(intercept + np.dot(rows, coefficients))


@mistake("the intercept added to every term", see=INTERCEPT)
def intercept_repeated(rows: Floats, intercept: float, coefficients: Floats) -> Floats:
    """First add the terms of a row. Then add the intercept once."""
    return (intercept + rows * coefficients).sum(axis=1)


@mistake("fewer cigarettes counted as a loss", see=FIXED)
def quitting_costs(coefficients: Column, fewer: float, more: float) -> float:
    """The change is negative, and the coefficient is negative. So their product is positive."""
    return coefficients[CIGARETTES] * fewer + coefficients[VEGETABLES] * more


@mistake("the indicator counted in a change", see=FIXED)
def indicator_in_change(coefficients: Column, fewer: float, more: float) -> float:
    """He is a man before and after. So this term is not part of the change."""
    return float(np.dot(coefficients, [1, -fewer, more]))


@mistake("old − new in place of new − old", see=FIXED)
def change_reversed(before: Floats, after: Floats, coefficients: Floats) -> float:
    """A change is the new value minus the old value."""
    return float((before - after) @ coefficients)


@mistake("the terms not added", see=FIXED)
def changes_not_added(before: Floats, after: Floats, coefficients: Floats) -> Floats:
    """This is one change for each feature. Add them to get one number."""
    return (after - before) * coefficients


@mistake("the new features in place of the changes", see=FIXED)
def new_features_alone(before: Floats, after: Floats, coefficients: Floats) -> float:
    """Multiply each coefficient by the change in its feature. Subtract `before` first."""
    return float(after @ coefficients)


@mistake("the gain subtracted", see=FIXED)
def gain_subtracted(predictions: Column, gain: float, _intercept: float) -> float:
    """Add the extra years to his old prediction."""
    return predictions[0] - gain


@mistake("the gain added to the wrong person", see=FIXED)
def gain_to_second(predictions: Column, gain: float, _intercept: float) -> float:
    """Person A is first in the list. In Python, the first position is 0."""
    return predictions[1] + gain


@mistake("the gain added to the intercept", see=FIXED)
def gain_to_intercept(_predictions: Column, gain: float, intercept: float) -> float:
    """Add the change to person A's old prediction. The intercept is not his prediction."""
    return intercept + gain


@mistake("the indicator's term dropped", see=TWO)
def womens_equation(intercept: float, coefficients: Column) -> list[float]:
    """Put male = 1 into the model. Then add that term to the intercept."""
    return [intercept, *coefficients[1:]]


@mistake("the indicator's sign lost", see=TWO)
def men_raised(intercept: float, coefficients: Column) -> list[float]:
    """The coefficient of `male` is negative. So the intercept is lower for men than for women."""
    return [intercept - coefficients[MALE], *coefficients[1:]]


@mistake("the old intercept kept", see=TWO)
def only_the_sign(intercept: float, coefficients: Column, men: Column) -> list[float]:
    """Men are now the reference category. So use the men's intercept."""
    return [intercept, -coefficients[MALE]]


@mistake("the old sign kept", see=TWO)
def only_the_intercept(intercept: float, coefficients: Column, men: Column) -> list[float]:
    """Women have higher predictions than men. So the coefficient of `female` is positive."""
    return [men[0], coefficients[MALE]]


@mistake("the two coefficients swapped", see=TRADE)
def rate_inverted(coefficients: Column, cigarettes: float) -> float:
    """First find the years that the cigarettes remove. Then divide by the years that one
    portion adds.
    """
    return -cigarettes * coefficients[VEGETABLES] / coefficients[CIGARETTES]


@mistake("years in place of portions", see=TRADE)
def years_lost(coefficients: Column, cigarettes: float) -> float:
    """This is the number of years removed. Divide it by the years that one portion adds."""
    return -cigarettes * coefficients[CIGARETTES]


@mistake("the intercept left out", see=EXTRAPOLATION)
def portions_from_nothing(target: float, intercept: float, coefficients: Column) -> float:
    """Her prediction starts at the intercept. The vegetables add only the rest."""
    return target / coefficients[VEGETABLES]


@mistake("the men's intercept used for a woman", see=TWO)
def portions_for_a_man(target: float, intercept: float, coefficients: Column) -> float:
    """She has male = 0. So start from the intercept of the original model."""
    return (target - intercept - coefficients[MALE]) / coefficients[VEGETABLES]


@mistake("the brackets left out", see=EXTRAPOLATION)
def portions_without_brackets(target: float, intercept: float, coefficients: Column) -> float:
    """Python divides before it subtracts. Put brackets around the subtraction."""
    return target - intercept / coefficients[VEGETABLES]


@mistake("the women's intercept used for a man", see=TWO)
def zero_for_a_woman(equation: Column, intercept: float) -> float:
    """He has male = 1. So start from the intercept of the men's equation."""
    return -intercept / equation[CIGARETTES]


@mistake("a sign lost", see=EXTRAPOLATION)
def zero_negated(equation: Column, intercept: float) -> float:
    """He needs a negative change, and the coefficient is negative. Dividing gives a positive
    number.
    """
    return equation[0] / equation[CIGARETTES]


@mistake("multiplied in place of divided", see=EXTRAPOLATION)
def zero_multiplied(equation: Column, intercept: float) -> float:
    """Divide his starting years by the years that one cigarette removes."""
    return -equation[0] * equation[CIGARETTES]


@mistake("rows and columns swapped", see=INDICATOR)
def row_for_each_category(labels: Sequence[str], categories: Sequence[str]) -> list[list[int]]:
    """The table needs one row for each label. `.T` swaps the rows and columns of an array."""
    return [[int(label == category) for label in labels] for category in categories]


@mistake("0 and 1 swapped", see=INDICATOR)
def zero_for_yes(labels: Sequence[str], categories: Sequence[str]) -> list[list[int]]:
    """The value is 1 if the label equals the category of that column."""
    return [[int(label != category) for category in categories] for label in labels]


@mistake("the columns put in alphabetical order", see=INDICATOR)
def columns_sorted(labels: Sequence[str], categories: Sequence[str]) -> list[list[int]]:
    """Keep the order of `categories`. Each column must match its own coefficient."""
    return [[int(label == category) for category in sorted(categories)] for label in labels]


@mistake("`in` in place of `==`", see=INDICATOR)
def part_of_a_word(labels: Sequence[str], categories: Sequence[str]) -> list[list[int]]:
    """`in` looks for one word inside another, so it finds "male" in "female". Use `==`."""
    return [[int(category in label) for category in categories] for label in labels]


@mistake("every new value counted", see=EXTRAPOLATION)
def never_seen(seen: Floats, person: Floats) -> int:
    """Do not count a value that is between the smallest and the largest, even if no row has
    that value.
    """
    return (person != seen).all(axis=0).sum()


@mistake("only large values checked", see=EXTRAPOLATION)
def above_only(seen: Floats, person: Floats) -> int:
    """Also count a value that is below the smallest value in its column."""
    return (person > seen.max(axis=0)).sum()


@mistake("one range for the whole table", see=EXTRAPOLATION)
def whole_table(seen: Floats, person: Floats) -> int:
    """Each feature has its own range. Use `axis=0` to get one result for each column."""
    return ((person < seen.min()) | (person > seen.max())).sum()


@mistake("the ends of the range counted as outside", see=EXTRAPOLATION)
def ends_outside(seen: Floats, person: Floats) -> int:
    """Do not count a value that equals the smallest or the largest. Use `<` and `>`."""
    return ((person <= seen.min(axis=0)) | (person >= seen.max(axis=0))).sum()


@mistake("the groups swapped", see=INDICATOR)
def gap_reversed(indicator: Floats, values: Floats) -> float:
    """Start with the mean of the group with 1. Subtract the mean of the group with 0."""
    return values[indicator == 0].mean() - values[indicator == 1].mean()


@mistake("compared with everyone, not with the rest", see=INDICATOR)
def gap_from_everyone(indicator: Floats, values: Floats) -> float:
    """Subtract the mean of the rows with 0. The mean of all the rows includes both groups."""
    return values[indicator == 1].mean() - values.mean()


@mistake("a coefficient in place of the difference of the means", see="Association is not cause")
def coefficient_for_gap(_indicator: Floats, _values: Floats) -> float:
    """This coefficient compares birds with the same depth. Calculate the two means instead."""
    return GENTOO_COEFFICIENT


PREDICTIONS = (no_intercept, signs_dropped, indicator_flipped, nobody_male, everybody_male)
PREDICT_ROWS = (no_intercept, intercept_repeated, whole_years)
CHANGE = (change_reversed, changes_not_added, new_features_alone)
GAIN = (quitting_costs, indicator_in_change)
NEW_LIFE = (gain_subtracted, gain_to_second, gain_to_intercept)
MEN = (womens_equation, men_raised)
RECODING = (only_the_sign, only_the_intercept)
OFFSET = (rate_inverted, years_lost)
PORTIONS = (portions_from_nothing, portions_for_a_man, portions_without_brackets)
ZERO = (zero_for_a_woman, zero_negated, zero_multiplied)
INDICATORS = (row_for_each_category, zero_for_yes, columns_sorted, part_of_a_word)
UNFAMILIAR = (above_only, whole_table, ends_outside, never_seen)
GAP = (gap_reversed, gap_from_everyone)
