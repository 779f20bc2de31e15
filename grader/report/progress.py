"""Who is falling behind, across units."""

import statistics
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

LOW_SHARE = 0.5
RECENT_UNITS = 3
SHARP_FALL = 0.3
LOWEST_PART, CLEARLY_BELOW = 0.1, 0.05
MIN_TIMES_LATE = 2

# A share of the marks; work that is overdue; or None where it is too early to say.
Attainment = float | Literal["missing"] | None


@dataclass
class Concern:
    student: str
    record: list[Attainment]
    reason: str


def falling_behind(
    records: dict[str, list[Attainment]], times_late: Mapping[str, int] = {}
) -> list[Concern]:
    """The weakest first. Each record is in the order of the units."""
    means = {s: mean for s, record in records.items() if (mean := mean_share(record)) is not None}
    ranked = sorted(means, key=lambda student: (means[student], student))
    middle = statistics.median(means.values()) if means else 0
    concerns = []
    for place, student in enumerate(ranked, start=1):
        record, late = records[student], times_late.get(student, 0)
        handed_in = sum(isinstance(each, float | int) for each in record)
        is_last = place <= len(ranked) * LOWEST_PART and means[student] <= middle - CLEARLY_BELOW
        reasons = [
            _reason(record),
            "In the lowest tenth of the class" * is_last,
            f"Late in {late} of {handed_in}" * (late >= max(MIN_TIMES_LATE, handed_in / 2)),
        ]
        if any(reasons):
            concerns.append(Concern(student, record, ". ".join(filter(None, reasons))))
    return concerns


def mean_share(record: list[Attainment]) -> float | None:
    return statistics.fmean(shares) if (shares := _shares(record)) else None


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
