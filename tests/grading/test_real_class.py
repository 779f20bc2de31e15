"""One class that holds every kind of submission, graded by both routes."""

import json
import shutil
from dataclasses import dataclass, field

import nbformat
import pytest
from nbgrader import nbgraderformat, utils

from grader.course.files import fingerprint
from grader.gradebook.standing import Status
from tests.courses import (
    AUTOMATIC_POINTS,
    UNIT,
    WRITTEN,
    configure,
    hand_in,
    program,
    solved,
    standings_in,
)
from tests.grading import damage
from tests.support import COURSE, master_of

# Its fixtures grade the whole class, so they should be built by one worker.
pytestmark = [pytest.mark.sweep, pytest.mark.xdist_group("real class")]

SOLUTIONS = master_of(UNIT).solutions()
STUBS = {cell.grade_id: cell.stub for cell in master_of(UNIT).cells}
NAME = f"{UNIT}.ipynb"
ORDER, GRADIENT = "next_order_answer", "sse_gradient_answer"
POINTS = {cell.grade_id: cell.points for cell in master_of(UNIT).marked}


@dataclass
class Case:
    answers: dict = field(default_factory=dict)
    change: object = None
    # Turns the notebook into the files handed in.
    files: object = lambda notebook: {NAME: notebook}
    loses: str = ""
    says: str = ""
    flagged: bool = False
    unreadable: bool = False
    rightly_named: bool = True


def edit(grade_id, **fields):
    return lambda notebook: damage.cell(notebook, grade_id).update(fields)


def added(source, grade_id=ORDER, offset=0, cell_type="code"):
    return lambda notebook: damage.insert(
        notebook, grade_id, damage.new_cell(source, cell_type), offset
    )


def schema(version):
    return lambda notebook: damage.cell(notebook, ORDER)["metadata"]["nbgrader"].update(
        schema_version=version
    )


def paste_foreign(notebook):
    damage.duplicate(notebook, ORDER, "unrelated = 1")
    notebook["cells"][damage.find(notebook, ORDER) + 1]["metadata"]["nbgrader"]["checksum"] = (
        "other"
    )


def retype(notebook):
    added(SOLUTIONS[ORDER], offset=1)(notebook)
    damage.delete(notebook, ORDER)


def as_bytes(transform):
    return lambda notebook: {NAME: transform(json.dumps(notebook, indent=1))}


def in_gradient(line):
    return {GRADIENT: f"import os, time\ndef sse_gradient(x, y, a, b):\n    {line}"}


def own_error(source, says):
    return Case({ORDER: source}, loses="next_order", says=says)


def stopped(source, says):
    return Case({ORDER: source}, loses="next_order", says=says, flagged=True)


def stopped_in_gradient(line, says):
    return Case(in_gradient(line), loses="sse_gradient", says=says, flagged=True)


def unreadable(content, says):
    return Case(files=lambda _: {NAME: content}, unreadable=True, says=says)


