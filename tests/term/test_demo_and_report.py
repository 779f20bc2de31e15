import re

import pytest

from grader.demo.cohort import PlantedFaults, simulated_class
from grader.demo.scratch import scratch_course
from grader.errors import WorkbookError
from grader.report.progress import falling_behind
from tests.courses import UNIT, workbook
from tests.support import master_of
from tests.term.files import rows_in


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    home = tmp_path_factory.mktemp("demo")
    return home / "demo", workbook(home, "demo", "demo", "--unit", "04")


def test_the_demo_goes_the_whole_way(demo):
    root, said = demo
    assert said.endswith(f"The report is {root}/exports/report.html\n")
    assert len(list(root.glob("autograded/*/*/*.ipynb"))) == 30
    pages = list(root.glob("feedback/*/*/*.html"))
    assert len(pages) == 30
    assert all("simulated hand mark" in page.read_text() for page in pages)
    statuses = sorted(row[-1] for row in rows_in(root / "exports/grades.csv")[1:])
    assert statuses == ["graded"] * 30
    assert re.search(rf"{UNIT} +30 .* 25\n", said)


def test_the_report_finds_what_was_planted_and_nothing_else(demo):
    page = (demo[0] / "exports/report.html").read_text()
    planted = PlantedFaults(master_of(UNIT), simulated_class(30))
    commonest = re.search(r'class="mistakes".*?<b>(.*?)\.</b>', page, re.S)[1]
    assert commonest.lower() == planted.mistake.name
    (doubtful,) = re.findall(r'<tr class="check">\s*<th scope="row">(.*)', page)
    assert planted.bad_question.title.startswith(doubtful.strip())
    alike = re.findall(r"<li><b>(.*?)</b>.*?given to (.*?)\.", page, re.S)
    assert alike == [(planted.copier.id, planted.copied.id)]
    assert page.count("<svg") == page.count('role="img" aria-label="')
    assert not re.search(r"<script|src=|https?:", page)


def test_the_demo_replaces_only_its_own_folder(tmp_path):
    root = scratch_course(tmp_path / "demo", ["04"])
    (root / "left-over").touch()
    assert not (scratch_course(root, ["04"]) / "left-over").exists()
    with pytest.raises(WorkbookError, match="not empty"):
        scratch_course(tmp_path, ["04"])
    assert root.exists()


def test_falling_behind_looks_across_units():
    records = {
        "steady": [0.7, 0.6, 0.8, 0.7],
        "recovered": [0.2, 0.3, 0.8, 0.9],
        "extended": [0.9, 0.9, 0.9, None],
        "gone": [0.8, 0.4, "missing", "missing"],
        "fallen": [0.9, 0.9, 0.9, 0.4],
    }
    assert [(each.student, each.reason) for each in falling_behind(records)] == [
        ("gone", "Missing or under half in 3 of the last 3"),
        ("fallen", "A sharp fall in the latest unit"),
    ]
