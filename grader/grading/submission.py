"""Grading one student's folder, and writing their folder in autograded/."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from grader.course.course import Course
from grader.course.files import atomic_write, digest, files_in, fingerprint
from grader.course.layout import AUTOGRADED, EXCHANGE_FILES, SUBMITTED, TERM_FILE, TIMESTAMP_FILE
from grader.course.receipt import time_of
from grader.course.versions import Version
from grader.grading.autograded import graded_notebook
from grader.grading.basis import note_basis, own_text
from grader.grading.notebook import Grader
from grader.notebooks.master import Master
from grader.notebooks.numbers import changed_numbers
from grader.repair.choosing import choose, read_notebooks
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
    # Their result from another engine, if they have been given its mark.
    returned: SubmissionResult | None = None
    # Reasons for a person to look that the submission itself does not show.
    flags: Sequence[str] = ()


def grade_folder(
    course: Course, unit: str, grader: Grader, version: Version, job: Job
) -> SubmissionResult:
    """Grade what a student handed in. It touches no database, so any process may call it."""
    folder = course.folder(SUBMITTED, job.student, unit)
    result = SubmissionResult(
        job.student, unit, fingerprint([folder]), version.content, version.engine
    )
    result.problems += job.flags
    _read_timestamp(folder, result)
    notebooks = grade_files(
        list(files_in(folder)),
        folder,
        grader,
        result,
        job.aliases,
        (course.root / TERM_FILE).exists(),
    )
    if job.returned and (proposal := _proposal(result, job.returned)):
        result.proposal, result.proposed_by = proposal, str(version)
        return result
    destination = course.folder(AUTOGRADED, job.student, unit)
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
    has_term: bool,
) -> dict[str, Any]:
    """Fill in `result` and return the graded notebooks. With no aliases, any typed id will do."""
    try:
        submitted = read_notebooks(paths)
    except Unreadable as problem:
        result.unreadable = str(problem)
        return {}
    # Where a unit has several notebooks, one may run another.
    others = {f"{master.name}.ipynb" for master in grader.masters if len(grader.masters) > 1}
    skipped = {path for path in submitted.notebooks if path.name not in others}
    helpers = _helper_files(paths, folder, skipped, grader.limits.files_mb * 2**20)
    notebooks, absent = {}, []
    for master in grader.masters:
        try:
            rebuilt = choose(master, submitted)
        except Unreadable as problem:
            absent.append(str(problem))
            result.problems.append(f"there is no readable {master.name} notebook")
            result.marks[master.name] = {
                cell.grade_id: QuestionResult(0, points=cell.points) for cell in master.marked
            }
            continue
        graded = grader.grade(master, rebuilt.slots, helpers)
        problems = [*_id_problems(graded.typed_id, aliases), *rebuilt.doubts, *graded.problems]
        problems += _hand_out_problems(master, rebuilt.numbers, has_term)
        result.numbers[master.name] = master.numbers
        result.typed_id = graded.typed_id or result.typed_id
        result.marks[master.name] = graded.marks
        result.unanswered[master.name] = [
            slot.planned.grade_id
            for slot in rebuilt.slots
            if slot.planned and slot.planned.is_answer and not slot.attempted
        ]
        note_basis(master, graded)
        result.text = digest(result.text, own_text(graded.slots))
        result.repairs += rebuilt.repairs + graded.notes
        result.problems += problems
        result.missing_modules += graded.missing_modules
        result.environment_faults += graded.environment_faults
        result.course_at_fault |= graded.course_at_fault
        remarks = [f"Needs a person: {each}." for each in problems] + rebuilt.repairs + graded.notes
        notebooks[master.name] = graded_notebook(master, graded, remarks)
    if not notebooks:
        result.unreadable, result.marks, result.problems = absent[0], {}, []
    return notebooks


def _proposal(result: SubmissionResult, returned: SubmissionResult) -> str:
    """How this result differs from one that the student has been given, if it does."""
    new_problems = [] if returned.problems else result.problems
    waits = f"to wait for a person, as {'; '.join(new_problems)}" if new_problems else ""
    return " and ".join(filter(None, [result.change_from(returned), waits]))


def _hand_out_problems(master: Master, theirs: dict[str, Any], has_term: bool) -> list[str]:
    """Hand-outs from the first release have no stamp, and only a first term has their numbers."""
    if changed_numbers(theirs, master.numbers):
        return ["its hand-out is another term's, or gave other personal numbers"]
    if has_term and master.numbers and not theirs:
        return ["nothing shows that its hand-out is this term's"]
    return []


def _id_problems(typed: str | None, aliases: frozenset[str] | None) -> list[str]:
    if typed == "":
        return ["the student id in the notebook is blank"]
    if typed is None or aliases is None or typed in map(normal_id, aliases):
        return []
    return [f"the notebook has the student id “{typed[:60]}”, which is not the submitter's"]


def _helper_files(
    paths: list[Path], folder: Path, skipped: set[Path], room: int
) -> dict[str, bytes]:
    """The student's own modules and data, for as long as they fit in the scratch folder."""
    helpers: dict[str, bytes] = {}
    for path in paths:
        is_ours = path in skipped or path.name in (*EXCHANGE_FILES, CHECKS_FILE)
        if not is_ours and len(helpers) < MAX_HELPER_FILES and _is_small_file(path, room):
            content = helpers[path.relative_to(folder).as_posix()] = path.read_bytes()
            room -= len(content)
    return helpers


def _read_timestamp(folder: Path, result: SubmissionResult) -> None:
    if _is_small_file(path := folder / TIMESTAMP_FILE) and path.read_bytes().strip():
        if time := time_of(folder):
            result.timestamp = time.isoformat()
        else:
            result.problems.append(f"{TIMESTAMP_FILE} does not hold a time")


def _is_small_file(path: Path, max_bytes: int = 1_000) -> bool:
    readable = not path.is_symlink() and path.is_file() and os.access(path, os.R_OK)
    return readable and path.stat().st_size <= max_bytes
