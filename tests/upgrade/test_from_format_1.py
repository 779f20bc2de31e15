"""A course that the first release made and graded opens whole in this one."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook

from grader.course.content import engine_files
from tests.courses import NO_SANDBOX, UNIT, WRITTEN, configure, hand_in, program, standings_in
from tests.grading import damage
from tests.support import UNITS
from tests.term.files import rows_in, zipped
from tests.upgrade.released import Released

pytestmark = [pytest.mark.sweep, pytest.mark.xdist_group("format 1")]

OWN, OTHER = "90_averages", "11_nonlinear_models"
ROSTER = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Homework (7001)\n    Points Possible,,,,,25\n"
    + "".join(
        f'"{s}, Simulated",100{n},S{n},{s},A,\n' for n, s in enumerate(["ada", "bo", "cy"], 1)
    )
)
OWN_FILES = {
    "lessonkit/personal/averages.py": (
        "from lessonkit.personal import Dice, Numbers, personal\n"
        f"@personal({OWN!r})\n"
        "def my_numbers(dice: Dice):\n    return Numbers(sizes=dice.integers(10, 99, 5))\n"
    ),
    "solutions_lib/averages.py": (
        "from solutions_lib.line_by_hand import total\n"
        "def mean(sizes):\n    return total(sizes) / len(sizes)\n"
    ),
    "solutions_lib/mistakes/averages.py": (
        "from solutions_lib.mistakes import mistake\n"
        "@mistake('the total', see='Means')\n"
        "def the_total(sizes):\n    'Divide by the count.'\n    return sum(sizes)\n"
    ),
}


def own_master():
    def code(grade_id, source, **kind):
        marks = {"grade": False, "solution": False, "locked": False, "task": False}
        metadata = {"nbgrader": marks | kind | {"grade_id": grade_id, "schema_version": 3}}
        return new_code_cell(source, metadata=metadata)

    solution = "### BEGIN SOLUTION\n{}\n### END SOLUTION".format
    test = (
        "### BEGIN HIDDEN TESTS\nfrom grader import scheme\n"
        "from lessonkit.personal import averages as personal\n"
        "from solutions_lib import averages as ref\n"
        "from solutions_lib.mistakes import averages as slips\n"
        "scheme.mark(scheme.answer('mean_size', ref.mean, of='sizes', places=1, "
        "mistakes=[slips.the_total]), numbers=personal.my_numbers)\n### END HIDDEN TESTS"
    )
    setup = "import lessonkit\nfrom lessonkit.personal.averages import my_numbers\nmy = my_numbers(student_id)"
    cells = [
        code("student_id", solution("student_id = 'instructor'"), solution=True),
        code("setup", setup, locked=True),
        new_markdown_cell("### Question 1: the mean (1 point)\n\nSet `mean_size`."),
        code("mean_answer", solution("mean_size = sum(my.sizes) / 5"), solution=True),
        code("mean", test, grade=True, locked=True, points=1),
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def worked(root, unit, student, **answers):
    """That course's own hand-out, with its master's solutions typed in."""
    notebook, master = (
        nbformat.read(root / s / unit / f"{unit}.ipynb", 4) for s in ("release", "source")
    )
    answers["student_id"] = f"student_id = {student!r}"
    for cell, model in zip(notebook.cells, master.cells, strict=True):
        marks = model.metadata.get("nbgrader", {})
        if marks.get("solution"):
            typed = model.source if cell.cell_type == "code" else "My reasons."
            cell.source = answers.get(marks["grade_id"], typed)
    return json.dumps(notebook).encode()


def snapshot(root):
    files = (p for p in root.rglob("*") if p.is_file() and "__pycache__" not in p.parts)
    return {str(p.relative_to(root)): p.read_bytes() for p in files if p.name != ".grading.lock"}


def records(root):
    tables = "student assignment submitted_assignment submitted_notebook grade comment"
    ours = "workbook_alias workbook_extension workbook_lms_column"
    with closing(sqlite3.connect(root / "gradebook.db")) as database:
        return {t: set(database.execute(f"SELECT * FROM {t}")) for t in f"{tables} {ours}".split()}


def exported(root):
    return [row[:8] for row in rows_in(root / "exports/grades.csv")]


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return Released(tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="module")
def stored_course(released, tmp_path_factory):
    home = tmp_path_factory.mktemp("stored")
    root, run = home / "course", released.workbook
    run(home, "init", "course")
    for folder in (root / "source").iterdir():
        if folder.name not in (UNIT, OTHER):
            shutil.rmtree(folder)
    if NO_SANDBOX:
        configure(root, "c.Limits.trust_submissions = True")
    for name, text in OWN_FILES.items():
        (root / name).write_text(text)
    (root / "source" / OWN).mkdir()
    nbformat.write(own_master(), root / "source" / OWN / f"{OWN}.ipynb")
    damage.change_master(root, lambda n: n["cells"][0]["source"].append("\n\nOur own remark."))
    run(root, "release")
    (home / "roster.csv").write_text(ROSTER)
    run(root, "roster", home / "roster.csv")
    run(root, "due", "04", "2026-03-01 17:00")
    run(root, "extend", "04", "ada", "--days", 3)
    rounds = "def fit_line(x, y):\n    b = np.cov(x, y)[0, 1] / np.var(x, ddof=1)\n    return round(y.mean() - b * x.mean(), 2), round(b, 2)"
    download = {
        "ada_LATE_1001_501_a.ipynb": worked(
            root, UNIT, "ada", next_order_answer="books_to_order = 0"
        ),
        "bo_LATE_1002_502_a.ipynb": worked(root, UNIT, "S2"),
        "cy_1003_503_a.ipynb": worked(
            root, UNIT, "cy", fit_line_answer=f"import no_such_library\n{rounds}"
        ),
    }
    (home / "download.zip").write_bytes(zipped(download))
    run(root, "collect", "04", home / "download.zip")
    for student in ("ada", "bo"):
        run(root, "accept", "04", student, "--handed-in", "2026-03-03 12:00")
    for unit in (OWN, OTHER):
        hand_in(root, "ada", worked(root, unit, "ada"), f"{unit}.ipynb", unit)
    run(root, "grade")
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        for notebook in (n for u in (UNIT, OTHER) for n in gradebook.notebook_submissions(u, u)):
            for grade in notebook.grades:
                if grade.needs_manual_grade:
                    grade.manual_score, grade.needs_manual_grade = 1.5, False
        gradebook.find_grade("next_order", UNIT, UNIT, "ada").manual_score = 0.5
        gradebook.find_comment(WRITTEN, UNIT, UNIT, "ada").manual_comment = "Nearly."
        gradebook.db.commit()
    run(root, "export", "04", "--to", "canvas", "--column", "Homework")
    run(root, "export")
    run(root, "feedback")
    return root


@pytest.fixture
def root(stored_course, tmp_path):
    return shutil.copytree(stored_course, tmp_path / "course")


def test_every_mark_record_and_edit_is_kept(root, stored_course):
    before = snapshot(root)
    for command in (("workbook", "status"), ("nbgrader", "autograde", UNIT)):
        assert "run `workbook upgrade`" in program(root, *command, fails=True)
    assert snapshot(root) == before

    program(root, "workbook", "upgrade")
    after = snapshot(root)
    changed = {name for name in before if before[name] != after.get(name)}
    assert changed - engine_files().keys() == {"gradebook.db", ".gitignore", "nbgrader_config.py"}
    assert not after.keys() & engine_files().keys()
    with zipfile.ZipFile(next(root.glob("backups/*.zip"))) as backup:
        assert all(backup.read(name) == before[name] for name in changed)
    assert records(root) == records(stored_course)
    assert [row[4] for row in exported(root)[1:3]] == ["24", "19.5"]
    assert "Nothing needs to change" in program(root, "workbook", "upgrade")

    for step in ("export", "release", "grade", "export"):
        said = program(root, "workbook", step)
        assert ("cy's mark would change from" in said) == (step == "grade")
        assert step != "export" or exported(root) == exported(stored_course)
    assert standings_in(root)["ada"].comments == {(UNIT, WRITTEN): "Nearly."}
    assert "Our own remark." in (root / "release" / UNIT / f"{UNIT}.ipynb").read_text()

    assert "would change cy's returned mark" in program(root, "workbook", "status")
    assert "cy's automatic marks changed" in program(root, "workbook", "grade", "--apply")
    assert standings_in(root)["cy"].so_far > float(exported(stored_course)[3][4])
    assert "--apply" not in program(root, "workbook", "grade")


def test_a_failed_upgrade_changes_nothing(root):
    (root / "solutions_lib/averages.py").write_text("def mean(sizes):\n    return 0\n")
    before = snapshot(root)
    assert f"{OWN} would fail" in program(root, "workbook", "upgrade", fails=True)
    assert snapshot(root) == before


def test_a_unit_takes_new_content_unless_it_was_edited(root, stored_course):
    before = snapshot(root)
    assert f"you have edited source/{UNIT}/" in program(
        root, "workbook", "upgrade", "04", fails=True
    )
    assert snapshot(root) == before
    program(root, "workbook", "upgrade", "11", "05")
    assert "solutions_lib.units" in (root / "source" / OTHER / f"{OTHER}.ipynb").read_text()
    assert not (root / "solutions_lib/curves_by_hand.py").exists()
    for step in ("release", "grade"):
        program(root, "workbook", step)
    program(root, "workbook", "export", UNIT, OTHER, OWN)
    assert exported(root) == exported(stored_course)
    assert (root / "handouts/05_loocv_bookstore.zip").exists()
    assert OTHER not in program(root, "workbook", "upgrade")


def test_a_notebook_begun_from_any_old_hand_out_earns_full_marks(released, tmp_path):
    """Both in the course that gave it out, upgraded, and in a new course."""
    released.workbook(tmp_path, "init", "old")
    program(tmp_path, "workbook", "init", "new")
    units = sorted(path.name for path in (released.folder / "source").iterdir())
    assert set(units) <= set(UNITS)
    typed = (
        "import json; from grader.course.course import Course; from pathlib import Path;"
        "from grader.simulate.student import answers; course = Course.open(Path.cwd());"
        "print(json.dumps({u: m.filled_in(answers(m, 'ada', lambda _: 'right'))"
        " for u in course.units() for m in course.masters(u)}))"
    )
    notebooks = json.loads(released.python(tmp_path / "old", typed))
    program(tmp_path / "old", "workbook", "upgrade")
    for root in (tmp_path / "old", tmp_path / "new"):
        if NO_SANDBOX:
            configure(root, "c.Limits.trust_submissions = True")
        program(root, "workbook", "release", *units)
        for unit in units:
            hand_in(root, "ada", notebooks[unit], f"{unit}.ipynb", unit)
        program(root, "workbook", "grade")
        for unit in units:
            standing = standings_in(root, unit)["ada"]
            verdicts = [v for mark in standing.result.marks[unit].values() for v in mark.verdicts]
            assert {verdict.outcome for verdict in verdicts} == {"right"}, unit
            assert standing.final is not None, (unit, standing.reasons)
