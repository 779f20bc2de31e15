import numpy as np

from solutions_lib.cases import Case
from solutions_lib.maths.inputs import Floats
from solutions_lib.maths.least_squares import fit_line


def _cloud(
    rng: np.random.Generator, rows: int, slope: float, noise: float = 2
) -> tuple[Floats, Floats]:
    x = rng.uniform(1, 10, rows)
    return x, 20 + slope * x + rng.normal(0, noise, rows)


def extreme_residuals(rng: np.random.Generator) -> list[Case]:
    def case(label: str, rows: int, intercept: int, slope: float) -> Case:
        return Case(label, *np.round(_cloud(rng, rows, slope), 1), intercept, slope)

    return [
        case("a rising line", 4, 20, 2),
        case("a falling line", 6, 20, -1.5),
        case("a line that is above every point", 3, 35, 1),
    ]


def pearson_r(rng: np.random.Generator) -> list[Case]:
    x, y = _cloud(rng, 8, 1)
    return [
        *(Case(f"{rows} rising rows", *_cloud(rng, rows, 1.5)) for rows in (5, 30)),
        *(Case(f"{rows} falling rows", *_cloud(rng, rows, -0.8)) for rows in (6, 25)),
        Case("points exactly on a falling line", *_cloud(rng, 4, -3, noise=0)),
        Case("columns in very different units", 1000 * x, y / 100),
        Case("whole numbers", np.array([1, 2, 2, 5, 9]), 3 * rng.permutation(5)),
    ]


def fit_scores(rng: np.random.Generator) -> list[Case]:
    def guesses(rows: int, noise: float, bias: float = 0) -> tuple[Floats, Floats]:
        actual = rng.uniform(10, 40, rows)
        return actual, actual + rng.normal(bias, noise, rows)

    actual = rng.uniform(10, 40, 7)
    return [
        *(
            Case(f"{n} rows and {k} feature(s)", *guesses(n, 4), k)
            for n, k in [(6, 1), (12, 3), (40, 8)]
        ),
        Case("predictions that are all too high", *guesses(9, 1, bias=5), 2),
        Case("predictions worse than the mean", *guesses(10, 25), 2),
        Case("predicting the mean for every row", actual, np.full(7, actual.mean()), 1),
    ]


def slope_test(rng: np.random.Generator) -> list[Case]:
    clouds = {
        "5 rows": _cloud(rng, 5, 2),
        "12 rows": _cloud(rng, 12, 1),
        "40 rows": _cloud(rng, 40, 0.5),
        "a falling line": _cloud(rng, 8, -2),
        "no real relationship": _cloud(rng, 15, 0),
        "just three rows": _cloud(rng, 3, 1, noise=5),
    }
    return [Case(label, x, y, *fit_line(x, y)) for label, (x, y) in clouds.items()]
