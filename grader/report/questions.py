"""How each question went, and which named mistakes were made."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from grader.gradebook.standing import CellKey, Standing
from grader.notebooks.master import Master
from grader.notebooks.outline import Cell
from grader.scheme.part import KnownMistake

# With fewer students than this, a correlation is mostly chance.
MIN_STUDENTS = 10
BACKWARDS, VERY_HARD = -0.1, 0.2
MAX_MISTAKES = 6


@dataclass
class QuestionStatistics:
    title: str
    points: float
    marked: int
    # The mean share of its points that students earned.
    facility: float | None
    # The correlation of its mark with the rest of the unit.
    discrimination: float | None

    @property
    def warning(self) -> str:
        if self.discrimination is not None and self.discrimination <= BACKWARDS:
            return "Stronger students did worse here. Check its wording and its key."
        if self.marked >= MIN_STUDENTS and (self.facility or 0) < VERY_HARD:
            return "Hardly anyone earned these marks. Check its key, or teach it again."
        return ""


@dataclass
class CommonMistake:
    mistake: KnownMistake
    students: int
    questions: list[str]


def points_by_cell(masters: list[Master]) -> dict[CellKey, float]:
    return {(m.name, cell.grade_id): cell.points or 0 for m in masters for cell in m.marked}


def share_earned(standing: Standing, points: dict[CellKey, float]) -> float | None:
    """Of the points marked so far, before any late penalty."""
    on_offer = sum(
        points.get(key, 0) for key, score in standing.scores.items() if score is not None
    )
    return standing.earned / on_offer if on_offer and standing.so_far is not None else None


def question_statistics(
    masters: list[Master], marked: list[Standing]
) -> Iterator[QuestionStatistics]:
    totals = [standing.earned for standing in marked]
    for master in masters:
        for cell in master.marked:
            if not cell.points:
                continue
            found = (standing.scores.get((master.name, cell.grade_id)) for standing in marked)
            pairs = [(own, total - own) for own, total in zip(found, totals) if own is not None]
            scores, rest = [own for own, _ in pairs], [other for _, other in pairs]
            varies = len(pairs) >= MIN_STUDENTS and min(len(set(scores)), len(set(rest))) > 1
            yield QuestionStatistics(
                _title(cell),
                cell.points,
                len(scores),
                statistics.fmean(scores) / cell.points if scores else None,
                statistics.correlation(scores, rest) if varies else None,
            )


def _title(cell: Cell) -> str:
    return re.sub(r" \([\d.]+ points?\b.*\)$", "", cell.title) or cell.grade_id


def common_mistakes(masters: list[Master], marked: list[Standing]) -> list[CommonMistake]:
    known: dict[str, KnownMistake] = {}
    students, questions = defaultdict(set), defaultdict(list)
    for master in masters:
        for cell in master.marked:
            parts = cell.question.parts if cell.question else ()
            known |= {mistake.name: mistake for part in parts for mistake in part.mistakes}
            for standing in marked:
                assert standing.result
                mark = standing.result.marks.get(master.name, {}).get(cell.grade_id)
                for verdict in mark.verdicts if mark else ():
                    if verdict.mistake in known:
                        students[verdict.mistake].add(standing.student)
                        questions[verdict.mistake].append(_title(cell).partition(":")[0])
    ranked = sorted(students, key=lambda name: (-len(students[name]), name))[:MAX_MISTAKES]
    return [
        CommonMistake(known[name], len(students[name]), list(dict.fromkeys(questions[name])))
        for name in ranked
    ]
