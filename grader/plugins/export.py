"""`nbgrader export`, with its usual columns, but no score for work that has no final mark."""

from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin
from sqlalchemy import Connection, select

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook.database import editing, schedule_of
from grader.gradebook.exports import record_returned
from grader.gradebook.people import People
from grader.gradebook.standing import Status, standings
from grader.gradebook.tables import ASSIGNMENTS
from grader.lms.spreadsheet import CellValue, write_table
from grader.plugins.command import refuse_options

COLUMNS = (
    "assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email",
    "raw_score", "late_submission_penalty", "score", "max_score",
)  # fmt: skip


class GradesExport(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        try:
            refuse_options(self, frozenset({"to", "student", "assignment"}))
            self._export(Course.open(Path(self.parent.coursedir.root)))
        except WorkbookError as error:
            self.parent.fail("%s", error)

    def _export(self, course: Course) -> None:
        destination = Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", destination)
        with editing(course) as database:
            write_table(destination, [COLUMNS, *self._rows(course, database)])

    def _rows(self, course: Course, database: Connection) -> Iterator[list[CellValue]]:
        people = People(course, database)
        units, students = set(map(str, self.assignment)), set(map(str, self.student))
        released = set(database.execute(select(ASSIGNMENTS.c.name)).scalars())
        for unit in filter(released.__contains__, course.units()):
            if units and unit not in units:
                continue
            schedule = schedule_of(database, unit)
            everyone = standings(course, database, unit)
            chosen = {s: each for s, each in everyone.items() if not students or s in students}
            record_returned(database, unit, {s: each.final for s, each in chosen.items()})
            for student, standing in chosen.items():
                scores = [float(standing.earned), float(standing.penalty), standing.final]
                yield [
                    unit,
                    str(schedule.due or ""),
                    str(standing.handed_in or ""),
                    student,
                    *people.details(student),
                    *([None] * len(scores) if standing.final is None else scores),
                    None if standing.status is Status.EXCUSED else standing.full_marks,
                ]
