"""The form that every assignment has."""

import ast
import re

from grader.notebooks.outline import Role
from grader.notebooks.stubs import without_additions
from grader.release.handout import self_checks
from grader.scheme.answers import Answer
from grader.scheme.functions import Function
from grader.scheme.plots import OnFigure
from tests.support import every_unit, graded_cells, headings_of, master_of, topic


def bound_names(source):
    """The names that a cell binds in the notebook's namespace."""
    names, waiting = set(), list(ast.parse(source).body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension | ast.Lambda):
            waiting += ast.iter_child_nodes(node)
    return names


@every_unit
def test_it_has_8_to_12_autograded_questions_and_little_hand_marking(unit):
    marked = master_of(unit).marked
    assert 8 <= len(graded_cells(unit)) <= 12
    assert len([cell for cell in marked if cell.is_hand_marked]) <= 1
    assert sum(c.points for c in graded_cells(unit)) >= 0.85 * sum(c.points for c in marked)


@every_unit
def test_it_asks_for_calculation_code_and_a_plot(unit):
    parts = [part for cell in graded_cells(unit) for part in cell.question.parts]
    assert any(cell.question.numbers for cell in graded_cells(unit))
    for kind in (Answer, Function, OnFigure):
        assert any(isinstance(part, kind) for part in parts), kind


@every_unit
def test_it_opens_with_the_id_and_ends_with_progress(unit):
    cells = master_of(unit).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    assert "cannot find `lessonkit`" in cells[0].source
    assert code[0].grade_id == "student_id"
    assert without_additions(code[0].stub).strip() == 'student_id = ""'
    assert code[-1].source == "lessonkit.progress()"
    assert any("lessonkit.explorers" in c.source and c.role is Role.UNMARKED for c in code)
    assert not [cell.source for cell in code if cell.role in (Role.OPEN, Role.ASSERTS)]


@every_unit
def test_each_question_states_its_points_names_and_hints(unit):
    for cell in graded_cells(unit):
        (answer,) = cell.answers
        prompt = answer.prompt.source
        assert f"({cell.points:g} point" in cell.title
        assert prompt.count("<summary>Hint") in (2, 3), cell.title
        assert prompt.rstrip().endswith("</details></details>"), "hints open one at a time"
        for name in cell.question.names:
            assert re.search(rf"\b{name}\b", answer.stub), f"{name} is not in its stub"
        for part in cell.question.parts:
            assert isinstance(part, OnFigure) or f"`{part.name}" in prompt, part.name
            if isinstance(part, Answer) and part.places:
                assert "decimal place" in prompt, cell.title


@every_unit
def test_a_written_answer_has_a_mark_scheme(unit):
    for cell in master_of(unit).cells:
        assert (cell.role is Role.WRITTEN) == ("BEGIN MARK SCHEME" in cell.source)


@every_unit
def test_a_mark_scheme_lists_items_that_add_up_to_the_points(unit):
    for cell in (each for each in master_of(unit).cells if each.role is Role.WRITTEN):
        scheme = cell.source.partition("BEGIN MARK SCHEME ===")[2].partition("=== END")[0]
        items, _, guidance = scheme.strip().partition("\n\n")
        found = [re.fullmatch(r"- (\d+(?:\.\d+)?): \S.*", line) for line in items.splitlines()]
        assert all(found) and 2 <= len(found) <= 5, items
        assert sum(float(each[1]) for each in found) == cell.points
        assert not re.search(r"^\s*[-*] ", guidance, re.M), "guidance is a plain paragraph"


@every_unit
def test_a_hidden_test_imports_only_the_scheme_and_its_own_unit(unit):
    allowed = [
        "from grader import scheme",
        f"from solutions_lib.units import {topic(unit)} as unit",
    ]
    for cell in (each for each in master_of(unit).cells if each.question):
        nodes = ast.walk(ast.parse(cell.source))
        imports = [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]
        assert imports in (allowed[:1], allowed), cell.title


@every_unit
def test_no_name_is_asked_for_twice_or_rebound_by_a_test(unit):
    master = master_of(unit)
    asked = [name for question in master.questions for name in question.names]
    assert len(asked) == len(set(asked))
    code = [cell for cell in master.cells if cell.cell_type == "code"]
    in_tests = set().union(*(bound_names(cell.source) for cell in code if cell.question))
    in_notebook = set().union(*(bound_names(cell.source) for cell in code if not cell.question))
    assert not in_tests & in_notebook


@every_unit
def test_each_calculation_and_function_names_two_mistakes(unit):
    for cell in graded_cells(unit):
        calculations = [part for part in cell.question.parts if isinstance(part, Answer)]
        functions = [[part] for part in cell.question.parts if isinstance(part, Function)]
        for parts in filter(None, [calculations, *functions]):
            assert len({m.name for part in parts for m in part.mistakes}) >= 2, cell.title
        assert all(part.mistakes for part in calculations), cell.title


@every_unit
def test_each_mistake_gives_advice_and_points_to_a_section_of_the_lesson(unit):
    for question in master_of(unit).questions:
        for mistake in (each for part in question.parts for each in part.mistakes):
            assert mistake.advice, mistake.name
            assert mistake.section in headings_of(unit), mistake.name


@every_unit
def test_the_self_checks_hold_no_graded_key(unit):
    for check in self_checks(master_of(unit).cells).values():
        for part in check["parts"] if not check["practice"] else ():
            assert part["kind"] == "function" or not {"accepted", "right", "why"} & part.keys()
