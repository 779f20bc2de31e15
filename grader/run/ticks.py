"""Drawing an axis with one tick that moves along it.

Matplotlib makes five objects for each tick and measures its label three times, which takes most of
a small plot's drawing time. The picture is the same.
"""

from typing import Any

from matplotlib.axis import Axis, Tick, XAxis, YAxis

# Room for floating-point error at the ends of an axis, as a share of its length.
SLACK = 1e-10
_draw_every_tick = Axis.draw


def install() -> None:
    Axis.draw = _draw  # type: ignore[assignment, method-assign]


def _draw(axis: Any, renderer: Any) -> None:
    # Once an axis has several ticks, the student may have styled each in its own way.
    made = [vars(axis).get(kind, ()) for kind in ("majorTicks", "minorTicks")]
    if type(axis) not in (XAxis, YAxis) or max(map(len, made)) > 1 or not axis.get_visible():
        return _draw_every_tick(axis, renderer)
    longest = []
    for ticker, places, get_ticks in (
        (axis.major, axis.get_majorticklocs(), axis.get_major_ticks),
        (axis.minor, axis.get_minorticklocs(), axis.get_minor_ticks),
    ):
        if labelled := _in_view(axis, places, ticker.formatter.format_ticks(places)):
            (tick,) = get_ticks(1)
            *others, last = sorted(labelled, key=lambda pair: len(pair[1]))
            for each in others:
                _move(tick, *each).draw(renderer)
            longest.append(_move(tick, *last))
    # Matplotlib draws the longest label, and keeps the axis's own label clear of it.
    axis._update_ticks = lambda: longest
    try:
        _draw_every_tick(axis, renderer)
    finally:
        del axis._update_ticks


def _in_view(axis: Axis, places: Any, labels: list[str]) -> list[tuple[float, str]]:
    if not len(places):
        return []
    *scaled, start, end = axis.get_transform().transform([*places, *axis.get_view_interval()])
    slack = SLACK * abs(end - start)
    low, high = min(start, end) - slack, max(start, end) + slack
    return [(place, label) for place, label, at in zip(places, labels, scaled) if low <= at <= high]


def _move(tick: Tick, place: float, label: str) -> Tick:
    tick.update_position(place)
    tick.label1.set_text(label)
    tick.label2.set_text(label)
    return tick
