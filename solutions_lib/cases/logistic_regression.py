import numpy as np
from numpy.typing import NDArray

from solutions_lib.cases import Case


def _forecasts(rng: np.random.Generator, rows: int) -> tuple[NDArray, NDArray]:
    """Labels of both classes, and their probabilities."""
    return rng.permutation(np.arange(rows) % 2), rng.uniform(0.02, 0.98, rows).round(3)


def _table(rng: np.random.Generator, rows: int, features: int) -> NDArray:
    return rng.normal(0.5, 1, (rows, features)).round(1)


def predict_probability(rng: np.random.Generator) -> list[Case]:
    return [
        Case(f"{n} rows of {p} features", _table(rng, n, p), rng.normal(), _table(rng, 1, p)[0])
        for n, p in [(3, 2), (2, 2), (6, 3), (4, 5)]
    ]


def log_loss(rng: np.random.Generator) -> list[Case]:
    return [
        *(Case(f"{rows} rows", *_forecasts(rng, rows)) for rows in (2, 3, 8, 30)),
        Case("labels that are all 0", np.zeros(4, int), _forecasts(rng, 4)[1]),
        Case("2,000 rows, whose likelihood is too small to store", *_forecasts(rng, 2000)),
    ]


def fit_logistic(rng: np.random.Generator) -> list[Case]:
    def case(label: str, rows: int, features: int, steps: int, alpha: float) -> Case:
        y = rng.permutation(np.arange(rows) % 3 > 0).astype(int)
        return Case(label, _table(rng, rows, features), y, rng.integers(2, 9) / 10, steps, alpha)

    return [
        case("one step with no penalty", 4, 1, 1, 0),
        case("two steps with a penalty", 5, 2, 2, 0.5),
        case("ten steps with no penalty", 9, 3, 10, 0),
        case("as many features as rows", 3, 3, 4, 0.2),
        case("one feature with a penalty", 12, 1, 6, 1),
        case("thirty steps with a penalty", 25, 4, 30, 0.1),
    ]


def calibration_points(rng: np.random.Generator) -> list[Case]:
    actual, p = _forecasts(rng, 12)
    return [
        *(
            Case(f"{rows} rows in {bins} bins", *_off_the_edges(rng, rows), bins)
            for rows, bins in [(6, 2), (30, 3), (60, 5)]
        ),
        Case("an empty bin", actual, np.where(p < 0.5, p / 3, 1 - p / 5).round(3), 4),
        Case("probabilities on the edges of bins", actual, rng.permutation(12) % 8 / 8 + 1 / 8, 4),
        Case("probabilities of 0 and 1", actual, np.append([0, 1], p[2:]), 2),
    ]


def _off_the_edges(rng: np.random.Generator, rows: int) -> tuple[NDArray, NDArray]:
    """An edge such as 0.6 is not exact in binary, so right ways of binning could disagree on it."""
    actual, p = _forecasts(rng, rows)
    return actual, (p.round(2) + 0.005).round(3)
