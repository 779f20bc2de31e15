"""Multiple choice, with a reason for every option."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from grader.results import Verdict
from grader.scheme.part import Part
from grader.scheme.sheet import Sheet
from lessonkit import diagnosis
from lessonkit.compare import word


@dataclass(eq=False)
class Choice(Part):
    """One letter or word, chosen from a list.

    Parameters
    ----------
    name : str
        The name that the student sets.
    right : str
        The right option. Case, spaces and brackets do not matter.
    why : dict
        Every option, with the reason that a student who chose it is told.
    points : float, default 1
        The marks for this part.
    see : str, optional
        The heading of the lesson to read if marks are lost.
    mistakes : list, optional
        Not tried on a choice: `why` takes their place.

    Examples
    --------
    >>> scheme.choice("kind", right="a", why={"a": "It is a quantity.", "b": "It is no label."})
    """

    _: KW_ONLY
    right: str
    why: dict[str, str]
    may_reuse = False

    def __post_init__(self) -> None:
        self.right = word(self.right)
        # Sorted, so that the order in the hand-out says nothing about the key.
        self.why = dict(sorted((word(option), why) for option, why in self.why.items()))
        if self.right not in self.why or len(self.why) < 2:
            raise ValueError(f"{self.name}: `why` must explain the right option and the others")

    def assess(self, sheet: Sheet) -> Verdict:
        (reading,) = sheet.handle.read([self.name])
        if problem := diagnosis.choice_problem(self.subject, reading, list(self.why)):
            return self.malformed(reading, problem)
        picked = diagnosis.chosen(reading)
        marked = f'"{picked}"'
        if picked == self.right:
            return self.verdict(
                "right", f"{self.subject}: right. {self.why[picked]}", marked=marked
            )
        reason = f"{self.subject}: not “{picked}”. {self.why[picked]}"
        return self.verdict(
            "wrong", reason, mistake=f"chose “{picked}” for {self.name}", marked=marked
        )

    def self_check(self, sheet: Sheet, practice: bool) -> dict[str, Any]:
        key = {"right": self.right, "why": self.why} if practice else {}
        return {"kind": "choice", "options": list(self.why), **key}

    def worked(self, sheet: Sheet) -> str:
        return f'`{self.name} = "{self.right}"`. {self.why[self.right]}'
