"""The desk as its users use it, in Chromium."""

import html
import json
import re
import sys
from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

from grader.course.receipt import Receipt, set_time
from tests.courses import (
    AUTOMATIC_POINTS,
    UNIT,
    WRITTEN,
    configure,
    hand_in,
    mark_by_hand,
    solved,
    standings_in,
    workbook,
)
from tests.desk.support import ANSWERS, QUESTION, Client, running_desk, scores_in
from tests.desk.test_marking import LINES
from tests.journeys.lab import TOKEN, jupyterlab
from tests.journeys.test_browser import CHROMIUM, page, photograph  # noqa: F401
from tests.term.files import rows_in

AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")
LAPTOP, PHONE, A4 = ({"width": w, "height": h} for w, h in ((1280, 800), (360, 740), (718, 1047)))
SCROLLS = """() => [document.documentElement, ...document.querySelectorAll("main section")]
    .some(each => each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth)"""
pytestmark = [
    pytest.mark.sweep,
    pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH"),
]


@pytest.fixture
def tab(page):  # noqa: F811
    """It fails if a script raises, is blocked by the page's policy, or opens an alert."""
    faults = []
    page.set_viewport_size(LAPTOP)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield page
    assert faults == []


def keys(tab, *pressed):
    for key in pressed:
        tab.keyboard.press(key)


def at(link, address):
    return link.partition("?")[0] + address


def test_thirty_answers_by_keyboard_reach_formgrader_the_feedback_and_the_export(
    tab, course, tmp_path
):
    words = "The two fits minimise the squared errors in different variables, so they differ. " * 4
    for number in range(30):
        hand_in(
            course, f"s{number}", solved(f"s{number}", **{WRITTEN: f"Answer {number}. {words}"})
        )
    workbook(course, "grade")
    ticks = {number: [key for key in (1, 2, 3) if number >> (key - 1) & 1] for number in range(30)}
    with running_desk(course) as (_, link):
        tab.goto(link)
        assert "token" not in tab.url
        while tab.evaluate("document.activeElement.textContent") != "Mark":
            keys(tab, "Tab")
        keys(tab, "Enter")
        for done in range(30):
            expect(tab.locator("#progress")).to_contain_text(f"{done} of 30")
            expect(tab.locator("#total")).to_have_text("0 of 2")
            assert not tab.evaluate(SCROLLS)
            number = int(re.search(r"Answer (\d+)", tab.locator("#answer").inner_text())[1])
            keys(tab, *map(str, ticks[number]), "Enter")
        expect(tab.locator("#finished")).to_contain_text("30 of 30")
        keys(tab, "ArrowLeft")
        expect(tab.locator("#saved")).to_contain_text("Instructor gave")
        keys(tab, "e", "ControlOrMeta+a", "0", ",", "7", "5", "Tab")
        tab.keyboard.type("Names the two errors.")
        keys(tab, "Enter")
        expect(tab.locator(".done")).to_contain_text("moved 15 marks")
        tab.reload()
        expect(tab.locator(".item").first).to_contain_text("Names the two errors. 0.75")
        keys(tab, "n")
        expect(tab.locator(".student h2").first).to_contain_text(f"of s{number}")

    points = {1: 0.75, 2: 0.5, 3: 0.5}
    expected = {f"s{number}": sum(points[key] for key in each) for number, each in ticks.items()}
    with jupyterlab(course, tmp_path / "home", "workbook", "lab") as address:
        tab.goto(f"{address}api/status?token={TOKEN}")
        for student, standing in standings_in(course).items():
            api = f"{address}formgrader/api/grades?submission_id={standing.formgrader_ids[UNIT]}"
            grades = tab.request.get(f"{api}&token={TOKEN}").json()
            (grade,) = (each for each in grades if each["name"] == WRITTEN)
            assert (grade["manual_score"], grade["needs_manual_grade"]) == (
                expected[student],
                False,
            )
        formgrader = tab.context.new_page()
        submission = standings_in(course)["s5"].formgrader_ids[UNIT]
        formgrader.goto(f"{address}formgrader/submissions/{submission}/")
        expect(formgrader.locator(f"input#{WRITTEN}")).to_have_value("1.25")
    workbook(course, "feedback")
    workbook(course, "export")
    header, *rows = rows_in(course / "exports/grades.csv")
    exported = {row[0]: float(row[header.index(UNIT)]) for row in rows}
    assert exported == {student: AUTOMATIC_POINTS + score for student, score in expected.items()}
    for number, given in ticks.items():
        feedback = (course / f"feedback/s{number}/{UNIT}/{UNIT}.html").read_text()
        text = " ".join(html.unescape(re.sub("<[^>]*>", " ", feedback)).split())
        assert f"{'✓ 0.75' if 1 in given else '✗ 0'} / 0.75 Names the two errors." in text
        assert f"{exported[f's{number}']:g} of 25" in text


