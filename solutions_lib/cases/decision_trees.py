import numpy as np

from solutions_lib import decision_trees
from solutions_lib.cases import Case
from solutions_lib.maths.inputs import Floats

# The public example of each function: income and age, a class, and a number of cats.
X = np.array([[60.0, 30], [70, 50], [80, 20], [90, 60], [100, 40], [110, 25]])
CLASSES = np.array([0, 0, 1, 1, 1, 0])
AMOUNTS = np.array([1.0, 3, 2, 9, 8, 10])
STUMP = {"feature": 1, "threshold": 35.0, "left": {"predict": 1}, "right": {"predict": 0}}
ON_THE_EDGE = np.array([60.0, 35])


def predict_row(rng: np.random.Generator) -> list[Case]:
    def tree(depth: int) -> decision_trees.Tree:
        if not depth:
            return {"predict": round(rng.uniform(1, 99), 2)}
        question = {"feature": int(rng.integers(3)), "threshold": round(rng.uniform(3, 7), 1)}
        return question | {"left": tree(depth - 1), "right": tree(depth - 1)}

    def row() -> Floats:
        return rng.uniform(0, 10, 3).round(3)

    edge, lopsided = tree(1), tree(1) | {"threshold": -1.0, "right": tree(3)}
    on_edge = row()
    on_edge[edge["feature"]] = edge["threshold"]
    return [
        *(Case(f"a tree of depth {depth}", tree(depth), row()) for depth in (1, 2, 2, 3, 4, 5)),
        Case("a value equal to the threshold", edge, on_edge),
        Case("a tree that is deeper on one side", lopsided, row()),
        Case("a tree that is a single leaf", tree(0), row()),
    ]


def _untied(
    rng: np.random.Generator,
    shape: tuple[int, int],
    depth: int,
    classes: int = 0,
    values: int = 200,
) -> tuple[Floats, np.ndarray]:
    """A table whose tree has one best split at every node. No `classes` means a numeric target."""
    while True:
        # Whole numbers and their midpoints are exact even in scikit-learn's 32-bit floats.
        table = rng.integers(-values // 4, values, shape).astype(float)
        y = rng.integers(0, classes, len(table)) if classes else rng.uniform(0, 30, len(table))
        y, kind = y.round(2), decision_trees.CLASSIFY if classes else decision_trees.REGRESS
        splittable = np.ptp(y) and decision_trees.best_split(table, y, kind)
        if splittable and not decision_trees.has_tied_split(table, y, depth, kind):
            return table, y


def best_split(rng: np.random.Generator) -> list[Case]:
    table, y = _untied(rng, (9, 2), 1, classes=2)
    return [
        *(
            Case(f"{rows} rows of {columns} column(s)", *_untied(rng, (rows, columns), 1, 2))
            for rows, columns in ((7, 1), (10, 2), (14, 3), (20, 4))
        ),
        Case("three classes", *_untied(rng, (15, 2), 1, classes=3)),
        Case("columns with repeated values", *_untied(rng, (14, 2), 1, classes=2, values=4)),
        Case("a table whose first column is constant", np.column_stack([np.ones(9), table]), y),
        Case("just two rows", *_untied(rng, (2, 1), 1, classes=2)),
        Case(
            "rows that are all the same",
            np.full((3, 2), float(rng.integers(1, 99))),
            np.array([0, 1, 1]),
        ),
    ]


def grow_tree(rng: np.random.Generator) -> list[Case]:
    table, _ = _untied(rng, (4, 2), 0, classes=2)
    return [
        *(
            Case(f"{rows} rows at depth {depth}", *_untied(rng, (rows, 2), depth, 2), depth)
            for rows, depth in ((9, 1), (12, 2), (16, 2), (16, 3))
        ),
        Case("three classes", *_untied(rng, (15, 2), 2, classes=3), 2),
        Case("more depth than the rows need", *_untied(rng, (6, 1), 9, classes=2), 9),
        Case("depth 0 with a tied vote", table, np.array([2, 1, 1, 2]), 0),
        Case("rows of a single class", table, np.full(4, 3), 2),
        Case(
            "identical rows of different classes",
            np.full((3, 2), float(rng.integers(1, 99))),
            np.array([0, 2, 2]),
            2,
        ),
    ]


def split_mse(rng: np.random.Generator) -> list[Case]:
    def side(rows: int) -> Floats:
        return rng.uniform(-5, 30, rows).round(1)

    return [
        *(
            Case(f"sides of {left} and {right} row(s)", side(left), side(right))
            for left, right in ((2, 5), (7, 3), (4, 12), (9, 2), (4, 4), (1, 6))
        ),
        Case("a side whose targets are all equal", side(5), np.full(3, 2.5)),
    ]


def grow_regression_tree(rng: np.random.Generator) -> list[Case]:
    table, y = _untied(rng, (5, 2), 0)
    return [
        *(
            Case(f"{rows} rows at depth {depth}", *_untied(rng, (rows, columns), depth), depth)
            for rows, columns, depth in ((8, 1, 1), (12, 3, 1), (14, 2, 2), (14, 1, 3))
        ),
        Case("a column with repeated values", *_untied(rng, (12, 1), 2, values=4), 2),
        Case("more depth than the rows need", *_untied(rng, (5, 1), 9), 9),
        Case("depth 0", table, y, 0),
        Case("targets that are all equal", table, np.full(5, 2.5), 2),
        Case("identical rows with different targets", np.ones((5, 2)), y, 2),
    ]


def tree_depth(rng: np.random.Generator) -> list[Case]:
    def tree(left: int, right: int) -> decision_trees.Tree:
        """A question whose sides have these depths."""
        sides = {
            side: tree(depth - 1, 0) if depth else {"predict": int(rng.integers(9))}
            for side, depth in (("left", left), ("right", right))
        }
        return {"feature": int(rng.integers(3)), "threshold": float(rng.integers(99)), **sides}

    return [
        Case("a tree that is a single leaf", {"predict": int(rng.integers(999))}),
        *(
            Case(f"a tree whose sides have depths {left} and {right}", tree(left, right))
            for left, right in ((0, 0), (0, 1), (1, 1), (2, 0), (1, 3))
        ),
    ]
