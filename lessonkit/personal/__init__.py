"""Each student's own numbers, drawn from their id.

Marks depend on these numbers, so what an id gives must never change once a unit is released.
"""

import hashlib
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import TypeVar

from lessonkit.content import find_content

Item = TypeVar("Item")
ID_NAME = "student_id"
# A course that has this file gives an id other numbers than the same course did in another term.
TERM_FILE = "term.txt"


class Numbers(SimpleNamespace):
    """One student's numbers for one unit, such as `my.prices`."""


def normal_id(student_id: object) -> str:
    """The id without the differences of spacing, case and Unicode form that typing brings."""
    if student_id is None or student_id is ...:
        return ""
    return unicodedata.normalize("NFKC", str(student_id)).strip().casefold()


class Dice:
    """Random draws built on SHA-256 alone, so every platform and library version agrees."""

    def __init__(self, seed: str) -> None:
        self._state = seed.encode(errors="replace")

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        self._state = hashlib.sha256(self._state).digest()
        return low + int.from_bytes(self._state[:8], "big") % (high - low + 1)

    def integers(self, low: int, high: int, count: int) -> list[int]:
        return [self.integer(low, high) for _ in range(count)]

    def sample(self, items: Iterable[Item], count: int) -> list[Item]:
        """`count` of the items in random order, none taken twice."""
        pool = list(items)
        return [pool.pop(self.integer(0, len(pool) - 1)) for _ in range(count)]

    def choice(self, items: Iterable[Item]) -> Item:
        return self.sample(items, 1)[0]


@dataclass(frozen=True)
class Personal:
    """Call it with a student id to get that student's numbers."""

    unit: str
    draw: Callable[[Dice], Numbers]

    def __call__(self, student_id: object) -> Numbers:
        path = Path(__path__[0], TERM_FILE)
        term = f"{path.read_text(encoding='utf-8').strip()}/" if path.exists() else ""
        return self.draw(Dice(f"{term}{self.unit}/{normal_id(student_id)}"))


def personal(unit: str) -> Callable[[Callable[[Dice], Numbers]], Personal]:
    return lambda draw: Personal(unit, draw)


find_content()
