"""The course's figure style, and showing a figure with its alt text."""

import base64
import html
import io

import matplotlib as mpl
import matplotlib.pyplot as plt
from cycler import cycler
from IPython.display import display
from matplotlib.figure import Figure

# Okabe and Ito's palette, which stays distinct under the common colour blindnesses.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY = "#CC79A7", "#56B4E9", "#666666"

mpl.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY]),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "figure.facecolor": "white",
        "figure.figsize": (6.4, 4.0),
        "image.cmap": "cividis",
    }
)


def as_html(figure: Figure, alt: str) -> str:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=96, pil_kwargs={"compress_level": 2})
    source = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    return f'<img src="{source}" alt="{html.escape(alt)}" style="max-width:100%">'


def show(alt: str) -> None:
    """Show the current figure. `alt` tells a reader who cannot see it what it shows."""
    figure = plt.gcf()
    if figure.get_layout_engine() is None:
        figure.set_layout_engine("constrained")
    display({"text/html": as_html(figure, alt), "text/plain": f"[Figure: {alt}]"}, raw=True)
    plt.close(figure)
