"""Parts of a plot, marked on what is drawn and not on the calls that drew it."""

from grader.scheme.plots.drawn import Drawn
from grader.scheme.plots.elements import Bars, Curve, Dots, Line, OnFigure, PlotElement
from grader.scheme.plots.labels import Labels

__all__ = ["Bars", "Curve", "Dots", "Drawn", "Labels", "Line", "OnFigure", "PlotElement"]
