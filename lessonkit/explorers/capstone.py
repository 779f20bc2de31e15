import numpy as np
from matplotlib.figure import Figure

from lessonkit.data import load
from lessonkit.explorers import Choice, Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE

TRUE_ERROR_RATE, REPEATS = 0.2, 1000
BATTERY_FEATURES = load("batteries").columns[:-1]


@explorer(
    candidates=Choice("candidates tried", (1, 10, 100, 1000), 1),
    rows=Choice("validation rows", (20, 40, 400), 40),
)
def crown_a_coin(figure: Figure, candidates: int, rows: int) -> str:
    # A guesser is wrong on each row with chance one half, whatever the labels are.
    scores, retests = (
        np.random.default_rng(16).binomial(rows, 0.5, (2, 1000))[:, :candidates] / rows
    )
    winner = scores.argmin()
    field, verdict = figure.subplots(1, 2, width_ratios=[2, 1])
    field.scatter(np.arange(1, candidates + 1), scores, s=10, color=GREY)
    field.scatter(winner + 1, scores[winner], s=90, marker="*", color=ORANGE, label="the best")
    field.set(xlabel="candidate", ylabel="validation error rate", ylim=(0, 1))
    field.set_xticks(sorted({1, candidates}))
    field.legend(loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    both = [scores[winner], retests[winner]]
    bars = verdict.bar(["when\nchosen", "on new\nrows"], both, color=[ORANGE, BLUE])
    verdict.bar_label(bars, fmt="%.2f")
    verdict.set(title="Error rate of the best", ylim=(0, 1))
    return (
        f"The best of {candidates} is wrong for {both[0]:.0%} of the {rows} validation rows, "
        f"and for {both[1]:.0%} of {rows} new rows."
    )


@explorer(rows=Slider("test rows", 25, 1600, 25, 100))
def shake_the_test_set(figure: Figure, rows: int) -> str:
    rates = np.random.default_rng(16).binomial(rows, TRUE_ERROR_RATE, REPEATS) / rows
    low, high = np.quantile(rates, [0.025, 0.975])
    axes = figure.subplots()
    axes.axvspan(low, high, color=ORANGE, alpha=0.2, label="the middle 95%")
    axes.vlines(*_spikes(rates), color=BLUE, linewidth=2)
    axes.axvline(TRUE_ERROR_RATE, color="black", linestyle="dashed", label="the true rate")
    axes.set(xlabel="measured error rate", ylabel="test sets", xlim=(-0.01, 0.55), ylim=(0, None))
    axes.legend(frameon=False)
    return (
        f"We tested one model on {REPEATS:,} test sets of {rows} rows. 95% of the error rates are "
        f"between {low:.2f} and {high:.2f}."
    )


def _spikes(values: np.ndarray) -> tuple[np.ndarray, int, np.ndarray]:
    distinct, counts = np.unique(values, return_counts=True)
    return distinct, 0, counts


@explorer(
    across=Choice("horizontal axis", BATTERY_FEATURES, "age_months"),
    up=Choice("vertical axis", BATTERY_FEATURES, "cycles"),
)
def inspect_the_batteries(figure: Figure, across: str, up: str) -> str:
    batteries = load("batteries")
    x, y, failed = getattr(batteries, across), getattr(batteries, up), batteries.failed == 1
    cloud, shares = figure.subplots(1, 2, width_ratios=[3, 2])
    cloud.scatter(x[~failed], y[~failed], s=10, color=BLUE, label="did not fail")
    cloud.scatter(x[failed], y[failed], s=12, color=ORANGE, marker="^", label="failed")
    cloud.set(xlabel=across, ylabel=up)
    cloud.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    fifths = np.array_split(x.argsort(kind="stable"), 5)
    rates = [failed[rows].mean() for rows in fifths]
    shares.bar(range(5), rates, color=ORANGE, tick_label=[f"{x[r].mean():.0f}" for r in fifths])
    shares.set(xlabel=f"{across} (group means)", ylabel="share that failed", ylim=(0, 1))
    listed = ", ".join(f"{rate:.0%}" for rate in rates)
    return f"In five equal groups, from low {across} to high, the shares that failed are {listed}."
