"""Generating a unit with nbgrader, and putting it in place only if all went well."""

import logging
import shutil
import tempfile
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.grading.notebook import Grader
from grader.release.proof import prove
from grader.run.fork_server import ForkServer


class _Causes(logging.Handler):
    """nbgrader logs why a conversion failed, and raises only that it did."""

    cause = ""

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage().strip()
        if message.startswith("Traceback"):
            self.cause = message.splitlines()[-1].partition(": ")[2]


def publish(course: Course, unit: str, fork_server: ForkServer) -> Path:
    """Check a unit, then replace its folder in release/. Returns the hand-out's zip."""
    prove(course, unit, Grader(course, unit, fork_server))
    with tempfile.TemporaryDirectory(prefix=".staging-", dir=course.root) as name:
        staging = Path(name)
        generate(course, unit, staging)
        archive = shutil.make_archive(str(staging / unit), "zip", staging, unit)
        destination = course.root / "release" / unit
        handout = course.root / "handouts" / f"{unit}.zip"
        for path in (destination, handout):
            path.parent.mkdir(exist_ok=True)
        if destination.exists():
            destination.rename(staging / ".previous")
        (staging / unit).rename(destination)
        return Path(archive).replace(handout)


def generate(course: Course, unit: str, into: Path) -> None:
    causes = _Causes(logging.ERROR)
    log = logging.Logger("release")
    log.addHandler(causes)
    config = Config(course.config.copy())
    directory = CourseDirectory(config=config, log=log)
    directory.assignment_id, directory.release_directory = unit, str(into)
    try:
        GenerateAssignment(coursedir=directory, config=config, log=log).start()
    except NbGraderException as error:
        raise WorkbookError(causes.cause or f"{unit} cannot be released: {error}") from error
