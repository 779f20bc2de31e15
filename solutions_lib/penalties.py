"""Ridge and lasso with a free intercept, on scikit-learn's objectives.

Ridge minimises SSE + α·Σw², and the lasso SSE / (2n) + α·Σ|w|.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from solutions_lib.inputs import Floats, finite, paired
from solutions_lib.least_squares import solve_least_squares
from solutions_lib.scaling import standardise
from solutions_lib.validation import Model, kfold_mses

MOST_SWEEPS = 100_000
# The lasso has settled when no update moves the predictions by more than this share of y's spread.
SETTLED = 1e-12


def fit_ridge(table: ArrayLike, y: ArrayLike, alpha: float) -> tuple[float, Floats]:
    """Return ridge's (intercept, coefficients) for a (rows, features) table."""
    table, y = paired(table, y, dimensions=2)
    means, features = table.mean(axis=0), table.shape[1]
    # The penalty is the SSE of one extra row for each feature. This avoids forming XᵀX.
    design = np.vstack([table - means, math.sqrt(_strength(alpha)) * np.eye(features)])
    w = solve_least_squares(design, np.concatenate([y - y.mean(), np.zeros(features)]))
    return float(y.mean() - means @ w), w


def soft_threshold(z: float, alpha: float) -> float:
    """Move z towards zero by alpha, and stop at zero."""
    return math.copysign(abs(z) - alpha, z) if abs(z) > _strength(alpha) else 0.0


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
    for _ in range(MOST_SWEEPS):
        before, w = w, _sweep(gram, pulls, w, alpha)
        if (np.abs(w - before) * spreads <= small).all():
            return float(y.mean() - means @ w), w
    raise ValueError(f"the lasso has not settled after {MOST_SWEEPS} sweeps: try a larger alpha")


def lasso_keeps(table: ArrayLike, y: ArrayLike, alpha: float, names: Sequence[str]) -> list[str]:
    """The names of the columns whose lasso coefficient is not zero."""
    return [name for name, w in zip(names, fit_lasso(table, y, alpha)[1], strict=True) if w]


def lasso_keeps_scaled(
    table: ArrayLike, y: ArrayLike, alpha: float, names: Sequence[str]
) -> list[str]:
    """The same, once every column has been standardised."""
    return lasso_keeps(standardise(table), y, alpha, names)


def ridge_model(alpha: float, scaled: bool = True) -> Model:
    """Ridge as a model to validate. If `scaled`, it standardises by its own training rows."""

    def predict(train: Floats, y: Floats, test: Floats) -> Floats:
        if scaled:
            train, test = standardise(train), standardise(train, test)
        intercept, w = fit_ridge(train, y, alpha)
        return intercept + test @ w

    return predict


def ridge_cv_rmses(
    table: ArrayLike, y: ArrayLike, alphas: Sequence[float], k: int, scaled: bool = True
) -> list[float]:
    """For each alpha, the mean of the RMSEs of k unshuffled folds."""
    return [float(np.sqrt(kfold_mses(table, y, k, ridge_model(a, scaled))).mean()) for a in alphas]


def best_alpha(alphas: Sequence[float], errors: Sequence[float]) -> float:
    """The alpha with the least error. A tie goes to the larger alpha, as the simpler model."""
    return min(zip(alphas, errors, strict=True), key=lambda pair: (pair[1], -pair[0]))[0]


def _sweep(gram: Floats, pulls: Floats, w: Floats, alpha: float) -> Floats:
    w = w.copy()
    for j, row in enumerate(gram):
        w[j] = 0
        if row[j]:
            w[j] = soft_threshold(pulls[j] - row @ w, alpha) / row[j]
    return w


def _strength(alpha: float) -> float:
    if not 0 <= alpha < math.inf:
        raise ValueError(f"alpha must be a finite number that is not negative, not {alpha}")
    return alpha
