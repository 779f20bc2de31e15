"""Ready means that the grader will find nothing wrong with the form, id, imports or rounding."""

import json
import random
from importlib.metadata import version

import pytest

from grader.notebooks.outline import Role
from grader.release.calculations import Calculations
from grader.release.checks import self_checks
from grader.repair.reading import cells_of
from grader.repair.rebuild import rebuild
from grader.simulate.student import random_answers
from lessonkit import handout
from lessonkit.checks import assess
from lessonkit.personal.least_squares_by_hand import my_numbers
from lessonkit.probe import Probe
from tests.courses import AUTOMATIC_POINTS, UNIT, WRITTEN, solved
from tests.notebook.kernel import files_of, opened
from tests.support import UNITS, graded_cells, master_of

pytestmark = pytest.mark.xdist_group("handouts")
READY = "ready to hand in"
ADA = 'student_id = "ada"'
RIGHT = {c.grade_id: c.solution for c in master_of(UNIT).cells if c.role is Role.ANSWER}
RIGHT["student_id"] = ADA


@pytest.fixture
def notebook(tmp_path):
    with opened(UNIT, tmp_path) as each:
        yield each


@pytest.fixture
def begun(notebook):
    notebook.run("student_id", ADA)
    notebook.run("setup")
    return notebook


def typed_sums(student):
    my = my_numbers(student)
    xy, xx = (sum(a * b for a, b in zip(my.students, each)) for each in (my.books, my.students))
    return f"sum_x = {sum(my.students)}\nsum_y = {sum(my.books)}\nsum_xy = {xy}\nsum_xx = {xx}"


def line_of(title, shown):
    return next(line for line in shown["progress"].splitlines() if title in line)


def test_right_work_is_ready_and_twins_are_offered_under_personal_calculations(notebook):
    shown = notebook.run_all(**RIGHT)
    assert "11 of 11 autograded" in shown["progress"]
    offered = [key for key, text in shown.items() if "try_another" in text]
    assert offered == [
        "class_sums",
        "class_line",
        "next_order",
        "film_deviations",
        "normal_equations",
        "elimination",
    ]
    assert "try_another(7)" in shown["elimination"]


@pytest.mark.parametrize("first", ["", "bo"])
def test_answers_typed_under_another_id_are_not_ready_even_after_a_restart(first, notebook):
    notebook.run_all(student_id=f'student_id = "{first}"', class_sums_answer=typed_sums(first))
    assert "numbers change" in notebook.run("student_id", ADA)
    assert "id has changed" in notebook.run("class_sums")
    notebook.restart()
    shown = notebook.run_all()
    assert f"when your id was {f'`{first}`' if first else 'blank'}" in shown["class_sums"]
    assert line_of("Question 1:", shown).startswith("✗")
    assert READY in notebook.run_all(class_sums_answer=typed_sums("ada"))["class_sums"]


def test_an_answer_that_comes_out_the_same_under_the_new_id_can_be_confirmed(notebook):
    notebook.run_all(student_id='student_id = "bo"', next_order_answer="books_to_order = 12.5")
    assert "# checked" in notebook.run_all(student_id=ADA)["next_order"]
    assert (
        READY
        in notebook.run_all(next_order_answer="books_to_order = 12.5  # checked")["next_order"]
    )


def test_answers_in_code_only_need_running_again_after_a_change_of_id(notebook):
    notebook.run_all(**RIGHT | {"student_id": 'student_id = "bo"'})
    notebook.run("student_id", ADA)
    notebook.run("setup")
    assert "before your id changed" in notebook.run("class_line")
    assert READY in notebook.run("fit_line")
    assert "11 of 11" in notebook.run_all()["progress"]


def test_with_a_blank_id_the_table_is_disowned_and_nothing_personal_is_ready(notebook):
    shown = notebook.run_all(**RIGHT | {"student_id": 'student_id = ""'})
    assert "not your numbers" in shown["my_classes"]
    assert "id is blank" in shown["class_sums"]
    assert "4 of 11" in shown["progress"]


@pytest.mark.parametrize("cell", ["class_sums", "my_classes", "progress"])
def test_after_a_restart_a_cell_says_what_to_do(cell, notebook):
    notebook.restart()
    assert "Run All Cells. Everything that you typed is still there" in notebook.run(cell)


@pytest.mark.parametrize("typed", ["ab1234", "12ab34", "0123", "2024-117", "jo smith"])
def test_an_id_without_quotes_is_explained(typed, notebook):
    stub = notebook.cells["student_id"].stub
    assert "needs quotes" in notebook.run("student_id", stub.replace('""', typed))
    # A syntax error stops the import too, and then Python's own message quotes the line.
    assert "between the quotes" in next(line for line in stub.splitlines() if '""' in line)


def test_the_set_up_explains_an_id_cell_that_never_ran(notebook):
    assert "between quotes" in notebook.run("setup")


