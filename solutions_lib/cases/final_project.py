import numpy as np

from solutions_lib.cases import Case
from solutions_lib.maths.inputs import Floats

UNSEEN_EXAMPLE = (["gas", "oil", "gas"], ["Gas", "gas", "Gas", "wood", "oil"])
GROUPS_EXAMPLE = (
    np.array([7, 2, 7, 2, 2]),
    np.array([11.0, 5, 13, 8, 4]),
    np.array([10.0, 4, 20, 7, 9]),
)
SHARE_EXAMPLE = (np.array([5, 3, 5, 5]), np.array([1.0, 10, 2, 3]))


def unseen_share(rng: np.random.Generator) -> list[Case]:
    a, b, c, d = rng.permutation(["coal", "gas", "oil", "wood"]).tolist()
    return [
        Case("one unseen category", [a, b, a], [a, c, b, b]),
        Case("an unseen category in several rows", [a, b], [c, c, a, c, d]),
        Case("no unseen category", [a, b, c], [b, a]),
        Case("only unseen categories", [a], [b, c, d]),
    ]


def _layouts(rng: np.random.Generator) -> dict[str, Floats]:
    """Group numbers, which do not start at 0 or follow on from each other."""

    def groups(*sizes: int) -> Floats:
        return np.repeat(np.sort(rng.choice(90, len(sizes), replace=False))[::-1] + 10, sizes)

    return {
        "two groups": groups(2, 3),
        "groups of different sizes": groups(2, 7, 4),
        "groups whose rows are mixed together": rng.permutation(groups(3, 5, 2, 4)),
        "a group with one row": groups(4, 1, 3),
        "many groups": rng.permutation(groups(*rng.integers(2, 6, 8))),
    }


def group_rmses(rng: np.random.Generator) -> list[Case]:
    layouts = _layouts(rng) | {"a single group": np.full(4, 3)}
    return [
        Case(label, groups, *rng.normal(50, 10, (2, len(groups))).round(1))
        for label, groups in layouts.items()
    ]


def between_share(rng: np.random.Generator) -> list[Case]:
    return [
        Case(label, groups, rng.normal(groups / 4, 5).round(1))
        for label, groups in _layouts(rng).items()
    ]
