"""Grading one student's folder, and writing their folder in autograded/."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from nbgrader.utils import parse_utc

from grader.course.course import Course
from grader.course.files import atomic_write, files_in, fingerprint
from grader.course.layout import EXCHANGE_FILES, TIMESTAMP_FILE
from grader.grading.autograded import graded_notebook
from grader.grading.notebook import Grader
from grader.repair.choosing import SubmittedNotebooks, choose, read_notebooks
from grader.repair.reading import Unreadable
from grader.results import QuestionResult, SubmissionResult
from lessonkit.checks import CHECKS_FILE
from lessonkit.personal import normal_id

MAX_HELPER_FILES = 200


@dataclass(frozen=True)
class Job:
    student: str
    # Every id that this student may rightly type, such as their user name or email address.
    aliases: frozenset[str]


def grade_folder(
    course: Course, unit: str, grader: Grader, version: str, job: Job
) -> SubmissionResult:
    """Grade what a student handed in. It touches no database, so any process may call it."""
    folder = course.folder("submitted", job.student, unit)
    result = SubmissionResult(job.student, unit, fingerprint([folder]), version)
    _read_timestamp(folder / TIMESTAMP_FILE, result)
    notebooks = grade_files(list(files_in(folder)), folder, grader, result, job.aliases)
    destination = course.folder("autograded", job.student, unit)
    if result.unreadable:
        shutil.rmtree(destination, ignore_errors=True)
        return result
    for name, notebook in notebooks.items():
        atomic_write(destination / f"{name}.ipynb", msgspec.json.encode(notebook))
    for name in EXCHANGE_FILES:
        if _is_small_file(folder / name):
            atomic_write(destination / name, (folder / name).read_bytes())
        else:
            (destination / name).unlink(missing_ok=True)
    return result


def grade_files(
    paths: list[Path],
    folder: Path,
    grader: Grader,
    result: SubmissionResult,
    aliases: frozenset[str] | None,
) -> dict[str, Any]:
    """Fill in `result` and return the graded notebooks. With no aliases, any typed id will do."""
    try:
        submitted = read_notebooks(paths)
    except Unreadable as problem:
        result.unreadable = str(problem)
        return {}
    helpers = _helper_files(paths, folder, submitted, grader.limits.files_mb * 2**20)
    notebooks, absent = {}, []
    for master in grader.masters:
        try:
            rebuilt = choose(master, submitted)
        except Unreadable as problem:
            absent.append(str(problem))
            result.problems.append(f"there is no readable {master.name} notebook")
            result.marks[master.name] = {cell.grade_id: QuestionResult(0) for cell in master.marked}
            continue
        graded = grader.grade(master, rebuilt.slots, helpers)
        problems = [*_id_problems(graded.typed_id, aliases), *rebuilt.doubts, *graded.problems]
        result.typed_id = graded.typed_id or result.typed_id
        result.marks[master.name] = graded.marks
        result.unanswered[master.name] = [
            slot.planned.grade_id
            for slot in rebuilt.slots
            if slot.planned and slot.planned.is_answer and not slot.attempted
        ]
        result.absent += rebuilt.absent
        result.repairs += rebuilt.repairs + graded.notes
        result.problems += problems
        result.course_at_fault |= graded.course_at_fault
        remarks = [f"Needs a person: {each}." for each in problems] + rebuilt.repairs + graded.notes
        notebooks[master.name] = graded_notebook(master, graded, remarks)
    if not notebooks:
        result.unreadable, result.marks, result.problems = absent[0], {}, []
    return notebooks


def _id_problems(typed: str | None, aliases: frozenset[str] | None) -> list[str]:
    if typed == "":
        return ["the student id in the notebook is blank"]
    if typed is None or aliases is None or typed in map(normal_id, aliases):
        return []
    return [f"the notebook has the student id “{typed[:60]}”, which is not the submitter's"]


def _helper_files(
    paths: list[Path], folder: Path, submitted: SubmittedNotebooks, room: int
) -> dict[str, bytes]:
    """The student's own modules and data, for as long as they fit in the scratch folder."""
    helpers: dict[str, bytes] = {}
    for path in paths:
        is_ours = path in submitted.notebooks or path.name in (*EXCHANGE_FILES, CHECKS_FILE)
        if not is_ours and len(helpers) < MAX_HELPER_FILES and _is_small_file(path, room):
            content = helpers[str(path.relative_to(folder))] = path.read_bytes()
            room -= len(content)
    return helpers


def _read_timestamp(path: Path, result: SubmissionResult) -> None:
    if _is_small_file(path) and (text := path.read_text(errors="replace").strip()):
        try:
            result.timestamp = parse_utc(text).isoformat()
        except (ValueError, OverflowError, TypeError):
            result.problems.append(f"{TIMESTAMP_FILE} does not hold a time")


def _is_small_file(path: Path, max_bytes: int = 1_000) -> bool:
    readable = not path.is_symlink() and path.is_file() and os.access(path, os.R_OK)
    return readable and path.stat().st_size <= max_bytes
