"""Four markers at once, while `grade` runs and the desk is killed and started again."""

import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from threading import Barrier, Event
from urllib.parse import urlsplit

import pytest

from grader.course.course import Course
from grader.gradebook.database import connect
from grader.gradebook.history import history
from tests.courses import WRITTEN, hand_in, solved, workbook
from tests.desk.support import QUESTION, Client, marking_in, running_desk, scores_in

STUDENTS, MARKERS, KILLS_AFTER = 72, 4, (15, 40)
PATIENCE_SECONDS = 300


def persistently(send):
    """As the page's script does, send it again until the desk answers."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return send()
        except (OSError, HTTPException):
            assert time.monotonic() < deadline
            time.sleep(0.05)


def keep_grading(root, started, stop):
    while not stop.is_set():
        started.set()
        command = [sys.executable, "-P", "-m", "grader", "grade", "--force", "-j", "1"]
        subprocess.run(command, cwd=root, check=True, stdout=subprocess.DEVNULL)


def mark_all(client, seed, saved):
    chance = random.Random(seed)
    page = persistently(lambda: client.get(f"mark/{QUESTION}"))
    while address := page.answer_address:
        form = page.form(score=str(chance.randrange(200) / 100))
        page = persistently(lambda address=address, form=form: client.post(address, form))
        assert page.status == 200, page.text
        saved.append((address.rpartition("/")[2], float(form["score"])))
        time.sleep(0.3)  # Reading takes a while, and `grade` writes in the meantime.


@pytest.mark.sweep
def test_no_saved_mark_is_lost_and_none_is_overwritten_unknowingly(course):
    for number in range(STUDENTS):
        hand_in(course, f"s{number}", solved(f"s{number}", **{WRITTEN: f"Answer {number}."}))
    workbook(course, "grade")
    with running_desk(course) as (_, link):
        instructor, port = Client(link), urlsplit(link).port
        clients = [Client(instructor.link_for(f"Marker {n}")) for n in range(MARKERS)]
    saved, started, stop = [], Event(), Event()
    with ThreadPoolExecutor(2 * MARKERS + 1) as pool:
        grading = pool.submit(keep_grading, course, started, stop)
        started.wait()
        try:
            markers = [pool.submit(mark_all, c, n, saved) for n, c in enumerate(clients)]
            for count in KILLS_AFTER:
                with running_desk(course, "--port", port) as (process, _):
                    while len(saved) < count and not any(each.done() for each in markers):
                        time.sleep(0.01)
                    process.kill()
            with running_desk(course, "--port", port):
                for each in markers:
                    each.result()
                contested, winners = all_mark_one(pool, clients, saved[0][0])
        finally:
            stop.set()
        grading.result()

    assert len(saved) == len(dict(saved)) == STUDENTS, "each answer went to one marker"
    assert len(winners) == 1
    with marking_in(course) as marking:
        students = {row.id: row.student for row in marking.rows()}
    expected = dict(saved) | {contested: winners[0]}
    assert scores_in(course) == {students[grade]: score for grade, score in expected.items()}
    with connect(Course.open(course)) as database:
        assert sum(bool(entry.edit.marks) for entry in history(database)) == STUDENTS + 1


def all_mark_one(pool, clients, grade):
    """Each opens the same answer, and they save different scores at the same moment."""
    together = Barrier(len(clients))

    def save(client, score):
        page = client.get(f"mark/{QUESTION}/{grade}")
        together.wait()
        reply = client.post(page.answer_address, page.form(score=str(score)))
        assert reply.status == 200 or "since you saw it" in reply.text
        return score if reply.status == 200 else None

    return grade, list(filter(None, pool.map(save, clients, (0.001, 0.002, 0.003, 0.004))))
