"""Who may do what at a running desk."""

import re
import shutil
from urllib.parse import urlsplit

import psutil
import pytest

from tests.courses import UNIT, WRITTEN, program
from tests.desk.support import ANSWERS, QUESTION, Client, running_desk, scores_in
from tests.desk.test_marking import LINES

pytestmark = pytest.mark.xdist_group("desk")
INSTRUCTORS_PAGES = (
    "class", "students", "students?find=a", "student/ada", f"unit/{UNIT}", f"work/{UNIT}/ada",
    f"question/{QUESTION}", f"question/{UNIT}/{UNIT}/{LINES}", f"mark/{UNIT}/{UNIT}/{LINES}",
    "markers", "tasks",
)  # fmt: skip


@pytest.fixture(scope="module")
def desk(graded_class, tmp_path_factory):
    root = shutil.copytree(graded_class, tmp_path_factory.mktemp("served") / "course")
    with running_desk(root) as (process, link):
        yield root, process, Client(link)


def test_it_listens_on_loopback_only(desk):
    sockets = psutil.Process(desk[1].pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


def test_every_page_needs_a_valid_link(desk):
    root, _, instructor = desk
    for link in (instructor.origin, instructor.link[:-1], f"{instructor.origin}/?token=%C3%A9"):
        stranger = Client(link)
        for address in ("", "history", f"mark/{QUESTION}", "no-such-page", *INSTRUCTORS_PAGES):
            assert stranger.get(address).status == 403
        assert "Ask the instructor" in stranger.post("markers", {"name": "Nobody"}).text
    token = instructor.link.partition("-")[2].encode()
    assert token not in (root / "gradebook.db").read_bytes()
    assert (root / ".desk-secret").stat().st_mode & 0o077 == 0


def test_another_origin_is_refused(desk):
    instructor = desk[2]
    for origin in ("http://localhost:1", "null", ""):
        assert instructor.post("markers", {"name": "Elsewhere"}, origin).status == 403
    assert instructor.get("", Host="other.example").status == 403
    assert instructor.get("", **{"Sec-Fetch-Site": "same-site"}).status == 403
    page = instructor.get("markers")
    assert "Elsewhere" not in page.text
    assert "default-src 'none'; script-src 'self'" in page.headers["Content-Security-Policy"]


def test_a_marker_can_only_mark_sees_no_name_and_can_be_revoked(desk):
    root, _, instructor = desk
    marker = Client(instructor.link_for("Tutor"))
    assert f"{len(ANSWERS)} answers to mark" in marker.first.text
    for address in INSTRUCTORS_PAGES:
        assert marker.get(address).status == 403
    for address in ("tasks", "markers", f"sheet/{QUESTION}", f"question/{QUESTION}"):
        assert marker.post(address, {"task": "grade", "unit": UNIT, "name": "X"}).status == 403
    assert marker.post("history", {"change": 1}).status == 403
    page, seen = marker.get(f"mark/{QUESTION}"), []
    while page.answer_address:
        seen.append(page)
        page = marker.post(page.answer_address, page.form(1))
    assert set(scores_in(root).values()) == {1}
    everything = "".join(each.html for each in (*seen, marker.get("history")))
    assert not re.search(rf"\b({'|'.join(ANSWERS)})\b", re.sub(r"base64,[^\"]*", "", everything))
    assert "scheme.mark" not in everything
    assert "onerror=&" in everything or 'onerror="alert(2)"&gt;' in everything
    assert not re.search(r"<script>|<img src=\"x", everything)
    instructor.post("markers", {"revoke": "Tutor"})
    assert marker.post(seen[0].answer_address, seen[0].form(2)).status == 403
    assert Client(marker.link).first.status == 403
    assert re.search(r"Tutor\w+ [\d-]+ [\d:]+ UTC Gave 1 of 2", instructor.get("history").text)


def test_the_instructors_pages_open_and_bad_addresses_get_a_sentence(desk):
    instructor = desk[2]
    for address in INSTRUCTORS_PAGES:
        page = instructor.get(address)
        assert page.status == 200, address
        assert not re.search(r"<script>|<img src=\"x|(src|href)=\"(http|//)", page.html)
    assert "<h1>ada</h1>" in instructor.get("students?find=ADA").html
    for address in (
        "student/nobody",
        "unit/..%2F",
        f"mark/{UNIT}/{UNIT}/none",
        f"work/{UNIT}/none",
    ):
        assert "There is no such page" in instructor.get(address).text
    assert "no longer there" in instructor.get(f"mark/{QUESTION}/none").text


def test_a_port_in_use_gets_a_sentence(desk):
    port = urlsplit(desk[2].link).port
    assert "choose another with --port" in program(
        desk[0], "workbook", "desk", "--port", port, fails=True
    )


@pytest.mark.sweep
def test_it_serves_under_a_prefix_and_runs_the_courses_code_only_in_children(root):
    log = root / "importers"
    with (root / "solutions_lib/__init__.py").open("a") as file:
        file.write(f"\nimport os\nprint(os.getpid(), file=open({str(log)!r}, 'a'))\n")
    with running_desk(root, "--url", "http://localhost/course/desk") as (process, link):
        (port,) = [each.laddr.port for each in psutil.Process(process.pid).net_connections()]
        instructor = Client(link.replace("localhost", f"127.0.0.1:{port}"))
        assert "the unit has changed since it was graded" in instructor.first.text
        pages = [instructor.get(address) for address in (*INSTRUCTORS_PAGES, f"mark/{QUESTION}")]
        addresses = re.findall(
            r'(?:href|src|action)="(?!data:)(.*?)"', str([p.html for p in pages])
        )
        assert {address[:13] for address in addresses} == {"/course/desk/"}
        master = root / "source" / UNIT / f"{UNIT}.ipynb"
        original = master.read_text()
        master.write_text(original.replace("two lines for the same data", "a new title"))
        assert "a new title" in instructor.get(f"mark/{QUESTION}").text
        master.write_text(original.replace(f'"{WRITTEN}"', "7"))
        assert "The course is at fault" in instructor.get("").text
    assert log.read_text() and str(process.pid) not in log.read_text().split()
