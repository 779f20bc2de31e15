"""Known mistakes with bills, receipts and coefficients."""

from dataclasses import replace

import numpy as np

from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.maths.weighted_sums import Rows
from solutions_lib.mistakes import Mistake, mistake
from solutions_lib.shopping_bill import BREAD, CARROTS, MILK, POTATOES

BILL = "The bill is a model"
ARRAYS = "Arrays do the arithmetic"
MANY = "Many baskets at once"
RECEIPTS = "Prices from receipts"
READING = "Reading a coefficient"
FUNCTION = "Writing a function"


@mistake("amount and price added", see=BILL)
def added(amounts: Column, prices: Column) -> Floats:
    """Multiply each amount by its price. Do not add them."""
    return np.add(amounts, prices)


@mistake("the amounts left out", see=BILL)
def one_of_each(amounts: Column, prices: Column) -> Column:
    """A price is for one unit. Multiply it by the number of units in the basket."""
    return prices


@mistake("the mean in place of the total", see=BILL)
def mean_cost(costs: Column, _prices: Column) -> float:
    """The bill is the sum of the costs. Do not divide it."""
    return sum(costs) / len(costs)


@mistake("prices added in place of costs", see=BILL)
def prices_added(_costs: Column, prices: Column) -> float:
    """This is the bill for one unit of each item. Add your costs, which are amount × price."""
    return sum(prices)


@mistake("the last item left out", see=BILL)
def last_left_out(costs: Column, _prices: Column) -> float:
    """The bill includes every item. Check that you added all the costs."""
    return sum(costs[:-1])


@mistake("the totals multiplied", see=BILL)
def totals_multiplied(amounts: Column, prices: Column) -> float:
    """First multiply each amount by its own price or coefficient. Then add."""
    return sum(amounts) * sum(prices)


@mistake("features paired with the wrong coefficients", see=ARRAYS)
def wrong_order(amounts: Column, prices: Column) -> float:
    """Put both lists in the same order. Then each feature is multiplied by its own coefficient."""
    return float(np.dot(amounts, prices[::-1]))


@mistake("the change in place of the new bill", see=BILL)
def change_alone(bill: float, prices: Column, extra: float, _amounts: Column) -> float:
    """This is only the change in the bill. Add it to the old bill."""
    return extra * prices[POTATOES] - prices[MILK]


@mistake("the removed bottle added to the bill", see=BILL)
def put_back_added(bill: float, prices: Column, extra: float, _amounts: Column) -> float:
    """You removed one bottle, so subtract its price."""
    return bill + extra * prices[POTATOES] + prices[MILK]


@mistake("all the milk removed", see=BILL)
def all_milk_removed(bill: float, prices: Column, extra: float, amounts: Column) -> float:
    """You remove only one bottle. Subtract the price of one bottle."""
    return bill + extra * prices[POTATOES] - amounts[MILK] * prices[MILK]


@mistake("the price of bread used for milk", see=ARRAYS)
def bread_for_milk(bill: float, prices: Column, extra: float, _amounts: Column) -> float:
    """Milk is the third item. Positions start at 0, so its price is at position 2."""
    return bill + extra * prices[POTATOES] - prices[BREAD]


@mistake("the price of carrots used for milk", see=ARRAYS)
def carrots_for_milk(bill: float, prices: Column, extra: float, _amounts: Column) -> float:
    """Milk is the third item. Positions start at 0, so its price is at position 2."""
    return bill + extra * prices[POTATOES] - prices[CARROTS]


@mistake("the prices left out", see=MANY)
def items_counted(baskets: Rows, prices: Column) -> Floats:
    """The sum of a row is only the total amount. Multiply by the prices before you add."""
    return np.sum(baskets, axis=1)


@mistake("the totals multiplied", see=MANY)
def row_totals_multiplied(baskets: Rows, prices: Column) -> Floats:
    """In each row, first multiply each amount by its own price. Then add."""
    return np.sum(baskets, axis=1) * sum(prices)


@mistake("the money saved in place of the cost", see=ARRAYS)
def discounts(amounts: Floats, prices: Floats, percent_off: float) -> Floats:
    """This is the money that you save. Subtract it from the normal cost."""
    return amounts * prices * percent_off / 100


@mistake("the percentage subtracted as euros", see=ARRAYS)
def percent_as_euros(amounts: Floats, prices: Floats, percent_off: float) -> Floats:
    """25% off does not mean 25 euros off. Multiply each cost by the fraction that you pay."""
    return amounts * prices - percent_off


@mistake("the example's number in place of the argument", see=FUNCTION)
def fixed_percentage(amounts: Floats, prices: Floats, percent_off: float) -> Floats:
    """This always takes 25% off. Use the argument `percent_off`."""
    return amounts * prices * 0.75


@mistake("the bill in place of the costs", see=ARRAYS)
def sale_total(amounts: Floats, prices: Floats, percent_off: float) -> float:
    """Return one cost for each item. Use `*`, not `@`, and do not add the costs."""
    return float(amounts @ prices * (1 - percent_off / 100))


