"""Checks on the data given to the reference functions."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Column = Sequence[float]


def finite(values: ArrayLike, name: str, dimensions: int = 1) -> Floats:
    """Return `values` as a non-empty array of finite floats, or say what is wrong with it."""
    array = np.asarray(values, dtype=float)
    if array.ndim != dimensions:
        raise ValueError(f"{name} must have {dimensions} dimension(s), not {array.ndim}")
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinity")
    return array


def paired(x: ArrayLike, y: ArrayLike, dimensions: int = 1) -> tuple[Floats, Floats]:
    """Check a feature (or, with two dimensions, a table of them) and a target of equal length."""
    features, target = finite(x, "x", dimensions), finite(y, "y")
    if len(features) != len(target):
        raise ValueError(f"x and y have unequal lengths: {len(features)} and {len(target)}")
    return features, target
