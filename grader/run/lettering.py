"""Setting a plot's ordinary text from letters that were drawn before any fork.

A fork cannot use its parent's fonts. Loading one, and shaping and drawing each label, would take
a third of a plot's time. Mathematics, other fonts and other letters are left to Matplotlib.
"""

import string
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from numpy.typing import NDArray

# At this resolution a point is a pixel.
DPI = 72
LETTERS = f"{string.ascii_letters}{string.digits}{string.punctuation} −"
# Those of labels and of titles.
SIZES = "medium", "large"
# A letter may reach this many pixels beyond its own width.
OVERHANG = 2


class Typeface:
    def __init__(self, font: FontProperties) -> None:
        self._font, self._renderer = font, RendererAgg(1, 1, DPI)
        size = font.get_size_in_points()
        self.above, self.below = round(size) + 1, round(size / 3) + 1
        _, height, self.descent = self._measure("lp")
        self.ascent = height - self.descent
        self.letters = {letter: self._draw(letter) for letter in LETTERS}

    def width(self, text: str) -> int:
        return sum(self.letters[letter].shape[1] - 2 * OVERHANG for letter in text)

    def ink(self, text: str) -> NDArray[np.uint8]:
        """How opaque each pixel of a line of text is."""
        line = np.zeros((self.above + self.below, self.width(text) + 2 * OVERHANG), np.uint8)
        left = 0
        for letter in map(self.letters.__getitem__, text):
            place = line[:, left : left + letter.shape[1]]
            np.maximum(place, letter, out=place)
            left += letter.shape[1] - 2 * OVERHANG
        return line

    def _measure(self, text: str) -> tuple[float, float, float]:
        return self._renderer.get_text_width_height_descent(text, self._font, False)

    def _draw(self, letter: str) -> NDArray[np.uint8]:
        width = round(self._measure(f"|{letter}|")[0] - self._measure("||")[0])
        renderer: Any = RendererAgg(width + 2 * OVERHANG, self.above + self.below, DPI)
        renderer.draw_text(renderer.new_gc(), OVERHANG, self.above, letter, self._font, 0)
        return np.asarray(renderer.buffer_rgba())[..., 3].copy()


_typefaces: dict[FontProperties, Typeface] = {}


def prepare() -> None:
    fonts = [FontProperties(size=size) for size in SIZES]
    _typefaces.update({font: Typeface(font) for font in fonts})


class Renderer(RendererAgg):
    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        if face := self._typeface(prop, s, ismath):
            return face.width(s), face.ascent + face.descent, face.descent
        return super().get_text_width_height_descent(s, prop, ismath)

    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float,
        ismath: Any = False, mtext: Any = None,
    ) -> None:  # fmt: skip
        face = self._typeface(prop, s, ismath)
        if not face or angle not in (0, 90):
            return super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        # From the start of the baseline, with y downwards, to the ink's lower left corner.
        ink, left, bottom = face.ink(s), x - OVERHANG, self.height - y - face.below
        if angle:
            ink, left, bottom = ink.T[::-1], x - face.above, self.height - y - OVERHANG
        *colour, opacity = gc.get_rgb()
        pixels = np.empty((*ink.shape, 4), np.uint8)
        pixels[..., :3] = [round(255 * each) for each in colour]
        pixels[..., 3] = ink[::-1] * opacity
        self.draw_image(gc, round(left), round(bottom), pixels)

    def _get_font_height_metrics(self, prop: Any) -> tuple[float | None, ...]:
        """Without this, Matplotlib 3.11 loads the font to find the height of a line."""
        face = self._typeface(prop)
        return (face.ascent, face.descent, face.descent) if face else (None, None, None)

    def _typeface(self, font: Any, text: str = "", is_maths: Any = False) -> Typeface | None:
        face = _typefaces.get(font) if self.dpi == DPI and not is_maths else None
        return face if face and face.letters.keys() >= set(text) else None
