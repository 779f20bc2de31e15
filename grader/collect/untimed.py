"""Work from a plain folder may have no time. It is on time if it was collected in time."""

from collections.abc import Iterator

from grader.course.course import Course
from grader.course.layout import SUBMITTED
from grader.course.receipt import receipt_in, time_of
from grader.gradebook.schedule import Schedule
from grader.wording import counted

MAY_BE_LATE = "it has no time and was collected after the deadline, so it may be late"


def check_untimed(course: Course, schedule: Schedule, students: list[str]) -> Iterator[str]:
    """Hold back, or release, these students' work by their deadlines as they are now."""
    held = 0
    for student in students:
        folder = course.folder(SUBMITTED, student, schedule.unit)
        receipt = receipt_in(folder)
        if not receipt or receipt.doubt not in ("", MAY_BE_LATE) or time_of(folder):
            continue
        may_be_late = schedule.policy.days_late(receipt.collected, schedule.deadline(student))
        held += bool(may_be_late)
        if receipt.doubt != (doubt := MAY_BE_LATE if may_be_late else ""):
            receipt.doubt = doubt
            receipt.save(folder)
    if held and schedule.policy.percent_per_day:
        yield (
            f"  No time is known for {counted(held, 'student')}, and the deadline had passed. If "
            "the work came in time, collect it again with --on-time; if not, use `workbook accept "
            "--handed-in`."
        )
