"""Bringing to a marker the words that a student typed outside a blank answer cell."""

from collections.abc import Iterator

from grader.notebooks.master import Master
from grader.notebooks.outline import Role
from grader.repair.slots import Slot, where
from grader.repair.typed import own_words

ELSEWHERE = "*The answer cell is blank. This text is from other cells of the notebook.*"


def gather_strays(master: Master, slots: list[Slot]) -> Iterator[str]:
    """Change `slots` so that no answer is blank while such words exist. Yields repair notes."""
    blank = [s for s in slots if s.planned and s.planned.is_answer and not s.attempted]
    marked = [(s, s.planned) for s in blank if s.planned and s.planned.is_hand_marked]
    for slot, planned in marked:
        nearby = _beside(slot, slots)
        if planned.role is not Role.WRITTEN:
            slot.may_be_elsewhere = any(not each.planned for each in slots)
        elif texts := [each for each in nearby if each.cell_type != "code"]:
            _fill(slot, [each.source for each in texts], texts)
            slots[:] = [each for each in slots if each not in texts]
        elif nearby:
            words = [own_words(master, "code", each.source) or each.source for each in nearby]
            _fill(slot, words, nearby)
        if slot.attempted:
            yield f"The text beside the blank answer cell {where(planned)} was taken as its answer."
    waiting = [(s, cell) for s, cell in marked if cell.role is Role.WRITTEN and not s.attempted]
    strays = dict(_strays(master, slots)) if waiting else {}
    for slot, planned in waiting if strays else ():
        _fill(slot, [ELSEWHERE, *strays.values()], list(strays))
        yield (
            f"The answer cell {where(planned)} was blank, "
            "so the marker was given the text of other cells."
        )


def _beside(slot: Slot, slots: list[Slot]) -> list[Slot]:
    """The student's cells between the hand-out's cells on either side."""
    start = end = slots.index(slot)
    while start and not slots[start - 1].planned:
        start -= 1
    while end + 1 < len(slots) and not slots[end + 1].planned:
        end += 1
    return [each for each in slots[start : end + 1] if each is not slot]


def _strays(master: Master, slots: list[Slot]) -> Iterator[tuple[Slot, str]]:
    for slot in slots:
        cell = slot.planned
        is_theirs = not cell or (cell.role in (Role.ANSWER, Role.OPEN) and slot.attempted)
        if is_theirs and (words := own_words(master, slot.cell_type, slot.source)):
            yield slot, words


def _fill(slot: Slot, texts: list[str], sources: list[Slot]) -> None:
    slot.source = "\n\n".join(texts)
    slot.attachments = {name: each for cell in sources for name, each in cell.attachments.items()}
