"""Generating a unit with nbgrader, and putting it in place only if all went well."""

import logging
import shutil
import tempfile
from contextlib import chdir
from copy import deepcopy
from pathlib import Path

from nbconvert.exporters import NotebookExporter
from nbgrader import preprocessors
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from grader.course import layout
from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook.database import open_gradebook
from grader.notebooks.master import REMOVE_SOLUTIONS, REMOVE_TESTS
from grader.release.cells import UpdateCells
from grader.release.handout import AddHandoutFiles
from grader.release.leaks import RefuseLeaks

STEPS = (
    *REMOVE_SOLUTIONS,
    preprocessors.ClearOutput,
    preprocessors.CheckCellMetadata,
    AddHandoutFiles,
    # It looks ahead, so that a leak is refused before the gradebook is changed.
    RefuseLeaks,
    preprocessors.ComputeChecksums,
    UpdateCells,
    *REMOVE_TESTS,
)


class _Generator(GenerateAssignment):
    masters: list[Path]

    def init_notebooks(self) -> None:
        """nbgrader's own takes the folder's name as a pattern."""
        self.assignments = {
            self.coursedir.format_path(layout.SOURCE, ".", self.masters[0].parent.name): [
                self.coursedir.format_path(layout.SOURCE, ".", str(Path(*path.parts[-2:])))
                for path in self.masters
            ]
        }

    def convert_single_notebook(self, notebook_filename: str) -> None:
        """nbgrader logs why a conversion failed, and raises only that it did."""
        try:
            with chdir(Path(notebook_filename).parent):
                super().convert_single_notebook(notebook_filename)
        except Exception as error:
            self.cause = error
            raise


def publish(course: Course, unit: str) -> Path:
    """Replace a unit's folder in release/. Returns the hand-out's zip."""
    with open_gradebook(course):  # It makes the gradebook, if there is none.
        pass
    with tempfile.TemporaryDirectory(prefix=layout.STAGING_PREFIX, dir=course.root) as name:
        staging = Path(name)
        generate(course, unit, staging)
        archive = shutil.make_archive(str(staging / unit), "zip", staging, unit)
        destination = course.root / layout.RELEASE / unit
        handout = course.root / layout.HANDOUTS / f"{unit}.zip"
        for path in (destination, handout):
            path.parent.mkdir(exist_ok=True)
        if destination.exists():
            destination.rename(staging / ".previous")
        (staging / unit).rename(destination)
        return Path(archive).replace(handout)


def generate(course: Course, unit: str, into: Path, record: bool = True) -> None:
    """With `record`, the unit's questions are saved in the gradebook."""
    log = logging.Logger("release", logging.CRITICAL + 1)
    config = deepcopy(course.config)
    directory = CourseDirectory(config=config, log=log)
    directory.assignment_id, directory.release_directory = unit, str(into)
    config.GenerateAssignment.exporter_class = NotebookExporter
    generator = _Generator(coursedir=directory, config=config, log=log, no_database=not record)
    generator.masters = course.master_files(unit)
    generator.preprocessors = [step for step in STEPS if record or step is not UpdateCells]
    try:
        generator.start()
    except NbGraderException as error:
        cause = getattr(generator, "cause", error.__context__ or error)
        if isinstance(cause, WorkbookError):
            raise cause from None
        raise WorkbookError(f"{unit} cannot be released: {cause}") from error
