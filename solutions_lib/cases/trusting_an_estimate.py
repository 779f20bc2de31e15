import numpy as np

from solutions_lib.cases import Case


def leaked_share(rng: np.random.Generator) -> list[Case]:
    return [
        Case(f"{rows} test rows", rng.integers(0, top, rows + 2), rng.integers(0, top, rows))
        for rows, top in [(3, 5), (6, 8), (11, 12), (20, 15)]
    ]


def bootstrap_interval(rng: np.random.Generator) -> list[Case]:
    return [
        Case(
            f"{count} samples of {rows} rows",
            rng.normal(0, 5, rows).round(1),
            rng.integers(0, rows, (count, rows)),
            percent,
        )
        for rows, count, percent in [(3, 4, 50), (5, 5, 80), (8, 20, 90), (20, 7, 60), (15, 50, 95)]
    ]


def group_folds(rng: np.random.Generator) -> list[Case]:
    def case(label: str, groups: int, k: int, shuffled: bool = True) -> Case:
        rows = np.repeat(rng.choice(90, groups, replace=False), rng.integers(1, 4, groups))
        return Case(label, rng.permutation(rows) if shuffled else np.sort(rows), k)

    return [
        case("sorted groups", 5, 2, shuffled=False),
        case("one group for each fold", 4, 4),
        *(case(f"{n} mixed groups in {k} folds", n, k) for n, k in [(6, 2), (7, 3), (13, 5)]),
    ]


def time_splits(rng: np.random.Generator) -> list[Case]:
    return [
        Case(label, splits * size + gap + int(rng.integers(1, 7)), splits, size, gap)
        for label, splits, size, gap in [
            ("one split", 1, 3, 2),
            ("no gap", 3, 2, 0),
            ("one test row in each split", 4, 1, 1),
            ("a gap that is larger than a test set", 2, 2, 3),
            ("five splits", 5, 4, 2),
        ]
    ]


def nested_mses(rng: np.random.Generator) -> list[Case]:
    def case(rows: int, degrees: list[int], k: int) -> Case:
        x = rng.permutation(np.linspace(-2, 2, rows)).round(2)
        y = (0.4 * x + 0.3 * x**2 + rng.normal(0, 1, rows)).round(3)
        return Case(f"{rows} rows, {k} folds and the degrees {degrees}", x, y, degrees, k)

    return [
        case(12, [0, 1], 2),
        case(12, [0, 1, 2], 3),
        case(14, [2, 1, 0], 3),
        case(17, [1, 2], 4),
        case(20, [0, 1, 2, 3], 3),
        case(22, [1, 3], 2),
    ]
