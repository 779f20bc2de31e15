import re

import pytest

from grader.demo.cohort import PlantedFaults, simulated_class
from grader.demo.scratch import scratch_course
from grader.errors import WorkbookError
from grader.report.progress import falling_behind
from tests.courses import UNIT, workbook
from tests.support import master_of
from tests.term.files import rows_in

pytestmark = pytest.mark.xdist_group("demo")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    home = tmp_path_factory.mktemp("demo")
    return home / "demo", workbook(home, "demo", "demo", "--unit", "04")


def test_the_demo_goes_the_whole_way_and_leaves_some_answers_to_mark(demo):
    root, said = demo
    assert f"The report is {root}/exports/report.html\n" in said
    assert re.search(rf"12 answers are left .*\n\n  cd {root} && \S*workbook desk\n$", said)
    assert len(list(root.glob("autograded/*/*/*.ipynb"))) == 30
    pages = list(root.glob("feedback/*/*/*.html"))
    assert len(pages) == 30
    assert sum("simulated hand mark" in page.read_text() for page in pages) == 18
    statuses = sorted(row[-1] for row in rows_in(root / "exports/grades.csv")[1:])
    assert statuses == ["graded"] * 18 + ["needs a person"] * 12
    assert re.search(rf"{UNIT} +18 .* 25\n", said)


def test_the_report_finds_what_was_planted_and_nothing_else(demo):
    page = (demo[0] / "exports/report.html").read_text()
    planted = PlantedFaults(master_of(UNIT), simulated_class(30))
    commonest = re.search(r'class="mistakes".*?<b>(.*?)\.</b>', page, re.S)[1]
    assert commonest.lower() == planted.mistake.name
    (doubtful,) = re.findall(r'<tr class="check">\s*<th scope="row"><a .*?>(.*?)</a>', page)
    assert planted.bad_question.title.startswith(doubtful)
    matches = re.search(r'class="number_matches".*?</ul>', page, re.S)[0]
    assert re.findall(r">(simulated-\d+)</a>", matches) == [planted.copier.id, planted.copied.id]
    assert page.count("<svg") == page.count('role="img" aria-label="')
    assert not re.search(r"<script|<form|src=|https?:", page)


def test_every_link_in_the_report_leads_to_a_view_in_it(demo):
    page = (demo[0] / "exports/report.html").read_text()
    views = re.findall(r'<div class="view[ a-z]*" id="(.*?)"', page)
    assert set(re.findall(r'href="#(.*?)"', page)) == set(views)
    assert len(views) == 2 + 1 + len(master_of(UNIT).marked) + 30


def test_a_report_on_one_unit_leaves_the_terms_report(demo):
    term = demo[0] / "exports/report.html"
    before = term.stat().st_ino
    assert workbook(demo[0], "report", "04").endswith(f"exports/report-{UNIT}.html\n")
    assert term.stat().st_ino == before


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


def test_the_lowest_and_the_often_late_appear_though_they_pass():
    records = {f"s{n}": [0.8 + n / 200] * 4 for n in range(28)}
    records |= {"last": [0.55] * 4, "second": [0.6] * 4}
    found = falling_behind(records, {"second": 4, "s20": 2, "s21": 1})
    assert [(each.student, each.reason) for each in found] == [
        ("last", "In the lowest tenth of the class"),
        ("second", "In the lowest tenth of the class. Late in 4 of 4"),
        ("s0", "In the lowest tenth of the class"),
        ("s20", "Late in 2 of 4"),
    ]
