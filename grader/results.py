"""What the judge decides. Verdicts are stored in the gradebook, as JSON."""

from typing import Any, Literal

from msgspec import Struct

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


def total(verdicts: list[Verdict]) -> float:
    return round(float(sum(verdict.score for verdict in verdicts)), 6)


class QuestionResult(Struct, omit_defaults=True):
    """The result for one cell that carries points. A score of None waits for a person."""

    score: float | None
    verdicts: list[Verdict] = []
    # A digest of the answer, by which a hand mark is known to be about the same text.
    answer: str = ""


class SubmissionResult(Struct, omit_defaults=True):
    """All that grading one student's folder for one unit found."""

    student: str
    unit: str
    # Fingerprints of what was handed in, and of everything in the course that decides marks.
    work: str
    course: str
    unreadable: str = ""
    typed_id: str = ""
    timestamp: str = ""
    # By notebook, then by grade id.
    marks: dict[str, dict[str, QuestionResult]] = {}
    unanswered: dict[str, list[str]] = {}
    repairs: list[str] = []
    # Answer cells that the notebook does not have, as when a question was added since.
    absent: list[str] = []
    # Why a person should look.
    problems: list[str] = []
    course_at_fault: bool = False
    # Modules that the work needs and this machine lacks. Installing one regrades the work.
    missing_modules: list[str] = []
    # What is wrong with this machine, such as a full disk. The next `grade` tries again.
    environment_faults: list[str] = []
