from functools import cache

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.special import expit
from scipy.stats import entropy
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from lessonkit.data import load
from lessonkit.explorers import Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE, RED
from lessonkit.personal import Dice

# Invented seals that one temperature separates perfectly.
CELSIUS, LEAKED = np.array([[2], [5], [8], [12], [15], [18]]), np.array([1, 1, 1, 0, 0, 0])


@explorer(
    middle=Slider("50% point (°C)", 10, 26, 0.5, 22),
    slope=Slider("slope", -1.5, 0, 0.05, -1.0),
)
def move_the_curve(figure: Figure, middle: float, slope: float) -> str:
    flights = load("shuttle")
    celsius, grid = (flights.fahrenheit - 32) / 1.8, np.linspace(8, 30, 120)
    p = expit(slope * (celsius - middle))
    losses = entropy(np.eye(2)[flights.damaged.astype(int)], np.column_stack([1 - p, p]), axis=1)
    curve, bars = figure.subplots(1, 2, width_ratios=[1.5, 1])
    curve.vlines(celsius, flights.damaged, p, color=RED, alpha=0.5)
    curve.plot(grid, expit(slope * (grid - middle)), color=ORANGE)
    curve.scatter(celsius, flights.damaged, color=BLUE, alpha=0.6, zorder=3)
    curve.set(xlabel="temperature (°C)", ylabel="probability of damage", title="The curve")
    bars.bar(range(1, len(p) + 1), losses[np.argsort(celsius)], color=RED)
    bars.set(xlabel="flights, coldest first", ylabel="loss", title="Each flight's loss")
    bars.set_ylim(0, max(4, *losses))
    return (
        f"The log loss is {np.mean(losses):.3f}. The largest loss of one flight is "
        f"{max(losses):.2f}. The best curve has a log loss of 0.442."
    )


@explorer(power=Slider("C, as a power of 10", -3, 4, 1, -2))
def weaken_the_penalty(figure: Figure, power: int) -> str:
    model = LogisticRegression(C=10.0**power, solver="newton-cholesky", tol=1e-10)
    model.fit(CELSIUS, LEAKED)
    grid = np.linspace(0, 20, 201)[:, None]
    plot = figure.subplots()
    plot.plot(grid, model.predict_proba(grid)[:, 1], color=ORANGE)
    plot.scatter(CELSIUS, LEAKED, color=BLUE, zorder=3)
    plot.axvline(9, color=GREY, linestyle="dotted", label="a new seal at 9 °C")
    plot.set(xlabel="temperature (°C)", ylabel="probability of a leak")
    plot.legend(loc="center left")
    return (
        f"With C = {10.0**power:g} the slope is {model.coef_[0, 0]:.2f}. The training accuracy is "
        f"{model.score(CELSIUS, LEAKED):.0%}. The new seal's probability of a leak is "
        f"{model.predict_proba([[9]])[0, 1]:.1%}."
    )


@cache
def true_scores() -> tuple[NDArray, NDArray]:
    """Invented labels, and the log odds with which they were drawn."""
    z = np.linspace(-3, 3, 2000)
    draws = np.array(Dice("calibration").integers(0, 9999, len(z))) / 10_000
    return (draws < expit(z)).astype(int), z


@explorer(factor=Slider("multiply every score by", 0.25, 5, 0.25, 1))
def stretch_the_scores(figure: Figure, factor: float) -> str:
    actual, z = true_scores()
    p = expit(factor * z)
    shares, means = calibration_curve(actual, p, n_bins=8)
    piles, curve = figure.subplots(1, 2)
    piles.hist(p, bins=20, range=(0, 1), color=BLUE)
    piles.set(xlabel="predicted probability", ylabel="seals", title="What the model says")
    curve.plot([0, 1], [0, 1], color=GREY, linestyle="dotted")
    curve.plot(means, shares, marker="o", color=ORANGE)
    curve.set(xlabel="predicted probability", ylabel="share that leaked", title="What happens")
    return (
        f"With every score multiplied by {factor:g}, the accuracy is "
        f"{np.mean((p > 0.5) == actual):.3f} and the log loss is {log_loss(actual, p):.3f}."
    )
