"""Whether a stored result still holds. It imports nothing slow, so an idle `grade` ends at once."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from importlib.util import find_spec

import msgspec

from grader.course.course import Course
from grader.course.files import fingerprint
from grader.course.layout import AUTOGRADED, SUBMITTED
from grader.course.versions import Version
from grader.errors import WorkbookError
from grader.gradebook import BUSY_SECONDS, RESULTS_TABLE
from grader.results import SubmissionResult
from lessonkit.personal import normal_id

RUN_GRADE = "run `workbook grade`"
RESULTS = f"SELECT result FROM {RESULTS_TABLE} WHERE unit = ?1 AND student {{whose}}"
RELEASED_POINTS = """
    SELECT notebook.name, base_cell.name, coalesce(grade_cells.max_score, task_cells.max_score)
    FROM assignment JOIN notebook ON notebook.assignment_id = assignment.id
    JOIN base_cell ON base_cell.notebook_id = notebook.id
    LEFT JOIN grade_cells ON grade_cells.id = base_cell.id
    LEFT JOIN task_cells ON task_cells.id = base_cell.id
    WHERE assignment.name = ? AND base_cell.type IN ('GradeCell', 'TaskCell')
"""
RECORDED_SCORES = """
    SELECT student_id, count(*), count(auto_score)
    FROM assignment
    JOIN submitted_assignment AS handed_in ON handed_in.assignment_id = assignment.id
    JOIN submitted_notebook ON submitted_notebook.assignment_id = handed_in.id
    JOIN grade ON grade.notebook_id = submitted_notebook.id
    WHERE assignment.name = ?1 AND student_id {whose} GROUP BY student_id
"""


class StoredResults:
    """A unit's results, or one student's, beside the course as it now is."""

    def __init__(self, course: Course, unit: str, only: str | None = None) -> None:
        self._course, self._unit = course, unit
        self.version = Version.of(course, unit)
        # One query for both cases would read the whole class to find one student.
        whose = "= ?2" if only else "IS NOT ?2"
        rows = _ask(course, RESULTS_TABLE, RESULTS.format(whose=whose), unit, only)
        results = (msgspec.json.decode(text, type=SubmissionResult) for (text,) in rows)
        self.by_student = {result.student: result for result in results}
        self.points = {row[:2]: row[2] for row in _ask(course, "grade", RELEASED_POINTS, unit)}
        scores = _ask(course, "grade", RECORDED_SCORES.format(whose=whose), unit, only)
        self._recorded = {row[0]: row[1:] for row in scores}

    @classmethod
    def among(cls, course: Course, unit: str, students: list[str]) -> "StoredResults":
        first, *others = (cls(course, unit, student) for student in students)
        for each in others:
            first.by_student |= each.by_student
            first._recorded |= each._recorded
        return first

    def has_same_work(self, student: str) -> bool:
        result = self.by_student.get(student)
        folder = self._course.folder(SUBMITTED, student, self._unit)
        return result is not None and result.work == fingerprint([folder])

    def why_stale(self, student: str) -> str:
        """Why a submission has no current marks; empty if it has."""
        if not self.has_same_work(student):
            return f"the work is new or has changed; {RUN_GRADE}"
        result = self.by_student[student]
        if result.course != self.version.content:
            option = " with --apply" * (result.proposed_by == str(self.version))
            return f"the unit has changed since it was graded; {RUN_GRADE}{option}"
        if result.unreadable:
            return ""
        marks = {(n, key): m for n, each in result.marks.items() for key, m in each.items()}
        if {key: mark.points for key, mark in marks.items()} != self.points:
            return (
                f"its questions are not the released ones; run `workbook release` and {RUN_GRADE}"
            )
        scored = sum(mark.score is not None for mark in marks.values())
        if self._recorded.get(student, (0, 0)) != (len(marks), scored):
            return f"its marks have been removed from the gradebook; {RUN_GRADE}"
        if not self._course.folder(AUTOGRADED, student, self._unit).is_dir():
            return f"its graded notebook has been removed; {RUN_GRADE}"
        return ""

    def needs_grading(self, student: str) -> bool:
        """A mark can be current and still be due for another try, as when the engine is new."""
        if not (result := self.by_student.get(student)):
            return True
        if result.proposed_by == str(self.version):
            return not self.has_same_work(student)
        return bool(
            result.engine != self.version.engine
            or result.course_at_fault
            or result.environment_faults
            or any(name.isidentifier() and find_spec(name) for name in result.missing_modules)
            or self.why_stale(student)
        )


def enrolled(course: Course) -> set[str]:
    return {student for (student,) in _ask(course, "student", "SELECT id FROM student")}


def clashes(course: Course, students: Iterable[str]) -> dict[str, str]:
    """Folders that cannot be graded because another id differs only in case or Unicode form."""
    known = enrolled(course)
    spellings = defaultdict(set)
    for student in {*students, *known}:
        spellings[normal_id(student)].add(student)
    return {
        student: f"the id differs only in case or Unicode form from {min(same - {student})!a}; "
        "rename or merge the folders in submitted/"
        for same in spellings.values()
        for student in same - known
        if len(same) > 1
    }


def _ask(course: Course, table: str, query: str, *values: str | None) -> list[tuple]:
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
