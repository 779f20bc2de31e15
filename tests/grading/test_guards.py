"""The sandbox, tried on files, servers and processes that these tests make."""

import ctypes
import errno
import os
import platform
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import solutions_lib
from grader.course.course import Course
from grader.course.limits import Limits
from grader.errors import WorkbookError
from grader.run import fork_server
from grader.run.fork_server import ForkServer
from grader.run.sandbox import Sandbox
from grader.run.scratch import Handout
from grader.run.session import Session
from tests.courses import NO_SANDBOX, UNIT, hand_in, solved, standings_in, workbook

pytestmark = pytest.mark.skipif(bool(NO_SANDBOX), reason=NO_SANDBOX)


@pytest.fixture(scope="module")
def guarded(released_course):
    os.environ["WORKBOOK_TEST_SECRET"] = "secret"
    with ForkServer(Course.open(released_course)) as started:
        del os.environ["WORKBOOK_TEST_SECRET"]
        yield started


@pytest.fixture
def session(guarded):
    with Session(guarded, Limits(), {"own.txt": b"mine"}) as started:
        assert not started.run("import os, shutil, socket, subprocess, sys").error
        yield started


def refused(session, source):
    return session.run(source).error.startswith("PermissionError")


def printed(session, source):
    run = session.run(f"print({source})")
    assert not run.error
    return run.outputs[0].text.strip()


@pytest.mark.parametrize(
    "name",
    [
        f"source/{UNIT}/{UNIT}.ipynb",
        "solutions_lib/maths/least_squares.py",
        "gradebook.db",
        "nbgrader_config.py",
    ],
)
def test_the_course_cannot_be_read(name, session, released_course):
    path = released_course / name
    assert path.exists()
    assert refused(session, f"open({str(path)!r})")
    assert refused(session, f"os.listdir({str(path.parent)!r})")
    assert session.run(f"os.symlink({str(path)!r}, 'link'); open('link')").error


def test_the_installed_solutions_and_a_classmates_folder_cannot_be_read(session, guarded):
    assert refused(session, f"open({solutions_lib.__file__!r})")
    with Session(guarded, Limits(), {"theirs.txt": b"secret"}) as classmate:
        classmate.run("import os")
        folder = printed(classmate, "os.getcwd()")
        assert Path(folder, "theirs.txt").exists()
        assert refused(session, f"open({folder + '/theirs.txt'!r})")


def test_a_course_inside_a_readable_folder_is_carved_out(tmp_path):
    packages = tmp_path / "site-packages"
    for name in ("numpy", "solutions_lib", "grader", "course"):
        (packages / name).mkdir(parents=True)
        (packages / name / "file").touch()
    (packages / "link").symlink_to(packages / "grader")
    (tmp_path / "scratch").mkdir()
    if not (pid := os.fork()):
        readable = []
        try:
            Sandbox([packages], [packages / "course"], tmp_path / "scratch").confine(
                tmp_path / "scratch", False
            )
            for name in ("numpy", "solutions_lib", "grader", "course", "link"):
                with suppress(PermissionError):
                    (packages / name / "file").read_bytes()
                    readable.append(name)
        finally:
            os._exit(readable != ["numpy"])
    assert os.waitpid(pid, 0)[1] == 0


def test_only_the_scratch_folder_can_be_written(session, tmp_path):
    target = tmp_path / "file"
    target.write_text("kept")
    mode = target.stat().st_mode
    for action in (
        "open({}, 'w')",
        "os.remove({})",
        "os.truncate({}, 0)",
        "os.rename({}, 'x')",
        "open({} + '2', 'w')",
    ):
        assert refused(session, action.format(repr(str(target)))), action
    session.run(f"os.chmod({str(target)!r}, 0)")
    assert (target.read_text(), target.stat().st_mode) == ("kept", mode)
    assert printed(session, "open(shutil.copy2('own.txt', 'copy.txt')).read()") == "mine"


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_there_is_no_network(kind, session):
    with socket.socket(type=getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0))
        assert refused(
            session, f"socket.socket(type=socket.{kind}).connect({server.getsockname()})"
        )


def test_a_local_socket_cannot_be_reached(session):
    name = f"\0workbook-test-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as server:
        server.bind(name)
        assert refused(
            session, f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {name!r})"
        )


def test_the_environment_is_clean(session):
    assert "SECRET" not in printed(session, "dict(os.environ)")
    assert refused(session, f"open('/proc/{os.getpid()}/environ')")


def test_other_processes_cannot_be_touched(session):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert refused(session, f"os.kill({other.pid}, 9)")
        assert refused(
            session, f"import resource; resource.prlimit({other.pid}, resource.RLIMIT_CPU, (1, 1))"
        )
        assert refused(session, f"import fcntl; fcntl.fcntl(0, fcntl.F_SETOWN, {other.pid})")
        other.communicate(b"\n")
    assert other.returncode == 0


def test_limits_cannot_be_raised_and_a_limit_of_no_processes_holds(guarded):
    with Session(guarded, Limits(processes=0), {}) as session:
        raised = session.run("import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))")
        assert raised.error
        assert refused(session, "import os; os.fork()")
        assert refused(session, "import subprocess; subprocess.run(['true'])")


