"""The same grading, for `nbgrader autograde` and Formgrader's button."""

import atexit
import sys
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook.database import connect
from grader.gradebook.pending import course_version
from grader.gradebook.writer import Writer, withdraw
from grader.grading.notebook import Grader
from grader.grading.submission import Job, grade_folder
from grader.run.fork_server import ForkServer


class SubmissionExporter(NotebookExporter):
    """Leaves the reading of a submission to repair: nbformat refuses files that can be graded."""

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        if Path(filename).parents[2].name == "autograded":
            return super().from_filename(filename, resources, **kw)
        return self.from_notebook_node(nbformat.v4.new_notebook(), resources, **kw)


class GradeSubmission(NbGraderPreprocessor):
    """Grades in nbgrader's first pass, so that autograded/ never holds an ungraded notebook."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        student, unit, name = (
            resources["nbgrader"][key] for key in ("student", "assignment", "notebook")
        )
        course = Course(Path(self.config.CourseDirectory.root), self.config)
        version = course_version(course, unit)
        with course.locked(), connect(course) as database:
            try:
                grader = _warm.grader(course, unit, version)
                writer = Writer(database, unit, grader.masters)
                job = Job(student, writer.aliases(student))
                result = grade_folder(course, unit, grader, version, job)
            except WorkbookError:
                withdraw(database, unit, student)
                raise
            writer.record(result)
        if result.unreadable:
            raise WorkbookError(f"{student} has no mark for {unit}: {result.unreadable}.")
        for problem in result.problems:
            self.log.warning("%s needs a person: %s", student, problem)
        graded = course.folder("autograded", student, unit) / f"{name}.ipynb"
        return nbformat.read(graded, as_version=4), resources


class _Warm:
    """Keeps the warm parent between students, until the course changes under a running server."""

    key: tuple[Path, str] | None = None

    def grader(self, course: Course, unit: str, version: str) -> Grader:
        if self.key != (course.root, version):
            self.close()
            edited = ("solutions_lib", "lessonkit.personal.", "lessonkit.data")
            for name in [name for name in sys.modules if name.startswith(edited)]:
                del sys.modules[name]
            fork_server = ForkServer(
                course,
            )
            try:
                self._grader = Grader(course, unit, fork_server)
            except BaseException:
                fork_server.close()
                raise
            self.key = course.root, version
        return self._grader

    def close(self) -> None:
        if self.key:
            self.key = None
            self._grader.fork_server.close()


_warm = _Warm()
atexit.register(_warm.close)
