"""Least squares with several features. Coefficients are listed with the intercept first."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from solutions_lib.maths import exact
from solutions_lib.maths.error_measures import rmse
from solutions_lib.maths.inputs import Column, Floats, finite, paired
from solutions_lib.maths.least_squares import solve_least_squares
from solutions_lib.maths.on_paper import sum_of_products
from solutions_lib.maths.scaling import centre_and_spread, standardise


def design_matrix(X: ArrayLike) -> Floats:
    """The (rows, features) table with a column of ones in front."""
    X = finite(X, "X", dimensions=2)
    return np.column_stack([np.ones(len(X)), X])


def fit_linear(X: ArrayLike, y: ArrayLike) -> Floats:
    """The least-squares [intercept, coefficient of each column]."""
    return solve_least_squares(design_matrix(X), y)


def predict(coefficients: ArrayLike, X: ArrayLike) -> Floats:
    design, coefficients = design_matrix(X), finite(coefficients, "coefficients")
    if len(coefficients) != design.shape[1]:
        raise ValueError(f"X needs {design.shape[1]} coefficients, not {len(coefficients)}")
    return design @ coefficients


def gram(*features: Column) -> list[list[Fraction]]:
    """XᵀX, for the design matrix of these columns."""
    return [moments(column, *features) for column in ([1] * len(features[0]), *features)]


def moments(y: Column, *features: Column) -> list[Fraction]:
    """Xᵀy, for the design matrix of these columns."""
    return [sum_of_products(column, y) for column in ([1] * len(y), *features)]


def solve_normal_equations(gram: Sequence[Column], moments: Column) -> list[Fraction]:
    return exact.solve([exact.fractions(row) for row in gram], exact.fractions(moments))


def predict_row(coefficients: Column, row: Column) -> Fraction:
    return sum_of_products(coefficients, [1, *row])


def twin_coefficient(coefficients: Column, ratio: float, twin: float) -> float:
    """What the last coefficient must become once `ratio` × its column joins with weight `twin`."""
    return coefficients[-1] - ratio * twin


def standardised_coefficients(coefficients: ArrayLike, X: ArrayLike) -> Floats:
    """The change in the prediction for one standard deviation of each feature."""
    return finite(coefficients, "coefficients")[1:] * centre_and_spread(X)[1]


def held_out_rmse(X: ArrayLike, y: ArrayLike, is_test: ArrayLike) -> float:
    """Fit to the rows where `is_test` is false, and score on the others."""
    (X, y), test = paired(X, y, dimensions=2), np.asarray(is_test, dtype=bool)
    return rmse(predict(fit_linear(X[~test], y[~test]), X[test]), y[test])


def unit_variances(X: ArrayLike) -> Floats:
    """The diagonal of (XᵀX)⁻¹: each coefficient's variance if the error term's variance is 1."""
    design = design_matrix(X)
    # Fitting anything at all refuses collinear columns and too few rows.
    solve_least_squares(design, design[:, 0])
    return (np.linalg.inv(np.linalg.qr(design, mode="r")) ** 2).sum(axis=1)


def inflation_factors(X: ArrayLike) -> Floats:
    """Each column's 1 / (1 − R²), where R² is from predicting it from the other columns."""
    scores = standardise(X)
    return len(scores) * unit_variances(scores)[1:]


def standard_scores(values: Column, mean: float, sd: float) -> list[float]:
    """Standardise one feature's values, given the training mean and standard deviation."""
    return [(value - mean) / sd for value in values]


def show_equations(gram: Sequence[Column], moments: Column) -> str:
    equations = (
        " + ".join(f"{float(entry):g} b{index}" for index, entry in enumerate(row))
        + f" = {float(total):g}"
        for row, total in zip(gram, moments)
    )
    return f"Solve {'; '.join(equations)}. Use the first to remove b0 from the others."
