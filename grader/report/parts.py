"""One part of an automatic question: who got it right, and what went wrong for the others."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from grader.notebooks.summary import Advice, PartSummary
from grader.results import Verdict
from lessonkit.display import brief

RIGHT = ("right", "follows")
NUMBER = re.compile(r"(?<![\w`])[-−]?\d+(\.\d+)?(e[-+]?\d+)?")
# One other student may share a wrong value by chance.
MIN_SHARING_A_VALUE = 3


@dataclass
class WrongAnswers:
    """Answers to one part that went wrong in one way."""

    label: str
    is_named: bool
    advice: Advice
    is_blank: bool = False
    verdicts: dict[str, Verdict] = field(default_factory=dict)


@dataclass
class PartReport:
    index: int
    name: str
    points: float
    # The mistakes that its author listed.
    listed: dict[str, list[Advice]]
    verdicts: dict[str, Verdict]
    groups: list[WrongAnswers]
    # The evidence that it is faulty, if there is any.
    warning: str = ""

    @property
    def right(self) -> list[str]:
        return [student for student, each in self.verdicts.items() if each.outcome in RIGHT]


def part_reports(parts: list[PartSummary], verdicts: dict[str, list[Verdict]]) -> list[PartReport]:
    """`verdicts` has each student's verdicts on one question, in the order of its parts."""
    reports = []
    for index in range(max(map(len, verdicts.values()), default=0)):
        theirs = {student: each[index] for student, each in verdicts.items() if index < len(each)}
        first = next(iter(theirs.values()))
        listed = parts[index].mistakes if index < len(parts) else {}
        groups = _groups(theirs, listed)
        reports.append(PartReport(index, first.name, first.points, listed, theirs, groups))
    return reports


def _groups(verdicts: dict[str, Verdict], listed: dict[str, list[Advice]]) -> list[WrongAnswers]:
    """By the mistake; else by a value that several gave; else by the slip, or the reason."""
    wrong = {student: each for student, each in verdicts.items() if each.outcome not in RIGHT}
    values = Counter(brief(v.value) for v in wrong.values() if not v.mistake)
    by_cause: dict[tuple[str, str, Advice | None], dict[str, Verdict]] = defaultdict(dict)
    for student, verdict in wrong.items():
        if verdict.mistake:
            cause = "mistake", verdict.mistake
        elif verdict.value is not None and values[brief(verdict.value)] >= MIN_SHARING_A_VALUE:
            cause = "value", f"answered `{brief(verdict.value)}`"
        elif verdict.slip:
            cause = "slip", verdict.slip
        else:
            cause = "reason", NUMBER.sub("…", verdict.reason)
        advices = listed.get(verdict.mistake, [])
        told = [each for each in advices if each.text in verdict.reason]
        by_cause[*cause, next(iter(told or advices), None)][student] = verdict
    groups = [_group(*cause, members) for cause, members in by_cause.items()]
    return sorted(groups, key=lambda group: (group.is_blank, -len(group.verdicts), group.label))


def _group(
    kind: str, label: str, listed: Advice | None, members: dict[str, Verdict]
) -> WrongAnswers:
    first = next(iter(members.values()))
    reasons = Counter(each.reason for each in members.values())
    said = reasons.most_common(1)[0][0]
    advice = Advice(said if len(reasons) == 1 else f"For example, {said}", first.section)
    if kind == "reason":
        label, advice = said if len(reasons) == 1 else label, Advice("", "")
    is_named = kind == "mistake" or all(each.slip for each in members.values())
    is_blank = all(each.outcome == "blank" for each in members.values())
    return WrongAnswers(label, is_named, listed or advice, is_blank, members)
