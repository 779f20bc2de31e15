"""`workbook watch` on an exchange that students use through nbgrader's own code."""

import os
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

import psutil
import pytest

from grader.course import deadlines
from grader.course.course import Course
from grader.run.fork_server import ForkServer
from grader.watch import worker as worker_module
from grader.watch.review import review
from grader.watch.worker import Worker
from tests.courses import UNIT, WRITTEN, configure, mark_by_hand, program, standings_in, workbook
from tests.term.files import NOTEBOOK, enrol, work
from tests.term.test_exchange import exchange

MASTER = f"source/{UNIT}/{NOTEBOOK}"


@pytest.fixture
def root(course):
    workbook(course, "due", "04", "2099-01-01 12:00")
    exchange(course, "ReleaseAssignment")
    return course


def submit(root, student, **answers):
    folder = root.parent / f"home-{student}" / UNIT
    if not folder.exists():
        exchange(root, "FetchAssignment", student)
    (folder / NOTEBOOK).write_bytes(work(student, **answers))
    before = set(root.glob("exchange/*/inbound/*"))
    exchange(root, "Submit", student)
    (made,) = set(root.glob("exchange/*/inbound/*")) - before
    return made


def pages_of(root, student):
    found = exchange(root, "FetchFeedback", student).glob(f"feedback/*/{UNIT}.html")
    return [path.read_text() for path in sorted(found)]


def written_files(root):
    tops = ("submitted", "autograded", "feedback", "collections", "exchange")
    return {path: path.stat().st_mtime_ns for top in tops for path in (root / top).rglob("*")}


@contextmanager
def watching(root):
    """Yields a function that does all that is due, with the review in this process."""
    course = Course.open(root)
    with ForkServer(course) as fork_server, closing(Worker(course, fork_server)) as worker:
        worker._reviewer.poll, worker._cold = lambda strangers: None, []

        def drain():
            worker.look()
            lines = list(worker.step()) if worker.has_work() or worker._notes else []
            return lines + (drain() if worker.has_work() else [])

        def settle():
            lines = drain()
            strangers = {folder.name.partition("+")[0] for folder in worker._strangers}
            worker.take_on(review(course, [UNIT], strangers))
            return "\n".join(lines + drain())

        yield settle


def test_a_term_from_the_first_try_to_the_final_mark(root, monkeypatch):
    enrol(root, "id\nada\n")
    with watching(root) as settle:
        submit(root, "ada", **{WRITTEN: "First."})
        assert "sent early feedback to ada" in settle()
        submit(root, "ada", **{WRITTEN: "Second."})
        settle()
        first, second = pages_of(root, "ada")
        assert ("2 of 3" in first, "1 of 3" in second, "of 25" in second) == (True, True, False)
        before = written_files(root)
        assert (settle(), written_files(root)) == ("", before)
        assert len(list(root.glob("collections/*/*/"))) == 2

        submit(root, "bo")
        assert "fits nobody on the roster" in settle()
        assert settle() == ""
        enrol(root, "id\nada\nbo\n")
        assert "sent early feedback to bo" in settle()

        monkeypatch.setattr(deadlines, "now", lambda: datetime(2099, 1, 2))
        assert "sent the full page to ada, bo" in settle()
        assert "23 of 25" in pages_of(root, "bo")[-1]
        mark_by_hand(root, "ada", 1.5)
        assert settle() == f"{UNIT}: sent the full page to ada."
        assert "24.5 of 25" in pages_of(root, "ada")[-1]

        mark_by_hand(root, "ada", 2)
        workbook(root, "feedback")
        assert settle() == ""
    before = written_files(root)
    with watching(root) as settle:
        assert (settle(), written_files(root)) == ("", before)


@pytest.mark.sweep
def test_a_submission_waits_until_it_is_copied(root):
    folder = submit(root, "ada")
    secret = (folder / "submission_secret.txt").read_text()
    (folder / "submission_secret.txt").unlink()
    with watching(root) as settle:
        assert settle() == ""
        (folder / "submission_secret.txt").write_text(secret)
        folder.chmod(0o755)
        assert settle() == ""
        folder.chmod(0o777)
        assert "sent early feedback to ada" in settle()


