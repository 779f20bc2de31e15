"""What the class views conclude from a class's marks."""

import json
import random
import re

import pytest

from grader.course.course import Course
from grader.gradebook.database import connect
from grader.gradebook.standing import Standing, Status
from grader.notebooks.summary import Advice, summarise
from grader.report.evidence import fault_in
from grader.report.parts import part_reports
from grader.report.questions import QuestionReport, common_mistakes
from grader.report.unit import UnitReport
from grader.results import QuestionResult, SubmissionResult, Verdict
from grader.scheme.choices import Choice
from tests.courses import UNIT, make_course, workbook
from tests.support import UNITS, every_unit, master_of


def warning_for(size, outcome_of, seed):
    """`outcome_of` takes an ability from 0 to 1 and a random number."""
    chance = random.Random(seed)
    ability = {f"s{n}": chance.random() for n in range(size)}
    verdicts = {}
    for student, able in ability.items():
        outcome = outcome_of(able, chance.random())
        listed = "tempting" if outcome == "listed" else ""
        verdicts[student] = [Verdict("x", "wrong" if listed else outcome, 0, 1, "", listed)]
    (part,) = part_reports([], verdicts)
    part.listed = {"tempting": [Advice("", "")]}
    return fault_in(part, {student: a + chance.gauss(0, 0.1) for student, a in ability.items()})


SOUND = {
    "easy": lambda able, luck: "right" if luck < 0.97 else "wrong",
    "hard": lambda able, luck: "right" if luck < 0.6 * able**2 else "wrong",
    "a coin toss": lambda able, luck: "right" if luck < 0.55 else "wrong",
    "tempting": lambda able, luck: "listed" if luck < 0.7 else "right",
    "mostly skipped": lambda able, luck: "blank" if luck < 0.85 else "right",
}
FAULTY = {
    "a wrong key": lambda able, luck: "wrong" if luck < 0.6 + 0.4 * able else "listed",
    "wrong for two in three": lambda able, luck: "wrong" if luck < 0.7 else "right",
    "misleads the strong": lambda able, luck: "listed" if luck < able else "right",
}


@pytest.mark.parametrize("kind", [*SOUND, *FAULTY])
def test_only_real_evidence_makes_a_part_faulty(kind):
    sizes = (300,) if kind in FAULTY else (12, 30, 300)
    found = [bool(warning_for(n, (SOUND | FAULTY)[kind], seed)) for n in sizes for seed in range(5)]
    if kind == "hard":
        # In a small class, a very hard part can look exactly like a wrong key.
        found = found[-5:]
    assert set(found) == {kind in FAULTY}


def one_wrong_answer(question, index, verdict):
    verdicts = [Verdict(part.name, "right", 1, 1, "") for part in question.parts]
    verdicts[index] = verdict
    marks = {question.notebook: {question.cell: QuestionResult(0, verdicts)}}
    result = SubmissionResult("ada", "", "", "", marks=marks)
    return QuestionReport(question, [Standing("ada", "", Status.GRADED, result=result)])


@every_unit
def test_each_mistake_has_its_own_advice_and_wrong_choices_appear(unit, monkeypatch):
    monkeypatch.setattr("grader.report.questions.MAX_MISTAKES", None)
    master, reports, expected = master_of(unit), [], set()
    for cell, question in zip(master.marked, summarise(unit, [master]).questions, strict=True):
        for index, part in enumerate(cell.question.parts if cell.question else ()):
            made = [(each.name, each.advice, each.section) for each in part.mistakes]
            made += [("chose “b”", f"Why not, for {part.name}.", "")] * isinstance(part, Choice)
            for name, advice, section in made:
                reason = advice if isinstance(part, Choice) else f"Other words. {advice}"
                verdict = Verdict(part.name, "wrong", 0, 1, reason, name)
                reports.append(one_wrong_answer(question, index, verdict))
                expected.add((cell.grade_id, name, advice, section))
    found = {
        (question.cell, each.name, each.advice.text, each.advice.section)
        for each in common_mistakes(reports)
        for question in each.questions
    }
    assert found == expected != set()


def faulty_parts(root, unit):
    course = Course.open(root)
    with connect(course) as database:
        report = UnitReport(course, database, summarise(unit, [master_of(unit)]))
    assert report.marked
    return [part.name for question in report.questions for part in question.faulty]


@pytest.mark.sweep
@pytest.mark.parametrize("number", range(20))
def test_no_sound_question_is_called_faulty_in_a_simulated_class(number, tmp_path):
    unit = UNITS[number % len(UNITS)]
    root = make_course(tmp_path / "course", [unit])
    workbook(root, "simulate", unit, "--students", (15, 30, 30, 80)[number % 4], "--seed", number)
    workbook(root, "grade")
    assert faulty_parts(root, unit) == []


@pytest.mark.sweep
@pytest.mark.parametrize("kind", ["choice", "number"])
def test_a_wrong_key_on_one_part_of_a_question_is_found(course, kind):
    workbook(course, "simulate", UNIT, "--students", 40, "--seed", 1)
    path = course / "source" / UNIT / f"{UNIT}.ipynb"
    notebook = json.loads(path.read_text())
    parts = [part for q in master_of(UNIT).questions if q.points for part in q.parts]
    part = next(
        p for p in parts if (isinstance(p, Choice) if kind == "choice" else p.name == "sum_y")
    )
    if kind == "choice":
        other = next(option for option in part.why if option != part.right)
        old, new = rf'("{part.name}",.*?right=)"{part.right}"', rf'\1"{other}"'
    else:
        old, new = r'("sum_y",\s*)([\w.]+)', r"\1lambda values: \2(values) + 3"
    for cell in notebook["cells"]:
        cell["source"] = re.sub(old, new, "".join(cell["source"]), count=1, flags=re.S)
    path.write_text(json.dumps(notebook))
    workbook(course, "grade")
    assert faulty_parts(course, UNIT) == [part.name]
    assert "1 question to check" in workbook(course, "report")
