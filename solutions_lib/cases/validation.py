import numpy as np

from solutions_lib.cases import Case
from solutions_lib.inputs import Floats


def _scatter(rng: np.random.Generator, rows: int) -> tuple[Floats, Floats]:
    """Shuffled, well-separated x, so that every training set gives a well-conditioned fit."""
    x = rng.permutation(np.linspace(1, 9, rows) + rng.uniform(-2, 2, rows) / rows).round(2)
    return x, (rng.uniform(2, 6) + rng.uniform(0.5, 3) * x + rng.normal(0, 2, rows)).round(2)


def _repeats(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    return np.array([4, 2, 7, 4, 9, 2, 5]), rng.choice(30, 7, replace=False)


def loocv_errors(rng: np.random.Generator) -> list[Case]:
    x, y = _scatter(rng, 6)
    return [
        *(Case(f"{rows} scattered rows", *_scatter(rng, rows)) for rows in (5, 8, 14)),
        Case("just three rows", *_scatter(rng, 3)),
        Case("a falling line with negative x", -x, y),
        Case("whole numbers with a repeated x", *_repeats(rng)),
    ]


def loocv(rng: np.random.Generator) -> list[Case]:
    return [
        *(
            Case(f"degree {degree} on {rows} rows", *_scatter(rng, rows), degree)
            for degree, rows in [(0, 4), (0, 9), (1, 6), (2, 5), (2, 11), (3, 8)]
        ),
        Case("whole numbers with a repeated x", *_repeats(rng), 1),
    ]


def holdout_mse(rng: np.random.Generator) -> list[Case]:
    return [
        Case("the last three of ten rows", *_scatter(rng, 10), [7, 8, 9]),
        Case("the first two of seven rows", *_scatter(rng, 7), [0, 1]),
        Case("test rows that are not in order", *_scatter(rng, 12), [9, 2, 11, 5]),
        Case("a single test row", *_scatter(rng, 6), [3]),
        Case("more test rows than training rows", *_scatter(rng, 9), [0, 2, 3, 5, 6, 8]),
        Case("whole numbers with a repeated x", *_repeats(rng), [0, 5]),
    ]


def fold_rows(rng: np.random.Generator) -> list[Case]:
    def size(k: int, spare: int) -> tuple[int, int]:
        return k * int(rng.integers(2, 6)) + spare, k

    return [
        Case("rows that divide evenly", *size(4, 0)),
        Case("one row left over", *size(5, 1)),
        Case("two rows left over", *size(6, 2)),
        Case("three rows left over", *size(10, 3)),
        Case("six rows left over", *size(7, 6)),
        Case("two folds of an odd number of rows", *size(2, 1)),
        Case("as many folds as rows", 6, 6),
    ]


def kfold_mses(rng: np.random.Generator) -> list[Case]:
    return [
        *(
            Case(f"{k} folds of {rows} rows", *_scatter(rng, rows), k)
            for k, rows in [(2, 8), (4, 12), (3, 11), (5, 17)]
        ),
        Case("as many folds as rows", *_scatter(rng, 5), 5),
        Case("whole numbers with a repeated x", *_repeats(rng), 3),
    ]
