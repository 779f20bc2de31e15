"""`workbook watch` on a course that uses Canvas."""

from grader.course.course import Course
from grader.run.fork_server import ForkServer
from grader.watch.canvas import CanvasRounds
from tests.marks.small_unit import answered


def test_a_round_answers_new_work_and_posts_no_grade(root, canvas, monkeypatch):
    canvas.enrol("ada")
    canvas.submit("ada", answered(root))
    course, clock = Course.open(root), [0.0]
    monkeypatch.setattr("grader.watch.canvas.monotonic", lambda: clock[0])

    def after(seconds):
        clock[0] += seconds
        lines = []
        while rounds.is_due():
            lines += rounds.step()
        return "\n".join(lines)

    with ForkServer(course) as fork_server:
        rounds = CanvasRounds(course, fork_server)
        assert "1 graded" in after(0)
        assert (len(canvas.pages("ada")), canvas.scores()) == (1, {"ada": None})
        asked = len(canvas.requests)
        assert (after(59), len(canvas.requests)) == ("", asked)
        assert (after(1), len(canvas.pages("ada"))) == ("", 1)
        assert len(canvas.requests) > asked

        with monkeypatch.context() as patch:
            patch.setenv("CANVAS_TOKEN", "expired")
            assert "Canvas will be tried again" in after(60)
            assert after(60) == ""
        canvas.submit("ada", answered(root, a="a = 5"), "2020-03-01T13:00:00Z")
        after(60)
        assert (len(canvas.pages("ada")), canvas.scores()) == (2, {"ada": None})
