"""The site of a course with its instructor's own title, units and lessons."""

import base64
import io
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as markdown
from PIL import Image

from tests.courses import UNIT, configure, program, workbook
from tests.site.reading import broken_links, pages_of
from tests.support import graded_cells

pytestmark = [pytest.mark.sweep, pytest.mark.xdist_group("own_site")]
TITLE = "Stats <b>&</b> *Données* 101"


def write_lesson(root, unit, *cells):
    nbformat.write(nbformat.v4.new_notebook(cells=cells), root / f"course/lessons/{unit}.ipynb")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def built(released_course, tmp_path_factory):
    root = shutil.copytree(released_course, tmp_path_factory.mktemp("own") / "course")
    for unit in ("30_sales", "31_no_lesson", "32_left_out"):
        workbook(root, "new", unit)
    configure(root, f"c.Syllabus.title = {TITLE!r}", 'c.Syllabus.units = ["30", "04", "31"]')
    (root / "course" / "glossary.md").unlink()
    Image.new("RGB", (2, 2)).save(png := io.BytesIO(), "png")
    (root / "source" / "30_sales" / "shop.png").write_bytes(png.getvalue())
    master = f"source/{UNIT}/{UNIT}.ipynb"
    write_lesson(
        root,
        "30_sales",
        markdown(
            "It costs $5 or $6. ![attached](attachment:a.png) ![beside](shop.png) "
            f"![remote](https://example.org/a.png) [master](../../{master})"
            f" [again]({root}/{master}) [nowhere](#nowhere) [notes](notes.md)",
            attachments={"a.png": {"image/png": base64.b64encode(png.getvalue()).decode()}},
        ),
        code("import pandas as pd\nprint('<b>```</b>')\npd.read_csv('sales.csv').head(2)"),
        code("import matplotlib.pyplot as plt\nplt.plot([1, 2]);"),
        code("import warnings\nwarnings.warn('kept' + ' out')"),
    )
    return root, program(root, "workbook", "site")


@pytest.fixture
def root(built, tmp_path):
    return shutil.copytree(built[0], tmp_path / "course")


def test_it_follows_the_title_and_the_units(built):
    site = built[0] / "site"
    pages = pages_of(site)
    home = pages[site / "index.html"]
    assert home.h1.get_text().rstrip("¶") == home.select_one(".brand").get_text() == TITLE
    assert [cell.get_text() for cell in home.select("article td")] == [
        *("30. sales", "Not released yet"),
        *("4. Least squares by hand", "Download"),
        *("31. no lesson", "Not released yet"),
    ]
    assert [path.name for path in site.rglob("*.zip")] == [f"{UNIT}.zip"]
    assert "It has no hand-out for 30_sales, 31_no_lesson." in built[1]
    assert list(broken_links(pages)) == []


def test_an_own_lesson_shows_its_outputs_and_publishes_no_linked_file(built):
    site = built[0] / "site"
    page = pages_of(site)[site / "units" / "30_sales.html"].article
    assert [image["alt"] for image in page.select("p img")] == ["attached", "beside"]
    assert len(page.select(".output img")) == len(page.select(".output table")) == 1
    assert [each.get_text() for each in page.select(".output pre")] == ["<b>```</b>\n"]
    assert "It costs $5 or $6." in page.get_text()
    assert "remote master again nowhere notes" in page.get_text()
    assert not list(site.rglob("*.ipynb"))


def test_a_second_build_runs_only_the_lessons_that_changed(root):
    (kept,) = (root / ".site-cache" / UNIT).iterdir()
    kept.write_text(kept.read_text().replace("## Recap", "## Not run again"))
    write_lesson(root, "30_sales", code("6 * 7"))
    (root / "site" / "old.html").touch()
    shutil.rmtree(root / "handouts")
    program(root, "workbook", "site")
    assert "Not run again" in (root / "site" / "units" / f"{UNIT}.html").read_text()
    assert "<pre>42" in (root / "site" / "units" / "30_sales.html").read_text()
    assert not (root / "site" / "old.html").exists()
    assert [path.name for path in (root / "site").rglob("*.zip")] == [f"{UNIT}.zip"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [("1 / 0", "ZeroDivisionError: division by zero"), ("import os; os._exit(1)", "it stops")],
)
def test_a_failing_lesson_is_named_and_the_old_site_stays(root, source, cause):
    before = contents(root / "site")
    write_lesson(root, "30_sales", markdown("# Sales"), code("1"), code(source))
    said = program(root, "workbook", "site", fails=True)
    assert f"Cell 3 of course/lessons/30_sales.ipynb fails ({cause}" in said
    assert contents(root / "site") == before


def test_a_solution_in_a_lesson_is_refused(root):
    (answer,) = next(cell for cell in graded_cells(UNIT) if cell.grade_id == "fit_line").answers
    solution = "\n".join(line for line in answer.source.splitlines() if "SOLUTION" not in line)
    write_lesson(root, "30_sales", markdown(solution))
    said = program(root, "workbook", "site", fails=True)
    assert "The lesson of 30_sales would give students the solution of" in said


def test_a_folder_of_the_instructors_own_is_not_replaced(course):
    (course / "site").mkdir()
    (course / "site" / "index.html").write_text("Mine")
    assert "was not made by `workbook site`" in workbook(course, "site", fails=True)
    assert (course / "site" / "index.html").read_text() == "Mine"
