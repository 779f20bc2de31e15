from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from lessonkit.explorers import Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE, RED


@explorer(intercept=Slider("intercept", -5, 15, 0.1, 8.0), slope=Slider("slope", -1, 4, 0.05, 0.0))
def beat_the_best_line(
    figure: Figure,
    intercept: float,
    slope: float,
    x: Sequence[float] = (1, 2, 3, 4),
    y: Sequence[float] = (6, 5, 7, 10),
) -> str:
    xs, ys = np.array(x), np.array(y)
    predicted = intercept + slope * xs
    yours, best = ((predicted - ys) ** 2).sum(), np.polyfit(xs, ys, 1, full=True)[1][0]
    plot, score = figure.subplots(1, 2, width_ratios=[3, 1.2])
    ends = np.array([0, xs.max() + 1])
    plot.vlines(xs, ys, predicted, color=RED, linestyle="dotted", label="errors")
    plot.plot(ends, intercept + slope * ends, color=ORANGE, label="your line")
    plot.scatter(xs, ys, color=BLUE, zorder=3)
    plot.scatter(xs.mean(), ys.mean(), marker="+", s=160, color="black", label="the means")
    plot.set(xlabel="x", ylabel="y", xlim=ends, ylim=(0, ys.max() * 1.4))
    plot.legend(loc="upper left", frameon=False)
    score.bar_label(score.bar(["yours", "best"], [yours, best], color=[ORANGE, GREY]), fmt="%.2f")
    score.set(title="SSE", yticks=[], ylim=(0, 1.15 * max(yours, 3 * best)))
    gap = "You found it." if yours - best < 0.005 else f"Yours is {yours - best:.2f} higher."
    return f"Your line's SSE is {yours:.2f}. The smallest possible is {best:.2f}. {gap}"


@explorer(slope=Slider("slope", -2, 4, 0.1, -1.0))
def pivot_on_the_means(figure: Figure, slope: float) -> str:
    x, y = np.array([1, 2, 3, 4]), np.array([6, 5, 7, 10])

    def errors(tilt: float) -> np.ndarray:
        return y.mean() + tilt * (x - x.mean()) - y

    plot, bowl = figure.subplots(1, 2)
    plot.vlines(x, y, y + errors(slope), color=RED, linestyle="dotted")
    plot.axline((x.mean(), y.mean()), slope=slope, color=ORANGE)
    plot.scatter(x, y, color=BLUE, zorder=3)
    plot.scatter(x.mean(), y.mean(), marker="+", s=160, color="black", zorder=4)
    plot.set(xlabel="x", ylabel="y", xlim=(0, 5), ylim=(0, 14), title="A line through the means")
    tilts = np.linspace(-2, 4, 61)
    sse = (errors(slope) ** 2).sum()
    bowl.plot(tilts, [(errors(tilt) ** 2).sum() for tilt in tilts], color=GREY)
    bowl.scatter(slope, sse, color=ORANGE, zorder=3)
    bowl.set(xlabel="slope", ylabel="SSE", ylim=(0, None), title="Its sum of squared errors")
    return (
        f"The errors add up to {abs(errors(slope).sum()):.2f}. Their squares add up to {sse:.2f}."
    )
