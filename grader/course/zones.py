"""What an abbreviation such as IST means. Several zones may use one, each with its own offset."""

from datetime import UTC, datetime, timezone
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

# Midwinter and midsummer of some years, to see both of a zone's abbreviations.
SEASONS = [datetime(year, month, 15) for year in (2025, 2035) for month in (1, 7)]


@cache
def abbreviations(zone: ZoneInfo) -> set[str]:
    return {(zone.tzname(day) or "").upper() for day in SEASONS}


def with_abbreviation(clock: datetime, name: str, own: ZoneInfo) -> datetime | None:
    """The instant that a clock time means, or None if the name leaves that open.

    An abbreviation of the zone `own` means that zone, in either season.
    """
    name = name.upper()
    if name in abbreviations(own):
        # Only the abbreviation tells the two readings of a repeated hour apart.
        readings = [clock.replace(tzinfo=own, fold=fold) for fold in (0, 1)]
        return max(readings, key=lambda each: (each.tzname() or "").upper() == name)
    if name in ("UTC", "GMT", "Z"):
        return clock.replace(tzinfo=UTC)
    offsets = {zone.utcoffset(clock) for zone in _zones_using(name)}
    offset = offsets.pop() if len(offsets) == 1 else None
    return None if offset is None else clock.replace(tzinfo=timezone(offset))


@cache
def _zones_using(name: str) -> list[ZoneInfo]:
    return [zone for zone in map(ZoneInfo, available_timezones()) if name in abbreviations(zone)]
