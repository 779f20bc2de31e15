"""A student practises on twins in JupyterLab, in Chromium, with only the unzipped hand-out."""

import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.courses import UNIT
from tests.journeys.lab import TOKEN, cell_with, command, jupyterlab, retype, run_all
from tests.journeys.test_browser import page, photograph, pytestmark

__all__ = ["page", "pytestmark"]
COLUMNS = ("sum_x", "sum_y", "sum_xy", "sum_xx")


def sums_on(twin):
    """The four sums of the table on the screen."""
    rows = twin.locator("table").first.locator("tbody tr").all_inner_texts()
    x, y = zip(*(map(int, row.split()) for row in rows))
    return dict(zip(COLUMNS, [sum(x), sum(y), sum(map(int.__mul__, x, y)), sum(a * a for a in x)]))


def answer(twin, values):
    for name, value in values.items():
        twin.get_by_role("textbox", name=name, exact=True).fill(str(value))
    twin.get_by_role("button", name="Check").click()


@pytest.mark.sweep
def test_a_twin_is_got_wrong_then_right(page, released_course, tmp_path, monkeypatch):
    zipfile.ZipFile(released_course / "handouts" / f"{UNIT}.zip").extractall(tmp_path / "work")
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("JUPYTERHUB_USER", "ada")
    with jupyterlab(tmp_path / "work", tmp_path / "home", "jupyter-lab") as address:
        page.goto(f"{address}lab/tree/{UNIT}/{UNIT}.ipynb?token={TOKEN}")
        retype(page, "sum_x = ...", "sum_x = 1 / 0")
        command(page, "application:toggle-left-area")
        page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.ready")
        check = cell_with(page, 'check("class_sums")')
        check.locator(".cm-content").click()
        command(page, "notebook:run-cell")
        expect(check).to_contain_text("Everything that you typed is still there")

        run_all(page)
        expect(cell_with(page, "student_id =")).to_contain_text("student_id = 'ada'")
        expect(cell_with(page, "sum_x = 1 / 0")).to_contain_text("ZeroDivisionError")
        check.locator(".cm-content").click()
        command(page, "notebook:run-cell")
        expect(check).to_contain_text("Your cell stopped with ZeroDivisionError")
        expect(check).to_contain_text("lessonkit.try_another(1)")

        command(page, "notebook:insert-cell-below")
        command(page, "notebook:enter-edit-mode")
        page.keyboard.insert_text("lessonkit.try_another(1)")
        command(page, "notebook:run-cell")
        twin = cell_with(page, re.compile(r"Twin \d+ of"))
        expect(twin).to_contain_text("On paper, add the columns")
        first = sums_on(twin)
        answer(twin, first | {"sum_xx": f"{first['sum_x']}**2"})
        expect(twin).to_contain_text("(Σx)² in place of Σx²")
        twin.get_by_role("button", name="Show steps").click()
        expect(twin).to_contain_text(f"sum_xx = {first['sum_xx']}")
        photograph(page, "twin", twin)
        page.emulate_media(color_scheme="dark")
        photograph(page, "twin-dark", twin.get_by_role("textbox", name="sum_x", exact=True))
        page.emulate_media(color_scheme="light")

        twin.get_by_role("button", name="Another twin").click()
        expect(twin).not_to_contain_text("Worked steps")
        assert sums_on(twin) != first
        answer(twin, sums_on(twin))
        expect(twin).to_contain_text("All right")

        retype(page, "sum_x = 1 / 0", "sum_x = sum(my.students)")
        run_all(page)
        closing = cell_with(page, "lessonkit.progress()")
        expect(closing).to_contain_text("Question 12: two lines for the same data")
        photograph(page, "closing", closing)
        page.set_viewport_size({"width": 480, "height": 900})
        explorer = cell_with(page, "beat_the_best_line(")
        for control in (explorer.locator(".widget-readout").first, twin.locator("input").first):
            expect(control).to_be_visible()
            box = control.bounding_box()
            assert box["x"] + box["width"] <= 480
        photograph(page, "narrow-explorer", explorer)
        photograph(page, "narrow-twin", twin.locator("table").last)

        command(page, "docmanager:save")
        saved = json.loads((tmp_path / "work" / UNIT / f"{UNIT}.ipynb").read_text())
        assert "student_id = 'ada'" in "".join(saved["cells"][1]["source"])
