"""Known mistakes with bills, receipts and coefficients."""

import numpy as np

from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.maths.weighted_sums import Rows
from solutions_lib.mistakes import Mistake, mistake
from solutions_lib.shopping_bill import CARROTS, MILK, POTATOES

BILL = "The bill is a model"
ARRAYS = "Arrays do the arithmetic"
MANY = "Many baskets at once"
RECEIPTS = "Prices from receipts"
READING = "Reading a coefficient"


@mistake("amount and price added", see=BILL)
def added(amounts: Column, prices: Column) -> Floats:
    """Each kilo or bottle costs the price once, so multiply."""
    return np.add(amounts, prices)


@mistake("the amounts left out", see=BILL)
def one_of_each(amounts: Column, prices: Column) -> Column:
    """A price is for one unit. Multiply it by how many units are in the basket."""
    return prices


@mistake("the mean in place of the total", see=BILL)
def mean_cost(costs: Column) -> float:
    """The till adds the costs up, and does not divide."""
    return sum(costs) / len(costs)


@mistake("the last item left out", see=BILL)
def last_left_out(costs: Column) -> float:
    """Every item in the basket is on the bill. Count your terms."""
    return sum(costs[:-1])


@mistake("the totals multiplied", see=BILL)
def totals_multiplied(amounts: Column, prices: Column) -> float:
    """Multiply each amount by its own price or coefficient first, and add afterwards."""
    return sum(amounts) * sum(prices)


@mistake("features paired with the wrong coefficients", see=ARRAYS)
def wrong_order(amounts: Column, prices: Column) -> float:
    """The two lists must be in the same order, so that each feature meets its own coefficient."""
    return float(np.dot(amounts, prices[::-1]))


@mistake("the change in place of the new bill", see=BILL)
def change_alone(bill: float, prices: Column, extra: float) -> float:
    """That is how much the bill moves. Add it to the bill that you had."""
    return extra * prices[POTATOES] - prices[MILK]


@mistake("charged for the bottle put back", see=BILL)
def put_back_added(bill: float, prices: Column, extra: float) -> float:
    """One bottle fewer takes its price off the bill."""
    return bill + extra * prices[POTATOES] + prices[MILK]


@mistake("the prices left out", see=MANY)
def items_counted(baskets: Rows, prices: Column) -> Floats:
    """Adding along a row only counts what is in the basket. Multiply by the prices first."""
    return np.sum(baskets, axis=1)


@mistake("the totals multiplied", see=MANY)
def row_totals_multiplied(baskets: Rows, prices: Column) -> Floats:
    """In each row, multiply every amount by its own price, and add afterwards."""
    return np.sum(baskets, axis=1) * sum(prices)


@mistake("shares of the amounts, not of the cost", see=BILL)
def amount_shares(amounts: Floats, prices: Floats) -> Floats:
    """A small, dear item can be most of a bill. Work out each item's cost first."""
    return amounts / amounts.sum()


@mistake("percentages in place of fractions", see=ARRAYS)
def percentages(amounts: Floats, prices: Floats) -> Floats:
    """The shares should add up to 1, not to 100."""
    return 100 * amounts * prices / (amounts @ prices)


@mistake("costs in place of shares", see=ARRAYS)
def costs_undivided(amounts: Floats, prices: Floats) -> Floats:
    """Those are in euros. Divide each by the whole bill."""
    return amounts * prices


@mistake("the subtraction reversed", see=MANY)
def undercharges(baskets: Floats, prices: Floats, charged: Floats) -> Floats:
    """A customer who paid too much should get a positive number."""
    return baskets @ prices - charged


@mistake("all the baskets added into one bill", see=MANY)
def one_big_bill(baskets: Floats, prices: Floats, charged: Floats) -> Floats:
    """`.sum()` adds up the whole table. Each row needs a bill of its own."""
    return charged - (baskets * prices).sum()


def price_slips(item: int, first: int) -> tuple[Mistake, Mistake]:
    """For a receipt and the next, which differ in `item` alone."""

    @mistake("the difference not divided", see=RECEIPTS)
    def undivided(receipts: Rows, totals: Column) -> float:
        """The extra money paid for several extra units. A price is for one."""
        return totals[first + 1] - totals[first]

    @mistake("a whole total put down to one item", see=RECEIPTS)
    def whole_total(receipts: Rows, totals: Column) -> float:
        """A total pays for everything in its basket. Compare two receipts, so the rest cancels."""
        return totals[first] / receipts[first][item]

    return undivided, whole_total


@mistake("the remainder not divided", see=RECEIPTS)
def all_the_carrots(receipts: Rows, totals: Column, potatoes: float, milk: float) -> float:
    """What is left paid for all the carrots on that receipt. A price is for one kilo."""
    return totals[0] - receipts[0][POTATOES] * potatoes - receipts[0][MILK] * milk


@mistake("prices taken off in place of costs", see=RECEIPTS)
def prices_taken_off(receipts: Rows, totals: Column, potatoes: float, milk: float) -> float:
    """Take off amount × price for the potatoes, and the same for the milk."""
    return (totals[0] - potatoes - milk) / receipts[0][CARROTS]


@mistake("the intercept counted in a change", see=READING)
def intercept_in_change(base: float, rate: float, more: float) -> float:
    """The intercept is there before and after, so it is no part of the difference."""
    return base + rate * more


@mistake("the intercept left out", see=READING)
def change_for_prediction(base: float, rate: float, spend: float) -> float:
    """That is what the advertising adds. The prediction starts from the intercept."""
    return rate * spend


@mistake("milligrams used as grams", see=READING)
def milligrams_as_grams(resting: float, per_gram: float, milligrams: float) -> float:
    """The coefficient is for a whole gram, which is 1000 milligrams."""
    return resting + per_gram * milligrams


@mistake("the intercept left out", see=READING)
def rise_alone(resting: float, per_gram: float, milligrams: float) -> float:
    """That is what the dose adds. The prediction starts from the intercept."""
    return per_gram * milligrams / 1000


@mistake("a fall counted as a rise", see=READING)
def fall_as_rise(changes: Column, coefficients: Column) -> float:
    """Less of a feature is a negative change, so its term is subtracted."""
    return float(np.dot(np.abs(changes), coefficients))


@mistake("the comparison reversed", see=ARRAYS)
def count_too_low(rows: Floats, prices: Floats, actual: Floats) -> int:
    """Count the houses whose prediction is above the sale price, not below it."""
    return int((rows @ prices < actual).sum())


COSTS = (added, one_of_each)
TOTAL = (mean_cost, last_left_out)
WEIGHTED_SUM = (totals_multiplied, wrong_order)
CHANGE = (change_alone, put_back_added)
BILLS = (items_counted, row_totals_multiplied)
SHARES = (amount_shares, percentages, costs_undivided)
OVERCHARGES = (undercharges, one_big_bill)
LAST_PRICE = (all_the_carrots, prices_taken_off)
DOSE = (milligrams_as_grams, rise_alone)
