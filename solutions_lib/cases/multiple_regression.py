import numpy as np

from solutions_lib.cases import Case
from solutions_lib.maths.inputs import Floats


def _related(rng: np.random.Generator, rows: int, features: int) -> Floats:
    """Columns that share a trend, but not so closely that any sound method loses digits."""
    return rng.normal(3, 2, (rows, features)) + rng.normal(0, 1.5, (rows, 1))


def fit_linear(rng: np.random.Generator) -> list[Case]:
    def rows(count: int, features: int) -> tuple[Floats, Floats]:
        X = _related(rng, count, features)
        return X, X @ rng.uniform(-3, 3, features) + rng.normal(5, 1, count)

    return [
        *(Case(f"{n} rows of {k} features", *rows(n, k)) for n, k in [(6, 2), (10, 3), (20, 5)]),
        Case("a single feature", *rows(7, 1)),
        Case(
            "as many rows as parameters", np.array([[1.0, 2], [4, 1], [2, 5]]), rng.uniform(1, 9, 3)
        ),
        Case(
            "whole numbers with a 0/1 column",
            np.array([[1, 0], [2, 1], [4, 0], [5, 1], [7, 1]]),
            rng.integers(1, 30, 5),
        ),
    ]


def standardise(rng: np.random.Generator) -> list[Case]:
    def tables(train: int, new: int, features: int) -> tuple[Floats, Floats]:
        units = 10.0 ** np.arange(features)
        return _related(rng, train, features) * units, _related(rng, new, features) * units

    train, new = tables(6, 3, 2)
    return [
        Case("four new rows", *tables(8, 4, 2)),
        Case("a square table", *tables(3, 3, 3)),
        Case("a single new row", *tables(10, 1, 4)),
        Case("a single feature", *tables(5, 3, 1)),
        Case("new rows far outside the training range", train, new + 100),
        Case("whole numbers", np.array([[1, 10], [2, 40], [6, 20]]), rng.integers(0, 50, (2, 2))),
    ]


def inflation_factors(rng: np.random.Generator) -> list[Case]:
    parts = rng.normal(3, 2, (15, 3))
    return [
        Case("two features", _related(rng, 8, 2)),
        *(Case(f"{k} related features", _related(rng, 5 * k, k)) for k in (3, 4)),
        Case("unrelated features", parts),
        Case(
            "a feature close to the sum of the others",
            np.column_stack([parts, parts.sum(axis=1) + rng.normal(size=15)]),
        ),
    ]
