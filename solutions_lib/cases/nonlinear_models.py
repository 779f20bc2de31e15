import numpy as np

from solutions_lib.cases import Case
from solutions_lib.maths.inputs import Floats


def fit_power(rng: np.random.Generator) -> list[Case]:
    def rows(count: int, exponent: float, low: float, high: float) -> tuple[Floats, Floats]:
        x = rng.uniform(low, high, count)
        return x, rng.uniform(2, 6) * x**exponent * rng.lognormal(0, 0.15, count)

    return [
        *(Case(f"{n} scattered rows", *rows(n, rng.uniform(1.2, 2.5), 1, 9)) for n in (4, 9, 30)),
        Case("a curve that flattens", *rows(8, 0.4, 1, 50)),
        Case("a falling curve", *rows(8, -1.3, 1, 9)),
        Case("values of x below 1", *rows(6, 1.5, 0.1, 0.9)),
        Case("two rows of whole numbers", np.array([2, 7]), rng.integers([2, 20], [9, 60])),
    ]


def with_products(rng: np.random.Generator) -> list[Case]:
    def table(rows: int, columns: int) -> Floats:
        return rng.uniform(-5, 5, (rows, columns)).round(1)

    return [
        Case("two columns", table(5, 2)),
        Case("three columns", table(4, 3)),
        Case("four columns", table(6, 4)),
        Case("a single column", table(4, 1)),
        Case("a single row", table(1, 3)),
        Case("whole numbers", rng.integers(2, 10, (3, 3))),
    ]


def fit_saturation(rng: np.random.Generator) -> list[Case]:
    def rows(count: int, b: float) -> tuple[Floats, Floats]:
        x = np.geomspace(0.5, 40, count).round(1)
        return x, (rng.uniform(20, 60) * x / (b + x) * rng.lognormal(0, 0.1, count)).round(2)

    # Close enough together that any measure of error but the SSE picks a different one.
    steps = np.arange(5, 121) / 10
    x, y = rows(8, 4)
    spoilt = y + np.array([0, 0, 0, 0, 0, 0, 0, 12])
    return [
        *(Case(f"{n} rows", *rows(n, rng.uniform(2, 9)), steps) for n in (4, 7, 15)),
        Case("candidates in no order", *rows(6, 5), rng.permutation(steps)),
        Case("data whose best candidate is the first", *rows(6, 1), np.array([3.0, 6, 9])),
        Case("data whose best candidate is the last", *rows(6, 12), np.array([1.0, 3, 6])),
        Case("a single candidate", x, y, np.array([3.0])),
        Case("data with one wild reading", x, spoilt, steps),
    ]
