"""Hand marks, rubrics, claims and undoing, with nbgrader's own reading of them as the oracle."""

import csv
from datetime import timedelta

import pytest

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook import queue
from grader.gradebook.history import history
from grader.gradebook.rubric import follow_master, rubric_results
from grader.notebooks.markscheme import mark_scheme_in
from grader.notebooks.summary import summarise
from grader.operations import hand_marking
from grader.operations.credit import credit_group, drop_overrides
from grader.operations.hand_marking import Conflict, Decision
from grader.operations.undo import undo
from grader.report.answers import QuestionAnswers
from grader.report.unit import UnitReport
from tests.courses import UNIT, WRITTEN, hand_in, mark_by_hand, solved, standings_in, workbook
from tests.desk.support import ANSWERS, MARKUP, give, marking_in, scores_in, shown_for
from tests.support import every_unit, master_of

pytestmark = pytest.mark.xdist_group("desk")
LINES = next(cell.grade_id for cell in master_of(UNIT).marked if "size_line" in cell.source)


def marked(root):
    return {student: score for student, score in scores_in(root).items() if score is not None}


def retyped(marking, **changes):
    """The rubric as a form sends it, with item N's points as `itemN`, or None to remove it."""
    rubric = enumerate(marking.rubric(), start=1)
    items = [(i.id, changes.get(f"item{n}", str(i.points)), i.text) for n, i in rubric]
    return [item for item in items if item[1] is not None]


def edit(marking, typed):
    return marking.edit_rubric("Second", marking.rubric_version(), typed)


def earned(marking, student):
    results = rubric_results(marking.database, UNIT).get(student, {}).get((UNIT, WRITTEN))
    return results and [item.earned for item in results]


@pytest.mark.parametrize(
    ("lines", "items", "notes"),
    [
        ("- 0.5: Says why.\n\nBe kind.", [(0.5, "Says why.")], "Be kind."),
        ("- 1 point: Says\n  why.\n* 2 points: How.", [(1, "Says why."), (2, "How.")], ""),
        ("1 mark for a plot\n- Labels (0,5 points)", [(1, "for a plot"), (0.5, "Labels")], ""),
        ("- -1: No units.\n1. **2 pts:** A sum.", [(-1, "No units."), (2, "A sum.")], ""),
        ("Give 1 point if sound.\n- 30 cars", [], "Give 1 point if sound.\n- 30 cars"),
    ],
)
def test_a_mark_scheme_is_read_as_items_and_notes(lines, items, notes):
    found = mark_scheme_in(f"Model.\n=== BEGIN MARK SCHEME ===\n{lines}\n=== END MARK SCHEME ===")
    assert (found.model_answer, found.items, found.notes) == ("Model.", items, notes)


@every_unit
def test_every_units_items_add_up_to_its_points(unit):
    questions = summarise(unit, [master_of(unit)]).questions
    assert questions
    for question in (each for each in questions if each.by_hand):
        assert sum(points for points, _ in question.items) == question.points
        assert question.prompt and question.model_answer


def test_ticks_and_a_comment_reach_nbgrader_while_the_course_is_locked(root, marking):
    with Course.open(root).locked():
        give(marking, "ada", 1, 3, comment="Which is better?")
    standing = standings_in(root)["ada"]
    assert marked(root) == {"ada": 1.5}
    assert standing.final is not None
    assert standing.comments == {(UNIT, WRITTEN): "Which is better?"}
    assert earned(marking, "ada") == [True, False, True]
    assert marking.reusable_comments() == ["Which is better?"]


def test_a_changed_mark_retires_the_file_that_it_was_exported_in(root, marking):
    give(marking, "ada", 1)
    workbook(root, "export")
    give(marking, "ada", 1, comment="The same score.")
    assert (root / "exports/grades.csv").exists()
    give(marking, "ada", 2)
    assert [path.name for path in root.glob("exports/*")] == ["grades.csv.out-of-date"]


def test_a_typed_score_takes_a_comma_and_nothing_out_of_range(root, marking):
    give(marking, "ada", score="0,5")
    give(marking, "ben", 1, score="1.25")
    for typed in ("2.5", "-1", "nan", "1e0", "half", "1,000.5"):
        with pytest.raises(WorkbookError, match="a number from 0 to 2"):
            give(marking, "cyd", score=typed)
    assert marked(root) == {"ada": 0.5, "ben": 1.25}
    assert earned(marking, "ada") is None
    edit(marking, retyped(marking, item1="0.5"))
    assert marked(root) == {"ada": 0.5, "ben": 0.75}