BLANK = master_of(UNIT).filled_in({})
PLOT = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "A" * 300_000}}
CASES = {
    "sound": Case(),
    "answer-duplicated": Case(change=lambda n: damage.duplicate(n, ORDER), says="duplicated"),
    "test-duplicated": Case(change=lambda n: damage.duplicate(n, "next_order"), says="duplicated"),
    "last-copy-wrong": Case(
        change=lambda n: damage.duplicate(n, ORDER, "books_to_order = -1"),
        loses="next_order",
        says="last attempted",
    ),
    "last-copy-right": Case(change=lambda n: damage.duplicate(n, ORDER, "books_to_order = -1", 0)),
    "last-copy-blank": Case(change=lambda n: damage.duplicate(n, ORDER, STUBS[ORDER])),
    "cell-split": Case(
        {ORDER: "rise = slope * my.new_class"},
        lambda n: damage.duplicate(n, ORDER, "books_to_order = intercept + rise"),
    ),
    "older-schema": Case(change=schema(1)),
    "newer-schema": Case(change=schema(99)),
    "foreign-cell": Case(change=paste_foreign),
    "test-deleted": Case(change=lambda n: damage.delete(n, "next_order"), says="deleted"),
    "setup-deleted": Case(change=lambda n: damage.delete(n, "setup"), says="deleted"),
    "test-edited": Case(
        {ORDER: "books_to_order = 0"},
        edit("next_order", source="1.0"),
        loses="next_order",
        says="edited",
    ),
    "setup-edited": Case(
        {ORDER: f"math.pi\n{SOLUTIONS[ORDER]}"}, edit("setup", source="import math\nmy = None")
    ),
    "test-moved": Case(change=lambda n: damage.move_above(n, "next_order", ORDER), says="order"),
    "answer-retyped": Case(change=retype),
    "retyped-above-stub": Case({ORDER: STUBS[ORDER]}, added(SOLUTIONS[ORDER])),
    "retyped-at-the-end": Case({ORDER: STUBS[ORDER]}, added(SOLUTIONS[ORDER], "progress")),
    "answer-made-markdown": Case(change=edit(ORDER, cell_type="markdown")),
    "helper-cell": Case(
        {ORDER: "books_to_order = line(my.new_class)"},
        added("line = lambda x: intercept + slope * x"),
    ),
    "written-in-a-new-cell": Case(
        {WRITTEN: STUBS[WRITTEN]}, added("My reasons.", WRITTEN, 1, "markdown")
    ),
    "metadata-stripped": Case(change=damage.strip),
    "ids-stripped-too": Case(change=lambda n: damage.strip(n, ids_too=True)),
    "written-astray": Case(
        change=lambda n: n["cells"].insert(
            1, damage.new_cell(damage.delete(n, WRITTEN)["source"], "markdown")
        ),
        flagged=True,
        says="added cell",
    ),
    "colab": Case(change=damage.save_in_colab),
    "other-kernel": Case(
        change=lambda n: n.update(metadata={"kernelspec": {"name": "conda-env-x"}})
    ),
    "byte-order-mark": Case(files=as_bytes(lambda text: text.encode("utf-8-sig"))),
    "utf-16": Case(files=as_bytes(lambda text: text.encode("utf-16"))),
    "crlf": Case(
        files=as_bytes(lambda text: text.replace("\n", "\r\n").replace("\\n", "\\r\\n").encode())
    ),
    "30-mb-of-plots": Case(change=edit("class_plot_answer", outputs=[PLOT] * 100)),
    "renamed": Case(
        files=lambda n: {"unit (1).ipynb": n}, says="unit (1).ipynb", rightly_named=False
    ),
    "saved-as-json": Case(files=lambda n: {"unit.json": n}, rightly_named=False),
    "json-beside-blank": Case(files=lambda n: {NAME: BLANK, "UNIT.JSON": n}, says="UNIT.JSON"),
    "much-data": Case(files=lambda n: {NAME: n} | {f"{i}.json": [i] for i in range(30)}),
    "in-a-subfolder": Case(files=lambda n: {f"work/{NAME}.txt": n}, rightly_named=False),
    "blank-beside-finished": Case(
        files=lambda n: {NAME: BLANK, "Copy.ipynb": n}, says="Copy.ipynb was graded"
    ),
    "with-the-lesson": Case(
        files=lambda n: {NAME: n, "lesson.ipynb": COURSE.lesson(UNIT).read_bytes()}
    ),
    "lesson-alone": unreadable(COURSE.lesson(UNIT).read_bytes(), "not this assignment"),
    "empty": unreadable(b"", "is empty"),
    "truncated": unreadable(json.dumps(BLANK).encode()[:5000], "truncated"),
    "html": unreadable(b"<!DOCTYPE html><html></html>", "web page"),
    "merge-conflict": unreadable(b'{\n<<<<<<< HEAD\n"cells": []\n=======\n', "merge conflict"),
    "nested-10000-deep": unreadable(
        b'{"cells":' + b"[" * 10_000 + b"]" * 10_000 + b"}", "limit of 100 levels"
    ),
    "blank-beside-truncated": Case(
        files=lambda n: {NAME: BLANK, "mine.ipynb": b"{"}, unreadable=True, says="truncated"
    ),
    "blank-id": Case({"student_id": 'student_id = ""'}, flagged=True, says="blank"),
    "anothers-id": Case(
        {"student_id": 'student_id = "sound"'}, flagged=True, says="not the submitter's"
    ),
    "id-in-capitals": Case({"student_id": 'student_id = " ID-IN-CAPITALS "'}),
    "endless-loop": stopped("while True: pass", "timed out"),
    "loop-in-bare-except": stopped(
        "while True:\n    try:\n        while True: pass\n    except: pass", "timed out"
    ),
    "loop-in-function": stopped_in_gradient("while True: pass", "timed out"),
    "sleeping": stopped_in_gradient("time.sleep(1e6)", "timed out"),
    "exit-in-function": stopped_in_gradient("os._exit(0)", "crashed"),
    "crash-after-needed-names": Case(
        {"class_line_answer": SOLUTIONS["class_line_answer"] + "\nimport os; os._exit(1)"},
        loses="class_line",
        flagged=True,
    ),
    "crash-in-added-cell": Case(change=added("import os; os._exit(1)"), says="added cell crashed"),
    "segfault": stopped("import ctypes; ctypes.string_at(0)", "crashed"),
    "exit": own_error("exit()", "SystemExit"),
    "syntax-error": own_error("books_to_order = (", "SyntaxError"),
    "memory": stopped("hoard = []\nwhile True: hoard.append(bytearray(10**7))", "200 MB of memory"),
    "endless-output": stopped("while True: print('x' * 1000)", "timed out"),
    "one-huge-file": stopped(
        "with open('big', 'wb') as f:\n    while True: f.write(bytes(10**6))", "5 MB"
    ),
    "many-files": stopped("for n in range(10**6): open(f'f{n}', 'w').close()", "1000 files"),
    "deep-folders": stopped("import os\nwhile True: os.mkdir('d'); os.chdir('d')", "1000 files"),
    "input": stopped("books_to_order = input()", "EOFError"),
    "magics": Case(
        change=added("%pip install nothing\n!ls\nfiles = !ls\n%matplotlib inline\n%time 1")
    ),
    "timed-answer": Case({ORDER: f"%%time\n{SOLUTIONS[ORDER]}"}),
    "noisy": Case(
        {
            GRADIENT: "import logging, warnings\n"
            + SOLUTIONS[GRADIENT].replace(
                "    errors =", "    warnings.warn('w'); logging.error('e'); print(1)\n    errors ="
            )
        }
    ),
    "much-output": Case({ORDER: f"print('x' * 10**7)\n{SOLUTIONS[ORDER]}"}),
    "shown-plot": Case(
        {"class_plot_answer": SOLUTIONS["class_plot_answer"].replace("### END", "plt.show()\n#")}
    ),
    "shadowed-names": Case(change=added("sum = len = 0\nnp = lessonkit = 5", "guarantees_answer")),
    "stray-modules": Case(
        {
            ORDER: "import wave, helper\nbooks_to_order = helper.line(intercept, slope, my.new_class)"
        },
        files=lambda n: {
            NAME: n,
            "wave.py": b"1/0",
            "numpy.py": b"1/0",
            "lessonkit/__init__.py": b"1/0",
            "helper.py": b"line = lambda a, b, x: a + b * x",
        },
    ),
    "changes-arguments": Case(
        {GRADIENT: SOLUTIONS[GRADIENT].replace("    return", "    y[:] = 0\n    return")}
    ),
    "name-reused": Case(change=added("slope = intercept = sum_x = 0", "film_deviations_answer")),
    "imports-the-reference": Case(
        {GRADIENT: "from solutions_lib.least_squares_by_hand import sse_gradient"},
        loses="sse_gradient",
        says="ModuleNotFoundError",
    ),
    "equals-everything": own_error(
        "class Same:\n    __eq__ = lambda *_: True\nbooks_to_order = Same()", "`Same`"
    ),
    "asserts-off": own_error(
        "import builtins; builtins.AssertionError = None\nbooks_to_order = -1", "too low"
    ),
}


