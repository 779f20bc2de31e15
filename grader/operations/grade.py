"""Grading what is new or changed: workers grade, and one writer records."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from grader.course.course import Course
from grader.course.files import fingerprint
from grader.course.layout import SUBMITTED
from grader.course.receipt import receipt_in, time_of
from grader.errors import CourseFault, WorkbookError
from grader.gradebook.pending import StoredResults, clashes, enrolled
from grader.progress import with_progress
from grader.report.grading import GradingSummary
from grader.results import SubmissionResult
from grader.run.launcher import Confinement, Launcher
from grader.run.preload import slow_imports
from grader.run.workers import open_launcher

if TYPE_CHECKING:
    from grader.gradebook.writer import Change

AFTER_ANSWERS = "it was handed in after the student had been given worked answers"
AFTER_SOLUTIONS = "it was handed in after classmates had been given the solutions"


def cores() -> int:
    return len(getattr(os, "sched_getaffinity", lambda _: range(os.cpu_count() or 1))(0))


def grade(
    course: Course,
    units: list[str],
    only: str | None = None,
    jobs: int | None = None,
    force: bool = False,
    apply: bool = False,
    confinement: Confinement = "required",
) -> Iterator[str]:
    """`apply` makes the changes to returned marks that an earlier run has shown."""
    jobs = jobs or cores()
    named = {s for unit in units for s in course.submitters(unit)} | ({only} if only else set())
    at_fault: list[str] = []
    launcher = None
    with course.locked(), ExitStack() as stack:
        if named - enrolled(course):
            # Someone is new, so the launcher can start while the gradebook's libraries load.
            launcher = stack.enter_context(open_launcher(course, confinement))
            only, moved = _find_students(course, only)
            yield from moved
        classes = {u: [s for s in course.submitters(u) if only in (None, s)] for u in units}
        if not any(classes.values()):
            whose = f" from {only}" if only else ""
            raise WorkbookError(
                f"There is no work{whose} in submitted/. Run `workbook collect` first."
            )
        for unit, students in filter(lambda pair: pair[1], classes.items()):
            refused = clashes(course, course.submitters(unit))
            stored = StoredResults(course, unit, only)
            shown = {
                s for s, r in stored.by_student.items() if r.proposed_by == str(stored.version)
            }
            agreed = shown if apply else set()
            sound = [student for student in students if student not in refused]
            queue = [s for s in sound if force or s in agreed or stored.needs_grading(s)]
            summary = GradingSummary(unit, unchanged=len(sound) - len(queue))
            if queue:
                launcher = launcher or stack.enter_context(open_launcher(course, confinement))
                launcher.warm(slow_imports(course, unit))
                graded = _grade_class(course, unit, queue, stored, agreed, launcher, jobs)
                for result, change in with_progress(graded, len(queue), unit):
                    summary.add(result, change)
                    at_fault += [unit] if result.course_at_fault else []
            for student in sorted(shown.intersection(sound).difference(queue)):
                summary.hold(student, stored.by_student[student].proposal)
            yield from summary.lines()
            yield from (f"  {s} was not graded: {refused[s]}." for s in students if s in refused)
        if launcher:
            from grader.operations.stale import rename_stale_exports

            yield from rename_stale_exports(course)
    if at_fault:
        raise CourseFault(at_fault[0], "a test raised an error, so that question has no mark")


def grade_arrivals(
    course: Course, unit: str, students: list[str], launcher: Launcher, jobs: int
) -> Iterator[str]:
    """Grade these enrolled students without reading the class. The caller holds the lock."""
    stored, summary = StoredResults.among(course, unit, students), GradingSummary(unit, 0)
    for result, change in _grade_class(course, unit, students, stored, set(), launcher, jobs):
        summary.add(result, change)
    yield from summary.lines()


def _find_students(course: Course, only: str | None) -> tuple[str | None, list[str]]:
    """Give the roster's spelling to folders in submitted/, and to the id that was typed."""
    from grader.gradebook.database import editing
    from grader.gradebook.folders import adopt_folders
    from grader.gradebook.people import People

    with editing(course) as database:
        moved = list(adopt_folders(course, database))
        return only and People(course, database).one(only), moved


def _grade_class(
    course: Course,
    unit: str,
    students: list[str],
    stored: StoredResults,
    agreed: set[str],
    launcher: Launcher,
    jobs: int,
) -> Iterator[tuple[SubmissionResult, "Change"]]:
    from grader.gradebook.database import connect
    from grader.gradebook.exports import returned
    from grader.gradebook.given import follows_answers, given_in, solutions_given
    from grader.gradebook.groups import Groups
    from grader.gradebook.people import People
    from grader.gradebook.writer import Writer
    from grader.grading.notebook import Grader
    from grader.grading.pool import in_parallel
    from grader.grading.submission import Job, grade_folder
    from grader.operations.numbers import refuse_new_numbers

    def protected(student: str) -> SubmissionResult | None:
        """The result that a new engine may not change until the instructor has seen how."""
        old = stored.by_student.get(student)
        if not old or old.engine == stored.version.engine or student in agreed:
            return None
        unfinished = old.missing_modules or old.environment_faults or old.course_at_fault
        shown = any(each.mark is not None for each in given.get(student, ()))
        # After an upgrade it is not known what was returned, so every mark is taken to be.
        was_given = not old.engine or shown or exported.keys() & groups.members(student)
        return old if was_given and not unfinished and stored.has_same_work(student) else None

    def aliases(student: str) -> frozenset[str]:
        receipt = receipt_in(course.folder(SUBMITTED, student, unit))
        members = [*groups.members(student), *(receipt.partners if receipt else ())]
        return frozenset().union(*map(people.aliases, members))

    def flags(student: str) -> list[str]:
        folder = course.folder(SUBMITTED, student, unit)
        if student in given and follows_answers(given[student], fingerprint([folder]), folder):
            return [AFTER_ANSWERS]
        if solutions_out and stored.has_same_work(student):
            return [each for each in stored.by_student[student].problems if each == AFTER_SOLUTIONS]
        is_later = solutions_out and (time_of(folder) or datetime.max) > solutions_out
        return [AFTER_SOLUTIONS] if is_later else []

    refuse_new_numbers(course, unit, stored)
    grader = Grader.of(course, unit, launcher)
    work = partial(grade_folder, course, unit, grader, stored.version)
    with connect(course) as database:
        only = students[0] if len(students) == 1 else None
        given, exported = given_in(database, unit, only), returned(database, unit)
        solutions_out = solutions_given(database, unit)
        people, groups = People.of(course, database), Groups(database, unit)
        writer = Writer(database, unit, grader.masters, stored.points)
        queue = [Job(s, aliases(s), protected(s), flags(s)) for s in students]
        for results in in_parallel(work, queue, min(jobs, len(queue))):
            yield from zip(results, writer.record(results))
