"""Plugging the workbook into nbgrader. Plugins are given by name, so this imports none of them."""

import os
import sys
from pathlib import Path

from traitlets.config import Config

from grader.course.layout import RECEIPT_FILE

STOCK = "nbgrader.preprocessors"


def plug_in(c: Config, config_file: str) -> None:
    root = Path(config_file).resolve().parent
    c.CourseDirectory.root = str(root)
    # The course's own solutions_lib and lessonkit come before any installed copy.
    if str(root) not in sys.path[:1]:
        sys.path.insert(0, str(root))
    # nbgrader runs `alembic` to create a gradebook, also when the environment is not activated.
    programs = str(Path(sys.executable).parent)
    if programs not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([programs, *os.get_exec_path()])

    c.GenerateAssignment.preprocessors = [
        f"{STOCK}.LockCells",
        "grader.notebooks.stubs.StubSolutions",
        f"{STOCK}.ClearOutput",
        f"{STOCK}.CheckCellMetadata",
        "grader.release.handout.AddHandoutFiles",
        # It looks ahead, so that a leak is refused before the gradebook is changed.
        "grader.release.leaks.RefuseLeaks",
        f"{STOCK}.ComputeChecksums",
        "grader.release.cells.UpdateCells",
        "grader.notebooks.stubs.HideTests",
        f"{STOCK}.ComputeChecksums",
    ]
    c.Autograde.exporter_class = "grader.plugins.autograde.SubmissionExporter"
    c.Autograde.sanitize_preprocessors = ["grader.plugins.autograde.GradeSubmission"]
    c.Autograde.autograde_preprocessors = []
    c.GenerateFeedback.exporter_class = "grader.plugins.feedback.FeedbackExporter"
    c.GenerateFeedback.preprocessors = []
    c.ExportApp.plugin_class = "grader.plugins.export.GradesExport"
    c.Exchange.setdefault("root", str(root / "exchange"))
    if (root / "gradebook.db").exists() and os.access(root, os.W_OK):
        # Formgrader offers its Release button only if the exchange is already there.
        (root / "exchange").mkdir(exist_ok=True)
    c.ExchangeFactory.release_feedback = "grader.feedback.exchange.ReleaseFeedback"
    # A receipt is ours to write, so `nbgrader collect` must not bring in a student's.
    c.CourseDirectory.ignore.append(RECEIPT_FILE)
    # nbgrader skips whatever has a folder already, though its source may have changed since.
    c.GenerateAssignment.force = c.Autograde.force = c.GenerateFeedback.force = True
