"""A function that stores its arguments shows none of the hidden ones to a later cell."""

import nbformat
import numpy as np
import pytest

from grader.course.course import Course
from grader.course.limits import Limits
from grader.grading.notebook import Grader
from grader.run.session import Session
from grader.run.stateless import StatelessCheck
from lessonkit.plain import pack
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


COURSES = "import numpy as np, matplotlib.pyplot as plt\nmy = my_numbers(1)"


def is_stateless(*cells):
    check = StatelessCheck()
    check.add(COURSES, is_courses=True)
    for source in cells:
        check.add(source, is_courses=False)
    return check.holds_for("f")


def test_plain_maths_needs_no_fork():
    helper = "def g(x, k=2): return [np.sqrt(v) ** k for v in x]"
    assert is_stateless("x = my.books; plt.plot(x)", helper, "def f(x): return sum(g(x))")


@pytest.mark.parametrize(
    "source",
    [
        "seen = []\ndef f(x): seen.append(x)",
        "seen = []\ndef f(x): [0 for seen in x]; seen.append(x)",
        "seen = []\ndef g(x): seen.append(x)\ndef f(x): g(x)",
        "seen = []; f = seen.append",
        "seen = []\ndef f(x): pass\nfor f in [seen.append]: pass",
        "seen = []; len = seen.append\ndef f(x): len(x)",
        "np = []\ndef f(x): np.append(x)",
        "def f(x, seen=[]): seen.append(x)",
        "def f(x): f.sum = x",
        "def f(x):\n    global seen\n    seen = x",
        "def f(x): _.append(x)",
        "def f(x): my.books.append(x)",
        "def f(x): plt.plot(x)",
        "def f(x): np.save('seen', x)",
        "def f(x): np.random.seed(x)",
        "def f(x): open('seen', 'w')",
        "def f(x):\n    from lessonkit.data.lectures import CATS\n    CATS.append(x)",
        "def wrap(g): return [].append\n@wrap\ndef f(x): pass",
        "def outer():\n    seen = []\n    return lambda x: seen.append(x)\nf = outer()",
        "def f(x): pass\nnp.empty(5)",
        "def f(x): pass\nnp.add(1, [1], where=False)",
        "def f(x): pass\nmy = plt; my.sys",
        "def f(x): pass\n(lambda my: my.sys)(plt)",
        "def f(x): pass\ndef g():\n    my = plt\n    return my.sys",
        "def f(x): pass\nimport sys",
        "def f(x): pass\n%who",
        "who",
    ],
)
def test_whatever_could_store_or_find_an_input_is_forked(source):
    assert not is_stateless("def f(x): pass", source)


def test_a_later_cell_cannot_find_an_input_in_freed_memory(fork_server):
    hidden = pack([np.full(77, float(SECRET))])
    with Session(fork_server, Limits(), {}) as session:
        session.run("import numpy as np\ndef f(x): return x.max()")
        assert session.call("f", [hidden])[0].value == SECRET
        run = session.run("print([np.empty(77).tolist() for _ in range(5)])")
    assert str(SECRET) not in run.outputs[0].text
