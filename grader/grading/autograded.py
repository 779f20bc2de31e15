"""The graded notebook that Formgrader shows."""

import re
from typing import Any

from grader.grading.notebook import NotebookResult
from grader.notebooks.master import Master, cell_json
from grader.notebooks.outline import Cell, Role
from grader.repair.inert import inert_cell, inert_markdown, picture
from grader.repair.slots import Slot
from grader.results import QuestionResult
from grader.run.messages import Output

ADDED = "added-"
# For the marker alone: what was typed in a locked cell or in the text.
TYPED = "typed-"


def graded_notebook(master: Master, graded: NotebookResult, remarks: list[str]) -> dict[str, Any]:
    cells = []
    if remarks:
        listed = "\n".join(f"- {inert_markdown(' '.join(remark.split()))}" for remark in remarks)
        cells.append(cell_json("markdown", "grader-notes", f"**From the grader**\n\n{listed}", {}))
    for index, slot in enumerate(graded.slots):
        cells.append(_cell(slot, index, graded))
        if slot.planned and slot.planned.role is Role.WRITTEN:
            cells.append(_for_the_marker(slot.planned, index))
    return master.notebook(cells)


def _cell(slot: Slot, index: int, graded: NotebookResult) -> dict[str, Any]:
    planned = slot.planned
    cell = cell_json(
        slot.cell_type,
        planned.id if planned else f"{TYPED if slot.typed_in else ADDED}{index}",
        slot.source,
        planned.metadata if planned else {},
    )
    if slot.cell_type != "code":
        if not planned or planned.is_answer:
            cell["source"], cell["attachments"] = inert_cell(slot.source, slot.attachments)
        return cell
    if planned and planned.role is Role.UNMARKED:
        cell["source"] = planned.stub
    run = graded.runs.get(slot)
    outputs = run.outputs if run else []
    if slot.typed_in:
        outputs = [Output("stdout", "This was typed in a locked cell. Only its imports were run.")]
    if run and run.stopped:
        outputs = [*outputs, Output("error", f"This code {run.stopped}.")]
    cell["outputs"] = [_output(output) for output in outputs]
    if planned and planned.role in (Role.SCHEME, Role.ASSERTS):
        cell["outputs"][:0] = _verdict(graded.marks[planned.grade_id])
    return cell


def _verdict(mark: QuestionResult) -> list[dict[str, Any]]:
    """nbgrader reads a test's score from its first decisive output, so this comes first."""
    if mark.score is None:
        return [_output(Output("error", "Not marked: see the grader's notes at the top."))]
    score = {
        "data": {"text/plain": repr(float(mark.score))},
        "metadata": {},
        "execution_count": None,
    }
    reasons = "".join(f"{v.score:g} of {v.points:g}. {v.message}\n" for v in mark.verdicts)
    return [{"output_type": "execute_result", **score}, _output(Output("stdout", reasons))]


def _output(output: Output) -> dict[str, Any]:
    if output.kind == "error":
        lines = output.text.splitlines() or [""]
        name, _, value = lines[-1].partition(": ")
        return {"output_type": "error", "ename": name, "evalue": value, "traceback": lines}
    if output.kind in ("stdout", "stderr"):
        return {"output_type": "stream", "name": output.kind, "text": output.text}
    data = {"text/plain": output.text}
    if png := picture(output.png):
        data["image/png"] = png
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _for_the_marker(cell: Cell, index: int) -> dict[str, Any]:
    text = re.sub(r"^.*BEGIN MARK SCHEME.*$", "\n**Mark scheme**\n", cell.solution, flags=re.M)
    text = re.sub(r"^.*END MARK SCHEME.*$", "", text, flags=re.M)
    return cell_json("markdown", f"marker-{index}", f"**For the marker only**\n\n{text}", {})
