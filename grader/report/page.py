"""The report as one page that fetches nothing and runs nothing."""

import re
from collections.abc import Iterable, Iterator

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.deadlines import Deadlines, now
from grader.course.files import atomic_write
from grader.course.layout import EXPORTS
from grader.errors import WorkbookError
from grader.gradebook.people import People
from grader.gradebook.standing import Status
from grader.report.progress import falling_behind, is_low
from grader.report.questions import MIN_STUDENTS
from grader.report.unit import unit_report
from grader.templates import page_template
from grader.wording import counted

REPORT_FILE = f"{EXPORTS}/report.html"


def write_report(course: Course, database: Connection, units: Iterable[str]) -> Iterator[str]:
    people = People(course, database)
    reports = list(filter(None, (unit_report(course, database, unit, people) for unit in units)))
    if not reports:
        raise WorkbookError("There are no marks to report on. Run `workbook grade` first.")
    students = sorted({student for report in reports for student in report.attainment})
    behind = falling_behind({s: [report.attainment.get(s) for report in reports] for s in students})
    template = page_template(
        "grader.report",
        percent=lambda share: f"{share:.0%}",
        # A first word such as x or np.dot keeps its case.
        sentence=lambda text: re.sub(r"^([a-z]{2,}|a) ", lambda word: word[0].capitalize(), text),
        counted=counted,
        name=people.name,
    )
    template.environment.tests["low"] = is_low
    page = template.render(
        course=course.id,
        made=Deadlines.of(course).show(now()),
        class_size=len(students),
        units=reports,
        behind=behind,
        Status=Status,
        least_students=MIN_STUDENTS,
    )
    atomic_write(course.root / REPORT_FILE, page.encode())
    doubtful = sum(bool(question.warning) for each in reports for question in each.questions)
    alike = sum(len(each.number_matches) for each in reports)
    yield (
        f"{counted(len(behind), 'student')} falling behind, {counted(doubtful, 'question')} to "
        f"check, {counted(alike, 'notebook')} with a classmate's numbers."
    )
    yield f"The report is {course.root / REPORT_FILE}"
