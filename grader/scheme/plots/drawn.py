"""A figure as lessonkit.drawing describes it, and the geometry of finding things on it."""

from collections.abc import Iterator
from typing import Literal

import msgspec
import numpy as np
from msgspec.structs import replace

# As a share of the values' range: about what the eye can tell apart.
TOLERANCE = 0.01
Vertex = tuple[float, float]


class Series(msgspec.Struct):
    """What one call drew: a slice of the dots, lines or bars, and its entry in the legend."""

    kind: Literal["dots", "lines", "bars"]
    start: int
    stop: int
    label: str


class Drawn(msgspec.Struct):
    """One axes."""

    dots: list[Vertex]
    lines: list[list[Vertex]]
    bars: list[float]
    x_label: str
    y_label: str
    series: list[Series] = []
    bar_tops: list[Vertex] = []
    bars_lie: bool = False
    # Places along the bottom that are labelled with a number, each with that number.
    x_ticks: list[Vertex] = []
    has_key: bool = False
    # The axes that have a logarithmic scale: "x", "y", both or neither.
    log: str = ""

    def only(self, series: Series) -> "Drawn":
        """These axes with nothing on them but one series."""
        piece = slice(series.start, series.stop)
        kept = {"dots": [], "lines": [], "bars": [], series.kind: getattr(self, series.kind)[piece]}
        whole = Series(series.kind, 0, len(kept[series.kind]), series.label)
        tops = self.bar_tops[piece] if series.kind == "bars" else []
        return replace(self, **kept, series=[whole], bar_tops=tops)

    def pieces(self, kind: str = "") -> list["Drawn"]:
        return [self.only(each) for each in self.series if kind in ("", each.kind)]

    def views(self) -> Iterator["Drawn"]:
        """The axes as drawn, and as read from the numbers that are written along the bottom."""
        yield self
        if len(self.x_ticks) > 1:
            places, numbers = np.array(self.x_ticks).T

            def read(vertices: list[Vertex]) -> list[Vertex]:
                return [(float(np.interp(x, places, numbers)), y) for x, y in vertices]

            lines = [read(line) for line in self.lines]
            yield replace(self, dots=read(self.dots), lines=lines, bar_tops=read(self.bar_tops))

    @property
    def vertices(self) -> list[Vertex]:
        return [*self.dots, *self.bar_tops, *(vertex for line in self.lines for vertex in line)]


def slack(values: np.ndarray) -> float:
    return TOLERANCE * float(max(np.ptp(values), np.abs(values).max() / 10)) + 1e-9


def near(values: np.ndarray, expected: np.ndarray) -> bool:
    return values.shape == expected.shape and bool(
        (np.abs(values - expected) <= slack(expected)).all()
    )


def covered(vertices: list[Vertex], expected: np.ndarray) -> np.ndarray:
    """For each of the points (xs, ys), whether a vertex is on it."""
    (x, y), (xs, ys) = np.array(vertices).reshape(-1, 2).T, expected
    close = (np.abs(xs[:, None] - x) <= slack(xs)) & (np.abs(ys[:, None] - y) <= slack(ys))
    return np.asarray(close.any(axis=1))


def stand_at(tops: list[Vertex], expected: np.ndarray) -> bool:
    """Whether there is one bar for each point. Bars in a group stand a little to one side."""
    if len(tops) != expected.shape[1] or len(tops) < 2:
        return False
    (x, y), (xs, ys) = np.array(sorted(tops)).T, expected[:, np.argsort(expected[0])]
    gaps = np.diff(xs)
    room = np.maximum(np.r_[gaps[:1], gaps], np.r_[gaps, gaps[-1:]]) * 0.45
    return near(y, ys) and bool((np.abs(x - xs) <= room).all())
