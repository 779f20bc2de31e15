"""Making the hand-outs."""

from collections.abc import Iterator

from grader.course.course import Course
from grader.progress import with_progress
from grader.run.fork_server import ForkServer


def release(course: Course, units: list[str]) -> Iterator[str]:
    # Only the course's own solutions run here, so a machine with no sandbox can release.
    with course.locked(), ForkServer(course, "if available") as fork_server:
        from grader.release.publish import publish

        handouts = [
            publish(course, unit, fork_server)
            for unit in with_progress(units, len(units), "Releasing")
        ]
    for handout in handouts:
        yield f"Released {handout.stem}: give students {handout.relative_to(course.root)}"
