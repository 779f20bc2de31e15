"""Ways in which a notebook gets damaged. Each changes the notebook that it is given."""

import json
from copy import deepcopy

from tests.courses import UNIT


def find(notebook, grade_id):
    return next(
        index
        for index, cell in enumerate(notebook["cells"])
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == grade_id
    )


def cell(notebook, grade_id):
    return notebook["cells"][find(notebook, grade_id)]


def new_cell(source, cell_type="code"):
    return {"cell_type": cell_type, "metadata": {}, "source": source, "outputs": []}


def delete(notebook, grade_id):
    return notebook["cells"].pop(find(notebook, grade_id))


def insert(notebook, grade_id, added, offset=0):
    notebook["cells"].insert(find(notebook, grade_id) + offset, added)


def duplicate(notebook, grade_id, source=None, offset=1):
    copy = deepcopy(cell(notebook, grade_id))
    insert(notebook, grade_id, copy | ({} if source is None else {"source": source}), offset)


def move_above(notebook, grade_id, other):
    insert(notebook, other, delete(notebook, grade_id))


def strip(notebook, ids_too=False):
    for each in notebook["cells"]:
        each["metadata"] = {}
        if ids_too:
            each.pop("id", None)


def save_in_colab(notebook):
    notebook["nbformat_minor"] = 0
    notebook["metadata"] |= {
        "colab": {},
        "widgets": {"application/vnd.jupyter.widget-state+json": {"a": {}}},
    }
    for number, each in enumerate(notebook["cells"]):
        del each["id"]
        user = {"displayName": "Colab Account Name", "userId": "0123456789"}
        each["metadata"] |= {"id": f"colab{number}", "executionInfo": {"user": user}}
        each["source"] = each["source"].splitlines(keepends=True)
    notebook["cells"].insert(
        0, new_cell('<a href="https://example.org"><img src="b.svg"></a>', "markdown")
    )


def change_master(root, change):
    path = root / "source" / UNIT / f"{UNIT}.ipynb"
    notebook = json.loads(path.read_text())
    change(notebook)
    path.write_text(json.dumps(notebook))