def test_a_failed_save_is_shown_kept_and_never_replaces_an_unseen_mark(tab, root):
    problem = tab.locator("#problem")
    with running_desk(root) as (process, link):
        port = urlsplit(link).port
        tab.goto(Client(link).link_for("Tutor"))
        tab.goto(at(link, f"mark/{QUESTION}"))
        keys(tab, "s", "9", "Enter")
        expect(problem).to_contain_text("Not saved. The score must be a number from 0 to 2")
        keys(tab, "Escape", "1", "c")
        tab.keyboard.type("See 2 and 3.")
        tab.reload()
        expect(problem).to_contain_text("not saved yet")
        expect(tab.locator("#total")).to_have_text("1 of 2")
        process.kill()
        process.wait()
        keys(tab, "Enter")
        expect(problem).to_contain_text("Not saved yet. The desk cannot be reached")
    with running_desk(root, "--port", port):
        expect(tab.locator(".done")).to_contain_text("Gave 1 of 2")
        (first,) = (s for s in standings_in(root).values() if s.comments)
        assert (first.scores[UNIT, WRITTEN], first.comments[UNIT, WRITTEN]) == (1, "See 2 and 3.")
        keys(tab, "r", "ArrowDown")
        expect(tab.locator("#comment")).to_have_value("See 2 and 3.")
        keys(tab, "Escape", "2")
        for student in ANSWERS.keys() - {first.student}:
            mark_by_hand(root, student, 2)
        keys(tab, "Enter")
        expect(problem).to_contain_text("Not saved. Formgrader gave this answer 2 since you saw it")
        expect(tab.locator("#total")).to_have_text("0.5 of 2")
        keys(tab, "Enter")
        tab.reload()
        assert 0.5 not in scores_in(root).values()
        tab.get_by_role("button", name="Replace it with my mark").click()
        expect(tab.locator("#finished")).to_be_visible()
        assert 0.5 in scores_in(root).values()
        keys(tab, "u")
        expect(tab.locator("#saved")).to_contain_text("gave 2")
        assert 0.5 not in scores_in(root).values()


@pytest.fixture
def troubled(root):
    """A class with one of everything that waits for a person."""
    configure(root, "c.Deadlines.time_zone = 'Asia/Kolkata'")
    hand_in(root, "flagged", solved("somebody-else"))
    hand_in(root, "broken", b"This is no notebook.")
    for student in ("untimed", "twice"):
        hand_in(root, student, solved(student))
    Receipt("canvas", "a", doubt="Canvas calls it late").save(root / "submitted/untimed" / UNIT)
    Receipt("folder", "b", flags=["two attempts have no time"]).save(
        root / "submitted/twice" / UNIT
    )
    other = root / f"attempts/twice/{UNIT}/other"
    for folder, student in ((other, "twice"), (root / f"download/stranger/{UNIT}", "zed")):
        folder.mkdir(parents=True)
        notebook = solved(student, **{WRITTEN: f"The other work of {student}."})
        (folder / f"{UNIT}.ipynb").write_text(json.dumps(notebook))
        set_time(folder, datetime(2026, 2, 1))
    (root / "class.csv").write_text("id,first_name,last_name\nzed,Absent,Student\n")
    workbook(root, "roster", "class.csv")
    workbook(root, "collect", UNIT, "download", fails=True)
    workbook(root, "due", UNIT, "2026-03-01", "17:00")
    workbook(root, "grade")
    hand_in(root, "newcomer", solved("newcomer"))
    return root


def run(tab, place, button):
    """Press a button that starts a command, and wait for the page that follows it."""
    old = tab.query_selector("main")
    place.get_by_role("button", name=button).first.click()
    old.wait_for_element_state("hidden")
    expect(tab.locator("#jobs[data-running]")).to_have_count(0)
    expect(tab.locator("body")).to_have_attribute("aria-busy", "false")
    assert "Failed" not in tab.locator("#jobs").inner_text()


