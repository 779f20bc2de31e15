"""Ridge regression with a free intercept. It minimises SSE + α·Σw², as scikit-learn does."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from solutions_lib.maths.inputs import Floats, paired
from solutions_lib.maths.least_squares import solve_least_squares
from solutions_lib.maths.scaling import standardise
from solutions_lib.maths.validation import Model, kfold_mses


def fit_ridge(table: ArrayLike, y: ArrayLike, alpha: float) -> tuple[float, Floats]:
    """Return ridge's (intercept, coefficients) for a (rows, features) table."""
    table, y = paired(table, y, dimensions=2)
    means, features = table.mean(axis=0), table.shape[1]
    # The penalty is the SSE of one extra row for each feature. This avoids forming XᵀX.
    design = np.vstack([table - means, math.sqrt(checked_alpha(alpha)) * np.eye(features)])
    w = solve_least_squares(design, np.concatenate([y - y.mean(), np.zeros(features)]))
    return float(y.mean() - means @ w), w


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


def checked_alpha(alpha: float) -> float:
    if not 0 <= alpha < math.inf:
        raise ValueError(f"alpha must be a finite number that is not negative, not {alpha}")
    return alpha
