"""A student's figure as the picture that the marker and the feedback page show."""

import cmath
import io
import math
from typing import Any

import numpy as np
import png
from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator

from grader.run import lettering

MAX_PIXELS = 900
MAX_INTERVALS = 4
# Text that is further away than this many figures was put there by mistake.
MAX_GROWTH = 3
CHUNK_BYTES = 2**14
# A fixed place for titles spares Matplotlib from measuring every tick label to find one.
rcParams["axes.titley"] = 1.0


class _Renderer(lettering.Renderer):
    has_cut_text = False

    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float,
        ismath: Any = False, mtext: Any = None,
    ) -> None:  # fmt: skip
        super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        width, height, descent = self.get_text_width_height_descent(s, prop, ismath)
        # The two far corners of the text above its baseline. Here y runs downwards.
        start = complex(x, y)
        end = start + complex(width, descent - height) * cmath.rect(1, -math.radians(angle))
        inside = all(0 <= p.real <= self.width and 0 <= p.imag <= self.height for p in (start, end))
        self.has_cut_text |= not inside and not gc.get_clip_rectangle()


def as_png(figure: Figure) -> bytes:
    """Ticks take most of a plot's drawing time, so an axis left to choose its own gets few."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if isinstance(locator := axis.get_major_locator(), AutoLocator):
            locator.set_params(nbins=MAX_INTERVALS)
    drawn, picture = _draw(figure), io.BytesIO()
    # Jupyter fits a picture to its contents. That means drawing it again, so only cut text gets it.
    whole = figure.get_tightbbox().padded(0.1) if drawn.has_cut_text else None
    if whole and max(whole.size / figure.get_size_inches()) <= MAX_GROWTH:
        figure.savefig(picture, format="png", dpi=_dpi(whole.size), bbox_inches=whole)
    else:
        _write_png(np.asarray(drawn.buffer_rgba()), picture)
    return picture.getvalue()


def _draw(figure: Figure) -> Any:
    own_dpi, figure.dpi = figure.dpi, _dpi(figure.get_size_inches())
    try:
        width, height = map(int, figure.bbox.size)
        figure.draw(renderer := _Renderer(width, height, figure.dpi))
        return renderer
    finally:
        figure.dpi = own_dpi


def _dpi(inches: Any) -> float:
    return float(min(lettering.DPI, MAX_PIXELS / max(inches)))


def _write_png(pixels: Any, file: io.BytesIO) -> None:
    """Pillow tries several filters on each row, which takes four times as long."""
    height, width, _ = pixels.shape
    options = {"greyscale": False, "alpha": True, "compression": 1, "chunk_limit": CHUNK_BYTES}
    rows = (row.data for row in pixels.reshape(height, -1))
    png.Writer(width, height, **options).write_packed(file, rows)
