import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from sklearn.preprocessing import OneHotEncoder

from lessonkit.data.files import read_table
from lessonkit.explorers import Choice, Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE

MASS = "Body Mass (g)"
WEIGHED = read_table("penguins_raw").dropna(subset=MASS).reset_index(drop=True)
SPECIES = WEIGHED["Species"].str.split().str[0]
HIDDEN_BIRDS = 100
STEPS = ("median imputation", "one-hot encoding", "target encoding")
EIGHT_MASSES = [3.2, 3.4, 3.5, 3.7, 3.8, 4.0, 4.1, 4.4]


@explorer(
    lost=Choice("which masses are lost", ("random birds", "the heaviest birds"), "random birds"),
    repair=Choice(
        "what we do", ("drop the rows", "fill with 0", "fill with the median"), "drop the rows"
    ),
)
def fill_the_gaps(figure: Figure, lost: str, repair: str) -> str:
    true = WEIGHED[MASS].to_numpy()
    shuffled = np.random.RandomState(17).permutation(true)
    kept = (shuffled if lost == "random birds" else np.sort(true))[:-HIDDEN_BIRDS]
    fills = {"drop the rows": [], "fill with 0": [0], "fill with the median": [np.median(kept)]}
    added = np.repeat(fills[repair], HIDDEN_BIRDS)
    after, edges = np.concatenate([kept, added]), list(range(-125, 6500, 250))
    axes = figure.subplots()
    axes.hist([kept, added], edges, stacked=True, color=[BLUE, ORANGE], label=["known", "filled"])
    axes.hist(true, edges, histtype="step", color="black", label="the true masses")
    axes.set(xlabel="body mass (g)", ylabel="penguins", ylim=(0, 160))
    axes.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    return (
        f"The mean is now {after.mean():.0f} g, and the standard deviation {after.std():.0f} g. "
        f"The true values are {true.mean():.0f} g and {true.std():.0f} g."
    )


@explorer(
    encoding=Choice(
        "encoding",
        ("Adelie 0, Gentoo 1, Chinstrap 2", "Adelie 0, Chinstrap 1, Gentoo 2", "one-hot"),
        "Adelie 0, Gentoo 1, Chinstrap 2",
    )
)
def number_the_species(figure: Figure, encoding: str) -> str:
    names = sorted(set(SPECIES)) if encoding == "one-hot" else encoding.split()[::2]
    codes, mass = SPECIES.map(names.index).to_numpy(dtype=int), WEIGHED[MASS].to_numpy()
    columns = np.eye(3) if encoding == "one-hot" else np.array([[1, 0], [1, 1], [1, 2]])
    predictions = columns @ np.linalg.lstsq(columns[codes], mass)[0]
    axes = figure.subplots()
    spread = np.random.RandomState(17).uniform(-0.15, 0.15, len(mass))
    axes.scatter(codes + spread, mass, s=8, color=GREY, alpha=0.5)
    style = "D" if encoding == "one-hot" else "D-"
    axes.plot(range(3), predictions, style, color=ORANGE, markersize=9, label="prediction")
    axes.set_xticks(range(3), names)
    axes.set(xlabel="species", ylabel="body mass (g)")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    rmse = np.sqrt(np.mean((predictions[codes] - mass) ** 2))
    return f"A linear model with this encoding has a training RMSE of {rmse:.0f} g."


def _prepared(step: str, tags: pd.Series, learn_from: np.ndarray) -> np.ndarray:
    """Every bird's features, with each step learnt from the rows `learn_from`."""
    measured = WEIGHED[["Flipper Length (mm)", "Delta 15 N (o/oo)"]].to_numpy()
    columns = [SimpleImputer(strategy="median").fit(measured[learn_from]).transform(measured)]
    if step == "one-hot encoding":
        encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        columns.append(encoder.fit(tags.to_frame().iloc[learn_from]).transform(tags.to_frame()))
    if step == "target encoding":
        mass = WEIGHED[MASS].iloc[learn_from]
        columns.append(tags.map(mass.groupby(tags).mean()).fillna(mass.mean()).to_numpy())
    return np.column_stack(columns)


def _validated(step: str, tags: pd.Series, inside: bool) -> float:
    mass, errors = WEIGHED[MASS].to_numpy(), []
    from_all_rows = _prepared(step, tags, np.arange(len(mass)))
    for train, test in KFold(5, shuffle=True, random_state=0).split(mass):
        X = _prepared(step, tags, train) if inside else from_all_rows
        errors.extend(Ridge().fit(X[train], mass[train]).predict(X[test]) - mass[test])
    return float(np.sqrt(np.mean(np.square(errors))))


@explorer(tags=Choice("different tags", (3, 30, 100, 300), 3))
def move_the_step(figure: Figure, tags: int) -> str:
    drawn = pd.Series(np.random.RandomState(17).randint(tags, size=len(WEIGHED)))
    before, inside = ([_validated(step, drawn, each) for step in STEPS] for each in (False, True))
    axes, places = figure.subplots(), np.arange(len(STEPS))
    for bars in (
        axes.bar(places - 0.2, before, 0.4, color=ORANGE, hatch="//", label="before the split"),
        axes.bar(places + 0.2, inside, 0.4, color=BLUE, label="inside each fold"),
    ):
        axes.bar_label(bars, fmt="%.0f")
    axes.set_xticks(places, STEPS)
    axes.set(ylabel="cross-validated RMSE (g)", ylim=(0, 700))
    axes.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    return (
        f"With {tags} random tags, target encoding scores {before[-1]:.0f} g before the split and "
        f"{inside[-1]:.0f} g inside each fold. Without the tags, the RMSE is {inside[0]:.0f} g."
    )


@explorer(typed=Slider("the ninth mass, as typed (kg)", 5, 45, 5, 5))
def mistype_one_value(figure: Figure, typed: int) -> str:
    masses = np.array([*EIGHT_MASSES, typed])
    axes = figure.subplots()
    axes.scatter(masses, range(1, 10), color=GREY, zorder=3)
    axes.axvline(np.median(masses), color=BLUE, label="median")
    axes.axvline(masses.mean(), color=ORANGE, linestyle="dashed", label="mean")
    axes.set(xlabel="body mass (kg)", ylabel="penguin", xlim=(0, 47))
    axes.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    return f"The mean is {masses.mean():.1f} kg, and the median is {np.median(masses):.1f} kg."
