"""Twins are marked as the grader marks, give no graded answer away, and disturb nothing."""

import gzip
import json
import math
import random
import re
from copy import deepcopy
from dataclasses import replace
from functools import cache
from importlib import import_module

import pytest

from grader.release.calculations import Calculations, seed
from grader.release.leaks import leaks
from grader.release.twins import twin_pools
from grader.scheme.answers import Answer
from grader.scheme.part import attempt
from grader.scheme.question import walk
from grader.scheme.sheet import Sheet
from lessonkit import handout
from lessonkit.compare import is_number, leaves, matches, rounded
from lessonkit.personal import normal_id
from lessonkit.plain import plain
from lessonkit.probe import Probe
from lessonkit.twins import Deck, Twin
from tests.courses import AUTOMATIC_POINTS, UNIT, hand_in, solved, workbook
from tests.notebook.kernel import files_of, opened
from tests.support import UNITS, answered, graded_cells, master_of, topic

pytestmark = pytest.mark.xdist_group("handouts")
each_unit = pytest.mark.parametrize(
    "unit",
    [u if u == UNIT else pytest.param(u, marks=pytest.mark.sweep) for u in UNITS],
)


@cache
def pools_of(unit):
    return json.loads(gzip.decompress(files_of(unit)[handout.TWINS_FILE]))


def twins_of(pool):
    return [Twin(pool, index) for index in range(len(pool["twins"]))]


def answers_in(question):
    return [part for part in question.parts if isinstance(part, Answer)]


@each_unit
def test_every_personal_calculation_has_twenty_different_twins_with_steps(unit):
    cells = {cell.question: cell for cell in graded_cells(unit)}
    personal = {
        cells[question].grade_id
        for question, sheet in walk(master_of(unit).questions)
        if any(sheet.steps[part.name].personal for part in answers_in(question))
    }
    assert pools_of(unit).keys() == personal
    for pool in pools_of(unit).values():
        twins = twins_of(pool)
        assert len({repr((twin.my, twin.earlier)) for twin in twins}) >= 20
        assert all(len(steps.splitlines()) > 1 for twin in twins for steps in twin.steps)
        assert pool["asks"] and "Hint" not in pool["asks"]


def graders_verdicts(question, twin, answers):
    """The grader's own parts, with the twin's starting values as a student's numbers."""
    numbers = twin.my
    vars(numbers).update(twin.earlier)
    sheet = Sheet(Probe(answers))
    question = replace(question, parts=answers_in(question), numbers=lambda _id: numbers)
    return {verdict.name: verdict for verdict in question.judge(sheet)}


def attempt_at(question, twin, chance):
    """A simulated student's answers, each worked from their own earlier ones."""
    known, kinds = {**vars(twin.my), **twin.earlier, **question.given}, {}
    for part in answers_in(question):
        inputs = [deepcopy(known[name]) for name in part.inputs]
        kind = chance.choice(["right", "right", "right", "slip", "mistake"])
        mistakes = [each.calculate for each in part.mistakes] if kind == "mistake" else []
        value = attempt(chance.choice(mistakes or [part.reference, *part.roughly]), inputs)
        if value is ...:
            return None
        if kind == "slip":
            value = slipped(value, chance.choice([3, 7]))
        known[part.name] = rounded(value, chance.choice([part.places, part.places, None]))
        kinds[part.name] = kind
    return {name: known[name] for name in kinds}


def slipped(value, by):
    if isinstance(value, list):
        return [*value[:-1], slipped(value[-1], by)]
    return value + by if is_number(value) else value


