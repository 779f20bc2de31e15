"""Drawing a classifier's decision regions over two features."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from lessonkit.figures import BLUE, GREEN, ORANGE

COLOURS, MARKERS = (BLUE, ORANGE, GREEN), "o^s"


def grid_over(axes: Axes, side: int = 90) -> tuple[NDArray, NDArray, NDArray]:
    """A grid that fills the axes: its xs, its ys, and its points as the rows of a table."""
    xs, ys = np.meshgrid(np.linspace(*axes.get_xlim(), side), np.linspace(*axes.get_ylim(), side))
    return xs, ys, np.column_stack([xs.ravel(), ys.ravel()])


def draw_regions(
    axes: Axes,
    predict: Callable[[NDArray], NDArray],
    X: NDArray,
    y: NDArray,
    names: Sequence[str] = (),
    size: float = 12,
    side: int = 90,
) -> None:
    """Draw the rows, with a shape for each class, and shade each spot by its prediction."""
    classes = np.unique(y)
    for label, name, colour, marker in zip(classes, names or classes, COLOURS, MARKERS):
        across, up = X[y == label].T
        axes.scatter(across, up, s=size, color=colour, marker=marker, label=name, zorder=2)
    xs, ys, points = grid_over(axes, side)
    predicted = np.searchsorted(classes, predict(points)).reshape(xs.shape)
    # One contour for each class, so that no sliver of a third appears where two others meet.
    for index in np.unique(predicted):
        region = (predicted == index).astype(float)
        axes.contourf(xs, ys, region, levels=[0.5, 1.5], colors=COLOURS[index], alpha=0.2)
