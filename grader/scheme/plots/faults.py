"""Where a drawing first departs from what was asked. Each text follows the name of what it shows.

`pieces` are the series on the plot that are not something else that the question asks for.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.scheme.plots.drawn import Drawn, covered, near, slack
from lessonkit.diagnosis import shown
from lessonkit.relations import MAX_BY_HAND
from lessonkit.slips import Slip, find_slip

SlipFinder = Callable[[np.ndarray, np.ndarray], Slip | None]
ABSENT = Slip("", "not on the plot.")


def in_points(
    pieces: list[Drawn], expected: np.ndarray, slip_in: SlipFinder, as_curve: bool
) -> tuple[Slip, str]:
    """The fault in a drawing of the points (xs, ys), and the drawing that was looked at."""
    xs, ys = expected = expected[:, np.lexsort(expected[::-1])]
    drawn = [piece.vertices for piece in pieces if piece.vertices]
    singles = [each[0] for each in drawn if len(each) == 1]
    if not (drawn := [each for each in (*drawn, singles) if len(each) > 1]):
        return ABSENT, "nothing that could be it"
    best = max(drawn, key=lambda each: (len(each) == len(xs), covered(each, expected).sum()))
    x, y = np.array(sorted(best)).T
    marked = f"{len(x)} points, x = {shown(x, 3, 60)}, y = {shown(y, 3, 60)}"
    on = covered(best, expected)
    if covered(best, expected[::-1]).all():
        return Slip("axes exchanged", "the right points, with the two axes exchanged."), marked
    if on.all():
        text = "the right points, but joined by a line or lost among others. Give each a marker."
        return Slip("", text), marked
    if len(x) == len(xs) and near(np.sort(y), np.sort(ys)) and not near(x, xs):
        text = f"the heights are right, but along the bottom you have `{shown(x, 3, 60)}`."
        if np.array_equal(x, np.arange(len(x))):
            text += " Those are positions in a list. Give the x values too, as the first argument."
        return Slip("wrong values along the bottom", text), marked
    # A curve with upright pieces has no one height at each x.
    if as_curve and not near(x, xs) and len(set(xs)) == len(xs):
        inside = (x[0] - slack(xs) <= xs) & (xs <= x[-1] + slack(xs))
        y = np.interp(xs, x, y)
        if not inside.all():
            fits = inside.sum() > 1 and (np.abs(y - ys)[inside] <= slack(ys)).all()
            runs = f"it runs from {x[0]:.4g} to {x[-1]:.4g} along the bottom"
            wanted = f"should run from {xs[0]:.4g} to {xs[-1]:.4g}"
            return Slip("", f"{'right so far, but ' * bool(fits)}{runs}, and {wanted}."), marked
        x, on = xs, np.abs(y - ys) <= slack(ys)
    if not near(x, xs):
        found = f"{on.sum()} of its {len(xs)} points are there"
        if not on.any():
            found += f". Along the bottom yours run from {x[0]:.4g} to {x[-1]:.4g}"
        return Slip("", f"{found}. The first one missing is at x = {xs[~on][0]:.4g}."), marked
    # In the order drawn too, which is how a list of other values would be plotted.
    for heights in (y, y[np.lexsort((-y, x))], np.array(best)[:, 1]):
        is_sorted = heights is y or len(set(x)) < len(x)
        if (slip := slip_in(heights, ys)) and (is_sorted or slip.name != "order"):
            text = f"right along the bottom, but the list of heights {slip.text}"
            return Slip(slip.name, text), marked
    first = int(np.argmin(on))
    side = "high" if y[first] > ys[first] else "low"
    text = f"right along the bottom, but {(~on).sum()} of its {len(xs)} heights are wrong."
    height = round(y[first], 9) + 0
    where = f"The first is at x = {xs[first]:.4g}, where your {height:.4g} is too {side}."
    return Slip("", f"{text} {where}"), marked


def in_line(pieces: list[Drawn], expected: np.ndarray) -> tuple[Slip, str]:
    lines = [np.array(line).T for piece in pieces for line in piece.lines if len(line) > 1]
    lines = [line for line in lines if np.isfinite(line).all() and np.abs(line).max() < 1e100]
    if not lines:
        return ABSENT, "no line that could be it"
    x, y = min(lines, key=lambda line: np.abs(line[1] - expected[0] - expected[1] * line[0]).mean())
    if not np.ptp(x):
        return Slip("", "your line is vertical."), f"a vertical line at x = {x[0]:.4g}"
    slope = (y[x.argmax()] - y[x.argmin()]) / np.ptp(x)
    intercept = y[0] - slope * x[0]
    if not near(y, intercept + slope * x):
        text = "what you drew is not straight. Its heights do not come from one equation."
        return Slip("", text), f"a bent line through {len(x)} points"
    marked = f"a line with intercept {intercept:.4g} and slope {slope:.4g}"
    heights = expected[0] + expected[1] * x
    said = []
    for name, got, right, reach in zip(
        ("intercept", "slope"), (intercept, slope), expected, (1, np.ptp(x))
    ):
        if abs(got - right) * reach <= slack(heights) / 2:
            said.append(f"Its {name} is right.")
        else:
            slip = slip_in_drawing(np.array(got), np.array(right))
            side = f"is too {'high' if got > right else 'low'}."
            said.append(f"Its {name} {slip.text if slip else side}")
    if (
        len(x) <= MAX_BY_HAND
        and np.array_equal(x, np.arange(len(x)))
        and "right." not in "".join(said)
    ):
        said.append(f"Its x values are `{shown(x)}`, as when `plt.plot` is given only heights.")
    return Slip("", f"you drew {marked}. {' '.join(said)}"), marked


def in_bars(pieces: list[Drawn], expected: np.ndarray, slip_in: SlipFinder) -> tuple[Slip, str]:
    bars = np.array([length for piece in pieces for length in piece.bars])
    if not bars.size:
        return Slip("", "there are no bars on the plot. Use `plt.bar`."), "no bars"
    marked = f"bars of lengths {shown(bars, 3, 120)}"
    if len(bars) != len(expected):
        return Slip("", f"you drew {len(bars)} bars, and there should be {len(expected)}."), marked
    if slip := slip_in(bars, expected):
        return Slip(slip.name, f"the list of their lengths {slip.text}"), marked
    wrong = (np.abs(bars[:, None] - expected) > slack(expected)).all(axis=1)
    if not wrong.any():
        return Slip("", "one length is drawn twice, and another is missing."), marked
    first = int(wrong.argmax())
    text = f"{wrong.sum()} of the {len(bars)} lengths are wrong."
    return Slip("", f"{text} The first is bar {first + 1}, at {bars[first]:.4g}."), marked


def slip_in_drawing(values: np.ndarray, expected: np.ndarray, **context: Any) -> Slip | None:
    """To three figures, which is all that a plot shows."""
    size = np.abs(expected).max()
    places = int(np.clip(2 - np.floor(np.log10(size)), 0, 8)) if size else 2
    slip = find_slip(values.tolist(), expected.tolist(), places, **context)
    return slip if slip and slip.name not in ("one wrong digit", "transposed digits") else None
