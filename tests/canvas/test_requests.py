"""Where the token goes, and what a bad answer does. Every address here is the test's own."""

import logging
import os

import pytest
import requests

from grader.canvas.transport import Refusal, Transport
from tests.canvas.stand_in import BROKEN, THROTTLED, TOKEN
from tests.canvas.test_term import marked_class, run
from tests.courses import configure, program
from tests.marks.small_unit import answered, standing


def test_the_token_is_in_no_log_and_no_error(root, canvas, caplog):
    caplog.set_level(logging.DEBUG)
    marked_class(root, canvas, "ada")
    said = run(root, "feedback")
    assert "Request: PUT" in caplog.text and TOKEN not in caplog.text
    canvas.before = lambda request: (400, {}, request.headers)
    assert TOKEN not in said + run(root, "collect", fails=True)


def test_students_code_cannot_see_the_token(root, canvas):
    assert os.environ["CANVAS_TOKEN"] == TOKEN
    canvas.enrol("ada")
    canvas.submit(
        "ada", answered(root, a="import os\na = 5 if 'CANVAS_TOKEN' in os.environ else 1")
    )
    run(root, "collect")
    # The shared fork server started before the token was set, so this starts its own.
    program(root, "workbook", "grade")
    assert standing(root).scores["lab", "a"] == 2


@pytest.mark.parametrize("header", ["Link", "Location"])
def test_a_list_is_not_followed_to_another_server(root, canvas, header):
    there = f"{canvas.store}/{canvas.url}/api/v1/courses/7/assignments"
    answers = {
        "Link": (200, {"Link": f'<{there}>; rel="next"'}, []),
        "Location": (302, {"Location": there}, b""),
    }
    canvas.before = lambda request: answers[header]
    assert "another address" in run(root, "collect", fails=True)
    assert not canvas.seen("GET", "store")


def test_plain_http_is_only_for_a_canvas_on_loopback(root, canvas):
    request = requests.Request("GET", f"{canvas.store}/1").prepare()
    with pytest.raises(Refusal, match="not https"):
        Transport("https://canvas.invalid/", TOKEN).send(request)
    configure(root, f"c.Canvas.url = {canvas.url.replace('//', '//me:word@')!r}")
    assert "to an https address" in run(root, "collect", fails=True)
    assert not canvas.requests


@pytest.mark.parametrize("token", ["", "two\nlines"])
def test_a_missing_or_damaged_token_is_named(root, canvas, monkeypatch, token):
    monkeypatch.setenv("CANVAS_TOKEN", token)
    said = run(root, "collect", fails=True)
    assert "CANVAS_TOKEN" in said and "lines" not in said and not canvas.requests


def test_retries_waits_and_pages_are_bounded(root, canvas, waits, monkeypatch):
    slow = (429, {"Retry-After": "86400"}, b"")
    for answer, cause in [(THROTTLED[403], "limiting"), (slow, "limiting"), (BROKEN, "its own")]:
        canvas.requests.clear()
        canvas.before = lambda request, answer=answer: answer
        assert cause in run(root, "collect", fails=True) and len(canvas.requests) == 6
    assert max(waits) == 30
    monkeypatch.setattr("grader.canvas.client.MAX_PAGES", 3)
    canvas.before = lambda r: (200, {"Link": f'<{canvas.url}{r.path}>; rel="next"'}, [])
    assert "over 3 pages" in run(root, "collect", fails=True)
    canvas.before = lambda request: (200, {}, b"<html>Log in</html>")
    assert "not one of Canvas's" in run(root, "collect", fails=True)


def test_a_file_that_is_cut_short_is_fetched_next_time(root, canvas):
    for name in ("ada", "bo"):
        canvas.enrol(name)
        canvas.submit(name, answered(root))
    first = f"/{min(canvas.files)}"
    canvas.before = lambda request: (200, {}, b"{") if request.path == first else None
    assert "Not downloaded: ada's work" in run(root, "collect", fails=True)
    assert [each.name for each in root.glob("submitted/*/")] == ["bo"]
    canvas.before = lambda request: None
    assert "1 new" in run(root, "collect")
    assert len(canvas.seen("GET", "store")) == 3
