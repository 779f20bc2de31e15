from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure
from scipy.optimize import curve_fit

from lessonkit.explorers import Choice, Slider, explorer
from lessonkit.figures import BLUE, GREEN, GREY, ORANGE, RED

# Both tables are invented.
WEEK, HEIGHT = np.arange(3.0, 9.0), np.array([41.0, 52, 60, 71, 78, 87])
SUGAR, RATE = np.array([1.0, 2, 4, 8, 16, 32]), np.array([2.9, 4.9, 8.2, 11.3, 14.7, 16.8])

Change = Callable[[np.ndarray], np.ndarray]
# What is done to x, what is done to y, what undoes that, and the degree fitted.
FAMILIES: dict[str, tuple[Change, Change, Change, int]] = {
    "exponential": (np.asarray, np.log, np.exp, 1),
    "power": (np.log, np.log, np.exp, 1),
    "saturation": (np.reciprocal, np.reciprocal, np.reciprocal, 1),
    "parabola": (np.asarray, np.asarray, np.asarray, 2),
}


def _heights(family: str, x: np.ndarray, y: np.ndarray, at: np.ndarray) -> np.ndarray:
    across, up, undo, degree = FAMILIES[family]
    return undo(np.polyval(np.polyfit(across(x), up(y), degree), across(at)))


@explorer(
    family=Choice("family", list(FAMILIES), "exponential"),
    week=Slider("predict up to week", 8, 30, 1, 8),
)
def four_families(figure: Figure, family: str, week: int) -> str:
    plot = figure.subplots()
    at = np.linspace(2, week, 80)
    for name, style in zip(FAMILIES, ["solid", "dashed", "dashdot", "dotted"]):
        colour, width = (ORANGE, 3) if name == family else (GREY, 1)
        heights = _heights(name, WEEK, HEIGHT, at)
        plot.plot(at, heights, color=colour, linewidth=width, linestyle=style, label=name)
    plot.scatter(WEEK, HEIGHT, color=BLUE, zorder=3)
    plot.set(xlabel="week", ylabel="height (cm)", ylim=(0, 13 * week), title="A sunflower")
    plot.legend(loc="lower right" if week < 14 else "upper left", frameon=False)
    miss = np.abs(_heights(family, WEEK, HEIGHT, WEEK) - HEIGHT).max()
    forecast = _heights(family, WEEK, HEIGHT, at)[-1]
    return (
        f"The largest training error of the {family} model is {miss:.1f} cm. "
        f"For week {week} it predicts {forecast:.0f} cm."
    )


@explorer(
    reading=Choice("measurement to change", ["smallest", "largest"], "smallest"),
    slip=Slider("change it by", -1, 1, 0.1, 0.0),
)
def one_bad_reading(figure: Figure, reading: str, slip: float) -> str:
    row = 0 if reading == "smallest" else -1
    rate = RATE.copy()
    rate[row] += slip
    line = np.polyfit(1 / SUGAR, 1 / rate, 1)
    (a, b), _ = curve_fit(lambda x, a, b: a * x / (b + x), SUGAR, rate, p0=[20, 6])
    real, flipped = figure.subplots(1, 2)
    at = np.geomspace(0.9, 40, 60)
    for heights, colour, style, label in [
        (_heights("saturation", SUGAR, rate, at), ORANGE, "solid", "linearised"),
        (a * at / (b + at), GREEN, "dashed", "direct"),
    ]:
        real.plot(at, heights, color=colour, linestyle=style, label=label)
        flipped.plot(1 / at, 1 / heights, color=colour, linestyle=style)
    for plot, x, y in [(real, SUGAR, rate), (flipped, 1 / SUGAR, 1 / rate)]:
        plot.scatter(x, y, color=BLUE, zorder=3)
        plot.scatter(x[row], y[row], s=170, facecolors="none", edgecolors=RED, zorder=3)
    real.set(xlabel="sugar", ylabel="growth rate", ylim=(0, 30), title="The measurements")
    flipped.set(xlabel="1 / sugar", ylabel="1 / rate", ylim=(0, 0.6), title="Their reciprocals")
    real.legend(loc="upper left", frameon=False)
    return (
        f"The {reading} measurement is {rate[row]:.1f}. The linearised fit has its ceiling at "
        f"{1 / line[1]:.1f}, and the direct fit has it at {a:.1f}."
    )


@explorer(
    water=Slider("water", 0, 10, 1, 0),
    product=Slider("coefficient of the product", -1, 1, 0.1, 0.5),
)
def tilt_with_water(figure: Figure, water: int, product: float) -> str:
    fertiliser = np.array([0, 10])
    plot = figure.subplots()
    for level, colour, style, label in [
        (0, GREY, "dashed", "with no water"),
        (water, ORANGE, "solid", f"with water = {water}"),
    ]:
        crop = 30 + 1.5 * fertiliser + 8 * level + product * fertiliser * level
        plot.plot(fertiliser, crop, color=colour, linestyle=style, label=label)
    plot.set(xlabel="fertiliser", ylabel="yield", ylim=(0, 230))
    interaction = f"{'−' if product < 0 else '+'} {abs(product):.1f} fertiliser × water"
    plot.set_title(f"yield = 30 + 1.5 fertiliser + 8 water {interaction}")
    plot.legend(loc="upper left", frameon=False)
    effect = (crop[1] - crop[0]) / 10
    return f"When water is {water}, one more unit of fertiliser changes the yield by {effect:.1f}."
