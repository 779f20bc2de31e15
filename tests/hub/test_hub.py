"""A week on the Hub. The tests run in order, and each goes on from the one before."""

import json
import re

from playwright.sync_api import expect

from lessonkit.personal.least_squares_by_hand import my_numbers
from tests.courses import UNIT, WRITTEN, solved
from tests.hub.conftest import CLASSMATE, COURSE, MARKER, STUDENT, TEACHER, TOP, run_as, succeed_as
from tests.journeys.lab import cell_with, command, retype, run_all
from tests.journeys.test_browser import photograph

NOTEBOOK = f"{UNIT}/{UNIT}.ipynb"
COURSE_OPTION = "--course=supervised-learning"
EXCHANGE = TOP / "exchange/supervised-learning"


def choose(page, item):
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.get_by_role("menuitem", name=item).click()


def submit_and_read(hub, page, number):
    """Hand in from the Assignments tab, and return the page that comes back."""
    command(page, "docmanager:save")
    choose(page, "Assignment List")
    page.get_by_role("button", name="Submit").click()
    hub.wait_for(f"sent early feedback to {STUDENT}", number)
    when = max(EXCHANGE.glob(f"inbound/{STUDENT}+*")).name.split("+")[2]
    expect(page.get_by_text(when)).to_be_visible()
    page.get_by_role("button", name="Fetch Feedback").click()
    links = page.get_by_text("(view feedback)")
    expect(links).to_have_count(number)
    photograph(page, "hub-assignments")
    links.last.click()
    expect(page.locator(".jp-FileBrowser-crumbs")).to_contain_text(when)
    page.locator(".jp-DirListing-item", has_text=f"{UNIT}.html").dblclick()
    return page.locator(".jp-HTMLViewer:visible").frame_locator("iframe").locator("body")


def test_a_student_submits_reads_early_feedback_and_corrects_the_answer(hub, sign_in):
    page, my = sign_in(STUDENT), my_numbers(STUDENT)
    choose(page, "Assignment List")
    page.get_by_role("button", name="Fetch", exact=True).click()
    expect(page.get_by_role("button", name="Submit")).to_be_visible()
    command(page, "docmanager:open", path=NOTEBOOK)
    run_all(page)
    expect(cell_with(page, "student_id =")).to_contain_text(f"student_id = '{STUDENT}'")
    sums = (
        f"sum_x = {sum(my.students)}\nsum_y = {sum(my.books)}\n"
        "sum_xy = np.dot(my.students, my.books)\nsum_xx = "
    )
    retype(page, "sum_x = ...", f"{sums}{sum(my.students)}**2")
    cell_with(page, "YOUR ANSWER HERE").locator(".jp-RenderedMarkdown").dblclick()
    retype(page, "YOUR ANSWER HERE", "They minimise different errors.")

    feedback = submit_and_read(hub, page, 1)
    for words in ("2 of 3 tries left", "sum_x: right", "Likely mistake"):
        expect(feedback).to_contain_text(words)
    photograph(page, "hub-feedback")
    assert not re.search("sum_xx: right|of 25", feedback.inner_text())

    command(page, "docmanager:open", path=NOTEBOOK)
    retype(page, "sum_xx = ", f"{sums}{sum(each**2 for each in my.students)}")
    feedback = submit_and_read(hub, page, 2)
    for words in ("1 of 3 tries left", "sum_xx: right"):
        expect(feedback).to_contain_text(words)
    assert page.goto(f"{hub.url}/services/desk/").status == 403
    assert page.goto(f"{hub.url}/user/{STUDENT}/formgrader").status == 404


