"""Four two-class models with scikit-learn's default settings, so that marking needs only NumPy.

Each is fitted to X and labels of 0 and 1, and scores the queries. A score above 0 predicts 1.
"""

import numpy as np

from solutions_lib import judging_classifiers as measures
from solutions_lib.maths.inputs import Floats, paired
from solutions_lib.maths.logistic import best_logistic
from solutions_lib.maths.on_paper import bullets, term
from solutions_lib.maths.scaling import standardise

TOLERANCE = 1e-8
MAX_STEPS = 100_000


def logistic_regression(X: Floats, y: Floats, queries: Floats) -> Floats:
    """Log odds, with C = 1 and an unpenalised intercept."""
    intercept, b = best_logistic(X, y)
    return intercept + queries @ b


def naive_bayes(X: Floats, y: Floats, queries: Floats) -> Floats:
    """Log odds under an independent normal distribution for each feature and class."""

    def log_joint(rows: Floats) -> Floats:
        variance = rows.var(axis=0) + 1e-9 * X.var(axis=0).max()
        terms = np.log(variance) + (queries - rows.mean(axis=0)) ** 2 / variance
        return np.log(len(rows)) - terms.sum(axis=1) / 2

    return log_joint(X[y == 1]) - log_joint(X[y == 0])


def lda(X: Floats, y: Floats, queries: Floats) -> Floats:
    """Log odds under normal distributions that share one covariance."""
    means = np.array([X[y == label].mean(axis=0) for label in (0, 1)])
    within = X - means[y.astype(int)]
    weights = np.linalg.solve(within.T @ within / len(X), means[1] - means[0])
    return (queries - means.mean(axis=0)) @ weights + np.log(y.mean() / (1 - y.mean()))


def svm(X: Floats, y: Floats, queries: Floats) -> Floats:
    """Margins with a radial kernel and C = 1, by sequential minimal optimisation."""

    def kernel(rows: Floats) -> Floats:
        return np.exp(-((rows[:, None] - X) ** 2).sum(axis=2) / (X.shape[1] * X.var()))

    gram, weights, gradient = kernel(X), np.zeros(len(X)), 2.0 * y - 1
    for _ in range(MAX_STEPS):
        # A positive row's weight lies between 0 and 1, and a negative row's between −1 and 0.
        up = np.where(weights < y, gradient, -np.inf).argmax()
        gaps = np.where(weights > y - 1, gradient[up] - gradient, 0).clip(0)
        if gaps.max() < TOLERANCE:
            return kernel(queries) @ weights + gradient[up]
        curvature = (2 - 2 * gram[up]).clip(1e-12)
        down = (gaps**2 / curvature).argmax()
        room = min(y[up] - weights[up], weights[down] - (y[down] - 1))
        step = min(gaps[down] / curvature[down], room)
        weights[[up, down]] += step, -step
        gradient -= step * (gram[up] - gram[down])
    raise ArithmeticError("the support vector machine did not converge")


MODELS = (logistic_regression, naive_bayes, lda, svm)
NAMES = ("Logistic regression", "Naive Bayes", "LDA", "SVM")


def scores(X: Floats, y: Floats, queries: Floats) -> list[Floats]:
    """Each model's scores, with the features standardised by the training rows."""
    X, y = paired(X, y, dimensions=2)
    if set(y) != {0, 1}:
        raise ValueError("the training labels must be 0 and 1, with some of each")
    return [model(standardise(X), y, standardise(X, queries)) for model in MODELS]


def accuracies(actual: Floats, scored: list[Floats]) -> list[float]:
    return [float(measures.accuracy(measures.confusion(actual, each > 0))) for each in scored]


def recalls(actual: Floats, scored: list[Floats]) -> list[float]:
    return [float(measures.recall(measures.confusion(actual, each > 0))) for each in scored]


def aucs(actual: Floats, scored: list[Floats]) -> list[float]:
    return [float(measures.auc(actual, each)) for each in scored]


def show_accuracies(actual: Floats, scored: list[Floats]) -> str:
    return _each_model([measures.show_accuracy(measures.confusion(actual, s > 0)) for s in scored])


def show_recalls(actual: Floats, scored: list[Floats]) -> str:
    return _each_model([measures.show_recall(measures.confusion(actual, s > 0)) for s in scored])


def show_aucs(actual: Floats, scored: list[Floats]) -> str:
    positives, negatives = int(np.sum(actual)), len(actual) - int(np.sum(actual))
    wins = [term(positives * negatives * auc) for auc in aucs(actual, scored)]
    lines = _each_model([f"{each} / ({positives} × {negatives})" for each in wins])
    return f"Count the pairs in which the positive row has the higher score.\n\n{lines}"


def _each_model(steps: list[str]) -> str:
    return bullets(f"{name}: {step}" for name, step in zip(NAMES, steps, strict=True))