def test_a_change_to_the_rubric_reaches_everyone_with_the_item_and_can_be_undone(root, marking):
    for student, ticks in {"ada": (1, 2), "ben": (2,), "cyd": (3,), "fay": (1, 2, 3)}.items():
        give(marking, student, *ticks)
    before = marked(root)
    change = edit(marking, [*retyped(marking, item2="1,5", item3=None), (None, "-1", "No units.")])
    assert marked(root) == {"ada": 2, "ben": 1.5, "cyd": 0, "fay": 2}
    assert shown_for(marking, "ada").row.marker == "First"
    undo(marking, "Second", change)
    assert marked(root) == before == {"ada": 1.5, "ben": 0.5, "cyd": 0.5, "fay": 2}


def test_a_rubric_of_deductions_starts_from_full_marks(root, marking):
    edit(marking, [(None, "-0.5", "No figures."), (None, "−2", "No answer.")])
    for student, ticks in {"ada": (), "ben": (1,), "cyd": (1, 2)}.items():
        give(marking, student, *ticks)
    assert marked(root) == {"ada": 2, "ben": 1.5, "cyd": 0}


def test_cells_added_to_an_answer_are_shown_and_keep_it_apart(root):
    notebook = solved("eve", **{WRITTEN: ANSWERS["eve"]})
    notebook["cells"].append({"cell_type": "markdown", "source": "Now I do.", "metadata": {}})
    hand_in(root, "eve", notebook)
    workbook(root, "grade")
    with marking_in(root) as marking:
        shown = shown_for(marking, "eve")
        assert shown.work.text(marking.question).endswith("know.\n\nNow I do.")
        assert shown.identical == 0


def test_a_mark_changed_in_formgrader_is_noticed_and_kept(root, marking):
    change = give(marking, "ada", 1)
    seen = shown_for(marking, "ada")
    mark_by_hand(root, "ada", 0.25)
    with pytest.raises(Conflict, match=r"Formgrader gave this answer 0\.25"):
        give(marking, "ada", 2, shown=seen)
    with pytest.raises(WorkbookError, match="nothing was undone"):
        undo(marking, "First", change)
    edit(marking, retyped(marking, item1="2"))
    assert (marked(root), earned(marking, "ada")) == ({"ada": 0.25}, None)
    mark_by_hand(root, "ada", 5)
    assert shown_for(marking, "ada").is_reopened
    assert queue.progress(marking.database, marking.key).waiting == len(ANSWERS)


def test_a_save_is_refused_if_the_mark_or_the_rubric_has_changed_but_can_be_repeated(root, marking):
    seen, version = shown_for(marking, "ada"), marking.rubric_version()
    assert give(marking, "ada", 1, shown=seen)
    assert give(marking, "ada", 1, shown=seen) is None
    with pytest.raises(Conflict, match="First gave this answer 1 "):
        give(marking, "ada", 2, shown=seen, marker="Second")
    edit(marking, retyped(marking, item2="1"))
    other = shown_for(marking, "ben")
    with pytest.raises(Conflict, match="rubric has changed"):
        marking.save("First", Decision(other.row.id, other.seen), version)
    with pytest.raises(Conflict, match="Somebody else"):
        marking.edit_rubric("First", version, [])
    assert marked(root) == {"ada": 1}


def test_new_work_refuses_a_save_on_the_old_answer_and_reopens_a_mark(root, marking):
    give(marking, "ben", 1)
    second = give(marking, "ben", 2)
    seen, twin = shown_for(marking, "ada"), shown_for(marking, "dev")
    for student in ("ada", "ben", "eve"):
        hand_in(root, student, solved(student, **{WRITTEN: f"New words from {student}."}))
    workbook(root, "grade")
    with pytest.raises(Conflict, match="answer has changed"):
        give(marking, "ada", 1, shown=seen)
    give(marking, "dev", shown=twin)
    undo(marking, "First", second)
    assert marked(root) == {"dev": 0}
    again = shown_for(marking, "ben")
    assert again.is_reopened
    assert again.work.text(marking.question) == "New words from (id hidden)."
    give(marking, "ben", 1)
    assert marked(root) == {"dev": 0, "ben": 1}


def test_identical_answers_are_marked_once_unless_their_figures_differ(root, marking):
    change = give(marking, "dev", 3)
    give(marking, "hal", 3)
    assert marked(root) == {"dev": 0.5, "eve": 0.5, "hal": 0.5}
    give(marking, "eve", 1, alone=True)
    undo(marking, "First", change)
    assert marked(root) == {"eve": 1, "hal": 0.5}
    assert history(marking.database)[0].summary.endswith("left 1 that changed since")
    assert shown_for(marking, "dev").suggestion.score == 1


