"""Reading a date as a person or an LMS spells it."""

import calendar
import re
from datetime import datetime
from functools import cache

from dateparser.date import DateDataParser
from dateutil import tz

from grader.course.deadlines import Deadlines
from grader.course.zones import abbreviations, with_abbreviation
from grader.errors import WorkbookError

MAX_DATE_LENGTH = 80
YEARS = range(2000, 2200)
ADVICE = "write it like 2027-03-01 17:00"
NUMERIC_DATE = re.compile(r"(?<![\d:])(\d{4}|\d\d?)([-/. ]) ?(\d\d?)\2 ?\d+(?![\d:])")
WITH_ZONE = re.compile(
    r"(.*?)[\s(]*(?:(?<![A-Za-z])(?P<name>[A-Za-z]{3,5})"
    r"|(?<=:\d\d) ?(?P<offset>[+-][01]\d:?[0-5]\d))\)?"
)
WEEKDAY = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)(?:[a-z]*day)?\b", re.I)
PARSER = DateDataParser(
    settings={
        "DATE_ORDER": "MDY",
        "STRICT_PARSING": True,
        "PARSERS": ["absolute-time"],
        "RETURN_TIME_AS_PERIOD": True,
    }
)


@cache
def read_time(text: str) -> datetime:
    """A date with no time of day means the end of that day."""
    _refuse_unclear(text)
    found = PARSER.get_date_data(text)
    if not found.date_obj or found.date_obj.year not in YEARS:
        raise WorkbookError(f"“{text}” is not a full date; {ADVICE}.")
    weekday = WEEKDAY.match(text)
    if weekday and weekday[1].title() != f"{found.date_obj:%a}":
        raise WorkbookError(f"“{text}” is a {found.date_obj:%A}; fix the day or the date.")
    if found.period == "time":
        return found.date_obj
    return found.date_obj.replace(hour=23, minute=59, second=59)


def _refuse_unclear(text: str) -> None:
    """What has no one meaning, where any parser would have to guess."""
    numbers = NUMERIC_DATE.search(text[:MAX_DATE_LENGTH])
    first, second = (int(numbers[1]), int(numbers[3])) if numbers else (0, 0)
    if len(text) > MAX_DATE_LENGTH or (first in YEARS and second > 12):
        raise WorkbookError(f"“{text[:MAX_DATE_LENGTH]}” is not a full date; {ADVICE}.")
    if 0 < (low := min(first, second)) < (high := max(first, second)) <= 12:
        readings = f"{high} {calendar.month_name[low]} or {low} {calendar.month_name[high]}"
        raise WorkbookError(f"“{text}” could be {readings}; {ADVICE}.")
    if "midnight" in text.lower():
        raise WorkbookError(f"“{text}” could be the start or the end of that day; write 23:59.")


def typed_time(text: str, policy: Deadlines) -> datetime:
    """What an instructor typed, in UTC. An hour that the clocks skip or repeat is refused."""
    words = WITH_ZONE.fullmatch(text) if len(text) <= MAX_DATE_LENGTH else None
    if words and words["offset"]:
        zone = datetime.strptime(words["offset"], "%z").tzinfo
        return policy.utc(read_time(words[1]).replace(tzinfo=zone))
    if words and words["name"].upper() in abbreviations(policy.zone):
        time, name = read_time(words[1]), words["name"]
    else:
        time = read_time(text)
        name = time.tzname() or ""
    if name.isalpha():
        if not (placed := with_abbreviation(time.replace(tzinfo=None), name, policy.zone)):
            raise WorkbookError(
                f"{name} does not name one time zone on that date. Leave it out to mean "
                f"{policy.time_zone}, or give an offset such as +05:30."
            )
        time = placed
    if not time.tzinfo and (
        not tz.datetime_exists(time, policy.zone) or tz.datetime_ambiguous(time, policy.zone)
    ):
        raise WorkbookError(
            f"The clocks change in {policy.time_zone} at “{text}”; choose another hour, "
            "or add an offset such as +01:00."
        )
    return policy.utc(time)
