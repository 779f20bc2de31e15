"""Learning about units in a child process, so that a server never imports a course's code."""

import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import msgspec

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook.database import connect
from grader.gradebook.people import People
from grader.gradebook.standing import standings
from grader.notebooks.master import load_masters
from grader.notebooks.summary import UnitSummary, summarise
from grader.report.copying import NumberMatch, number_matches

# With -P, a course's own old copy of lessonkit cannot replace the installed one.
PYTHON = (sys.executable, "-P", "-m")
MAX_SECONDS = 600


class Description(msgspec.Struct):
    summary: UnitSummary | None = None
    number_matches: list[NumberMatch] = []
    # Why there is no summary.
    fault: str = ""


def describe(course: Course, units: list[str], with_matches: bool) -> dict[str, Description]:
    command = [*PYTHON, "grader.operations.describe", "matches" * with_matches, *units]
    try:
        ran = subprocess.run(command, cwd=course.root, capture_output=True, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise WorkbookError("The masters took too long to load. Try `workbook release`.") from error
    if ran.returncode:
        cause = ran.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise WorkbookError(f"The masters cannot be read ({cause}). Try `workbook release`.")
    return msgspec.json.decode(ran.stdout.splitlines()[-1], type=dict[str, Description])


def _description(course: Course, unit: str, with_matches: bool) -> Description:
    try:
        masters = load_masters(course, unit)
        found = Description(summarise(unit, masters))
        if with_matches:
            with connect(course) as database:
                everyone = list(standings(course, database, unit).values())
                found.number_matches = number_matches(masters, everyone, People(course, database))
        return found
    except WorkbookError as error:
        return Description(fault=str(error))


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        opened = Course.open(Path.cwd())
        result = {unit: _description(opened, unit, bool(sys.argv[1])) for unit in sys.argv[2:]}
    sys.stdout.buffer.write(b"\n" + msgspec.json.encode(result))
