from functools import cache

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy import stats
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from lessonkit.data.voices import recordings
from lessonkit.explorers import Choice, Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE, RED
from lessonkit.personal import Dice


@explorer(
    by=Choice("make the folds from", ["recordings", "people"], "recordings"),
    variation=Slider("variation in one voice", 1, 15, 1, 1),
)
def open_the_leak(figure: Figure, by: str, variation: int) -> str:
    voices = recordings(variation)
    X = voices.matrix("pitch", "tremor")
    folds = (voices.person if by == "people" else np.arange(len(X))) % 5
    predicted = cross_val_predict(KNeighborsClassifier(1), X, voices.ill, cv=PredefinedSplit(folds))
    test, wrong = folds == 0, predicted != voices.ill
    (pitch, tremor), hits, misses = X.T, test & ~wrong, test & wrong
    figure.subplots_adjust(right=0.72)
    plot = figure.subplots()
    for name, label, colour, marker in [("healthy", 0, BLUE, "o"), ("ill", 1, ORANGE, "^")]:
        rows = ~test & (voices.ill == label)
        plot.scatter(
            pitch[rows], tremor[rows], s=16, color=colour, marker=marker, label=f"training, {name}"
        )
    plot.scatter(pitch[hits], tremor[hits], s=14, color="black", marker="+", label="test, right")
    plot.scatter(pitch[misses], tremor[misses], s=24, color=RED, marker="x", label="test, wrong")
    plot.set(xlabel="pitch", ylabel="tremor", title="The first of five rounds")
    plot.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return f"With folds of {by}, the cross-validated accuracy is {1 - wrong.mean():.0%}."


@cache
def invented_errors() -> NDArray:
    """Errors from a normal distribution with a standard deviation of 10."""
    return stats.norm.ppf(np.array(Dice("errors").integers(1, 9999, 2000)) / 10_000, scale=10)


@explorer(rows=Choice("test rows", [25, 100, 400], 25))
def grow_the_test_set(figure: Figure, rows: int) -> str:
    sizes = np.abs(invented_errors()[:rows])
    result = stats.bootstrap(
        [sizes], np.mean, n_resamples=1000, method="percentile", random_state=0
    )
    low, high = result.confidence_interval
    plot = figure.subplots()
    plot.axvspan(low, high, color=ORANGE, alpha=0.25, label="95% interval")
    plot.hist(result.bootstrap_distribution, bins=80, range=(3, 13), color=BLUE)
    plot.axvline(sizes.mean(), color="black", label="the test set's MAE")
    plot.set(xlabel="MAE of a bootstrap sample", ylabel="samples")
    plot.legend(loc="upper right")
    return (
        f"With {rows} test rows, the MAE is {sizes.mean():.1f}. The 95% interval is {low:.1f} to "
        f"{high:.1f}, so its width is {high - low:.1f}."
    )


@explorer(
    percent=Slider("level (%)", 50, 95, 5, 80),
    noise=Choice(
        "the errors are", ["the same everywhere", "larger on the right"], "the same everywhere"
    ),
)
def check_the_coverage(figure: Figure, percent: int, noise: str) -> str:
    x = np.linspace(0, 10, 2000)
    errors = invented_errors() * (0.2 + x / 6 if noise == "larger on the right" else 1)
    width = np.percentile(np.abs(errors[::2]), percent)
    x, errors = x[1::2], errors[1::2]
    line, inside = 250 + 10 * x, np.abs(errors) <= width
    plot = figure.subplots()
    plot.fill_between(x, line - width, line + width, color=GREY, alpha=0.25, label="the interval")
    plot.scatter(x[inside], (line + errors)[inside], s=4, color=BLUE, label="inside")
    plot.scatter(x[~inside], (line + errors)[~inside], s=12, color=RED, marker="x", label="outside")
    plot.set(xlabel="days of short sleep", ylabel="reaction time (ms)", ylim=(210, 410))
    plot.legend(loc="upper left")
    return (
        f"The {percent}% intervals cover {inside.mean():.0%} of the new rows: "
        f"{inside[x < 5].mean():.0%} in the left half and {inside[x >= 5].mean():.0%} in the right."
    )
