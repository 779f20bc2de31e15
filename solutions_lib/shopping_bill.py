"""A bill as a weighted sum, and its prices recovered from receipts, in exact fractions."""

from collections.abc import Callable

from quicktions import Fraction

from solutions_lib.maths.exact import fraction, fractions, solve
from solutions_lib.maths.inputs import Column
from solutions_lib.maths.on_paper import bullets, show_products, sum_of_products, term
from solutions_lib.maths.weighted_sums import Rows, bills, item_costs

POTATOES, CARROTS, MILK, BREAD = range(4)


def sale_costs(amounts: Column, prices: Column, percent_off: float) -> list[Fraction]:
    return [cost * (100 - fraction(percent_off)) / 100 for cost in item_costs(amounts, prices)]


def item_shares(amounts: Column, prices: Column) -> list[Fraction]:
    """Each item's cost as a fraction of the bill."""
    costs = item_costs(amounts, prices)
    if not (bill := sum(costs)):
        raise ValueError("a bill of zero has no shares")
    return [cost / bill for cost in costs]


def overcharges(baskets: Rows, prices: Column, charged: Column) -> list[Fraction]:
    """What each basket was charged, less its true bill."""
    return [a - b for a, b in zip(fractions(charged), bills(baskets, prices), strict=True)]


def changed_bill(
    bill: float, prices: Column, extra_potatoes: float, _amounts: Column = ()
) -> Fraction:
    """The bill with more potatoes and one bottle of milk fewer."""
    change = sum_of_products([extra_potatoes, -1], [prices[POTATOES], prices[MILK]])
    return fraction(bill) + change


def recover_prices(receipts: Rows, totals: Column) -> list[Fraction]:
    """The one price list that gives these totals, from as many receipts as items."""
    if len(totals) != len(receipts) or any(len(row) != len(receipts) for row in receipts):
        raise ValueError("there must be one receipt and one total for each item")
    return solve([fractions(row) for row in receipts], fractions(totals))


def price_of(item: int) -> Callable[[Rows, Column], Fraction]:
    return lambda receipts, totals: recover_prices(receipts, totals)[item]


def carrots_from(receipt: int) -> Callable[[Rows, Column, float, float], Fraction]:
    """The price of carrots from one receipt. After a slip, each receipt gives a different one."""

    def price(receipts: Rows, totals: Column, potatoes: float, milk: float) -> Fraction:
        row = receipts[receipt]
        rest = sum_of_products(row, [potatoes, 0, milk])
        return (fraction(totals[receipt]) - rest) / fraction(row[CARROTS])

    return price


def count_too_high(rows: Rows, prices: Column, actual: Column) -> int:
    return sum(gap < 0 for gap in overcharges(rows, prices, actual))


def blood_pressure(resting: float, per_gram: float, milligrams: float) -> Fraction:
    return fraction(resting) + fraction(per_gram) * fraction(milligrams) / 1000


def show_costs(amounts: Column, prices: Column) -> str:
    return bullets(show_products([amount], [price]) for amount, price in zip(amounts, prices))


def show_bills(baskets: Rows, prices: Column) -> str:
    return bullets(show_products(basket, prices) for basket in baskets)


def show_difference(item: int, first: int) -> Callable[[Rows, Column], str]:
    """The working for a receipt and the next, which differ in `item` alone."""

    def working(receipts: Rows, totals: Column) -> str:
        before, after = receipts[first][item], receipts[first + 1][item]
        return (
            f"Receipts {'ABC'[first]} and {'ABC'[first + 1]} differ only in this item. "
            "Divide the difference in the totals by the difference in the amounts: "
            f"({totals[first + 1]:g} − {totals[first]:g}) / ({after:g} − {before:g})"
        )

    return working


def show_changed_bill(bill: float, prices: Column, extra: float, _amounts: Column) -> str:
    return (
        "Add the extra potatoes to the bill, and subtract one bottle of milk: "
        f"{bill:g} + {extra:g} × {prices[POTATOES]:g} − {prices[MILK]:g}"
    )


def show_carrots(receipts: Rows, totals: Column, potatoes: float, milk: float) -> str:
    row = receipts[0]
    return (
        "Subtract the potatoes and the milk from the total of receipt A. "
        f"Then divide by its kg of carrots: ({totals[0]:g} − {row[POTATOES]:g} × {potatoes:g} "
        f"− {row[MILK]:g} × {milk:g}) / {row[CARROTS]:g}"
    )


def show_too_high(rows: Rows, prices: Column, actual: Column) -> str:
    first = bullets(
        f"{show_products(row, prices)} = {term(bill)}. This is "
        f"{'higher' if bill > price else 'not higher'} than {term(price)}."
        for row, bill, price in zip(rows, bills(rows[:3], prices), actual)
    )
    return f"Compare each prediction with its sale price.\n\n{first}\n\nCount the higher ones."
