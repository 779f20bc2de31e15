"""All that waits for a person in one unit."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from grader.course import layout
from grader.course.course import Course
from grader.course.receipt import Receipt, receipt_in, time_of
from grader.gradebook.standing import Standing, Status
from grader.report.unit import UnitReport


@dataclass
class StoredAttempt:
    folder: Path
    receipt: Receipt | None
    time: datetime | None


@dataclass
class Flag:
    student: str
    reasons: list[str]
    # It may be late, and nothing says when it came.
    needs_time: bool
    other_attempts: list[StoredAttempt]


class ToDo:
    def __init__(self, course: Course, unit: UnitReport) -> None:
        self.unit, everyone = unit, unit.standings.values()
        self.to_mark = [question for question in unit.questions if question.waiting]
        self.flags = [flag for each in unit.marked if (flag := flag_of(course, each))]
        self.unreadable = [each for each in everyone if each.status is Status.UNREADABLE]
        self.unmatched = attempts_in(course.unmatched(unit.name))
        # Returned marks that a newer grader would change, if it is asked to.
        self.proposals = [each for each in everyone if each.result and each.result.proposal]
        self.ungraded: dict[str, list[str]] = defaultdict(list)
        for each in everyone:
            if each.status is Status.UNGRADED:
                self.ungraded["; ".join(each.reasons)].append(each.student)

    def __bool__(self) -> bool:
        waiting = self.to_mark, self.flags, self.unreadable, self.unmatched, self.ungraded
        return any((*waiting, self.proposals, self.unit.faulty))


def flag_of(course: Course, standing: Standing) -> Flag | None:
    """The reasons that a hand mark does not settle."""
    to_mark = tuple(f"{cell} " for (_, cell), score in standing.scores.items() if score is None)
    reasons = [reason for reason in standing.reasons if not reason.startswith(to_mark)]
    if not reasons or standing.status is not Status.NEEDS_PERSON:
        return None
    receipt = receipt_in(course.folder(layout.SUBMITTED, standing.author, standing.unit))
    needs_time = bool(receipt and receipt.doubt in reasons)
    return Flag(standing.student, reasons, needs_time, other_attempts(course, standing))


def other_attempts(course: Course, standing: Standing) -> list[StoredAttempt]:
    return attempts_in(course.folder(layout.ATTEMPTS, standing.author, standing.unit))


def handed_in(course: Course, standing: Standing) -> datetime | None:
    return time_of(course.folder(layout.SUBMITTED, standing.author, standing.unit))


def attempts_in(folder: Path) -> list[StoredAttempt]:
    return [StoredAttempt(p, receipt_in(p), time_of(p)) for p in sorted(folder.glob("*/"))]
