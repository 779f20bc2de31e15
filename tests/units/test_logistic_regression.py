import math
from itertools import pairwise

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from grader.release.handout import self_checks
from lessonkit.checks import assess
from lessonkit.compare import matches, rounded
from lessonkit.data import load
from lessonkit.data.classification import split
from lessonkit.explorers.logistic_regression import (
    move_the_curve,
    stretch_the_scores,
    weaken_the_penalty,
)
from lessonkit.probe import Probe
from solutions_lib import logistic_regression as ref
from solutions_lib.cases import logistic_regression as cases
from solutions_lib.maths.logistic import best_logistic
from tests.support import answered, master_of, verdicts_of

UNIT = "18_logistic_regression"
FLIGHTS = load("shuttle")
CELSIUS = (FLIGHTS.fahrenheit - 32) / 1.8
SHUTTLE = sm.Logit(FLIGHTS.damaged, sm.add_constant(CELSIUS)).fit(disp=False)
X3, Y3 = [12, 16, 24], [1, 1, 0]
P3 = ref.sigmoid(ref.scores(4, -0.25, X3))
STEPPED = ref.step(4, -0.25, ref.gradient(X3, Y3, P3), 0.01)
QUOTED = [
    [[p, ref.log_odds(ref.odds(p, 1))] for p in (0.1, 0.2, 0.5, 0.8, 0.9)],
    [0.25, 0.01, 1 + math.exp(-1), P3, 1 - P3, ref.likelihood(Y3, P3), ref.log_loss(Y3, P3)],
    [ref.log_loss([y], [p]) for y, p in zip(Y3, P3)],
    [ref.gradient(X3, Y3, P3), STEPPED],
    [ref.odds_ratio(SHUTTLE.params[1], change) for change in (1, 5)],
    [99 * 0.124, [ref.probability_after(p, 0.124) for p in (0.5, 0.99)], 0.99],
    [ref.boundary(*SHUTTLE.params), 3 / (1 + 3)],
    [np.exp([2, 1, -1]), np.exp([2, 1, -1]).sum(), ref.softmax([2, 1, -1])],
    ref.class_loss(ref.softmax([2, 1, -1]), 1),
]


def loss_by_loop(actual, probabilities):
    total = 0
    for y, p in zip(actual, probabilities):
        total -= math.log(p) if y == 1 else math.log(1 - p)
    return total / len(actual)


def loss_by_distance(actual, probabilities):
    return -np.log1p(-np.abs(actual - probabilities)).mean()


def fit_with_a_column_of_ones(X, y, rate, steps, alpha):
    design = np.column_stack([np.ones(len(X)), X])
    b = np.zeros(design.shape[1])
    for _ in range(steps):
        errors = special.expit(design @ b) - y
        b -= rate * (errors @ design / len(y) + alpha * np.append(0, b[1:]))
    return b[0], b[1:]


def fit_by_feature(X, y, rate, steps, alpha):
    b0, b = 0, [0] * len(X[0])
    for _ in range(steps):
        odds = np.exp([b0 + np.dot(row, b) for row in X])
        residuals = y - odds / (1 + odds)
        b = [(1 - rate * alpha) * bj + rate * np.mean(residuals * x) for bj, x in zip(b, X.T)]
        b0 += rate * residuals.mean()
    return [b0, b]


def points_by_edges(actual, p, bins):
    edges = np.linspace(0, 1, bins + 1)
    edges[0] = -1
    groups = [(low < p) & (p <= high) for low, high in pairwise(edges)]
    return np.array([[p[rows].mean(), actual[rows].mean()] for rows in groups if rows.any()]).T


def points_by_counting(actual, p, bins):
    place = np.digitize(p, [each / bins for each in range(1, bins)], right=True)
    counts = np.bincount(place)
    return [np.bincount(place, each)[counts > 0] / counts[counts > 0] for each in (p, actual)]


ALTERNATIVES = {
    "mean_log_loss": [loss_by_loop, loss_by_distance],
    "fit_logistic": [fit_with_a_column_of_ones, fit_by_feature],
    "calibration_points": [points_by_edges, points_by_counting],
}


@pytest.mark.parametrize("seed", range(3))
def test_losses_and_curves_agree_with_the_libraries(seed):
    rng = np.random.default_rng(seed)
    for rows in (case.arguments for case in cases.log_loss(rng)):
        assert ref.log_loss(*rows) == pytest.approx(metrics.log_loss(*rows, labels=[0, 1]))
    for actual, p, bins in (case.arguments for case in cases.calibration_points(rng)):
        expected = np.array(calibration_curve(actual, p, n_bins=bins)[::-1])
        assert np.array(ref.calibration_points(actual, p, bins)) == pytest.approx(expected)
    z = rng.normal(0, 300, 5)
    assert ref.sigmoid(z) == pytest.approx(special.expit(z))
    assert ref.softmax(z + 1000) == pytest.approx(special.softmax(z))