def test_a_marker_with_no_account_marks_and_the_full_page_follows_the_deadline(hub, sign_in):
    page = sign_in(MARKER)
    page.get_by_role("link", name="Mark", exact=True).click()
    expect(page.locator("#answer")).to_contain_text("They minimise different errors.")
    assert STUDENT not in page.content()
    page.locator("input[name=score]").fill("1.5")
    page.locator("#comment").fill("Say which errors.")
    photograph(page, "hub-desk")
    page.locator("#save").click()
    expect(page.locator("#finished")).to_contain_text("1 of 1")
    for name in ("students", "markers", "tasks"):
        assert page.goto(f"{hub.url}/services/desk/{name}").status == 403

    succeed_as(TEACHER, "workbook", "due", "04", "2020-01-01 12:00")
    hub.wait_for(f"sent the full page to {STUDENT}")
    succeed_as(STUDENT, "nbgrader", "fetch_feedback", COURSE_OPTION, UNIT)
    latest = max((TOP / "homes" / STUDENT / UNIT).glob(f"feedback/*/{UNIT}.html"))
    assert "Say which errors." in latest.read_text()


def test_the_instructor_has_formgrader_and_the_whole_desk(hub, sign_in):
    page = sign_in(TEACHER)
    choose(page, "Formgrader")
    formgrader = page.frame_locator("iframe:visible")
    expect(formgrader.get_by_role("row").filter(has_text=UNIT)).to_contain_text("released")
    photograph(page, "hub-formgrader")
    page.goto(f"{hub.url}/user/{TEACHER}/formgrader/gradebook/{UNIT}/{UNIT}")
    page.get_by_role("link", name="Submission #1").click()
    expect(page.locator(f"input#{WRITTEN}")).to_have_value("1.5")
    page.goto(f"{hub.url}/services/desk/students")
    expect(page.locator("main")).to_contain_text(STUDENT)
    page.get_by_role("link", name="Markers").click()
    expect(page.locator("main")).to_contain_text("the Hub's group")
    assert "Nbgrader menu" in run_as(TEACHER, "workbook", "lab").stdout


def test_a_student_can_read_neither_the_answers_nor_a_classmates_work(hub):
    (installed,) = TOP.glob("staff/lib/*/site-packages/grader/bundled")
    files = [
        COURSE / "source" / NOTEBOOK,
        COURSE / "gradebook.db",
        COURSE / "submitted" / STUDENT / NOTEBOOK,
        installed / "source" / NOTEBOOK,
        TOP / "homes" / STUDENT / NOTEBOOK,
        TOP / "hub/jupyterhub.sqlite",
    ]
    for path in files:
        assert "Permission denied" in run_as(CLASSMATE, "cat", path).stdout
        assert path.is_file()
    for name in ("inbound", "feedback"):
        assert "Permission denied" in run_as(CLASSMATE, "ls", EXCHANGE / name).stdout
    assert "not permitted" in run_as(CLASSMATE, "mv", EXCHANGE, f"{EXCHANGE}-old").stdout
    for module in ("grader", "solutions_lib"):
        assert "No module named" in run_as(CLASSMATE, "python", "-c", f"import {module}").stdout


def test_work_under_a_classmates_name_does_not_count(hub):
    counting = (COURSE / "submitted" / STUDENT / NOTEBOOK).read_bytes()
    succeed_as(CLASSMATE, "nbgrader", "fetch_assignment", COURSE_OPTION, UNIT)
    (TOP / "homes" / CLASSMATE / NOTEBOOK).write_text(json.dumps(solved(STUDENT)))
    succeed_as(CLASSMATE, "nbgrader", "submit", COURSE_OPTION, f"--student={STUDENT}", UNIT)
    hub.wait_for(f"it was handed in from the account {CLASSMATE}")
    assert (COURSE / "submitted" / STUDENT / NOTEBOOK).read_bytes() == counting
    assert len(list(COURSE.glob("unmatched/*/*/"))) == 1


def test_no_students_server_starts_while_the_course_is_open(hub, sign_in):
    COURSE.chmod(0o755)
    try:
        expect(sign_in(CLASSMATE).locator("body")).to_contain_text("The course is not ready")
        hub.wait_for(f"{CLASSMATE} could read the answers in {COURSE}")
        assert f"can read the answers in {COURSE}" in succeed_as(TEACHER, "workbook", "release")
    finally:
        COURSE.chmod(0o700)
