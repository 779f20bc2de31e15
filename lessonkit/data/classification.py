"""The classification units' invented tables, and their fixed splits of the real ones."""

import numpy as np
from numpy.typing import NDArray

from lessonkit.data import Table

SUGAR = Table(
    age=[22, 29, 35, 41, 46, 53, 61, 67],
    level=["normal", "normal", "normal", "high", "normal", "high", "high", "high"],
)
FLATS = Table(
    person=list("ABCDEF"),
    age=[43, 46, 32, 45, 25, 52],
    income=[54, 50, 44, 62, 30, 66],
    home=["owns", "rents", "rents", "owns", "rents", "owns"],
)
# Incomes are in thousands of euros. The first six people are those of FLATS.
TOWN = Table(
    age=[*FLATS.age, 22, 27, 29, 31, 36, 37, 42, 49, 54, 57, 59, 63, 66, 24, 34, 51, 61],
    income=[*FLATS.income, 23, 41, 27, 53, 33, 61, 37, 41, 55, 73, 49, 64, 76, 36, 21, 78, 57],
    owns=[*(FLATS.home == "owns").astype(int), 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 1, 1, 0, 1, 1, 1],
)
PAYMENTS = Table(
    score=[0.9, 0.8, 0.7, 0.6, 0.45, 0.4, 0.3, 0.2, 0.1],
    fraud=[1, 1, 0, 1, 0, 0, 1, 0, 0],
)


def split(X: NDArray, y: NDArray, training_rows: int) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    """Return X_train, X_test, y_train, y_test, in a mixed order that no library version alters."""
    # Multiples of the golden ratio spread neighbouring rows evenly through the order.
    order = np.argsort(np.arange(len(y)) * 618_034 % 1_000_000, kind="stable")
    train, test = order[:training_rows], order[training_rows:]
    return X[train], X[test], y[train], y[test]
