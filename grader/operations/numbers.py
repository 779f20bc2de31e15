"""The guard on personal numbers, which both releasing and grading apply."""

from contextlib import suppress

from grader.course.course import Course
from grader.course.layout import RELEASE
from grader.errors import WorkbookError
from grader.gradebook.pending import StoredResults
from grader.notebooks.master import load_masters
from grader.notebooks.numbers import changed_numbers
from grader.repair.reading import Unreadable, read_cells


def refuse_new_numbers(course: Course, unit: str, stored: StoredResults) -> None:
    """Work that has been collected is marked on the numbers that its students saw."""
    for master in load_masters(course, unit) if course.has_work(unit) else ():
        earlier = [result.numbers.get(master.name, {}) for result in stored.by_student.values()]
        with suppress(Unreadable, FileNotFoundError):
            released = read_cells(course.root / RELEASE / unit / f"{master.name}.ipynb")
            earlier += [cell.numbers for cell in released]
        for old in earlier:
            if changed := changed_numbers(old, master.numbers):
                raise WorkbookError(
                    f"{unit} now gives students other values of {', '.join(changed)} than the "
                    "collected work was done on. Undo your change to its personal numbers. For new "
                    "numbers, start a new term with `workbook init DIR --from .`."
                )
