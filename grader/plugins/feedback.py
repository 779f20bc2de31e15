"""The same page, for `nbgrader generate_feedback` and Formgrader's button."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter

from grader.course.course import Course
from grader.feedback.page import feedback_page
from grader.gradebook.database import connect
from grader.gradebook.standing import standings
from grader.notebooks.master import load_masters


class FeedbackExporter(Exporter):
    _course: Course | None = None

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        student, unit, name = (
            resources["nbgrader"][key] for key in ("student", "assignment", "notebook")
        )
        course = self._course = self._course or Course(
            Path(self.config.CourseDirectory.root), self.config
        )
        with connect(course) as database:
            standing = standings(course, database, unit, only=student)[student]
        master = next(master for master in load_masters(course, unit) if master.name == name)
        return feedback_page(course, master, standing), resources | {"output_extension": ".html"}
