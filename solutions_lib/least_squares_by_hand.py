"""The steps by which a least-squares line is worked on paper, in exact fractions."""

from collections.abc import Callable
from fractions import Fraction

from lessonkit.compare import rounded
from solutions_lib.maths.exact import fraction, fractions, solve
from solutions_lib.maths.inputs import Column
from solutions_lib.maths.on_paper import predict, sum_of_products, sum_of_squares, total


def slope_from_deviations(dx: Column, dy: Column) -> Fraction:
    return sum_of_products(dx, dy) / sum_of_squares(dx)


def intercept_equation(x: Column, y: Column) -> list[Fraction]:
    """[n, Σx, Σy], from setting the derivative with respect to the intercept to zero."""
    return [Fraction(len(x)), total(x), total(y)]


def slope_equation(x: Column, y: Column) -> list[Fraction]:
    """[Σx, Σx², Σxy], from setting the derivative with respect to the slope to zero."""
    return [total(x), sum_of_squares(x), sum_of_products(x, y)]


def eliminate(first: Column, second: Column) -> list[Fraction]:
    """[intercept, slope] from two equations, each [p, q, r] for p·intercept + q·slope = r."""
    rows = fractions(first), fractions(second)
    return solve([row[:2] for row in rows], [row[2] for row in rows])


def sse_gradient(x: Column, y: Column, intercept: float, slope: float) -> list[Fraction]:
    """The derivatives of the sum of squared errors, with respect to the intercept and the slope."""
    errors = [predict(intercept, slope, a) - fraction(b) for a, b in zip(x, y, strict=True)]
    return [
        2 * sum(errors, Fraction()),
        2 * sum((e * fraction(a) for e, a in zip(errors, x)), Fraction()),
    ]


def show_elimination(first: Column, second: Column) -> str:
    (p, q, r), (s, t, u) = first, second
    return (
        f"Take {s:g} × the first equation from {p:g} × the second: "
        f"{p * t - s * q:g} × slope = {p * u - s * r:g}. "
        f"Then the first gives intercept = ({r:g} − {q:g} × slope) / {p:g}."
    )


def eliminate_rounding(places: int, into: int) -> Callable[[Column, Column], list[float]]:
    """Elimination as it goes when the slope is rounded, and put back into equation 0 or 1."""

    def solution(first: Column, second: Column) -> list[float]:
        slope = rounded(float(eliminate(first, second)[1]), places)
        p, q, r = (first, second)[into]
        return [(r - q * slope) / p, slope]

    return solution


ELIMINATION_ROUTES = [eliminate_rounding(places, into) for places in (2, 3, 4) for into in (0, 1)]
