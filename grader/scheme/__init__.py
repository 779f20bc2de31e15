"""The vocabulary of hidden tests. docs/authors.md shows each word in use."""

from grader.scheme.answers import Answer as answer
from grader.scheme.choices import Choice as choice
from grader.scheme.custom import Custom as custom
from grader.scheme.custom import Work
from grader.scheme.functions import Function as function
from grader.scheme.plots import Bars as bars
from grader.scheme.plots import Curve as curve
from grader.scheme.plots import Dots as dots
from grader.scheme.plots import Labels as labels
from grader.scheme.plots import Line as line
from grader.scheme.question import mark, practice

__all__ = [
    "Work",
    "answer",
    "bars",
    "choice",
    "curve",
    "custom",
    "dots",
    "function",
    "labels",
    "line",
    "mark",
    "practice",
]
