"""The steps by which a least-squares line is worked on paper, in exact fractions."""

from collections.abc import Callable

from quicktions import Fraction

from lessonkit.compare import rounded
from solutions_lib.maths import on_paper
from solutions_lib.maths.exact import fraction, fractions, solve
from solutions_lib.maths.inputs import Column
from solutions_lib.maths.on_paper import predict, sum_of_products, sum_of_squares, term, total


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


def best_intercept(x: Column, y: Column, slope: float) -> Fraction:
    """The intercept that puts a line of this slope through the means."""
    return (total(y) - fraction(slope) * total(x)) / len(x)


def sse_gradient(x: Column, y: Column, intercept: float, slope: float) -> list[Fraction]:
    """The derivatives of the sum of squared errors, with respect to the intercept and the slope."""
    errors = [predict(intercept, slope, a) - fraction(b) for a, b in zip(x, y, strict=True)]
    return [
        2 * sum(errors, Fraction()),
        2 * sum((e * fraction(a) for e, a in zip(errors, x)), Fraction()),
    ]


def show_deviations(values: Column) -> str:
    mean = sum(values) / len(values)
    return (
        f"The mean is {on_paper.show_mean(values)} = {term(mean)}. Subtract it from each value."
        f"\n\n{on_paper.show_differences(values, [mean] * len(values))}"
    )


def show_deviation_slope(dx: Column, dy: Column) -> str:
    top, bottom = term(sum_of_products(dx, dy)), term(sum_of_squares(dx))
    return on_paper.bullets(
        [
            f"The sum of the products: {on_paper.show_products(dx, dy)} = {top}",
            f"The sum of the squared deviations of x: {on_paper.show_squares(dx)} = {bottom}",
            f"The slope: {top} / {bottom}",
        ]
    )


def show_intercept_equation(x: Column, y: Column) -> str:
    sums = [f"n = {len(x)}", f"Σx = {on_paper.show_total(x)}", f"Σy = {on_paper.show_total(y)}"]
    return f"The equation is n × b₀ + Σx × b₁ = Σy.\n\n{on_paper.bullets(sums)}"


def show_slope_equation(x: Column, y: Column) -> str:
    sums = [
        f"Σx = {on_paper.show_total(x)}",
        f"Σx² = {on_paper.show_squares(x)}",
        f"Σxy = {on_paper.show_products(x, y)}",
    ]
    return f"The equation is Σx × b₀ + Σx² × b₁ = Σxy.\n\n{on_paper.bullets(sums)}"


def show_line(x: Column, y: Column) -> str:
    n, sums = len(x), (total(x), total(y), sum_of_products(x, y), sum_of_squares(x))
    sum_x, sum_y, sum_xy, sum_xx = map(term, sums)
    return on_paper.bullets(
        [
            f"n = {n}, Σx = {sum_x}, Σy = {sum_y}, Σxy = {sum_xy} and Σx² = {sum_xx}",
            f"The slope: {on_paper.show_slope(n, *map(float, sums))}",
            f"The intercept, from the unrounded slope: ({sum_y} − slope × {sum_x}) / {n}",
        ]
    )


def show_elimination(first: Column, second: Column) -> str:
    (p, q, r), (s, t, u) = first, second
    left, right = term(p * t - s * q), term(p * u - s * r)
    return on_paper.bullets(
        [
            f"The first equation × {s:g}: {s * p:g} b₀ + {s * q:g} b₁ = {s * r:g}",
            f"The second equation × {p:g}: {p * s:g} b₀ + {p * t:g} b₁ = {p * u:g}",
            f"Subtract: {left} b₁ = {right}. So the slope is b₁ = {right} / {left}.",
            f"From the first equation, the intercept is b₀ = ({r:g} − {q:g} × b₁) / {p:g}.",
        ]
    )


def eliminate_rounding(places: int, into: int) -> Callable[[Column, Column], list[float]]:
    """Elimination as it goes when the slope is rounded, and put back into equation 0 or 1."""

    def solution(first: Column, second: Column) -> list[float]:
        slope = rounded(float(eliminate(first, second)[1]), places)
        p, q, r = (first, second)[into]
        return [(r - q * slope) / p, slope]

    return solution


ELIMINATION_ROUTES = [eliminate_rounding(places, into) for places in (2, 3, 4) for into in (0, 1)]