def test_similar_answers_come_together(marking):
    order = [row.student for row in marking.database.execute(queue.queued(marking.key))]
    for first, second in (("ada", "cyd"), ("ben", "fay"), ("dev", "eve"), ("hal", "ivy")):
        assert abs(order.index(first) - order.index(second)) == 1


def test_each_marker_holds_an_answer_of_their_own_until_it_lapses(marking, monkeypatch):
    names = [f"Marker {n}" for n in range(len(ANSWERS))]
    held = [marking.take_next(name) for name in names]
    assert len(set(held[:-1]) - {None}) == len(ANSWERS) - 1
    assert held[-1] is None, "two answers are identical, and go to one marker"
    assert marking.take_next(names[3]) == held[3]
    monkeypatch.setattr(hand_marking, "CLAIM_LENGTH", timedelta(0))
    marking.take_next(names[3])
    assert marking.take_next(names[-1]) == held[3]


def test_the_rubric_follows_the_master_until_somebody_has_used_it(marking):
    assert follow_master(marking.database, marking.key, [(2.0, "Anything.")])
    give(marking, "ada", 1)
    assert not follow_master(marking.database, marking.key, [(2.0, "Something else.")])
    assert [item.text for item in marking.rubric()] == ["Anything."]


def wrong_lines(marking, part):
    unit = UnitReport(marking.course, marking.database, marking.unit)
    report = next(each for each in unit.questions if each.summary.cell == LINES)
    answers = QuestionAnswers(marking.course, marking.database, unit, report)
    group = report.parts[part].groups[0]
    assert (group.label, list(group.verdicts)) == ("answered `[1, 7]`", ["ada", "ben", "cyd"])
    return answers, answers.version(group)


def test_one_decision_credits_a_group_and_the_parts_add_up(root):
    mark_by_hand(root, "cyd", 0.25, LINES)
    with marking_in(root, LINES) as marking:
        stale = wrong_lines(marking, 1)
        credit_group(marking, "First", *wrong_lines(marking, 0), "1", "Our key was wrong.")
        with pytest.raises(Conflict):
            credit_group(marking, "First", *stale, "1")
        second = credit_group(marking, "First", *wrong_lines(marking, 1), "0,5")
        scores = scores_in(root, LINES)
        assert [scores[s] for s in ("ada", "ben", "cyd", "ivy", "dev")] == [1.5, 1.5, 0.25, 0, 2]
        assert list(standings_in(root)["ada"].comments.values()) == ["Our key was wrong."]
        undo(marking, "First", second)
        assert scores_in(root, LINES)["ada"] == 1
        hand_in(root, "ada", solved("ada"))
        workbook(root, "grade")
        assert scores_in(root, LINES)["ada"] is None
        drop_overrides(marking, "First")
        assert [scores_in(root, LINES)[student] for student in ("ada", "ben")] == [2, 1]


def test_a_question_goes_out_as_a_spreadsheet_and_comes_back(root, marking):
    path = root / "question.csv"
    mine = marking.take_next("First")
    assert "7 answers held" in workbook(root, "sheet", "04", path, "--marker", "Away")
    assert marking.take_next("First") == mine
    assert marking.take_next("Second") is None
    assert "exists" in workbook(root, "sheet", "04", path, "--marker", "Away", fails=True)
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    by_text = {" ".join(row[1].split()): row for row in rows}
    assert any(text.startswith(f"'{MARKUP[:4]}") for text in by_text)
    assert not {*ANSWERS} & {word for row in rows for cell in row for word in cell.split()}
    by_text[ANSWERS["ada"]][3:] = ["x", "", "X", "", "Très bien; but why?"]
    by_text[ANSWERS["dev"]][6] = "0,25"
    by_text[ANSWERS["ben"]][3] = "perhaps"
    by_text[ANSWERS["fay"]][3] = "x"
    mark_by_hand(root, "fay", 2)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([header, *reversed(rows)])
    said = workbook(root, "sheet", "04", path, "--marker", "Away", "--read")
    assert said.startswith("3 marks saved, 3 rows left blank, 2 rows not saved.")
    assert "not “perhaps”" in said and "Formgrader gave this answer 2" in said
    assert marked(root) == {"ada": 1.5, "dev": 0.25, "eve": 0.25, "fay": 2}
    row = shown_for(marking, "ada").row
    assert (row.marker, row.mark.comment) == ("Away (spreadsheet)", "Très bien; but why?")
    again = workbook(root, "sheet", "04", path, "--marker", "Away", "--read")
    assert again.startswith("0 marks saved, 2 rows saved before")
