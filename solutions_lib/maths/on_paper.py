"""Sums and straight lines as they are worked on paper, in exact fractions."""

from fractions import Fraction

from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Column


def total(values: Column) -> Fraction:
    return sum(fractions(values), Fraction())


def sum_of_products(x: Column, y: Column) -> Fraction:
    return sum((a * b for a, b in zip(fractions(x), fractions(y), strict=True)), Fraction())


def sum_of_squares(x: Column) -> Fraction:
    return sum_of_products(x, x)


def slope_from_sums(n: int, sum_x: float, sum_y: float, sum_xy: float, sum_xx: float) -> Fraction:
    """(nΣxy − ΣxΣy) / (nΣx² − (Σx)²)."""
    x, y, xy, xx = fractions([sum_x, sum_y, sum_xy, sum_xx])
    return (n * xy - x * y) / (n * xx - x * x)


def intercept_from_sums(n: int, sum_x: float, sum_y: float, slope: float) -> Fraction:
    """The intercept that puts the line through the means: (Σy − slope·Σx) / n."""
    return (fraction(sum_y) - fraction(slope) * fraction(sum_x)) / n


def predict(intercept: float, slope: float, x: float) -> Fraction:
    return fraction(intercept) + fraction(slope) * fraction(x)


def deviations(values: Column) -> list[Fraction]:
    mean = total(values) / len(values)
    return [value - mean for value in fractions(values)]


def show_total(values: Column) -> str:
    return " + ".join(f"{value:g}" for value in values)


def show_products(x: Column, y: Column) -> str:
    return " + ".join(f"{a:g} × {b:g}" for a, b in zip(x, y))


def show_squares(x: Column) -> str:
    return show_products(x, x)
