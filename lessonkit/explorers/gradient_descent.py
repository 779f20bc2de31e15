import numpy as np
from matplotlib.figure import Figure

from lessonkit.data.lectures import ENGINES, EXERCISE
from lessonkit.explorers import Choice, Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE
from lessonkit.trails import Bowl

STARTS = {"(0, 0)": (0, 0), "(4, 5)": (4, 5), "(−6, 1)": (-6, 1)}
STEPS = {f"{count:,}": count for count in (0, 1, 10, 100, 300, 1_000_000, 100_000_000)}
SIZES = {
    "cc": ENGINES.cc,
    "litres": ENGINES.cc / 1000,
    "standardised": (ENGINES.cc - ENGINES.cc.mean()) / ENGINES.cc.std(),
}


@explorer(step_size=Slider("learning rate", 0.05, 1.1, 0.05, 0.1))
def one_bowl(figure: Figure, step_size: float) -> str:
    factor = 1 - 2 * step_size
    w = 3 + 4 * factor ** np.arange(7)
    grid = np.linspace(-10, 16, 105)
    reach = max(5, 1.08 * abs(w - 3).max())
    bowl, history = figure.subplots(1, 2)
    bowl.plot(grid, (grid - 3) ** 2, color=GREY)
    bowl.plot(w, (w - 3) ** 2, "o-", color=BLUE)
    bowl.annotate("start", (7, 16), xytext=(8, -10), textcoords="offset points")
    bowl.set(xlabel="w", ylabel="loss", xlim=(3 - reach, 3 + reach), ylim=(-1, reach**2))
    history.plot(w, "o-", color=BLUE)
    history.axhline(3, color=ORANGE, linestyle="dashed", label="the best w")
    history.legend(loc="lower right", frameon=False)
    history.set(xlabel="step", ylabel="w", ylim=(3 - reach, 3 + reach))
    return f"w starts at 7. After 6 steps, it is {w[-1]:.2f}. The minimum is at w = 3."


@explorer(
    step_size=Slider("learning rate", 0.005, 0.13, 0.005, 0.05),
    steps=Slider("steps", 10, 300, 10, 20),
    start=Choice("start (intercept, slope)", list(STARTS), "(0, 0)"),
)
def path_on_contours(figure: Figure, step_size: float, steps: int, start: str) -> str:
    bowl = Bowl(EXERCISE.x, EXERCISE.y)
    path = bowl.after(np.arange(steps + 1), STARTS[start], step_size)
    costs = bowl.cost(path)
    contours, history = figure.subplots(1, 2, width_ratios=[3, 2])
    bowl.draw(contours, (-7, 5), (-2, 7))
    # Points far off the map would only slow the drawing down.
    contours.plot(*path[costs < 1e5].T, ".-", color=BLUE, linewidth=0.8)
    history.plot(np.log10(costs), color=BLUE)
    history.axhline(np.log10(bowl.least), color=ORANGE, linestyle="dashed", label="lowest MSE")
    history.legend(loc="upper right", frameon=False)
    history.set(xlabel="step", ylabel="MSE (logarithmic scale)", ylim=(-1, 4))
    history.set_yticks([-1, 0, 1, 2, 3], ["0.1", "1", "10", "100", "1000"])
    return (
        f"After {steps} steps: intercept {path[-1, 0]:.3g}, slope {path[-1, 1]:.3g}, "
        f"MSE {costs[-1]:.3g}. The star shows the lowest possible MSE, {bowl.least:.3g}."
    )


@explorer(
    units=Choice("engine size in", list(SIZES), "cc"),
    steps=Choice("steps", list(STEPS), "100"),
)
def change_the_units(figure: Figure, units: str, steps: str) -> str:
    x, y = SIZES[units], ENGINES.bhp
    bowl = Bowl(x, y)
    step_size = bowl.step_limit / 2
    line = bowl.after(STEPS[steps], (y.mean(), 0), step_size)
    ends = np.array([x.min(), x.max()])
    plot = figure.subplots()
    plot.plot(ends, line[0] + line[1] * ends, color=BLUE, linewidth=3, label="gradient descent")
    plot.plot(ends, bowl.best[0] + bowl.best[1] * ends, "--", color=ORANGE, label="least squares")
    plot.scatter(x, y, color=GREY)
    plot.set(xlabel=f"engine size ({units})", ylabel="power (bhp)", ylim=(40, 200))
    plot.set_title(
        f"After {steps} step{'' if steps == '1' else 's'}, learning rate {step_size:.2g}"
    )
    plot.legend(loc="upper left", frameon=False)
    return f"The MSE is {bowl.cost(line):.0f}. The lowest possible MSE is {bowl.least:.0f}."
