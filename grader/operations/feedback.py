"""Writing feedback pages and returning them."""

from collections.abc import Iterator

from grader.course.course import Course
from grader.feedback.packs import send_back
from grader.feedback.pages import write_pages
from grader.gradebook.database import editing
from grader.gradebook.standing import standings
from grader.progress import with_progress
from grader.wording import counted


def feedback(
    course: Course, units: list[str], solutions: bool = False, hold: bool = False
) -> Iterator[str]:
    with editing(course) as database:
        for unit in course.collected(units):
            everyone = standings(course, database, unit).values()
            shown = with_progress(everyone, len(everyone), unit)
            written = list(write_pages(course, unit, shown, solutions))
            verb = "is" if len(written) == 1 else "are"
            yield f"{unit}: {counted(len(written), 'page')} {verb} in feedback/."
            if unsettled := sum(standing.final is None for standing in written):
                yield f"  No final mark on {counted(unsettled, 'page')}; see `workbook status`."
            students = [standing.student for standing in written]
            yield from (f"  {line}" for line in send_back(course, unit, students, hold))
