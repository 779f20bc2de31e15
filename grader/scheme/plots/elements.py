"""Things on a plot whose positions are calculated."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec
import numpy as np

from grader.results import Verdict
from grader.scheme.calculation import Calculation
from grader.scheme.part import Part
from grader.scheme.plots import faults
from grader.scheme.plots.drawn import Drawn, Vertex, covered, near, slack, stand_at
from grader.scheme.plots.faults import SlipFinder
from grader.scheme.sheet import Sheet
from lessonkit import diagnosis
from lessonkit.compare import bare
from lessonkit.slips import Slip

# Fewer markers than this can lie on a line without showing it.
MIN_MARKERS_IN_A_SERIES = 3
MIN_SEPARATE_MARKERS = 6
MAX_PIECES_EXPLAINED = 60

PARAMETERS = """
    Parameters
    ----------
    name : str
        The name that holds the figure. Its cell ends with `name = last_figure()`.
    reference : callable
        Gives {gives} from the values named in `of`.
    shows : str
        What this is, in words for the student.
    of : str, optional
        Names of given values, personal numbers and earlier answers, with spaces between them.
    called : str, optional
        Words that a legend might use for it, with commas between them. Without it, they are the
        words of `shows`.
    roughly : list of callable, optional
        Other sound routes to the same drawing.
    mistakes : list, optional
        Known mistakes, which take the same arguments as the reference.
    points : float, default 1
        The marks for this part.
    see : str, optional
        The heading of the lesson to read if marks are lost.

    Examples
    --------
    >>> {example}
