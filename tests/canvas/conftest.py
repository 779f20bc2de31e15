import pytest

from tests.canvas.stand_in import COURSE, TOKEN, Canvas, serving
from tests.courses import configure
from tests.marks.conftest import quick, root, small_course  # noqa: F401


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the client would have slept."""
    slept = []
    monkeypatch.setattr("grader.canvas.transport.sleep", slept.append)
    return slept


@pytest.fixture
def canvas(root, quick, waits, monkeypatch):  # noqa: F811
    canvas = Canvas()
    with serving(canvas, "canvas") as canvas.url, serving(canvas, "store") as canvas.store:
        configure(root, f"c.Canvas.url = {canvas.url!r}", f"c.Canvas.course_id = {COURSE}")
        monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
        yield canvas
    assert not [e for e in canvas.requests if e.server == "store" and "Authorization" in e.headers]
    stored = (path for path in root.rglob("*") if path.is_file())
    assert not [path for path in stored if TOKEN.encode() in path.read_bytes()]
