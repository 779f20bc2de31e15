import numpy as np
from numpy.typing import NDArray

from solutions_lib.cases import Case


def _scored(rng: np.random.Generator, rows: int, places: int = 6) -> tuple[NDArray, NDArray]:
    """Labels of both classes, and scores from 0 to 1 that tend to be higher for positives."""
    actual = rng.permutation(np.arange(rows) % 3 == 0).astype(int)
    return actual, (rng.uniform(0, 0.7, rows) + 0.3 * actual).round(places)


def confusion(rng: np.random.Generator) -> list[Case]:
    def rows(*counts: int) -> list[NDArray]:
        cells = rng.permutation(np.repeat(np.arange(4), counts))
        return [cells // 2, cells % 2]

    return [
        *(
            Case("mixed labels", *rows(*rng.choice(top, 4, replace=False) + 1))
            for top in (5, 9, 15, 40)
        ),
        Case("a model that flags nothing", *rows(7, 0, 3, 0)),
        Case("rows that are all positive", *rows(0, 0, 2, 5)),
    ]


def measures(rng: np.random.Generator) -> list[Case]:
    return [
        *(
            Case(f"counts up to {top}", rng.choice(top, (2, 2), replace=False) + 1)
            for top in (9, 20, 50, 200, 1000)
        ),
        Case("a model that flags nothing", np.array([[rng.integers(20, 90), 0], [7, 0]])),
    ]


def roc_points(rng: np.random.Generator) -> list[Case]:
    actual, scores = _scored(rng, 10)
    return [
        *(Case(f"{rows} different scores", *_scored(rng, rows)) for rows in (5, 8, 20)),
        *(Case(f"{rows} scores with ties", *_scored(rng, rows, places=1)) for rows in (14, 30)),
        Case("scores that are not between 0 and 1", actual, 20 * scores - 10),
    ]


def area_under(rng: np.random.Generator) -> list[Case]:
    def rising(points: int) -> NDArray:
        return np.concatenate([[0], np.sort(rng.uniform(size=points)).round(3), [1]])

    return [
        *(Case(f"{n + 2} points joined by slopes", rising(n), rising(n)) for n in (1, 2, 5, 12)),
        Case("a staircase", rising(3).repeat(2)[:-1], rising(3).repeat(2)[1:]),
        Case("the diagonal", *np.tile(rising(1), (2, 1))),
    ]


def threshold_costs(rng: np.random.Generator) -> list[Case]:
    def case(label: str, rows: int, thresholds: list[float], places: int = 6) -> Case:
        costs = rng.integers(1, 6), rng.integers(8, 40)
        return Case(label, *_scored(rng, rows, places), np.array(thresholds), *costs)

    return [
        *(case(f"{rows} rows", rows, [0.15, 0.45, 0.8]) for rows in (7, 16)),
        case("thresholds that are not in order", 40, [0.45, 0.8, 0.15]),
        case("thresholds that flag every row and no row", 11, [0.0, 1.5]),
        *(case("scores equal to a threshold", n, [0.3, 0.4, 0.5, 0.6], places=1) for n in (20, 35)),
    ]


def specificity(rng: np.random.Generator) -> list[Case]:
    def case(tn: int, fp: int, fn: int, tp: int) -> Case:
        cells = rng.permutation(np.repeat(np.arange(4), [tn, fp, fn, tp]))
        return Case(f"{len(cells)} rows", cells // 2, cells % 2)

    return [case(*counts) for counts in [(2, 1, 1, 1), (1, 3, 0, 2), (4, 1, 2, 1), (9, 2, 3, 5)]]
