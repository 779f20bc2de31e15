"""Running a `workbook` command for nbgrader.

It runs in a child process, so Formgrader never holds old course code, and a course with an error
in its settings is refused here as it is everywhere else.
"""

import subprocess
import sys
from typing import Any

from grader.errors import WorkbookError

# What nbgrader's own options may choose. Any other setting would not reach the child.
SELECTIONS = {
    "assignment_id",
    "student_id",
    "root",
    "force",
    "update",
    "log_level",
    "logfile",
    "create_assignment",
    "create_student",
}


def run_workbook(step: Any, command: str, *options: str, per_student: bool = False) -> str:
    """Run it on the unit, and perhaps the student, that nbgrader's `step` was given."""
    refuse_options(step)
    directory = step.coursedir
    if per_student and directory.student_id not in ("", "*"):
        options = (*options, f"--student={directory.student_id}")
    units = [] if directory.assignment_id == "*" else [directory.assignment_id]
    ran = subprocess.run(
        [sys.executable, "-P", "-X", "utf8", "-m", "grader", command, *options, "--", *units],
        cwd=directory.root,
        capture_output=True,
        encoding="utf-8",
    )
    for line in ran.stdout.splitlines():
        # Remarks are indented, and Formgrader shows only warnings by default.
        (step.log.warning if line.startswith(" ") else step.log.info)("%s", line.strip())
    if ran.returncode:
        raise WorkbookError(ran.stderr.strip().removeprefix("Error: "))
    return ran.stdout


def refuse_options(step: Any, also_allowed: frozenset[str] = frozenset()) -> None:
    for section, settings in getattr(step.parent, "cli_config", {}).items():
        for name in sorted(settings.keys() - SELECTIONS - also_allowed):
            if (section, name) != ("CourseDirectory", "course_id"):
                raise WorkbookError(
                    f"The workbook cannot follow {section}.{name} as an option. Leave it out."
                )
