"""Who is falling behind, across units."""

import statistics
from dataclasses import dataclass
from typing import Literal

LOW_SHARE = 0.5
RECENT_UNITS = 3
SHARP_FALL = 0.3

# A share of the marks; work that is overdue; or None where it is too early to say.
Attainment = float | Literal["missing"] | None


@dataclass
class Concern:
    student: str
    record: list[Attainment]
    reason: str


def falling_behind(records: dict[str, list[Attainment]]) -> list[Concern]:
    """The weakest first. Each record is in the order of the units."""
    concerns = [Concern(student, record, _reason(record)) for student, record in records.items()]
    return sorted(
        (concern for concern in concerns if concern.reason),
        key=lambda concern: (statistics.fmean(_shares(concern.record)), concern.student),
    )


def is_low(attainment: Attainment) -> bool:
    return any(share < LOW_SHARE for share in _shares([attainment]))


def _shares(record: list[Attainment]) -> list[float]:
    return [0 if each == "missing" else each for each in record if each is not None]


def _reason(record: list[Attainment]) -> str:
    shares = _shares(record)
    recent = shares[-RECENT_UNITS:]
    low = sum(map(is_low, recent))
    if low and len(record) == 1:
        return "Missing" if record == ["missing"] else "Under half marks"
    if low >= 2:
        return f"Missing or under half in {low} of the last {len(recent)}"
    if low and len(shares) > 1 and statistics.fmean(shares[:-1]) - shares[-1] >= SHARP_FALL:
        return "A sharp fall in the latest unit"
    return ""
