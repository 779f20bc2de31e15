"""Which of a group's submissions counts. Nothing is copied or moved, so groups can change."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from grader.course.files import digest

if TYPE_CHECKING:
    from grader.gradebook.standing import Standing


@dataclass
class SharedWork:
    counting: "Standing"
    handed_in: datetime | None
    # Why a person should check the choice, and a digest under which their word is kept.
    doubts: list[str]
    choice: str


def shared_work(marked: list["Standing"]) -> SharedWork:
    """Of the members' marked submissions, the latest. Copies of it are one submission."""
    is_timed = all(each.handed_in for each in marked)

    def lateness(each: "Standing") -> tuple[datetime, int]:
        time = each.handed_in if is_timed else None
        return time or datetime.min, each.receipt.order if each.receipt else 0

    latest = _answers(max(marked, key=lateness))
    copies = [each for each in marked if _answers(each) == latest]
    # A marker may have opened any copy.
    counting = min(copies, key=lambda each: (-len(_hand_marked(each)), lateness(each)))
    doubts = [
        f"{each.student} handed in other work for the group, and {counting.student}'s counts"
        for each in marked
        if _answers(each) != latest
    ]
    doubts += [
        f"{each.student}'s copy of the group's work has another hand mark for {key[1]}, "
        f"and {counting.student}'s counts"
        for each in copies
        for key in _hand_marked(each)
        if counting.scores.get(key) not in (None, each.scores[key])
    ]
    handed_in = min((each.handed_in for each in copies if each.handed_in), default=None)
    works = [each.result.work for each in marked if each.result]
    return SharedWork(counting, handed_in, doubts, digest(works, doubts))


def _answers(standing: "Standing") -> object:
    """Saving a notebook again changes its file, but not this."""
    assert standing.result
    return standing.result.text or standing.result.work, standing.result.automatic


def _hand_marked(standing: "Standing") -> list[tuple[str, str]]:
    return [key for key in standing.hand_marks if standing.scores.get(key) is not None]
