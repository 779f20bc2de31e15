import numpy as np

from solutions_lib.cases import Case

# (predicted, actual). Errors that cancelled would hide a baseline taken from the predictions.
EXAMPLE = np.array([40, 50, 62]), np.array([45, 50, 60])
LIMIT_EXAMPLE = np.array([40, 50, 62, 33, 19]), np.array([45, 50, 60, 29, 25]), 2


def varied_targets(rng: np.random.Generator) -> list[Case]:
    """(predicted, actual), where actual is never constant."""

    def missed_by(label: str, errors: np.ndarray, low: float = 10) -> Case:
        actual = rng.uniform(low, low + 50, len(errors)).round(1)
        return Case(label, actual + errors.round(1), actual)

    return [
        *(missed_by(f"{n} rows", rng.normal(-1, 6, n)) for n in (4, 9, 40)),
        missed_by("errors that cancel", np.array([4, -7, 3])),
        missed_by("predictions that are all too low", -rng.uniform(1, 9, 5)),
        missed_by("negative values and one huge miss", np.array([1, -2, 1, -90]), low=-60),
        Case("whole numbers", rng.integers(0, 30, 5), rng.permutation(30)[:5]),
    ]


def any_targets(rng: np.random.Generator) -> list[Case]:
    perfect = rng.uniform(1, 9, 4)
    return [
        *varied_targets(rng),
        Case("a single row", np.array([3.0]), rng.integers(4, 20, 1) + 0.5),
        Case("perfect predictions", perfect, perfect),
    ]


def count_large_errors(rng: np.random.Generator) -> list[Case]:
    def with_errors(label: str, errors: list[int], limit: int) -> Case:
        actual = rng.integers(20, 60, len(errors))
        return Case(label, actual + errors, actual, limit)

    return [
        with_errors("large errors of both signs", [6, -1, -9, 2], 4),
        with_errors("an error equal to the limit", [3, -7, 0], 3),
        with_errors("no large errors", [4, -5], 8),
    ]
