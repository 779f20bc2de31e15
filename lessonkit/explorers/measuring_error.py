import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from lessonkit.data.lectures import FILMS
from lessonkit.explorers import Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE, RED


def _scores(misses: np.ndarray) -> list[float]:
    """[MAE, RMSE], as norms: the plain formulas are the assignment's to write."""
    return [float(np.linalg.norm(misses, p) / len(misses) ** (1 / p)) for p in (1, 2)]


@explorer(intercept=Slider("intercept", 0, 4, 0.1, 2.0), slope=Slider("slope", 0, 2, 0.05, 0.0))
def see_the_squares(figure: Figure, intercept: float, slope: float) -> str:
    x, y = FILMS.budget, FILMS.revenue
    misses = intercept + slope * x - y
    plot, areas = figure.subplots(1, 2, width_ratios=[1.3, 1])
    for corner, miss in zip(zip(x, np.minimum(y, y + misses)), abs(misses)):
        plot.add_patch(Rectangle(corner, miss, miss, facecolor=RED, edgecolor="black", alpha=0.25))
    plot.plot([0, 5], [intercept, intercept + 5 * slope], color=ORANGE)
    plot.scatter(x, y, color=BLUE, zorder=3)
    plot.set(xlabel="budget (millions)", ylabel="revenue (millions)")
    plot.set(xlim=(0, 14), ylim=(0, 14), aspect="equal")
    order = np.argsort(x)
    bars = areas.bar([f"{each:g}" for each in x[order]], misses[order] ** 2, color=RED, alpha=0.5)
    areas.bar_label(bars, fmt="%.1f")
    areas.set(xlabel="budget of the film", ylabel="area of its square", ylim=(0, 100))
    return (
        f"The total area (the SSE) is {misses @ misses:.1f}. The RMSE is {_scores(misses)[1]:.2f}."
    )


@explorer(miss=Slider("error on day 10", 2, 40, 1, 2))
def drag_an_outlier(figure: Figure, miss: int) -> str:
    def days(last: float) -> np.ndarray:
        return np.array([-2, 2, 2, -2, 2, -2, -2, 2, -2, last])

    daily, scores = figure.subplots(1, 2)
    daily.bar(range(1, 11), days(miss), color=[GREY] * 9 + [RED])
    daily.set(xlabel="day", ylabel="error (loaves)", xticks=range(1, 11), ylim=(-5, 42))
    # The curves stop at the slider, so that they do not give the prediction away.
    sizes = range(2, miss + 1)
    mae, rmse = np.transpose([_scores(days(size)) for size in sizes])
    scores.plot(sizes, rmse, color=ORANGE, label="RMSE")
    scores.plot(sizes, mae, "--", color=BLUE, label="MAE")
    now = _scores(days(miss))
    scores.scatter([miss, miss], now, color=[BLUE, ORANGE], zorder=3)
    scores.set(xlabel="error on day 10", ylabel="score (loaves)", xlim=(0, 42), ylim=(0, 14))
    scores.legend(loc="upper left", frameon=False)
    share = miss**2 / (days(miss) @ days(miss))
    return f"MAE {now[0]:.1f}, RMSE {now[1]:.1f}. Day 10 gives {share:.0%} of the SSE."


@explorer(guess=Slider("loaves baked every day", 15, 45, 1, 38))
def one_guess(figure: Figure, guess: int) -> str:
    wanted = np.array([22, 20, 25, 60, 23])
    daily, scores = figure.subplots(1, 2)
    daily.vlines(range(1, 6), wanted, guess, color=RED, linestyle="dotted")
    daily.axhline(guess, color=GREY)
    daily.scatter(range(1, 6), wanted, color="black", zorder=3)
    daily.set(xlabel="day", ylabel="loaves wanted", xticks=range(1, 6), ylim=(0, 65))
    guesses = np.arange(15, 46)
    mae, rmse = np.transpose([_scores(each - wanted) for each in guesses])
    scores.plot(guesses, rmse, color=ORANGE, label="RMSE")
    scores.plot(guesses, mae, "--", color=BLUE, label="MAE")
    now = _scores(guess - wanted)
    scores.scatter([guess, guess], now, color=[BLUE, ORANGE], zorder=3)
    scores.set(xlabel="loaves baked every day", ylabel="score (loaves)", ylim=(0, 25))
    scores.legend(loc="lower right", frameon=False)
    return f"Baking {guess} every day gives an MAE of {now[0]:.2f} and an RMSE of {now[1]:.2f}."
