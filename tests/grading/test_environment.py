"""A student pays for their own mistakes, and a person looks at what anything else stopped."""

import errno
import json
from copy import copy

import pytest
from traitlets.config import Config

from grader.course.limits import Limits
from grader.repair.reading import cells_of
from grader.repair.rebuild import rebuild
from grader.run.scratch import Scratch
from grader.run.session import Session
from tests.courses import AUTOMATIC_POINTS, UNIT, solved
from tests.grading import damage
from tests.support import master_of

MASTER = master_of(UNIT)
SOLUTIONS = MASTER.solutions()
ORDER, GRADIENT, PLOT = "next_order_answer", "sse_gradient_answer", "class_plot_answer"


@pytest.fixture(scope="module")
def grade(grader_for):
    grader = copy(grader_for(UNIT))
    grader.limits = Limits()

    def graded(notebook, files=None):
        result = grader.grade(MASTER, rebuild(MASTER, cells_of(notebook)).slots, files or {})
        result.lost = AUTOMATIC_POINTS - sum(mark.score or 0 for mark in result.marks.values())
        return result

    return graded


def in_gradient(line):
    return SOLUTIONS[GRADIENT].replace("    errors =", f"    {line}\n    errors =")


@pytest.mark.parametrize(
    "line",
    [
        "import not_here.inner as alias",
        "from not_here import one, two",
        "from numpy import mean, taken_away; mean([1])",
        "import numpy.taken_away; numpy.mean([1])",
        "import not_here; not_here.set_theme()",
        "open('C:/Users/ada/Desktop/notes.txt')",
    ],
)
def test_what_leaves_the_answers_right_costs_nothing(line, grade):
    graded = grade(solved("ada", **{ORDER: f"{line}\n{SOLUTIONS[ORDER]}"}))
    assert (graded.lost, graded.problems, graded.missing_modules) == (0, [], [])


def test_an_unused_import_costs_nothing_in_a_function_or_a_helper(grade):
    notebook = solved("ada", **{GRADIENT: in_gradient("import not_here, helper")})
    graded = grade(notebook, {"helper.py": b"from not_here import thing"})
    assert (graded.lost, graded.problems) == (0, [])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_here\nbooks_to_order = not_here.solve()", "package not_here"),
        ("from not_here import pi\nbooks_to_order = 2 * pi", "package not_here"),
        ("from not_here import pi\nbooks_to_order = pi", "package not_here"),
        ("from not_here import *\nbooks_to_order = solve()", "package not_here"),
        ("try:\n    import not_here\n    books_to_order = 1\nexcept ImportError: pass", "package"),
        ("books_to_order = np.trapz_of_old([1])", "another version"),
        ("books_to_order = np.float(1)", "another version"),
        ("books_to_order = np.loadtxt('not_handed_in.csv')", "needs a file"),
        ("books_to_order = open('/Users/ada/unit/lessonkit/data/cars.csv')", "needs a file"),
        ("books_to_order = input()", "typed input"),
        ("books_to_order = %unknown_magic", "magic"),
        ("raise OSError(28, 'No space left on device')", "disk was full"),
    ],
)
def test_a_stop_that_cost_marks_waits_for_a_person(source, cause, grade):
    graded = grade(solved("ada", **{ORDER: source}))
    (problem,) = graded.problems
    assert cause in problem and graded.lost
    assert graded.missing_modules == ["not_here"] * ("package" in cause)
    assert graded.environment_faults == [problem] * ("disk" in cause)


@pytest.mark.parametrize("line", ["import not_here; not_here.go()", "open('not_handed_in.csv')"])
def test_a_stop_inside_a_function_waits_for_a_person(line, grade):
    graded = grade(solved("ada", **{GRADIENT: in_gradient(line)}))
    assert graded.lost and len(graded.problems) == 1


@pytest.mark.parametrize(
    "line",
    [
        "slop * 2",
        "print(",
        "import nunpy",
        "import Numpy",
        "import np",
        "import matplotlib.pyplt",
        "from numpy import maen",
        "np.maen([1])",
        "import math; math.mean([1])",
        "[][0]",
        "open('lessonkit/data/car.csv')",
        "value = open('/Users/ada/Desktop/mine.csv')",
    ],
)
def test_a_students_own_mistake_is_marked_with_no_person(line, grade):
    graded = grade(solved("ada", **{ORDER: f"{line}\nbooks_to_order = value"}))
    assert graded.lost and not graded.problems


@pytest.mark.parametrize(
    ("line", "asks"),
    [
        ("pd.DataFrame().append([])", True),
        ("pd.Series([1]).method_of_next_year()", True),
        ("pd.Series([1]).fillna(method='ffill')", True),
        ("np.ones(2).tostring()", True),
        ("np.reshape([1], option_of_next_year=1)", True),
        ("LinearRegression(normalize=True)", True),
        ("LinearRegression().fit([[1]], [1]).residues_", True),
        ("mean_squared_error([1], [1], squared=False)", True),
        ("plt.plot([1], option_of_next_year=1)", True),
        ("math.function_of_next_year([1])", True),
        ("pd.Series([1]).maen()", False),
        ("pd.DataFrame({'price': [1]}).Price", False),
        ("np.mean([1], axsi=0)", False),
        ("np.ones(2).append(1)", False),
        ("LinearRegression(fit_intercep=True)", False),
        ("LinearRegression().coef_", False),
        ("mean_squared_error([1], [1], sample_weights=[1])", False),
        ("plt.plot([1], colour='red')", False),
        ("[1].mean()", False),
        ("math.sqr(2)", False),
        ("def mean(x): ...\nmean(1, power=2)", False),
        ("(lambda: 1)(power=2)", False),
    ],
)
def test_a_name_that_a_library_lacks_waits_for_a_person_unless_it_is_a_slip(
    line, asks, fork_server
):
    imports = (
        "import math, numpy as np, pandas as pd, matplotlib.pyplot as plt\n"
        "from sklearn.linear_model import LinearRegression\n"
        "from sklearn.metrics import mean_squared_error\n"
    )
    fork_server.warm(["pandas", "sklearn.linear_model"])
    with Session(fork_server, Limits(), {}) as session:
        assert session.run(imports + line).error.startswith(("AttributeError", "TypeError"))
        assert [each.cause for each in session.obstacles] == ["version"] * asks


