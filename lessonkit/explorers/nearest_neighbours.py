import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import KNeighborsClassifier

from lessonkit.class_regions import draw_regions, grid_over
from lessonkit.data import load
from lessonkit.data.classification import TOWN, split
from lessonkit.explorers import Choice, Slider, explorer
from lessonkit.figures import GREY

GRAMS_IN = {"grams": 1, "kilograms": 1_000, "tonnes": 1_000_000}


@explorer(
    age=Slider("age of the query", 22, 66, 1, 40),
    income=Slider("income of the query", 22, 78, 1, 50),
    k=Slider("k", 1, 15, 1, 1),
    metric=Choice("distance", ("Euclidean", "Manhattan", "Mahalanobis"), "Euclidean"),
)
def ask_the_neighbours(figure: Figure, age: int, income: int, k: int, metric: str) -> str:
    X, query = TOWN.matrix("age", "income"), [[age, income]]
    extra = {"VI": np.linalg.inv(np.cov(X.T))} if metric == "Mahalanobis" else {}
    # A tree, because the brute-force search starts threads that cost more than they save here.
    model = KNeighborsClassifier(
        k, metric=metric.lower(), metric_params=extra, algorithm="ball_tree"
    )
    # "owns" is label 0, so that it wins a tied vote, as the lesson's alphabetical rule says.
    (reach,), (rows,) = model.fit(X, 1 - TOWN.owns).kneighbors(query, k + 1)

    plot = figure.subplots()
    plot.set(xlim=(10, 80), ylim=(15, 85), aspect="equal")
    plot.set(xlabel="age (years)", ylabel="income (thousands of euros)")
    draw_regions(plot, model.predict, X, 1 - TOWN.owns, ["owns", "rents"], size=30)
    xs, ys, points = grid_over(plot)
    away = pairwise_distances(points, query, metric=metric.lower(), **extra).reshape(xs.shape)
    plot.contour(xs, ys, away, levels=[reach[k - 1]], colors="black", linewidths=1)
    for row in rows[:k]:
        plot.plot([age, X[row, 0]], [income, X[row, 1]], color=GREY, linewidth=1, zorder=1)
    plot.scatter(age, income, marker="*", s=110, color="black", label="query", zorder=3)
    plot.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)

    owners = TOWN.owns[rows[:k]].sum()
    verdict = "owns" if 2 * owners >= k else "rents"
    rule = "The votes are a tie, so we use alphabetical order. " if 2 * owners == k else ""
    tie = " The next person is equally near: a tie." if np.isclose(*reach[-2:]) else ""
    return (
        f"Votes: owns {owners}, rents {k - owners}. {rule}Prediction: {verdict}. "
        f"Neighbour number {k} is at distance {reach[k - 1]:.2f}.{tie}"
    )


@explorer(unit=Choice("body mass in", (*GRAMS_IN, "both standardised"), "grams"))
def weigh_the_penguins(figure: Figure, unit: str) -> str:
    penguins = load("penguins")
    X = penguins.matrix("bill_length_mm", "body_mass_g")
    X_train, X_test, y_train, y_test = split(X, penguins.species, 200)
    units = np.array([1, GRAMS_IN[unit]]) if unit in GRAMS_IN else X_train.std(axis=0)
    model = KNeighborsClassifier(5).fit(X_train / units, y_train)

    plot = figure.subplots()
    draw_regions(plot, lambda points: model.predict(points / units), X_train, y_train)
    plot.set(xlabel="bill length (mm)", ylabel="body mass (g)", title=f"Regions of 5-NN: {unit}")
    plot.legend(loc="upper left")
    accuracy = model.score(X_test / units, y_test)
    return f"The model is right for {accuracy:.0%} of the {len(y_test)} validation penguins."


@explorer(
    k=Slider("k", 1, 151, 2, 15),
    labels=Choice("species", ("as recorded", "shuffled"), "as recorded"),
)
def mark_its_own_homework(figure: Figure, k: int, labels: str) -> str:
    penguins = load("penguins")
    X, y = penguins.matrix("bill_length_mm", "body_mass_g"), penguins.species
    # Birds with identical measurements would tie for the place of nearest.
    distinct = np.sort(np.unique(X, axis=0, return_index=True)[1])
    X, y = X[distinct], y[distinct]
    if labels == "shuffled":
        y = np.random.default_rng(13).permutation(y)
    X_train, X_test, y_train, y_test = split(X, y, 200)
    units = X_train.std(axis=0)
    model = KNeighborsClassifier(k, algorithm="ball_tree").fit(X_train / units, y_train)
    scores = [model.score(X_train / units, y_train), model.score(X_test / units, y_test)]

    plot, bars = figure.subplots(1, 2, width_ratios=[3, 1.2])
    draw_regions(plot, lambda points: model.predict(points / units), X_train, y_train, side=50)
    plot.set(xlabel="bill length (mm)", ylabel="body mass (g)", title=f"k = {k}")
    plot.legend(loc="upper left")
    bars.bar_label(bars.bar(["training", "validation"], scores, color=GREY), fmt="%.2f")
    bars.set(title="accuracy", ylim=(0, 1.1), yticks=[])
    return (
        f"With k = {k}, accuracy is {scores[0]:.0%} in training and {scores[1]:.0%} in validation."
    )
