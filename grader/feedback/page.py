"""One student's page. It is built from chosen pieces, so no test or mark scheme can stray in."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, partial

from jinja2 import Template

from grader.course.course import Course
from grader.course.deadlines import Deadlines
from grader.course.layout import AUTOGRADED
from grader.feedback.disclosure import Disclosure
from grader.feedback.early import early_verdicts
from grader.feedback.questions import Node, QuestionCells, divide
from grader.feedback.worked import personal_parts, worked_steps
from grader.gradebook.given import Answers
from grader.gradebook.rubric import ItemResult
from grader.gradebook.rulings import Ruling
from grader.gradebook.standing import CellKey, Standing
from grader.markup import MATH_STYLE, as_html
from grader.notebooks.master import Master, load_masters
from grader.results import SIGNS, Verdict, see
from grader.scheme.choices import Choice
from grader.templates import page_template
from grader.wording import counted

MAX_TO_REVISE = 3
FULL = Disclosure()
QUESTION_NUMBER = re.compile(r"Question (\d+)")
SECTION = re.compile(r"See [“\"](.+?)[”\"] in the lesson")


@dataclass
class PageQuestion:
    """A question on the page. An early page is given no score, comment or worked step."""

    number: int
    shown: QuestionCells
    verdicts: list[Verdict] = field(default_factory=list)
    # The answers whose verdicts wait for the deadline.
    withheld: list[str] = field(default_factory=list)
    points: float | None = None
    score: float | None = None
    set_by_hand: bool = False
    ruling: Ruling | None = None
    rubric: list[ItemResult] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    worked: list[str] = field(default_factory=list)
    # The argument for `lessonkit.try_another`, where there is a calculation to practise.
    twin: str = ""

    @property
    def faults(self) -> list[Verdict]:
        return [each for each in self.verdicts if each.outcome not in ("right", "follows")]

    @property
    def lost(self) -> float:
        if self.ruling:
            return 0
        if self.points is None or self.score is None:
            return sum(each.points - each.score for each in self.faults)
        return round(self.points - self.score, 6)

    @property
    def chief_fault(self) -> Verdict | None:
        return max(self.faults, key=lambda each: each.points - each.score, default=None)

    @property
    def mistake(self) -> str:
        """The name of the costliest mistake. A wrong choice's would only repeat the letter."""
        fault, asked = self.chief_fault, self.shown.cell.question
        choices = [part.name for part in asked.parts if isinstance(part, Choice)] if asked else []
        return fault.mistake if fault and fault.name not in choices else ""

    @property
    def section(self) -> str:
        """What to read in the lesson. For a written answer, its mark scheme may say."""
        if self.chief_fault:
            return self.chief_fault.section
        cell = self.shown.cell
        named = SECTION.search(cell.source) if cell.is_hand_marked and self.lost > 0 else None
        return named[1] if named else ""


def feedback_page(
    course: Course,
    master: Master,
    standing: Standing,
    disclosure: Disclosure = FULL,
    rubrics: Mapping[CellKey, list[ItemResult]] = {},
    keep_tex: bool = False,
) -> str:
    """`keep_tex` is for a page that goes into a notebook, which sets its own formulas."""
    assert standing.result
    path = course.folder(AUTOGRADED, standing.author, standing.unit) / f"{master.name}.ipynb"
    is_graded = standing.is_marked and path.exists()
    questions: list[PageQuestion] = []
    others: list[Node] = []
    if is_graded and (disclosure.is_try or not disclosure.is_early):
        comments = {} if disclosure.is_early else standing.comments
        commented = {grade_id for name, grade_id in comments if name == master.name}
        found, others = divide(master, json.loads(path.read_bytes())["cells"], commented)
        questions = [_question(master, standing, *each) for each in enumerate(found, 1)]
        if disclosure.is_early:
            questions = [_early(master, each) for each in questions]
        else:
            _add_marks(master, standing, questions, disclosure, rubrics)
    masters = load_masters(course, standing.unit)
    return _template(keep_tex).render(
        title=next((cell.title for cell in master.cells if cell.title), master.name),
        standing=standing,
        disclosure=disclosure,
        has_solutions=disclosure.answers is Answers.SOLUTIONS,
        is_graded=is_graded,
        questions=questions,
        others=others,
        to_revise=_to_revise(questions),
        full_marks=standing.full_marks,
        is_one_of_several=len(masters) > 1,
        policy=Deadlines.of(course),
        handed_in=standing.handed_in,
        has_numbers=any(question.numbers for question in master.questions),
        repairs=standing.result.repairs,
        math_style=MATH_STYLE,
    )


def _question(
    master: Master, standing: Standing, number: int, shown: QuestionCells
) -> PageQuestion:
    assert standing.result
    mark = standing.result.marks.get(master.name, {}).get(shown.cell.grade_id)
    # The verdicts on a bad question may be wrong themselves.
    ruling = standing.rulings.get((master.name, shown.cell.grade_id))
    verdicts = mark.verdicts if mark and not ruling else []
    question = PageQuestion(number, shown, verdicts, ruling=ruling)
    parts = shown.cell.question.parts if shown.cell.question else ()
    personal = {part.name for part in parts if part in personal_parts(master)}
    numbered = QUESTION_NUMBER.match(shown.title)
    if numbered and any(each.name in personal for each in question.faults):
        question.twin = numbered[1]
    return question


def _early(master: Master, question: PageQuestion) -> PageQuestion:
    verdicts, withheld = early_verdicts(master, question.shown.cell, question.verdicts)
    return PageQuestion(
        question.number,
        question.shown,
        verdicts,
        withheld,
        ruling=question.ruling,
        twin=question.twin,
    )


def _add_marks(
    master: Master,
    standing: Standing,
    questions: list[PageQuestion],
    disclosure: Disclosure,
    rubrics: Mapping[CellKey, list[ItemResult]],
) -> None:
    assert standing.result
    worked = worked_steps(master, standing.result.typed_id, disclosure.answers)
    for question in questions:
        cell = question.shown.cell
        key = master.name, cell.grade_id
        about = [(master.name, each.grade_id) for each in dict.fromkeys([*cell.answers, cell])]
        question.points, question.score = cell.points, standing.scores.get(key)
        question.comments = [standing.comments[each] for each in about if each in standing.comments]
        if question.ruling:
            continue
        question.set_by_hand = key in standing.overridden and not cell.is_hand_marked
        question.rubric = [each for each in rubrics.get(key, []) if each.earned or each.points > 0]
        question.worked = worked.get(cell, [])


def _to_revise(questions: list[PageQuestion]) -> list[PageQuestion]:
    """The questions that lost most, with no mistake listed twice."""
    costliest: dict[object, PageQuestion] = {}
    for each in sorted(questions, key=lambda each: -each.lost):
        if each.lost > 0:
            costliest.setdefault(each.mistake or each.number, each)
    return list(costliest.values())[:MAX_TO_REVISE]


def _without_points(title: str) -> str:
    return re.sub(r" \([\d.]+ points?\b[^()]*\)$", "", title)


@cache
def _template(keep_tex: bool) -> Template:
    return page_template(
        "grader.feedback",
        markdown=partial(as_html, keep_tex=keep_tex),
        text="".join,
        g=lambda number: f"{round(number, 2):g}",
        sign=SIGNS.get,
        counted=counted,
        see=see,
        short=_without_points,
    )
