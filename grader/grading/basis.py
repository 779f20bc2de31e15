"""Noting what a marker sees of each question, so that a later change to it is noticed."""

from grader.course.files import digest
from grader.grading.notebook import NotebookResult
from grader.notebooks.master import Master
from grader.notebooks.outline import Cell, Role
from grader.repair.slots import Slot


def note_basis(master: Master, graded: NotebookResult) -> None:
    for cell in master.marked:
        result = graded.marks[cell.grade_id]
        first = (cell.answers or [cell])[0]
        wording = [first.prompt.source if first.prompt else "", cell.source * cell.is_hand_marked]
        result.points = cell.points
        result.wording = digest([text.split() for text in wording])
        result.context = own_text(_belonging_to(cell, graded.slots))


def own_text(slots: list[Slot]) -> str:
    """A digest of what the student typed or attached in these cells."""
    theirs = (
        s for s in slots if not s.planned or s.planned.is_answer or s.planned.role is Role.OPEN
    )
    return digest([(slot.source.split(), slot.attachments) for slot in theirs])


def _belonging_to(cell: Cell, slots: list[Slot]) -> list[Slot]:
    """A task may be done anywhere, code rests on the code above it, and text may run on."""
    if cell.role is Role.TASK:
        return slots
    start = end = next(index for index, slot in enumerate(slots) if slot.planned is cell)
    if cell.role is Role.ANSWER:
        return [slot for slot in slots[:end] if slot.cell_type == "code"]
    if cell.role is not Role.WRITTEN:
        return []
    while start and not slots[start - 1].planned:
        start -= 1
    while end + 1 < len(slots) and not slots[end + 1].planned:
        end += 1
    return slots[start : end + 1]
