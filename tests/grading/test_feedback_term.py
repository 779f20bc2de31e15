"""Feedback through a term: early, late, with solutions, and when something has gone wrong."""

import html
import io
import json
import re
import shutil
import zipfile
from datetime import datetime

import nbformat
import pytest
from playwright.sync_api import sync_playwright

from grader.course.course import Course
from grader.course.receipt import Receipt, set_time
from grader.feedback.uploads import as_upload
from grader.feedback.worked import has_steps, varying_parts, worked_steps
from grader.gradebook.database import connect
from grader.gradebook.given import Answers, follows_answers, given_in
from grader.gradebook.hand_marks import HandMark, QuestionKey, grade_rows, write_marks
from grader.gradebook.rubric import follow_master, rubric_of
from grader.notebooks.master import Master
from lessonkit.personal.least_squares_by_hand import my_numbers
from lessonkit.plain import unpack
from tests.courses import (
    UNIT,
    WRITTEN,
    configure,
    hand_in,
    mark_by_hand,
    solved,
    standings_in,
    workbook,
)
from tests.grading import damage
from tests.journeys.test_browser import CHROMIUM
from tests.support import COURSE, master_of

pytestmark = pytest.mark.xdist_group("feedback term")

DUE = "2027-03-01 17:00"
BEFORE, IN_GRACE, AFTER, MUCH_LATER = (
    datetime(2027, 2, 20), datetime(2027, 3, 1, 17, 10), datetime(2027, 3, 4), datetime(2027, 5, 1)
)  # fmt: skip
ADA = my_numbers("ada")
RIGHT_SUM = sum(x * x for x in ADA.students)
SLIPS = {
    "class_sums_answer": "sum_x, sum_y = sum(my.students), sum(my.books)\n"
    "sum_xy = np.dot(my.students, my.books)\nsum_xx = 10 * np.dot(my.students, my.students)",
    "next_order_answer": "books_to_order = slope * my.new_class",
    "fit_line_answer": "def fit_line(x, y):\n    return 1.0, x[0]",
}
CHOICES = 'zero_sum = "{}"\nnew_car = "a"\nsame_size = "d"'
STEPS, MASTERS_CODE, SHARED_ANSWER = f"sum_xx = {RIGHT_SUM}", "from_mean", "power_line = ["


def adas_work(choice="a"):
    notebook = solved("ada", **SLIPS, guarantees_answer=CHOICES.format(choice))
    damage.insert(notebook, "class_sums", damage.new_cell("under_one = 1"), offset=1)
    damage.insert(notebook, "class_line_answer", damage.new_cell("above_two = 2"))
    damage.insert(notebook, "six_films", damage.new_cell("in_practice = 3"), offset=1)
    damage.delete(notebook, "sse_gradient_answer")
    return notebook


@pytest.fixture(scope="module")
def graded_class(released_course, tmp_path_factory):
    """Ada has slips and is two days late; Bo is right. Both came from Canvas."""
    root = shutil.copytree(released_course, tmp_path_factory.mktemp("class") / "ML [2027]")
    workbook(root, "due", "04", DUE)
    for student, notebook, name in (
        ("ada", adas_work(), "hw.ipynb"),
        ("bo", solved("bo"), "a.zip"),
    ):
        folder = hand_in(root, student, notebook).parent
        Receipt("canvas", student, return_prefix=f"{student}_1_2_", upload_name=name).save(folder)
    set_time(root / "submitted/ada" / UNIT, datetime(2027, 3, 2, 20))
    workbook(root, "grade")
    mark_by_hand(root, "ada", 1, comment="Quote $3 or $4.")
    mark_by_hand(root, "bo", 2)
    return root


@pytest.fixture
def root(graded_class, tmp_path):
    return shutil.copytree(graded_class, tmp_path / "ML [2027]")


@pytest.fixture
def feedback(root, monkeypatch):
    def run_at(time, *options, fails=False):
        monkeypatch.setattr("grader.course.deadlines.now", lambda: time)
        return workbook(root, "feedback", *options, fails=fails)

    return run_at


def page_path(root, student):
    return root / "feedback" / student / UNIT / f"{UNIT}.html"


