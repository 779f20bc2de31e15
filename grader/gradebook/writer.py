"""Recording a student's result in one transaction, keeping what markers have entered."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

import msgspec
from sqlalchemy import Connection, bindparam, select
from sqlalchemy.dialects.sqlite import insert

from grader.errors import WorkbookError
from grader.gradebook.database import schedule_of
from grader.gradebook.tables import (
    ALIASES,
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    POINTS,
    RESULTS,
    STUDENTS,
    SUBMISSIONS,
    SUBMITTED,
    TYPED,
    notebooks_of,
    upsert,
)
from grader.notebooks.master import Master
from grader.results import QuestionResult, SubmissionResult

ENROL = insert(STUDENTS).on_conflict_do_nothing()
SAVE_SUBMISSION = upsert(SUBMISSIONS, ["assignment_id", "student_id"], ["timestamp"]).returning(
    SUBMISSIONS.c.id
)
SAVE_NOTEBOOK = upsert(SUBMITTED, ["notebook_id", "assignment_id"], ["notebook_id"]).returning(
    SUBMITTED.c.id
)
SAVE_GRADES = upsert(GRADES, ["cell_id", "notebook_id"], ["auto_score", "needs_manual_grade"])
SAVE_COMMENTS = upsert(COMMENTS, ["cell_id", "notebook_id"], ["auto_comment"])
SAVE_RESULT = upsert(RESULTS, ["unit", "student"], ["work", "course", "readable", "result"])
STORED_RESULT = select(RESULTS.c.result).where(
    RESULTS.c.unit == bindparam("unit"), RESULTS.c.student == bindparam("student")
)
STORED_GRADES = select(GRADES).where(GRADES.c.notebook_id == bindparam("notebook"))


@dataclass(frozen=True)
class Change:
    """A student's automatic total before and after; None where there was or is no mark."""

    before: float | None
    after: float | None
    # Those whose automatic mark moved, and those whose hand mark is for an answer since changed.
    questions: list[str]
    reopened: list[str]


class Writer:
    def __init__(self, database: Connection, unit: str, masters: list[Master]) -> None:
        self._database = database
        rows = database.execute(
            select(
                NOTEBOOKS,
                CELLS.c.name.label("cell"),
                CELLS.c.id.label("cell_id"),
                CELLS.c.type,
                POINTS.c.max_score,
            )
            .select_from(ASSIGNMENTS.join(NOTEBOOKS).outerjoin(CELLS).outerjoin(POINTS))
            .where(ASSIGNMENTS.c.name == unit)
        ).all()
        released = {
            (r.name, r.cell): r.max_score for r in rows if r.type in ("GradeCell", "TaskCell")
        }
        planned = {(m.name, cell.grade_id): cell.points for m in masters for cell in m.marked}
        if (
            not rows
            or released.keys() != planned.keys()
            or any(points not in (None, planned[key]) for key, points in released.items())
        ):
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
        self._enrolled = {row.id: row for row in database.execute(select(STUDENTS))}
        self._aliases = defaultdict(list)
        for alias in database.execute(select(ALIASES).where(ALIASES.c.kind == TYPED)):
            self._aliases[alias.student].append(alias.value)
        self._schedule = schedule_of(database, unit)

    def aliases(self, student: str) -> frozenset[str]:
        row = self._enrolled.get(student)
        known = [row.lms_user_id, row.email, (row.email or "").partition("@")[0]] if row else []
        return frozenset(filter(None, [student, *known, *self._aliases[student]]))

    def record(self, result: SubmissionResult) -> Change:
        run = self._database.execute
        # The first write takes the lock, so no marker can save between our reads and our writes.
        run(ENROL, {"id": result.student})
        stored = run(STORED_RESULT, {"unit": result.unit, "student": result.student}).scalar()
        before = msgspec.json.decode(stored, type=SubmissionResult) if stored else None
        self._reopened: list[str] = []
        if result.unreadable:
            _clear_marks(self._database, result.unit, result.student)
            # What the hand marks were about, in case the same answers come back.
            for name, marks in before.marks.items() if before else ():
                result.marks[name] = {
                    key: QuestionResult(None, answer=m.answer) for key, m in marks.items()
                }
        else:
            self._save_marks(result, before)
            self._schedule.charge(result.student)
        row = {"unit": result.unit, "student": result.student, "work": result.work}
        row["course"] = "" if result.course_at_fault else result.course
        run(
            SAVE_RESULT,
            {
                **row,
                "readable": not result.unreadable,
                "result": msgspec.json.encode(result).decode(),
            },
        )
        self._database.commit()
        old, new = _automatic(before), _automatic(result)
        moved = [key[1] for key in {**old, **new} if old.get(key, 0) != new.get(key, 0)]
        totals = (round(sum(marks.values()), 6) if marks else None for marks in (old, new))
        return Change(next(totals), next(totals), moved, self._reopened)

    def _save_marks(self, result: SubmissionResult, before: SubmissionResult | None) -> None:
        run = self._database.execute
        timestamp = datetime.fromisoformat(result.timestamp) if result.timestamp else None
        submission = {"assignment_id": self._assignment, "student_id": result.student}
        submission_id = run(SAVE_SUBMISSION, {**submission, "timestamp": timestamp}).scalar_one()
        for name, marks in result.marks.items():
            keys = {"notebook_id": self._notebooks[name], "assignment_id": submission_id}
            notebook = run(SAVE_NOTEBOOK, keys).scalar_one()
            # A flag that a marker has raised or lowered stays so until there is something new.
            same = before and (before.work, before.problems) == (result.work, result.problems)
            if not same and (result.problems or (before and before.problems)):
                flag = SUBMITTED.update().where(SUBMITTED.c.id == notebook)
                run(flag.values(flagged=bool(result.problems)))
            stored = {row.cell_id: row for row in run(STORED_GRADES, {"notebook": notebook})}
            earlier = before.marks.get(name, {}) if before else {}
            grades = []
            for grade_id, mark in marks.items():
                cell = self._graded[name, grade_id]
                waits = mark.score is None
                if cell in stored and stored[cell].manual_score is not None:
                    changed = earlier.get(grade_id, mark).answer != mark.answer
                    waits = stored[cell].needs_manual_grade or changed
                    self._reopened += [grade_id] if changed else []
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


def withdraw(database: Connection, unit: str, student: str) -> None:
    """Take back a student's automatic marks when nbgrader has discarded their graded notebook."""
    _clear_marks(database, unit, student)
    theirs = RESULTS.update().where(RESULTS.c.unit == unit, RESULTS.c.student == student)
    database.execute(theirs.values(work=""))
    database.commit()


def clear_flag(database: Connection, unit: str, student: str) -> None:
    theirs = SUBMITTED.update().where(SUBMITTED.c.id.in_(notebooks_of(unit, student)))
    database.execute(theirs.values(flagged=False))


def _clear_marks(database: Connection, unit: str, student: str) -> None:
    waiting = GRADES.c.needs_manual_grade | GRADES.c.manual_score.is_(None)
    grades = GRADES.update().where(GRADES.c.notebook_id.in_(notebooks_of(unit, student)))
    database.execute(grades.values(auto_score=None, needs_manual_grade=waiting))


def _automatic(result: SubmissionResult | None) -> dict[tuple[str, str], float]:
    notebooks = result.marks.items() if result and not result.unreadable else ()
    return {
        (name, key): mark.score or 0 for name, marks in notebooks for key, mark in marks.items()
    }
