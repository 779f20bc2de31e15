"""Marking work in this process, as stock nbgrader does in a kernel."""

import linecache

import matplotlib.pyplot as plt
import numpy as np

from grader.scheme.question import Question
from grader.scheme.sheet import Sheet
from lessonkit.probe import Probe
from tests.support import UNITS, master_of


def notebook(*cells):
    """The namespace that these cells leave."""
    namespace = {"__name__": "__main__", "np": np, "plt": plt, "In": list(cells)}
    for source in cells:
        name = f"<cell {hash(source)}>"
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        exec(compile(source, name, "exec"), namespace)
    return namespace


def judge(namespace, *parts, **given):
    return Question(parts, None, given).judge(Sheet(Probe(namespace)))


def unit_numbered(number):
    return next(unit for unit in UNITS if unit.startswith(number))


def part_of(number, name):
    questions = master_of(unit_numbered(number)).questions
    return next(part for question in questions for part in question.parts if part.name == name)


def mark_function(number, name, source):
    return judge(notebook(source), part_of(number, name))[0]