def words(root, student="ada", section=""):
    page = page_path(root, student).read_text().partition("<body>")[2]
    if section:
        page = page.partition(f'id="{section}">')[2].partition("</section>")[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


def packed(root, ending=""):
    with zipfile.ZipFile(root / "exports" / f"{UNIT}-canvas-feedback{ending}.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def history(root, student="ada"):
    with connect(Course.open(root)) as database:
        return given_in(database, UNIT).get(student, [])


def resubmit(root, notebook):
    hand_in(root, "ada", notebook)
    workbook(root, "grade")


def test_a_late_page_opens_with_the_mark_that_counts_and_what_to_revise(root, feedback):
    feedback(AFTER)
    ada, page = standings_in(root)["ada"], words(root)
    assert ada.final == ada.earned - 5
    assert f"Feedback for ada {ada.final:g} of 25 Your work earned {ada.earned:g}." in page
    for fact in ("Mon 2027-03-01 17:00 UTC", "Tue 2027-03-02 20:00 UTC", "2 days late", "10% of"):
        assert fact in page
    revise = page.partition("Most worth revising")[2].partition("Notes on the file")[0]
    assert re.findall(r"Question (\d+)", revise) == ["8", "9", "3"]
    assert re.search("The answer cell under “Question 9: [^”]*” was missing", page)
    assert "<details" not in page_path(root, "ada").read_text()
    assert [each.mark for each in history(root)] == [ada.final]

    assert "under_one" in words(root, section="q1")
    assert "above_two" in words(root, section="q2")
    assert "in_practice" in words(root, section="others")
    assert re.findall(r"try_another\((\d+)\)", page) == ["1", "3"]
    assert "revising" not in words(root, "bo")
    assert re.search(
        rf"10 times.* in the lesson. Your value: {10 * RIGHT_SUM} ", words(root, section="q1")
    )
    assert revise.count("in the lesson") == 3

    assert STEPS in page
    assert MASTERS_CODE not in page
    assert SHARED_ANSWER not in page


def test_rubric_items_are_shown_as_earned_or_missed(root, feedback):
    key = QuestionKey(UNIT, UNIT, WRITTEN)
    with connect(Course.open(root)) as database:
        follow_master(database, key, [(1.5, "Names both errors."), (0.5, "Uses the slopes.")])
        (row,) = (row for row in grade_rows(database, key, WRITTEN) if row.student == "ada")
        first = rubric_of(database, key)[0].id
        write_marks(database, [(row, HandMark(1.5, items=(first,)))], "TA")
        database.commit()
    feedback(AFTER)
    assert "✓ 1.5 / 1.5Names both errors. ✗ 0 / 0.5Uses the slopes." in words(root)


def test_early_feedback_says_what_is_right_and_gives_nothing_away(root, feedback):
    said = feedback(IN_GRACE, "--solutions")
    assert "students can still hand in. Run this again after Mon 2027-03-01 17:00" in said
    page = words(root)
    for shown in ("2 of 3 tries left", "sum_x: right.", "Likely mistake: the intercept left out"):
        assert shown in page
    for secret in (" of 25", "10 times", STEPS, MASTERS_CODE, "Quote $3", "Late penalty", " lost"):
        assert secret not in page
    assert not re.search(rf"\b{RIGHT_SUM}\b", page)
    assert not re.search(r"\d / \d", words(root, section="q1"))
    assert [(each.mark, each.answers) for each in history(root)] == [(None, Answers.NONE)]
    assert b"Early feedback" in packed(root)["ada_1_2_hw.ipynb"]

    # The page is the same whether a choice is right or wrong.
    resubmit(root, adas_work("c"))
    feedback(BEFORE)
    assert words(root) == page.replace('sum = "a"', 'sum = "c"').replace("2 of 3 tr", "1 of 3 tr")


def test_a_function_cannot_bring_its_hidden_inputs_to_an_early_page(root, feedback):
    keeps = "seen = []\ndef fit_line(x, y):\n    seen.append(x)\n    return 0.0, 1.0"
    resubmit(root, solved("ada", fit_line_answer=keeps, sse_gradient_answer="print('kept', seen)"))
    feedback(BEFORE)
    (part,) = next(c for c in master_of(UNIT).cells if c.grade_id == "fit_line").question.parts
    hidden = [" ".join(repr(unpack(call)[0]).split()) for call in part.calls]
    assert "print('kept', seen)" in words(root)
    assert not [x for x in hidden if x in words(root)]


def test_tries_are_counted_by_distinct_work(root, feedback):
    configure(root, "c.Feedback.tries = 1")
    for _ in range(2):
        feedback(BEFORE)
        assert "0 of 1 try left" in words(root)
        assert "sum_x: right." in words(root)
        set_time(root / "submitted/ada" / UNIT, BEFORE)
        workbook(root, "grade")
    resubmit(root, solved("ada"))
    assert "No tries are left for ada." in feedback(BEFORE)
    assert "used all your tries" in words(root)
    assert "sum_x" not in words(root)
    feedback(AFTER)
    assert "24 of 25" in words(root)
    configure(root, "c.Feedback.trys = 2")
    assert "trys" in feedback(AFTER, fails=True)


def test_solutions_wait_for_the_last_extension_and_then_stay(root, feedback):
    workbook(root, "extend", "04", "bo", "2027-03-10")
    assert "bo can still hand in" in feedback(AFTER, "--solutions", "--closed")
    assert STEPS in words(root)
    assert MASTERS_CODE not in words(root)
    assert SHARED_ANSWER not in words(root)
    assert "Early feedback" in words(root, "bo")
    feedback(MUCH_LATER, "--solutions")
    feedback(MUCH_LATER)
    assert MASTERS_CODE in words(root)
    assert "Worked solution" in words(root, "bo")


def test_with_no_due_date_solutions_need_one_more_option(root, feedback):
    workbook(root, "due", "04", "--clear")
    feedback(BEFORE)
    assert " of 25" in words(root)
    assert STEPS not in words(root)
    assert "add --closed" in feedback(BEFORE, "--solutions")
    assert STEPS in words(root)
    assert MASTERS_CODE not in words(root)
    feedback(BEFORE, "--solutions", "--closed")
    assert MASTERS_CODE in words(root)


def test_work_after_worked_steps_is_noticed_and_a_classmates_id_gets_no_steps(root, feedback):
    def is_suspect():
        work = standings_in(root)["ada"].result.work
        return follows_answers(history(root), work, root / "submitted/ada" / UNIT)

    workbook(root, "extend", "04", "bo", "2027-03-10")
    feedback(AFTER, "--hold")
    set_time(root / "submitted/ada" / UNIT, BEFORE)
    workbook(root, "grade")
    assert not is_suspect()
    resubmit(root, solved("bo"))
    feedback(AFTER)
    assert is_suspect()
    assert "Worked" not in words(root)
    assert "given worked answers" in str(standings_in(root)["ada"].reasons)


def test_a_step_that_is_the_same_for_everyone_waits_for_the_whole_class(tmp_path):
    notebook = nbformat.read(COURSE.master_files(UNIT)[0], 4)
    test = damage.cell(notebook, "class_sums")
    test.source = test.source.replace("unit.on_paper.total", "len", 1)
    nbformat.write(notebook, tmp_path / "master.ipynb")
    master = Master(tmp_path / "master.ipynb", COURSE.config)
    names = {part.name for part in varying_parts(master)}
    assert {"sum_y", "film_slope"} <= names
    assert not {"sum_x", "slope", "power_line"} & names
    for answers, is_shown in ((Answers.VARYING_STEPS, False), (Answers.PERSONAL_STEPS, True)):
        assert ("sum_x = 5" in str(worked_steps(master, "ada", answers).values())) == is_shown
    assert "sum_x" in {part.name for part in varying_parts(master_of(UNIT))}


def test_a_unit_with_no_personal_numbers_has_no_steps_to_give(tmp_path):
    notebook = nbformat.read(COURSE.master_files(UNIT)[0], 4)
    del notebook.cells[: damage.find(notebook, "fit_line_answer")]
    nbformat.write(notebook, tmp_path / "master.ipynb")
    master = Master(tmp_path / "master.ipynb", COURSE.config)
    assert [has_steps(master, each) for each in Answers] == [False, False, False, True]


def test_a_page_that_is_out_of_date_is_kept_and_never_packed(root, feedback):
    feedback(AFTER)
    good = page_path(root, "ada").read_bytes()
    hand_in(root, "ada", solved("ada"))
    assert "Nothing is written or sent for ada: the work is new" in feedback(AFTER)
    assert list(packed(root)) == ["bo_1_2_a.zip"]
    assert "run `workbook grade`" in feedback(AFTER, "--student", "ada", fails=True)

    before = packed(root), page_path(root, "bo").read_bytes()
    with (root / "solutions_lib/units/least_squares_by_hand.py").open("a") as file:
        file.write("\nbroken(\n")
    with (root / "source" / UNIT / f"{UNIT}.ipynb").open("a") as file:
        file.write("broken")
    feedback(AFTER, fails=True)
    assert (packed(root), page_path(root, "bo").read_bytes()) == before
    assert page_path(root, "ada").read_bytes() == good


def test_one_student_alone(root, feedback):
    feedback(AFTER, "--student", "BO")
    assert not page_path(root, "ada").exists()
    assert list(packed(root, "-bo")) == ["bo_1_2_a.zip"]
    assert "No student has the id cy" in feedback(AFTER, "--student", "cy", fails=True)
    assert "no graded work came through the exchange" in feedback(AFTER, "--exchange", fails=True)
    assert [path.name for path in root.glob("exports/*")] == [f"{UNIT}-canvas-feedback.zip"]


def test_canvas_gets_files_that_open_under_the_names_of_the_uploads(root, feedback):
    feedback(AFTER)
    files = packed(root)
    notebook = json.loads(files["ada_1_2_hw.ipynb"])
    nbformat.validate(notebook)
    text = "".join(cell["source"] for cell in notebook["cells"])
    for shown in ("of 25</b>", "the intercept left out", r"$\sum x^2$", "data:image/png"):
        assert shown in text
    assert "$3" not in text, "a price must not start a formula"
    with zipfile.ZipFile(io.BytesIO(files["bo_1_2_a.zip"])) as inner:
        assert inner.read(f"{UNIT}.html") == page_path(root, "bo").read_bytes()


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.PDF", b"%PDF"), ("a.png", b"\x89PNG"), ("a.py", b"1 < $2"), ("a.html", b"<section>")],
)
def test_other_uploads_are_answered_in_kind(name, start):
    pages = {"a.html": "<section><p>1 &lt; $2</p></section>"}
    assert as_upload(name, lambda _: pages).startswith(start)
    assert as_upload("a.pages", lambda _: pages) is None


@pytest.mark.sweep
def test_a_unit_whose_name_is_a_pattern(course):
    unit = "lab [2]"
    shutil.copytree(course / "source" / UNIT, course / "source" / unit)
    workbook(course, "release", unit)
    folder = hand_in(course, "ada", solved("ada"), unit=unit).parent
    Receipt("moodle", "ada", return_prefix="Ada_1_assignsubmission_file/").save(folder)
    workbook(course, "grade")
    workbook(course, "feedback", unit, "--student", "ada")
    workbook(course, "feedback", unit)
    assert [path.name for path in course.glob("exports/*")] == [f"{unit}-moodle-feedback.zip"]
    assert "23 of 25" in (course / "feedback/ada" / unit / f"{UNIT}.html").read_text()


@pytest.mark.sweep
def test_nothing_is_cut_off_on_a_phone_or_on_paper(root, feedback):
    long_lines = f"print('{'word ' * 80}')\nprint(*range(100), sep='\\n')\nbooks_to_order = 1"
    resubmit(root, solved("ada", next_order_answer=long_lines))
    mark_by_hand(
        root, "ada", 1, comment=f"{'a' * 120} $$" + r" \qquad ".join(["x + y = z"] * 8) + "$$"
    )
    feedback(AFTER)
    cut_off = """[document.documentElement, ...document.querySelectorAll('body *')].filter(each =>
        each.clientWidth && !each.closest('math *') && (each.scrollWidth > each.clientWidth + 1
        || each.tagName == 'PRE' && each.scrollHeight > each.clientHeight)).map(e => e.tagName)"""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.goto(page_path(root, "ada").as_uri())
        for media, width in (("screen", 375), ("print", 700)):
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(cut_off) == []
