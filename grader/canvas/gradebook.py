"""Canvas's answers in the form of its exported gradebook, so that one set of rules reads both."""

from pathlib import Path

from sqlalchemy import Connection

from grader.canvas.records import Assignment, Submission, User
from grader.course.course import Course
from grader.errors import WorkbookError
from grader.export.columns import chosen_title, fitting
from grader.gradebook.canvas import linked_assignment
from grader.gradebook.folders import adopt_folders
from grader.lms.base import GradeColumn
from grader.lms.canvas import POINTS_POSSIBLE
from grader.lms.enrol import enrol_people
from grader.lms.rosters import SYSTEMS
from grader.lms.spreadsheet import Spreadsheet, figure, table_of
from grader.wording import some_of

CANVAS = SYSTEMS["canvas"]


def enrol_users(
    course: Course, database: Connection, users: list[User], renamed: bool
) -> list[str]:
    if not users:
        return ["The course in Canvas has no students yet."]
    rows = [
        (f"Canvas's user {each.id}", [str(cell or "").strip() for cell in cells])
        for each in users
        for cells in [(each.sortable_name, each.id, each.login_id, each.sis_user_id, each.email)]
    ]
    table = table_of(Path(), ["Student", "ID", "SIS Login ID", "SIS User ID", "Email"], rows)
    lines = enrol_people(course, database, CANVAS, CANVAS.people(table), renamed)
    database.commit()
    return [*lines, *adopt_folders(course, database)]


def header_of(assignment: Assignment) -> str:
    return f"{' '.join(assignment.name.split())} ({assignment.id})"


def grade_in(submission: Submission) -> str:
    """What a person or an upload put there. Canvas's own zero for missing work is no grade."""
    if submission.excused:
        return CANVAS.exemption
    return "" if submission.grader_id is None else figure(submission.entered_score)


def grades_table(assignment: Assignment, submissions: list[Submission]) -> Spreadsheet:
    rows = [[POINTS_POSSIBLE, "", figure(assignment.points_possible)]]
    rows += [["", str(each.user_id), grade_in(each)] for each in submissions]
    return table_of(Path(), ["Student", "ID", header_of(assignment)], (("", row) for row in rows))


def assignments_for(
    database: Connection, unit: str, assignments: list[Assignment], named: str | None = None
) -> list[Assignment]:
    """The one that is named, or was used before; else those with the unit's title."""
    number = named or str(linked_assignment(database, unit) or "")
    if (found := [each for each in assignments if str(each.id) == number]) or (
        number and not named
    ):
        return found
    columns = [GradeColumn(header_of(each), each.name) for each in assignments]
    fits = fitting(columns, unit, named or chosen_title(database, unit, CANVAS), [])
    return [each for each, column in zip(assignments, columns) if column in fits]


def assignment_for(
    database: Connection, unit: str, assignments: list[Assignment], named: str | None = None
) -> Assignment:
    fits = assignments_for(database, unit, assignments, named)
    if len(fits) != 1:
        on_offer = [f"“{each.name}” ({each.id})" for each in fits or assignments]
        raise WorkbookError(
            f"Name {unit}'s assignment with `workbook canvas assignment {unit} TITLE`, or by its "
            f"number; Canvas has {some_of(on_offer, 20) or 'none'}."
        )
    if fits[0].anonymize_students:
        raise WorkbookError(
            f"“{fits[0].name}” is graded anonymously, so Canvas does not say whose work is whose. "
            "Switch that off in the assignment, or download its zip."
        )
    return fits[0]
