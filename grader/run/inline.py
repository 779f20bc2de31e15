"""A Matplotlib backend on which `plt.show()` displays and closes figures, as in a notebook."""

from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from grader.run import spare_figures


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


def new_figure_manager(num: int, FigureClass: type[Figure] = Figure, **options: Any) -> Any:
    spare = spare_figures.take(options) if FigureClass is Figure else None
    return new_figure_manager_given_figure(num, spare or FigureClass(**options))


def new_figure_manager_given_figure(num: int, figure: Figure) -> Any:
    return FigureCanvas.new_manager(figure, num)


def draw_if_interactive() -> None:
    """A figure is drawn when it is shown."""
