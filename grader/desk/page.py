"""What every page of the desk shares: the checks at the door, headers, and errors as sentences."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from urllib.parse import quote

from sqlalchemy.exc import OperationalError
from tornado.ioloop import IOLoop
from tornado.web import HTTPError, RequestHandler

from grader.course.deadlines import Deadlines
from grader.course.files import safe_path
from grader.desk.access import TOKEN
from grader.desk.state import Desk
from grader.errors import WorkbookError
from grader.gradebook.history import HistoryEntry, history_entry
from grader.gradebook.links import Marker
from grader.operations.hand_marking import Conflict, Marking

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src data:; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
REFUSALS = {
    401: "This link does not work, or has been revoked. Ask the instructor for your link.",
    403: "Your link does not allow this.",
    404: "There is no such page. Go back to the list of what there is to do.",
    421: "The desk answers only its own pages, at its own address. Open your link again.",
    503: "The gradebook is busy or cannot be written to. Try again.",
}
FAILURE = "The desk could not do this. The terminal in which it runs says why."
COOKIE_DAYS = 180


@dataclass
class Redirect:
    address: str


Reply = str | Redirect | Path


class Page(RequestHandler):
    """A page defines `show`, `change` or both. They run in a thread, with the gradebook open."""

    for_markers = False
    refusals = REFUSALS
    marker: Marker

    def initialize(self, desk: Desk) -> None:
        self.desk, self.address = desk, desk.access.address

    def set_default_headers(self) -> None:
        self.clear_header("Server")
        for name, value in HEADERS.items():
            self.set_header(name, value)

    def show(self, *steps: Any, **named: Any) -> Reply:
        raise HTTPError(404)

    def change(self, *steps: Any, **named: Any) -> Reply:
        raise HTTPError(404)

    async def get(self, *steps: str) -> None:
        await self._answer(self.show, steps)

    async def post(self, *steps: str) -> None:
        await self._answer(self.change, steps)

    async def _answer(self, method: Callable[..., Reply], steps: tuple[str, ...]) -> None:
        try:
            reply = await IOLoop.current().run_in_executor(None, self._admit, method, steps)
        except WorkbookError as error:
            return self.send_error(409 if isinstance(error, Conflict) else 400, said=str(error))
        except OperationalError as error:
            raise HTTPError(503, "%s", error.orig) from error
        if token := self.get_query_argument(TOKEN, ""):
            access = self.desk.access
            self.set_cookie(
                access.cookie,
                token,
                path=access.prefix,
                expires_days=COOKIE_DAYS,
                httponly=True,
                samesite="Lax",
                secure=access.is_secure,
            )
        if isinstance(reply, Redirect):
            return self.redirect(reply.address, status=303)
        if isinstance(reply, Path):
            self.set_header("Content-Type", "text/csv; charset=utf-8")
            self.set_header(
                "Content-Disposition", f"attachment; filename*=UTF-8''{quote(reply.name)}"
            )
        self.write(reply.read_bytes() if isinstance(reply, Path) else reply)

    def _admit(self, method: Callable[..., Reply], steps: tuple[str, ...]) -> Reply:
        if not self.desk.access.is_same_origin(self.request):
            raise HTTPError(421)
        with self.desk.opened() as (self.course, self.database):
            if not (marker := self.identify()):
                raise HTTPError(401)
            self.marker = marker
            if TOKEN in self.request.query_arguments:
                return Redirect(self.address())  # So that the token leaves the address bar.
            if not (marker.is_instructor or self.for_markers):
                raise HTTPError(403)
            return method(*steps)

    def identify(self) -> Marker | None:
        return self.desk.access.identify(self.request, self.database)

    def write_error(self, status_code: int, **details: Any) -> None:
        said = details.get("said") or self.refusals.get(status_code, FAILURE)
        if status_code in (401, 421):
            self.set_status(403)
        template = self.desk.templates.get_template("error.html.j2")
        self.finish(template.render(address=self.address, said=said))

    def page(self, template: str, **values: Any) -> str:
        shared = {
            "address": self.address,
            "marker": self.marker,
            "course": self.course,
            "policy": Deadlines.of(self.course),
            "jobs": self.desk.jobs if self.marker.is_instructor else [],
            "done": self.change_numbered(self.get_query_argument("done", "")),
        }
        return self.desk.templates.get_template(f"{template}.html.j2").render(shared | values)

    def change_numbered(self, number: str) -> HistoryEntry | None:
        """A marker knows only of their own changes."""
        entry = history_entry(self.database, found) if (found := whole(number)) else None
        is_theirs = entry and entry.marker == self.marker.name
        return entry if is_theirs or self.marker.is_instructor else None

    def field(self, name: str) -> str:
        return self.get_body_argument(name, "")

    def back(self, **query: object) -> Redirect:
        """To the page that the form was on."""
        path = self.field("from").partition("?")[0].removeprefix(self.address())
        is_ours = not path.startswith(("/", "\\")) and path.isprintable() and ":" not in path
        return Redirect(
            self.address() + path * is_ours + self.address(**query)[len(self.address()) :]
        )

    def scratch_file(self, name: str) -> Path:
        return Path(mkdtemp(dir=self.desk.uploads.name), Path(safe_path(name) or "file").name)

    def uploaded_file(self) -> Path:
        if not (files := self.request.files.get("file")):
            raise WorkbookError("Choose a file first.")
        path = self.scratch_file(files[0].filename)
        path.write_bytes(files[0].body)
        return path

    @cached_property
    def units(self) -> list[str]:
        """Those that this person may mark."""
        return list(filter(self.marker.may_mark, self.course.units()))

    def known_unit(self, unit: str) -> str:
        # Listing the units reads the whole class's folders, which is too slow for each key.
        if unit not in (path.name for path in self.course.source(".").iterdir()):
            raise HTTPError(404)
        if not self.marker.may_mark(unit):
            raise HTTPError(403)
        return unit

    def marking(self, unit: str, notebook: str, cell: str) -> Marking:
        summary = self.desk.units.summary(self.course, self.known_unit(unit), for_marking=True)
        if not (question := summary.question(notebook, cell)):
            raise HTTPError(404)
        if not (question.by_hand or self.marker.is_instructor):
            raise HTTPError(403)
        return Marking(self.course, self.database, summary, question)


def whole(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None
