"""Standardising features with the training set's mean and population standard deviation."""

import numpy as np
from numpy.typing import ArrayLike

from solutions_lib.maths.inputs import Floats, finite


def centre_and_spread(train: ArrayLike) -> tuple[Floats, Floats]:
    """Return each column's mean and standard deviation (divisor n) for a (rows, features) table."""
    train = finite(train, "train", dimensions=2)
    # The standard deviation of a constant column can round to a little above zero.
    constant = np.flatnonzero(np.ptp(train, axis=0) == 0)
    if constant.size:
        raise ValueError(f"column {constant[0]} of train is constant, so it cannot be standardised")
    return train.mean(axis=0), train.std(axis=0)


def standardise(train: ArrayLike, rows: ArrayLike | None = None) -> Floats:
    """Return `rows` (by default `train` itself) as (value − training mean) / training deviation."""
    centre, spread = centre_and_spread(train)
    table = finite(train if rows is None else rows, "rows", dimensions=2)
    if table.shape[1] != len(centre):
        raise ValueError(f"train has {len(centre)} column(s), but rows has {table.shape[1]}")
    return (table - centre) / spread
