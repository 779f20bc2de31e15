from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from lessonkit.data.trees import greenhouse
from lessonkit.explorers import Choice, Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE, RED
from lessonkit.personal import Dice

MAX_TREES, MAX_ROUNDS = 50, 150
SEEN, UNSEEN = greenhouse("thursday"), greenhouse("test", 1000)


@cache
def bagged_trees() -> NDArray:
    """Each tree's predictions for the unseen readings."""
    dice, rows = Dice("bagging"), len(SEEN.hour)
    samples = [dice.integers(0, rows - 1, rows) for _ in range(MAX_TREES)]
    trees = [DecisionTreeRegressor().fit(SEEN.matrix("hour")[s], SEEN.celsius[s]) for s in samples]
    return np.array([tree.predict(UNSEEN.matrix("hour")) for tree in trees])


@cache
def boosted_trees(rate: float) -> tuple[NDArray, NDArray]:
    """The predictions after each round, for the training and the unseen readings."""
    model = GradientBoostingRegressor(n_estimators=MAX_ROUNDS, learning_rate=rate, max_depth=2)
    model.fit(SEEN.matrix("hour"), SEEN.celsius)
    seen, unseen = (np.array([*model.staged_predict(t.matrix("hour"))]) for t in (SEEN, UNSEEN))
    return seen, unseen


def _draw_fit(plot: Axes, predicted: NDArray, title: str) -> None:
    plot.scatter(SEEN.hour, SEEN.celsius, s=10, color=BLUE, zorder=3)
    plot.plot(UNSEEN.hour, predicted, color=ORANGE, linewidth=2, zorder=4)
    plot.set(xlabel="hours since midnight", ylabel="temperature (°C)", title=title)


def _rmses(predictions: NDArray, actual: NDArray) -> NDArray:
    return np.sqrt(np.mean((predictions - actual) ** 2, axis=1))


@explorer(trees=Slider("trees", 1, MAX_TREES, 1, 1))
def add_trees(figure: Figure, trees: int) -> str:
    singles, counts = bagged_trees()[:trees], np.arange(1, trees + 1)
    averages = singles.cumsum(axis=0) / counts[:, None]
    alone, together = _rmses(singles, UNSEEN.celsius), _rmses(averages, UNSEEN.celsius)
    fit, errors = figure.subplots(1, 2, width_ratios=[1.3, 1])
    fit.plot(UNSEEN.hour[::3], singles[:, ::3].T, color="#CCCCCC", linewidth=0.6)
    _draw_fit(fit, averages[-1], "The trees and their average")
    errors.scatter(counts, alone, s=10, color=GREY, label="each tree alone")
    errors.plot(counts, together, color=ORANGE, marker=".", label="the average")
    errors.set(xlabel="trees", ylabel="RMSE on new readings", xlim=(0, 51), ylim=(2.8, 4.6))
    errors.legend(loc="upper right")
    return (
        f"With {trees} of {MAX_TREES} trees, the average has an RMSE of {together[-1]:.2f}. "
        f"One tree alone has {alone.mean():.2f} on average."
    )


@explorer(
    rounds=Slider("rounds", 1, MAX_ROUNDS, 1, 1),
    rate=Choice("learning rate", [0.03, 0.3, 1.0], 0.3),
)
def add_rounds(figure: Figure, rounds: int, rate: float) -> str:
    seen, unseen = boosted_trees(rate)
    training, test = _rmses(seen, SEEN.celsius)[:rounds], _rmses(unseen, UNSEEN.celsius)[:rounds]
    fit, errors = figure.subplots(1, 2, width_ratios=[1.3, 1])
    _draw_fit(fit, unseen[rounds - 1], "Boosted trees of depth 2")
    counts = np.arange(1, rounds + 1)
    errors.plot(counts, test, color=RED, marker="o", markevery=[-1], label="new readings")
    errors.plot(counts, training, "s--", color=BLUE, markevery=[-1], label="training")
    errors.set(xlabel="rounds", ylabel="RMSE", xlim=(-10, MAX_ROUNDS + 10), ylim=(0, 5.5))
    errors.legend(loc="upper right")
    return (
        f"After round {rounds}, the RMSE is {training[-1]:.2f} on the training readings and "
        f"{test[-1]:.2f} on new ones. The best round so far is {test.argmin() + 1}."
    )


def _invented_error(setting: NDArray) -> NDArray:
    return 9 - 3 * np.exp(-(((setting - 0.64) / 0.08) ** 2))


@explorer(side=Slider("values of each, in the grid", 2, 6, 1, 3), seed=Slider("seed", 1, 20, 1, 1))
def grid_or_random(figure: Figure, side: int, seed: int) -> str:
    steps, fine = np.linspace(0, 1, side), np.linspace(0, 1, 100)
    drawn = np.reshape(Dice(f"search/{seed}").integers(0, 1000, 2 * side**2), (-1, 2)).T / 1000
    searches = {"Grid": np.reshape(np.meshgrid(steps, steps), (2, -1)), "Random": drawn}
    for plot, (name, (important, other)) in zip(figure.subplots(1, 2), searches.items()):
        shade = _invented_error(fine)[None]
        plot.imshow(shade, extent=(0, 1, 0, 1), cmap="Blues_r", vmin=4, aspect="auto")
        plot.scatter(important, other, color=RED, clip_on=False, zorder=3)
        plot.set(xlabel="hyperparameter that matters", ylabel="hyperparameter that does not")
        plot.set_title(f"{name} search", pad=10)
    grid, random = (_invented_error(points[0]).min() for points in searches.values())
    return (
        f"Darker means a lower error. With {side**2} candidates each, the grid finds an error of "
        f"{grid:.2f} and the random search finds {random:.2f}. The best possible is 6."
    )