def test_each_thing_that_waits_has_its_reason_and_the_action_that_settles_it(
    tab, troubled, tmp_path
):
    def item(text):
        return tab.locator(".todo > li").filter(has_text=text)

    with running_desk(troubled) as (_, link):
        tab.goto(link)
        expect(tab.locator("main")).to_contain_text("Nothing from 1 student")
        run(tab, item("Not graded: the work is new"), "Grade")
        run(tab, item("which is not the submitter's"), "Clear the flag")
        item("Canvas calls it late").get_by_label("Handed in").fill("2026-03-02T18:00")
        run(tab, item("Canvas calls it late"), "Record the time")
        run(tab, item("two attempts have no time"), "Count this attempt instead")
        item("Unmatched").get_by_label("Whose it is").fill("zed")
        run(tab, item("Unmatched"), "File and grade it")
        (tmp_path / "mended.ipynb").write_text(json.dumps(solved("broken")))
        item("Unreadable").locator("[type=file]").set_input_files(tmp_path / "mended.ipynb")
        run(tab, item("Unreadable"), "File and grade it")
        run(tab, item("No time: broken"), "Take it as on time")
        expect(tab.locator(".todo > li")).to_have_text([re.compile("15 answers to mark")])
        assert "The other work" in (troubled / f"submitted/twice/{UNIT}/{UNIT}.ipynb").read_text()

        tab.goto(at(link, "students"))
        tab.get_by_label("Name, id or email address").fill("untim")
        keys(tab, "Enter")
        tab.get_by_text("2 days late, which costs 5").click()
        tab.get_by_label("Extension until").fill("2026-03-02T17:00")
        run(tab, tab, "Set the extension")
        expect(tab.locator(".term")).to_contain_text("1 day late, which costs 2.5")
        tab.goto(at(link, f"unit/{UNIT}"))
        expect(tab.get_by_label("Due")).to_have_value("2026-03-01T17:00")
        tab.get_by_label("Due").fill("2026-02-27T09:00")
        run(tab, tab, "Set the due date")
        assert str(standings_in(troubled)["ada"].deadline) == "2026-02-27 03:30:00"

        tab.goto(at(link, "history"))
        for change in ("Set the due date", "Gave untimed", "Cleared flagged's", "Filed mended"):
            run(tab, tab.get_by_role("row").filter(has_text=change), "Undo")
        everyone = standings_in(troubled)
        assert (everyone["untimed"].penalty, everyone["flagged"].flagged) == (5, True)
        assert everyone["broken"].status == "unreadable"

        tab.goto(at(link, f"question/{UNIT}/{UNIT}/{LINES}"))
        group = tab.get_by_role("row").filter(has_text="Answered [1, 7]").first
        group.get_by_text("Give credit").click()
        run(tab, group, "Credit 3 students")
        expect(group).to_contain_text("3 credited")
        assert scores_in(troubled, LINES)["ben"] == 1

        tab.goto(at(link, f"question/{QUESTION}"))
        tab.get_by_text("Mark in a spreadsheet").click()
        tab.get_by_label("For", exact=True).fill("Away")
        tab.get_by_label("At most").fill("1")
        with tab.expect_download() as download:
            tab.get_by_role("button", name="Download").click()
        expect(tab.locator("main")).to_contain_text("Away (spreadsheet) holds")
        sheet = tmp_path / download.value.suggested_filename
        sheet.write_bytes(download.value.path().read_bytes().rstrip().removesuffix(b",") + b"2,")
        tab.get_by_text("Mark in a spreadsheet").click()
        tab.get_by_label("From", exact=True).fill("Away")
        tab.get_by_label("The marked CSV file").set_input_files(sheet)
        tab.get_by_role("button", name="Read the marks").click()
        expect(tab.locator("main")).to_contain_text(re.compile(r"\d marks? saved\."))
        assert 2 in scores_in(troubled).values()


def plain_cell(kind, grade_id, source, points=None, task=False):
    cell = getattr(nbformat.v4, f"new_{kind}_cell")(source, id=grade_id)
    roles = {"grade": not task, "solution": not task, "locked": task, "task": task}
    cell.metadata.nbgrader = roles | {"grade_id": grade_id, "points": points, "schema_version": 3}
    return cell


