"""What the self-checks know: the form of each answer, and how the notebook is laid out."""

import re
import statistics
from collections import Counter
from typing import Any

from nbformat import NotebookNode

from grader.notebooks.outline import Cell, Role
from grader.release.calculations import Calculations
from grader.release.twins import numbers_name, task_of
from grader.scheme.answers import Answer
from grader.scheme.question import walk
from lessonkit.compare import is_number, leaves
from lessonkit.relations import numbers
from lessonkit.slips import decimals
from lessonkit.statements import statements

SHARE = re.compile(r"\b(share|proportion|fraction|between 0 and 1|accuracy|probabilit|AUC)", re.I)
# On personal numbers, a whole class's answers can also show that one of these is a share.
LIKELY_SHARE = re.compile(rf"{SHARE.pattern}|\b(rates?|impurit)", re.I)
# A label that is seen less often than this suggests that there are more.
MIN_SIGHTINGS = 5


def self_checks(cells: list[Cell], calculations: Calculations | None = None) -> dict[str, Any]:
    checked = {cell.question: cell for cell in cells if cell.question}
    calculations = calculations or Calculations(checked)
    checks = {}
    for question, sheet in walk(checked):
        cell = checked[question]
        parts = []
        for part in question.parts:
            known = {"name": part.name, **part.self_check(sheet, question.is_practice)}
            if isinstance(part, Answer) and not question.is_practice:
                known = _form(part, cell, calculations, part.expected(sheet)) | known
            parts.append(known)
        inputs = (name for part in question.parts for name in getattr(part, "inputs", ()))
        checks[cell.grade_id] = {
            "title": cell.title,
            "practice": question.is_practice,
            "personal": any(map(sheet.is_personal, inputs)),
            "cells": [answer.id for answer in cell.answers],
            "parts": parts,
        }
    return checks


def layout(cells: list[Cell], released: NotebookNode, name: str) -> dict[str, Any]:
    variable = numbers_name(cells)
    setup = next((cell.source for cell in cells if cell.role is Role.SETUP), "")
    locked = [cell for cell in cells if cell.role in (Role.SETUP, Role.UNMARKED)]
    written, after = [], ""
    for cell, node in zip(cells, released.cells, strict=True):
        after = cell.grade_id if cell.question else after
        if cell.is_answer and cell.is_hand_marked:
            known = {"id": cell.grade_id, "cell": cell.id, "title": cell.title}
            written.append(known | {"stub": node.source, "after": after})
    imported = {name for each in statements(setup) for name in each.imports} - {"*", "lessonkit"}
    return {
        "file": f"{name}.ipynb",
        # What the set-up leaves in the kernel: without these, it has not run.
        "setup": sorted({variable} if variable else imported),
        "numbers": variable,
        "cells": [cell.id for cell in cells if cell.cell_type == "code"],
        "tables": [
            cell.id
            for cell in locked
            if variable and not cell.question and re.search(rf"\b{variable}\.", cell.source)
        ],
        "written": written,
    }


def _form(part: Answer, cell: Cell, calculations: Calculations, true: Any) -> dict[str, Any]:
    """What every student's answer has in common, or the prompt says. It tells nobody their own."""
    is_personal = bool(calculations.inputs[part])
    answers = [each[part] for each in calculations.sample] if is_personal else [true]
    items = leaves(answers)
    form: dict[str, Any] = {"personal": True} if is_personal else {}
    if part.places and (arrays := [a for a in map(numbers, answers) if a is not None]):
        # One shared answer's trailing zeros would be part of that answer.
        usual = statistics.median_low(map(decimals, arrays)) if is_personal else part.places
        form["usual_places"] = min(usual, part.places)
    is_share = all(is_number(item) and 0 <= item <= 1 for item in items)
    words = LIKELY_SHARE if is_personal else SHARE
    if part.places and is_share and words.search(_lines_about(part, cell)):
        form["between"] = [0, 1]
    labels = Counter(item for item in items if isinstance(item, str))
    if is_personal and len(labels) > 1 and min(labels.values()) >= MIN_SIGHTINGS:
        form["labels"] = sorted(labels)
    elif labels and not is_personal and cell.question:
        # The answer is picked from a list that the student is given.
        lists = [cell.question.given.get(name) for name in part.inputs]
        for options in (each for each in lists if isinstance(each, list | tuple)):
            if all(isinstance(each, str) for each in options) and labels.keys() < set(options):
                form["labels"] = sorted(set(options))
    return form


def _lines_about(part: Answer, cell: Cell) -> str:
    """The lines of the prompt that name this part, or name no part at all."""
    names = [f"`{name}`" for name in cell.question.names] if cell.question else []
    lines = task_of(cell).splitlines()
    return "\n".join(x for x in lines if part.subject in x or not any(n in x for n in names))
