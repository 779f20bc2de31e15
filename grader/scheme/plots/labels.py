"""A plot's axis labels and legend, marked for what they say.

No list holds every honest wording. So a label is wrong only when it names something else.
"""

import re
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import msgspec

from grader.results import Verdict
from grader.scheme.plots.drawn import Drawn
from grader.scheme.plots.elements import MAX_PIECES_EXPLAINED, Curve, Dots, OnFigure, PlotElement
from grader.scheme.sheet import Sheet
from lessonkit import diagnosis
from lessonkit.plain import plain

SHARE_FOR_THE_AXES = 0.5
QUANTITIES = (
    "accuracy, age, auc, degree, depth, intercept, mae, mse, precision, price, probability, "
    "recall, residual, revenue, rmse, slope, speed, sse, temperature"
)
SYNONYMS = {
    "women": ("woman", "female", "females"),
    "men": ("man", "male", "males"),
    "validation": ("val", "cv", "test", "testing", "held", "holdout", "unseen"),
}
_USUAL_WORD = {other: usual for usual, others in SYNONYMS.items() for other in others}
NEGATIONS = {"no", "non", "not", "without"}


@dataclass(eq=False, kw_only=True)
class Labels(OnFigure):
    """Both axes are labelled, and no label or legend entry names the wrong thing.

    Parameters
    ----------
    name : str
        The name that holds the figure.
    x, y : str, optional
        Words or phrases for each axis, with commas between them. A label with any one of them is
        right. One with none is wrong if it names the other axis or another well-known quantity.
    legend : bool, default False
        Whether the question asks for a legend.
    log : {"x", "y", "xy"}, optional
        The axes that the question asks to have a logarithmic scale.
    points : float, default 1
        The marks for this part. A fault in the legend or the scale loses half.
    see : str, optional
        The heading of the lesson to read if marks are lost.
    mistakes : list, optional
        Not tried on labels.

    Examples
    --------
    >>> scheme.labels("plot", x="degree", y="error, mse", legend=True, points=0.5)
    """

    x: str = ""
    y: str = ""
    legend: bool = False
    log: str = ""

    def judge_figure(self, figure: list[Drawn], sheet: Sheet) -> Verdict:
        description = msgspec.to_builtins(figure)
        share, early = 0.0, ""
        if problem := diagnosis.label_problem(description):
            mistake, early = "an unlabelled axis", problem
        elif problem := self._misnamed_axis(figure, sheet):
            mistake = "an axis labelled with the wrong quantity"
        elif problem := diagnosis.label_problem(description, self.legend):
            mistake, share, early = "no legend", SHARE_FOR_THE_AXES, problem
        elif problem := self._misnamed_series(figure, sheet):
            mistake, share = "legend entries exchanged", SHARE_FOR_THE_AXES
        elif plain_axes := self._plain_axes(figure, sheet):
            side = plain_axes[0]
            problem = f'The {side} axis should be logarithmic. Use `plt.{side}scale("log")`.'
            mistake, share, early = "a linear axis", SHARE_FOR_THE_AXES, problem
        else:
            return self.verdict("right", "Axis labels: right.")
        x, y = (", ".join(_labels(figure, side)) for side in "xy")
        marked = _safe(f"x axis “{x}”, y axis “{y}”", 200)
        return self.verdict("wrong", problem, share, mistake, marked=marked, early=early)

    def _plain_axes(self, figure: list[Drawn], sheet: Sheet) -> list[str]:
        """Axes that should be logarithmic and are not. Drawing the logarithms themselves counts."""
        sides = [side for side in self.log if not any(side in axes.log for axes in figure)]
        redrawn = (
            each.fits(figure, points)
            for each in self.elements(sheet)
            for route in each.roughly
            for points in each.results(route, sheet, follow=True)
        )
        return [] if sides and any(redrawn) else sides

    def _misnamed_axis(self, figure: list[Drawn], sheet: Sheet) -> str | None:
        x, y = (self.x, self.y) if self.x or self.y else self._plotted_names(sheet)
        if any(axes.bars_lie for axes in figure):
            x, y = y, x
        known = QUANTITIES if self.x or self.y else ""
        wrong = [
            (side, labels[0], own)
            for side, own, other in (("x", x, y), ("y", y, x))
            if own and (labels := _labels(figure, side))
            if all(_names(each, f"{other}, {known}") and not _names(each, own) for each in labels)
        ]
        # The names of variables are weaker evidence than an author's words: both must be crossed.
        if not wrong or (not known and len(wrong) < 2):
            return None
        # Labels that are exchanged along with the data are true, and the data has paid already.
        if len(wrong) == 2 and self._is_sideways(figure, sheet):
            return None
        side, label, own = wrong[0]
        shows = own.partition(",")[0]
        return f"The {side} axis is labelled “{_safe(label)}”, but it should show: {shows}."

    def _plotted_names(self, sheet: Sheet) -> tuple[str, str]:
        """The names of two inputs that are plotted as they are."""
        for each in self.elements(sheet):
            if isinstance(each, Dots | Curve) and len(each.inputs) == 2:
                x, y = each.inputs
                if plain([sheet.true(x), sheet.true(y)]) == each.expected(sheet):
                    return x.replace("_", " "), y.replace("_", " ")
        return "", ""

    def _is_sideways(self, figure: list[Drawn], sheet: Sheet) -> bool:
        points = (each for each in self.elements(sheet) if isinstance(each, Dots | Curve))
        return any(each.fits(figure, each.expected(sheet)[::-1]) for each in points)

    def _misnamed_series(self, figure: list[Drawn], sheet: Sheet) -> str | None:
        elements = self.elements(sheet)
        pieces = [axes.only(each) for axes in figure for each in axes.series if each.label]
        if len(elements) < 2 or len(pieces) < 2:
            return None
        entries = {
            each: {
                piece.series[0].label for piece in each.among(pieces[:MAX_PIECES_EXPLAINED], sheet)
            }
            for each in elements
        }
        for one, other in permutations(elements, 2):
            if len(entries[one]) == len(entries[other]) == 1 and entries[one] != entries[other]:
                (label,), (others_label,) = entries[one], entries[other]
                own, theirs = _telling_words(one, other), _telling_words(other, one)
                is_crossed = _names(label, theirs) and not _names(others_label, theirs)
                if is_crossed and not _names(label, own) and not NEGATIONS & set(_words(label)):
                    return (
                        f"The legend calls {one.shows} “{_safe(label)}”, and {other.shows} "
                        f"“{_safe(others_label)}”. Give each one its own name."
                    )
        return None

    def self_check(self, sheet: Sheet, practice: bool) -> dict[str, Any]:
        return {"kind": "figure", "labels": True, "legend": self.legend}


