from functools import cache

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, roc_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lessonkit.data import load
from lessonkit.data.classification import split
from lessonkit.explorers import Slider, explorer
from lessonkit.figures import BLUE, GREY, ORANGE, RED


@cache
def tumour_scores() -> tuple[NDArray, NDArray]:
    """The validation tumours' labels, and their scores under logistic regression."""
    tumours = load("breast_cancer")
    X = tumours.matrix("mean_radius", "mean_texture")
    X_train, X_test, y_train, y_test = split(X, tumours.malignant.astype(int), 300)
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)
    return y_test, model.predict_proba(X_test)[:, 1]


@explorer(frauds=Slider("frauds in 1,000 payments", 20, 500, 20, 500))
def make_it_rare(figure: Figure, frauds: int) -> str:
    caught, alarms = frauds * 4 // 5, (1000 - frauds) // 20
    groups = [
        ("fraud, flagged", caught, ORANGE, "^"),
        ("honest, flagged", alarms, BLUE, "o"),
        ("fraud, missed", frauds - caught, RED, "x"),
        ("honest, not flagged", 1000 - frauds - alarms, "#BBBBBB", "."),
    ]
    figure.subplots_adjust(left=0.02, right=0.72, bottom=0.03)
    plot, start = figure.subplots(), 0
    for name, count, colour, marker in groups:
        row, column = np.divmod(start + np.arange(count), 40)
        plot.scatter(column, -row, s=22, color=colour, marker=marker, label=f"{name}: {count}")
        start += count
    plot.set(title="1,000 payments, with the flagged ones first")
    plot.set_axis_off()
    plot.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return (
        f"Recall is still 80%. {caught} of the {caught + alarms} flagged payments are frauds, "
        f"so precision is {caught / (caught + alarms):.0%}."
    )


@explorer(threshold=Slider("threshold", 0, 1, 0.01, 0.5))
def slide_the_threshold(figure: Figure, threshold: float) -> str:
    actual, scores = tumour_scores()
    (tn, fp), (fn, tp) = confusion_matrix(actual, scores >= threshold)
    piles, curve = figure.subplots(1, 2, width_ratios=[1.4, 1])
    for label, sign, colour in [(0, 1, BLUE), (1, -1, ORANGE)]:
        counts, edges = np.histogram(scores[actual == label], bins=20, range=(0, 1))
        piles.stairs(sign * counts, edges, fill=True, color=colour)
    piles.axvline(threshold, color="black")
    for height, left, right in [(97, f"TN {tn}", f"FP {fp}"), (-62, f"FN {fn}", f"TP {tp}")]:
        piles.text(threshold - 0.02, height, left, ha="right")
        piles.text(threshold + 0.02, height, right, ha="left")
    piles.set(xlim=(-0.22, 1.22), ylim=(-70, 110), xlabel="score", xticks=[0, 0.5, 1])
    piles.set(ylabel="tumours", title="Benign above, malignant below")
    piles.set_yticks([-50, 0, 50], ["50", "0", "50"])

    curve.plot(*roc_curve(actual, scores)[:2], color=GREY)
    curve.plot([0, 1], [0, 1], color=GREY, linestyle="dotted")
    curve.scatter(np.mean(scores[actual == 0] >= threshold), tp / actual.sum(), color=RED, zorder=3)
    curve.set(xlabel="false positive rate", ylabel="true positive rate", title="ROC curve")
    curve.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    return (
        f"With a threshold of {threshold:.2f}, the model misses {fn} of the {fn + tp} malignant "
        f"tumours. It flags {fp} of the {tn + fp} benign ones."
    )


@explorer(miss=Slider("cost of a miss", 1, 30, 1, 1))
def price_the_errors(figure: Figure, miss: int) -> str:
    actual, scores = tumour_scores()
    fpr, tpr, thresholds = (each[1:] for each in roc_curve(actual, scores, drop_intermediate=False))
    costs = (fpr * (1 - actual.mean()) + miss * (1 - tpr) * actual.mean()).round(9)
    best = costs.argmin()
    plot = figure.subplots()
    plot.plot(thresholds, costs, color=BLUE, drawstyle="steps-post")
    plot.axvline(0.5, color=GREY, linestyle="dotted", label="the usual threshold")
    plot.scatter(thresholds[best], costs[best], color=RED, zorder=3, label="the lowest cost")
    plot.set(xlabel="threshold", ylabel="average cost for each tumour", ylim=(0, None))
    plot.legend(loc="upper center")
    return (
        f"A false alarm costs 1, and a miss costs {miss}. The best threshold for these "
        f"tumours is {thresholds[best]:.2f}. Its average cost is {costs[best]:.2f}."
    )
