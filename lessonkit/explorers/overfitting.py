import numpy as np
from matplotlib.figure import Figure
from numpy.polynomial import Polynomial

from lessonkit.explorers import Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE, RED

TOP_DEGREE = 11
GRID = np.linspace(-1, 1, 201)
PROBE = 0.9


def truth(x: np.ndarray | float) -> np.ndarray:
    """The invented pattern that every survey measures."""
    return 3 * np.sin(np.pi * x)


def surveys(count: int, rows: int, noise: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spaced x, and `count` rows of noisy measurements of the truth there."""
    x = np.linspace(-1, 1, rows)
    return x, truth(x) + noise * np.random.default_rng(seed).normal(size=(count, rows))


@explorer(
    degree=Slider("degree", 0, TOP_DEGREE, 1, 1),
    noise=Slider("noise (standard deviation)", 0, 2, 0.25, 1.0),
    rows=Slider("training rows", 12, 204, 12, 12),
)
def fit_and_test(figure: Figure, degree: int, noise: float, rows: int) -> str:
    x, (y,) = surveys(1, rows, noise, seed=11)
    new_x, (new_y,) = surveys(1, 2000, noise, seed=0)
    fits = [Polynomial.fit(x, y, each) for each in range(TOP_DEGREE + 1)]
    # A fit with a constant term leaves errors of mean zero, so their variance is its MSE.
    training = [np.var(fit(x) - y) for fit in fits]
    test = [np.square(fit(new_x) - new_y).mean() for fit in fits]
    plot, scores = figure.subplots(1, 2)
    plot.plot(GRID, truth(GRID), color=GREY, linestyle="dashed", label="true pattern")
    plot.plot(GRID, fits[degree](GRID), color=ORANGE, label="fit", zorder=4)
    plot.scatter(x, y, color=BLUE, s=14, zorder=3)
    plot.set(xlabel="x", ylabel="y", ylim=(-8, 8), xticks=[-1, 0, 1], yticks=[-5, 0, 5])
    plot.legend(loc="upper left", frameon=False)
    scores.plot(training, "o-", color=BLUE, markersize=4, label="training")
    scores.plot(test, "s--", color=RED, markersize=4, label="test")
    scores.axvline(degree, color=ORANGE, zorder=0)
    scores.set(
        xlabel="degree",
        ylabel="MSE",
        ylim=(-0.2, 10),
        yticks=[0, 5, 10],
        xticks=[1, 3, 5, 7, 9, 11],
    )
    scores.legend(loc="upper center", frameon=False)
    return (
        f"Degree {degree}: training MSE {training[degree]:.2f}, test MSE {test[degree]:.2f}. "
        f"The noise variance is {noise**2:.2f}. The test MSE is lowest at degree {np.argmin(test)}."
    )


@explorer(degree=Slider("degree", 0, TOP_DEGREE, 1, 1))
def many_surveys(figure: Figure, degree: int) -> str:
    x, measured = surveys(10_000, 12, 1.0, seed=1)
    coefficients = np.linalg.pinv(np.vander(x, degree + 1)) @ measured.T
    powers = np.vander(GRID, degree + 1)
    at_probe = np.polyval(coefficients, PROBE)
    plot = figure.subplots()
    plot.plot(GRID, powers @ coefficients[:, :25], color=ORANGE, alpha=0.4, linewidth=1)
    plot.plot(
        GRID,
        powers @ coefficients.mean(axis=1),
        color=BLUE,
        linewidth=2.5,
        label="mean of the fits",
    )
    plot.plot(GRID, truth(GRID), color="black", linestyle="dashed", label="true pattern")
    plot.axvline(PROBE, color=GREY, linestyle="dotted")
    plot.set(
        xlabel="x",
        ylabel="y",
        ylim=(-8, 8),
        yticks=[-5, 0, 5],
        xticks=[-1, 0, 1],
        title="25 of 10,000 fits, each to 12 new rows",
    )
    plot.legend(loc="upper center", frameon=False, ncols=2)
    return (
        f"The dotted line is at x = {PROBE}. There, the fits have bias "
        f"{at_probe.mean() - truth(PROBE):.2f} and variance {at_probe.var():.2f}."
    )
