import numpy as np
from matplotlib.figure import Figure

from lessonkit.data import load
from lessonkit.data.lectures import CATS
from lessonkit.explorers import Choice, Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE, RED

SHUFFLES = 200
CAT_BINS = np.linspace(0, 1.5, 31).tolist()


def places(rows: int) -> np.ndarray:
    """Where each row lands in each shuffle. RandomState's stream is the same in every NumPy."""
    return np.random.RandomState(6).rand(SHUFFLES, rows).argsort(axis=1)


def _predictions(x: np.ndarray, y: np.ndarray, tested: np.ndarray) -> np.ndarray:
    """Every shuffle's line at once, as a fit in which the tested rows have no weight."""
    design = np.vander(x - x.mean(), 2)
    weighted = design.T * ~tested[:, None, :]
    return np.linalg.solve(weighted @ design, weighted @ y[:, None])[..., 0] @ design.T


def _mses(x: np.ndarray, y: np.ndarray, tested: np.ndarray) -> np.ndarray:
    return np.mean((_predictions(x, y, tested) - y) ** 2, axis=1, where=tested)


@explorer(shuffle=Slider("shuffle number", 1, SHUFFLES, 1, 1))
def reshuffle(figure: Figure, shuffle: int) -> str:
    x, y, tested = CATS.age, CATS.cats, places(15)[:shuffle] >= 11
    scores, test = np.sqrt(_mses(x, y, tested)), tested[-1]
    predicted = _predictions(x, y, tested)[-1]
    plot, pile = figure.subplots(1, 2)
    plot.plot(np.sort(x), predicted[x.argsort()], color=ORANGE)
    plot.vlines(x[test], y[test], predicted[test], color=RED, linestyle="dotted")
    plot.scatter(x[test], y[test], marker="D", color=RED, zorder=3, label="test")
    plot.scatter(x[~test], y[~test], color=BLUE, zorder=3, label="training")
    plot.set(xlabel="age (years)", ylabel="cats owned", ylim=(0, 7), title=f"Shuffle {shuffle}")
    plot.legend(loc="upper left", frameon=False)
    pile.stairs(np.histogram(scores, CAT_BINS)[0], CAT_BINS, fill=True, color=GREY)
    pile.axvline(scores[-1], color=RED, label="this shuffle")
    pile.legend(loc="upper right", frameon=False)
    pile.set(xlabel="test RMSE (cats)", ylabel="shuffles", ylim=(0, 30), title="The scores so far")
    return (
        f"Testing on rows {', '.join(map(str, np.flatnonzero(test) + 1))} gives an RMSE of "
        f"{scores[-1]:.2f}. The scores so far go from {scores.min():.2f} to {scores.max():.2f}."
    )


@explorer(k=Choice("number of folds, k", (3, 5, 15), 3))
def steady_the_estimate(figure: Figure, k: int) -> str:
    x, y, landed = CATS.age, CATS.cats, places(15)
    once = np.sqrt(_mses(x, y, landed >= 11))
    folded = np.sqrt(np.mean([_mses(x, y, landed * k // 15 == fold) for fold in range(k)], axis=0))
    plot = figure.subplots()
    heights = np.linspace(-0.3, 0.3, SHUFFLES)
    plot.scatter(once, 1 + heights, s=12, color=GREY)
    plot.scatter(folded, heights, s=12, color=ORANGE)
    plot.set(xlabel="estimated RMSE (cats)", xlim=(0, 1.5), title="One dot for each shuffle")
    plot.set_yticks([0, 1], [f"{k} folds", "hold-out"])
    return (
        f"Over {SHUFFLES} shuffles, hold-out gives {once.min():.2f} to {once.max():.2f}, "
        f"and {k} folds give {folded.min():.2f} to {folded.max():.2f}."
    )


@explorer(test_rows=Choice("cars held out, of 392", (4, 20, 118, 196, 350, 386), 4))
def size_the_test_set(figure: Figure, test_rows: int) -> str:
    cars = load("cars")
    scores = np.sqrt(_mses(cars.weight, cars.mpg, places(len(cars.mpg)) < test_rows))
    low, middle, high = np.percentile(scores, [5, 50, 95])
    plot, bins = figure.subplots(), np.linspace(0, 12, 61)
    plot.stairs(np.histogram(scores.clip(max=12), bins)[0], bins, fill=True, color=GREY)
    plot.axvline(middle, color=RED, label="median")
    plot.set(xlabel="test RMSE (miles per gallon; the last bar is 12 or more)", ylabel="shuffles")
    plot.set(title=f"Train on {len(cars.mpg) - test_rows} cars, test on {test_rows}")
    plot.legend(frameon=False)
    return f"90% of the scores are between {low:.1f} and {high:.1f}. The median is {middle:.1f}."