"""


class OnFigure(Part):
    def assess(self, sheet: Sheet) -> Verdict:
        (reading,) = sheet.handle.read([self.name])
        if problem := diagnosis.figure_problem(self.subject, reading):
            return self.malformed(reading, problem)
        try:
            figure = msgspec.convert(reading.value, list[Drawn], strict=False)
        except msgspec.ValidationError:
            return self.malformed(reading, f"{self.subject} is a figure that cannot be read.")
        with np.errstate(all="ignore"):
            return self.judge_figure(figure, sheet)

    @abstractmethod
    def judge_figure(self, figure: list[Drawn], sheet: Sheet) -> Verdict: ...

    def elements(self, sheet: Sheet) -> list["PlotElement"]:
        """All that the question asks to see on this figure."""
        parts = sheet.question.parts
        return [part for part in parts if isinstance(part, PlotElement) and part.name == self.name]

    def self_check(self, sheet: Sheet, practice: bool) -> dict[str, Any]:
        return {"kind": "figure"}


@dataclass(eq=False, kw_only=True)
class PlotElement(OnFigure, Calculation):
    """Something drawn whose position is calculated."""

    shows: str
    called: str = ""

    def judge_figure(self, figure: list[Drawn], sheet: Sheet) -> Verdict:
        subject = self.shows[0].upper() + self.shows[1:]
        verdict = self.recognise(figure, sheet, subject)
        if verdict and verdict.score == self.points:
            return verdict
        others = [each for each in self.elements(sheet) if each is not self]
        pieces = [piece for axes in figure for piece in axes.pieces()][:MAX_PIECES_EXPLAINED]
        taken = [piece.vertices for each in others for piece in each.among(pieces, sheet)]
        spare = [piece for piece in pieces if not taken or piece.vertices not in taken]
        # A drawing of the student's own earlier values is compared with those.
        target = next(self.accepted(sheet, follow=True), self.expected(sheet))
        answers = {name: step.true for name, step in sheet.steps.items()}
        slip_in = partial(faults.slip_in_drawing, unused=sheet.in_view() | answers)
        fault, marked = self.fault(spare, _array(target), slip_in)
        verdict = verdict or self.verdict("wrong", f"{subject}: {fault.text}", slip=fault.name)
        verdict.marked = marked
        return verdict

    def fits(self, value: list[Drawn], expected: Any) -> bool:
        wanted = _array(expected)
        return any(self.is_on(view, wanted) for axes in value for view in axes.views())

    def among(self, pieces: list[Drawn], sheet: Sheet) -> list[Drawn]:
        """The series that are this element."""
        targets = [self.expected(sheet), *[*self.accepted(sheet, follow=True)][:1]]
        return [piece for piece in pieces if any(self.fits([piece], each) for each in targets)]

    @abstractmethod
    def is_on(self, axes: Drawn, expected: np.ndarray) -> bool: ...

    @abstractmethod
    def fault(
        self, pieces: list[Drawn], expected: np.ndarray, slip_in: SlipFinder
    ) -> tuple[Slip, str]:
        """Where the likeliest of these series goes wrong, and that series as text."""


class Dots(PlotElement):
    __doc__ = "Points, each with a marker or a bar.\n" + PARAMETERS.format(
        gives="the points as (xs, ys)",
        example='scheme.dots("plot", lambda x, y: (x, y), of="size price", shows="the houses")',
    )

    def is_on(self, axes: Drawn, expected: np.ndarray) -> bool:
        # A few more markers are fine; enough of them would cover any answer.
        crowded = len(axes.dots) > 10 * expected.shape[1] + 20
        return (not crowded and all(covered(axes.dots, expected))) or _as_bars(axes, expected)

    def fault(
        self, pieces: list[Drawn], expected: np.ndarray, slip_in: SlipFinder
    ) -> tuple[Slip, str]:
        return faults.in_points(pieces, expected, slip_in, as_curve=False)


class Line(PlotElement):
    __doc__ = "Any stretch of a straight line, as a line, markers or bars.\n" + PARAMETERS.format(
        gives="(intercept, slope)",
        example='scheme.line("plot", lambda a, b: (a, b), of="intercept slope", shows="your line")',
    )

    def is_on(self, axes: Drawn, expected: np.ndarray) -> bool:
        def on_it(vertices: list[Vertex]) -> list[float]:
            x, y = np.array(vertices).reshape(-1, 2).T
            heights = expected[0] + expected[1] * x
            return list(x[np.abs(y - heights) <= slack(heights)]) if vertices else []

        def traces(vertices: list[Vertex], least: int) -> bool:
            found = on_it(vertices)
            return len(found) == len(vertices) and len(set(found)) >= least

        if any(traces(line, 2) for line in axes.lines):
            return True
        groups = [piece.dots for piece in axes.pieces("dots")]
        separate = [group[0] for group in groups if len(group) == 1]
        return (
            any(traces(group, MIN_MARKERS_IN_A_SERIES) for group in groups)
            or any(traces(each.bar_tops, MIN_SEPARATE_MARKERS) for each in axes.pieces("bars"))
            or len(set(on_it(separate))) >= max(MIN_SEPARATE_MARKERS, len(separate) / 4)
        )

    def fault(
        self, pieces: list[Drawn], expected: np.ndarray, slip_in: SlipFinder
    ) -> tuple[Slip, str]:
        return faults.in_line(pieces, expected)


class Curve(PlotElement):
    __doc__ = "A line through some points, or markers or bars at them.\n" + PARAMETERS.format(
        gives="the points as (xs, ys)",
        example='scheme.curve("plot", lambda k, e: (k, e), of="ks errors", shows="your errors")',
    )

    def is_on(self, axes: Drawn, expected: np.ndarray) -> bool:
        xs, ys = expected
        for line in filter(None, (*axes.lines, *(piece.dots for piece in axes.pieces("dots")))):
            x, y = np.array(sorted(line)).T
            spans = x[0] - slack(xs) <= xs.min() and xs.max() <= x[-1] + slack(xs)
            if spans and near(np.asarray(np.interp(xs, x, y)), ys):
                return True
        on_vertices = any(covered(each, expected).all() for each in (axes.dots, *axes.lines))
        return on_vertices or _as_bars(axes, expected)

    def fault(
        self, pieces: list[Drawn], expected: np.ndarray, slip_in: SlipFinder
    ) -> tuple[Slip, str]:
        return faults.in_points(pieces, expected, slip_in, as_curve=True)


class Bars(PlotElement):
    __doc__ = "Bars or stems, standing or lying, in any order.\n" + PARAMETERS.format(
        gives="the bars' lengths",
        example='scheme.bars("plot", lambda costs: costs, of="costs", shows="your costs")',
    )

    def is_on(self, axes: Drawn, expected: np.ndarray) -> bool:
        sets = [axes.bars, _stems(axes.lines, 1), _stems(axes.lines, 0)]
        if len(axes.bars) <= 3 * len(expected):  # Other bars may stand beside them, to compare.
            sets += [piece.bars for piece in axes.pieces("bars")]
        return any(near(np.sort(lengths), np.sort(expected)) for lengths in sets)

    def fault(
        self, pieces: list[Drawn], expected: np.ndarray, slip_in: SlipFinder
    ) -> tuple[Slip, str]:
        return faults.in_bars(pieces, expected, slip_in)


def _array(expected: Any) -> np.ndarray:
    return np.array(bare(expected), dtype=float)


def _as_bars(axes: Drawn, expected: np.ndarray) -> bool:
    sets = [axes.bar_tops, *(piece.bar_tops for piece in axes.pieces("bars"))]
    return any(stand_at(tops, expected) for tops in sets)


def _stems(lines: list[list[Vertex]], along: int) -> list[float]:
    """The lengths of the segments that start at zero and run along one axis."""
    ends = (line for line in lines if len(line) == 2)
    return [b[along] for a, b in ends if a[along] == 0 and a[1 - along] == b[1 - along]]
