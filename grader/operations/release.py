"""Making the hand-outs."""

from collections.abc import Iterator

from grader.course.course import Course
from grader.course.privacy import protect_installed_answers
from grader.gradebook.pending import StoredResults
from grader.progress import with_progress
from grader.run.workers import open_launcher


def release(course: Course, units: list[str]) -> Iterator[str]:
    yield from protect_installed_answers()
    said = []
    # Only the course's own solutions run here, so a machine with no sandbox can release.
    with course.locked(), open_launcher(course, "if available") as launcher:
        from grader.grading.notebook import Grader
        from grader.grading.proof import prove
        from grader.notebooks.master import load_masters
        from grader.operations.numbers import refuse_new_numbers
        from grader.operations.stale import rename_stale_exports
        from grader.release.exchange import update_exchange
        from grader.release.prerequisites import unmet_needs
        from grader.release.publish import publish

        for unit in with_progress(units, len(units), "Releasing"):
            refuse_new_numbers(course, unit, StoredResults(course, unit))
            prove(course, unit, Grader(course, unit, launcher))
            handout = publish(course, unit).relative_to(course.root)
            said.append(f"Released {unit}: give students {handout}")
            said += [f"  {line}" for line in unmet_needs(course, unit)]
            said += [
                f"  The parts of {cell.grade_id} add up to {cell.scaled_from:g}, so they were "
                f"scaled to the cell's {cell.points:g} points."
                for master in load_masters(course, unit)
                for cell in master.marked
                if cell.scaled_from
            ]
            if update_exchange(course, unit):
                said.append("  The exchange has it too. Students who fetched it keep their copy.")
    yield from said
    yield from rename_stale_exports(course)
