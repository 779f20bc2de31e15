import numpy as np
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d import Axes3D

from lessonkit.data import load
from lessonkit.explorers import Choice, Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE

POUNDS_IN = {"pounds": 1, "stones": 14, "tons": 2240}


def _slopes(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(X - X.mean(axis=0), y, rcond=None)[0]


@explorer(
    per_weight=Slider("mpg per 1000 pounds", -10, 0, 0.2, 0.0),
    per_power=Slider("mpg per 100 horsepower", -18, 0, 0.25, 0.0),
    angle=Slider("turn the view (degrees)", -80, 40, 10, -50),
)
def turn_the_plane(figure: Figure, per_weight: float, per_power: float, angle: int) -> str:
    cars = load("cars")
    X = cars.matrix("weight", "horsepower") / [1000, 100]

    def height(rows: np.ndarray) -> np.ndarray:
        return cars.mpg.mean() + (rows - X.mean(axis=0)) @ [per_weight, per_power]

    yours, best = np.std(height(X) - cars.mpg), np.std(X @ _slopes(X, cars.mpg) - cars.mpg)
    space: Axes3D = figure.add_axes((0, 0.06, 0.66, 0.98), projection="3d")
    grid = np.stack(np.meshgrid(np.linspace(1.5, 5.2, 6), np.linspace(0.4, 2.3, 6)), axis=-1)
    space.plot(*X.T, cars.mpg, ".", markersize=4, color=BLUE)
    space.plot_wireframe(grid[..., 0], grid[..., 1], height(grid), color=ORANGE)
    space.set(xlabel="weight (1000 lb)", ylabel="power (100 hp)", zlabel="mpg", zlim=(0, 48))
    space.set(xticks=[2, 3, 4, 5], yticks=[1, 2], zticks=[0, 20, 40])
    space.view_init(elev=16, azim=angle)
    score = figure.add_axes((0.75, 0.14, 0.22, 0.74))
    score.bar_label(score.bar(["yours", "best"], [yours, best], color=[ORANGE, GREY]), fmt="%.2f")
    score.set(title="RMSE (mpg)", yticks=[], ylim=(0, 11))
    return f"Your plane has an RMSE of {yours:.2f} mpg. The lowest possible RMSE is {best:.2f}."


@explorer(correlation=Slider("correlation of the features", 0, 0.99, 0.03, 0.0))
def raise_the_collinearity(figure: Figure, correlation: float) -> str:
    samples, rows, truth = 200, 30, np.array([2, 2])
    first, other, noise = np.random.default_rng(0).normal(size=(3, samples, rows))
    X = np.stack([first, correlation * first + (1 - correlation**2) ** 0.5 * other], axis=-1)
    y = (X @ truth + 2 * noise)[..., None]
    fitted = np.linalg.pinv(X - X.mean(axis=1, keepdims=True)) @ y
    intercepts = (y - X @ fitted).mean(axis=1, keepdims=True)
    # Each model is scored on the next sample, whose rows it has not seen.
    misses = intercepts + np.roll(X, 1, axis=0) @ fitted - np.roll(y, 1, axis=0)
    features, coefficients = figure.subplots(1, 2)
    features.plot(*X[0].T, "o", color=GREY)
    features.set(
        xlabel="feature 1", ylabel="feature 2", xlim=(-3, 3), ylim=(-3, 3), title="One sample"
    )
    coefficients.plot(*fitted[..., 0].T, ".", color=BLUE)
    coefficients.plot(*truth, "+", color="black", markersize=16, label="true values")
    coefficients.set(xlabel="coefficient 1", ylabel="coefficient 2", title=f"{samples} fits")
    coefficients.set(xlim=(-8, 12), ylim=(-8, 12), xticks=[-5, 0, 5, 10], yticks=[-5, 0, 5, 10])
    coefficients.legend(loc="upper right", markerscale=0.6)
    return (
        f"Coefficient 1 has a standard deviation of {fitted[:, 0].std():.2f} between samples, and "
        f"{np.mean((fitted < 0).any(axis=1)):.0%} of the fits have a negative coefficient. "
        f"The RMSE on new rows is {np.mean(misses**2) ** 0.5:.2f}."
    )


@explorer(unit=Choice("measure weight in", tuple(POUNDS_IN), "pounds"))
def change_the_units(figure: Figure, unit: str) -> str:
    cars = load("cars")
    X = cars.matrix("weight", "horsepower") / [POUNDS_IN[unit], 1]
    raw = _slopes(X, cars.mpg)
    standard = raw * X.std(axis=0)
    panels = {"mpg per unit": raw, "mpg per standard deviation": standard}
    for axes, (label, values) in zip(figure.subplots(1, 2), panels.items()):
        drawn = axes.bar([f"weight ({unit})", "horsepower"], values, color=[BLUE, ORANGE])
        axes.bar_label(drawn, fmt="%.3g")
        axes.set(title=label, yticks=[], ylim=(1.15 * values.min(), 0))
    return (
        f"With weight in {unit}, its raw coefficient is {raw[0] / raw[1]:.3g} times that of "
        f"horsepower. Its standardised coefficient is {standard[0] / standard[1]:.3g} times that "
        "of horsepower."
    )
