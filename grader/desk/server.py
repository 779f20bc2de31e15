"""The desk's addresses, and running it."""

import asyncio
import logging
import re
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from socket import socket
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler

from grader.course.course import Course
from grader.desk import classroom, managing, marking
from grader.desk.access import LOOPBACK, Access
from grader.desk.page import HEADERS, Page
from grader.desk.state import Desk
from grader.errors import WorkbookError
from grader.gradebook.links import course_secret
from grader.operations.markers import instructor
from grader.report.views import STYLE_SHEET
from grader.start_up import interrupt_on_signals

MAX_UPLOAD_BYTES = 50 * 2**20
STEP = "/([^/]+)"
PAGES: dict[str, type[Page]] = {
    "": classroom.ToDoPage,
    "class": classroom.OverviewPage,
    "students": classroom.StudentsPage,
    f"student{STEP}": classroom.StudentPage,
    f"unit{STEP}": classroom.UnitPage,
    f"work{STEP * 2}": classroom.WorkPage,
    f"question{STEP * 3}": classroom.QuestionPage,
    f"mark{STEP * 3}(?:{STEP})?": marking.AnswerPage,
    f"rubric{STEP * 3}": marking.RubricPage,
    "history": marking.HistoryPage,
    "markers": managing.MarkersPage,
    f"sheet{STEP * 3}": managing.SheetPage,
    "tasks": managing.TaskPage,
}
HERE = Path(__file__).parent
ASSETS = {
    "desk.css": ("text/css", [STYLE_SHEET, HERE / "desk.css"]),
    "desk.js": ("text/javascript", [HERE / "desk.js"]),
}


class Asset(RequestHandler):
    """They need no link, as they hold nothing of the course and a refusal's page uses them."""

    def get(self, name: str) -> None:
        kind, paths = ASSETS[name]
        for header, value in (HEADERS | {"Content-Type": f"{kind}; charset=utf-8"}).items():
            self.set_header(header, value)
        self.write(b"".join(path.read_bytes() for path in paths))


def application(desk: Desk, pages: dict[str, type[Page]] = PAGES, **settings: Any) -> Application:
    prefix, given = re.escape(desk.access.prefix), {"desk": desk}
    routes: list[Any] = [(prefix + path, page, given) for path, page in pages.items()]
    routes.append((f"{prefix}({'|'.join(map(re.escape, ASSETS))})", Asset))
    return Application(
        routes,
        default_handler_class=Page,
        default_handler_args=given,
        # Tornado's own log would print addresses, and a link's has its token.
        log_function=lambda handler: None,
        **settings,
    )


def serve(
    course: Course, port: int, url: str | None, new_link: bool, ready: Callable[[str], None]
) -> None:
    """Run until interrupted. `ready` is given the instructor's link."""
    sockets = listen(port)
    url = url or f"http://{LOOPBACK}:{sockets[0].getsockname()[1]}/"

    def make(desk: Desk) -> Application:
        with desk.opened() as (_, database):
            ready(desk.access.link(instructor(database, new_link)))
        return application(desk)

    run(course, Access(course_secret(course), url), sockets, make)


def listen(port: int) -> list[socket]:
    try:
        return bind_sockets(port, LOOPBACK)
    except OSError as error:
        raise WorkbookError(
            f"Port {port} cannot be used ({error.strerror}). If the desk is not running already, "
            "choose another with --port."
        ) from error


def run(
    course: Course, access: Access, sockets: list[socket], make: Callable[[Desk], Application]
) -> None:
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    interrupt_on_signals()

    async def answer(desk: Desk) -> None:
        HTTPServer(make(desk), max_body_size=MAX_UPLOAD_BYTES).add_sockets(sockets)
        with suppress(WorkbookError):  # The page that needs the units shows what is wrong.
            await asyncio.to_thread(
                desk.units.descriptions, course, course.collected(course.units())
            )
        await asyncio.Event().wait()

    with closing(Desk(course, access)) as desk, suppress(KeyboardInterrupt):
        asyncio.run(answer(desk))
