"""A student and an instructor go once round the loop, in Chromium."""

import getpass
import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from lessonkit.personal.least_squares_by_hand import my_numbers
from tests.courses import (
    AUTOMATIC_POINTS,
    UNIT,
    WRITTEN,
    hand_in,
    program,
    solved,
    standings_in,
    workbook,
)
from tests.grading.test_feedback import MARKUP
from tests.journeys.lab import TOKEN, cell_with, command, jupyterlab, retype, run_all

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH"),
    pytest.mark.xdist_group("browser"),
]
STUDENT = getpass.getuser()
PATIENCE_MS = 60_000


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        context = browser.new_context(viewport={"width": 1150, "height": 900})
        context.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda request: request.abort())
        context.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        yield context.new_page()
        browser.close()


def photograph(page, name, showing=None):
    """The README's pictures are taken by running this file with SCREENSHOTS set to a folder."""
    if folder := os.environ.get("SCREENSHOTS"):
        if showing:
            showing.evaluate("element => element.scrollIntoView()")
        page.wait_for_timeout(1000)
        page.screenshot(path=Path(folder, f"{name}.png"))


def open_assignment_list(page, address):
    page.goto(f"{address}lab?reset&token={TOKEN}")
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.get_by_role("menuitem", name="Assignment List").click()


def work_the_notebook(page):
    command(page, "docmanager:open", path=f"{UNIT}/{UNIT}.ipynb")
    command(page, "application:toggle-left-area")
    retype(page, 'student_id = ""', f"student_id = {STUDENT!r}")
    retype(page, "six_slope = ...", "six_slope = -1.5\nsix_intercept = 1.6")
    run_all(page)
    expect(cell_with(page, 'check("six_classes")')).to_contain_text("slope and intercept swapped")
    expect(cell_with(page, "lessonkit.progress()")).to_contain_text("0 of 11 autograded questions")
    photograph(page, "self-check", cell_with(page, "Practice: the six classes"))

    question = cell_with(page, "Question 2: your line").locator(".jp-RenderedMarkdown")
    expect(question.get_by_text("Hint 2")).to_be_hidden()
    question.get_by_text("Hint 1").click()
    expect(question.get_by_text("Keep its extra digits")).to_be_visible()
    expect(question.get_by_text("To check the intercept")).to_be_hidden()

    explorer = cell_with(page, "beat_the_best_line(")
    before = explorer.locator("img").get_attribute("src")
    explorer.locator(".noUi-base").last.click(position={"x": 108, "y": 1})
    expect(explorer.locator("img")).not_to_have_attribute("src", before)
    photograph(page, "explorer", explorer)
    page.emulate_media(color_scheme="dark")
    photograph(page, "dark", question)
    page.emulate_media(color_scheme="light")

    my = my_numbers(STUDENT)
    sums = f"sum_x = {sum(my.students)}\nsum_y = {sum(my.books)}\nsum_xx = {sum(my.students)}**2"
    retype(page, "six_slope = -1.5", "six_slope = 1.6\nsix_intercept = -1.5")
    retype(page, "sum_x = ...", f"{sums}\nsum_xy = np.dot(my.students, my.books)")
    cell_with(page, "YOUR ANSWER HERE").locator(".jp-RenderedMarkdown").dblclick()
    retype(page, "YOUR ANSWER HERE", "They minimise different errors.")
    run_all(page)
    expect(cell_with(page, 'check("six_classes")')).to_contain_text(
        "Practice: the six classes: right"
    )
    expect(cell_with(page, "lessonkit.progress()")).to_contain_text("1 of 11 autograded questions")
    command(page, "docmanager:save")


def autograde(page, address, student):
    page.goto(f"{address}api/status?token={TOKEN}")  # Signs in.
    page.goto(f"{address}formgrader/manage_submissions/{UNIT}")
    page.get_by_role("row").filter(has_text=student).locator("td.autograde a").click()
    expect(page.locator("#success-modal")).to_contain_text("Successfully autograded")


def open_submission(page, address, course, student):
    submission = standings_in(course)[student].formgrader_ids[UNIT]
    page.goto(f"{address}formgrader/submissions/{submission}/")
    expect(page.locator("input#class_sums")).to_have_attribute("placeholder", re.compile(r"\d"))


@pytest.mark.sweep
def test_fetch_work_submit_mark_and_read_feedback(page, course, tmp_path):
    desk = tmp_path / "student"
    desk.mkdir()
    (desk / "nbgrader_config.py").write_text(
        "c = get_config()\n"
        f"c.Exchange.root = {str(course / 'exchange')!r}\n"
        "c.CourseDirectory.course_id = 'supervised-learning'\n"
    )
    program(course, "nbgrader", "release_assignment", UNIT)
    with (
        jupyterlab(desk, tmp_path / "student-home", "jupyter-lab") as student_lab,
        jupyterlab(course, tmp_path / "instructor-home", "workbook", "lab") as instructor_lab,
    ):
        open_assignment_list(page, student_lab)
        page.get_by_role("button", name="Fetch", exact=True).click()
        expect(page.get_by_role("button", name="Submit")).to_be_visible()
        work_the_notebook(page)
        open_assignment_list(page, student_lab)
        page.get_by_role("button", name="Submit").click()
        expect(page.get_by_role("button", name="Fetch Feedback")).to_be_visible()

        workbook(course, "collect", UNIT)
        autograde(page, instructor_lab, STUDENT)
        open_submission(page, instructor_lab, course, STUDENT)
        expect(page.locator("body")).to_contain_text("They minimise different errors.")
        for field, text in (
            (f"input#{WRITTEN}", "1"),
            (f"#{WRITTEN}-comment", "Quote your slopes too."),
        ):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(text)
                page.locator(field).blur()
        photograph(page, "formgrader")
        assert standings_in(course)[STUDENT].final == 2.5
        workbook(course, "feedback", UNIT)

        open_assignment_list(page, student_lab)
        page.get_by_role("button", name="Fetch Feedback").click()
        expect(page.get_by_text("view feedback")).to_be_visible()
    (fetched,) = desk.glob(f"{UNIT}/feedback/*/{UNIT}.html")
    page.goto(fetched.as_uri())
    for text in ("2.5 of 25", "(Σx)² in place of Σx²", "Quote your slopes too."):
        expect(page.locator("body")).to_contain_text(text)
    photograph(page, "feedback", page.locator("#q1"))


@pytest.mark.sweep
def test_formgraders_button_gives_the_same_marks_and_runs_no_markup(page, course, tmp_path):
    hand_in(course, "solver", solved("solver", **{WRITTEN: MARKUP}))
    hand_in(course, "untouched", (course / "release" / UNIT / f"{UNIT}.ipynb").read_bytes())
    alerts = []
    page.on("dialog", lambda dialog: (alerts.append(dialog.message), dialog.dismiss()))
    with jupyterlab(course, tmp_path / "home", "workbook", "lab") as address:
        for student in ("solver", "untouched"):
            autograde(page, address, student)
        open_submission(page, address, course, "solver")
        expect(page.locator("body")).to_contain_text("script>alert(1)")
    assert alerts == []
    assert [each.so_far for each in standings_in(course).values()] == [AUTOMATIC_POINTS, 0]
