"""Questions that are cancelled, or whose marks everyone gets. No stored mark changes."""

from enum import StrEnum

from sqlalchemy import Connection

from grader.gradebook.tables import RULINGS, QuestionKey, rows_for


class Ruling(StrEnum):
    CANCELLED = "cancelled"
    FULL_MARKS = "full marks for everyone"


def rulings_in(database: Connection, unit: str) -> dict[tuple[str, str], Ruling]:
    """By notebook and grade id."""
    rows = database.execute(rows_for(RULINGS, unit))
    return {(row.notebook, row.cell): Ruling(row.ruling) for row in rows}


def set_ruling(database: Connection, question: QuestionKey, ruling: Ruling | None) -> None:
    """The caller commits."""
    database.execute(RULINGS.delete().where(*question.rows_in(RULINGS)))
    if ruling:
        database.execute(RULINGS.insert(), question._asdict() | {"ruling": ruling.value})
