from functools import cache

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import KFold, PredefinedSplit, cross_val_predict

from lessonkit.data.files import read_table
from lessonkit.explorers import Choice, explorer
from lessonkit.figures import BLUE, GREY, ORANGE

FLATS, WAITING = read_table("flats"), read_table("flats_waiting")
# The standard deviations of a farm's shared error and of a tree's own error, in kg.
FARM_ERROR, TREE_ERROR, STUDIES = 11, 5, 1000


@cache
def _two_rmses(use_boxes: bool, clean: bool, by_farm: bool) -> tuple[float, float]:
    """A forest's RMSE in cross-validation, and on the new farms."""
    old, new = read_table("orchards"), read_table("orchards_new")
    table = pd.concat([old, new], ignore_index=True)
    if clean:
        table["variety"] = table["variety"].str.lower()
        table["height"] = table["height"].where(table["height"] < 10, table["height"] / 100)
    unused = ["farm", "kg"] if use_boxes else ["farm", "kg", "boxes"]
    X, X_new = np.split(pd.get_dummies(table.drop(columns=unused)).to_numpy(float), [len(old)])
    forest = RandomForestRegressor(20, random_state=0)
    folds = PredefinedSplit(old["farm"] % 5) if by_farm else KFold(5, shuffle=True, random_state=0)
    validated = cross_val_predict(forest, X, old["kg"], cv=folds) - old["kg"]
    real = forest.fit(X, old["kg"]).predict(X_new) - new["kg"]
    return float(np.sqrt(np.mean(validated**2))), float(np.sqrt(np.mean(real**2)))


@explorer(
    boxes=Choice("the column boxes", ("used", "left out"), "used"),
    folds=Choice("each fold holds", ("random trees", "whole farms"), "random trees"),
    table=Choice("heights and varieties", ("as typed", "cleaned"), "as typed"),
)
def repair_the_project(figure: Figure, boxes: str, folds: str, table: str) -> str:
    expected, real = _two_rmses(boxes == "used", table == "cleaned", folds == "whole farms")
    axes = figure.subplots()
    bars = axes.bar(["in cross-validation", "on new farms"], [expected, real], color=[ORANGE, BLUE])
    axes.bar_label(bars, fmt="%.2f")
    baseline = read_table("orchards")["kg"].std(ddof=0)
    axes.axhline(baseline, color=GREY, linestyle="dashed", label="baseline: predict the mean")
    axes.set(ylabel="RMSE (kg)", ylim=(0, 70))
    axes.legend(loc="upper left", frameon=False)
    return f"Cross-validation says {expected:.1f} kg. The RMSE on new farms is {real:.1f} kg."


@explorer(
    farms=Choice("farms", (4, 10, 40, 100), 10),
    trees=Choice("trees on each farm", (4, 10, 40, 100), 10),
)
def count_the_farms(figure: Figure, farms: int, trees: int) -> str:
    rng = np.random.default_rng(21)
    # A farm's squared errors add up to those of its mean error, plus those around that mean.
    means = rng.normal(0, np.hypot(FARM_ERROR, TREE_ERROR / trees**0.5), (STUDIES, farms))
    around = TREE_ERROR**2 * rng.chisquare(trees - 1, (STUDIES, farms)) / trees
    rmses = np.sqrt((means**2 + around).mean(axis=1))
    low, high = np.quantile(rmses, [0.025, 0.975])
    axes = figure.subplots()
    axes.axvspan(low, high, color=ORANGE, alpha=0.2, label="the middle 95%")
    axes.hist(rmses, np.arange(3, 25, 0.25).tolist(), color=BLUE)
    axes.axvline(
        np.hypot(FARM_ERROR, TREE_ERROR), color="black", ls="dashed", label="the true RMSE"
    )
    axes.set(xlabel="measured RMSE (kg)", ylabel="simulated studies")
    axes.legend(frameon=False)
    return (
        f"With {farms} farms of {trees} trees, 95% of the measured RMSEs lie between "
        f"{low:.1f} and {high:.1f} kg."
    )


@explorer(column=Choice("column", list(WAITING.columns), "position"))
def inspect_a_column(figure: Figure, column: str) -> str:
    old, new = FLATS[column], WAITING[column]
    both = pd.concat([old, new], ignore_index=True)
    is_number = pd.api.types.is_numeric_dtype(both)
    if is_number:
        edges = np.histogram_bin_edges(both.dropna(), 25)
    else:
        codes, names = pd.factorize(both, sort=True)
        both, edges = pd.Series(codes).where(codes >= 0), np.arange(len(names) + 1) - 0.5
    cloud, *counts = figure.subplots(1, 3, sharey=True, width_ratios=[2, 1, 1])
    figure.subplots_adjust(left=0.17, wspace=0.15)
    cloud.scatter(FLATS["kwh"] / 1000, both[: len(old)], s=8, color=BLUE, alpha=0.4)
    cloud.set(title="flats", xlabel="kwh (thousands)", ylabel=column)
    parts = [("flats", both[: len(old)], BLUE), ("waiting", both[len(old) :], ORANGE)]
    for axes, (title, values, colour) in zip(counts, parts):
        axes.hist(values.dropna(), edges, orientation="horizontal", rwidth=0.85, color=colour)
        axes.set(title=title, xlabel="rows")
    if not is_number:
        cloud.set_yticks(range(len(names)), [f'"{name}"' for name in names])
    return (
        f"Different values of {column}: {old.nunique()} in flats, and {new.nunique()} in waiting. "
        f"Gaps: {old.isna().sum()} in flats, and {new.isna().sum()} in waiting."
    )
