"""Arithmetic in fractions, for data small enough to work by hand.

quicktions is Python's `fractions`, compiled. The search for a slip runs a reference many times.
"""

from collections.abc import Iterable, Sequence
from typing import SupportsFloat

import numpy as np
from quicktions import Fraction

from solutions_lib.maths.inputs import Floats

HAND_SIZED_ROWS = 25
HAND_SIZED_PLACES = 6


def fraction(value: SupportsFloat) -> Fraction:
    """The number as it is written: 0.1 is one tenth, not the nearest binary float."""
    is_exact = hasattr(value, "denominator") and not isinstance(value, np.integer)
    return Fraction(value if is_exact else repr(float(value)))


def fractions(values: Iterable[SupportsFloat]) -> list[Fraction]:
    return [fraction(value) for value in values]


def is_hand_sized(*columns: Floats) -> bool:
    return all(
        len(column) <= HAND_SIZED_ROWS and (column.round(HAND_SIZED_PLACES) == column).all()
        for column in columns
    )


def solve(matrix: Sequence[Sequence[Fraction]], right: Sequence[Fraction]) -> list[Fraction]:
    """Solve a square linear system by Gauss-Jordan elimination."""
    rows = [[*row, value] for row, value in zip(matrix, right, strict=True)]
    for column in range(len(rows)):
        pivot = next((i for i in range(column, len(rows)) if rows[i][column]), None)
        if pivot is None:
            raise ValueError("the equations have no single solution")
        rows[column], rows[pivot] = rows[pivot], rows[column]
        unit = [value / rows[column][column] for value in rows[column]]
        rows = [[a - row[column] * b for a, b in zip(row, unit)] for row in rows]
        rows[column] = unit
    return [row[-1] for row in rows]
