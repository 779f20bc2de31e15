from functools import cache

import numpy as np
from matplotlib.figure import Figure
from sklearn.linear_model import Lasso, Ridge, lasso_path
from sklearn.metrics import root_mean_squared_error
from sklearn.preprocessing import StandardScaler

from lessonkit.data import load
from lessonkit.explorers import Choice, Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE

POWERS = np.arange(-20, 31) / 10
TRAIN, TEST = slice(15), slice(200, None)


@explorer(alpha=Slider("α", 0, 3, 0.05, 0.0))
def bowl_and_corner(figure: Figure, alpha: float) -> str:
    slopes = np.arange(-600, 2001) / 1000
    # The four points' SSE, with the best intercept for each slope.
    sse = 4.2 + 5 * (slopes - 1.4) ** 2
    objectives = {
        "Ridge": (sse, alpha * slopes**2, "SSE + α b₁²", 30),
        "Lasso": (sse / 8, alpha * np.abs(slopes), "SSE / 2n + α |b₁|", 5),
    }
    best = []
    for plot, (name, (fit, price, label, top)) in zip(figure.subplots(1, 2), objectives.items()):
        total = fit + price
        best.append(slopes[total.argmin()])
        plot.axvline(0, color=GREY, linewidth=0.5)
        plot.plot(slopes, fit, color=GREY, linestyle="dashed", label="no penalty")
        plot.plot(slopes, total, color=BLUE, label="with penalty")
        plot.scatter(best[-1], total.min(), color=ORANGE, zorder=3)
        plot.set(xlabel="slope, b₁", ylabel=label, ylim=(0, top), title=name)
    figure.axes[0].legend(loc="upper center", frameon=False)
    return (
        f"With α = {alpha:.2f}, the ridge slope is {best[0]:.2f} and the lasso's is {best[1]:.2f}."
    )


@cache
def _paths(method: str) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    """The feature names, then for each α the coefficients, training RMSE and test RMSE."""
    patients = load("diabetes")
    names, y = patients.columns[:-1], patients.progression
    table = patients.matrix(*names)
    table = StandardScaler().fit(table[TRAIN]).transform(table)
    targets = np.tile(y[:, None] - y[TRAIN].mean(), len(POWERS))
    if method == "ridge":
        w = Ridge(alpha=10**POWERS).fit(table[TRAIN], targets[TRAIN]).coef_
    else:
        path = lasso_path(
            table[TRAIN], targets[TRAIN, 0], alphas=10**POWERS, tol=1e-7, max_iter=10**5
        )
        w = path[1].T[::-1]
    train, test = (
        root_mean_squared_error(targets[rows], table[rows] @ w.T, multioutput="raw_values")
        for rows in (TRAIN, TEST)
    )
    return names, w, train, test


@explorer(
    method=Choice("penalty", ["ridge", "lasso"], "ridge"),
    power=Slider("log₁₀ α", -2, 3, 0.1, -2.0),
)
def coefficient_paths(figure: Figure, method: str, power: float) -> str:
    names, w, train, test = _paths(method)
    at = np.abs(POWERS - power).argmin()
    paths, errors = figure.subplots(1, 2, width_ratios=[3, 2])
    paths.plot(POWERS, w, color=BLUE, linewidth=1)
    paths.scatter(np.full(len(names), power), w[at], color=ORANGE, s=18, zorder=3)
    if w[at].any():
        top = w[at].argmax()
        paths.annotate(names[top], (power, w[at, top]), (6, 4), textcoords="offset points")
    # The scale closes in as the coefficients shrink, or the last survivors would be invisible.
    reach = 1.2 * max(np.abs(w[at]).max(), 50)
    paths.set(
        xlabel="log₁₀ α", ylabel="coefficient", ylim=(-reach, reach), title="Coefficient paths"
    )
    errors.plot(POWERS, test, color=BLUE, label="new patients")
    errors.plot(POWERS, train, color=GREY, linestyle="dashed", label="training rows")
    errors.scatter([power, power], [train[at], test[at]], color=ORANGE, zorder=3)
    errors.set(xlabel="log₁₀ α", ylabel="RMSE", ylim=(0, 200), title="Error")
    errors.legend(loc="upper right", frameon=False)
    kept = [name for name, each in zip(names, w[at]) if each]
    listed = f": {', '.join(kept)}" if 0 < len(kept) < len(names) else ""
    return (
        f"α = {10**power:.4g}. The RMSE is {train[at]:.0f} in training and {test[at]:.0f} for "
        f"new patients. The model uses {len(kept)} of the ten features{listed}."
    )


@explorer(sample=Slider("sample of patients", 1, 8, 1, 1))
def two_thermometers(figure: Figure, sample: int) -> str:
    rng = np.random.default_rng(sample)
    fever = rng.normal(size=30)
    readings = StandardScaler().fit_transform(fever[:, None] + rng.normal(0, 0.03, (30, 2)))
    y = 4 * fever + rng.normal(0, 2, 30)
    models = {
        "least squares": Ridge(alpha=0),
        "ridge": Ridge(alpha=3),
        "lasso": Lasso(alpha=0.3, tol=1e-8, max_iter=10**5),
    }
    w = np.array([model.fit(readings, y).coef_ for model in models.values()]) + 0.0
    plot = figure.subplots()
    for side, colour, hatch, label in [(0, BLUE, "", "left ear"), (1, ORANGE, "//", "right ear")]:
        places = np.arange(3) + 0.36 * side - 0.18
        bars = plot.bar(places, w[:, side], 0.36, color=colour, hatch=hatch, label=label)
        plot.bar_label(bars, fmt="%.1f")
    plot.axhline(0, color=GREY, linewidth=0.5)
    plot.set_xticks(range(3), list(models))
    plot.set(xlabel="method", ylabel="coefficient")
    plot.margins(y=0.15)
    plot.legend(frameon=False, loc="upper right", ncols=2, bbox_to_anchor=(1, 1.12))
    pairs = "; ".join(
        f"{name} {left:.1f} and {right:.1f}" for name, (left, right) in zip(models, w)
    )
    return f"The two coefficients in sample {sample}: {pairs}."
