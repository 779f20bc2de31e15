"""The committed release: current, clean, and usable while blank."""

import json
import re

import nbformat

from grader.course.files import files_in
from grader.release.leaks import leaks
from grader.release.publish import generate
from grader.run.session import Session
from tests.support import COURSE, ROOT, UNITS, every_unit, graded_cells, lesson_of, master_of


def released(unit):
    return nbformat.read(ROOT / "release" / unit / f"{unit}.ipynb", as_version=4)


def to_seven_digits(text):
    return json.loads(text, parse_float=lambda number: float(f"{float(number):.7g}"))


@every_unit
def test_the_release_is_not_stale(unit, tmp_path):
    generate(COURSE, unit, tmp_path, record=False)
    for name in (f"{unit}.ipynb", "checks.json"):
        fresh, committed = (
            to_seven_digits((r / unit / name).read_text()) for r in (tmp_path, ROOT / "release")
        )
        assert fresh == committed, f"run `workbook release {unit}`"


def test_only_the_units_are_released():
    assert sorted(path.name for path in (ROOT / "release").iterdir()) == UNITS


@every_unit
def test_the_release_holds_no_secret_or_saved_state(unit):
    notebook = released(unit)
    assert list(notebook.metadata) == ["kernelspec"]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    assert not re.search("SOLUTION|HIDDEN TESTS|MARK SCHEME|solutions_lib", json.dumps(notebook))


@every_unit
def test_no_hand_out_holds_this_units_answers(unit):
    texts = {path.name: path.read_text() for path in files_in(ROOT / "lessonkit")}
    for other in UNITS:
        cells = [*released(other).cells, *lesson_of(other).cells]
        texts[other] = "\n".join(cell.source for cell in cells)
    assert list(leaks(master_of(unit).cells, texts)) == []


@every_unit
def test_a_blank_hand_out_runs_and_says_what_is_not_attempted(unit, fork_server):
    files = {"checks.json": (ROOT / "release" / unit / "checks.json").read_bytes()}
    with Session(fork_server, COURSE.limits, files) as session:
        session.run(
            "import pathlib, lessonkit.checks; lessonkit.checks._FOLDER = pathlib.Path.cwd()"
        )
        code = [cell.source for cell in released(unit).cells if cell.cell_type == "code"]
        runs = [session.run(source) for source in code if "lessonkit.explorers" not in source]
    assert [(run.error, run.stopped) for run in runs if run.error or run.stopped] == []
    summary = runs[-1].outputs[0].text
    assert summary.startswith(f"0 of {len(graded_cells(unit))} autograded questions")
    assert all(f"{cell.title}: not yet attempted" in summary for cell in graded_cells(unit))