@mistake("shares of the amounts, not of the cost", see=BILL)
def amount_shares(amounts: Floats, prices: Floats) -> Floats:
    """A small amount of an expensive item can cost a lot. First find the cost of each item."""
    return amounts / amounts.sum()


@mistake("percentages in place of fractions", see=ARRAYS)
def percentages(amounts: Floats, prices: Floats) -> Floats:
    """The shares should add up to 1, not to 100."""
    return 100 * amounts * prices / (amounts @ prices)


@mistake("costs in place of shares", see=ARRAYS)
def costs_undivided(amounts: Floats, prices: Floats) -> Floats:
    """These are the costs in euros. Divide each one by the whole bill."""
    return amounts * prices


@mistake("the subtraction reversed", see=MANY)
def undercharges(baskets: Floats, prices: Floats, charged: Floats) -> Floats:
    """A customer who paid too much should get a positive number."""
    return baskets @ prices - charged


@mistake("all the baskets added into one bill", see=MANY)
def one_big_bill(baskets: Floats, prices: Floats, charged: Floats) -> Floats:
    """`.sum()` adds the whole table. You need one bill for each row."""
    return charged - (baskets * prices).sum()


def price_slips(item: int, first: int) -> tuple[Mistake, ...]:
    """For a receipt and the next, which differ in `item` alone."""

    @mistake("the difference not divided", see=RECEIPTS)
    def undivided(receipts: Rows, totals: Column) -> float:
        """The extra money paid for several extra units. Divide by that number of units."""
        return totals[first + 1] - totals[first]

    @mistake("a whole total used for one item", see=RECEIPTS)
    def whole_total(receipts: Rows, totals: Column) -> float:
        """A total pays for all the items. Subtract two receipts that differ in only this item."""
        return totals[first] / receipts[first][item]

    return undivided, whole_total


@mistake("the wrong two receipts compared", see=RECEIPTS)
def wrong_pair(receipts: Rows, totals: Column) -> float:
    """Receipts A and C differ in two items. Use two receipts that differ only in milk."""
    return (totals[2] - totals[0]) / (receipts[2][MILK] - receipts[0][MILK])


@mistake("the remainder not divided", see=RECEIPTS)
def all_the_carrots(receipts: Rows, totals: Column, potatoes: float, milk: float) -> float:
    """This is the cost of all the carrots on the receipt. Divide by the number of kg."""
    return totals[0] - receipts[0][POTATOES] * potatoes - receipts[0][MILK] * milk


@mistake("prices subtracted in place of costs", see=RECEIPTS)
def prices_taken_off(receipts: Rows, totals: Column, potatoes: float, milk: float) -> float:
    """Subtract amount × price for the potatoes. Do the same for the milk."""
    return (totals[0] - potatoes - milk) / receipts[0][CARROTS]


@mistake("the intercept counted in a change", see=READING)
def intercept_in_change(base: float, rate: float, more: float) -> float:
    """The intercept is the same before and after. So it is not part of the change."""
    return base + rate * more


@mistake("the intercept left out", see=READING)
def change_for_prediction(base: float, rate: float, spend: float) -> float:
    """This is only what the advertising adds. Add the intercept too."""
    return rate * spend


@mistake("milligrams used as grams", see=READING)
def milligrams_as_grams(resting: float, per_gram: float, milligrams: float) -> float:
    """The coefficient is for one gram. Divide the milligrams by 1000 first."""
    return resting + per_gram * milligrams


@mistake("the intercept left out", see=READING)
def rise_alone(resting: float, per_gram: float, milligrams: float) -> float:
    """This is only what the dose adds. Add the intercept too."""
    return per_gram * milligrams / 1000


@mistake("a decrease counted as an increase", see=READING)
def fall_as_rise(changes: Column, coefficients: Column) -> float:
    """Less of a feature is a negative change. Give that change a minus sign."""
    return float(np.dot(np.abs(changes), coefficients))


@mistake("the second house in place of the first", see=ARRAYS)
def second_house(rows: Rows, prices: Column) -> float:
    """Positions start at 0. So the first house is at position 0."""
    return float(np.dot(rows[1], prices))


def _on_first_row(known: Mistake) -> Mistake:
    return replace(known, calculate=lambda rows, prices: known.calculate(rows[0], prices))


@mistake("the comparison reversed", see=ARRAYS)
def count_too_low(rows: Floats, prices: Floats, actual: Floats) -> int:
    """Count the houses whose prediction is higher than the sale price, not lower."""
    return int((rows @ prices < actual).sum())


COSTS = (added, one_of_each)
TOTAL = (mean_cost, last_left_out, prices_added)
WEIGHTED_SUM = (totals_multiplied, wrong_order)
CHANGE = (change_alone, put_back_added, all_milk_removed, bread_for_milk, carrots_for_milk)
FIRST_HOUSE = (second_house, *map(_on_first_row, WEIGHTED_SUM))
BILLS = (items_counted, row_totals_multiplied)
SALE = (discounts, percent_as_euros, fixed_percentage, sale_total)
SHARES = (amount_shares, percentages, costs_undivided)
OVERCHARGES = (undercharges, one_big_bill)
LAST_PRICE = (all_the_carrots, prices_taken_off)
DOSE = (milligrams_as_grams, rise_alone)
