"""Keeping the exchange's copy of a hand-out the same as the release."""

import logging
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory

from grader.course.course import Course
from grader.course.layout import EXCHANGE
from grader.errors import WorkbookError


def update_exchange(course: Course, unit: str) -> bool:
    """Whether the unit was in the exchange. One that was not stays out of it."""
    root = Path(course.config.Exchange.root)
    if root == course.root / EXCHANGE:
        # Formgrader offers its Release button only if the exchange is already there.
        root.mkdir(exist_ok=True)
    if not (root / course.id / "outbound" / unit).is_dir():
        return False
    quiet = logging.Logger("exchange", logging.CRITICAL + 1)
    directory = CourseDirectory(config=course.config, log=quiet, assignment_id=unit)
    step = ExchangeFactory(config=course.config).ReleaseAssignment
    try:
        step(coursedir=directory, config=course.config, log=quiet, force=True).start()
    except ExchangeError as error:
        raise WorkbookError(
            f"{unit} is in release/, but the exchange still has the old one ({error}). "
            "Check c.Exchange.root, and release again."
        ) from error
    return True