def test_the_hubs_user_name_is_typed_into_the_cell(notebook, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_USER", "o'neil")
    notebook.run("student_id")
    assert 'student_id = "o\'neil"' in notebook.shell.rl_next_input
    assert "those of `o'neil`" in notebook.run("setup")
    notebook.run("student_id", ADA)
    assert notebook.shell.user_ns["student_id"] == "ada"


@pytest.mark.parametrize("send_ids", [True, False])
def test_a_blank_question_is_blank_though_a_later_answer_reuses_its_names(send_ids, tmp_path):
    reuse = "intercept, slope = power_line = 1.2345, 2.3456\nsize_line = [3.4567, 4.5678]"
    with opened(UNIT, tmp_path, send_ids) as notebook:
        shown = notebook.run_all(student_id=ADA, there_and_back_answer=reuse)
        assert "not yet attempted" in line_of("Question 2:", shown)
        assert READY in line_of("Question 10:", shown)
        assert "not yet attempted" in notebook.run("class_line")
        # The grader does take an answer from a cell that the student adds further down.
        notebook.add("books_to_order = 12.34")
        assert READY in line_of("Question 3:", {"progress": notebook.run("progress")})


def test_a_deleted_line_is_missed_though_the_kernel_remembers_it(begun):
    begun.run("class_line_answer", "slope = 1.23\nintercept = 4.56")
    begun.run("class_line_answer", "slope = 1.23")
    assert "`intercept` is not defined" in begun.run("class_line")


@pytest.mark.parametrize(
    "source",
    ["%%time\nbooks_to_order = 12", "def f():\n global books_to_order; books_to_order = 12\nf()"],
)
def test_an_answer_that_is_set_indirectly_is_still_there_on_a_second_run(source, begun):
    for _ in range(2):
        begun.run("next_order_answer", source)
        assert READY in begun.run("next_order")


def test_a_check_in_the_answers_own_cell_sees_the_answer(begun):
    assert READY in begun.run(
        "next_order_answer", 'books_to_order = 1.5\nlessonkit.check("next_order")'
    )


@pytest.mark.parametrize("send_ids", [True, False])
@pytest.mark.parametrize(
    "crash", ["books_to_order = 1 / 0", "books_to_order = (1", "books_to_order = 2.5\n1 / 0"]
)
def test_nothing_is_ready_under_a_cell_that_crashed(crash, send_ids, tmp_path):
    with opened(UNIT, tmp_path, send_ids) as notebook:
        notebook.run("student_id", ADA)
        notebook.run("setup")
        for source, is_ready in [("books_to_order = 1.5", True), (crash, False)] * 2:
            notebook.run("next_order_answer", source)
            assert (READY in notebook.run("next_order")) == is_ready
        assert "stopped with" in notebook.run("next_order")


@pytest.mark.parametrize(
    ("above", "answer", "is_ready"),
    [
        ("import elsewhere", "books_to_order = 1.5", True),
        ("import elsewhere as e", "books_to_order = e.VALUE", False),
        ("from elsewhere import VALUE\nhalf = VALUE / 2", "books_to_order = half", False),
        ("", "import elsewhere\nprint(elsewhere.VALUE)\nbooks_to_order = 1.5", False),
        ("", "books_to_order = 1.5\nimport elsewhere\nprint(elsewhere.VALUE)", True),
        ("def f():\n import elsewhere\n return elsewhere.VALUE", "books_to_order = f()", False),
        ("import scipy.special as e, math", "books_to_order = e.expit(math.pi)", True),
        ("import helper", "books_to_order = helper.VALUE", True),
    ],
)
def test_a_module_that_the_grader_lacks_matters_if_it_is_used(above, answer, is_ready, begun):
    (begun.folder / "site").mkdir()
    for path in ("site/elsewhere.py", "helper.py"):
        (begun.folder / path).write_text("VALUE = 2.5")
    begun.add(f"import sys; sys.path += {[str(begun.folder / 'site'), str(begun.folder)]}")
    begun.add(above)
    begun.run("next_order_answer", answer)
    assert (READY if is_ready else "`elsewhere`, which the grader") in begun.run("next_order")


@pytest.mark.parametrize(
    ("slope", "says"),
    [
        ("1.6", "as in `1.60`"),
        ("2", "has no decimal places"),
        ("round(5 / 3, 1)", "has 1 decimal place"),
        ("np.round(5 / 3)", "has no decimal places"),
        ("1.60", READY),
        ("8 / 5", READY),
        ("np.mean(np.round([0.2, 0.9, 0.7]) == 1)", READY),
        ("[1 / 3, 5 / 3][round(0.9)]", READY),
        ("round(5 / 3, ndigits=2)", READY),
        ("[]\nslope.append(5 / 3)", READY),
        ("float('nan')", "needs another look"),
        ("True", "needs another look"),
        ("2 > 1", "needs another look"),
    ],
)
def test_the_form_of_a_number(slope, says, begun):
    begun.run("class_line_answer", f"slope = {slope}\nintercept = 1.23")
    assert says in begun.run("class_line")


@pytest.mark.parametrize(
    ("unit", "name", "value", "says"),
    [
        ("15", "desks", ["A", "B", "Z", "C"], "not one of"),
        ("15", "desks", ["a", "B", "F", "C"], "right form"),
        ("13", "crow_vote", [31, "maybe"], "not one of"),
        ("13", "crow_vote", [31, "rents"], "right form"),
        ("14", "precision", 42.857, "not a percentage"),
        ("14", "strict_point", [25.0, 0.5], "not a percentage"),
        ("09", "r_squared", 81.25, "not a percentage"),
        ("09", "r", -0.912, "right form"),
        ("16", "measured_rate", 12.5, "not a percentage"),
        ("08", "bouncing_step", 12.5, "right form"),
    ],
)
def test_a_value_that_the_question_rules_out(unit, name, value, says):
    (cells,) = [master_of(each).cells for each in UNITS if each.startswith(unit)]
    calculations = Calculations(cell.question for cell in cells if cell.question)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("grader.release.calculations.SAMPLE_SIZE", 40)
        checks = self_checks(cells, calculations).values()
    question = next(q for q in checks if name in [part["name"] for part in q["parts"]])
    assert says in next(x for x in assess(question, Probe({name: value}))[2] if f"`{name}`" in x)


def test_the_closing_list_reads_the_written_answer_from_the_saved_notebook(begun):
    def line():
        return line_of("Question 12:", {"progress": begun.run("progress")})

    assert "check that you have written it" in line()
    stub = next(cell.stub for cell in master_of(UNIT).cells if cell.grade_id == WRITTEN)
    for text, sign in [(stub, "○"), ("My reasons.", "✓"), ("", "○")]:
        (begun.folder / f"{UNIT}.ipynb").write_text(json.dumps(solved("ada", **{WRITTEN: text})))
        assert line().startswith(sign)


def agreement(unit, students, folder, grader):
    """The pairs seen of a question's sign in the closing list and how the grader found it."""
    seen = set()
    with opened(unit, folder) as notebook:
        for number in range(students):
            chance = random.Random(number)
            sources = random_answers(master_of(unit), f"s{number}", 0.6, chance)
            spoiled = chance.sample(graded_cells(unit), 2)
            for cell, value in zip(spoiled, ["float('nan')", "'twelve'"]):
                key = cell.answers[-1].grade_id
                sources[key] = f"{sources.get(key, '')}\n{cell.question.names[0]} = {value}"
            (folder / ".lessonkit-history").unlink(missing_ok=True)
            notebook.sources = {}
            notebook.restart()
            shown = notebook.run_all(**sources)
            marks = grader.try_out(master_of(unit), sources).marks
            for cell in graded_cells(unit):
                outcomes = {each.outcome for each in marks[cell.grade_id].verdicts}
                found = (
                    "blank" if "blank" in outcomes else "spoiled" if cell in spoiled else "wrong"
                )
                found = "right" if outcomes == {"right"} else found
                seen.add((line_of(cell.title, shown)[0], found))
    return seen


@pytest.mark.parametrize(
    ("unit", "students"), [(UNIT, 2), *(pytest.param(u, 3, marks=pytest.mark.sweep) for u in UNITS)]
)
def test_the_closing_list_agrees_with_the_grader(unit, students, tmp_path, grader_for):
    seen = agreement(unit, students, tmp_path, grader_for(unit))
    assert {("✓", "right"), ("✗", "spoiled")} <= seen
    assert {found for sign, found in seen if sign in "✓?"} <= {"right", "wrong"}
    assert {found for sign, found in seen if sign == "○"} <= {"blank"}
    assert ("✗", "right") not in seen


@pytest.mark.parametrize("keeps_metadata", [True, False])
def test_a_hand_out_from_before_the_imports_were_added_needs_no_repair(keeps_metadata, grader_for):
    notebook = solved("ada")
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].removeprefix("import lessonkit\n\n")
        if not keeps_metadata:
            cell["metadata"] = {}
            del cell["id"]
    rebuilt = rebuild(master_of(UNIT), cells_of(notebook))
    assert not any("locked cell" in note for note in rebuilt.repairs)
    assert not any("lessonkit.check" in slot.source for slot in rebuilt.slots if not slot.planned)
    marks = grader_for(UNIT).grade(master_of(UNIT), rebuilt.slots).marks
    assert sum(mark.score or 0 for mark in marks.values()) == AUTOMATIC_POINTS


def test_the_hand_out_records_the_engine_and_what_the_grader_has():
    release = json.loads(files_of(UNIT)[handout.RELEASE_FILE])
    assert release["version"] == version("supervised-learning-workbook")
    assert {"numpy", "sklearn", "lessonkit"} <= set(release["modules"])
    assert not {"grader", "solutions_lib"} & set(release["modules"])
