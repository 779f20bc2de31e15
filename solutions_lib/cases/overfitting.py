import numpy as np

from solutions_lib.cases import Case
from solutions_lib.maths.inputs import Floats


def _rows(rng: np.random.Generator, count: int) -> tuple[Floats, Floats]:
    """Low degrees on x near zero are well conditioned, so every sound way of fitting agrees."""
    x = rng.uniform(-2, 2, count)
    return x, 1 + x - x**2 + rng.normal(size=count)


def predict_by_degree(rng: np.random.Generator) -> list[Case]:
    def case(label: str, count: int, degrees: list[int]) -> Case:
        x, y = _rows(rng, count)
        return Case(label, x.round(2), y.round(2), degrees, round(rng.uniform(-2, 2), 1))

    return [
        case("two degrees", 5, [1, 2]),
        case("degrees that are not in order", 8, [3, 0, 1]),
        case("a single degree", 6, [2]),
    ]


def cv_curve(rng: np.random.Generator) -> list[Case]:
    return [
        Case("three folds", *_rows(rng, 12), [1, 2], 3),
        Case("two folds and degree 0", *_rows(rng, 14), [0, 2], 2),
        Case("degrees that are not in order", *_rows(rng, 18), [3, 1], 3),
        Case("a single degree", *_rows(rng, 20), [2], 4),
        Case("one row in each fold", *_rows(rng, 5), [1], 5),
    ]


def growth_curves(rng: np.random.Generator) -> list[Case]:
    return [
        Case("a line", *_rows(rng, 12), *_rows(rng, 6), 1, [4, 8, 12]),
        Case("a cubic", *_rows(rng, 30), *_rows(rng, 9), 3, [12, 20]),
        Case("degree 0", *_rows(rng, 8), *_rows(rng, 5), 0, [2, 5]),
        Case("a single size", *_rows(rng, 15), *_rows(rng, 20), 2, [9]),
        Case("one validation row", *_rows(rng, 10), *_rows(rng, 1), 1, [5, 7]),
    ]


def split_error(rng: np.random.Generator) -> list[Case]:
    def table(fits: int, points: int) -> tuple[Floats, Floats]:
        truth = rng.uniform(0, 10, points)
        return truth + rng.normal(size=points) + rng.normal(size=(fits, points)), truth

    predictions, truth = table(1, 4)
    return [
        *(Case(f"{a} fits at {b} points", *table(a, b)) for a, b in [(3, 5), (8, 2), (4, 4)]),
        Case("a single point", *table(6, 1)),
        Case("many fits", *table(40, 3)),
        Case("fits that all agree", predictions.repeat(3, axis=0), truth),
    ]
