import numpy as np

from solutions_lib.cases import Case
from solutions_lib.maths.inputs import Floats


def _cloud(rng: np.random.Generator, rows: int, features: int) -> Floats:
    """Correlated features with unequal spreads, unrounded so that no two distances are equal."""
    mixed = rng.normal(size=(rows, features)) + 1.2 * rng.normal(size=(rows, 1))
    return mixed * np.arange(1, features + 1) + rng.uniform(-3, 3, features)


def distances(rng: np.random.Generator) -> list[Case]:
    X = _cloud(rng, 4, 2)
    return [
        *(
            Case(f"{rows} rows of {n} features", _cloud(rng, rows, n), rng.normal(size=n))
            for rows, n in [(5, 2), (3, 3), (8, 5), (2, 4)]
        ),
        Case("a query that is one of the rows", X, X[2]),
        Case("whole numbers", rng.integers(-9, 10, (6, 2)), rng.integers(-9, 10, 2)),
    ]


def mahalanobis(rng: np.random.Generator) -> list[Case]:
    return [
        Case(case.label, *case.arguments, np.cov(_cloud(rng, 30, len(case.arguments[1])).T))
        for case in distances(rng)
    ]


def knn_predict(rng: np.random.Generator) -> list[Case]:
    def case(label: str, metric: str, k: int, classes: int, features: int) -> Case:
        rows, y = _cloud(rng, 36, features), rng.permutation(24) % classes
        # Queries with a covariance of their own, to expose one that is taken from the wrong rows.
        queries = rows[24:] + rng.normal(size=(12, features)) * np.arange(features, 0, -1)
        return Case(f"{label}, with {metric} distance", rows[:24], y, queries, k, metric)

    return [
        case(*settings)
        for metric in ("euclidean", "manhattan", "mahalanobis")
        for settings in [
            ("k = 1", metric, 1, 3, 3),
            ("k = 5 and two classes", metric, 5, 2, 4),
            ("k = 4 and three classes, where votes can tie", metric, 4, 3, 2),
        ]
    ]


def loo_accuracy(rng: np.random.Generator) -> list[Case]:
    def case(rows: int, k: int) -> Case:
        X = _cloud(rng, rows, 2)
        y = (X[:, 0] + 1.5 * rng.normal(size=rows) > np.median(X[:, 0])).astype(int)
        return Case(f"{rows} rows with k = {k}", np.linalg.norm(X[:, None] - X, axis=2), y, k)

    return [case(*each) for each in [(11, 1), (17, 1), (13, 3), (23, 3), (29, 5), (31, 7)]]


def count_similar(rng: np.random.Generator) -> list[Case]:
    def case(rows: int, features: int, limit: int) -> Case:
        query = rng.integers(10, 30, features)
        steps = rng.integers(-limit - 2, limit + 2, (rows, features))
        # One row is exactly on the limit, and one is far below it in a single feature.
        steps[:2], steps[1, 0] = limit, -limit - 3
        return Case(f"{rows} rows of {features} features", query + steps, query, limit)

    return [case(*each) for each in [(3, 2, 1), (4, 3, 2), (6, 2, 3), (20, 2, 4), (40, 3, 6)]]
