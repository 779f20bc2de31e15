"""A Matplotlib backend on which `plt.show()` displays and closes figures, as in a notebook."""

import io
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib import rcParams
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator

MAX_PIXELS = 900
MAX_INTERVALS = 4
# A fixed place for titles spares Matplotlib from measuring every tick label to find one.
rcParams["axes.titley"] = 1.0


class FigureManager(FigureManagerBase):
    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        for number in plt.get_fignums():
            display(figure := plt.figure(number))
            plt.close(figure)

    def show(self) -> None:
        """`figure.show()` leaves the figure to be shown when the cell ends."""


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager


def as_png(figure: Figure) -> bytes:
    """Ticks take most of a plot's drawing time, so an axis left to choose its own gets few."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if isinstance(locator := axis.get_major_locator(), AutoLocator):
            locator.set_params(nbins=MAX_INTERVALS)
    png = _draw(figure, max(figure.get_size_inches()))
    # Fitting the picture to its contents means drawing it again, so only a cut legend gets that.
    placed = [
        each for each in (axes.get_legend() for axes in figure.axes) if each and _is_moved(each)
    ]
    boxes = [each.get_window_extent() for each in (*figure.legends, *placed)]
    corners = (corner for box in boxes for corner in box.corners())
    if all(figure.bbox.contains(*corner) for corner in corners):
        return png
    whole = figure.get_tightbbox().padded(0.1)
    return _draw(figure, max(whole.size), bbox_inches=whole)


def _is_moved(legend: Any) -> bool:
    """Measuring a legend is slow, and one that is left to itself stays inside its axes."""
    return legend.get_bbox_to_anchor() is not legend.axes.bbox


def _draw(figure: Figure, inches: float, **options: Any) -> bytes:
    png = io.BytesIO()
    dpi = min(72, MAX_PIXELS / inches)
    figure.savefig(png, format="png", dpi=dpi, pil_kwargs={"compress_level": 1}, **options)
    return png.getvalue()
