"""The course's clock and its late policy."""

import math
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from traitlets import Float, Int, Unicode
from traitlets.config import Configurable

from grader.course.course import Course
from grader.course.layout import CONFIG_FILE
from grader.errors import WorkbookError

MAX_LATENESS = timedelta(days=9_999)


class Deadlines(Configurable):
    """Set these in nbgrader_config.py, as `c.Deadlines.<name>`."""

    time_zone = Unicode("UTC", help="The zone of due dates and of an LMS's times.").tag(config=True)
    grace_minutes = Float(0, min=0, max=10**6, help="Lateness that is free.").tag(config=True)
    percent_per_day = Float(
        0, min=0, max=100, help="The share of a unit's full marks lost for each day begun."
    ).tag(config=True)
    slip_days = Int(0, min=0, max=1_000, help="Free late days for the term.").tag(config=True)

    @classmethod
    def of(cls, course: Course) -> "Deadlines":
        policy = course.settings(cls)
        try:
            ZoneInfo(policy.time_zone)
        except (KeyError, ValueError, OSError) as error:
            raise WorkbookError(
                f"“{policy.time_zone}” is not a time zone. Set c.Deadlines.time_zone in "
                f"{CONFIG_FILE} to a name such as Europe/London."
            ) from error
        return policy

    @property
    def budget(self) -> int:
        """Slip days mean nothing where late work is free."""
        return self.slip_days if self.percent_per_day else 0

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def local(self, utc: datetime) -> datetime:
        return utc.replace(tzinfo=UTC).astimezone(self.zone)

    def utc(self, time: datetime) -> datetime:
        """A time with no zone is read on the course's clock."""
        return time.replace(tzinfo=time.tzinfo or self.zone).astimezone(UTC).replace(tzinfo=None)

    def show(self, utc: datetime) -> str:
        """A form that can be typed back, and then means the same second."""
        time = self.local(utc)
        zone = f"{time:%Z}" if f"{time:%Z}".isalpha() else f"{time:%z}"
        return f"{time:%a %Y-%m-%d %H:%M}{f':{time:%S}' if time.second else ''} {zone}"

    def days_after(self, utc: datetime, days: float) -> datetime:
        """The same time on the course's clock, also across a daylight-saving change."""
        return self.utc(self.local(utc) + timedelta(days=days))

    def days_late(self, handed_in: datetime | None, deadline: datetime | None) -> int:
        """Days begun on the course's clock, so that one may last 23 or 25 hours."""
        grace = timedelta(minutes=self.grace_minutes)
        if not handed_in or not deadline or handed_in.replace(microsecond=0) <= deadline + grace:
            return 0
        # The limit keeps an absurd time in one student's folder from overflowing the calendar.
        handed_in = min(handed_in.replace(microsecond=0) - grace, deadline + MAX_LATENESS)
        # Python subtracts two times of one zone by their clock faces.
        return max(1, math.ceil((self.local(handed_in) - self.local(deadline)) / timedelta(days=1)))

    def penalty(self, days_late: int, full_marks: float) -> float:
        """A share of the marks on offer, so that no later hand mark can put it out of date."""
        return round(full_marks * min(100, days_late * self.percent_per_day) / 100, 6)


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
