"""A stand-in for Canvas on loopback, with a second server for its file store.

It follows canvas-lms: submissions_api_controller.rb, lib/api/v1/submission.rb, submission.rb,
missing_policy_applicator.rb, and the API's pages on paging, throttling and uploads.
"""

import email
import json
import math
import re
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from threading import Thread
from urllib.parse import parse_qs, urlencode, urlsplit

TOKEN = "1234~stand-in-secret"
COURSE, ASSIGNMENT, TEACHER = 7, 31, 900
# An administrator's cap on per_page.
PAGE_SIZE = 2
THROTTLED = {
    403: (403, {}, b"403 Forbidden (Rate Limit Exceeded)\n"),
    429: (429, {"Retry-After": "3"}, b"429 Too Many Requests (Rate Limit Exceeded)\n"),
}
BROKEN = (500, {}, {"errors": [{"message": "An error occurred."}]})
EXPIRED = (
    401,
    {"WWW-Authenticate": 'Bearer realm="canvas-lms"'},
    {"errors": [{"message": "Expired access token."}]},
)
UNAUTHORISED = (401, {}, {"status": "unauthorized"})


@dataclass
class Request:
    server: str
    method: str
    path: str
    fields: dict
    headers: dict
    body: bytes

    def get(self, name):
        return self.fields.get(name, [None])[0]


@dataclass
class Student:
    id: int
    login: str
    due: str | None
    is_enrolled: bool = True
    attempts: list = field(default_factory=list)
    entered: float | None = None
    grader: int | None = None
    matches: bool = True
    excused: bool = False
    late_status: str | None = None
    group: int | None = None
    # Each has an id, a comment, an attempt and attachments.
    comments: list = field(default_factory=list)

    @property
    def seconds_late(self):
        if not (self.attempts and self.due) or self.late_status or self.excused:
            return 0
        times = map(datetime.fromisoformat, (self.attempts[-1]["submitted_at"], self.due))
        return max(0, (next(times) - next(times)).total_seconds())


