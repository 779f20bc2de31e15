"""Recording students' results in one transaction, keeping what markers have entered."""

from dataclasses import dataclass, field
from datetime import datetime

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, select
from sqlalchemy.dialects.sqlite import insert

from grader.errors import WorkbookError
from grader.gradebook.database import schedule_of
from grader.gradebook.reopening import changes_under, stays_flagged
from grader.gradebook.tables import (
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    RESULTS,
    STUDENTS,
    SUBMISSIONS,
    SUBMITTED,
    notebooks_of,
    upsert,
)
from grader.notebooks.master import Master
from grader.results import SubmissionResult

ENROL = insert(STUDENTS).on_conflict_do_nothing()
SAVE_SUBMISSION = upsert(SUBMISSIONS, ["assignment_id", "student_id"], ["timestamp"]).returning(
    SUBMISSIONS.c.id
)
SAVE_NOTEBOOK = upsert(SUBMITTED, ["notebook_id", "assignment_id"], ["notebook_id"]).returning(
    SUBMITTED.c.id, SUBMITTED.c.flagged
)
SAVE_GRADES = upsert(GRADES, ["cell_id", "notebook_id"], ["auto_score", "needs_manual_grade"])
SAVE_COMMENTS = upsert(COMMENTS, ["cell_id", "notebook_id"], ["auto_comment"])
SAVE_RESULT = upsert(RESULTS, ["unit", "student"], ["work", "course", "readable", "result"])
STORED_RESULT = select(RESULTS.c.result).where(
    RESULTS.c.unit == bindparam("unit"), RESULTS.c.student == bindparam("student")
)
STORED_GRADES = select(GRADES).where(GRADES.c.notebook_id == bindparam("notebook"))


@dataclass
class Change:
    """What recording a result did."""

    # How the automatic marks moved, or would move if the result is held back.
    marks: str = ""
    held: bool = False
    flagged: bool = False
    # The questions whose hand marks went back to the marker.
    reopened: list[str] = field(default_factory=list)


