"""Commands that the desk runs in a child process, and records in its history."""

import subprocess
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection

from grader.course import layout
from grader.course.course import Course
from grader.course.receipt import time_of
from grader.errors import WorkbookError
from grader.gradebook.database import schedule_of
from grader.gradebook.history import Edit, HistoryEntry, record, set_undone
from grader.gradebook.marking_tables import QuestionKey, writing
from grader.gradebook.tables import SUBMITTED, notebooks_of
from grader.operations.describe import PYTHON

Command = list[str]


@dataclass
class Task:
    unit: str
    summary: str
    # The arguments of each `workbook` command, in turn.
    commands: list[Command]
    undo: Edit = field(default_factory=Edit)
    undoes: int | None = None


def run_task(course: Course, database: Connection, marker: str, task: Task) -> tuple[bool, str]:
    """Whether it worked, and what it printed. The commands wait for the course's lock."""
    said = ""
    for command in task.commands:
        ran = subprocess.run(
            [*PYTHON, "grader", *command],
            cwd=course.root,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        said += ran.stdout.decode(errors="replace")
        if ran.returncode:
            return False, said
        if command is task.commands[0]:
            with writing(database):
                record(database, QuestionKey(task.unit, "", ""), marker, task.summary, task.undo)
                if task.undoes:
                    set_undone(database, task.undoes)
    return True, said


def grade(unit: str, apply: bool = False) -> Task:
    return Task(unit, "Graded", [["grade", *["--apply"] * apply, "--", unit]])


def feedback(unit: str) -> Task:
    return Task(unit, "Wrote the feedback", [["feedback", "--", unit]])


def export(unit: str, to: str) -> Task:
    """The plain file has the whole term, and an LMS's has one unit."""
    return Task(
        unit, "Exported the marks", [["export", f"--to={to}", "--", *[unit] * (to != "csv")]]
    )


def clear_flags(unit: str, student: str) -> Task:
    commands = [["accept", "--", unit, student]]
    return Task(unit, f"Cleared {student}'s flags", commands, Edit(unflagged=student))


def keep_reworded(unit: str) -> Task:
    commands = [["accept", "--hand-marks", "--", unit]]
    return Task(unit, "Kept the hand marks on reworded questions", commands)


def set_time(course: Course, unit: str, student: str, when: str) -> Task:
    def commands(time: str) -> list[Command]:
        return [["accept", f"--handed-in={time}", "--", unit, student], _grade_one(unit, student)]

    if not when:
        raise WorkbookError("Give the date and time at which the work was handed in.")
    before = time_of(course.folder(layout.SUBMITTED, student, unit))
    undo = Edit(inverse=commands(_exact(before)) if before else [])
    return Task(unit, f"Recorded that {student} handed in at {when}", commands(when), undo)


def file_work(unit: str, student: str, source: Path) -> Task:
    """What it replaces is kept in attempts/, from where it can be chosen again."""
    if not student:
        raise WorkbookError("Give the id of the student whose work this is.")
    commands = [["collect", f"--student={student}", "--", unit, str(source)]]
    return Task(unit, f"Filed {source.name} as {student}'s", [*commands, ["grade", "--", unit]])


def set_due(database: Connection, unit: str, when: str) -> Task:
    before = schedule_of(database, unit).due
    undo = Edit(inverse=[_dated("due", [unit], _exact(before) if before else "")])
    summary = f"Set the due date to {when}" if when else "Removed the due date"
    return Task(unit, summary, [_dated("due", [unit], when)], undo)


def extend(database: Connection, unit: str, student: str, until: str) -> Task:
    schedule = schedule_of(database, unit)
    schedule.read(student)
    before = schedule.deadline(student)
    earlier = _exact(before) if before and before != schedule.due else ""
    summary = f"Gave {student} until {until}" if until else f"Took back {student}'s extension"
    undo = Edit(inverse=[_dated("extend", [unit, student], earlier)])
    return Task(unit, summary, [_dated("extend", [unit, student], until)], undo)


def undoing(entry: HistoryEntry) -> Task:
    summary = f"Undid change {entry.id}"
    return Task(entry.question.unit, summary, entry.edit.inverse, undoes=entry.id)


def flag_again(database: Connection, marker: str, entry: HistoryEntry) -> int:
    student = entry.edit.unflagged
    theirs = SUBMITTED.c.id.in_(notebooks_of(entry.question.unit, student))
    with writing(database):
        database.execute(SUBMITTED.update().where(theirs).values(flagged=True))
        set_undone(database, entry.id)
        return record(database, entry.question, marker, f"Flagged {student} again", Edit())


def _grade_one(unit: str, student: str) -> Command:
    return ["grade", f"--student={student}", "--", unit]


def _dated(name: str, arguments: list[str], when: str) -> Command:
    return [name, "--", *arguments, when] if when else [name, "--clear", "--", *arguments]


def _exact(utc: datetime) -> str:
    return f"{utc:%Y-%m-%d %H:%M:%S} +00:00"