def _labels(figure: list[Drawn], side: str) -> list[str]:
    return [label for axes in figure if (label := getattr(axes, f"{side}_label").strip())]


def _telling_words(element: PlotElement, other: PlotElement) -> str:
    """The words that tell one element from another."""
    shared = {*_words(other.shows), "a", "at", "for", "of", "s", "the", "your", "line", "curve"}
    return element.called or ", ".join(each for each in _words(element.shows) if each not in shared)


def _names(label: str, phrases: str) -> bool:
    """Whether a label has every word of one of these phrases."""
    said = _words(label)
    wanted = filter(None, map(_words, phrases.split(",")))
    return any(all(any(_alike(a, b) for b in said) for a in phrase) for phrase in wanted)


def _words(text: str) -> list[str]:
    found = re.findall(r"\d*\.?\d+|[^\W\d_]+", text.casefold().replace("²", " 2"))
    return [
        f"{float(each):g}" if each[-1].isdecimal() else _USUAL_WORD.get(each, each)
        for each in found
    ]


def _alike(a: str, b: str) -> bool:
    """The same word, whatever its ending."""
    stem = min(len(a), len(b), 6)
    is_stem = a.isalpha() and stem >= 4 and a[:stem] == b[:stem]
    return is_stem or a in (b, f"{b}s") or b == f"{a}s"


def _safe(label: str, limit: int = 60) -> str:
    return label[:limit].replace("`", "'")
