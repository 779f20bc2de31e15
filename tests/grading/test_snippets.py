"""Lines of the kind that students write, placed in right answers."""

import os
import re
import shutil
from pathlib import Path

import pytest
from jupyter_client.manager import start_new_kernel

from grader.course.course import Course
from grader.course.limits import Limits
from grader.grading.notebook import Grader
from grader.repair.reading import cells_of
from grader.repair.rebuild import rebuild
from grader.run.fork_server import ForkServer
from tests.courses import AUTOMATIC_POINTS, UNIT, solved
from tests.grading import damage
from tests.support import master_of

pytestmark = pytest.mark.xdist_group("snippets")

_, *PIECES = re.split(
    r"^# %% (.+)\n", Path(__file__).with_name("snippets.txt").read_text(), flags=re.M
)
SNIPPETS = dict(zip(PIECES[::2], PIECES[1::2], strict=True))
# What only Colab or a student's computer has.
STUB = "from unittest.mock import MagicMock\n__all__ = []\ndef __getattr__(name):\n    if name.startswith('__'): raise AttributeError(name)\n    return MagicMock()\n"
STUBBED = "seaborn tqdm tqdm/auto plotly plotly/express torch torch/nn sympy xgboost tabulate google/colab google/colab/data_table"
# SciPy would take a stub that an earlier snippet left for the real torch.
START_AGAIN = "import sys; sys.modules.pop('torch', None); get_ipython().reset(False)"
QUICK = [
    "unused seaborn",
    "colab mount",
    "colab steps",
    "csv module",
    "find the data",
    "read the checks",
    "self-check",
    "sqlite on a file",
    "mimetypes",
    "user name",
    "cd here",
    "touch",
    "savefig in the temporary folder",
    "thread pool",
    "sixteen threads",
    "process pool",
    "process and queue",
    "timeit",
    "shell capture",
    "write and import a module",
]
# These stop in the grader. Every other snippet must run there without an error.
NEED_MORE = re.compile(r"sns\.|drive\.|files\.|output\.|load_ext google|in tqdm|tabulate\(|input\(")


@pytest.fixture(scope="module")
def grader(released_course):
    course = Course.open(released_course)
    with ForkServer(course, "if available") as fork_server:
        made = Grader(course, UNIT, fork_server)
        made.limits = Limits()
        yield made


def graded_with(snippet, grade_id, grader):
    notebook = solved("ada")
    if snippet.startswith("%%"):
        damage.insert(notebook, grade_id, damage.new_cell(snippet))
    else:
        answer = damage.cell(notebook, grade_id)
        answer["source"] = snippet + answer["source"]
    (master,) = grader.masters
    graded = grader.grade(master, rebuild(master, cells_of(notebook)).slots)
    errors = [run.error or run.stopped for run in graded.runs.values() if run.error or run.stopped]
    return sum(mark.score or 0 for mark in graded.marks.values()), graded.problems, errors


@pytest.mark.parametrize("name", QUICK)
def test_ordinary_code_costs_nothing(name, grader):
    earned, problems, errors = graded_with(SNIPPETS[name], "class_sums_answer", grader)
    assert (earned, problems) == (AUTOMATIC_POINTS, [])
    assert not errors or NEED_MORE.search(SNIPPETS[name])


@pytest.mark.sweep
@pytest.mark.parametrize("grade_id", ["class_sums_answer", "fit_line_answer"])
def test_no_snippet_lowers_a_final_mark_and_few_need_a_person(grade_id, grader, record_property):
    assert len(SNIPPETS) >= 150
    results = {name: graded_with(snippet, grade_id, grader) for name, snippet in SNIPPETS.items()}
    flagged = {name: problems for name, (_, problems, _) in results.items() if problems}
    record_property("need a person", list(flagged))
    lower = {
        name: errors
        for name, (earned, _, errors) in results.items()
        if earned < AUTOMATIC_POINTS and name not in flagged
    }
    failed = {
        name: errors
        for name, (_, _, errors) in results.items()
        if errors and not NEED_MORE.search(SNIPPETS[name])
    }
    assert (lower, failed) == ({}, {})
    assert len(flagged) <= len(SNIPPETS) / 10, flagged


@pytest.mark.sweep
def test_each_snippet_runs_in_a_real_kernel_in_the_hand_out(released_course, tmp_path):
    shutil.unpack_archive(released_course / "handouts" / f"{UNIT}.zip", tmp_path)
    for package in STUBBED.split():
        (tmp_path / "stubs" / package).mkdir(parents=True)
        (tmp_path / "stubs" / package / "__init__.py").write_text(STUB)
    home = {"HOME": str(tmp_path), "PYTHONPATH": str(tmp_path / "stubs"), "PIP_NO_INDEX": "1"}
    manager, kernel = start_new_kernel(cwd=str(tmp_path / UNIT), env={**os.environ, **home})
    setup = next(cell.stub for cell in master_of(UNIT).cells if cell.grade_id == "setup")

    def failure(source):
        reply = kernel.execute_interactive(
            source,
            timeout=300,
            output_hook=lambda _: None,
            allow_stdin=True,
            stdin_hook=lambda _: kernel.input("Ada"),
        )["content"]
        return reply["status"] != "ok" and (reply["ename"], reply["evalue"])

    try:
        failures = {}
        for name, snippet in SNIPPETS.items():
            assert not failure(f"{START_AGAIN}\nstudent_id = 'ada'\n{setup}")
            failures[name] = failure(snippet)
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
        for left in Path("/tmp").glob("workbook_snippet.*"):
            left.unlink()
    assert not (failed := [f"{name}: {why}" for name, why in failures.items() if why]), "\n".join(
        failed
    )