@each_unit
def test_twins_are_marked_as_the_grader_would_mark_them(unit):
    chance, seen = random.Random(0), set()
    parts = [part for question in master_of(unit).questions for part in answers_in(question)]
    has_other_routes = {part.name for part in parts if part.roughly}
    for cell in (each for each in graded_cells(unit) if each.grade_id in pools_of(unit)):
        for twin in twins_of(pools_of(unit)[cell.grade_id]) * 2:
            if not (answers := attempt_at(cell.question, twin, chance)):
                continue
            verdicts = graders_verdicts(cell.question, twin, answers)
            for name, found in twin.mark({name: answers[name] for name in twin.parts}).items():
                verdict, part = verdicts[name], twin.parts[name]
                where = (cell.grade_id, twin.index, answers, found, verdict)
                follows = "worked correctly" in verdict.reason
                slips = [n for n in part["of"] if n in verdicts and verdicts[n].outcome != "right"]
                assert (found.state == "fine") == (verdict.outcome == "right"), where
                assert found.state != "follows" or follows, where
                if not slips and verdict.mistake:
                    assert found.text == verdict.message, where
                if follows and found.state != "follows":
                    # Without the formula, a twin cannot follow every slip, and it says so.
                    assert not part["fits"] or name in has_other_routes, where
                    assert "fix that first" in found.text, where
                seen.add("named" if verdict.mistake else found.state)
    assert {"fine", "named", "problem"} <= seen


def students_inputs(unit, student):
    """For each question, what this student starts from and must answer."""
    numbers = import_module(f"lessonkit.personal.{topic(unit)}").my_numbers(student)
    cells = {cell.question: cell for cell in master_of(unit).cells if cell.question}
    light = {replace(q, parts=tuple(answers_in(q))): cell for q, cell in cells.items()}
    for question, sheet in walk(light, student):
        if question.parts and light[question].grade_id in pools_of(unit):
            yield (
                light[question].grade_id,
                vars(numbers) | {n: s.true for n, s in sheet.steps.items()},
            )


@each_unit
def test_the_pool_cannot_be_used_to_look_up_a_graded_answer(unit):
    """A student searches the whole file for a twin that starts from their own values."""
    index = {
        (key, name, repr(rounded(plain([known[each] for each in part["starts"]]), 2)))
        for key, pool in pools_of(unit).items()
        for twin in twins_of(pool)
        for known in [vars(twin.my) | twin.earlier]
        for name, part in twin.parts.items()
    }
    searches = [
        (key, part["name"], repr(rounded(plain([own[each] for each in part["starts"]]), 2)))
        for student in range(300)
        for key, own in students_inputs(unit, f"student{student}")
        for part in pools_of(unit)[key]["parts"]
    ]
    assert len(searches) >= 300
    assert [each for each in searches if each in index] == []


@pytest.mark.sweep
def test_even_a_calculation_with_four_possible_answers_cannot_be_looked_up():
    (unit,) = [each for each in UNITS if each.startswith("08")]
    key, pool = next(p for p in pools_of(unit).items() if "steepness" in p[1]["needed"])
    graded = {dict(students_inputs(unit, str(n)))[key]["bouncing_step"] for n in range(40)}
    assert len(graded) == 4
    for twin in twins_of(pool):
        assert all(twin.mark({"bouncing_step": x})["bouncing_step"].state != "fine" for x in graded)


@each_unit
def test_the_pool_is_small_and_holds_no_solution(unit):
    assert len(files_of(unit)[handout.TWINS_FILE]) < 200_000
    assert list(leaks(master_of(unit).cells, {"twins": json.dumps(pools_of(unit))})) == []


def test_the_pool_is_the_same_every_time_and_no_id_gives_its_seeds():
    master = master_of(UNIT)
    again = twin_pools(master.cells, Calculations(master.questions))
    assert json.loads(json.dumps(again)) == pools_of(UNIT)
    assert seed(1) not in f"{UNIT}/{normal_id(seed(1))}"


def test_all_twins_are_dealt_before_any_again_but_never_the_students_own_question():
    pool = pools_of(UNIT)["class_sums"]
    deck, namespace = Deck(pool), {"my": Twin(pool, 4).my}
    dealt = [deck.deal(namespace).index for _ in range(2 * (len(pool["twins"]) - 1))]
    others = [index for index in range(len(pool["twins"])) if index != 4]
    assert sorted(dealt[: len(others)]) == sorted(dealt[len(others) :]) == others
    assert deck.deal(namespace, 5).index != 4
    assert deck.deal(namespace, 6).index == 5


@pytest.fixture
def notebook(tmp_path):
    with opened(UNIT, tmp_path) as each:
        each.run_all(**answered(UNIT))
        yield each


