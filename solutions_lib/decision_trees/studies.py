"""Trees on the real tables, with the training rows that the assignment names."""

from functools import cache

import numpy as np

from lessonkit.data import load
from solutions_lib import decision_trees
from solutions_lib.maths.error_measures import rmse
from solutions_lib.maths.inputs import Floats
from solutions_lib.maths.on_paper import bullets, term

DEPTHS = list(range(1, 9))
Rows = tuple[Floats, Floats]


def tumours() -> tuple[Rows, Rows]:
    """Training and test rows: the even and the odd positions."""
    table = load("breast_cancer")
    X, y = table.matrix(*table.columns[:-1]), table.malignant
    return (X[::2], y[::2]), (X[1::2], y[1::2])


def penguin_masses() -> tuple[Rows, Rows]:
    """Training and test rows: every third penguin, and the rest."""
    table = load("penguins")
    X, y = table.matrix("flipper_length_mm"), table.body_mass_g
    train = np.arange(len(y)) % 3 == 0
    return (X[train], y[train]), (X[~train], y[~train])


def root_question(train: Rows) -> list[float]:
    root = decision_trees.grow_tree(*train, depth=1)
    return [root["feature"], root["threshold"]]


def accuracies(train: Rows, test: Rows, depth: int = 2) -> list[float]:
    """The training and the test accuracy of one classification tree."""
    tree = decision_trees.grow_tree(*train, depth)
    return [float(np.mean(decision_trees.predict(tree, X) == y)) for X, y in (train, test)]


def show_root(train: Rows) -> str:
    (X, y), (best, *_) = train, decision_trees.best_splits(*train)
    values = X[:, best.feature]
    low, high = values[values <= best.threshold].max(), values[values > best.threshold].min()
    return (
        f"For the {len(y)} rows, the lowest weighted Gini is {term(best.score)}, in column "
        f"{best.feature}. The threshold is the midpoint ({term(low)} + {term(high)}) / 2."
    )


def show_accuracies(train: Rows, test: Rows) -> str:
    sizes = {"Training": len(train[1]), "Test": len(test[1])}
    return bullets(
        f"{name} rows: {round(share * rows)} right predictions, so {round(share * rows)} / {rows}"
        for (name, rows), share in zip(sizes.items(), accuracies(train, test))
    )


@cache
def rmse_curves() -> tuple[list[float], list[float]]:
    """The penguin trees' training and test RMSEs at each of DEPTHS."""
    train, test = penguin_masses()
    grown = [decision_trees.grow_regression_tree(*train, depth) for depth in DEPTHS]
    fit, unseen = (
        [rmse(decision_trees.predict(tree, X), y) for tree in grown] for X, y in (train, test)
    )
    return fit, unseen
