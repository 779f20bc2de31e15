import numpy as np

from solutions_lib.cases import Case


def majority_vote(rng: np.random.Generator) -> list[Case]:
    return [
        Case(f"{trees} trees and {rows} rows", rng.integers(0, 2, (trees, rows)))
        for trees, rows in [(3, 4), (5, 5), (2, 12), (4, 20)]
    ]


def oob_predictions(rng: np.random.Generator) -> list[Case]:
    def case(trees: int, rows: int) -> Case:
        while True:
            samples = rng.integers(0, rows, (trees, rows))
            if not set.intersection(*map(set, samples)):
                predictions = rng.integers(-9, 60, (trees, rows)).astype(float)
                return Case(f"{trees} trees and {rows} rows", predictions, samples)

    return [case(*shape) for shape in [(4, 3), (4, 4), (5, 7), (8, 5), (15, 9), (25, 12)]]


def boost(rng: np.random.Generator) -> list[Case]:
    def case(label: str, rows: int, rounds: int, rate: float) -> Case:
        x = 2.0 * rng.choice(20, rows, replace=False)
        y = (30 + 10 * np.sin(x / 6) + rng.normal(0, 3, rows)).round(3)
        return Case(label, x, y, rng.integers(-2, 42, 4) + 0.5, rounds, rate)

    x, y = 2.0 * rng.permutation(6), rng.uniform(10, 50, 6).round(3)
    return [
        case("one round", 4, 1, 0.5),
        case("two rounds", 5, 2, 0.3),
        case("a learning rate of 1", 8, 3, 1),
        case("six rounds", 12, 6, 0.6),
        case("ten small steps", 15, 10, 0.1),
        Case("new rows that equal a threshold", x, y, np.arange(1.0, 10, 2), 3, 0.5),
    ]


def permutation_rises(rng: np.random.Generator) -> list[Case]:
    def case(label: str, rows: int, used: list[int]) -> Case:
        X = rng.normal(0, 3, (rows, len(used))).round(1)
        coefficients = rng.uniform(0.5, 3, len(used)).round(1) * used
        y = (X @ coefficients + rng.normal(0, 2, rows)).round(1)
        while (order := rng.permutation(rows))[0] == 0:
            pass
        return Case(label, X, y, coefficients, order)

    return [
        case("two features", 4, [1, -1]),
        case("as many features as rows", 3, [1, 1, -1]),
        case("a feature that the model ignores", 8, [1, 0, 1]),
        case("three features", 12, [-1, 1, 1]),
        case("five features", 30, [1, -1, 1, 1, -1]),
    ]
