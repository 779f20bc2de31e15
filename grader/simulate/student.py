"""A simulated student working down one notebook."""

import random
from collections.abc import Callable
from typing import Any, Literal

from grader.notebooks.master import Master
from grader.notebooks.outline import Cell, Role
from grader.scheme.answers import Answer
from grader.scheme.attempts import attempt, copied
from grader.scheme.calculation import Calculation
from grader.scheme.choices import Choice
from grader.scheme.part import KnownMistake, Part
from grader.scheme.plots import OnFigure, PlotElement
from grader.scheme.question import walk
from grader.scheme.sheet import ID_NAME, Sheet
from grader.simulate import code
from lessonkit.compare import is_number, rounded
from lessonkit.plain import LABELLED, is_labelled

# What a student does with one part of a question.
Behaviour = Literal["right", "slip", "blank"] | KnownMistake
WRITTEN = "This is a simulated student's written answer, number {}."


def answers(master: Master, student_id: str, decide: Callable[[Part], Behaviour]) -> dict[str, str]:
    """Sources for the answer cells. Later steps are worked from the student's own earlier ones."""
    sources = {ID_NAME: f"{ID_NAME} = {student_id!r}"}
    own: dict[str, Any] = {}
    cells = {cell.question: cell for cell in master.cells if cell.question}
    for question, sheet in walk(cells, student_id):
        behaviours = {part: decide(part) for part in question.parts}
        for cell in cells[question].answers:
            if set(behaviours.values()) != {"blank"}:
                sources[cell.grade_id] = _source(cell, behaviours, sheet, own)
    return sources


def random_answers(
    master: Master, student_id: str, ability: float, chance: random.Random
) -> dict[str, str]:
    """Right, mistaken and blank work. `ability` is the chance of getting a part right."""
    parts = [part for question in master.questions for part in question.parts]
    gives_up = chance.random() > ability + 0.1
    skipped = set(parts[int(len(parts) * chance.uniform(0.3, 0.9)) :] if gives_up else ())

    def decide(part: Part) -> Behaviour:
        if part in skipped:
            return "blank"
        if chance.random() < ability:
            return "right"
        return chance.choice(["slip", *part.mistakes])

    sources = answers(master, student_id, decide)
    for cell in master.cells:
        if cell.role is Role.WRITTEN and not gives_up:
            sources[cell.grade_id] = WRITTEN.format(chance.randrange(10**6))
        elif cell.role is Role.ANSWER and not cell.names and chance.random() < ability:
            sources[cell.grade_id] = f"# Simulated: {student_id}\n{cell.solution}"
    return sources


def _source(
    cell: Cell, behaviours: dict[Part, Behaviour], sheet: Sheet, own: dict[str, Any]
) -> str:
    typed = all(isinstance(part, Answer | Choice) for part in behaviours)
    source = "" if typed else cell.solution
    drawn = [part for part in behaviours if isinstance(part, OnFigure)]
    if any(behaviours[part] != "right" or _rests_on(part, own) for part in drawn):
        source += "\n" + _plot(drawn, behaviours, sheet, own)
    for part, behaviour in behaviours.items():
        if isinstance(part, Answer) and behaviour != "blank":
            value = rounded(_calculate(part, behaviour, sheet, own), part.places)
            if not part.fits(value, part.expected(sheet)):
                own[part.name] = value
            source += f"\n{part.name} = {code.literal(value)}"
        elif isinstance(part, Choice) and behaviour != "blank":
            wrong = random.Random(sheet.student_id + part.name).choice(
                sorted(part.why.keys() - {part.right})
            )
            source += f"\n{part.name} = {part.right if behaviour == 'right' else wrong!r}"
        elif behaviour == "blank" and part not in drawn:
            # The grader forgives a stub that is left under an answer, so that would not be blank.
            source += f"\n{part.name} = ..." if typed else f"\ndel {part.name}"
        elif not isinstance(behaviour, str) and part not in drawn:
            source = code.with_function(source, part.name, behaviour.calculate)
    return source.strip()


def _rests_on(part: Part, own: dict[str, Any]) -> bool:
    return isinstance(part, Calculation) and bool(own.keys() & set(part.inputs))


def _plot(
    parts: list[OnFigure], behaviours: dict[Part, Behaviour], sheet: Sheet, own: dict[str, Any]
) -> str:
    lines = ["plt.close('all')"]
    for part in (each for each in parts if behaviours[each] not in ("blank", "slip")):
        if isinstance(part, PlotElement):
            lines.append(code.sketch(part, _calculate(part, behaviours[part], sheet, own)))
        else:
            lines.append("plt.xlabel('x'); plt.ylabel('y'); plt.legend(['drawn'])")
            lines += [f"plt.{side}scale('log')" for side in getattr(part, "log", "")]
    return "\n".join([*lines, f"{parts[0].name} = plt.gcf()"])


def _calculate(part: Calculation, behaviour: Behaviour, sheet: Sheet, own: dict[str, Any]) -> Any:
    if isinstance(behaviour, str) and not _rests_on(part, own):
        value = part.expected(sheet)
    else:
        inputs = [copied(own[name] if name in own else sheet.true(name)) for name in part.inputs]
        value = attempt(
            part.reference if isinstance(behaviour, str) else behaviour.calculate, inputs
        )
    value = part.expected(sheet) if value is ... else value
    return _slipped(value) if behaviour == "slip" else value


def _slipped(value: Any) -> Any:
    if is_labelled(value):
        return value | {LABELLED: _slipped(value[LABELLED])}
    if isinstance(value, list) and value:
        return [*value[:-1], _slipped(value[-1])]
    return value + 1 if is_number(value) else value
