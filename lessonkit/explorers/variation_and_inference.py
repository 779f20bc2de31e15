import numpy as np
from matplotlib.figure import Figure
from scipy.special import stdtrit

from lessonkit.data.lectures import HOUSES10
from lessonkit.explorers import Choice, Slider, explorer
from lessonkit.figures import BLUE, GREEN, GREY, ORANGE, RED


def _off_the_line(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return y - np.polyval(np.polyfit(x, y, 1), x)


@explorer(
    steepness=Slider("multiply the slope by", -2, 2, 0.25, 1.0),
    scatter=Slider("multiply the residuals by", 0.25, 2, 0.25, 1.0),
)
def split_the_variation(figure: Figure, steepness: float, scatter: float) -> str:
    x, mean = HOUSES10.sqft, HOUSES10.price.mean()
    residuals = _off_the_line(x, HOUSES10.price)
    line = mean + steepness * (HOUSES10.price - residuals - mean)
    price = line + scatter * residuals
    sums = len(x) * np.var([price, line, price - line], axis=1)
    plot, bars = figure.subplots(1, 2, width_ratios=[3, 2])
    plot.axhline(mean, color=GREY, linestyle="dashed", label="mean")
    plot.plot(x, line, color=ORANGE, label="line")
    plot.vlines(x - 9, mean, line, color=GREEN, linewidth=2.5, label="explained")
    plot.vlines(x + 9, line, price, color=RED, linestyle="dotted", label="residual")
    plot.scatter(x, price, color=BLUE, zorder=3)
    plot.set(xlabel="floor area (sq ft)", ylabel="price (thousands of dollars)", ylim=(0, 580))
    plot.legend(loc="upper left", ncols=2, frameon=False)
    drawn = bars.bar(["total", "explained", "residual"], sums, color=[GREY, GREEN, RED])
    bars.bar_label(drawn, fmt="%.1f")
    bars.set(title="Sums of squares", yticks=[], ylim=(0, 1.12 * max(sums[0], 60_000)))
    return (
        f"Total {sums[0]:.1f} = explained {sums[1]:.1f} + residual {sums[2]:.1f}. "
        f"The line explains {sums[1] / sums[0]:.0%} of the variation."
    )


@explorer(houses=Slider("houses in each sample", 5, 80, 5, 10))
def a_hundred_agents(figure: Figure, houses: int) -> str:
    truth, agents = 110, np.arange(1, 101)
    x = np.linspace(1100, 2450, houses)
    prices = (
        98_000 + truth * x[:, None] + np.random.default_rng(houses).normal(0, 41_000, (houses, 100))
    )
    (slopes, _), covariance = np.polyfit(x, prices, 1, cov=True)
    margins = stdtrit(houses - 2, 0.975) * np.sqrt(covariance[0, 0])
    missed = abs(slopes - truth) > margins
    axes = figure.subplots()
    for which, colour, marker, label in [
        (~missed, BLUE, ".", "contains the true slope"),
        (missed, RED, "x", "does not contain it"),
    ]:
        axes.vlines(
            agents[which], (slopes - margins)[which], (slopes + margins)[which], color=colour
        )
        axes.scatter(agents[which], slopes[which], color=colour, marker=marker, label=label)
    axes.axhline(truth, color="black", label="the true slope")
    axes.set(xlabel="agent", ylabel="slope (dollars per sq ft)", ylim=(-150, 400))
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    return (
        f"{(~missed).sum()} of the 100 intervals contain the true slope. "
        f"On average, an interval is the estimate ± {margins.mean():.0f} dollars."
    )


SIGNS = {
    "linearity": "the residuals in the middle plot have the shape of a U",
    "equal variance": "the residuals in the middle plot spread more as the predictions rise",
    "independence": "the residuals in the right plot move in a slow wave",
}


@explorer(
    broken=Choice("false assumption", tuple(SIGNS), "linearity"),
    damage=Slider("size of the problem", 0, 1, 0.25, 0.75),
)
def break_an_assumption(figure: Figure, broken: str, damage: float) -> str:
    rng = np.random.default_rng(3)
    order = np.arange(1, 81)
    x, noise = rng.permutation(np.linspace(1100, 2450, len(order))), rng.normal(size=len(order))
    size = (x - x.mean()) / x.std()
    pattern = {
        "linearity": size**2,
        "equal variance": noise * (size + 1.8) ** 1.5,
        "independence": 1.4 * np.sin(order / 8),
    }[broken]
    # Taking out the trend and fixing the spread leaves every figure of the printout unchanged.
    residuals = _off_the_line(x, (1 - 0.85 * damage) * noise + damage * pattern)
    residuals *= 30 / residuals.std()
    predicted = 98 + 0.11 * x
    price = predicted + residuals
    data, against_line, in_order = figure.subplots(1, 3)
    figure.subplots_adjust(wspace=0.5)
    data.plot(x, price, ".", color=BLUE)
    data.plot(x, predicted, color=ORANGE)
    data.set(xlabel="area (sq ft)", ylabel="price", xticks=[1200, 2200], yticks=[150, 300, 450])
    for axes, along, label in [
        (against_line, predicted, "predicted price"),
        (in_order, order, "order of sale"),
    ]:
        axes.plot(along, residuals, ".", color=BLUE)
        axes.axhline(0, color=ORANGE)
        axes.set(xlabel=label, ylim=(-125, 125), yticks=[-100, 0, 100])
        axes.set_ylabel("residual", labelpad=-6)
    (slope, _), covariance = np.polyfit(x, price, 1, cov=True)
    return (
        f"Slope {slope:.3f}, standard error {covariance[0, 0] ** 0.5:.4f}, "
        f"R² {np.corrcoef(x, price)[0, 1] ** 2:.3f}. "
        f"Here {SIGNS[broken] if damage else 'the residuals show no pattern in either plot'}."
    )


@explorer(junk=Slider("random features", 0, 7, 1, 0))
def add_useless_features(figure: Figure, junk: int) -> str:
    x, price, n = HOUSES10.sqft, HOUSES10.price, len(HOUSES10.price)
    rolls = np.random.default_rng(9).integers(1, 7, (400, n, junk))
    tables = np.concatenate([np.tile(np.vander(x, 2), (len(rolls), 1, 1)), rolls], axis=2)
    fitted = tables @ np.linalg.pinv(tables) @ price
    plain = fitted.var(axis=1).mean() / price.var()
    adjusted = plain - (1 - plain) * (junk + 1) / (n - junk - 2)
    axes = figure.subplots()
    drawn = axes.bar(["R²", "adjusted R²"], [plain, adjusted], color=[BLUE, ORANGE], width=0.5)
    axes.bar_label(drawn, fmt="%.2f")
    axes.set(ylabel=f"mean over {len(rolls)} tries", ylim=(0, 1.05))
    return (
        f"The model has floor area and {junk} random feature{'' if junk == 1 else 's'}. "
        f"On average, R² is {plain:.2f} and adjusted R² is {adjusted:.2f}."
    )
