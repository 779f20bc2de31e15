import numpy as np

from solutions_lib.cases import Case


def prediction_change(rng: np.random.Generator) -> list[Case]:
    return [
        Case(f"{n} features", *rng.integers(0, 20, (2, n)), rng.uniform(-5, 5, n).round(1))
        for n in (2, 3, 5)
    ]


def predict_rows(rng: np.random.Generator) -> list[Case]:
    def model(label: str, rows: int, features: int) -> Case:
        table = rng.integers(0, 20, (rows, features))
        intercept = round(rng.uniform(-50, 90), 1)
        return Case(label, table, intercept, rng.uniform(-5, 5, features).round(2))

    return [
        model("5 rows of 3 features", 5, 3),
        model("2 rows of 6 features", 2, 6),
        model("as many rows as features", 4, 4),
        model("20 rows", 20, 2),
        model("a single row", 1, 3),
        Case(
            "rows of zeros", np.zeros((2, 3)), rng.integers(60, 90) + 0.5, np.array([-4, -0.3, 2])
        ),
    ]


def indicator_columns(rng: np.random.Generator) -> list[Case]:
    ways = ["walk", "bus", "cycle", "car", "train"]

    def labels(rows: int, kinds: int) -> np.ndarray:
        return rng.permutation(np.resize(ways[:kinds], rows))

    return [
        Case("three kinds of label", labels(7, 3), ways[1:3]),
        Case("five kinds of label", labels(12, 5), ways[1:]),
        Case("categories that are not in alphabetical order", labels(6, 4), ["walk", "car", "bus"]),
        Case("a category that no row has", labels(5, 2), ["train", "bus"]),
        Case(
            "a label inside a longer one",
            rng.permutation(["male", "female", "other"]),
            ["male", "other"],
        ),
    ]


def count_unfamiliar(rng: np.random.Generator) -> list[Case]:
    def person(label: str, *places: float) -> Case:
        """Each place is a position in a feature's range: 0 is its least value, 1 its greatest."""
        seen = rng.integers(0, 9, (7, len(places))) + 40 * np.arange(len(places))
        seen[rng.integers(7)] += 10
        return Case(label, seen, seen.min(axis=0) + np.array(places) * np.ptp(seen, axis=0))

    return [
        person("a person inside every range", 0.5, 0.25, 0.75),
        person("one value too large", 1.5, 0.5, 0.5),
        person("two values too small", 0.5, -0.5, -0.25),
        person("values outside at both ends", 1.25, -0.5, 0.5, 2),
        person("a person outside every range", -1, 1.5, -0.5, 1.5, 3),
        person("values exactly at the ends of their ranges", 0, 1, 1.5, -0.5, 1.5, -0.5),
    ]
