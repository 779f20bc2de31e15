"""What the judge decides. Verdicts are stored in the gradebook, as JSON."""

from typing import Any, Literal

from msgspec import Struct

from lessonkit.display import see as see

Outcome = Literal["right", "follows", "partly", "wrong", "blank"]
SIGNS = {"right": "✓", "follows": "✓", "partly": "◐", "wrong": "✗", "blank": "○"}


class Verdict(Struct, omit_defaults=True):
    """The marks for one part of a question. `reason` is written for the student."""

    name: str
    outcome: Outcome
    score: float
    points: float
    reason: str
    mistake: str = ""
    value: Any = None
    # The value that was marked, as text. It never comes from a hidden case.
    marked: str = ""
    # The heading of the lesson to read, when marks were lost.
    section: str = ""
    # The kind of slip that the engine found, when no mistake of the mark scheme fits.
    slip: str = ""
    # What may be said while students can still hand in: nothing that leads to the right value.
    early: str = ""

    @property
    def message(self) -> str:
        """The reason and the section, for a place that shows one piece of text."""
        return f"{self.reason} {see(self.section)}".strip()


def total(verdicts: list[Verdict]) -> float:
    return round(float(sum(verdict.score for verdict in verdicts)), 6)


class QuestionResult(Struct, omit_defaults=True):
    """The result for one cell that carries points. A score of None waits for a person."""

    score: float | None
    verdicts: list[Verdict] = []
    # What a hand mark rests on: the points, and digests of the answer, of the student's other
    # cells that belong with it, and of the question's wording. Empty means not known.
    answer: str = ""
    points: float | None = None
    context: str = ""
    wording: str = ""


class SubmissionResult(Struct, omit_defaults=True):
    """All that grading one student's folder for one unit found."""

    student: str
    unit: str
    # Fingerprints of the submitted folder, the unit's content, the engine, and the student's text.
    work: str
    course: str
    engine: str = ""
    text: str = ""
    unreadable: str = ""
    typed_id: str = ""
    timestamp: str = ""
    # By notebook: digests of the personal numbers that the unit gave when this was graded.
    numbers: dict[str, dict[str, str]] = {}
    # By notebook, then by grade id.
    marks: dict[str, dict[str, QuestionResult]] = {}
    unanswered: dict[str, list[str]] = {}
    repairs: list[str] = []
    # Why a person should look.
    problems: list[str] = []
    course_at_fault: bool = False
    # Modules that the work needs and this machine lacks. Installing one regrades the work.
    missing_modules: list[str] = []
    # What is wrong with this machine, such as a full disk. The next `grade` tries again.
    environment_faults: list[str] = []
    # By notebook and grade id: what has changed under a hand mark since it was given.
    reopened: dict[str, dict[str, list[str]]] = {}
    # How a newer engine would change this returned mark, and the version that says so.
    proposal: str = ""
    proposed_by: str = ""

    @property
    def automatic(self) -> dict[tuple[str, str], float]:
        notebooks = () if self.unreadable else self.marks.items()
        return {(name, key): m.score or 0 for name, marks in notebooks for key, m in marks.items()}

    def change_from(self, before: "SubmissionResult") -> str:
        """How the automatic marks have moved, if they have: "from 23 to 22 (next_order)"."""
        old, new = before.automatic, self.automatic
        moved = [key[1] for key in {**old, **new} if old.get(key, 0) != new.get(key, 0)]
        totals = [
            f"{round(sum(marks.values()), 6):g}" if marks else "no mark" for marks in (old, new)
        ]
        return f"from {totals[0]} to {totals[1]} ({', '.join(moved)})" if moved else ""
