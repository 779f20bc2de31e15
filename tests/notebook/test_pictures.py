"""A picture that belongs to an answer stays out of the hand-out."""

import base64
import json
import zipfile

from tests.courses import UNIT, WRITTEN, workbook
from tests.grading import damage
from tests.grading.damage import change_master


def attach(cell, name, text):
    content = base64.b64encode(f"picture {name}".encode()).decode()
    cell.setdefault("attachments", {})[name] = {"image/png": content}
    cell["source"] = "".join(cell["source"]) + text


def test_only_the_pictures_that_students_see_are_released(course):
    def change(notebook):
        intro, written = notebook["cells"][0], damage.cell(notebook, WRITTEN)
        scheme = "\n\n=== BEGIN MARK SCHEME ===\n![](attachment:{})\n=== END MARK SCHEME ==="
        attach(intro, "the data.png", "\n\n![](attachment:the%20data.png)")
        attach(intro, "a.png.png", '\n\n<img src="attachment:a.png.png">')
        attach(intro, "a.png", "")
        attach(written, "scheme.png", scheme.format("scheme.png"))
        attach(written, "frame.png", "\n\n![](attachment:frame.png)")
        region = "\n\n### BEGIN SOLUTION\n![](attachment:region.png)\n### END SOLUTION"
        notebook["cells"].insert(-2, second := json.loads(json.dumps(written)))
        second.update(id="second", source="", attachments={})
        second["metadata"]["nbgrader"]["grade_id"] = "second"
        attach(second, "axes.png", "![](attachment:axes.png)")
        attach(second, "region.png", region)

    change_master(course, change)
    workbook(course, "release")
    with zipfile.ZipFile(course / "handouts" / f"{UNIT}.zip") as handout:
        cells = json.loads(handout.read(f"{UNIT}/{UNIT}.ipynb"))["cells"]
    kept = {name for cell in cells for name in cell.get("attachments", ())}
    assert kept == {"the data.png", "a.png.png", "axes.png"}


def test_a_picture_file_that_only_an_answer_shows_is_refused(course):
    def change(notebook):
        written = damage.cell(notebook, WRITTEN)
        written["source"] = "![](figures/my%20answer.png)\n\n" + "".join(written["source"])

    (course / "source" / UNIT / "figures").mkdir()
    (course / "source" / UNIT / "figures" / "my answer.png").write_bytes(b"picture")
    change_master(course, change)
    assert "my answer.png" in workbook(course, "release", fails=True)