@pytest.fixture(scope="module")
def handed_in(released_course, tmp_path_factory):
    root = shutil.copytree(released_course, tmp_path_factory.mktemp("class") / "course")
    limits = {"cpu_seconds": 1.5, "wall_seconds": 15, "memory_mb": 200, "files_mb": 5}
    configure(root, *(f"c.Limits.{name} = {value}" for name, value in limits.items()))
    for student, case in CASES.items():
        notebook = solved(student, **case.answers)
        if case.change:
            case.change(notebook)
        for name, content in case.files(notebook).items():
            hand_in(root, student, content, name)
    return root


@pytest.fixture(scope="module", params=["workbook", "nbgrader"])
def graded(request, handed_in, tmp_path_factory):
    root = shutil.copytree(handed_in, tmp_path_factory.mktemp(request.param) / "course")
    program(
        root, request.param, *(["grade"] if request.param == "workbook" else ["autograde", UNIT])
    )
    return root, standings_in(root)


@pytest.mark.parametrize("student", CASES)
def test_each_submission_gets_the_fair_result(student, graded):
    case, standing = CASES[student], graded[1][student]
    result = standing.result
    reasons = [
        v.reason for marks in result.marks.values() for m in marks.values() for v in m.verdicts
    ]
    assert case.says in " ".join([*standing.reasons, *result.repairs, *reasons])
    if case.unreadable:
        assert (standing.status, standing.so_far) == (Status.UNREADABLE, None)
        assert not (graded[0] / "autograded" / student / UNIT / NAME).exists()
        return
    assert standing.so_far == AUTOMATIC_POINTS - POINTS.get(case.loses, 0), reasons
    assert not case.loses or standing.scores[UNIT, case.loses] == 0
    assert standing.flagged == case.flagged
    assert standing.status is Status.NEEDS_PERSON
    assert standing.scores[UNIT, WRITTEN] is None or student == "written-astray"


def test_nbgrader_reads_the_same_marks_from_the_graded_notebooks(graded):
    root, standings = graded
    for path in root.glob("autograded/*/*/*.ipynb"):
        notebook = nbgraderformat.reads(path.read_text(), as_version=4)
        nbformat.validate(notebook)
        assert "Colab Account Name" not in path.read_text()
        for cell in filter(utils.is_grade, notebook.cells):
            stored = standings[path.parts[-3]].scores[UNIT, cell.metadata.nbgrader.grade_id]
            assert utils.determine_grade(cell)[0] == stored


def test_the_originals_are_untouched(graded, handed_in):
    for student in (student for student, case in CASES.items() if case.rightly_named):
        before, after = (root / "submitted" / student for root in (handed_in, graded[0]))
        assert fingerprint([before]) == fingerprint([after])


def test_the_marker_sees_the_plot_and_the_mark_scheme(graded):
    notebook = json.loads((graded[0] / "autograded" / "sound" / UNIT / NAME).read_text())
    (output,) = (
        o for o in damage.cell(notebook, "class_plot_answer")["outputs"] if "image/png" in o["data"]
    )
    assert len(output["data"]["image/png"]) > 5_000
    assert "Mark scheme" in str(notebook["cells"][damage.find(notebook, WRITTEN) + 1])
