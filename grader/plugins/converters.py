"""Generate, Autograde and Generate Feedback.

nbgrader's converters cannot be replaced, and their loop deletes a student's folder before it
starts and again if it fails. But a converter makes its exporter first. So each exporter here runs
the workbook's operation as it is made, and leaves the loop nothing to do.
"""

from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import NbGraderException

from grader.errors import WorkbookError
from grader.plugins.command import run_workbook


class Operation(Exporter):
    def __init__(self, parent: Any, **settings: Any) -> None:
        super().__init__(parent=parent, **settings)
        parent.assignments, parent.preprocessors = {}, []
        try:
            self.run(parent)
        except WorkbookError as error:
            parent.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def run(self, converter: Any) -> None:
        raise NotImplementedError


class Release(Operation):
    def run(self, converter: Any) -> None:
        run_workbook(converter, "release")


class Grade(Operation):
    def run(self, converter: Any) -> None:
        said = run_workbook(converter, "grade", *["--force"] * converter.force, per_student=True)
        student = converter.coursedir.student_id
        for line in said.splitlines():
            if line.startswith((f"  {student} is unreadable", f"  {student} was not graded")):
                raise WorkbookError(line.strip())


class Feedback(Operation):
    def run(self, converter: Any) -> None:
        run_workbook(converter, "feedback", "--hold", per_student=True)
