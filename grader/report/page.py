"""The class views as one file that fetches nothing and runs nothing."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count

from markupsafe import Markup
from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.deadlines import Deadlines, now
from grader.course.files import atomic_write, safe_path
from grader.course.layout import EXPORTS
from grader.errors import WorkbookError
from grader.gradebook.people import People
from grader.notebooks.master import load_masters
from grader.notebooks.summary import summarise
from grader.report.answers import QuestionAnswers
from grader.report.copying import number_matches
from grader.report.term import TermReport
from grader.report.unit import UnitReport
from grader.report.views import STYLE_SHEET, view_templates
from grader.wording import counted


def report_file(named: list[str]) -> str:
    """A report on some units never replaces the term's."""
    starts = [unit.partition("_")[0] for unit in named] if len(named) > 1 else named
    return f"{EXPORTS}/{safe_path('-'.join(['report', *starts]) + '.html')}"


def write_report(
    course: Course, database: Connection, units: Iterable[str], file: str
) -> Iterator[str]:
    people, reports = People(course, database), []
    for name in filter(course.submitters, units):
        masters = load_masters(course, name)
        unit = UnitReport(course, database, summarise(name, masters))
        if unit.marked:
            unit.number_matches = number_matches(masters, list(unit.standings.values()), people)
            reports.append(unit)
    if not reports:
        raise WorkbookError("There are no marks to report on. Run `workbook grade` first.")
    term, numbers = TermReport(reports), count(1)
    anchors: dict[tuple[str, ...], str] = {}

    def address(view: str, *keys: str) -> str:
        if (view, *keys) not in anchors:
            anchors[view, *keys] = f"#{view}-{next(numbers)}" if keys else f"#{view}"
        return anchors[view, *keys]

    template = view_templates().get_template("page.html.j2")
    page = template.render(
        course=course.id,
        made=now(),
        term=term,
        answers_to=partial(QuestionAnswers, course, database),
        address=address,
        people=people,
        policy=Deadlines.of(course),
        style=Markup(STYLE_SHEET.read_text(encoding="utf-8")),
    )
    atomic_write(course.root / file, page.encode())
    doubtful = sum(len(each.faulty) for each in reports)
    alike = sum(len(each.number_matches) for each in reports)
    yield (
        f"{counted(len(term.behind), 'student')} falling behind, {counted(doubtful, 'question')} "
        f"to check, {counted(alike, 'notebook')} with a classmate's numbers."
    )
    yield f"The report is {course.root / file}"
