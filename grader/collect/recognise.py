"""Which unit a student's notebooks belong to. It reads masters as text, and runs no code."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from grader.collect.attempt import Files
from grader.course.course import Course
from grader.repair.choosing import MIN_RESEMBLANCE
from grader.repair.reading import SubmittedCell, Unreadable, cells_of

Features = set[tuple[str, str]]
TYPED_ID = re.compile(r"""^student_id *= *r?(?:["']([^"'\n]+)["']|(\d+))""", re.M)


class Recogniser:
    def __init__(self, course: Course) -> None:
        self._course = course

    def units_in(self, files: Files) -> set[str]:
        """For each notebook that can be read, the units that it is most like; "" for none."""
        found: set[str] = set()
        for cells in _notebooks(files):
            theirs = set().union(*map(_features, cells))
            # Units can share all their grade ids, so the one that shares most is taken.
            shares = [
                (sum(len(cell & theirs) for cell in master), unit)
                for unit, master in self._masters
                if sum(bool(cell & theirs) for cell in master)
                >= MIN_RESEMBLANCE * min(len(master), max(len(cells), len(master) / 2))
            ]
            found |= {unit for share, unit in shares if share == max(shares)[0]} or {""}
        return found

    @property
    def _masters(self) -> list[tuple[str, list[Features]]]:
        if Recogniser not in self._course.cache:
            self._course.cache[Recogniser] = self._read_masters()
        return self._course.cache[Recogniser]

    def _read_masters(self) -> list[tuple[str, list[Features]]]:
        return [
            (unit, list(map(_features, cells)))
            for unit in self._course.units()
            for cells in _notebooks(
                {path.name: path.read_bytes() for path in self._course.master_files(unit)}
            )
        ]


def typed_ids(files: Files) -> list[str]:
    """The student ids that the notebooks' cells hold."""
    sources = (cell.source for cells in _notebooks(files) for cell in cells)
    return sorted({"".join(each).strip() for text in sources for each in TYPED_ID.findall(text)})


def is_notebook_name(name: str) -> bool:
    return ".ipynb" in name.lower()


def _notebooks(files: Files) -> Iterator[list[SubmittedCell]]:
    for name, content in files.items():
        # Some browsers save a notebook as .json.
        if is_notebook_name(name) or name.lower().endswith(".json"):
            with suppress(ValueError, RecursionError, Unreadable):
                yield cells_of(json.loads(content))


def _features(cell: SubmittedCell) -> Features:
    found = {("id", cell.id), ("grade id", cell.grade_id), ("text", " ".join(cell.source.split()))}
    return {each for each in found if each[1]}
