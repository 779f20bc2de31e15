"""The twins of each calculation on personal numbers, as `lessonkit.try_another` reads them."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from grader.notebooks.outline import Cell, Role
from grader.release.calculations import Calculations, Input, Values
from grader.release.twin_marking import tables
from grader.release.twin_numbers import Deal, Key, TwinNumbers
from grader.scheme.answers import Answer
from grader.scheme.question import Question
from grader.scheme.sheet import ID_NAME, Sheet
from lessonkit.compare import rounded
from lessonkit.plain import pack
from lessonkit.probe import Probe

TWINS = 24
# An earlier result is handed over with this many more places than its own question asked for.
SPARE_PLACES = 2
NOT_THE_TASK = re.compile(r"\A.*^#+ [^\n]*\n|<details.*|!\[[^\]]*\]\([^)]*\)", re.M | re.S)


def numbers_name(cells: list[Cell]) -> str:
    """The variable that the set-up puts the student's numbers in, such as `my`."""
    setup = "\n".join(cell.source for cell in cells if cell.role is Role.SETUP)
    found = re.search(rf"^(\w+) *= *[\w.]+\({ID_NAME}\)", setup, re.M)
    return found[1] if found else ""


def task_of(cell: Cell) -> str:
    """What a question asks, without its heading and hints."""
    is_public = cell.prompt and cell.prompt.role is Role.TEXT
    return NOT_THE_TASK.sub("", cell.prompt.source).strip() if cell.prompt and is_public else ""


def twin_pools(cells: list[Cell], calculations: Calculations) -> dict[str, Any]:
    """By grade id, for each question that has a calculation on personal numbers."""
    dealer = TwinNumbers(calculations)
    pools = {}
    for cell in cells:
        if cell.question and calculations.personal(cell.question):
            pool = _Pool(cell.question, cells[: cells.index(cell)], calculations)
            if twins := list(islice(pool.twins(dealer), TWINS)):
                pools[cell.grade_id] = {"asks": task_of(cell), **pool.outline(), "twins": twins}
    return pools


class _Pool:
    def __init__(self, question: Question, above: list[Cell], calculations: Calculations) -> None:
        self.question, self.calculations = question, calculations
        self.parts = calculations.personal(question)
        self.starts = {part: calculations.starts(part, self.parts) for part in self.parts}
        starts = list(dict.fromkeys(each for key in self.starts.values() for each in key))
        self.earlier = [each for each in starts if isinstance(each, Answer)]
        self.needed = [each for each in starts if isinstance(each, str)]
        self.variable = numbers_name(above) or "my"
        # The cells that show students their own numbers can show a twin's.
        self.cells = [
            cell.source
            for cell in above
            if cell.role in (Role.SETUP, Role.UNMARKED)
            and not (cell.question or "explorers" in cell.source)
            and set(self._numbers_in(cell.source)) & set(self.needed)
        ]
        self.shown = list(dict.fromkeys(self._numbers_in("\n".join(self.cells))))

    def outline(self) -> dict[str, Any]:
        return {
            "variable": self.variable,
            "cells": self.cells,
            "unshown": [name for name in self.needed if name not in self.shown],
            "needed": self.needed,
            "parts": [
                {
                    "name": part.name,
                    "places": part.places,
                    "any_order": part.any_order,
                    "see": part.see,
                    "of": part.inputs,
                    "starts": list(map(_name, starts)),
                }
                for part, starts in self.starts.items()
            ],
        }

    def twins(self, dealer: TwinNumbers) -> Iterator[dict[str, Any]]:
        seen = set()
        starts: list[Input] = [*self.needed, *self.earlier]
        for deal in dealer.deal(self._keys()):
            inputs = repr([deal.values[each] for each in starts])
            if inputs not in seen:
                seen.add(inputs)
                yield self._twin(deal)

    def _keys(self) -> list[Key]:
        """Every way in which a student might find their own answer in a twin."""
        everything = self.calculations.inputs
        roots = [self.calculations.starts(each, everything) for each in self.parts + self.earlier]
        visible = [key for key in roots if set(key) <= {*self.needed, *self.shown}]
        return list(dict.fromkeys([*self.starts.values(), *visible]))

    def _twin(self, deal: Deal) -> dict[str, Any]:
        values = deal.values
        handed = {each.name: _as_handed(each, values[each]) for each in self.earlier}
        fixed: Values = {each: value for each, value in values.items() if each not in self.parts}
        typed: dict[str, Any] = {}
        sheet = Sheet(Probe(typed))
        for original, question in self.calculations.on(fixed).items():
            if original is self.question:
                sheet.question = question
                break
            typed |= {
                p.name: _as_handed(p, values[p]) for p in self.calculations.questions[original]
            }
            question.judge(sheet)
        for part in (p for p in self.calculations.questions[self.question] if p not in self.parts):
            typed[part.name] = values[part]
            part.judge(sheet)
        names = dict.fromkeys(self.needed + (self.shown if deal.is_consistent else []))
        return {
            "numbers": {name: pack(values[name]) for name in names if name in values},
            "earlier": handed,
            "has_tables": deal.is_consistent,
            "parts": tables(self.parts, sheet, typed),
        }

    def _numbers_in(self, source: str) -> list[str]:
        return re.findall(rf"\b{self.variable}\.(\w+)", source)


def _as_handed(part: Answer, value: Any) -> Any:
    return rounded(value, 10 if part.places is None else part.places + SPARE_PLACES)


def _name(each: Input) -> str:
    return each if isinstance(each, str) else each.name
