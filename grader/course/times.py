"""Reading a date as a person or an LMS spells it."""

import re
from datetime import datetime
from functools import cache

from dateparser.date import DateDataParser
from dateutil import tz

from grader.course.deadlines import Deadlines
from grader.errors import WorkbookError

MAX_DATE_LENGTH = 80
YEARS = range(2000, 2200)
ADVICE = "write it like 2027-03-01 17:00"


def read_time(text: str) -> datetime:
    """A date with no time of day means the end of that day."""
    day_first, month_first = (
        _parser(order).get_date_data(text if len(text) <= MAX_DATE_LENGTH else "")
        for order in ("DMY", "MDY")
    )
    found = {each.date_obj for each in (day_first, month_first) if each.date_obj}
    if iso := re.match(r"\s*(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text):
        # The year comes first only when the month comes second.
        date = tuple(map(int, iso.groups()))
        found = {each for each in found if (each.year, each.month, each.day) == date}
    if len(found) > 1:
        first, second = (f"{each.day} {each:%B}" for each in sorted(found))
        raise WorkbookError(f"“{text}” could be {first} or {second}; {ADVICE}.")
    if not found or (time := found.pop()).year not in YEARS:
        raise WorkbookError(f"“{text[:MAX_DATE_LENGTH]}” is not a full date; {ADVICE}.")
    has_clock = "time" in (day_first.period, month_first.period)
    return time if has_clock else time.replace(hour=23, minute=59, second=59)


def typed_time(text: str, policy: Deadlines) -> datetime:
    """What an instructor typed, in UTC. An hour that the clocks skip or repeat is refused."""
    time = read_time(text)
    if not time.tzinfo and (
        not tz.datetime_exists(time, policy.zone) or tz.datetime_ambiguous(time, policy.zone)
    ):
        raise WorkbookError(
            f"The clocks change in {policy.time_zone} at “{text}”; choose another hour, "
            "or add an offset such as +01:00."
        )
    return policy.utc(time)


@cache
def _parser(order: str) -> DateDataParser:
    return DateDataParser(
        settings={
            "DATE_ORDER": order,
            "STRICT_PARSING": True,
            "PARSERS": ["absolute-time"],
            "RETURN_TIME_AS_PERIOD": True,
        }
    )
