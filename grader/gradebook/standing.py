"""Where each student stands in a unit: their marks, and whether those are final."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from functools import partial
from typing import Any

from sqlalchemy import Connection, select

from grader.course import layout
from grader.course.course import Course
from grader.course.files import digest
from grader.course.receipt import Receipt, receipt_in
from grader.gradebook.absences import excused, withdrawn
from grader.gradebook.database import schedule_of
from grader.gradebook.groups import Groups
from grader.gradebook.pending import StoredResults, clashes
from grader.gradebook.rulings import Ruling
from grader.gradebook.schedule import Schedule
from grader.gradebook.shared_work import shared_work
from grader.gradebook.slip_days import Balance, balances
from grader.gradebook.tables import (
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    GRADES,
    GROUP_CHOICES,
    NOTEBOOKS,
    STUDENTS,
    SUBMISSIONS,
    SUBMITTED,
    rows_for,
)
from grader.results import SubmissionResult

# A notebook's name and a grade id.
CellKey = tuple[str, str]
FOLDER_GONE = "its folder has been removed from submitted/; put it back, or collect it again"


class Status(StrEnum):
    GRADED = "graded"
    NEEDS_PERSON = "needs a person"
    UNREADABLE = "unreadable"
    MISSING = "missing"
    UNGRADED = "not graded yet"
    EXCUSED = "excused"
    WITHDRAWN = "withdrawn"


@dataclass
class Standing:
    student: str
    unit: str
    status: Status = Status.MISSING
    reasons: list[str] = field(default_factory=list)
    # Under whose id the work that counts is filed: the student's own, or a partner's.
    author: str = ""
    partners: list[str] = field(default_factory=list)
    # The key under which a person accepts the choice among a group's submissions.
    group_choice: str = ""
    receipt: Receipt | None = None
    result: SubmissionResult | None = None
    # Without cancelled questions, which have no entry in `scores` either.
    full_marks: float = 0
    rulings: dict[CellKey, Ruling] = field(default_factory=dict)
    # Hand marks override automatic ones. None waits for a marker.
    scores: dict[CellKey, float | None] = field(default_factory=dict)
    hand_marks: dict[CellKey, float] = field(default_factory=dict)
    # Hand marks that have gone back to the marker, each with the reason.
    reopened: dict[CellKey, str] = field(default_factory=dict)
    comments: dict[CellKey, str] = field(default_factory=dict)
    # With any extension.
    deadline: datetime | None = None
    handed_in: datetime | None = None
    days_late: int = 0
    # How many of those days are free.
    slip_days: int = 0
    penalty: float = 0
    flagged: bool = False
    # An excused student's marked work counts for nothing, but still gets feedback.
    is_practice: bool = False
    # For each notebook, the id in Formgrader's address for it.
    formgrader_ids: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.author = self.author or self.student

    @property
    def is_marked(self) -> bool:
        return self.so_far is not None or self.is_practice

    @property
    def is_unsettled(self) -> bool:
        """Whether there is work that counts, but has no final mark."""
        return self.status in (Status.NEEDS_PERSON, Status.UNREADABLE, Status.UNGRADED)

    @property
    def overridden(self) -> set[CellKey]:
        return self.hand_marks.keys() - self.rulings.keys()

    @property
    def earned(self) -> float:
        return round(sum(filter(None, self.scores.values())), 6)

    @property
    def so_far(self) -> float | None:
        """The marks given so far, less any late penalty; None where nothing has been marked."""
        if self.status not in (Status.GRADED, Status.NEEDS_PERSON):
            return None
        return round(max(0, self.earned - self.penalty), 6)

    @property
    def final(self) -> float | None:
        return self.so_far if self.status is Status.GRADED else None

    def hold(self, *reasons: str) -> None:
        """Keep a mark from being final."""
        if reasons and self.so_far is not None:
            self.status = Status.NEEDS_PERSON
            self.reasons = list(dict.fromkeys([*self.reasons, *reasons]))


def standings(
    course: Course, database: Connection, unit: str, only: str | None = None
) -> dict[str, Standing]:
    """Everyone who is enrolled or has handed this unit in, in order of id.

    This alone decides whether a mark is final. It writes nothing. A student who has withdrawn is
    there only if asked for.
    """
    # The policy may have been edited, or a date changed in Formgrader, since the last grading.
    schedule = schedule_of(database, unit)
    found = _counting_work(course, database, schedule, only)
    absent = dict.fromkeys(excused(database, unit), Status.EXCUSED)
    absent |= dict.fromkeys(withdrawn(database), Status.WITHDRAWN)
    for student in absent.keys() & found.keys():
        standing, status = found[student], absent[student]
        standing.is_practice = status is Status.EXCUSED and standing.so_far is not None
        standing.status, standing.reasons, standing.days_late = status, [], 0
    late = [student for student, standing in found.items() if standing.days_late]
    for student, balance in slip_balances(course, database, schedule, late).items():
        _charge(found[student], balance, schedule)
    return {s: each for s, each in found.items() if only or each.status is not Status.WITHDRAWN}


def slip_balances(
    course: Course, database: Connection, schedule: Schedule, students: Iterable[str]
) -> dict[str, Balance]:
    """The slip days that each student has left for this unit."""
    return balances(
        course, database, schedule, students, partial(_group_lateness, course, database)
    )


def _group_lateness(
    course: Course, database: Connection, schedule: Schedule, student: str
) -> int | None:
    standing = _counting_work(course, database, schedule, student)[student]
    return standing.days_late if standing.status is Status.GRADED else None


def _charge(standing: Standing, balance: Balance, schedule: Schedule) -> None:
    standing.slip_days = min(standing.days_late, balance.left)
    charged = standing.days_late - standing.slip_days
    standing.penalty = schedule.policy.penalty(charged, standing.full_marks)
    if standing.slip_days and balance.unsettled:
        standing.hold(
            f"its late penalty depends on the slip days spent on {balance.unsettled}, "
            "so collect and settle that unit first"
        )


def _counting_work(
    course: Course, database: Connection, schedule: Schedule, only: str | None
) -> dict[str, Standing]:
    """Each student's standing on their own work or their group's, before any penalty."""
    groups = Groups(database, schedule.unit)
    own: dict[str, Standing] = {}
    for student in groups.members(only) if only else [None]:
        own |= _own_work(course, database, schedule, student)
    accepted = {row.choice for row in database.execute(rows_for(GROUP_CHOICES, schedule.unit))}
    found = {}
    for student in [only] if only else own:
        members = [own[each] for each in groups.members(student) if each in own]
        standing = _for_member(student, members, accepted) if len(members) > 1 else own[student]
        standing.deadline = schedule.deadline(student)
        standing.days_late = schedule.policy.days_late(standing.handed_in, standing.deadline)
        if standing.author != student and not standing.handed_in and standing.receipt:
            deadlines = map(schedule.deadline, (standing.author, student))
            theirs, mine = (
                schedule.policy.days_late(standing.receipt.collected, d) for d in deadlines
            )
            if mine and not theirs and schedule.policy.percent_per_day:
                standing.hold(
                    f"it may be late: give {standing.author}'s time with `accept --handed-in`"
                )
        found[student] = standing
    return found


def _for_member(student: str, members: list[Standing], accepted: set[str]) -> Standing:
    def those(status: Status) -> list[Standing]:
        return [each for each in members if each.status is status]

    marked = [each for each in members if each.so_far is not None]
    partners = [each.student for each in members if each.student != student]
    if those(Status.UNGRADED) or not marked:
        own = [each for each in members if each.student == student]
        first = [*those(Status.UNGRADED), *those(Status.UNREADABLE), *own][0]
        return replace(first, student=student, partners=partners)
    work = shared_work(marked)
    standing = replace(work.counting, student=student, partners=partners, handed_in=work.handed_in)
    unread = [(e.student, e.result.work) for e in those(Status.UNREADABLE) if e.result]
    standing.group_choice = digest(work.choice, unread)
    if standing.group_choice not in accepted:
        standing.hold(*work.doubts, *(f"what {who} handed in is unreadable" for who, _ in unread))
    standing.hold(*(flag for each in marked if each.receipt for flag in each.receipt.flags))
    return standing


def _own_work(
    course: Course, database: Connection, schedule: Schedule, only: str | None
) -> dict[str, Standing]:
    unit = schedule.unit
    if only:
        enrolled, submitters = (
            [only],
            {only} if course.folder("submitted", only, unit).is_dir() else set(),
        )
    else:
        enrolled = list(database.execute(select(STUDENTS.c.id)).scalars())
        submitters = set(course.submitters(unit))
    found = {student: Standing(student, unit) for student in sorted({*enrolled, *submitters})}
    # `grade` may be at work. Read in this order, no result is newer than its marks.
    stored = StoredResults(course, unit, only)
    schedule.read(only)
    _read_marks(database, unit, found, only)
    lateness_matters = schedule.due and schedule.policy.percent_per_day
    rulings = {key: each for key, each in schedule.rulings.items() if key in stored.points}
    clashing = {} if only else clashes(course, submitters)
    for student, standing in found.items():
        standing.result = stored.by_student.get(student)
        standing.full_marks, standing.rulings = schedule.full_marks, rulings
        if student in submitters:
            standing.handed_in = schedule.handed_in.get(student)
            standing.receipt = receipt_in(course.folder(layout.SUBMITTED, student, unit))
            standing.partners = standing.receipt.partners if standing.receipt else []
        if student not in submitters:
            if standing.result and course.folder(layout.AUTOGRADED, student, unit).exists():
                standing.status, standing.reasons = Status.UNGRADED, [FOLDER_GONE]
        elif stale := clashing.get(student) or stored.why_stale(student):
            standing.status, standing.reasons = Status.UNGRADED, [stale]
        else:
            _decide(standing, stored.points, bool(lateness_matters))
    return found


def _decide(standing: Standing, points: dict[CellKey, float], timed: bool) -> None:
    """Whether a current mark is final, and each reason why it is not."""
    result, reasons = standing.result, standing.reasons
    assert result
    if result.unreadable:
        standing.status, standing.reasons = Status.UNREADABLE, [result.unreadable]
        return
    if receipt := standing.receipt:
        reasons += [receipt.doubt] if receipt.doubt and timed and not result.timestamp else []
        reasons += receipt.flags
    if standing.flagged:
        reasons += result.problems or ["a marker flagged it"]
    for key, ruling in standing.rulings.items():
        if ruling is Ruling.CANCELLED:
            standing.scores.pop(key, None)
        else:
            standing.scores[key] = points[key]
    for key, score in standing.scores.items():
        if key in standing.rulings:
            continue
        name, grade_id = key
        if score is None and (changed := result.reopened.get(name, {}).get(grade_id)):
            standing.reopened[key] = f"{' and '.join(changed)} changed after it was marked"
        elif not 0 <= standing.hand_marks.get(key, 0) <= points[key]:
            standing.scores[key] = None
            standing.reopened[key] = f"its mark is not between 0 and {points[key]:g}"
        if key in standing.reopened:
            reasons.append(f"{grade_id} goes back to the marker, as {standing.reopened[key]}")
        elif score is None:
            reasons.append(f"{grade_id} waits for a hand mark")
    standing.status = Status.NEEDS_PERSON if reasons else Status.GRADED


def _read_marks(
    database: Connection, unit: str, found: dict[str, Standing], only: str | None
) -> None:
    notebooks = (
        select(SUBMITTED, SUBMISSIONS.c.student_id, NOTEBOOKS.c.name)
        .select_from(
            SUBMITTED.join(SUBMISSIONS)
            .join(ASSIGNMENTS)
            .join(NOTEBOOKS, NOTEBOOKS.c.id == SUBMITTED.c.notebook_id)
        )
        .where(ASSIGNMENTS.c.name == unit, *([SUBMISSIONS.c.student_id == only] if only else []))
    )
    owners = {}
    for row in database.execute(notebooks):
        standing = found.setdefault(row.student_id, Standing(row.student_id, unit))
        standing.formgrader_ids[row.name] = row.id
        standing.flagged |= bool(row.flagged)
        owners[row.id] = standing, row.name

    def rows_of(table: Any, *conditions: Any) -> Any:
        theirs = notebooks.with_only_columns(SUBMITTED.c.id)
        query = select(table, CELLS.c.name).select_from(table.join(CELLS))
        rows = database.execute(query.where(table.c.notebook_id.in_(theirs), *conditions))
        # Another student may have been graded since the first query.
        return (row for row in rows if row.notebook_id in owners)

    for row in rows_of(GRADES):
        standing, name = owners[row.notebook_id]
        score = row.auto_score if row.manual_score is None else row.manual_score
        waits = row.needs_manual_grade or score is None
        standing.scores[name, row.name] = None if waits else score + (row.extra_credit or 0)
        if row.manual_score is not None:
            standing.hand_marks[name, row.name] = row.manual_score
    for row in rows_of(COMMENTS, COMMENTS.c.manual_comment != ""):
        standing, name = owners[row.notebook_id]
        standing.comments[name, row.name] = row.manual_comment
