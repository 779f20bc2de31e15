import os
import shutil
from functools import cache

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from grader.grading.notebook import Grader
from grader.run.fork_server import ForkServer
from tests.courses import make_course
from tests.support import COURSE

# `make wine` runs these, after it has installed what they need.
collect_ignore = ["wine"]


@pytest.fixture(scope="session")
def fork_server():
    with ForkServer(COURSE, "if available") as started:
        yield started


@pytest.fixture(scope="session")
def grader_for(fork_server):
    return cache(lambda unit: Grader(COURSE, unit, fork_server))


@pytest.fixture(scope="session")
def released_course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("released") / "course")


@pytest.fixture
def course(released_course, tmp_path):
    """The folder of a course with one released unit and no students."""
    return shutil.copytree(released_course, tmp_path / "course")


@pytest.fixture
def without_slow_diagnosis(monkeypatch):
    """For tests of thousands of wrong answers. This search words the feedback and moves no mark."""
    monkeypatch.setattr("lessonkit.slips._beyond_chance", lambda *_: None)


@pytest.fixture(autouse=True)
def _own_content():
    """A command run in this process leaves its course's content on the import path."""
    yield
    COURSE.activate()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing is skipped in CI: {report.longrepr}"
    return report