def test_a_twin_is_worked_in_code_and_leaves_the_graded_work_alone(notebook):
    before = (
        notebook.run("progress"),
        {n: notebook.shell.user_ns[n] for n in ("my", "slope", "sum_x")},
    )
    statement = notebook.add("lessonkit.try_another(2)")
    assert "Use your four sums" in statement
    x, y, xy, xx = (
        float(re.search(rf"`sum_{name} = (.+)`", statement)[1]) for name in ("x", "y", "xy", "xx")
    )
    slope = (5 * xy - x * y) / (5 * xx - x * x)

    def said(slope, intercept):
        return notebook.add(f"lessonkit.twin.check(slope={slope}, intercept={intercept})")

    assert "All right" in said(round(slope, 2), round((y - round(slope, 2) * x) / 5, 2))
    assert "wrong sign" in said(-slope, "...")
    assert "worked correctly from your `slope`" in said(7.77, (y - 7.77 * x) / 5)
    assert "It asks for `slope`, `intercept`" in notebook.add("lessonkit.twin.check(slop=1)")
    assert f"slope = {rounded(slope, 2):g}" in notebook.add("lessonkit.twin.steps()")
    assert before == (notebook.run("progress"), {n: notebook.shell.user_ns[n] for n in before[1]})


def test_the_boxes_take_calculations_on_the_twins_numbers(notebook):
    statement = notebook.add("twin = lessonkit.try_another(1, twin=3)")
    twin = notebook.shell.user_ns["twin"]
    assert "Twin 3 of" in statement
    assert re.findall(r"^ +(\d+) +\d+$", statement, re.M) == list(map(str, twin.my.students))
    typed = {"sum_x": "sum(my.students)", "sum_y": "3 4", "sum_xy": "", "sum_xx": "sum_x^2"}
    lines = twin.typed_verdict(typed)["text/plain"].splitlines()[1:]
    assert [line[0] for line in lines] == ["✓", "✗", "○", "✗"]
    assert "cannot be read" in lines[1]
    assert "(Σx)² in place of Σx²" in lines[3]


def test_out_of_order_use_is_explained(notebook):
    assert "have them: 1, 2, 3, 5, 6, 7" in notebook.add("lessonkit.try_another(8).steps()")
    notebook.restart()
    assert "No twin has been dealt" in notebook.add("import lessonkit; lessonkit.twin.check(a=1)")
    assert "students, x" in notebook.add("lessonkit.try_another(1)")


@each_unit
def test_every_twin_shows_each_number_that_it_needs(unit, tmp_path):
    with opened(unit, tmp_path) as notebook:
        notebook.run("student_id", 'student_id = "ada"')
        notebook.run("setup")
        for key, pool in pools_of(unit).items():
            statement = notebook.add(f"twin = lessonkit.try_another({key!r}, twin=1)")
            numbers = [abs(float(x)) for x in re.findall(r"\d+\.?\d*(?:e-\d+)?", statement)]
            values = vars(notebook.shell.user_ns["twin"].my)
            needed = leaves([plain(values[n]) for part in pool["parts"] for n in part["starts"]])
            for value in (each for each in needed if is_number(each) and not math.isnan(each)):
                assert any(matches(each, abs(value), 4) for each in numbers), (key, value)


LEFT = """lessonkit.try_another(3)
lessonkit.twin.check(books_to_order=1)
lessonkit.twin.steps()
"""


def test_a_twin_left_in_a_notebook_costs_nothing(released_course, tmp_path):
    answer = "print(lessonkit.twin.my.new_class)\nbooks_to_order = intercept + slope * my.new_class"
    path = hand_in(tmp_path, "ada", solved("ada", next_order_answer=LEFT + answer))
    marked = workbook(released_course, "mark", path)
    assert f"{AUTOMATIC_POINTS} of {AUTOMATIC_POINTS} automatic" in marked


def test_without_the_file_of_twins_nothing_is_raised(notebook):
    (notebook.folder / handout.TWINS_FILE).write_bytes(b"damaged")
    shown = notebook.add(f"{LEFT}print('the end')")
    assert "There are no twins here" in shown
    assert "the end" in shown
