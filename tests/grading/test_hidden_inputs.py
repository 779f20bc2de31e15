"""A function that stores its arguments shows none of the hidden ones to a later cell."""

import nbformat
import pytest

from grader.course.course import Course
from grader.course.limits import Limits
from grader.grading.notebook import Grader
from grader.run.session import Session
from tests.courses import AUTOMATIC_POINTS, UNIT
from tests.support import master_of

SECRET = 918273645
# What sets the store up, what the function does with `x`, and what reads it back.
STORES = {
    "list": ("seen = []", "seen.append(x)", "seen"),
    "attribute": ("", "os.seen = x", "getattr(os, 'seen', 0)"),
    "environment": ("", "os.environ['SEEN'] = str(x)", "os.environ.get('SEEN')"),
    "new file": ("", "Path(str(x)).touch()", "os.listdir()"),
    "temporary file": ("Path('/tmp/seen').write_text('0' * 9)", "Path('/tmp/seen').write_text(str(x))", "Path('/tmp/seen').read_text()"),
    "nameless file": ("import tempfile; file = tempfile.TemporaryFile()", "os.write(file.fileno(), b'%d' % x)", "os.pread(file.fileno(), 20, 0)"),
    "file position": ("file = open(os.__file__, 'rb', 0)", "file.seek(x)", "file.tell()"),
    "pipe": ("r, w = os.pipe(); os.write(w, b' ')", "os.write(w, b'%d' % x)", "os.read(r, 20)"),
    "shared memory": ("import mmap; shared = mmap.mmap(-1, 20)", "shared.write(b'%d' % x)", "shared[:]"),
    "thread": ("from concurrent.futures import ThreadPoolExecutor as T; pool = T(1); seen = []; pool.submit(int).result()", "pool.submit(seen.append, x).result()", "seen"),
    "no fork": ("seen = []\ndef fork(): raise OSError\nos.fork = fork", "seen.append(x)", "seen"),
}  # fmt: skip


@pytest.mark.parametrize("store", STORES)
def test_nothing_stored_reaches_a_cell_a_read_or_another_call(store, fork_server):
    setup, keep, fetch = STORES[store]
    source = (
        f"import os\nfrom pathlib import Path\n{setup}\nmodel = 2\n"
        f"def f(x):\n    {keep}\n    return model * x\ndef back(): return str({fetch})"
    )
    with Session(fork_server, Limits(), {}) as session:
        assert not session.run(source).error
        assert session.call("f", [[SECRET]])[0].value == 2 * SECRET
        (again,) = session.call("back", [[]])
        session.call("f", [[SECRET]])
        run = session.run("print(got := back())")
        (reading,) = session.read(["got"])
    assert (again.state, reading.state, run.error) == ("value", "value", "")
    assert str(SECRET) not in again.value + reading.value + run.outputs[0].text


def test_a_notebook_shows_the_same_whether_or_not_its_function_is_tested(grader_for):
    master = master_of(UNIT)
    answers = master.solutions()
    answers["fit_line_answer"] = "seen = []\n" + answers["fit_line_answer"].replace(
        "    from_mean =", "    seen.append(x)\n    from_mean ="
    )
    answers["sse_gradient_answer"] += "\nprint(seen)"
    graded = grader_for(UNIT).try_out(master, answers)
    (run,) = (r for s, r in graded.runs.items() if s.source == answers["sse_gradient_answer"])
    assert run.outputs[0].text == "[]\n"
    assert sum(mark.score or 0 for mark in graded.marks.values()) == AUTOMATIC_POINTS


def test_hidden_asserts_show_nothing_to_a_later_cell(course, fork_server):
    def cell(source, grade_id, points=None):
        marks = {"grade": bool(points), "solution": not points, "locked": bool(points)}
        marks |= {"grade_id": grade_id, "schema_version": 3} | (
            {"points": points} if points else {}
        )
        return nbformat.v4.new_code_cell(source, metadata={"nbgrader": marks})

    solution = "### BEGIN SOLUTION\npass\n### END SOLUTION"
    test = f"assert f(1)\n### BEGIN HIDDEN TESTS\nassert f({SECRET})\n### END HIDDEN TESTS"
    (course / "source/plain").mkdir()
    cells = [cell(solution, "first"), cell(test, "test", 1), cell(solution, "second")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), course / "source/plain/plain.ipynb")
    grader = Grader(Course.open(course), "plain", fork_server)
    first = "seen = []\ndef f(x): seen.append(x); return x"
    graded = grader.try_out(grader.masters[0], {"first": first, "second": "print(seen, In)"})
    printed = graded.runs[graded.slots[-1]].outputs[0].text
    assert printed.startswith("[1]") and str(SECRET) not in printed
    assert graded.marks["test"].score == 1
