"""Least squares with several features. Coefficients are listed with the intercept first."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike
from quicktions import Fraction

from solutions_lib.maths import exact, on_paper
from solutions_lib.maths.error_measures import rmse
from solutions_lib.maths.inputs import Column, Floats, finite, paired
from solutions_lib.maths.least_squares import solve_least_squares
from solutions_lib.maths.on_paper import bullets, show_products, sum_of_products, term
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


def min_max_scale(train: Floats, rows: Floats) -> Floats:
    return (rows - train.min(axis=0)) / np.ptp(train, axis=0)


def _named_columns(*features: Column) -> list[tuple[str, Column]]:
    return [("ones", [1] * len(features[0])), *((f"x{j}", x) for j, x in enumerate(features, 1))]


def _show_dot(first: tuple[str, Column], second: tuple[str, Column]) -> str:
    (one, x), (other, y) = first, second
    return f"{one} and {other}: {show_products(x, y)} = {term(sum_of_products(x, y))}"


def show_gram(*features: Column) -> str:
    pairs = combinations_with_replacement(_named_columns(*features), 2)
    sums = bullets(_show_dot(*pair) for pair in pairs)
    return f"Find the dot product of each pair of columns:\n\n{sums}"


def show_moments(y: Column, *features: Column) -> str:
    sums = bullets(_show_dot(column, ("y", y)) for column in _named_columns(*features))
    return f"Find the dot product of each column with y:\n\n{sums}"


def _equation(row: Column, first: int = 0) -> str:
    """The multipliers of the parameters from b`first` on, and then the right side."""
    left = " + ".join(f"{term(entry)} b{j}" for j, entry in enumerate(row[:-1], first))
    return f"{left} = {term(row[-1])}"


def show_equations(gram: Sequence[Column], moments: Column) -> str:
    """Elimination for an intercept and two features, without fractions."""
    one, two, three = np.column_stack([gram, moments])
    four, five = ((one[0] * row - row[0] * one)[1:] for row in (two, three))
    six = (four[0] * five - five[0] * four)[1:]
    _, b1, b2 = map(term, solve_normal_equations(gram, moments))
    steps = [
        *map(_equation, (one, two, three)),
        f"{term(one[0])} × equation 2 − {term(two[0])} × equation 1: {_equation(four, 1)}",
        f"{term(one[0])} × equation 3 − {term(three[0])} × equation 1: {_equation(five, 1)}",
        f"{term(four[0])} × equation 5 − {term(five[0])} × equation 4: {_equation(six, 2)}",
    ]
    numbered = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
    return f"{numbered}\n\nSo b2 = {b2}. Then equation 4 gives b1 = {b1}, and equation 1 gives b0."


def show_prediction(coefficients: Column, row: Column) -> str:
    terms = (f"({b:g}) × {term(x)}" for b, x in zip(coefficients[1:], row))
    return on_paper.added([term(coefficients[0]), *terms]).replace("-", "−")


def show_twin(coefficients: Column, ratio: float, twin: float) -> str:
    effect = term(coefficients[-1])
    return (
        f"One more km must change the prediction by {effect}. It also adds {ratio} minutes, which "
        f"change it by {ratio} × {twin}. So the coefficient for km is {effect} − {ratio} × {twin}."
    )


def show_scores(values: Column, mean: float, sd: float) -> str:
    return bullets(f"({term(value)} − {term(mean)}) / {term(sd)}" for value in values)


def show_slope(x: Column, y: Column) -> str:
    (n, sum_x), (_, sum_xx) = (map(float, row) for row in gram(x))
    sum_y, sum_xy = map(float, moments(y, x))
    steps = on_paper.show_slope(int(n), sum_x, sum_y, sum_xy, sum_xx)
    return f"The slope is (nΣxy − ΣxΣy) / (nΣx² − (Σx)²) = {steps}"


def show_fit(X: ArrayLike, y: ArrayLike) -> str:
    design = design_matrix(X)
    rows = np.column_stack([design.T @ design, design.T @ finite(y, "y")])
    equations = bullets(map(_equation, rows))
    return f"Add a column of ones, and solve the normal equations:\n\n{equations}"


def show_held_out_rmse(X: ArrayLike, y: ArrayLike, is_test: ArrayLike) -> str:
    (X, y), test = paired(X, y, dimensions=2), np.asarray(is_test, dtype=bool)
    fitted = fit_linear(X[~test], y[~test])
    errors = predict(fitted, X[test]) - y[test]
    return (
        f"The {(~test).sum()} training rows give the parameters "
        f"[{', '.join(f'{each:.6g}' for each in fitted)}]. Predict the {test.sum()} test rows, "
        f"and find the errors. {on_paper.show_rmse(errors.tolist())}"
    )
