"""What a grading run found, with one line for each cause that students share."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from grader.results import SubmissionResult
from grader.wording import some_of

if TYPE_CHECKING:
    from grader.gradebook.writer import Change

# The packages whose names differ from what students import.
PACKAGES = {
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "skimage": "scikit-image",
    "yaml": "pyyaml",
}


class GradingSummary:
    def __init__(self, unit: str, unchanged: int) -> None:
        self._unit, self._graded, self._unchanged = unit, 0, unchanged
        self._remarks: list[str] = []
        self._held: list[str] = []
        self._flagged: dict[str, list[str]] = defaultdict(list)
        self._lacking: dict[str, list[str]] = defaultdict(list)

    def add(self, result: SubmissionResult, change: "Change") -> None:
        self._graded += 1
        student = result.student
        if change.held:
            self.hold(student, change.marks)
            return
        if result.unreadable:
            self._remarks.append(f"{student} is unreadable: {result.unreadable}.")
        for problem in result.problems if change.flagged else ():
            self._flagged[problem].append(student)
        # Colab's own package cannot be installed anywhere else.
        for module in set(result.missing_modules) - {"google"} if change.flagged else ():
            self._lacking[module].append(student)
        if change.marks:
            self._remarks.append(f"{student}'s automatic marks changed {change.marks}.")
        for question in change.reopened:
            self._flagged[f"{question} goes back to the marker"].append(student)

    def hold(self, student: str, proposal: str) -> None:
        self._held.append(f"{student}'s mark would change {proposal}.")

    def lines(self) -> Iterator[str]:
        yield f"{self._unit}: {self._graded} graded, {self._unchanged} unchanged."
        for module, students in self._lacking.items():
            yield (
                f"  The work of {some_of(students)} uses {module}, which is not installed here. If "
                f"you trust the package {PACKAGES.get(module, module)}, install it and grade again."
            )
        for problem, students in self._flagged.items():
            yield f"  {some_of(students)} need{'s' * (len(students) == 1)} a person: {problem}."
        yield from (f"  {remark}" for remark in self._remarks)
        if self._held:
            yield "  This version marks some returned work differently. Nothing has changed yet:"
            yield from (f"    {line}" for line in self._held)
            yield f"  To make these changes, run `workbook grade {self._unit} --apply`."
