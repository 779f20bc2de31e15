"""The steps by which a split is worked on paper, in exact fractions."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from quicktions import Fraction

from solutions_lib.decision_trees import Tree, predict_row
from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Column
from solutions_lib.maths.on_paper import bullets, show_mean, show_mse, term


def leaves_reached(tree: Tree, rows: Sequence[Column]) -> list[str]:
    return [predict_row(tree, row) for row in rows]


def mean(values: Column) -> Fraction:
    return sum(fractions(values), Fraction()) / len(values)


def gini_of_counts(counts: Sequence[int]) -> Fraction:
    """1 − Σp², from the number of rows in each class."""
    return 1 - sum((Fraction(count, sum(counts)) ** 2 for count in counts), Fraction())


def three_ginis(
    left: Sequence[int], right: Sequence[int], impurity: Callable = gini_of_counts
) -> list[Fraction]:
    """The impurities of a parent and of its two children."""
    return [impurity([a + b for a, b in zip(left, right)]), impurity(left), impurity(right)]


def weighted_children(ginis: Column, left: Sequence[int], right: Sequence[int]) -> Fraction:
    """The children's impurities, from `three_ginis`, weighted by their shares of the rows."""
    _, first, second = fractions(ginis)
    return (sum(left) * first + sum(right) * second) / (sum(left) + sum(right))


def midpoints(x: Column) -> list[Fraction]:
    return [(a + b) / 2 for a, b in pairwise(sorted(set(fractions(x))))]


def sides(x: Column, y: Column, threshold: float | Fraction) -> tuple[list[float], list[float]]:
    """The targets of the rows that go left, and of those that go right."""
    rows = list(zip(x, y, strict=True))
    return [b for a, b in rows if a <= threshold], [b for a, b in rows if a > threshold]


def class_counts(labels: Column) -> list[int]:
    return list(Counter(labels).values())


def split_score(x: Column, y: Column, threshold: float | Fraction) -> Fraction:
    children = sides(x, y, threshold)
    return sum((len(c) * gini_of_counts(class_counts(c)) for c in children), Fraction()) / len(y)


def split_scores(x: Column, y: Column) -> list[Fraction]:
    return [split_score(x, y, threshold) for threshold in midpoints(x)]


def lowest_scoring(thresholds: Column, scores: Column) -> float:
    return min(zip(scores, thresholds))[1]


def leaf_means(x: Column, y: Column, threshold: float) -> list[Fraction]:
    return [mean(side) for side in sides(x, y, threshold)]


def sse_about(values: Column, centre: float | Fraction) -> Fraction:
    return sum(((fraction(centre) - value) ** 2 for value in fractions(values)), Fraction())


def mse_before(y: Column) -> Fraction:
    """The MSE of one leaf that predicts the mean."""
    return sse_about(y, mean(y)) / len(y)


def mse_after(x: Column, y: Column, threshold: float, means: Column) -> Fraction:
    """The MSE over all rows, when each side predicts its entry in `means`."""
    return sum(map(sse_about, sides(x, y, threshold), means), Fraction()) / len(y)


def reduction(before: float, after: float) -> Fraction:
    return fraction(before) - fraction(after)


def show_routes(tree: Tree, rows: Sequence[Column], names: Sequence[str]) -> str:
    def route(node: Tree, row: Column) -> str:
        if "predict" in node:
            return f"The leaf is {node['predict']}."
        value, threshold = row[node["feature"]], node["threshold"]
        sign, side = ("≤", "left") if value <= threshold else (">", "right")
        step = f"{names[node['feature']]} {value} {sign} {threshold}, so go {side}"
        return f"{step.capitalize()}. {route(node[side], row)}"

    return bullets(route(tree, row) for row in rows)


def show_ginis(left: Sequence[int], right: Sequence[int]) -> str:
    groups = {"All rows": [a + b for a, b in zip(left, right)], "Left": left, "Right": right}
    return bullets(
        f"{name}: 1" + "".join(f" − ({count} / {sum(counts)})²" for count in counts)
        for name, counts in groups.items()
    )


def show_weighted(ginis: Column, left: Sequence[int], right: Sequence[int]) -> str:
    rows = sum(left) + sum(right)
    return f"{sum(left)} / {rows} × {term(ginis[1])} + {sum(right)} / {rows} × {term(ginis[2])}"


def show_midpoints(x: Column) -> str:
    pairs = bullets(f"({a} + {b}) / 2" for a, b in pairwise(sorted(set(x))))
    return f"Sort the values. Then take the mean of each value and the next.\n\n{pairs}"


def show_split_scores(x: Column, y: Column) -> str:
    def line(threshold: Fraction) -> str:
        left, right = sides(x, y, threshold)
        score = " + ".join(
            f"{len(side)} / {len(y)} × {term(gini_of_counts(class_counts(side)))}"
            for side in (left, right)
        )
        return f"At {term(threshold)}, the labels are {left} and {right}. So: {score}"

    lines = bullets(map(line, midpoints(x)))
    return f"Multiply the Gini impurity of each side by its share of the rows.\n\n{lines}"


def show_leaf_means(x: Column, y: Column, threshold: float) -> str:
    left, right = map(show_mean, sides(x, y, threshold))
    return bullets([f"Left (≤ {threshold}): {left}", f"Right (> {threshold}): {right}"])


def show_mse_before(y: Column) -> str:
    centre = float(mean(y))
    errors = show_mse([centre - value for value in y])
    return f"The mean is {show_mean(y)} = {term(centre)}. Its MSE is {errors}."


def show_mse_after(x: Column, y: Column, threshold: float, means: Column) -> str:
    errors = [m - value for side, m in zip(sides(x, y, threshold), means) for value in side]
    return f"Subtract each target from the mean of its own leaf. Then: {show_mse(errors)}"
