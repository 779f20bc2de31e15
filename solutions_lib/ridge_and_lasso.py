"""Ridge and lasso with a free intercept, on scikit-learn's objectives.

Ridge minimises SSE + α·Σw², and the lasso SSE / (2n) + α·Σ|w|.
Sxy and Sxx are sums over deviations.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from quicktions import Fraction

from lessonkit.display import brief
from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Column, Floats, finite, paired
from solutions_lib.maths.on_paper import (
    bullets,
    deviations,
    intercept_from_sums,
    show_mean,
    show_products,
    show_squares,
    show_total,
    sum_of_squares,
    term,
    total,
)
from solutions_lib.maths.ridge import checked_alpha, ridge_model
from solutions_lib.maths.scaling import standardise
from solutions_lib.maths.validation import kfold_mses

MAX_SWEEPS = 100_000
# The lasso has settled when no update moves the predictions by more than this share of y's spread.
SETTLED = 1e-12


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


def soft_threshold(z: float, alpha: float) -> float:
    """Move z towards zero by alpha, and stop at zero."""
    return math.copysign(abs(z) - alpha, z) if abs(z) > checked_alpha(alpha) else 0.0


def lasso_sweep(table: ArrayLike, y: ArrayLike, w: ArrayLike, alpha: float) -> Floats:
    """Update each coefficient once, first to last, for a centred table and a centred y."""
    table, y = paired(table, y, dimensions=2)
    w = finite(w, "w")
    if len(w) != table.shape[1]:
        raise ValueError(f"the table has {table.shape[1]} column(s), but w has {len(w)} value(s)")
    return _sweep(table.T @ table / len(y), table.T @ y / len(y), w, alpha)


def fit_lasso(table: ArrayLike, y: ArrayLike, alpha: float) -> tuple[float, Floats]:
    """Return the lasso's (intercept, coefficients), by coordinate descent from zero."""
    table, y = paired(table, y, dimensions=2)
    means = table.mean(axis=0)
    # A constant column's deviations can round to a little away from zero.
    centred = (table - means) * (np.ptp(table, axis=0) > 0)
    gram, pulls = centred.T @ centred / len(y), centred.T @ (y - y.mean()) / len(y)
    spreads, small = np.sqrt(np.diag(gram)), SETTLED * y.std()
    w = np.zeros(len(means))
    for _ in range(MAX_SWEEPS):
        before, w = w, _sweep(gram, pulls, w, alpha)
        if (np.abs(w - before) * spreads <= small).all():
            return float(y.mean() - means @ w), w
    raise ValueError(f"the lasso has not settled after {MAX_SWEEPS} sweeps: try a larger alpha")


def lasso_keeps(table: ArrayLike, y: ArrayLike, alpha: float, names: Sequence[str]) -> list[str]:
    """The names of the columns whose lasso coefficient is not zero."""
    return [name for name, w in zip(names, fit_lasso(table, y, alpha)[1], strict=True) if w]


def lasso_keeps_scaled(
    table: ArrayLike, y: ArrayLike, alpha: float, names: Sequence[str]
) -> list[str]:
    """The same, once every column has been standardised."""
    return lasso_keeps(standardise(table), y, alpha, names)


def partial_residual(table: Floats, y: Floats, w: Floats, j: int) -> Floats:
    """What is left of y after the terms of every feature but j."""
    return y - np.delete(table, j, axis=1) @ np.delete(w, j)


def show_ridge_objective(sse: float, n: int, model: Column, alpha: float) -> str:
    return f"The intercept has no penalty. So: {sse} + {alpha} × ({show_squares(model[1:])})"


def show_lasso_objective(sse: float, n: int, model: Column, alpha: float) -> str:
    sizes = show_total([abs(b) for b in model[1:]])
    return f"The intercept has no penalty. So: {sse} / (2 × {n}) + {alpha} × ({sizes})"


def show_s_xy(x: Column, y: Column) -> str:
    products = show_products(
        np.subtract(x, np.mean(x)).tolist(), np.subtract(y, np.mean(y)).tolist()
    )
    return f"Subtract the means, {_show_centre(x)} and {_show_centre(y)}. Then: {products}"


def show_s_xx(x: Column) -> str:
    squares = show_squares(np.subtract(x, np.mean(x)).tolist())
    return f"Subtract the mean, {_show_centre(x)}. Then: {squares}"


def show_intercept(x: Column, y: Column, slope: float) -> str:
    return f"mean of y − slope × mean of x = {_show_centre(y)} − {term(slope)} × {_show_centre(x)}"


def show_lasso_slope(sxy: float, sxx: float, n: int, alpha: float) -> str:
    z, q = sxy / n, sxx / n
    return bullets(
        [
            f"z = {term(sxy)} / {n} = {term(z)}, and q = {term(sxx)} / {n} = {term(q)}.",
            _show_soft(z, alpha),
            f"Divide by q: {term(soft_threshold(z, alpha))} / {term(q)}.",
        ]
    )


def show_thresholded(zs: Column, alpha: float) -> str:
    return bullets(_show_soft(z, alpha) for z in zs)


def show_sweeps(table: ArrayLike, y: ArrayLike, alpha: float) -> str:
    path = [np.zeros(np.shape(table)[1])]
    for _ in range(4):
        path.append(lasso_sweep(table, y, path[-1], alpha))
    return bullets(f"After sweep {i}: {brief(w)}" for i, w in enumerate(path[1:], 1))


def show_cv_rmses(table: ArrayLike, y: ArrayLike, alphas: Column, k: int) -> str:
    folds = (np.sqrt(kfold_mses(table, y, k, ridge_model(alpha))).round(3) for alpha in alphas)
    means = bullets(f"α = {a:g}: {show_mean(each.tolist())}" for a, each in zip(alphas, folds))
    return f"For each α, take the mean of the RMSEs of the folds.\n\n{means}"


def show_kept(table: ArrayLike, y: ArrayLike, alpha: float, names: Sequence[str]) -> str:
    found = bullets(f"{name}: {term(b)}" for name, b in zip(names, fit_lasso(table, y, alpha)[1]))
    return f"Keep each feature whose coefficient is not zero.\n\n{found}"


def show_kept_scaled(table: ArrayLike, y: ArrayLike, alpha: float, names: Sequence[str]) -> str:
    return f"Standardise, and fit again. {show_kept(standardise(table), y, alpha, names)}"


def _show_centre(values: Column) -> str:
    return term(total(values) / len(values))


def _show_soft(z: float, alpha: float) -> str:
    if abs(z) <= alpha:
        return f"{term(z)} is within {term(alpha)} of zero, so it becomes 0."
    moved = f"{term(z)} {'−' if z > 0 else '+'} {term(alpha)} = {term(soft_threshold(z, alpha))}"
    return f"Move z towards zero: {moved}."


def _sweep(gram: Floats, pulls: Floats, w: Floats, alpha: float) -> Floats:
    w = w.copy()
    for j, row in enumerate(gram):
        w[j] = 0
        if row[j]:
            w[j] = soft_threshold(pulls[j] - row @ w, alpha) / row[j]
    return w