def test_code_and_task_cells_of_an_ordinary_assignment_can_be_marked(tab, course):
    scheme = "=== BEGIN MARK SCHEME ===\n{}\n=== END MARK SCHEME ==="
    cells = [
        nbformat.v4.new_markdown_cell("# Plot\n\nDraw a line."),
        plain_cell("code", "plot", "### BEGIN SOLUTION\nprint('model')\n### END SOLUTION", 3),
        plain_cell(
            "markdown",
            "essay",
            f"# Essay\n\nExplore.\n\n{scheme.format('- 4 points: Bold.')}",
            4,
            True,
        ),
    ]
    master = nbformat.v4.new_notebook(cells=cells)
    master.metadata.kernelspec = {"name": "python3", "display_name": "Python", "language": "python"}
    (course / "source/own work").mkdir()
    nbformat.write(master, course / "source/own work/sheet 1.ipynb")
    workbook(course, "release", "own")
    for student in ("ada", "ben"):
        notebook = nbformat.read(course / "release/own work/sheet 1.ipynb", 4)
        notebook.cells[1].source = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
        notebook.cells.append(nbformat.v4.new_markdown_cell("I explored."))
        hand_in(course, student, notebook, "sheet 1.ipynb", "own work")
    workbook(course, "grade", "own")
    with running_desk(course) as (_, link):
        tab.goto(link)
        tab.get_by_role("link", name="Mark", exact=True).first.click()
        expect(tab.locator("#answer img")).to_be_visible()
        expect(tab.locator(".reference")).to_contain_text("print('model')")
        expect(tab.locator("[name=score]")).to_be_focused()
        keys(tab, "Enter")
        expect(tab.locator("#problem")).to_contain_text("Type a score, or add rubric items")
        keys(tab, "Escape", "e", "2", "Tab", "A", "Enter")
        expect(tab.locator(".item")).to_have_count(1)
        keys(tab, "1", "Enter")
        expect(tab.locator("#finished")).to_contain_text("2 of 2")
        tab.goto(link)
        tab.get_by_role("link", name="Mark", exact=True).click()
        expect(tab.locator("#answer")).to_contain_text("I explored.")
        keys(tab, "1", "Enter")
        expect(tab.locator("#progress")).to_contain_text("1 of 2")
        keys(tab, "s", "1", ",", "5", "Enter")
        expect(tab.locator("#finished")).to_be_visible()
    assert sorted(each.final for each in standings_in(course, "own work").values()) == [3.5, 6]


def check_page(tab, name):
    tab.evaluate(AXE.read_text())
    for scheme, size in (("light", LAPTOP), ("dark", LAPTOP), ("light", PHONE)):
        tab.emulate_media(color_scheme=scheme)
        tab.set_viewport_size(size)
        faults = tab.evaluate("axe.run().then(r => r.violations.map(v => [v.id, v.nodes[0].html]))")
        assert faults == [], (name, scheme, size)
        assert tab.evaluate("document.documentElement.scrollWidth") <= size["width"], name
        photograph(tab, f"desk-{name}-{scheme}-{size['width']}")


@pytest.mark.skipif(not AXE.exists(), reason=f"Run `npm install --prefix {sys.prefix} axe-core`")
def test_every_page_passes_axe_in_light_dark_and_phone_width(tab, troubled):
    open_all = "document.querySelectorAll('details').forEach(each => each.open = true)"
    with running_desk(troubled) as (_, link):
        markers_link = Client(link).link_for("Tutor")
        tab.goto(link)
        tab.goto(at(link, f"mark/{QUESTION}"))
        keys(tab, "1", "Enter")
        expect(tab.locator(".done")).to_be_visible()
        check_page(tab, "answer")
        keys(tab, "e")
        check_page(tab, "rubric")
        for name, address in {
            "todo": "", "class": "class", "students": "students", "found": "students?find=e",
            "student": "student/twice", "work": f"work/{UNIT}/flagged", "unit": f"unit/{UNIT}",
            "written": f"question/{QUESTION}", "automatic": f"question/{UNIT}/{UNIT}/{LINES}",
            "override": f"question/{UNIT}/{UNIT}/{LINES}?student=ada", "markers": "markers",
            "finished": f"mark/{UNIT}/{UNIT}/{LINES}", "history": "history", "refusal": "nowhere",
        }.items():  # fmt: skip
            tab.goto(at(link, address))
            tab.evaluate(open_all)
            check_page(tab, name)
        tab.goto(markers_link)
        check_page(tab, "questions")

    workbook(troubled, "report")
    tab.goto((troubled / "exports/report.html").as_uri())
    tab.emulate_media(media="print")
    tab.set_viewport_size(A4)
    expect(tab.get_by_role("heading", name="What to reteach")).to_be_visible()
    edges = "tables => tables.map(each => each.getBoundingClientRect().right)"
    assert 0 < max(tab.locator("table").evaluate_all(edges)) <= A4["width"]
    tab.emulate_media(media="screen")
    check_page(tab, "report")
    for name in (UNIT.replace("_", " "), "two lines for the same data", "Students", "ada"):
        tab.get_by_role("link", name=name).first.click()
        expect(tab.locator(".view:visible")).to_have_count(1)
        check_page(tab, f"report-{name[:3]}")
