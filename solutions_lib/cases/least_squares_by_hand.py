import numpy as np

from solutions_lib.cases import Case


def best_intercept(rng: np.random.Generator) -> list[Case]:
    return [
        Case(f"{n} rows", *rng.integers(1, 20, (2, n)), round(rng.uniform(-3, 3), 1))
        for n in (2, 3, 6)
    ]


def fit_line(rng: np.random.Generator) -> list[Case]:
    cases = []
    for rows in (4, 7, 12, 40):
        x = rng.uniform(1, 10, rows).round(2)
        y = rng.uniform(2, 6) + rng.uniform(0.5, 3) * x + rng.normal(size=rows)
        cases.append(Case(f"{rows} scattered rows", x, y.round(2)))
    x = rng.uniform(-8, -1, 6).round(2)
    return [
        *cases,
        Case("a falling line with negative x", x, (3 - 2 * x + rng.normal(size=6)).round(2)),
        Case("just two rows", np.array([1.0, 4.0]), rng.uniform(1, 9, 2).round(2)),
        Case("whole numbers with a repeated x", np.array([2, 2, 3, 7]), rng.integers(1, 30, 4)),
        Case("a level line", x, np.full(6, rng.uniform(1, 9))),
    ]


def sse_gradient(rng: np.random.Generator) -> list[Case]:
    def rows(count: int) -> tuple[np.ndarray, np.ndarray]:
        return rng.uniform(-3, 9, count).round(2), rng.uniform(0, 20, count).round(2)

    return [
        *(Case(f"{n} rows", *rows(n), *rng.uniform(-3, 3, 2).round(2)) for n in (3, 5, 9, 30)),
        Case("a single row", *rows(1), 2.0, 3.0),
        Case("the line y = 0", *rows(4), 0.0, 0.0),
    ]
