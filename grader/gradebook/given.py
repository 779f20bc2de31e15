"""What each student has been given in feedback. A page counts as given once it is written."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from enum import IntEnum
from pathlib import Path

from sqlalchemy import Connection, column, func, select

from grader.course.files import MAX_FILE_BYTES, files_in
from grader.course.layout import EXCHANGE_FILES
from grader.gradebook.tables import GIVEN, SENT, rows_for, upsert


class Answers(IntEnum):
    """How many of the right answers a page shows. Each level includes those before it."""

    NONE = 0
    # Worked steps whose results differ from student to student.
    VARYING_STEPS = 1
    PERSONAL_STEPS = 2
    # Also the master's code, and the answers on shared data.
    SOLUTIONS = 3


@dataclass(frozen=True)
class Given:
    """All that one student has been given about one attempt."""

    unit: str
    student: str
    # The fingerprint of the attempt, and that of its files alone, without the time of handing in.
    work: str
    content: str
    # When its first page was written, in UTC.
    time: datetime
    # The final mark last shown, if any was.
    mark: float | None
    answers: Answers
    # Whether it has had early feedback.
    used_try: bool


def given_in(database: Connection, unit: str, only: str | None = None) -> dict[str, list[Given]]:
    """Each student's records, oldest first. It writes nothing."""
    found = defaultdict(list)
    for row in database.execute(rows_for(GIVEN, unit, only).order_by(column("rowid"))):
        found[row.student].append(replace(Given(*row), answers=Answers(row.answers)))
    return dict(found)


def solutions_given(database: Connection, unit: str) -> datetime | None:
    """The earliest time from which any student can have had the unit's solutions."""
    with_solutions = GIVEN.c.unit == unit, GIVEN.c.answers == Answers.SOLUTIONS
    return database.execute(select(func.min(GIVEN.c.time)).where(*with_solutions)).scalar()


def record_given(database: Connection, records: Iterable[Given]) -> None:
    if rows := [asdict(each) for each in records]:
        keys = ["unit", "student", "work"]
        database.execute(upsert(GIVEN, keys, ["mark", "answers", "used_try"]), rows)
        database.commit()


def sent_in(database: Connection, unit: str, only: str | None = None) -> dict[str, str]:
    """By student: the state of the last page that went through the exchange."""
    return {row.student: row.state for row in database.execute(rows_for(SENT, unit, only))}


def record_sent(database: Connection, unit: str, states: dict[str, str]) -> None:
    if rows := [{"unit": unit, "student": s, "state": state} for s, state in states.items()]:
        database.execute(upsert(SENT, ["unit", "student"], ["state"]), rows)
        database.commit()


def content_of(folder: Path) -> str:
    """The same for the same files, however often they are handed in."""
    digest = hashlib.sha256()
    for path in files_in(folder):
        if path.name not in EXCHANGE_FILES:
            with suppress(PermissionError), path.open("rb") as file:
                digest.update(hashlib.sha256(file.read(MAX_FILE_BYTES)).digest())
    return digest.hexdigest()


def follows_answers(history: Sequence[Given], work: str, folder: Path) -> bool:
    """Whether the work in `folder` is new since the student was first shown right answers."""
    first = next((index for index, each in enumerate(history) if each.answers), None)
    if first is None:
        return False
    earlier = history[: first + 1]
    if any(each.work == work for each in earlier):
        return False
    return content_of(folder) not in {each.content for each in earlier}
