"""Finding a student's figure, and describing what is drawn on it as plain data."""

from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from IPython.core.getipython import get_ipython
from matplotlib.axes import Axes
from matplotlib.category import StrCategoryLocator
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgba
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.lines import AxLine, Line2D
from matplotlib.ticker import FixedLocator

MAX_VERTICES = 5_000
MAX_SERIES = 1_000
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
    """A series is what one call drew: a slice of the dots, lines or bars, and its legend entry."""
    drawn: dict[str, list[Any]] = {"dots": [], "lines": [], "bars": []}
    series, bar_tops = [], []
    legends = [each for each in (axes.get_legend(), *axes.figure.legends) if each]
    entries = [
        (handle, text.get_text())
        for legend in legends
        for handle, text in zip(legend.legend_handles, legend.get_texts())
    ]

    def add(kind: str, items: list[Any], artist: Any) -> None:
        if items:
            start = len(drawn[kind])
            drawn[kind] += items
            label = _legend_entry(artist, entries)
            series.append({"kind": kind, "start": start, "stop": len(drawn[kind]), "label": label})

    for line in (each for each in axes.lines if each.get_visible()):
        vertices = np.asarray(line.get_xydata())
        if isinstance(line, AxLine) or line.get_transform() != axes.transData:
            # axline and axhline keep their ends in the coordinates of the axes' frame.
            axes.get_xlim()
            vertices = (line.get_transform() - axes.transData).transform(vertices)
        if line.get_marker() not in ("None", "none", "", " ", None):
            add("dots", _vertices(vertices), line)
        if line.get_linestyle() != "None":
            add("lines", [_vertices(vertices)], line)
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            add("dots", _vertices(collection.get_offsets()), collection)
        elif isinstance(collection, LineCollection):
            add("lines", [_vertices(each) for each in collection.get_segments()], collection)
    containers = [each for each in axes.containers if isinstance(each, BarContainer) and len(each)]
    for bars in containers:
        lengths = [float(each) for each in np.ravel(np.asarray(bars.datavalues))]
        add("bars", lengths, bars[0])
        across = int(bars.orientation == "horizontal")
        bar_tops += [[float(b.get_center()[across]), n] for b, n in zip(bars.patches, lengths)]
    titled = [each for each in axes.figure.axes if each.get_title()]
    return drawn | {
        "x_label": axes.get_xlabel() or axes.figure.get_supxlabel(),
        "y_label": axes.get_ylabel() or axes.figure.get_supylabel(),
        "series": series[:MAX_SERIES],
        "bar_tops": bar_tops,
        "bars_lie": any(each.orientation == "horizontal" for each in containers),
        "log": "x" * ("log" in axes.get_xscale()) + "y" * ("log" in axes.get_yscale()),
        "x_ticks": _numbered_ticks(axes),
        # Names written beside the curves, or over a panel for each, do a legend's work.
        "has_key": bool(entries) or len(axes.texts) > 1 or len(titled) > 1,
    }


def _legend_entry(artist: Any, entries: list[tuple[Any, str]]) -> str:
    """The entry that a reader would take for this artist's: the one that looks like it."""
    alike = {text for handle, text in entries if _style(handle) == _style(artist)}
    return alike.pop() if len(alike) == 1 else ""


def _style(artist: Any) -> Any:
    if isinstance(artist, Line2D):
        return "line", to_rgba(artist.get_color()), artist.get_linestyle()
    colours = artist.get_facecolor() if hasattr(artist, "get_facecolor") else ()
    return type(artist).__name__, np.ravel(colours)[:3].tolist()


def _numbered_ticks(axes: Axes) -> list[list[float]]:
    """Places along the bottom that the student labelled with numbers, each with its number."""
    locator = axes.xaxis.get_major_locator()
    if not isinstance(locator, FixedLocator | StrCategoryLocator):
        return []
    places = list(locator())
    try:
        texts = axes.xaxis.get_major_formatter().format_ticks(places)
        return sorted([float(place), float(text)] for place, text in zip(places, texts))
    except ValueError:
        return []


def _vertices(group: Any) -> list[list[float]]:
    array = np.asarray(group, dtype=float).reshape(-1, 2)
    array = array[np.isfinite(array).all(axis=1)]
    return array[:: 1 + len(array) // MAX_VERTICES].tolist()


mpl.rcParams["figure.hooks"] = [*mpl.rcParams["figure.hooks"], "lessonkit.drawing:remember"]
if shell := get_ipython():
    shell.events.register("pre_run_cell", lambda _cell: _newest.clear())
