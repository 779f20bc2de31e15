"""Rebuilding a notebook from the master and the student's own cells."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from grader.notebooks.master import Master
from grader.notebooks.outline import Cell, Role
from grader.repair.matching import Places, match, match_the_rest, resemblance, same_text
from grader.repair.reading import SubmittedCell
from grader.repair.slots import Slot, where
from grader.repair.strays import ELSEWHERE, gather_strays
from grader.repair.typed import added_to, imports_in, is_as_released, is_given_text

OLDER_HANDOUT = "the notebook may be from an older hand-out, without the question {} as it is now"


@dataclass
class Rebuilt:
    slots: list[Slot]
    resemblance: float
    # Counting also the cells that were matched only by the names they define.
    loose_resemblance: float
    repairs: list[str]
    doubts: list[str]
    # What the hand-out said of its personal numbers.
    numbers: dict[str, Any] = field(default_factory=dict)

    @property
    def answers(self) -> list[str]:
        return [s.source for s in self.slots if s.planned and s.planned.is_answer and s.attempted]


def rebuild(master: Master, cells: list[SubmittedCell]) -> Rebuilt:
    places = match(master, cells)
    sure = resemblance(master, places)
    match_the_rest(master, cells, places)
    rebuilt = Rebuilt([], sure, resemblance(master, places), [], [])
    rebuilt.numbers = next((cell.numbers for cell in cells if cell.numbers), {})
    copies = defaultdict(list)
    for cell in cells:
        if cell in places:
            copies[places[cell]].append(cell)
    added = _place_added(master, cells, places)
    for index, planned in enumerate(master.cells):
        rebuilt.slots += added[index]
        theirs = planned.is_answer or planned.role is Role.OPEN
        (_take_answer if theirs else _restore)(planned, copies[index], rebuilt)
    rebuilt.slots += added[len(master.cells)]
    _note_strays(master, {master.cells[index] for index in places.values()}, rebuilt)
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
    if copies and all(_asks_for_other_names(planned, copy) for copy in copies):
        chosen.doubt = OLDER_HANDOUT.format(where(planned))
    if not copies:
        rebuilt.repairs.append(f"The answer cell {where(planned)} was missing.")
    elif len(copies) > 1:
        counted = "the last attempted copy counts" if earlier else "it was graded once"
        rebuilt.repairs.append(f"The answer cell {where(planned)} was duplicated; {counted}.")
    if any(copy.cell_type != planned.cell_type for copy in copies):
        rebuilt.repairs.append(
            f"The answer cell {where(planned)} was changed back to {planned.cell_type}."
        )


def _asks_for_other_names(planned: Cell, copy: SubmittedCell) -> bool:
    released = planned.metadata.get("nbgrader", {}).get("checksum")
    is_older = copy.checksum not in ("", released)
    return is_older and not set(planned.names) <= set(re.findall(r"\w+", copy.source))


def _restore(planned: Cell, copies: list[SubmittedCell], rebuilt: Rebuilt) -> None:
    """Some editors ignore locks. What was typed is shown beside the cell, and its imports run."""
    edited = [copy for copy in copies if not is_as_released(planned, copy)]
    imports: list[str] = []
    if planned.cell_type == "code":
        if edited or len(copies) != 1:
            what = "edited" if edited else "duplicated" if copies else "deleted"
            rebuilt.repairs.append(
                f"The locked cell {where(planned)} was {what}, and was restored."
            )
        changed = [copy.source for copy in copies if not same_text(copy.source, planned.stub)]
        imports = [each for source in changed for each in imports_in(source)]
        given = imports_in(planned.stub) if imports else []
        imports = [each for each in dict.fromkeys(imports) if each not in given]
    # One to a cell, so that an import that fails stops no other.
    theirs = [Slot(None, "code", each) for each in imports]
    for copy in edited:
        typed = added_to(planned, copy.source)
        if not same_text(typed, " ".join(imports)):
            theirs.append(Slot(None, planned.cell_type, typed, copy.attachments, planned))
    theirs = [slot for slot in theirs if slot.source]
    restored = Slot(planned, planned.cell_type, planned.source)
    is_test = planned.role in (Role.SCHEME, Role.ASSERTS)
    rebuilt.slots += [*theirs, restored] if is_test else [restored, *theirs]


def _note_strays(master: Master, present: set[Cell], rebuilt: Rebuilt) -> None:
    """Look for blank answers elsewhere, and for questions that this notebook never had."""
    rebuilt.repairs += gather_strays(master, rebuilt.slots)
    for slot in rebuilt.slots:
        cell = slot.planned
        if not cell or not cell.is_answer or cell in present:
            continue
        tests = [each for each in master.marked if cell in each.answers]
        if slot.source.startswith(ELSEWHERE):
            rebuilt.doubts.append(f"the written answer {where(cell)} may be in an added cell")
        elif tests and not present.intersection([cell.prompt, *tests]):
            slot.doubt = OLDER_HANDOUT.format(where(cell))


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
        elif cell.source.strip() and not is_given_text(cell):
            index = max(previous_answer + 1, min(previous + 1, next_answer[cell]))
            added[index].append(Slot(None, cell.cell_type, cell.source, cell.attachments))
    return added
