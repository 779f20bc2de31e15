"""What, other than the student's own mistake, may have cost a question marks."""

import re
from dataclasses import dataclass

from grader.notebooks.outline import Cell
from grader.repair.matching import defined_names
from grader.repair.slots import Slot
from grader.results import QuestionResult
from grader.run.messages import Cause, Obstacle
from grader.scheme.plots import OnFigure

DISK_FULL = "the grader's temporary disk was full"
# The same words for every student, so that `grade` can give one line for the class.
REASONS: dict[Cause, str] = {
    "module": "the code needs a package that is not installed here",
    "version": "the code may need another version of Python or of a library",
    "file": "the code needs a file or folder that is not in the hand-out or the submission",
    "network": "the code tried to use the network",
    "input": "the code asked for typed input",
    "command": "the code used a magic or a shell command that does not work here",
    "sandbox": "the sandbox or the system stopped the code",
    "disk": DISK_FULL,
}
# Some that libraries import only when asked to, so that the student never typed the name.
OPTIONAL = ("openpyxl", "xlrd", "pyarrow", "tabulate", "lxml", "graphviz", "pandas", "seaborn")


@dataclass(frozen=True)
class Hindrance:
    reason: str
    # None if it was met by a test, or in a process that has seen one.
    slot: Slot | None
    module: str = ""
    only_shows: bool = False


def from_obstacle(obstacle: Obstacle, slot: Slot | None, slots: list[Slot]) -> Hindrance | None:
    """None for a path on the student's own computer, which no grader could have."""
    if obstacle.cause not in REASONS:
        return None
    module = obstacle.module if re.fullmatch(r"\w{1,50}", obstacle.module, re.ASCII) else ""
    # A function could make up a module's name from the hidden inputs.
    if not slot and module not in (*OPTIONAL, *_words(slots)):
        module = ""
    package = "google.colab" if module == "google" else module
    named = f"the code needs the package {package}, which is not installed here"
    return Hindrance(
        named if module else REASONS[obstacle.cause], slot, module, obstacle.only_shows
    )


def costly(cell: Cell, hindrances: list[Hindrance], slots: list[Slot]) -> list[Hindrance]:
    """Those that may be why `cell` lost marks."""
    if not hindrances:
        return []
    tried = any(slot.attempted for slot in slots if slot.planned in cell.answers)
    added = [slot for slot in slots if not slot.planned and slot.is_run]
    if cell.question and not tried and not _words(added).intersection(cell.question.names):
        return []
    is_plot = not cell.question or any(isinstance(part, OnFigure) for part in cell.question.parts)
    return [
        each
        for each in hindrances
        if is_plot or not each.only_shows or (each.slot and each.slot.planned in cell.answers)
    ]


def unrun_work(cell: Cell, mark: QuestionResult, slots: list[Slot]) -> list[str]:
    """A reason for a person to look, if work on `cell` may be in a cell that does not run."""
    unrun = [slot for slot in slots if not slot.planned and not slot.is_run]
    if not unrun or cell.is_answer:
        return []
    answers = [slot for slot in slots if slot.planned in cell.answers]
    asked = {name for each in cell.answers for name in each.names or defined_names(each.stub)}
    blank = {each.name for each in mark.verdicts if each.outcome == "blank"}
    if not any(slot.attempted for slot in answers):
        blank |= asked
    used = asked | _words([*answers, *(slot for slot in slots if not slot.planned and slot.is_run)])
    for slot in unrun:
        wanted = used if slot.cell_type == "code" else blank
        if _names_set(slot.source) & wanted:
            return ["work may be in a locked cell or a text cell, where code does not run"]
    return []


def _names_set(source: str) -> set[str]:
    classes = re.findall(r"^class +(\w+)", source, re.M)
    return defined_names("\n".join(line.strip("` \t") for line in source.splitlines())) | {*classes}


def _words(slots: list[Slot]) -> set[str]:
    return {word for slot in slots for word in re.findall(r"\w+", slot.source)}
