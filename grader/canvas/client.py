"""One Canvas course, through canvasapi. No error quotes an answer, an address or the token."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec
import requests
from canvasapi import exceptions
from canvasapi.paginated_list import PaginatedList
from canvasapi.requester import Requester
from canvasapi.upload import Uploader
from canvasapi.util import combine_kwargs

from grader.canvas.records import Assignment, File, Submission, User
from grader.canvas.transport import Refusal, Transport, is_loopback
from grader.course.canvas import TOKEN_VARIABLE, Canvas
from grader.course.course import Course
from grader.course.layout import CONFIG_FILE
from grader.errors import WorkbookError

MAX_PAGES = 2_000
CHUNK_BYTES = 2**16
AGAIN = "Run this again later; nothing is done twice."
Record = TypeVar("Record")


class Client:
    def __init__(self, course: Course) -> None:
        settings = course.settings(Canvas)
        if not (settings.url and settings.course_id):
            raise WorkbookError(f"Set c.Canvas.url and c.Canvas.course_id in {CONFIG_FILE}.")
        site, token = _site(settings.url), os.environ.get(TOKEN_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]+", token):
            raise WorkbookError(
                f"Put a Canvas access token in the environment variable {TOKEN_VARIABLE}. "
                "Make one in Canvas, under Account > Settings > New Access Token."
            )
        self._course = f"courses/{settings.course_id}"
        # canvasapi logs part of its token, so it gets none. It has no public way to its session.
        self._requester = Requester(site.rstrip("/"), "")
        self._session: requests.Session = self._requester._session
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, Transport(site, token))
        self._session.hooks["response"].append(self._count)
        self._pages = 0

    def close(self) -> None:
        self._session.close()

    def students(self) -> list[User]:
        return self._list(User, "users", enrollment_type=["student"], include=["email"])

    def assignments(self) -> list[Assignment]:
        return self._list(Assignment, "assignments")

    def submissions(self, assignment: int) -> list[Submission]:
        path = f"assignments/{assignment}/submissions"
        return self._list(Submission, path, include=["submission_history", "group"])

    def submission(self, assignment: int, user: int) -> Submission:
        return self._submission("GET", assignment, user, include=["submission_comments"])

    def update(self, assignment: int, user: int, **changes: Any) -> Submission:
        return self._submission("PUT", assignment, user, **changes)

    def upload(self, assignment: int, user: int, page: Path) -> int:
        """The id of a file that a comment can then hold. Until then, the student sees nothing."""
        path = f"{self._path(assignment, user)}/comments/files"
        with _plain_errors():
            _, file = Uploader(self._requester, path, page, content_type="text/html").start()
            return int(file["id"])

    def download(self, file: File, path: Path) -> None:
        if not file.url:
            raise Refusal("Canvas gives no address for the file. Check it in SpeedGrader.")
        with _plain_errors(), self._session.get(file.url, stream=True) as response:
            if response.status_code != 200:
                raise Refusal(f"The file's server answered {response.status_code}. {AGAIN}")
            with path.open("wb") as copy:
                for chunk in response.iter_content(CHUNK_BYTES):
                    copy.write(chunk)
                    if copy.tell() > (file.size or 0):
                        break
        if path.stat().st_size != (file.size or 0):
            raise Refusal(f"The file does not have the size that Canvas states. {AGAIN}")

    def _path(self, assignment: int, user: int) -> str:
        return f"{self._course}/assignments/{assignment}/submissions/{user}"

    def _submission(self, method: str, assignment: int, user: int, **fields: Any) -> Submission:
        with _plain_errors():
            path = self._path(assignment, user)
            response = self._requester.request(method, path, _kwargs=combine_kwargs(**fields))
            return msgspec.convert(response.json(), Submission)

    def _list(self, kind: type[Record], path: str, **fields: Any) -> list[Record]:
        def record(_: Requester, item: dict[str, Any]) -> Record:
            return msgspec.convert(item, kind)

        self._pages, path = 0, f"{self._course}/{path}"
        with _plain_errors():
            query = combine_kwargs(**fields)
            return list(PaginatedList(record, self._requester, "GET", path, _kwargs=query))

    def _count(self, response: requests.Response, **_: Any) -> None:
        self._pages += "next" in response.links
        if self._pages > MAX_PAGES:
            raise WorkbookError(f"A list in Canvas has over {MAX_PAGES:,} pages. {AGAIN}")


def _site(url: str) -> str:
    try:
        parts = urlsplit(str(requests.Request("GET", url.strip()).prepare().url))
    except ValueError:
        parts = urlsplit("")
    is_safe = parts.scheme == "https" or (parts.scheme == "http" and is_loopback(url))
    if not is_safe or "@" in parts.netloc:
        raise WorkbookError(
            f"Set c.Canvas.url in {CONFIG_FILE} to an https address, with no user name, such as "
            "https://canvas.example.edu."
        )
    return f"{parts.scheme}://{parts.netloc}/".replace(":443/", "/")


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except exceptions.InvalidAccessToken:
        raise WorkbookError(
            f"Canvas refuses the token, which may have expired. Put a new one in {TOKEN_VARIABLE}, "
            "then run this again."
        ) from None
    except (exceptions.Unauthorized, exceptions.Forbidden):
        raise Refusal(
            "Canvas does not allow it. Check that the token's owner may grade there, and that the "
            "course and its grading period are open."
        ) from None
    except exceptions.ResourceDoesNotExist:
        raise Refusal(
            "Canvas does not find the course or the student. Check c.Canvas.course_id, and who is "
            "enrolled there."
        ) from None
    except (exceptions.BadRequest, exceptions.Conflict, exceptions.UnprocessableEntity):
        raise Refusal("Canvas rejects the request. Check the assignment's settings.") from None
    except exceptions.CanvasException:
        raise WorkbookError(f"Canvas had an error of its own. {AGAIN}") from None
    except (ValueError, KeyError, AttributeError, TypeError):
        raise WorkbookError("The answer is not one of Canvas's. Check c.Canvas.url.") from None
    except requests.RequestException as error:
        raise WorkbookError(
            f"The connection to Canvas failed ({type(error).__name__}). Check c.Canvas.url and the "
            "network, then run this again."
        ) from None
