"""The main commands, with the Windows Python that `make wine` installs."""

import gzip
import http.cookiejar
import re
import shutil
import subprocess
import urllib.request
from pathlib import Path

import pytest

from tests.courses import UNIT, configure, hand_in, results_in, solved, workbook
from tests.grading.hard_class import hand_in_hard_class

RIG = Path(__file__).parents[2] / ".venv-wine"
WORKBOOK = ["wine", RIG / "python" / "python.exe", "-m", "grader"]


def start(folder, *arguments):
    """Under Wine, Python cannot start if one of its streams is a file."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    command = [*WORKBOOK, *arguments]
    return subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, **streams)


def on_windows(folder, *arguments, fails=False):
    process = start(folder, *arguments)
    said = process.communicate()[0].decode()
    assert bool(process.returncode) == fails and "Traceback" not in said, said
    return said


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wine")
    on_windows(folder, "init", "Zoë's course")
    root = folder / "Zoë's course"
    configure(root, f"c.Syllabus.units = [{UNIT!r}]")
    assert f"Released {UNIT}" in on_windows(root, "release")
    return root


def content(path):
    """Without what tells the system: the ends of lines, and gzip's header."""
    found = path.read_bytes()
    return gzip.decompress(found) if path.suffix == ".gz" else found.replace(b"\r\n", b"\n")


def test_a_release_is_the_same_as_on_linux(released, released_course):
    def files(root):
        release = root / "release" / UNIT
        # That file lists the packages that the grader has.
        paths = (p for p in release.rglob("*") if p.is_file() and p.name != "handout.json")
        return {path.relative_to(release): content(path) for path in paths}

    assert files(released) == files(released_course)


def test_mark_needs_trust_and_then_marks(released, tmp_path):
    notebook = hand_in(tmp_path, "ada", solved("ada"))
    assert "WSL 2" in on_windows(released, "mark", notebook, fails=True)
    said = on_windows(released, "mark", notebook, "--trust-submissions")
    assert "23 of 23 automatic points" in said and "✓" in said


def any_timeout(results):
    """Under Wine, the clock's limit ends an endless loop, and not the limit of CPU time."""
    timeout = re.compile(r"timed out: it \w+ past the limit of \d+ seconds( of CPU time)?")
    return {student: timeout.sub("timed out", repr(result)) for student, result in results.items()}


def test_a_class_gets_the_marks_that_it_gets_on_linux(released, tmp_path):
    windows = shutil.copytree(released, tmp_path / "Zoë's course")
    workbook(windows, "simulate", UNIT, "--students", 2, "--seed", 3)
    expected = hand_in_hard_class(windows)
    linux = shutil.copytree(windows, tmp_path / "linux")
    workbook(linux, "grade")
    assert "WSL 2" in on_windows(windows, "grade", fails=True)
    configure(windows, "c.Limits.trust_submissions = True")
    on_windows(windows, "grade", "--jobs", "2")
    results = results_in(windows)
    assert any_timeout(results) == any_timeout(results_in(linux))
    assert any_timeout({each: results[each][:2] for each in expected}) == any_timeout(
        {each: (float(mark), flags) for each, (mark, flags) in expected.items()}
    )


def test_the_demo_runs_and_its_desk_opens(tmp_path):
    assert "simulated" in on_windows(tmp_path, "demo", "term", "--unit", "04", "--students", "10")
    with start(tmp_path / "term", "desk", "--port", "0") as desk:
        try:
            lines = (line.decode().strip() for line in desk.stdout)
            link = next(line for line in lines if line.startswith("http"))
            browser = urllib.request.build_opener(
                urllib.request.ProxyHandler({}),
                urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar()),
            )
            page = browser.open(link, timeout=120).read().decode()
        finally:
            desk.kill()
    assert "least squares" in page.lower()
