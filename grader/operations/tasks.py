"""Commands that the desk runs in a child process, and records in its history."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from grader.collect.journal import CHANGES_FILE
from grader.course import layout
from grader.course.course import Course
from grader.course.receipt import time_of
from grader.errors import WorkbookError
from grader.gradebook.database import schedule_of, writing
from grader.gradebook.history import Edit, HistoryEntry, Setting, SettingEdit, record, set_undone
from grader.gradebook.tables import SUBMITTED, QuestionKey, notebooks_of
from grader.operations.describe import PYTHON


@dataclass
class Task:
    unit: str
    summary: str
    # The arguments of each `workbook` command. The first makes the change, and any other grades.
    commands: list[list[str]]
    # What it changes and for whom, by which it can be undone.
    setting: Setting | None = None
    student: str = ""
    clears_flags: bool = False
    undoes: HistoryEntry | None = None


def run_task(course: Course, database: Connection, marker: str, task: Task) -> tuple[bool, str]:
    """Whether it worked, and what it printed. The commands wait for the course's lock."""
    before = _value(course, database, task)
    if task.undoes and task.undoes.edit.setting and task.undoes.edit.setting.after != before:
        raise WorkbookError("It has been changed again since, so nothing was undone.")
    worked, said = _run(course, task.commands[0])
    if not worked:
        return False, said
    edit, after = Edit(unflagged=task.student * task.clears_flags), _value(course, database, task)
    # A time of handing in cannot be removed, nor an undone collection brought back.
    is_one_way = (task.setting == "time" and not before) or task.undoes
    if task.setting and before != after and not is_one_way:
        edit = Edit(setting=SettingEdit(task.setting, task.student, before, after))
    with writing(database):
        record(database, QuestionKey(task.unit, "", ""), marker, task.summary, edit)
        if task.undoes:
            set_undone(database, task.undoes.id)
    for command in task.commands[1:]:
        worked, more = _run(course, command)
        said += more
    return worked, said


def grade(unit: str, apply: bool = False) -> Task:
    return Task(unit, "Graded", [["grade", *["--apply"] * apply, "--", unit]])


def feedback(unit: str) -> Task:
    return Task(unit, "Wrote the feedback", [["feedback", "--", unit]])


def export(unit: str, to: str) -> Task:
    """The plain file has the whole term, and an LMS's has one unit."""
    units = [] if to == "csv" else [unit]
    return Task(unit, "Exported the marks", [["export", f"--to={to}", "--", *units]])


def clear_flags(unit: str, student: str) -> Task:
    commands = [["accept", "--", unit, student]]
    return Task(unit, f"Cleared {student}'s flags", commands, student=student, clears_flags=True)


def keep_reworded(unit: str) -> Task:
    commands = [["accept", "--hand-marks", "--", unit]]
    return Task(unit, "Kept the hand marks on reworded questions", commands)


def set_time(unit: str, student: str, when: str) -> Task:
    if not when:
        raise WorkbookError("Give the date and time at which the work was handed in.")
    commands = [["accept", f"--handed-in={when}", "--", unit, student], *grade(unit).commands]
    return Task(unit, f"Recorded that {student} handed in at {when}", commands, "time", student)


def file_work(unit: str, student: str, source: Path) -> Task:
    if not student:
        raise WorkbookError("Give the id of the student whose work this is.")
    commands = [["collect", f"--student={student}", "--", unit, str(source)], *grade(unit).commands]
    return Task(unit, f"Filed {source.name} as {student}'s", commands, "collection")


def set_due(unit: str, when: str) -> Task:
    summary = f"Set the due date to {when}" if when else "Removed the due date"
    return Task(unit, summary, [_dated("due", [unit], when)], "due")


def extend(unit: str, student: str, until: str) -> Task:
    summary = f"Gave {student} until {until}" if until else f"Took back {student}'s extension"
    return Task(unit, summary, [_dated("extend", [unit, student], until)], "extension", student)


def undoing(entry: HistoryEntry) -> Task:
    unit, edit = entry.question.unit, entry.edit.setting
    assert edit
    match edit.setting:
        case "due":
            commands = set_due(unit, edit.before).commands
        case "extension":
            commands = extend(unit, edit.student, edit.before).commands
        case "time":
            commands = set_time(unit, edit.student, edit.before).commands
        case "collection":
            commands = [["collect", "--undo", "--", unit], *grade(unit).commands]
    return Task(
        unit, f"Undid change {entry.id}", commands, edit.setting, edit.student, undoes=entry
    )


def flag_again(database: Connection, marker: str, entry: HistoryEntry) -> int:
    student = entry.edit.unflagged
    theirs = SUBMITTED.c.id.in_(notebooks_of(entry.question.unit, student))
    with writing(database):
        database.execute(SUBMITTED.update().where(theirs).values(flagged=True))
        set_undone(database, entry.id)
        return record(database, entry.question, marker, f"Flagged {student} again", Edit())


def _run(course: Course, command: list[str]) -> tuple[bool, str]:
    ran = subprocess.run(
        [*PYTHON, "grader", *command],
        cwd=course.root,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    return not ran.returncode, ran.stdout.decode(errors="replace")


def _value(course: Course, database: Connection, task: Task) -> str:
    """What the task's setting now is, as a command would take it."""
    schedule, time = schedule_of(database, task.unit), None
    match task.setting:
        case "collection":
            logs = (course.root / layout.COLLECTIONS / task.unit).glob(f"*/{CHANGES_FILE}")
            return max((log.parent.name for log in logs), default="")
        case "due":
            time = schedule.due
        case "extension":
            schedule.read(task.student)
            time = schedule.deadline(task.student) if task.student in schedule.extended else None
        case "time":
            time = time_of(course.folder(layout.SUBMITTED, task.student, task.unit))
    return f"{time:%Y-%m-%d %H:%M:%S} +00:00" if time else ""


def _dated(name: str, arguments: list[str], when: str) -> list[str]:
    return [name, "--", *arguments, when] if when else [name, "--clear", "--", *arguments]
