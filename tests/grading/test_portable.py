"""The worker for Windows and macOS, run on Linux beside the forking one."""

import os
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from grader.course.limits import Limits
from grader.run.portable import Spawner
from grader.run.session import Session
from grader.run.workers import PORTABLE_VARIABLE, may_fork
from tests.courses import UNIT, configure, results_in, workbook
from tests.grading.hard_class import hand_in_hard_class
from tests.support import COURSE


@pytest.fixture
def spawner():
    with Spawner(COURSE, "none") as started:
        yield started
    assert not started.scratch_root.exists()


@pytest.mark.parametrize(
    ("system", "forks"), [("linux", True), ("darwin", False), ("win32", False)]
)
def test_only_linux_forks(system, forks, monkeypatch):
    monkeypatch.setattr(sys, "platform", system)
    assert may_fork() == forks


@pytest.mark.parametrize(
    ("system", "advice"),
    [("linux", PORTABLE_VARIABLE), ("darwin", "virtual machine"), ("win32", "WSL 2")],
)
def test_it_stops_by_default_with_advice_for_the_machine(system, advice, course, monkeypatch):
    configure(course, "c.Limits.trust_submissions = False")
    workbook(course, "simulate", UNIT, "--students", 1)
    monkeypatch.setenv(PORTABLE_VARIABLE, "1")
    monkeypatch.setattr("grader.run.portable.sys", type("System", (), {"platform": system}))
    said = workbook(course, "grade", fails=True)
    assert advice in said and "trust_submissions = True" in said
    assert not results_in(course)


@pytest.mark.sweep
def test_it_gives_the_forking_workers_marks(course, tmp_path, monkeypatch):
    workbook(course, "simulate", UNIT, "--students", 6, "--seed", 3)
    expected = hand_in_hard_class(course)
    portable = shutil.copytree(course, tmp_path / "portable")
    workbook(course, "grade")
    configure(portable, "c.Limits.trust_submissions = True")
    monkeypatch.setenv(PORTABLE_VARIABLE, "1")
    monkeypatch.setattr(os, "fork", None)
    workbook(portable, "grade", "--jobs", 2)
    results = results_in(portable)
    assert results == results_in(course)
    assert {student: results[student][:2] for student in expected} == expected
    assert len({results[student][0] for student in results.keys() - expected}) > 2


@pytest.mark.sweep
def test_hidden_inputs_reach_no_later_cell(spawner):
    source = "seen = []\ndef f(x):\n    seen.append(x); open('seen', 'w').close(); return 2 * x"
    with Session(spawner, Limits(), {}) as session:
        session.run(source)
        assert session.call("f", [[21]])[0].value == 42
        assert session.run("import os; print(seen, os.listdir())").outputs[0].text == "[] []\n"


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("held = b'x' * 300 * 2**20", "100 MB of memory"),
        ("for _ in range(2): subprocess.Popen(['sleep', '60'])", "1 child processes"),
        ("open('big', 'wb').write(bytes(3 * 2**20))", "1 MB in"),
    ],
)
def test_the_limits_hold_and_no_process_is_left(source, limit, spawner):
    before = psutil.Process().children(recursive=True)
    with Session(spawner, Limits(memory_mb=100, processes=1, files_mb=1), {}) as session:
        assert limit in session.run(f"import subprocess, time\n{source}; time.sleep(3)").stopped
    assert psutil.Process().children(recursive=True) == before


@pytest.mark.sweep
def test_an_endless_loop_ends_with_a_killed_grader(tmp_path):
    started = tmp_path / "started"
    loop = f"import os; open({str(started)!r}, 'w').close()\nwhile True: pass"
    script = (
        "from tests.grading.test_portable import *\n"
        f"Session(Spawner(COURSE, 'none'), Limits(cpu_seconds=100), {{}}).run({loop!r})"
    )
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=COURSE.root, env=environment
    ) as judge:
        while not started.exists() and judge.poll() is None:
            time.sleep(0.1)
        (student,) = psutil.Process(judge.pid).children()
        judge.kill()
    psutil.wait_procs([student], timeout=20)
    assert not student.is_running() or student.status() == psutil.STATUS_ZOMBIE
