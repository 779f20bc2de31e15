"""The sandbox, tried on files, servers and processes that these tests make."""

import os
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
from grader.run.fork_server import ForkServer
from grader.run.sandbox import Sandbox
from grader.run.session import Session
from tests.courses import NO_SANDBOX, UNIT, hand_in, solved, standings_in, workbook

pytestmark = pytest.mark.skipif(bool(NO_SANDBOX), reason=NO_SANDBOX)


@pytest.fixture(scope="module")
def guarded(released_course):
    os.environ["WORKBOOK_TEST_SECRET"] = "secret"
    with ForkServer(
        Course.open(released_course),
    ) as fork_server:
        del os.environ["WORKBOOK_TEST_SECRET"]
        yield fork_server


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


def test_limits_cannot_be_raised_and_no_process_started(session):
    assert session.run("import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))").error
    assert refused(session, "os.fork()")
    assert refused(session, "subprocess.run(['true'])")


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
