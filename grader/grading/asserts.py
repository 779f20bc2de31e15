"""An ordinary nbgrader test cell, which runs in the student's process."""

import builtins

from nbformat import from_dict
from nbgrader.utils import get_partial_grade

from grader.notebooks.outline import Cell
from grader.results import Verdict
from grader.run.session import CellRun


def judge_asserts(cell: Cell, run: CellRun, answers: list[CellRun]) -> Verdict:
    points = cell.points or 0

    def failed(reason: str) -> Verdict:
        return Verdict(cell.grade_id, "wrong", 0, points, reason)

    if stopped := next((each.stopped for each in (*answers, run) if each.stopped), ""):
        return failed(f"Your code {stopped}.")
    if run.error:
        # The error's text, or a name that the student made up, may hold the hidden values.
        kind = run.error.partition(":")[0]
        return failed(
            f"The test failed with {f'`{kind}`' if hasattr(builtins, kind) else 'an error'}."
        )
    score = points
    for output in run.outputs:
        if output.kind == "result" and output.text:
            try:
                score = get_partial_grade(from_dict({"data": {"text/plain": output.text}}), points)
            except ValueError:
                return failed("The test gave more points than it has.")
    if score == points:
        return Verdict(cell.grade_id, "right", score, points, "The test passed.")
    return Verdict(cell.grade_id, "partly", score, points, "The test passed in part.")
