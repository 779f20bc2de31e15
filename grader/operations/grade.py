"""Grading what is new or changed: workers grade, and one writer records."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from grader.course.course import Course
from grader.errors import CourseFault, WorkbookError
from grader.gradebook.pending import clashes, course_version, pending
from grader.progress import with_progress
from grader.results import SubmissionResult
from grader.run.fork_server import Confinement, ForkServer
from grader.run.preload import slow_imports
from grader.wording import counted

if TYPE_CHECKING:
    from grader.gradebook.writer import Change


def grade(
    course: Course,
    units: list[str],
    only: str | None = None,
    jobs: int | None = None,
    force: bool = False,
    confinement: Confinement = "required",
) -> Iterator[str]:
    jobs = jobs or len(getattr(os, "sched_getaffinity", lambda _: range(os.cpu_count() or 1))(0))
    classes = {unit: [s for s in course.submitters(unit) if only in (None, s)] for unit in units}
    if not any(classes.values()):
        whose = f" from {only}" if only else ""
        raise WorkbookError(f"There is no work{whose} in submitted/. Run `workbook collect` first.")
    at_fault: list[str] = []
    fork_server = None
    with course.locked(), ExitStack() as stack:
        for unit, students in filter(lambda pair: pair[1], classes.items()):
            refused = clashes(course, course.submitters(unit))
            version = course_version(course, unit)
            sound = [student for student in students if student not in refused]
            queue = sound if force else pending(course, unit, sound, version)
            remarks: list[str] = []
            absent: Counter[str] = Counter()
            if queue:
                fork_server = fork_server or stack.enter_context(ForkServer(course, confinement))
                fork_server.warm(slow_imports(course, unit))
                graded = _grade_class(course, unit, queue, version, fork_server, jobs)
                for result, change in with_progress(graded, len(queue), unit):
                    remarks += _remarks(result, change)
                    absent.update(result.absent)
                    at_fault += [unit] if result.course_at_fault else []
            yield f"{unit}: {len(queue)} graded, {len(sound) - len(queue)} unchanged."
            remarks += [
                f"The answer cell {cell} is not in {counted(count, 'notebook')}, so it was "
                "marked as blank there. Was it added after they had the hand-out?"
                for cell, count in absent.items()
            ]
            remarks += [f"{s} was not graded: {refused[s]}." for s in students if s in refused]
            for remark in remarks:
                yield f"  {remark}"
    if at_fault:
        raise CourseFault(at_fault[0], "a test raised an error, so that question has no mark")


def _remarks(result: SubmissionResult, change: "Change") -> list[str]:
    remarks = []
    if result.unreadable:
        remarks.append(f"{result.student} is unreadable: {result.unreadable}.")
    if result.problems:
        remarks.append(f"{result.student} needs a person: {'; '.join(result.problems)}.")
    if change.questions and change.before is not None and change.after is not None:
        moved = f"{change.before:g} to {change.after:g} ({', '.join(change.questions)})"
        remarks.append(f"{result.student}'s automatic marks changed from {moved}.")
    if change.reopened:
        remarks.append(
            f"{result.student} changed {', '.join(change.reopened)}, so it goes back to the marker."
        )
    return remarks


def _grade_class(
    course: Course,
    unit: str,
    students: Sequence[str],
    version: str,
    fork_server: ForkServer,
    jobs: int,
) -> Iterator[tuple[SubmissionResult, "Change"]]:
    """Grade and record each student in turn. The caller holds the course's lock."""
    from grader.gradebook.database import connect
    from grader.gradebook.writer import Writer
    from grader.grading.notebook import Grader
    from grader.grading.pool import in_parallel
    from grader.grading.submission import Job, grade_folder
    from grader.notebooks.master import load_masters

    work = partial(grade_folder, course, unit, Grader(course, unit, fork_server), version)
    with connect(course) as database:
        writer = Writer(database, unit, load_masters(course, unit))
        queue = [Job(student, writer.aliases(student)) for student in students]
        for result in in_parallel(work, queue, min(jobs, len(queue))):
            yield result, writer.record(result)
