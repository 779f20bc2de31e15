"""Logistic regression with a free intercept, and the penalty that scikit-learn calls C."""

import numpy as np
from numpy.typing import ArrayLike

from solutions_lib.maths.inputs import Floats

TOLERANCE = 1e-8
MAX_STEPS = 100


def sigmoid(z: ArrayLike) -> Floats:
    """1 / (1 + e^−z), in a form that cannot overflow."""
    return (1 + np.tanh(np.asarray(z, dtype=float) / 2)) / 2


def best_logistic(X: Floats, y: Floats, C: float = 1) -> tuple[float, Floats]:
    """The (intercept, coefficients) that minimise total log loss + Σb² / 2C (Newton's method)."""
    design = np.column_stack([np.ones(len(X)), X])
    penalty = np.diag([0.0] + [1 / C] * X.shape[1])
    b = np.zeros(len(penalty))
    for _ in range(MAX_STEPS):
        p = sigmoid(design @ b)
        gradient = design.T @ (p - y) + penalty @ b
        if np.abs(gradient).max() < TOLERANCE:
            return float(b[0]), b[1:]
        b -= np.linalg.solve(design.T * (p * (1 - p)) @ design + penalty, gradient)
    raise ArithmeticError("logistic regression did not converge")
