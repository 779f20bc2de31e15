"""Nothing that a student typed is dropped unseen."""

import base64
import json

import pytest

from grader.grading.autograded import graded_notebook
from grader.grading.notebook import NotebookResult
from grader.repair.reading import cells_of
from grader.repair.rebuild import rebuild
from grader.results import QuestionResult
from tests.courses import UNIT, WRITTEN, solved
from tests.grading import damage
from tests.support import master_of

MASTER = master_of(UNIT)
STUBS = {cell.grade_id: cell.stub for cell in MASTER.cells}
ORDER = "next_order_answer"
WORDS = "Each line minimises a different squared error"
PNG = base64.b64encode(b"\x89PNG\r\n\x1a\n and so on").decode()


def unanswered():
    return solved("ada", **{WRITTEN: STUBS[WRITTEN]})


def rebuilt(notebook):
    return rebuild(MASTER, cells_of(notebook))


def for_the_marker(notebook):
    marks = {cell.grade_id: QuestionResult(0) for cell in MASTER.marked}
    return graded_notebook(MASTER, NotebookResult(rebuilt(notebook).slots, marks), [])


def test_words_typed_in_any_cell_reach_the_marker_in_the_blank_answer():
    for index, cell in enumerate(MASTER.cells):
        notebook = unanswered()
        typed = f"\n# {WORDS}" if cell.cell_type == "code" else f" {WORDS}"
        notebook["cells"][index]["source"] += typed
        assert WORDS in damage.cell(for_the_marker(notebook), WRITTEN)["source"], cell.id
        answered = solved("ada")
        answered["cells"][index]["source"] += typed
        assert WORDS in json.dumps(for_the_marker(answered)), cell.id


@pytest.mark.parametrize("place", [(WRITTEN, 0), (WRITTEN, 1), ("setup", 0), ("progress", 1)])
@pytest.mark.parametrize(
    ("source", "cell_type"),
    [
        (f"# {WORDS}", "code"),
        (f'"""{WORDS}"""', "code"),
        (f"print({WORDS!r})", "code"),
        (WORDS, "code"),
        (WORDS, "raw"),
        (WORDS, "markdown"),
    ],
)
def test_words_in_a_new_cell_reach_the_marker_in_the_blank_answer(source, cell_type, place):
    notebook = unanswered()
    damage.insert(notebook, place[0], damage.new_cell(source, cell_type), place[1])
    assert WORDS in damage.cell(for_the_marker(notebook), WRITTEN)["source"]


def test_a_written_answer_earns_nothing_only_when_the_student_wrote_nothing(grader_for):
    notebook = unanswered()
    damage.save_in_colab(notebook)
    assert grader_for(UNIT).grade(MASTER, rebuilt(notebook).slots).marks[WRITTEN].score == 0
    notebook["cells"][damage.find(notebook, WRITTEN) - 1]["source"].append(f"\n\n{WORDS}")
    assert grader_for(UNIT).grade(MASTER, rebuilt(notebook).slots).marks[WRITTEN].score is None


@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("Screenshot 2027-01-02 at 9.41.png", "![a](attachment:Screenshot%202027-01-02%20at%209.41.png)"),
        ("my work (1).png", "![a](<attachment:my work (1).png>)"),
        ("截图.png", "![a](attachment:截图.png)"),
        ('"><script>.png', '<img src="attachment:x">'),
        ("unused.png", "See my picture."),
        (None, f"![a](data:image/png;base64,{PNG})"),
    ],
)  # fmt: skip
def test_a_picture_is_shown_whatever_its_name(name, link):
    notebook = solved("ada", **{WRITTEN: link})
    damage.cell(notebook, WRITTEN)["attachments"] = {name: {"image/png": PNG}} if name else {}
    shown = damage.cell(for_the_marker(notebook), WRITTEN)
    ((safe, picture),) = shown["attachments"].items()
    assert picture == {"image/png": PNG}
    assert shown["source"].count(f"](attachment:{safe})") == 1
    assert "<script" not in json.dumps(shown)


def test_the_marker_is_told_of_a_picture_that_cannot_be_shown():
    notebook = solved("ada")
    damage.cell(notebook, WRITTEN)["attachments"] = {"a.svg": {"image/svg+xml": "PHN2Zz4="}}
    assert "cannot be shown" in damage.cell(for_the_marker(notebook), WRITTEN)["source"]


@pytest.mark.parametrize("offset", [-1, 1])
def test_an_answer_typed_in_its_prompt_or_check_waits_for_a_person(offset, grader_for):
    notebook = solved("ada", **{ORDER: STUBS[ORDER]})
    notebook["cells"][damage.find(notebook, ORDER) + offset]["source"] += "\nbooks_to_order = 7"
    (problem,) = grader_for(UNIT).grade(MASTER, rebuilt(notebook).slots).problems
    assert "locked cell or a text cell" in problem
    assert "books_to_order = 7" in json.dumps(for_the_marker(notebook))


def test_a_question_that_the_notebook_never_had_waits_for_a_person(grader_for):
    notebook = solved("ada")
    index = damage.find(notebook, ORDER)
    del notebook["cells"][index]
    assert not grader_for(UNIT).grade(MASTER, rebuilt(notebook).slots).problems
    del notebook["cells"][index - 1 : index + 1]
    (problem,) = grader_for(UNIT).grade(MASTER, rebuilt(notebook).slots).problems
    assert "older hand-out" in problem


def test_a_question_that_asked_for_other_names_waits_for_a_person(grader_for):
    notebook = solved("ada", **{ORDER: "old_name = 7"})
    assert not grader_for(UNIT).grade(MASTER, rebuilt(notebook).slots).problems
    damage.cell(notebook, ORDER)["metadata"]["nbgrader"]["checksum"] = "of the older stub"
    (problem,) = grader_for(UNIT).grade(MASTER, rebuilt(notebook).slots).problems
    assert "older hand-out" in problem


def test_repair_notes_name_questions_by_their_titles():
    notebook = solved("ada")
    damage.duplicate(notebook, ORDER)
    damage.delete(notebook, "next_order")
    title = next(cell.title for cell in MASTER.cells if cell.grade_id == ORDER)
    repairs = rebuilt(notebook).repairs
    assert len(repairs) == 2
    assert all(title in note and "next_order" not in note for note in repairs)
