"""One part of an automatic question: who got it right, and what went wrong for the others."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from grader.gradebook.hand_marks import short_digest
from grader.notebooks.summary import Advice, PartSummary
from grader.results import Verdict
from lessonkit.display import brief

RIGHT = ("right", "follows")
NUMBER = re.compile(r"(?<![\w`])[-−]?\d+(\.\d+)?(e[-+]?\d+)?")
LIKELY_MISTAKE = re.compile(r"^.*?Likely mistake: ", re.S)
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

    @property
    def id(self) -> str:
        return short_digest(self.label)


@dataclass
class PartReport:
    index: int
    name: str
    points: float
    # The mistakes that its author listed.
    listed: dict[str, Advice]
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


def _groups(verdicts: dict[str, Verdict], listed: dict[str, Advice]) -> list[WrongAnswers]:
    """By the mistake; failing that by a value that several gave; failing that by the reason."""
    wrong = {student: each for student, each in verdicts.items() if each.outcome not in RIGHT}
    values = Counter(brief(v.value) for v in wrong.values() if not v.mistake)
    by_label: dict[str, dict[str, Verdict]] = defaultdict(dict)
    for student, verdict in wrong.items():
        if verdict.mistake:
            label = verdict.mistake
        elif verdict.value is not None and values[brief(verdict.value)] >= MIN_SHARING_A_VALUE:
            label = f"answered `{brief(verdict.value)}`"
        else:
            label = NUMBER.sub("…", verdict.reason)
        by_label[label][student] = verdict
    groups = []
    for label, members in by_label.items():
        first = next(iter(members.values()))
        reasons = Counter(each.reason for each in members.values())
        said = reasons.most_common(1)[0][0]
        advice = listed.get(first.mistake) or Advice(_advice(said, first), _section(first))
        is_blank = all(each.outcome == "blank" for each in members.values())
        if not first.mistake and not label.startswith("answered"):
            label, advice = said if len(reasons) == 1 else label, Advice("", "")
        groups.append(WrongAnswers(label, bool(first.mistake), advice, is_blank, members))
    return sorted(groups, key=lambda group: (group.is_blank, -len(group.verdicts), group.label))


def _advice(reason: str, verdict: Verdict) -> str:
    """What the students were told, less the name of the mistake."""
    return LIKELY_MISTAKE.sub("", reason).removeprefix(f"{verdict.mistake}. ")


def _section(verdict: Verdict) -> str:
    return getattr(verdict, "section", "")
