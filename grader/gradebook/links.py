"""The people who may use the desk. A copy of the gradebook is not enough to make their links."""

import hmac
import os
import secrets
from dataclasses import dataclass

from sqlalchemy import Connection, select

from grader.course.course import Course
from grader.course.layout import DESK_SECRET_FILE
from grader.gradebook.tables import LINKS


@dataclass(frozen=True)
class Marker:
    id: str
    name: str
    is_instructor: bool
    # Empty for every unit.
    unit: str = ""

    def may_mark(self, unit: str) -> bool:
        return self.unit in ("", unit)

    def token(self, secret: bytes) -> str:
        return f"{self.id}-{hmac.new(secret, self.id.encode(), 'sha256').hexdigest()[:32]}"


def course_secret(course: Course) -> bytes:
    """It is made when first needed. Deleting its file ends every link."""
    path = course.root / DESK_SECRET_FILE
    with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        if not file.tell():
            file.write(secrets.token_hex().encode())
    return path.read_bytes()


def markers(database: Connection) -> list[Marker]:
    query = select(*LINKS.c["id", "name", "is_instructor", "unit"]).where(~LINKS.c.revoked)
    return [Marker(*row) for row in database.execute(query.order_by(LINKS.c.name))]


def marker_with(database: Connection, secret: bytes, token: str) -> Marker | None:
    given = token.encode(errors="replace")
    fitting = (m for m in markers(database) if hmac.compare_digest(m.token(secret).encode(), given))
    return next(fitting, None)


def add_link(database: Connection, name: str, is_instructor: bool, unit: str) -> Marker:
    marker = Marker(secrets.token_hex(8), name, is_instructor, unit)
    database.execute(LINKS.insert(), vars(marker))
    return marker


def revoke_link(database: Connection, marker: Marker) -> None:
    database.execute(LINKS.update().where(LINKS.c.id == marker.id).values(revoked=True))
