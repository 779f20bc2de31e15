"""Giving markers their links, and taking them back."""

from sqlalchemy import Connection

from grader.errors import WorkbookError
from grader.gradebook import links, queue
from grader.gradebook.database import writing
from grader.gradebook.hand_marks import OUTSIDE
from grader.gradebook.history import Edit, record
from grader.gradebook.links import Marker
from grader.gradebook.tables import QuestionKey

INSTRUCTOR = "Instructor"
MAX_NAME_LENGTH = 60


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise WorkbookError(f"Give the marker a name of 1 to {MAX_NAME_LENGTH} characters.")
    return name


def instructor(database: Connection, renew: bool = False) -> Marker:
    """The link of whoever starts the desk. It stays the same until it is renewed."""
    with writing(database):
        found = _named(database, INSTRUCTOR)
        if found and renew:
            links.revoke_link(database, found)
        return found if found and not renew else links.add_link(database, INSTRUCTOR, True, "")


def add_marker(
    database: Connection, by: str, name: str, unit: str = "", is_instructor: bool = False
) -> Marker:
    name, unit = checked_name(name), "" if is_instructor else unit
    with writing(database):
        if _named(database, name) or name.casefold() in (INSTRUCTOR.casefold(), OUTSIDE.casefold()):
            raise WorkbookError(f"The name {name} is in use. Choose another.")
        record(database, QuestionKey(unit, "", ""), by, f"Made a link for {name}", Edit())
        return links.add_link(database, name, is_instructor, unit)


def revoke_marker(database: Connection, by: str, name: str) -> None:
    """Their marks stay, and the answers that they hold go back to the others."""
    with writing(database):
        if not (marker := _named(database, name)):
            raise WorkbookError(f"{name} has no link. Load the page again.")
        if marker.name == INSTRUCTOR:
            raise WorkbookError("To replace this link, start the desk with --new-link.")
        links.revoke_link(database, marker)
        queue.release(database, None, marker.name)
        record(database, QuestionKey(marker.unit, "", ""), by, f"Revoked {name}'s link", Edit())


def _named(database: Connection, name: str) -> Marker | None:
    return next((m for m in links.markers(database) if m.name.casefold() == name.casefold()), None)