def test_a_stop_is_not_blamed_for_marks_that_it_cannot_have_cost(grade):
    notebook = solved("ada", **{ORDER: "books_to_order = -1"})
    mount = "from google.colab import drive\ndrive.mount('/content/drive')"
    damage.insert(notebook, "setup", damage.new_cell(mount))
    damage.insert(notebook, "progress", damage.new_cell("input()"))
    graded = grade(notebook)
    assert graded.lost and not graded.problems
    damage.cell(notebook, PLOT)["source"] = "import google.colab\ngoogle.colab.draw()"
    assert grade(notebook).missing_modules == ["google"]


@pytest.mark.parametrize("locked", ["setup", "class_sums", "my_classes"])
@pytest.mark.parametrize(
    "imports",
    [
        "import numpy\nimport math",
        "from math import (pi,\n    e)\nimport numpy, math",
        "import numpy; import math",
        "import nunpy\nimport not_here\nimport math, numpy",
        "%matplotlib inline\noops(\nimport math  # mine\nif True:\n    import numpy",
    ],
)
def test_imports_added_to_a_locked_cell_are_kept(imports, locked, grade):
    notebook = solved("ada", **{ORDER: f"numpy.sum(math.pi)\n{SOLUTIONS[ORDER]}"})
    damage.cell(notebook, locked)["source"] += f"\n{imports}"
    graded = grade(notebook)
    assert (graded.lost, graded.problems) == (0, [])


def test_too_many_files_are_charged_to_their_cell_on_every_run(grade):
    write = "for n in range(7): open(f'f{n}', 'wb').write(bytes(8 * 2**20))"
    for _ in range(3):
        graded = grade(solved("ada", **{ORDER: f"{write}\n{SOLUTIONS[ORDER]}"}))
        assert (graded.lost, graded.marks["next_order"].score) == (1, 0)
        assert graded.problems == ["the code went past the limit of 50 MB in 1000 files"]


def test_a_full_disk_gives_no_mark_and_is_the_machines_fault(grade, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Scratch, "_write", full)
    graded = grade(solved("ada"), {"data.csv": b"1"})
    assert graded.marks["next_order"].score is None and graded.problems
    assert graded.environment_faults == ["the temporary folder failed: No space left on device"]


def test_unseeded_code_and_timeit_do_the_same_on_every_run(fork_server):
    source = (
        "import random, numpy as np, multiprocessing as mp\nruns = []\n%timeit runs.append(1)\n"
        "def draw(_): return random.random()\n"
        "print('got', len(runs), random.random(), np.random.rand(), np.random.default_rng().random(),"
        " mp.Pool(1).map(draw, [0]))"
    )
    printed = set()
    for _ in range(2):
        with Session(fork_server, Limits(), {}) as session:
            printed.add(session.run(source).outputs[0].text.splitlines()[-1])
    (only,) = printed
    assert only.startswith("got 1 ")


def test_output_past_the_limit_is_not_kept_in_memory(fork_server):
    with Session(fork_server, Limits(memory_mb=64), {}) as session:
        run = session.run("for n in range(100): print(str(n) * 10**6)")
    assert (run.error, run.stopped) == ("", "")


def test_markdown_reaches_the_marker(fork_server):
    with Session(fork_server, Limits(), {}) as session:
        shown = session.run("from IPython.display import Markdown; Markdown('**5**')")
    assert shown.outputs[0].text == "**5**"


def test_another_notebook_of_the_students_can_be_run(grade):
    other = {
        "cells": [damage.new_cell("rise = 0")],
        "metadata": {},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    notebook = solved("ada", **{ORDER: f"%run other.ipynb\nrise\n{SOLUTIONS[ORDER]}"})
    assert grade(notebook, {"other.ipynb": json.dumps(other).encode()}).lost == 0


@pytest.mark.parametrize(
    ("settings", "seconds"),
    [
        ({"ExecutePreprocessor": {"timeout": 120}, "Limits": {"cpu_seconds": 10}}, 120),
        ({"ExecutePreprocessor": {"timeout": 120}, "Execute": {"timeout": 5}}, 5),
        ({"Execute": {"timeout": None}}, 300),
        ({"Execute": {"timeout": 120}, "Limits": {"cpu_seconds": 3}}, 3),
    ],
)
def test_nbgraders_timeout_is_honoured(settings, seconds):
    limits = Limits(config=Config(settings))
    assert limits.cpu_seconds == seconds < min(limits.wall_seconds, limits.notebook_seconds)
