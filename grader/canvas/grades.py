"""Which grades would change in Canvas, and changing one."""

from collections.abc import Iterator
from dataclasses import dataclass

from grader.canvas.gradebook import CANVAS, grade_in, grades_table, header_of
from grader.canvas.records import Assignment, Submission
from grader.canvas.transport import Refusal
from grader.canvas.unit import CanvasUnit
from grader.errors import WorkbookError
from grader.export.upload import Upload
from grader.feedback.disclosure import Policy
from grader.gradebook.canvas import record_arrived, record_sending
from grader.gradebook.database import schedule_of
from grader.gradebook.exports import record_returned
from grader.wording import counted

# In these, Canvas reads a posted number as points.
NUMERIC_GRADING = ("points", "percent", "letter_grade")


@dataclass(frozen=True)
class GradeChange:
    student: str
    attempt: int | None
    before: str
    after: str
    mark: float | None
    # The grade holds the course's late penalty, so Canvas must not take its own.
    clears_late: bool

    def __str__(self) -> str:
        late = "; Canvas's Late status is cleared, so that it deducts nothing" * self.clears_late
        return f"{self.student}: {self.before or 'no grade'} → {self.after}{late}"


class Grades:
    """The export's rules, applied to the grades that Canvas has now. Making it sends nothing."""

    def __init__(self, unit: CanvasUnit, overwrite: bool) -> None:
        course, database, assignment = unit.course, unit.database, unit.assignment
        if advice := _obstacle(assignment):
            raise WorkbookError(f"No grade can be posted to “{assignment.name}”. {advice}")
        table = grades_table(assignment, list(unit.submissions.values()))
        self._unit = unit
        self._upload = upload = Upload(
            course, database, unit.name, CANVAS, header_of(assignment), overwrite, table
        )
        policy, schedule = Policy(course, database, unit.name), schedule_of(database, unit.name)
        charges_here = bool(schedule.due and schedule.policy.percent_per_day)
        self.changes: list[GradeChange] = []
        in_place = []
        for student, grade in upload.grades.items():
            standing, there = upload.everyone[student], unit.submissions[student]
            is_mark, before = standing.final is not None, grade_in(there)
            clears_late = is_mark and charges_here and there.late
            is_for_old_work = is_mark and there.grade_matches_current_submission is False
            if is_mark and there.excused:
                upload.left_out["as excused in Canvas (take that back there)"].append(student)
            elif is_mark and any(map(unit.new_attempts, [student, *standing.partners])):
                upload.left_out["with new work (run `workbook canvas collect`)"].append(student)
            elif is_mark and policy.is_early(student):
                upload.left_out["as they can still hand in"].append(student)
            elif before != grade.score or clears_late or is_for_old_work:
                change = (student, there.attempt, before, grade.score, standing.final, clears_late)
                self.changes.append(GradeChange(*change))
            else:
                in_place.append(student)
        # A run that was cut short may not have seen its last grade arrive.
        self._record(in_place)

    def describe(self) -> Iterator[str]:
        upload, title = self._upload, self._unit.assignment.name
        yield f"{self._unit.name}: {counted(len(self.changes), 'grade')} to post to “{title}”."
        if upload.maximum != upload.ours:
            yield f"  Scaled from {upload.ours:g} to {upload.maximum:g}."
        yield from (f"  {change}" for change in self.changes)
        yield from upload.omissions()

    def send(self, change: GradeChange) -> None:
        unit, student = self._unit, change.student
        where = unit.assignment.id, unit.submissions[student].user_id
        # Canvas has no conditional write. This leaves only a moment in which to miss a change.
        if _state(unit.client.submission(*where)) != (change.before, change.attempt):
            raise Refusal("Their grade or work in Canvas has just changed. Run this again.")
        fields = {"excuse": "true"} if change.mark is None else {"posted_grade": change.after}
        fields |= {"late_policy_status": "none"} if change.clears_late else {}
        # Recorded first, so that after a crash this grade does not pass for a typed one.
        record_sending(unit.database, unit.name, student, change.after)
        if grade_in(unit.client.update(*where, submission=fields)) != change.after:
            raise Refusal(f"Canvas shows another grade than {change.after}. Check it there.")
        self._record([student])

    def _record(self, students: list[str]) -> None:
        database, unit, upload = self._unit.database, self._unit.name, self._upload
        record_arrived(database, unit, {each: upload.grades[each].score for each in students})
        record_returned(database, unit, {each: upload.everyone[each].final for each in students})


def _state(submission: Submission) -> tuple[str, int | None]:
    return grade_in(submission), submission.attempt


def _obstacle(assignment: Assignment) -> str:
    if not assignment.published:
        return "Publish it in Canvas first."
    if assignment.moderated_grading:
        return "Switch off its Moderated Grading."
    if assignment.grading_type not in NUMERIC_GRADING:
        return "Set its Display Grade as to Points, Percentage or Letter Grade."
    if assignment.group_category_id and not assignment.grade_group_students_individually:
        return (
            "Tick its Assign Grades to Each Student Individually; without that, one member's "
            "grade replaces the others'."
        )
    return ""
