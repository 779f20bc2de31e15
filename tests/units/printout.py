"""The whole regression printout, put together from the reference functions."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from solutions_lib import variation_and_inference as ref
from solutions_lib.maths.error_measures import sse
from solutions_lib.maths.inputs import Floats, paired
from solutions_lib.multiple_regression import fit_linear, predict, unit_variances


@dataclass(frozen=True)
class Printout:
    """Arrays have one entry for each coefficient, with the intercept first."""

    n: int
    multiple_r: float
    r_squared: float
    adjusted_r_squared: float
    residual_sd: float
    df_explained: int
    df_residual: int
    df_total: int
    ss_explained: float
    ss_residual: float
    ss_total: float
    ms_explained: float
    ms_residual: float
    f: float
    f_p_value: float
    coefficients: Floats
    standard_errors: Floats
    t: Floats
    p_values: Floats
    lower: Floats
    upper: Floats


def printout(X: ArrayLike, y: ArrayLike, confidence: float = 0.95) -> Printout:
    """Regress y on a (rows, features) table and an intercept. The p-values of t are two-sided."""
    X, y = paired(X, y, dimensions=2)
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must lie between 0 and 1, not {confidence}")
    n, features = X.shape
    freedom = ref.residual_freedom(n, features)
    coefficients = fit_linear(X, y)
    predicted = predict(coefficients, X)
    r_squared, adjusted = ref.fit_scores(y, predicted, features)
    if r_squared == 1:
        raise ValueError("the fit is perfect, so there is no noise to test it against")
    explained, residual, total = (
        ref.ss_total(predicted),
        sse(predicted, y),
        ref.ss_total(y),
    )
    f = ref.f_statistic(explained, residual, n, features)
    residual_sd = ref.residual_sd(residual, n, features)
    standard_errors = residual_sd * np.sqrt(unit_variances(X))
    t = coefficients / standard_errors
    margins = special.stdtrit(freedom, (1 + confidence) / 2) * standard_errors
    return Printout(
        n=n,
        multiple_r=(explained / total) ** 0.5,
        r_squared=r_squared,
        adjusted_r_squared=adjusted,
        residual_sd=residual_sd,
        df_explained=features,
        df_residual=freedom,
        df_total=n - 1,
        ss_explained=explained,
        ss_residual=residual,
        ss_total=total,
        ms_explained=explained / features,
        ms_residual=residual / freedom,
        f=f,
        f_p_value=float(special.fdtrc(features, freedom, f)),
        coefficients=coefficients,
        standard_errors=standard_errors,
        t=t,
        p_values=2 * special.stdtr(freedom, -np.abs(t)),
        lower=coefficients - margins,
        upper=coefficients + margins,
    )
