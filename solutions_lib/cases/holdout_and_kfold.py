import numpy as np

from solutions_lib.cases import Case
from solutions_lib.cases.scattered_rows import repeats, scatter

BASELINE_EXAMPLE = np.array([1, 9, 2, 5, 6]), [3, 1]


def baseline_test_mae(rng: np.random.Generator) -> list[Case]:
    return [
        Case("a single test row", rng.choice(30, 4, replace=False), [0]),
        Case("test rows that are not in order", rng.choice(30, 7, replace=False), [5, 0, 2]),
        Case("the last two of six rows", rng.choice(30, 6, replace=False), [4, 5]),
    ]


def holdout_mse(rng: np.random.Generator) -> list[Case]:
    return [
        Case("the last three of ten rows", *scatter(rng, 10), [7, 8, 9]),
        Case("the first two of seven rows", *scatter(rng, 7), [0, 1]),
        Case("test rows that are not in order", *scatter(rng, 12), [9, 2, 11, 5]),
        Case("a single test row", *scatter(rng, 6), [3]),
        Case("more test rows than training rows", *scatter(rng, 9), [0, 2, 3, 5, 6, 8]),
        Case("whole numbers with a repeated x", *repeats(rng), [0, 5]),
    ]


def fold_rows(rng: np.random.Generator) -> list[Case]:
    def size(k: int, spare: int) -> tuple[int, int]:
        return k * int(rng.integers(2, 12)) + spare, k

    return [
        Case("rows that divide evenly", *size(4, 0)),
        Case("one row left over", *size(5, 1)),
        Case("two rows left over", *size(6, 2)),
        Case("three rows left over", *size(10, 3)),
        Case("six rows left over", *size(7, 6)),
        Case("two folds of an odd number of rows", *size(2, 1)),
        Case("as many folds as rows", *[int(rng.integers(3, 13))] * 2),
    ]


def kfold_mses(rng: np.random.Generator) -> list[Case]:
    return [
        *(
            Case(f"{k} folds of {rows} rows", *scatter(rng, rows), k)
            for k, rows in [(2, 8), (4, 12), (3, 11), (5, 17)]
        ),
        Case("as many folds as rows", *scatter(rng, 5), 5),
        Case("whole numbers with a repeated x", *repeats(rng), 3),
    ]
