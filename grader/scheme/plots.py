"""Parts of a plot, marked on what is drawn and not on the calls that drew it."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from grader.results import Verdict
from grader.scheme.calculation import Calculation
from grader.scheme.part import Part
from grader.scheme.sheet import Sheet
from lessonkit import diagnosis

# As a share of the values' range: about what the eye can tell apart.
TOLERANCE = 0.01
Vertex = tuple[float, float]


class Drawn(msgspec.Struct):
    """One axes, as lessonkit.drawing describes it."""

    dots: list[Vertex]
    lines: list[list[Vertex]]
    bars: list[float]
    x_label: str
    y_label: str


class OnFigure(Part):
    def assess(self, sheet: Sheet) -> Verdict:
        (reading,) = sheet.handle.read([self.name])
        if problem := diagnosis.figure_problem(self.subject, reading):
            return self.verdict("wrong" if reading.attempted else "blank", problem)
        try:
            figure = msgspec.convert(reading.value, list[Drawn])
        except msgspec.ValidationError:
            return self.verdict("wrong", f"{self.subject} is a figure that cannot be read.")
        with np.errstate(all="ignore"):
            return self.judge_figure(figure, sheet)

    @abstractmethod
    def judge_figure(self, figure: list[Drawn], sheet: Sheet) -> Verdict: ...

    def self_check(self, sheet: Sheet, practice: bool) -> dict[str, Any]:
        return {"kind": "figure"}


@dataclass(eq=False, kw_only=True)
class Labels(OnFigure):
    x: str = ""
    y: str = ""
    legend: bool = False

    def judge_figure(self, figure: list[Drawn], sheet: Sheet) -> Verdict:
        if problem := diagnosis.label_problem(msgspec.to_builtins(figure)):
            return self.verdict("wrong", problem, mistake="an unlabelled axis")
        return self.verdict("right", "Axis labels: right.")

    def self_check(self, sheet: Sheet, practice: bool) -> dict[str, Any]:
        return {"kind": "figure", "labels": True}


@dataclass(eq=False, kw_only=True)
class PlotElement(OnFigure, Calculation):
    """Something drawn whose position is calculated. `shows` names it for the student."""

    shows: str
    called: str = ""

    def judge_figure(self, figure: list[Drawn], sheet: Sheet) -> Verdict:
        subject = self.shows[0].upper() + self.shows[1:]
        absent = f"{subject}: not on the plot, or not in the right place."
        return self.recognise(figure, sheet, subject) or self.verdict("wrong", absent)

    def fits(self, value: list[Drawn], expected: Any) -> bool:
        return any(self.is_on(axes, np.array(expected, dtype=float)) for axes in value)

    @abstractmethod
    def is_on(self, axes: Drawn, expected: np.ndarray) -> bool: ...


class Dots(PlotElement):
    """The reference gives (xs, ys). Each must have a marker."""

    def is_on(self, axes: Drawn, expected: np.ndarray) -> bool:
        # A few more markers are fine; enough of them would cover any answer.
        crowded = len(axes.dots) > 10 * expected.shape[1] + 20
        return not crowded and _covers(axes.dots, expected)


class Line(PlotElement):
    """The reference gives (intercept, slope). Any stretch of that line will do."""

    def is_on(self, axes: Drawn, expected: np.ndarray) -> bool:
        intercept, slope = expected
        for line in filter(None, axes.lines):
            x, y = np.array(line).T
            heights = intercept + slope * x
            if np.ptp(x) > 0 and (np.abs(y - heights) <= _slack(heights)).all():
                return True
        return False


class Curve(PlotElement):
    """The reference gives (xs, ys). One line must pass through them all, or markers sit on them."""

    def is_on(self, axes: Drawn, expected: np.ndarray) -> bool:
        xs, ys = expected
        for line in filter(None, axes.lines):
            x, y = np.array(sorted(line)).T
            spans = x[0] - _slack(xs) <= xs.min() and xs.max() <= x[-1] + _slack(xs)
            if spans and (np.abs(np.interp(xs, x, y) - ys) <= _slack(ys)).all():
                return True
        return any(_covers(vertices, expected) for vertices in (axes.dots, *axes.lines))


class Bars(PlotElement):
    """The reference gives the bars' lengths. They may stand or lie, in any order."""

    def is_on(self, axes: Drawn, expected: np.ndarray) -> bool:
        return len(axes.bars) == len(expected) and bool(
            (np.abs(np.sort(axes.bars) - np.sort(expected)) <= _slack(expected)).all()
        )


def _covers(vertices: list[Vertex], expected: np.ndarray) -> bool:
    if not vertices:
        return False
    (x, y), (xs, ys) = np.array(vertices).T, expected
    near = (np.abs(xs[:, None] - x) <= _slack(xs)) & (np.abs(ys[:, None] - y) <= _slack(ys))
    return bool(near.any(axis=1).all())


def _slack(values: np.ndarray) -> float:
    return TOLERANCE * float(max(np.ptp(values), np.abs(values).max() / 10)) + 1e-9
