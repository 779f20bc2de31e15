"""The verdicts that a student may see before their deadline, built anew from safe pieces."""

from functools import lru_cache

from grader import scheme
from grader.notebooks.master import Master
from grader.notebooks.outline import Cell
from grader.results import Verdict
from grader.scheme.answers import Answer
from grader.scheme.choices import Choice
from grader.scheme.part import Part
from grader.scheme.plots import PlotElement
from grader.scheme.question import walk

WORDS = {
    "right": "right.",
    "follows": "worked correctly from an earlier answer that is not right.",
    "partly": "partly right.",
    "wrong": "not right yet.",
    "blank": "no answer was found.",
}


def early_verdicts(
    master: Master, cell: Cell, verdicts: list[Verdict]
) -> tuple[list[Verdict], list[str]]:
    """Those verdicts, and the names of the answers whose verdicts wait for the deadline."""
    if not cell.question:
        return [_safe(verdict, None) for verdict in verdicts], []
    pairs = list(zip(verdicts, cell.question.parts))
    choices = _choices(master)
    return (
        [_safe(verdict, part) for verdict, part in pairs if part not in choices],
        [part.name for _, part in pairs if part in choices],
    )


def _safe(verdict: Verdict, part: Part | None) -> Verdict:
    words = verdict.early or f"{_subject(part)}: {WORDS[verdict.outcome]}"
    safe = Verdict(verdict.name, verdict.outcome, verdict.score, verdict.points, words)
    safe.mistake, safe.section = verdict.mistake, verdict.section
    safe.marked = verdict.marked if isinstance(part, Answer) else ""
    return safe


def _subject(part: Part | None) -> str:
    if isinstance(part, PlotElement):
        return f"{part.subject}, {part.shows}"
    if isinstance(part, scheme.labels):
        return f"{part.subject}, its labels"
    return part.subject if part else "The test"


@lru_cache(maxsize=32)
def _choices(master: Master) -> set[Part]:
    """Answers picked from a few options. To call one wrong is nearly to give the right one."""
    found: set[Part] = set()
    for question, sheet in walk(master.questions):
        for part in question.parts:
            if isinstance(part, Answer):
                right = part.expected(sheet)
                if isinstance(right, str | bool) or (part.one_of and not isinstance(right, list)):
                    found.add(part)
            elif isinstance(part, Choice):
                found.add(part)
    return found