def test_the_hand_calculations_agree_with_statsmodels():
    model, b = sm.Logit(Y3, sm.add_constant(X3)), np.array([4, -0.25])
    assert ref.likelihood(Y3, P3) == pytest.approx(math.exp(model.loglike(b)))
    assert ref.gradient(X3, Y3, P3) == pytest.approx(-model.score(b) / 3)
    assert ref.log_loss(Y3, ref.sigmoid(ref.scores(*STEPPED, X3))) < ref.log_loss(Y3, P3)
    cold, warm = SHUTTLE.predict([[1, 14], [1, 19]])
    assert ref.probability_after(cold, ref.odds_ratio(SHUTTLE.params[1], 5)) == pytest.approx(warm)
    assert SHUTTLE.predict([1, ref.boundary(*SHUTTLE.params)]) == pytest.approx(0.5)


@pytest.mark.parametrize("alpha", [0.01, 0.5])
def test_gradient_descent_reaches_scikit_learns_fit_with_c_as_the_lesson_defines_it(alpha):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 3))
    y, C = (X[:, 0] + rng.normal(size=60) > 0.5).astype(int), 1 / (60 * alpha)
    model = LogisticRegression(C=C, tol=1e-10).fit(X, y)
    for fit in (ref.fit_logistic(X, y, 1, 600, alpha), best_logistic(X, y, C)):
        assert np.append(*fit) == pytest.approx(np.append(model.intercept_, model.coef_), abs=1e-5)


def test_the_shuttle_table_gives_the_published_fit():
    fit = sm.Logit(FLIGHTS.damaged, sm.add_constant(FLIGHTS.fahrenheit)).fit(disp=False)
    assert fit.params == pytest.approx([15.043, -0.232], abs=5e-4)
    assert FLIGHTS.damaged[CELSIUS < 18].tolist() == [1] * 4


def test_the_penguin_answers_are_scikit_learns_even_when_rounded():
    birds = load("penguins")
    X, X_test, y, y_test = split(birds.matrix(*birds.columns[2:6]), (birds.sex == "male") * 1, 40)
    ours = ref.probabilities_for_each([0.01, 1, 100], X, y, X_test)
    fits = [make_pipeline(StandardScaler(), LogisticRegression(C=C)) for C in (0.01, 1, 100)]
    theirs = [each.fit(X, y).predict_proba(X_test)[:, 1] for each in fits]
    # One bird lies on the boundary, within the solver's tolerance. Either side must earn the marks.
    scores = [each.score(X_test, y_test) for each in fits]
    for typed in (scores, rounded(scores, 2)):
        assert matches(typed, ref.accuracies(y_test, ours), places=2)
    losses = [metrics.log_loss(y_test, p) for p in theirs]
    assert matches(rounded(losses, 2), ref.log_losses(y_test, ours), places=2)
    # The written question rests on these.
    assert rounded(losses, 2) == [0.65, 0.32, 0.45]
    assert rounded(ref.accuracies(y_test, ours), 2)[1:] == [0.87, 0.86]


def test_a_label_that_is_not_0_or_1_is_refused():
    with pytest.raises(ValueError, match="0 or 1"):
        ref.log_loss([1, 2], [0.5, 0.5])


def test_the_explorer_reports_the_curves_loss_and_the_best_possible():
    _, caption = move_the_curve.draw(middle=20, slope=-0.5)
    loss = metrics.log_loss(FLIGHTS.damaged, special.expit(10 - 0.5 * CELSIUS))
    assert f"The log loss is {loss:.3f}." in caption
    assert f"best curve has a log loss of {-SHUTTLE.llf / 23:.3f}" in caption


def test_the_slope_never_settles_when_the_classes_are_separable():
    captions = [weaken_the_penalty.draw(power=power)[1] for power in (-3, 0, 3, 4)]
    slopes = [float(each.split("slope is ")[1].split(". ")[0]) for each in captions]
    assert (np.diff(slopes) < -0.5).all()
    assert all("accuracy is 100%" in each for each in captions)


def test_stretching_the_scores_changes_the_loss_but_not_the_accuracy():
    captions = [stretch_the_scores.draw(factor=factor)[1] for factor in (1, 0.25, 5)]
    assert len({each.split("accuracy is ")[1][:5] for each in captions}) == 1
    assert np.argmin([float(each[-6:-1]) for each in captions]) == 0


@pytest.mark.parametrize(
    ("label", "is_right"), [("real probability", True), ("predicted probability", False)]
)
def test_the_share_that_leaked_may_be_called_a_real_probability(label, is_right, grader_for):
    solution = master_of(UNIT).solutions()["calibration_plot_answer"]
    sources = {"calibration_plot_answer": f"{solution}\nplt.ylabel({label!r})"}
    graded = grader_for(UNIT).try_out(master_of(UNIT), answered(UNIT) | sources)
    assert all(each.outcome == "right" for each in verdicts_of(UNIT, graded).values()) == is_right


def test_a_practice_function_is_not_said_to_be_marked_later():
    question = self_checks(master_of(UNIT).cells)["predict_probability"]
    found, _, lines = assess(question, Probe({"predict_probability": ref.predict_probability}))
    assert found == "fine"
    assert "marked later" not in " ".join(lines)
