"""Making the hand-outs."""

from collections.abc import Iterator

from grader.course.course import Course
from grader.course.privacy import protect_installed_answers
from grader.progress import with_progress
from grader.run.fork_server import ForkServer


def release(course: Course, units: list[str]) -> Iterator[str]:
    yield from protect_installed_answers()
    said = []
    # Only the course's own solutions run here, so a machine with no sandbox can release.
    with course.locked(), ForkServer(course, "if available") as fork_server:
        from grader.grading.notebook import Grader
        from grader.grading.proof import prove
        from grader.operations.stale import rename_stale_exports
        from grader.release.exchange import update_exchange
        from grader.release.publish import publish

        for unit in with_progress(units, len(units), "Releasing"):
            prove(course, unit, Grader(course, unit, fork_server))
            handout = publish(course, unit).relative_to(course.root)
            said.append(f"Released {unit}: give students {handout}")
            if update_exchange(course, unit):
                said.append("  The exchange has it too. Students who fetched it keep their copy.")
    yield from said
    yield from rename_stale_exports(course)
