"""Rows of x and y on which to validate a line."""

import numpy as np

from solutions_lib.maths.inputs import Floats


def scatter(rng: np.random.Generator, rows: int) -> tuple[Floats, Floats]:
    """Shuffled, well-separated x, so that every training set gives a well-conditioned fit."""
    x = rng.permutation(np.linspace(1, 9, rows) + rng.uniform(-2, 2, rows) / rows).round(2)
    return x, (rng.uniform(2, 6) + rng.uniform(0.5, 3) * x + rng.normal(0, 2, rows)).round(2)


def repeats(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    return np.array([4, 2, 7, 4, 9, 2, 5]), rng.choice(30, 7, replace=False)
