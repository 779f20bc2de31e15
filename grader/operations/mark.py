"""Marking one notebook with no gradebook, for an author or someone studying alone."""

from collections.abc import Iterator
from pathlib import Path

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.grading.notebook import Grader
from grader.repair.choosing import SubmittedNotebooks, choose
from grader.repair.reading import SubmittedCell, Unreadable, read_cells
from grader.results import SIGNS
from grader.run.launcher import Launcher


def mark(course: Course, path: Path, launcher: Launcher) -> Iterator[str]:
    try:
        cells = read_cells(path)
    except Unreadable as problem:
        raise WorkbookError(f"{path.name} {problem}. Save it again from Jupyter.") from problem
    source = _likeliest_master(course, cells)
    grader = Grader(course, source.parent.name, launcher)
    master = next(master for master in grader.masters if master.name == source.stem)
    try:
        rebuilt = choose(master, SubmittedNotebooks({path: cells}))
    except Unreadable as problem:
        raise WorkbookError(f"{path.name} is not one of this course's assignments.") from problem
    graded = grader.grade(master, rebuilt.slots)
    for cell in master.marked:
        result = graded.marks[cell.grade_id]
        score = "for a person to mark, out" if cell.is_hand_marked else f"{result.score or 0:g}"
        yield f"{cell.section or cell.grade_id}: {score} of {cell.points:g}"
        yield from dict.fromkeys(
            f"  {SIGNS[each.outcome]} {each.message}" for each in result.verdicts
        )
    yield ""
    yield from rebuilt.doubts + graded.problems
    if graded.typed_id == "":
        yield "The student id is blank, so this was marked on the numbers for a blank id."
    automatic = [cell for cell in master.marked if not cell.is_hand_marked]
    earned = sum(graded.marks[cell.grade_id].score or 0 for cell in automatic)
    yield f"{master.name}: {earned:g} of {sum(c.points or 0 for c in automatic):g} automatic points"


def _likeliest_master(course: Course, cells: list[SubmittedCell]) -> Path:
    """Found from the bare files, because loading every master would take seconds."""

    def signs(notebook: list[SubmittedCell]) -> set[str]:
        return {sign for cell in notebook for sign in (cell.id, cell.grade_id, cell.source) if sign}

    theirs = signs(cells)
    masters = [path for unit in course.units() for path in course.master_files(unit)]
    return max(masters, key=lambda path: len(theirs & signs(read_cells(path))))
