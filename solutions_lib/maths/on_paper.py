"""Sums and straight lines as they are worked on paper, in exact fractions."""

from collections.abc import Iterable

from quicktions import Fraction

from lessonkit.display import brief
from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Column

MAX_TERMS = 12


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


def term(value: float | Fraction) -> str:
    """A number as it is written inside a calculation: in brackets if it is negative."""
    text = brief(float(value))
    return f"(−{text[1:]})" if text.startswith("-") else text


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def added(terms: Iterable[str]) -> str:
    """A sum written out. Only the start of a long one is shown."""
    listed = list(terms)
    return " + ".join(listed if len(listed) <= MAX_TERMS else [*listed[:3], "…"])


def show_total(values: Column) -> str:
    return added(map(term, values))


def show_products(x: Column, y: Column) -> str:
    return added(f"{term(a)} × {term(b)}" for a, b in zip(x, y))


def show_squares(x: Column) -> str:
    return added(f"{term(value)}²" for value in x)


def show_differences(x: Column, y: Column) -> str:
    return bullets(f"{term(a)} − {term(b)}" for a, b in zip(x, y))


def show_prediction(intercept: float, slope: float, x: float) -> str:
    return f"{term(intercept)} + {term(slope)} × {term(x)}"


def show_slope(n: int, sum_x: float, sum_y: float, sum_xy: float, sum_xx: float) -> str:
    x, y, xy, xx = map(term, (sum_x, sum_y, sum_xy, sum_xx))
    top, bottom = term(n * sum_xy - sum_x * sum_y), term(n * sum_xx - sum_x**2)
    return f"({n} × {xy} − {x} × {y}) / ({n} × {xx} − {x}²) = {top} / {bottom}"


def show_intercept(n: int, sum_x: float, sum_y: float, slope: float) -> str:
    return f"({term(sum_y)} − {term(slope)} × {term(sum_x)}) / {n}"


def show_mean(values: Column) -> str:
    return f"({show_total(values)}) / {len(values)} = {term(sum(values))} / {len(values)}"


def show_deviations(values: Column) -> str:
    mean = term(total(values) / len(values))
    listed = ", ".join(map(term, deviations(values)))
    return f"The mean is {show_mean(values)} = {mean}. Subtract it from each value: {listed}."


def show_variance(values: Column) -> str:
    squares = show_mse([float(each) for each in deviations(values)])
    return f"{show_deviations(values)} The variance is {squares}."


def show_mae(errors: Column) -> str:
    return f"Remove the signs, and take the mean: {show_mean([abs(each) for each in errors])}"


def show_mse(errors: Column) -> str:
    n = len(errors)
    return f"({show_squares(errors)}) / {n} = {term(sum_of_squares(errors))} / {n}"


def show_rmse(errors: Column) -> str:
    mse = term(sum_of_squares(errors) / len(errors))
    return f"The MSE is {show_mse(errors)} = {mse}. The RMSE is √{mse}."