class Canvas:
    def __init__(self):
        self.url = self.store = ""
        self.token = TOKEN
        self.assignment = {"id": ASSIGNMENT, "name": "Lab", "points_possible": 8.0}
        self.assignment |= {"published": True, "grading_type": "points", "group_category_id": None}
        self.students, self.files, self.requests = {}, {}, []
        self.late_percent_per_day = 0
        # Each takes a request, and may give an answer: instead of Canvas, or once it has acted.
        self.before = self.after = lambda request: None
        self._ids = count(101)

    def enrol(self, login, due="2020-03-01T17:00:00Z"):
        self.students[login] = Student(next(self._ids), login, due)
        return self.students[login]

    def submit(self, logins, notebook, time="2020-03-01T12:00:00Z", name="my lab.ipynb"):
        """Several logins are a group, and each member gets a copy."""
        number, content = next(self._ids), json.dumps(notebook).encode()
        self.files[number] = name, content
        file = {"id": number, "display_name": name, "size": len(content)}
        file["url"] = f"{self.url}/files/{number}/download?download_frd=1&verifier=v"
        for login in logins.split():
            student = self.students[login]
            attempt = len(student.attempts) + 1
            student.attempts.append(
                {"attempt": attempt, "submitted_at": time, "attachments": [file]}
            )
            student.matches, student.late_status = student.entered is None, None
            student.group = 5 if " " in logins else None

    def type_grade(self, login, score):
        student = self.students[login]
        student.entered, student.grader, student.matches = score, TEACHER, True

    def score(self, login):
        """What the student sees, after Canvas's own late policy."""
        student = self.students[login]
        if student.excused or student.entered is None:
            return "EX" if student.excused else None
        percent = min(100, math.ceil(student.seconds_late / 86400) * self.late_percent_per_day)
        return max(0, student.entered - self.assignment["points_possible"] * percent / 100)

    def scores(self):
        return {login: self.score(login) for login in self.students}

    def pages(self, login):
        comments = self.students[login].comments
        return [self.files[file["id"]] for each in comments for file in each["attachments"]]

    def seen(self, method, server="canvas"):
        return [each for each in self.requests if (each.method, each.server) == (method, server)]

    def answer(self, request):
        self.requests.append(request)
        if instead := self.before(request):
            return instead
        answer = self._in_store(request) if request.server == "store" else self._in_canvas(request)
        return self.after(request) or answer

    def _in_store(self, request):
        if request.method == "GET":
            return 200, {}, self.files[int(request.path[1:])][1]
        kind = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
        key, file = email.message_from_bytes(kind + request.body).get_payload()
        number = int(key.get_payload())
        self.files[number] = self.files[number][0], file.get_payload(decode=True)
        return 303, {"Location": f"{self.url}/api/v1/files/{number}/create_success?uuid=u"}, b""

    def _in_canvas(self, request):
        if match := re.fullmatch(r"/files/(\d+)/download", request.path):
            return 302, {"Location": f"{self.store}/{match[1]}"}, b""
        if request.headers.get("Authorization") != f"Bearer {self.token}":
            return EXPIRED
        if match := re.fullmatch(r"/api/v1/files/(\d+)/create_success", request.path):
            return 200, {}, {"id": int(match[1]), "url": f"{self.url}/files/{match[1]}/download"}
        path = request.path.removeprefix(f"/api/v1/courses/{COURSE}/")
        if path == "users":
            enrolled = [each for each in self.students.values() if each.is_enrolled]
            return self._page(request, [self._user(each) for each in enrolled])
        if path == "assignments":
            others = [{"id": 20 + each, "name": f"Quiz {each}"} for each in (1, 2)]
            return self._page(request, [*others, self.assignment])
        path = path.removeprefix(f"assignments/{ASSIGNMENT}/")
        if path == "submissions":
            return self._page(request, [self._json(e, request) for e in self.students.values()])
        if not (match := re.fullmatch(r"submissions/(\d+)(/comments/files)?", path)):
            return 404, {}, {"errors": [{"message": "The specified resource does not exist."}]}
        (student,) = (each for each in self.students.values() if each.id == int(match[1]))
        if match[2]:
            self.files[number := next(self._ids)] = request.get("name"), b""
            return 200, {}, {"upload_url": f"{self.store}/up", "upload_params": {"key": number}}
        if request.method == "PUT":
            self._update(student, request)
        return 200, {}, self._json(student, request)

    def _update(self, student, request):
        if grade := request.get("submission[posted_grade]"):
            self.type_grade(student.login, float(grade))
            student.excused = False
        if request.get("submission[excuse]") == "true":
            student.excused, student.entered = True, None
        student.late_status = request.get("submission[late_policy_status]") or student.late_status
        if text := request.get("comment[text_comment]"):
            files = [{"id": int(each)} for each in request.fields["comment[file_ids][]"]]
            comment = {"id": next(self._ids), "comment": text, "attachments": files}
            student.comments.append(comment | {"attempt": request.get("comment[attempt]")})

    def _user(self, student):
        name = f"Simulated, {student.login.title()}"
        return {"id": student.id, "sortable_name": name, "login_id": student.login, "email": None}

    def _json(self, student, request):
        latest = (student.attempts or [{"attempt": None, "submitted_at": None}])[-1]
        score = self.score(student.login)
        found = latest | {
            "user_id": student.id,
            "score": None if student.excused else score,
            "entered_score": student.entered,
            "grader_id": student.grader,
            "grade_matches_current_submission": student.matches,
            "excused": student.excused or None,
            "late": bool(student.seconds_late),
            "cached_due_date": student.due,
        }
        extras = {
            "submission_history": student.attempts or [latest],
            "group": {"id": student.group, "name": student.group and "Pair"},
            "submission_comments": student.comments,
        }
        return found | {name: extras[name] for name in request.fields.get("include[]", [])}

    def _page(self, request, items):
        number = int((request.get("page") or "bookmark:0").partition(":")[2])

        def link(page, relation):
            query = urlencode(request.fields | {"page": f"bookmark:{page}"}, doseq=True)
            return f'<{self.url}{request.path}?{query}>; rel="{relation}"'

        start, end = number * PAGE_SIZE, (number + 1) * PAGE_SIZE
        links = [link(number, "current"), *[link(number + 1, "next")] * (end < len(items))]
        return 200, {"Link": ",".join(links)}, items[start:end]


@contextmanager
def serving(canvas, name):
    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            address = urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            fields = parse_qs(address.query) | (parse_qs(body.decode()) if name == "canvas" else {})
            request = Request(name, self.command, address.path, fields, dict(self.headers), body)
            status, headers, content = canvas.answer(request)
            content = content if isinstance(content, bytes) else json.dumps(content).encode()
            self.send_response(status)
            for header in (headers | {"Content-Length": str(len(content))}).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_PUT = do_POST = answer

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
