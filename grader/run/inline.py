"""A Matplotlib backend on which `plt.show()` displays and closes figures, as in a notebook."""

import io

from IPython.display import display
from matplotlib import rcParams
from matplotlib._pylab_helpers import Gcf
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
        for manager in Gcf.get_all_fig_managers():
            display(manager.canvas.figure)
        Gcf.destroy_all()

    def show(self) -> None:
        """`figure.show()` leaves the figure to be shown when the cell ends."""


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager


def as_png(figure: Figure) -> bytes:
    """Ticks take most of a plot's drawing time, so an axis left to choose its own gets few."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if isinstance(locator := axis.get_major_locator(), AutoLocator):
            locator.set_params(nbins=MAX_INTERVALS)
    png = io.BytesIO()
    dpi = min(72, MAX_PIXELS / max(figure.get_size_inches()))
    figure.savefig(png, format="png", dpi=dpi, pil_kwargs={"compress_level": 1})
    return png.getvalue()
