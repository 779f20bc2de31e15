"""Which submissions need grading. It imports nothing slow, so a run with none ends at once."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from grader.course.course import Course
from grader.course.files import fingerprint
from grader.errors import WorkbookError
from grader.gradebook import BUSY_SECONDS, RESULTS_TABLE
from lessonkit.personal import normal_id


def course_version(course: Course, unit: str) -> str:
    """A fingerprint of everything but the submission that decides a mark."""
    course.activate()
    specs = map(find_spec, ("solutions_lib", "lessonkit", "grader"))
    packages = [Path(spec.origin).parent for spec in specs if spec and spec.origin]
    limits = course.limits.trait_values(config=True)
    return fingerprint([course.source(unit), *packages], repr(sorted(limits.items())))


def pending(course: Course, unit: str, students: Iterable[str], version: str) -> list[str]:
    """Those whose work is new or changed, or was graded by another version of the course."""
    query = f"SELECT student, work, course, readable FROM {RESULTS_TABLE} WHERE unit = ?"
    stored = {student: rest for student, *rest in _ask(course, RESULTS_TABLE, query, unit)}

    def is_current(student: str) -> bool:
        work, graded_by, readable = stored.get(student, ("", "", False))
        return (
            graded_by == version
            and work == fingerprint([course.folder("submitted", student, unit)])
            and (not readable or any(course.folder("autograded", student, unit).glob("*.ipynb")))
        )

    return [student for student in students if not is_current(student)]


def clashes(course: Course, students: Iterable[str]) -> dict[str, str]:
    """Folders that cannot be graded because another id differs only in case or Unicode form."""
    enrolled = {student for (student,) in _ask(course, "student", "SELECT id FROM student")}
    spellings = defaultdict(set)
    for student in {*students, *enrolled}:
        spellings[normal_id(student)].add(student)
    return {
        student: f"the id differs only in case or Unicode form from {min(same - {student})!a}; "
        "rename or merge the folders in submitted/"
        for same in spellings.values()
        for student in same - enrolled
        if len(same) > 1
    }


def _ask(course: Course, table: str, query: str, *values: str) -> list[tuple]:
    if not course.gradebook_file.exists():
        return []
    try:
        with closing(sqlite3.connect(course.gradebook_file, timeout=BUSY_SECONDS)) as database:
            exists = database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table])
            return database.execute(query, values).fetchall() if exists.fetchall() else []
    except sqlite3.DatabaseError as error:
        raise WorkbookError(
            f"gradebook.db cannot be read ({error}); close whatever is using it."
        ) from error
