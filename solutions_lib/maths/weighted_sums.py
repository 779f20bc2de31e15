"""Weighted sums of the rows of a table, in exact fractions."""

from collections.abc import Sequence

from quicktions import Fraction

from solutions_lib.maths.exact import fractions
from solutions_lib.maths.inputs import Column

Rows = Sequence[Column]


def item_costs(amounts: Column, prices: Column) -> list[Fraction]:
    if len(amounts) != len(prices):
        raise ValueError(f"{len(amounts)} amounts need as many prices, not {len(prices)}")
    return [a * p for a, p in zip(fractions(amounts), fractions(prices))]


def bills(baskets: Rows, prices: Column) -> list[Fraction]:
    """One weighted sum for each row."""
    return [sum(item_costs(basket, prices), Fraction()) for basket in baskets]
