"""Small classes to mark, and a desk to mark them at."""

import html
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from grader.course.course import Course
from grader.gradebook.database import connect, open_gradebook
from grader.notebooks.summary import summarise
from grader.operations.hand_marking import Decision, Marking
from tests.courses import UNIT, WRITTEN
from tests.support import master_of

QUESTION = f"{UNIT}/{UNIT}/{WRITTEN}"
MARKUP = '=1+1 <script>alert(1)</script> <img src="x" onerror="alert(2)">'
ANSWERS = {
    "ada": "The two fits minimise errors in different variables.",
    "ben": "Big engines burn more petrol, so the cars differ.",
    "cyd": "The two fits minimise squared errors in different variables, I think.",
    "dev": "I do not know.",
    "eve": "I do  not\nknow.",
    "fay": "Big engines burn much more petrol.",
    "gus": MARKUP,
    "hal": "My slope is 2.44.",
    "ivy": "My slope is 2.44.",
}


@contextmanager
def marking_in(root, cell=WRITTEN, summary=None):
    course, summary = Course.open(root), summary or summarise(UNIT, [master_of(UNIT)])
    question = next(each for each in summary.questions if each.cell == cell)
    with connect(course) as database:
        marking = Marking(course, database, summary, question)
        marking.refresh()
        yield marking


def shown_for(marking, student):
    return marking.show(next(row.id for row in marking.rows() if row.student == student))


def give(marking, student, *ticks, marker="First", shown=None, **entered):
    """Save a mark, with the items counted from 1."""
    shown, rubric = shown or shown_for(marking, student), marking.rubric()
    decision = Decision(shown.row.id, shown.seen, [rubric[n - 1].id for n in ticks], **entered)
    return marking.save(marker, decision, marking.rubric_version())


def scores_in(root, cell=WRITTEN, unit=UNIT):
    """As nbgrader itself reads them. None waits."""
    with open_gradebook(Course.open(root)) as gradebook:
        return {
            submission.student_id: None if grade.needs_manual_grade else grade.score
            for submission in gradebook.assignment_submissions(unit)
            for notebook in submission.notebooks
            for grade in notebook.grades
            if grade.name == cell
        }


@contextmanager
def running_desk(root, *options):
    """Yield its process and the instructor's link."""
    command = [sys.executable, "-P", "-m", "grader", "desk", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "running" in process.stdout.readline()
            yield process, process.stdout.readline().strip()
        finally:
            process.terminate()


@dataclass
class Reply:
    status: int
    html: str
    headers: dict

    @property
    def text(self):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", self.html)).split())

    def values(self, name):
        return [html.unescape(v) for v in re.findall(rf'name="{name}" value="(.*?)"', self.html)]

    @property
    def answer_address(self):
        found = re.search(r'id="mark" method="post" action="(.*?)"', self.html)
        return found and found[1]

    def form(self, *ticks, **fields):
        hidden = {name: self.values(name)[0] for name in ("seen", "rubric")}
        return hidden | {"item": [self.values("item")[n - 1] for n in ticks], **fields}


class Client:
    """Somebody's browser, without its script."""

    def __init__(self, link):
        self.link, self.origin = link, "http://" + urlsplit(link).netloc
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        self.first = self.get(link)

    def get(self, address, **headers):
        return self._send(Request(urljoin(self.link, address), headers=headers))

    def post(self, address, fields, origin=None):
        headers = {"Origin": origin or self.origin} if origin != "" else {}
        body = urlencode(fields, doseq=True).encode()
        return self._send(Request(urljoin(self.link, address), body, headers))

    def link_for(self, name, scope=""):
        page = self.post("markers", {"name": name, "scope": scope, "from": "markers"})
        return re.search(rf'value="(\S+)" aria-label="The link of {name}"', page.html)[1]

    def _send(self, request):
        try:
            reply = self._opener.open(request)
        except HTTPError as refusal:
            reply = refusal
        with reply:
            return Reply(reply.status, reply.read().decode(), dict(reply.headers))