@pytest.mark.sweep
def test_a_burst_goes_in_batches_and_one_fault_holds_up_nobody(root, monkeypatch):
    students = [f"s{number:02}" for number in range(20)]
    for student in students:
        submit(root, student)
    answer = worker_module.answer

    def failing(course, unit, batch, launcher):
        if "s18" in batch:
            raise ValueError("odd")
        return answer(course, unit, batch, launcher)

    monkeypatch.setattr(worker_module, "answer", failing)
    with watching(root) as settle:
        said = settle() + settle()
    assert (said.count("16 graded"), said.count("s18: ValueError")) == (1, 1)
    assert [each for each in students if not pages_of(root, each)] == ["s18"]
    assert len(list(root.glob("collections/*/*/"))) == 2
    monkeypatch.undo()
    with watching(root) as settle:
        assert settle().endswith("sent early feedback to s18.")


@pytest.mark.sweep
def test_an_edit_moves_no_mark_that_was_returned_and_an_undo_stays_undone(root):
    workbook(root, "due", "04", "2020-01-01 12:00")
    with watching(root) as settle:
        submit(root, "ada")
        submit(root, "bo", **{WRITTEN: "It waits for a marker."})
        settle()
        submit(root, "cy")
        settle()
    workbook(root, "collect", "04", "--undo")
    configure(root, "c.Limits.cpu_seconds = 11")
    with watching(root) as settle:
        said = settle()
        assert "has changed since ada had marks" in said
        assert "sent the full page to bo." in said
        assert settle() == ""
        assert not (root / "submitted/cy").exists()
        assert standings_in(root)["ada"].final is None
        workbook(root, "grade")
        assert settle() == f"{UNIT}: sent the full page to ada."


@contextmanager
def running(root):
    """Yields the process, and a function that reads its output as far as some words."""
    command = [Path(sys.executable).with_name("workbook"), "watch"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as process:

        def until(words):
            said = ""
            while words not in said:
                said += (line := process.stdout.readline())
                assert line, said
            return said

        try:
            yield process, until
        finally:
            process.terminate()


@pytest.mark.sweep
def test_the_command_survives_edits_other_commands_and_being_killed(root):
    settings = (root / "nbgrader_config.py").read_text()
    master = (root / MASTER).read_text()
    with running(root) as (process, until):
        until("is ready")
        assert "already running" in program(root, "workbook", "watch", fails=True)
        submit(root, "ada")
        until("sent early feedback to ada")
        assert "1 unchanged" in workbook(root, "grade")

        (root / MASTER).write_text(master[:100])
        until("has to wait")
        submit(root, "bo")
        until("1 new")
        (root / MASTER).write_text(master)
        assert "has to wait" not in until("sent early feedback to bo")

        submit(root, "cy")
        until("sent early feedback to cy")
        configure(root, "c.Feedback.tries = (")
        until("Fix ")
        (root / "nbgrader_config.py").write_text(settings + "c.Feedback.tries = 7\n")
        until("Watching")
        until("sent early feedback to")
        assert "6 of 7" in pages_of(root, "ada")[-1]

        family = psutil.Process(process.pid).children(recursive=True)
        os.kill(process.pid, signal.SIGKILL)
        for each in family:
            while each.is_running() and each.status() != psutil.STATUS_ZOMBIE:
                psutil.wait_procs([each], timeout=0.1)
    submit(root, "di")
    with running(root) as (process, until):
        assert "(exchange): 1 new." in until("sent early feedback to di")
        workbook(root, "due", "04", "2020-01-01 12:00")
        until("sent the full page to ada")
    assert process.returncode == 0


def test_it_needs_a_course(tmp_path):
    assert "Go to your course's folder" in workbook(tmp_path, "watch", fails=True)
