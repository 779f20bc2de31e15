"""Rebuilding a notebook from the master and the student's own cells."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from grader.notebooks.master import Master
from grader.notebooks.outline import Cell, Role
from grader.repair.matching import Places, gap_at, match, match_the_rest, resemblance, same_text
from grader.repair.reading import SubmittedCell

IMPORT_LINE = re.compile(r"^(?:import [\w., ]+|from [\w.]+ import [\w*, ]+)(?=\s*(?:#|$))", re.M)


@dataclass(eq=False)
class Slot:
    """A cell of the rebuilt notebook. One that the student added has no `planned` cell."""

    planned: Cell | None
    cell_type: str
    source: str
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def attempted(self) -> bool:
        untouched = self.planned and same_text(self.source, self.planned.stub)
        return bool(self.source.strip()) and not untouched


@dataclass
class Rebuilt:
    slots: list[Slot]
    resemblance: float
    # Counting also the cells that were matched only by the names they define.
    loose_resemblance: float
    repairs: list[str]
    doubts: list[str]
    absent: list[str] = field(default_factory=list)

    @property
    def answers(self) -> list[str]:
        return [s.source for s in self.slots if s.planned and s.planned.is_answer and s.attempted]


def rebuild(master: Master, cells: list[SubmittedCell]) -> Rebuilt:
    places = match(master, cells)
    sure = resemblance(master, places)
    match_the_rest(master, cells, places)
    rebuilt = Rebuilt([], sure, resemblance(master, places), [], [])
    copies = defaultdict(list)
    for cell in cells:
        if cell in places:
            copies[places[cell]].append(cell)
    adopted = _adopt_written_answers(master, cells, places, copies, rebuilt)
    added = _place_added(master, [cell for cell in cells if cell not in adopted], places)
    for index, planned in enumerate(master.cells):
        rebuilt.slots += added[index]
        theirs = planned.is_answer or planned.role is Role.OPEN
        (_take_answer if theirs else _restore)(planned, copies[index], rebuilt)
    rebuilt.slots += added[len(master.cells)]
    order = [places[cell] for cell in cells if cell in places]
    if order != sorted(order):
        rebuilt.repairs.append("Cells were out of order, and were put back.")
    if any(master.cells[i].grade_id != cell.grade_id for cell, i in places.items()):
        rebuilt.repairs.append(
            "Cells had lost their metadata, and were matched by id, text or position."
        )
    return rebuilt


def _take_answer(planned: Cell, copies: list[SubmittedCell], rebuilt: Rebuilt) -> None:
    slots = [Slot(planned, planned.cell_type, copy.source, copy.attachments) for copy in copies]
    tried = [slot for slot in slots if slot.attempted]
    chosen = (tried or slots or [Slot(planned, planned.cell_type, planned.stub)])[-1]
    earlier = [slot for slot in tried if not same_text(slot.source, chosen.source)]
    # They stay as added cells: splitting a cell in two also makes two with one id.
    rebuilt.slots += [Slot(None, slot.cell_type, slot.source, slot.attachments) for slot in earlier]
    rebuilt.slots.append(chosen)
    if not planned.is_answer:
        return
    if not copies:
        rebuilt.absent.append(planned.grade_id)
        rebuilt.repairs.append(f"The answer cell {planned.grade_id} was missing.")
    elif len(copies) > 1:
        counted = "the last attempted copy counts" if earlier else "it was graded once"
        rebuilt.repairs.append(f"The answer cell {planned.grade_id} was duplicated; {counted}.")
    if any(copy.cell_type != planned.cell_type for copy in copies):
        rebuilt.repairs.append(
            f"The answer cell {planned.grade_id} was changed back to {planned.cell_type}."
        )


def _restore(planned: Cell, copies: list[SubmittedCell], rebuilt: Rebuilt) -> None:
    rebuilt.slots.append(Slot(planned, planned.cell_type, planned.source))
    if planned.cell_type != "code":
        return
    edited = [copy.source for copy in copies if not same_text(copy.source, planned.stub)]
    if edited or len(copies) != 1:
        what = "edited" if edited else "duplicated" if copies else "deleted"
        rebuilt.repairs.append(f"The locked cell {planned.grade_id} was {what}, and was restored.")
    # Some editors ignore locks, and the set-up cell is the natural place for an import.
    imports = [
        line for text in edited for line in IMPORT_LINE.findall(text) if line not in planned.source
    ]
    if imports and planned.role is Role.SETUP:
        rebuilt.slots.append(Slot(None, "code", "\n".join(imports)))


def _adopt_written_answers(
    master: Master,
    cells: list[SubmittedCell],
    places: Places,
    copies: dict[int, list[SubmittedCell]],
    rebuilt: Rebuilt,
) -> list[SubmittedCell]:
    """Where a written answer is blank or missing, take the text that the student put beside it."""
    adopted: list[SubmittedCell] = []
    for index, planned in enumerate(master.cells):
        if planned.role is not Role.WRITTEN:
            continue
        if any(c.source.strip() and not same_text(c.source, planned.stub) for c in copies[index]):
            continue
        loose = [c for c in cells if c not in places and c.cell_type != "code" and c.source.strip()]
        nearby = [cell for cell in gap_at(index, cells, places) if cell in loose]
        if nearby:
            text = "\n\n".join(cell.source for cell in nearby)
            pictures = {name: each for cell in nearby for name, each in cell.attachments.items()}
            copies[index] = [SubmittedCell("markdown", text, attachments=pictures)]
            adopted += nearby
            rebuilt.repairs.append(
                f"The text in the place of {planned.grade_id} was taken as its answer."
            )
        elif loose and not copies[index]:
            rebuilt.doubts.append(f"the written answer {planned.grade_id} may be in an added cell")
    return adopted


def _place_added(
    master: Master, cells: list[SubmittedCell], places: Places
) -> dict[int, list[Slot]]:
    """Added cells, by the index of the master's cell that they come before.

    They keep their place among the answers, however the locked cells around them have moved.
    """
    answers = {cell: places[cell] for cell in places if master.cells[places[cell]].is_answer}
    next_answer, upcoming = {}, len(master.cells)
    for cell in reversed(cells):
        next_answer[cell] = upcoming = answers.get(cell, upcoming)
    added = defaultdict(list)
    previous = previous_answer = -1
    for cell in cells:
        if cell in places:
            previous, previous_answer = places[cell], answers.get(cell, previous_answer)
        elif cell.source.strip():
            index = max(previous_answer + 1, min(previous + 1, next_answer[cell]))
            added[index].append(Slot(None, cell.cell_type, cell.source, cell.attachments))
    return added
