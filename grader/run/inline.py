"""A Matplotlib backend on which `plt.show()` displays and closes figures, as in a notebook."""

import io

from IPython.display import display
from matplotlib._pylab_helpers import Gcf
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

WIDEST_PIXELS = 900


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
    png = io.BytesIO()
    dpi = min(72, WIDEST_PIXELS / max(figure.get_size_inches()))
    figure.savefig(png, format="png", dpi=dpi, pil_kwargs={"compress_level": 1})
    return png.getvalue()
