"""Finding a student's figure, and describing what is drawn on it as plain data."""

from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from IPython.core.getipython import get_ipython
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.lines import AxLine

MAX_VERTICES = 5_000
_newest: list[Figure] = []


def last_figure() -> Any:
    """The figure that this cell drew, even if `plt.show()` has closed it; `...` if none."""
    if plt.get_fignums():
        return plt.gcf()
    return _newest[0] if _newest else ...


def remember(figure: Figure) -> None:
    _newest[:] = [figure]


def describe(figure: Figure) -> list[dict[str, Any]]:
    """For each axes: its markers, lines, bars and labels, whichever calls drew them."""
    return [_describe_axes(axes) for axes in figure.axes]


def _describe_axes(axes: Axes) -> dict[str, Any]:
    dots: list[Any] = []
    lines: list[Any] = []
    for line in axes.lines:
        if not line.get_visible():
            continue
        vertices = np.asarray(line.get_xydata())
        if isinstance(line, AxLine) or line.get_transform() != axes.transData:
            # axline and axhline keep their ends in the coordinates of the axes' frame.
            axes.get_xlim()
            vertices = (line.get_transform() - axes.transData).transform(vertices)
        if line.get_marker() not in ("None", "none", "", " ", None):
            dots.append(vertices)
        if line.get_linestyle() != "None":
            lines.append(vertices)
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            dots.append(collection.get_offsets())
        elif isinstance(collection, LineCollection):
            lines.extend(collection.get_segments())
    return {
        "dots": [vertex for group in dots for vertex in _vertices(group)],
        "lines": [_vertices(line) for line in lines],
        "bars": [
            float(height)
            for bars in axes.containers
            if isinstance(bars, BarContainer)
            for height in np.ravel(np.asarray(bars.datavalues))
        ],
        "x_label": axes.get_xlabel() or axes.figure.get_supxlabel(),
        "y_label": axes.get_ylabel() or axes.figure.get_supylabel(),
    }


def _vertices(group: Any) -> list[list[float]]:
    array = np.asarray(group, dtype=float).reshape(-1, 2)
    array = array[np.isfinite(array).all(axis=1)]
    return array[:: 1 + len(array) // MAX_VERTICES].tolist()


mpl.rcParams["figure.hooks"] = [*mpl.rcParams["figure.hooks"], "lessonkit.drawing:remember"]
if shell := get_ipython():
    shell.events.register("pre_run_cell", lambda _cell: _newest.clear())
