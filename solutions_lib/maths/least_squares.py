"""Least-squares fits: exact on hand-sized data, by QR factorisation on the rest."""

import numpy as np
from numpy.typing import ArrayLike
from quicktions import Fraction

from solutions_lib.maths import exact
from solutions_lib.maths.inputs import Column, Floats, paired


def fit_line(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """Return the (intercept, slope) that minimise Σ(intercept + slope·x − y)²."""
    intercept, slope = fit_polynomial(x, y, 1)
    return float(intercept), float(slope)


def fit_polynomial(x: ArrayLike, y: ArrayLike, degree: int) -> Floats:
    """Return the least-squares polynomial's coefficients, from the constant term up."""
    x, y = _fittable(x, y, degree)
    if exact.is_hand_sized(x, y):
        return np.array(exact_polynomial(x, y, degree), dtype=float)
    # Powers of a centred x are far less collinear than powers of x itself.
    centre = x.mean()
    centred = solve_least_squares(np.vander(x - centre, degree + 1, increasing=True), y)
    coefficients = np.zeros(1)
    for coefficient in centred[::-1]:
        coefficients = np.convolve(coefficients, [-centre, 1])
        coefficients[0] += coefficient
    return coefficients[:-1]


def solve_least_squares(design: ArrayLike, y: ArrayLike) -> Floats:
    """Return the b that minimises ‖design·b − y‖², for a design of shape (rows, parameters)."""
    design, y = paired(design, y, dimensions=2)
    rows, parameters = design.shape
    if rows < parameters:
        raise ValueError(f"{parameters} parameters need at least {parameters} rows, not {rows}")
    q, r = np.linalg.qr(design)
    noise = np.linalg.norm(design, axis=0) * rows * np.finfo(float).eps
    if (np.abs(np.diag(r)) <= noise).any():
        raise ValueError("the columns are collinear, so no single fit is best")
    return np.linalg.solve(r, q.T @ y).astype(float)


def _fittable(x: ArrayLike, y: ArrayLike, degree: int) -> tuple[Floats, Floats]:
    x, y = paired(x, y)
    if degree < 0:
        raise ValueError(f"the degree cannot be negative: {degree}")
    if len(x) <= degree:
        raise ValueError(f"this fit needs at least {degree + 1} rows, not {len(x)}")
    distinct = len(set(x.tolist()))
    if distinct <= degree:
        found = "is constant" if distinct == 1 else f"has only {distinct}"
        raise ValueError(f"this fit needs {degree + 1} different values of x, but x {found}")
    return x, y


def exact_polynomial(x: Column | Floats, y: Column | Floats, degree: int) -> list[Fraction]:
    """The least-squares coefficients as fractions, from the constant term up."""
    xs, ys = exact.fractions(x), exact.fractions(y)
    terms = range(degree + 1)
    powers = [sum((a**power for a in xs), Fraction()) for power in range(2 * degree + 1)]
    moments = [sum((a**power * b for a, b in zip(xs, ys)), Fraction()) for power in terms]
    return exact.solve([[powers[i + j] for j in terms] for i in terms], moments)
