import numpy as np

from solutions_lib.cases import Case
from solutions_lib.maths.inputs import Floats


def _rows(rng: np.random.Generator, rows: int, features: int) -> tuple[Floats, Floats]:
    """Correlated columns of unequal spread, away from zero."""
    shared = rng.normal(size=(rows, 1))
    table = (shared + rng.normal(size=(rows, features))) * rng.uniform(0.5, 3, features) + 4
    y = 10 + table @ (rng.uniform(1, 3, features) * (-1) ** np.arange(features))
    return table.round(2), (y + rng.normal(size=rows)).round(2)


def fit_ridge(rng: np.random.Generator) -> list[Case]:
    table, y = _rows(rng, 8, 2)
    return [
        Case("three features", *_rows(rng, 12, 3), 2.0),
        Case("five features", *_rows(rng, 30, 5), 15.0),
        Case("a single feature", *_rows(rng, 6, 1), 4.0),
        Case("alpha = 0", *_rows(rng, 10, 2), 0.0),
        Case("a very large alpha", *_rows(rng, 10, 3), 5000.0),
        Case("more features than rows", *_rows(rng, 3, 5), 0.5),
        Case("two identical columns", table[:, [0, 0, 1]], y, 3.0),
        Case("whole numbers", rng.integers(0, 9, (7, 2)), rng.integers(0, 30, 7), 3),
    ]


def lasso_sweep(rng: np.random.Generator) -> list[Case]:
    def centred(rows: int, features: int) -> tuple[Floats, Floats]:
        table, y = _rows(rng, rows, features)
        return table - table.mean(axis=0), y - y.mean()

    table, y = centred(9, 2)
    return [
        Case("a start from zero", *centred(12, 3), np.zeros(3), 0.3),
        Case("a start away from zero", *centred(10, 3), rng.uniform(-2, 2, 3), 0.5),
        Case("five features", *centred(20, 5), rng.uniform(-2, 2, 5), 1.5),
        Case("a single falling feature", -table[:, :1], 2 * table[:, 0] + y / 9, np.ones(1), 0.2),
        Case("alpha = 0", table, y, rng.uniform(-2, 2, 2), 0.0),
        Case("an alpha that removes every feature", *centred(8, 3), np.ones(3), 500.0),
        Case("more features than rows", *centred(4, 6), rng.uniform(-1, 1, 6), 0.4),
    ]


def partial_residual(rng: np.random.Generator) -> list[Case]:
    return [
        Case(
            f"{rows} rows of {p} feature(s) with j = {j}",
            *_rows(rng, rows, p),
            rng.uniform(1, 4, p).round(1),
            j,
        )
        for rows, p, j in [(3, 2, 1), (4, 3, 0), (3, 3, 2), (6, 4, 1), (3, 1, 0)]
    ]
