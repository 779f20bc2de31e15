"""The settings for feedback."""

from traitlets import Int, TraitError
from traitlets.config import Configurable

from grader.course.course import Course
from grader.course.layout import CONFIG_FILE
from grader.errors import WorkbookError


class Feedback(Configurable):
    """Set these in nbgrader_config.py, as `c.Feedback.<name>`."""

    tries = Int(3, min=0, help="Attempts that get feedback before the deadline.").tag(config=True)

    @classmethod
    def of(cls, course: Course) -> "Feedback":
        if unknown := course.config.Feedback.keys() - {"tries"}:
            raise WorkbookError(f"Fix {CONFIG_FILE}: c.Feedback has tries, not {min(unknown)}.")
        try:
            return cls(config=course.config)
        except TraitError as error:
            raise WorkbookError(f"Fix c.Feedback in {CONFIG_FILE}: {error}") from error
