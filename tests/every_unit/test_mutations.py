"""Small changes to a solution that alter what it gives must lose marks."""

import ast
from copy import copy, deepcopy

import numpy as np
import pytest

from grader.course.limits import Limits
from grader.notebooks.outline import Role
from grader.run.channel import Stopped
from grader.run.session import Session
from grader.scheme.custom import Custom
from grader.scheme.functions import Function
from lessonkit.compare import matches
from lessonkit.plain import pack
from tests.support import every_unit, graded_cells, master_of

SWAPS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult,
    ast.FloorDiv: ast.Mod, ast.Mod: ast.FloorDiv, ast.MatMult: ast.Mult, ast.USub: ast.UAdd,
    ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd, ast.And: ast.Or, ast.Or: ast.And,
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}  # fmt: skip
UNSEEN_SEEDS = range(1, 6)


def mutants(source):
    """The source with one operator, comparison, constant or index changed."""
    tree = ast.parse(source)
    for index in range(len(list(ast.walk(tree)))):
        changed = deepcopy(tree)
        node = list(ast.walk(changed))[index]
        if type(getattr(node, "op", None)) in SWAPS:
            node.op = SWAPS[type(node.op)]()
        elif isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS:
            node.ops[0] = SWAPS[type(node.ops[0])]()
        elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            node.value = not node.value if isinstance(node.value, bool) else node.value + 1
        else:
            continue
        yield ast.unparse(changed)


def behaviour(unit, cell, sources, grader):
    """What an answer gives, with its functions tried on cases that the marking does not use."""
    cells = master_of(unit).cells
    with Session(grader.launcher, grader.limits, grader.files) as session:
        for each in cells[: cells.index(cell)]:
            if each.role in (Role.ANSWER, Role.SETUP):
                session.run(sources.get(each.grade_id, each.source))
        readings = []
        for part in cell.question.parts:
            if isinstance(part, Function):
                cases = [c for s in UNSEEN_SEEDS for c in part.cases(np.random.default_rng(s))]
                readings += session.call(part.name, [pack(case.arguments) for case in cases])
            else:
                readings += session.read([part.name])
    return [[reading.state, reading.value] for reading in readings]


@pytest.mark.sweep
@every_unit
@pytest.mark.usefixtures("without_slow_diagnosis")
def test_95_percent_of_mutations_lose_marks(unit, grader_for, record_property):
    master, grader = master_of(unit), copy(grader_for(unit))
    grader.limits = Limits(cpu_seconds=2)
    caught, survivors = 0, []
    for cell in graded_cells(unit):
        # A model marked in bands has no one right behaviour to depart from.
        if any(isinstance(part, Custom) for part in cell.question.parts):
            continue
        earlier = master.cells[: master.cells.index(cell)]
        sources = {each.grade_id: each.source for each in earlier if each.role is Role.ANSWER}
        original = behaviour(unit, cell, sources, grader)
        (answer,) = cell.answers
        for mutant in mutants(answer.source):
            changed = sources | {answer.grade_id: mutant}
            if grader.try_out(master, changed).marks[cell.grade_id].score < cell.points:
                caught += 1
                continue
            try:
                same = matches(behaviour(unit, cell, changed, grader), original)
            except Stopped:
                same = False
            survivors += [] if same else [mutant]
    record_property("mutants", (caught, len(survivors)))
    assert caught >= 0.95 * (caught + len(survivors)) > 0, "\n\n".join(survivors)
