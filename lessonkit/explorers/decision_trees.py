from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from lessonkit.data import load
from lessonkit.data.lectures import TAX
from lessonkit.data.trees import TAX_CLASSES, TAX_NAMES, TAX_TREES, greenhouse
from lessonkit.explorers import Choice, Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE
from lessonkit.tree_drawing import draw_fitted, draw_regions, draw_tree


@explorer(
    refund=Choice("asked for a refund", ("no", "yes"), "no"),
    married=Choice("married", ("no", "yes"), "yes"),
    income=Slider("income (thousands)", 50, 150, 5, 80),
)
def three_auditors(figure: Figure, refund: str, married: str, income: int) -> str:
    claimed, wed, low = refund == "yes", married == "yes", income <= 80
    last = "LLL" if low else "LLR"
    routes = [
        "R" if claimed else "LR" if wed else last,
        "R" if wed else "LR" if claimed else last,
        "R" if income > 97.5 else "LL" if low else "LR",
    ]
    verdicts = [TAX_CLASSES[route == guilty] for route, guilty in zip(routes, ["LLR", "LLR", "LR"])]
    figure.subplots_adjust(left=0.02, right=0.98, bottom=0.02, wspace=0.1)
    for axes, name, route, verdict in zip(figure.subplots(1, 3), TAX_TREES, routes, verdicts):
        draw_tree(axes, TAX_TREES[name], TAX_NAMES, TAX_CLASSES, route)
        axes.set_title(f"{name}: {verdict}")
    said = ", ".join(f"{name} says {verdict}" for name, verdict in zip(TAX_TREES, verdicts))
    return f"Refund {refund}, married {married}, income {income}. Did this person cheat? {said}."


@explorer(threshold=Slider("threshold on income", 62.5, 215, 2.5, 65.0))
def slide_the_split(figure: Figure, threshold: float) -> str:
    def score(cut: float) -> float:
        # With two classes, the Gini impurity is twice the variance of the 0/1 labels.
        left = TAX.income <= cut
        return sum(2 * side.mean() * TAX.cheat[side].var() for side in (left, ~left))

    rows, scores = figure.subplots(2, 1, sharex=True, height_ratios=[1, 2])
    for label, colour, marker in ((0, BLUE, "o"), (1, ORANGE, "^")):
        incomes = TAX.income[TAX.cheat == label]
        rows.scatter(incomes, np.full(len(incomes), label), color=colour, marker=marker)
    rows.axvline(threshold, color="black")
    rows.set(yticks=[0, 1], yticklabels=TAX_CLASSES, ylabel="cheated", ylim=(-0.6, 1.6))
    edges = np.sort(TAX.income)
    scores.stairs([score(cut) for cut in edges[:-1]], edges, baseline=None, color=GREY)
    scores.scatter(threshold, score(threshold), color="black", zorder=3)
    scores.set(xlabel="income (thousands)", ylabel="weighted Gini", ylim=(0.27, 0.44))
    left = TAX.income <= threshold
    return (
        f"Left: {left.sum()} people, and {TAX.cheat[left].sum()} cheated. Right: "
        f"{(~left).sum()} people, and {TAX.cheat[~left].sum()} cheated. "
        f"The weighted Gini is {score(threshold):.3f}. With no split, it is 0.420."
    )


def _panels(figure: Figure) -> Any:
    figure.set_size_inches(9, 3.9)
    figure.subplots_adjust(left=0.02, right=0.98, wspace=0.2)
    return figure.subplots(1, 2, width_ratios=[1.25, 1])


@explorer(depth=Slider("depth", 1, 7, 1, 1))
def sort_the_penguins(figure: Figure, depth: int) -> str:
    penguins = load("penguins")
    X, y = penguins.matrix("flipper_length_mm", "bill_length_mm"), penguins.species
    model = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X[::2], y[::2])
    tree, regions = _panels(figure)
    draw_fitted(tree, model, ["flipper", "bill"])
    draw_regions(regions, model, X[::2], y[::2])
    regions.set(xlabel="flipper length (mm)", ylabel="bill length (mm)")
    regions.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False, fontsize=8)
    right = model.predict(X) == y
    return (
        f"Depth {depth} has {model.get_n_leaves()} leaves. It is right for {right[::2].mean():.1%} "
        f"of the training penguins shown, and for {right[1::2].mean():.1%} of the held-out ones."
    )


@explorer(depth=Slider("depth", 1, 8, 1, 2), hour=Slider("predict at hour", 0, 36, 1, 12))
def build_the_staircase(figure: Figure, depth: int, hour: int) -> str:
    seen = greenhouse("thursday")
    model = DecisionTreeRegressor(max_depth=depth).fit(seen.matrix("hour"), seen.celsius)
    tree, plot = _panels(figure)
    draw_fitted(tree, model, ["hour"])
    hours, (predicted,) = np.linspace(0, 36, 721), model.predict([[hour]])
    plot.scatter(seen.hour, seen.celsius, s=10, color=BLUE)
    plot.plot(hours, model.predict(hours[:, None]), color=ORANGE)
    plot.scatter(hour, predicted, color="black", marker="D", zorder=3)
    plot.set(xlabel="hours since midnight", ylabel="temperature (°C)")
    return (
        f"Depth {depth} makes {model.get_n_leaves()} steps. "
        f"At hour {hour} it predicts {predicted:.1f} °C."
    )
