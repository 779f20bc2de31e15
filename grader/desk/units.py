"""What the server knows about each unit. It asks a child process again when a unit changes."""

from collections.abc import Mapping
from pathlib import Path
from threading import Lock

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.files import files_in
from grader.errors import WorkbookError
from grader.notebooks.summary import UnitSummary
from grader.operations.describe import Description, describe
from grader.report.unit import UnitReport


class Descriptions:
    def __init__(self, with_matches: bool) -> None:
        self._with_matches, self._lock = with_matches, Lock()
        self._known: dict[str, tuple[object, Description]] = {}

    def of(self, course: Course, versions: Mapping[str, object]) -> dict[str, Description]:
        def stale() -> list[str]:
            return [u for u in versions if self._known.get(u, (None,))[0] != versions[u]]

        if stale():
            with self._lock:
                # Whoever held the lock may have read them.
                if units := stale():
                    for unit, found in describe(course, units, self._with_matches).items():
                        self._known[unit] = versions[unit], found
        return {unit: self._known[unit][1] for unit in versions}


class Units:
    def __init__(self) -> None:
        self._summaries, self._matches = Descriptions(False), Descriptions(True)
        self._library: object = None

    def descriptions(self, course: Course, units: list[str]) -> dict[str, Description]:
        self._library = _times(course.root / "solutions_lib")
        return self._by_masters(course, units)

    def summary(self, course: Course, unit: str, for_marking: bool = False) -> UnitSummary:
        """Hand marking rests on the masters alone, which are quicker to check."""
        read = self._by_masters if for_marking and self._library else self.descriptions
        found = read(course, [unit])[unit]
        if not found.summary:
            raise WorkbookError(found.fault)
        return found.summary

    def reports(
        self, course: Course, database: Connection, units: list[str], only: str | None = None
    ) -> list[UnitReport]:
        """Without the units whose masters cannot be read."""
        found = self.descriptions(course, units).values()
        return [UnitReport(course, database, each.summary, only) for each in found if each.summary]

    def add_number_matches(self, course: Course, reports: list[UnitReport]) -> None:
        versions = {
            unit.name: [
                (s.result.student, s.result.work, s.result.course) for s in unit.marked if s.result
            ]
            for unit in reports
            if unit.marked
        }
        found = self._matches.of(course, versions)
        for unit in (each for each in reports if each.marked):
            unit.number_matches = found[unit.name].number_matches

    def _by_masters(self, course: Course, units: list[str]) -> dict[str, Description]:
        versions = {unit: (_times(course.source(unit)), self._library) for unit in units}
        return self._summaries.of(course, versions)


def _times(folder: Path) -> list[tuple[str, int]]:
    return [(path.name, path.stat().st_mtime_ns) for path in files_in(folder, follow_links=True)]