def test_a_shell_command_is_as_confined_as_python(session, released_course, tmp_path):
    secret, target = released_course / "nbgrader_config.py", tmp_path / "file"
    run = session.run(f"!cat own.txt; cat {secret}; echo x > {target}; kill -0 {os.getpid()}")
    said = run.outputs[0].text
    assert said.startswith("mine")
    assert (said.count("Permission denied"), said.count("not permitted")) == (2, 1)
    assert not target.exists()


def test_the_judge_passes_on_no_signal_to_another_process(session):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        lie = "import time; os.getpgid = lambda _: os.getpgrp()"
        assert not session.run(f"{lie}; os.kill({other.pid}, 9); time.sleep(0.2)").error
        other.communicate(b"\n")
    assert other.returncode == 0


def test_each_student_has_a_temporary_folder_of_their_own(session, guarded):
    name = f"/tmp/workbook-test-{os.getpid()}.txt"
    session.run(f"with open({name!r}, 'w') as file: file.write('mine')")
    assert printed(session, f"open({name!r}).read()") == "mine"
    assert not Path(name).exists()
    with Session(guarded, Limits(), {}) as classmate:
        assert classmate.run(f"open({name!r})").error.startswith("FileNotFoundError")


@pytest.mark.parametrize(
    "change",
    [
        "pass",
        "open('data/a.csv', 'r+').write('X')",
        "open('data/new.csv', 'w').close()",
        "open('/tmp/left', 'w').close()",
        "os.remove('data/a.csv')",
        "os.rename('data/a.csv', 'c'); os.rename('data/b.csv', 'data/a.csv'); os.rename('c', 'data/b.csv')",
        "os.rename('own.txt', 'kept.txt')",
    ],
)
def test_a_student_leaves_nothing_in_the_next_students_hand_out(change, guarded):
    handout = Handout("unit", {"data/a.csv": b"a", "data/b.csv": b"b"})
    with Session(guarded, Limits(), {"own.txt": b"mine"}, handout) as first:
        assert not first.run(f"import os; {change}").error
    with Session(guarded, Limits(), {}, handout) as second:
        files = "{p.name: p.read_text() for p in sorted(Path('..').rglob('*')) if p.is_file()}"
        second.run("from pathlib import Path")
        assert printed(second, files) == "{'a.csv': 'a', 'b.csv': 'b'}"


def fails_to_start(course, monkeypatch, damage):
    monkeypatch.setattr(fork_server, "START", f"{damage}\n{fork_server.START}")
    with ForkServer(Course.open(course)) as started, pytest.raises(WorkbookError) as raised:
        started.wait_until_ready()
    return str(raised.value)


def test_grading_stops_if_the_sandbox_would_keep_libraries_out(released_course, monkeypatch):
    drop_rules = (
        "import landlock; allow = landlock.Ruleset.allow; landlock.Ruleset.allow = "
        "lambda self, *paths, rules: allow(self, *(p for p in paths if '/lib' not in str(p)), rules=rules)"
    )
    assert "could not load libraries" in fails_to_start(released_course, monkeypatch, drop_rules)


@pytest.mark.parametrize(
    ("number", "advice"),
    [(errno.ENOSYS, "has no Landlock"), (errno.EOPNOTSUPP, "lsm="), (errno.EPERM, "container")],
)
def test_the_advice_fits_the_machine(number, advice, monkeypatch, tmp_path):
    import landlock.plumbing

    def refuse():
        ctypes.set_errno(number)
        landlock.plumbing.syscall_errcheck(-1, refuse, ())

    monkeypatch.setattr(platform, "release", lambda: "6.6.105+")
    monkeypatch.setattr(landlock, "landlock_abi_version", refuse)
    with pytest.raises(OSError, match=rf"6\.6\.105\+.*{advice}"):
        Sandbox([], [], tmp_path)


def test_child_processes_stop_at_their_limit_and_none_is_left(guarded):
    fork = (
        "import os, time\nfor _ in range({}):\n    if not os.fork(): time.sleep(60)\ntime.sleep({})"
    )
    with Session(guarded, Limits(processes=2), {}) as session:
        assert not session.run(fork.format(2, 0.2)).stopped
        leader = psutil.Process(int(printed(session, "os.getpid()")))
        family = leader.children()
        assert len(family) == 2
        assert refused(session, "os.setpgid(0, 0)")
        assert "limit of 2 child processes" in session.run(fork.format(3, 5)).stopped
    psutil.wait_procs(family, timeout=5)
    assert not [p for p in family if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def test_libraries_still_work(session):
    run = session.run(
        "import asyncio, threading, tempfile, numpy as np\n"
        "from sklearn.ensemble import RandomForestClassifier\n"
        "from sklearn.model_selection import cross_val_score\n"
        "from sklearn.neighbors import KNeighborsClassifier\n"
        "from sklearn.datasets import load_wine\n"
        "for model in RandomForestClassifier(5, n_jobs=-1), KNeighborsClassifier():\n"
        "    cross_val_score(model, *load_wine(return_X_y=True), n_jobs=-1, error_score='raise')\n"
        "asyncio.run(asyncio.sleep(0)); tempfile.NamedTemporaryFile().write(b'x')"
    )
    assert (run.error, run.stopped) == ("", "")


def test_a_link_in_a_submission_is_not_followed(course):
    path = hand_in(course, "ada", solved("ada"))
    path.unlink()
    path.symlink_to(course / "source" / UNIT / f"{UNIT}.ipynb")
    workbook(course, "grade")
    assert standings_in(course)["ada"].so_far is None
