"""Charging a fault once when it is inside a function that the student uses again."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any

from grader.results import Verdict
from grader.scheme.attempts import Budget
from grader.scheme.sheet import Handle, Sheet
from lessonkit.plain import MAX_ITEMS, pack, unpack
from lessonkit.probe import Reading
from lessonkit.retrying import RETRY

if TYPE_CHECKING:
    from grader.scheme.part import Part

# A round is needed for each call whose arguments depend on the result of the one before.
MAX_ROUNDS = 12
MAX_REFERENCE_LINES = 2_000_000
# The student chooses these arguments, and an integer may be a size or a number of steps.
MAX_INTEGER = 20_000


class NotReused(Exception):
    """The work does not rest on a faulty function, or cannot be run without it."""


def without_earlier_faults(part: "Part", sheet: Sheet, verdict: Verdict) -> Verdict:
    """The better of this verdict and the one that right earlier functions would have earned."""
    handle = _WithRightFunctions(sheet.handle, part.name, sheet.faulty)
    trial = copy(sheet)
    trial.student_id = sheet.student_id
    trial.handle, trial.steps, trial.faulty = handle, dict(sheet.steps), {}
    try:
        again = part.assess(trial)
    except NotReused:
        return verdict
    if again.score <= verdict.score:
        return verdict
    names = " and ".join(f"`{name}`" for name in sorted(handle.used))
    if again.score < again.points:
        again.reason = f"With a right {names}, whose fault is charged once: {again.reason}"
        again.value = verdict.value
        return again
    if step := sheet.steps.get(part.name):
        step.own = step.size
    sheet.faulty.pop(part.name, None)
    reason = f"{part.subject}: worked correctly from your {names}, so it earns its marks."
    return part.verdict("follows", reason, marked=verdict.marked, value=verdict.value)


class _WithRightFunctions:
    def __init__(
        self, handle: Handle, name: str, references: Mapping[str, Callable[..., Any]]
    ) -> None:
        self._handle, self._name = handle, name
        self._references = {key: each for key, each in references.items() if key != name}
        self._tables: dict[str, dict[str, Any]] = {key: {} for key in self._references}
        self._budget = Budget(MAX_REFERENCE_LINES)
        self.used: set[str] = set()

    def read(self, names: Sequence[str]) -> list[Reading]:
        return self._retry([None], None) if names == [self._name] else self._handle.read(names)

    def call(self, name: str, calls: Sequence[Any], watched: int = 0) -> list[Reading]:
        return self._retry(calls, watched)

    def _retry(self, calls: Sequence[Any], watched: int | None) -> list[Reading]:
        for _ in range(MAX_ROUNDS if self._tables else 0):
            request = {"name": self._name, "tables": self._tables, "watched": watched}
            try:
                report, *readings = self._handle.call(RETRY, [request, *calls])
                added = sum(self._extend(*each) for each in report.value.items())
            except Exception as error:  # The report is from the student's process, or that died.
                raise NotReused from error
            if not report.value:
                break
            self.used |= report.value.keys()
            if not added:
                return readings
        raise NotReused

    def _extend(self, name: str, missed: dict[str, Any]) -> int:
        table, size = self._tables[name], len(self._tables[name])
        for key, packed in missed.items():
            if _is_modest(packed):
                result = self._budget.attempt(self._references[name], unpack(packed))
                if result is not ...:
                    table[key] = pack(result)
        return len(table) - size


def _is_modest(packed: Any) -> bool:
    if isinstance(packed, list):
        return all(map(_is_modest, packed))
    if isinstance(packed, dict) and "array" in packed:
        # A type such as <U999999999 would make a small array huge.
        return len(packed["dtype"]) <= 5 and all(n <= MAX_ITEMS for n in packed["shape"])
    if isinstance(packed, dict):
        return "pandas" in packed or _is_modest(packed["items"])
    return not isinstance(packed, int) or abs(packed) <= MAX_INTEGER
