"""Ridge and lasso on paper, in exact fractions. Sxy and Sxx are sums over deviations."""

from fractions import Fraction

from solutions_lib.exact import fraction, fractions
from solutions_lib.line_by_hand import (
    Column,
    deviations,
    intercept_from_sums,
    sum_of_squares,
    total,
)
from solutions_lib.penalties import soft_threshold


def ridge_objective(sse: float, n: int, model: Column, alpha: float) -> Fraction:
    """SSE + α·Σw², for the model [intercept, w1, w2, …]."""
    return fraction(sse) + fraction(alpha) * sum_of_squares(model[1:])


def lasso_objective(sse: float, n: int, model: Column, alpha: float) -> Fraction:
    """SSE / (2n) + α·Σ|w|, for the model [intercept, w1, w2, …]."""
    return fraction(sse) / (2 * n) + fraction(alpha) * total([abs(w) for w in model[1:]])


def s_xy(x: Column, y: Column) -> Fraction:
    """Σ(x − x̄)(y − ȳ)."""
    return sum((a * b for a, b in zip(deviations(x), deviations(y), strict=True)), Fraction())


def s_xx(x: Column) -> Fraction:
    return s_xy(x, x)


def ridge_slope(sxy: float, sxx: float, alpha: float) -> Fraction:
    return fraction(sxy) / (fraction(sxx) + fraction(alpha))


def free_intercept(x: Column, y: Column, slope: float) -> Fraction:
    """With no penalty on the intercept, the line still passes through the means."""
    return intercept_from_sums(len(x), sum(x), sum(y), slope)


def lasso_slope(sxy: float, sxx: float, n: int, alpha: float) -> Fraction:
    """soft(Sxy / n, α) / (Sxx / n), with top and bottom multiplied by n."""
    pull, cut = fractions([sxy, alpha])
    return (pull - max(-n * cut, min(pull, n * cut))) / fraction(sxx)


def alpha_for_zero(sxy: float, n: int) -> Fraction:
    """The least alpha at which the lasso's slope is zero."""
    return abs(fraction(sxy)) / n


def thresholded(pulls: Column, alpha: float) -> list[float]:
    """The lasso's coefficients for uncorrelated, standardised features."""
    return [soft_threshold(z, alpha) for z in pulls]