class Writer:
    def __init__(
        self,
        database: Connection,
        unit: str,
        masters: list[Master],
        released: dict[tuple[str, str], float],
    ) -> None:
        """`released` has each question's points as the gradebook holds them."""
        self._database = database
        rows = database.execute(
            select(
                NOTEBOOKS,
                CELLS.c.name.label("cell"),
                CELLS.c.id.label("cell_id"),
                CELLS.c.type,
            )
            .select_from(ASSIGNMENTS.join(NOTEBOOKS).outerjoin(CELLS))
            .where(ASSIGNMENTS.c.name == unit)
        ).all()
        planned = {(m.name, cell.grade_id): cell.points for m in masters for cell in m.marked}
        if not rows or released != planned:
            state = (
                "has changed its questions since its release" if rows else "is not in the gradebook"
            )
            raise WorkbookError(f"{unit} {state}. Run `workbook release {unit}` first.")
        self._assignment = rows[0].assignment_id
        self._notebooks = {row.name: row.id for row in rows}
        self._graded = {
            (r.name, r.cell): r.cell_id for r in rows if r.type in ("GradeCell", "TaskCell")
        }
        self._commented = {
            (r.name, r.cell): r.cell_id for r in rows if r.type in ("SolutionCell", "TaskCell")
        }
        self._schedule = schedule_of(database, unit)

    def record(self, results: list[SubmissionResult]) -> list[Change]:
        changes = [self._record(result) for result in results]
        self._database.commit()
        return changes

    def _record(self, result: SubmissionResult) -> Change:
        run = self._database.execute
        # The first write takes the lock, so no marker can save between our reads and our writes.
        run(ENROL, {"id": result.student})
        stored = run(STORED_RESULT, {"unit": result.unit, "student": result.student}).scalar()
        before = msgspec.json.decode(stored, type=SubmissionResult) if stored else None
        change = Change(result.proposal, held=bool(result.proposal))
        if before and change.held:
            result = replace(before, proposal=result.proposal, proposed_by=result.proposed_by)
        elif result.unreadable:
            _clear_marks(self._database, result.unit, result.student)
            if before:  # What the hand marks rest on, in case the same answers come back.
                result.marks, result.typed_id = before.marks, before.typed_id
                result.reopened = before.reopened
        else:
            change.marks = result.change_from(before) if before and not before.unreadable else ""
            self._save_marks(result, before, change)
            self._schedule.charge(result.student)
        save_result(self._database, result)
        return change

    def _save_marks(
        self, result: SubmissionResult, before: SubmissionResult | None, change: Change
    ) -> None:
        run = self._database.execute
        timestamp = datetime.fromisoformat(result.timestamp) if result.timestamp else None
        submission = {"assignment_id": self._assignment, "student_id": result.student}
        submission_id = run(SAVE_SUBMISSION, {**submission, "timestamp": timestamp}).scalar_one()
        for name, marks in result.marks.items():
            keys = {"notebook_id": self._notebooks[name], "assignment_id": submission_id}
            notebook, was_flagged = run(SAVE_NOTEBOOK, keys).one()
            stored = {row.cell_id: row for row in run(STORED_GRADES, {"notebook": notebook})}
            flagged = stays_flagged(was_flagged, result, before if stored else None)
            if flagged != was_flagged:
                run(SUBMITTED.update().where(SUBMITTED.c.id == notebook).values(flagged=flagged))
            change.flagged |= flagged
            grades = []
            for grade_id, mark in marks.items():
                cell = self._graded[name, grade_id]
                waits = mark.score is None
                if (old := stored.get(cell)) and (old.manual_score is not None or old.extra_credit):
                    changed = changes_under(name, grade_id, result, before)
                    change.reopened += [grade_id] if changed else []
                    if old.needs_manual_grade and before:
                        changed += before.reopened.get(name, {}).get(grade_id, [])
                    if changed:
                        result.reopened.setdefault(name, {})[grade_id] = sorted(set(changed))
                    waits = bool(changed) or (waits and old.needs_manual_grade)
                    waits |= old.manual_score is not None and old.needs_manual_grade
                row = {"cell_id": cell, "notebook_id": notebook, "auto_score": mark.score}
                grades.append({**row, "needs_manual_grade": waits})
            blank = result.unanswered.get(name, ())
            comments = [
                {
                    "cell_id": cell,
                    "notebook_id": notebook,
                    "auto_comment": "No response." if key in blank else None,
                }
                for (owner, key), cell in self._commented.items()
                if owner == name
            ]
            for statement, rows in ((SAVE_GRADES, grades), (SAVE_COMMENTS, comments)):
                if rows:
                    run(statement, rows)


def save_result(database: Connection, result: SubmissionResult) -> None:
    row = {name: getattr(result, name) for name in ("unit", "student", "work", "course")}
    text = msgspec.json.encode(result).decode()
    database.execute(SAVE_RESULT, {**row, "readable": not result.unreadable, "result": text})


def keep_hand_mark(database: Connection, unit: str, student: str, key: tuple[str, str]) -> None:
    """Confirm a hand mark that has gone back to the marker."""
    cells = (
        select(CELLS.c.id).join(NOTEBOOKS).where(NOTEBOOKS.c.name == key[0], CELLS.c.name == key[1])
    )
    theirs = GRADES.c.notebook_id.in_(notebooks_of(unit, student)), GRADES.c.cell_id.in_(cells)
    database.execute(GRADES.update().where(*theirs).values(needs_manual_grade=False))


def clear_flag(database: Connection, unit: str, student: str) -> None:
    theirs = SUBMITTED.update().where(SUBMITTED.c.id.in_(notebooks_of(unit, student)))
    database.execute(theirs.values(flagged=False))


def _clear_marks(database: Connection, unit: str, student: str) -> None:
    waiting = GRADES.c.needs_manual_grade | GRADES.c.manual_score.is_(None)
    grades = GRADES.update().where(GRADES.c.notebook_id.in_(notebooks_of(unit, student)))
    database.execute(grades.values(auto_score=None, needs_manual_grade=waiting))
