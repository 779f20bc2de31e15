"""Drawing decision trees: nested dictionaries, and scikit-learn's fitted trees."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from lessonkit.display import brief
from lessonkit.figures import BLUE, GREEN, GREY, ORANGE

CLASS_COLOURS = (BLUE, ORANGE, GREEN)
CLASS_MARKERS = ("o", "^", "s")
TINTS = ("#CCE3F0", "#FAECCC", "#CCECE3")
# A node's text, its colour and its children.
Describe = Callable[[Any], tuple[str, str, Sequence[Any]]]


def draw_tree(
    axes: Axes,
    tree: Mapping[str, Any],
    names: Sequence[str],
    classes: Sequence[str] = (),
    route: str = "",
) -> None:
    """Draw a tree of dictionaries. `route`, such as "LR", is a path to pick out."""

    def describe(node: Mapping[str, Any]) -> tuple[str, str, Sequence[Any]]:
        if "predict" not in node:
            question = f"{names[node['feature']]}\n≤ {brief(node['threshold'])}?"
            return question, "white", [node["left"], node["right"]]
        value = node["predict"]
        if classes:
            return classes[int(value)], TINTS[int(value)], []
        return value if isinstance(value, str) else brief(value, 2), TINTS[0], []

    _draw(axes, tree, describe, route)


def tree_as_text(tree: Mapping[str, Any], names: Sequence[str], indent: str = "") -> str:
    """A tree of dictionaries as indented lines, for readers who cannot see a figure."""
    if "predict" in tree:
        return str(tree["predict"])
    left, right = (tree_as_text(tree[side], names, indent + "   ") for side in ("left", "right"))
    question = f"{names[tree['feature']]} ≤ {brief(tree['threshold'])}?"
    return f"{question}\n{indent}   yes: {left}\n{indent}   no: {right}"


def draw_fitted(axes: Axes, model: Any, names: Sequence[str]) -> None:
    """Draw a scikit-learn tree. Every leaf has words, and so do the questions that have room."""
    nodes, is_classifier = model.tree_, hasattr(model, "classes_")

    def describe(node: int) -> tuple[str, str, Sequence[int]]:
        if nodes.children_left[node] >= 0:
            question = f"{names[nodes.feature[node]]}\n≤ {nodes.threshold[node]:.4g}?"
            return question, "white", [nodes.children_left[node], nodes.children_right[node]]
        if is_classifier:
            winner = nodes.value[node].argmax()
            return str(model.classes_[winner]), TINTS[winner], []
        return f"{nodes.value[node].item():.3g}", TINTS[0], []

    _draw(axes, 0, describe, levels=3 if nodes.n_leaves <= 8 else 2)


def draw_regions(axes: Axes, model: Any, X: np.ndarray, y: np.ndarray) -> None:
    """Shade what a classifier of two features predicts, under the rows themselves."""
    low, high = X.min(axis=0) - 0.05 * np.ptp(X, axis=0), X.max(axis=0) + 0.05 * np.ptp(X, axis=0)
    grid = np.stack(np.meshgrid(*np.linspace(low, high, 160).T), axis=-1)
    winners = model.predict_proba(grid.reshape(-1, 2)).argmax(axis=1).reshape(grid.shape[:2])
    axes.imshow(
        winners,
        extent=(low[0], high[0], low[1], high[1]),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
        cmap=ListedColormap(TINTS),
        vmin=0,
        vmax=len(TINTS) - 1,
    )
    for label, colour, marker in zip(model.classes_, CLASS_COLOURS, CLASS_MARKERS):
        axes.scatter(
            X[y == label, 0], X[y == label, 1], s=9, color=colour, marker=marker, label=label
        )


def _draw(axes: Axes, root: Any, describe: Describe, route: str = "", levels: int = 99) -> None:
    slots = count()
    branches, marks, deep_leaves = [], [], []

    def place(node: Any, path: str) -> float:
        """Draw below a node, and return its x: a new slot, or midway between its children."""
        text, colour, children = describe(node)
        below = [place(child, path + side) for child, side in zip(children, "LR")]
        x, y = sum(below) / 2 if below else next(slots), -len(path)
        for child_x, side in zip(below, "LR"):
            branches.extend([(x, y), (child_x, y - 1), (np.nan, np.nan)])
            if route.startswith(path + side):
                axes.plot([x, child_x], [y, y - 1], color="black", linewidth=3.5)
            if not path:
                word, align = ("true ", "right") if side == "L" else (" false", "left")
                axes.text((x + child_x) / 2, -0.5, word, ha=align, va="bottom", fontsize=8)
        if len(path) < levels:
            box = {"boxstyle": "round", "facecolor": colour, "edgecolor": GREY}
            axes.text(x, y, text, ha="center", va="center", fontsize=8, bbox=box)
        elif children:
            marks.append((x, y))
        else:
            deep_leaves.append((x, y, text, colour))
        return x

    place(root, "")
    if branches:
        axes.plot(*np.transpose(branches), color=GREY, linewidth=1, zorder=1)
    if marks:
        xs, ys = np.transpose(marks)
        axes.scatter(xs, ys, s=30, c="white", edgecolors=GREY, zorder=2)
    leaves = next(slots)
    # Written upwards, a leaf needs only the width of one line of text.
    size = min(8, 0.85 * axes.bbox.width * 72 / axes.figure.dpi / leaves)
    for x, y, text, colour in deep_leaves:
        box = {"boxstyle": "square,pad=0.05", "facecolor": colour, "edgecolor": "none"}
        axes.text(x, y, text, ha="center", va="top", rotation=90, fontsize=size, bbox=box)
    axes.set_xlim(-0.6, leaves - 0.4)
    axes.margins(y=0.12)
    axes.set_axis_off()
