from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from grader.scheme.sheet import Sheet
from lessonkit.compare import matches, rounded
from lessonkit.data import load
from lessonkit.data.classification import PAYMENTS, split
from lessonkit.drawing import describe
from lessonkit.explorers.judging_classifiers import (
    make_it_rare,
    price_the_errors,
    slide_the_threshold,
    tumour_scores,
)
from lessonkit.personal.judging_classifiers import my_numbers
from lessonkit.probe import Probe
from solutions_lib import judging_classifiers as ref
from solutions_lib.cases import judging_classifiers as cases
from solutions_lib.judging_classifiers import models
from tests.support import graded_cells

WATCHDOG, SLEEPER = [[932, 48], [4, 16]], [[980, 0], [20, 0]]
QUOTED = [
    [[*ref.measures(each), 1 - ref.accuracy(each)] for each in (WATCHDOG, SLEEPER)],
    100 * ref.accuracy(WATCHDOG),
    ref.average_cost(WATCHDOG, 5, 200),
    PAYMENTS.score,
    WATCHDOG[0][0] / sum(WATCHDOG[0]),
    ref.area_under([0, 0.2], [0.5, 1]),
    ref.roc_points(PAYMENTS.fraud, PAYMENTS.score),
]


def confusion_by_loop(actual, predicted):
    matrix = np.zeros((2, 2))
    for a, p in zip(actual, predicted):
        matrix[a, p] += 1
    return matrix


def confusion_by_dot(actual, predicted):
    return [[a @ p for p in (1 - predicted, predicted)] for a in (1 - actual, actual)]


def measures_by_margins(matrix):
    hits = matrix[1, 1]
    return [
        matrix.trace() / matrix.sum(),
        hits / max(1, matrix[:, 1].sum()),
        hits / matrix[1].sum(),
    ]


def measures_by_names(matrix):
    tn, fp, fn, tp = matrix.ravel()
    return 1 - (fp + fn) / (tn + fp + fn + tp), 1 - fp / (tp + fp) if tp else 0.0, tp / (tp + fn)


def roc_by_walking(actual, scores):
    points, seen = {None: (0, 0)}, [0, 0]
    for score, label in sorted(zip(scores, actual), reverse=True):
        seen[label] += 1
        points[score] = seen[0] / sum(1 - actual), seen[1] / sum(actual)
    return list(zip(*points.values()))


def roc_by_broadcasting(actual, scores):
    flags = scores >= np.array([np.inf, *sorted(set(scores), reverse=True)])[:, None]
    return flags[:, actual == 0].mean(axis=1), flags[:, actual == 1].mean(axis=1)


def area_by_loop(x, y):
    return sum((x[i] - x[i - 1]) * (y[i] + y[i - 1]) / 2 for i in range(1, len(x)))


def area_with_triangles(x, y):
    return np.diff(x) @ y[:-1] + np.diff(x) @ np.diff(y) / 2


def costs_by_row(actual, scores, thresholds, alarm, miss):
    prices = np.where(actual == 1, miss, alarm)
    return [np.mean(prices * ((scores >= each) != actual)) for each in thresholds]


def costs_by_matrix(actual, scores, thresholds, alarm, miss):
    matrices = [confusion_by_loop(actual, (scores >= each).astype(int)) for each in thresholds]
    return (np.array(matrices) * [[0, alarm], [miss, 0]]).sum(axis=(1, 2)) / len(actual)


ALTERNATIVES = {
    "confusion": [confusion_by_loop, confusion_by_dot],
    "measures": [measures_by_margins, measures_by_names],
    "roc_points": [roc_by_walking, roc_by_broadcasting],
    "area_under": [area_by_loop, area_with_triangles],
    "threshold_costs": [costs_by_row, costs_by_matrix],
}


def test_the_lessons_figures():
    assert ref.measures(WATCHDOG) == (Fraction("0.948"), Fraction("0.25"), Fraction("0.8"))
    assert ref.majority_accuracy(WATCHDOG) == ref.accuracy(SLEEPER) == Fraction("0.98")
    assert ref.average_cost(WATCHDOG, 5, 200) == Fraction("1.04")
    assert ref.cost_of_flagging_nothing(WATCHDOG, 5, 200) == 4
    assert ref.average_cost(WATCHDOG, 5, 15) == ref.average_cost(SLEEPER, 5, 15)
    assert ref.flagged_counts(1000, 20, 80, 5) == [16, 49]
    assert ref.auc(PAYMENTS.fraud, PAYMENTS.score) == Fraction(16, 20)
    assert "(5 + 5 + 4 + 2) / (4 × 5)" in ref.show_pairs(PAYMENTS.fraud, PAYMENTS.score)


def test_what_the_lesson_says_the_extra_catches_cost():
    actual, scores = tumour_scores()
    thresholds = 0.5, 0.2, scores[actual == 1].min()
    benign_rows = [ref.confusion(actual, scores >= each)[0] for each in thresholds]
    assert benign_rows == [[156, 9], [143, 22], [84, 81]]


@pytest.mark.parametrize("seed", range(4))
def test_the_measures_agree_with_scikit_learn_with_and_without_ties(seed):
    rng = np.random.default_rng(seed)
    for rows in (case.arguments for case in cases.confusion(rng)):
        matrix = ref.confusion(*rows)
        assert matrix == metrics.confusion_matrix(*rows, labels=[0, 1]).tolist()
        expected = metrics.precision_recall_fscore_support(*rows, average="binary", zero_division=0)
        assert ref.measures(matrix) == pytest.approx((metrics.accuracy_score(*rows), *expected[:2]))
    for rows in (case.arguments for case in cases.roc_points(rng)):
        curve = np.array(metrics.roc_curve(*rows, drop_intermediate=False)[:2])
        assert np.array(ref.roc_points(*rows), float) == pytest.approx(curve)
        assert float(ref.auc(*rows)) == pytest.approx(metrics.roc_auc_score(*rows))
        assert ref.area_under(*ref.roc_corners(*rows)) == ref.auc(*rows)


def library_scores(X, y, queries, **precisely):
    kinds = LogisticRegression(**precisely), GaussianNB(), LinearDiscriminantAnalysis()
    models = [
        make_pipeline(StandardScaler(), each).fit(X, y) for each in (*kinds, SVC(**precisely))
    ]
    odds = [np.diff(model.predict_log_proba(queries)).ravel() for model in models[:3]]
    return [*odds, models[3].decision_function(queries)]


@pytest.mark.parametrize("seed", range(3))
def test_the_four_classifiers_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X, queries = rng.normal(size=(2, 150, 3)) * [1, 5, 20]
    y = (X[:, 0] + rng.normal(size=150) > 0.5).astype(int)
    pairs = zip(models.scores(X, y, queries), library_scores(X, y, queries, tol=1e-10))
    for (ours, theirs), model in zip(pairs, models.MODELS):
        assert ours == pytest.approx(theirs, abs=1e-4), model.__name__


def test_the_chinstrap_answers_are_scikit_learns_even_when_rounded():
    penguins = load("penguins")
    features = penguins.matrix("bill_depth_mm", "flipper_length_mm")
    X, X_test, y, y_test = split(features, (penguins.species == "Chinstrap").astype(int), 200)
    ours, theirs = models.scores(X, y, X_test), library_scores(X, y, X_test)
    for measure, expected in [
        (models.accuracies, [metrics.accuracy_score(y_test, s > 0) for s in theirs]),
        (models.recalls, [metrics.recall_score(y_test, s > 0) for s in theirs]),
        (models.aucs, [metrics.roc_auc_score(y_test, s) for s in theirs]),
    ]:
        assert measure(y_test, ours) == pytest.approx(expected, abs=1e-3)
        assert matches(rounded(expected, 2), measure(y_test, ours), places=2)
    # The written question rests on these two.
    assert np.argmax(models.recalls(y_test, ours)) == 1
    assert np.argmax(models.aucs(y_test, ours)) == 3


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (ref.confusion, ([0, 2], [0, 1]), "actual labels"),
        (ref.confusion, ([0, 1], [0.2, 0.9]), "predicted labels"),
        (ref.confusion, ([0, 1], [0]), "unequal lengths"),
        (ref.accuracy, ([[0, 0], [0, 0]],), "not all zero"),
        (ref.precision, ([[1, 2, 3]],), "2 by 2"),
        (ref.auc, ([1, 1], [0.2, 0.9]), "both classes"),
        (ref.auc, ([0, 1], [0.2, np.nan]), "NaN"),
        (models.scores, ([[1], [2]], [1, 1], [[1]]), "some of each"),
    ],
)
def test_degenerate_input_is_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_personal_tables_have_no_ties_and_a_classmates_matrix_rarely_passes():
    matrices = Counter()
    for my in map(my_numbers, range(1000)):
        assert len({*my.scores, my.strict, my.lenient}) == len(my.scores) + 2
        assert my.scores == sorted(my.scores, reverse=True)
        assert ref.accuracy(my.month) < ref.majority_accuracy(my.month)
        matrices[str(ref.confusion(my.actual, my.predicted))] += 1
    assert max(matrices.values()) < 10


@pytest.mark.parametrize("student_id", ["ada", "s1", "s2"])
def test_the_plot_may_skip_points_between_corners_but_must_be_the_students_own(student_id):
    cells = graded_cells("14_judging_classifiers")
    (question,) = (cell.question for cell in cells if cell.grade_id == "roc_plot")
    for owner, outcome in [(student_id, "right"), ("a classmate", "wrong")]:
        my, figure = my_numbers(owner), Figure()
        figure.subplots().plot(*metrics.roc_curve(my.fraud, my.scores)[:2])
        sheet = Sheet(Probe({"student_id": student_id, "roc_plot": figure}))
        assert question.judge(sheet)[0].outcome == outcome


@pytest.mark.parametrize(
    ("frauds", "percent"), list(zip(make_it_rare.controls["frauds"].extremes, [25, 94]))
)
def test_precision_falls_with_rarity(frauds, percent):
    figure, caption = make_it_rare.draw(frauds=frauds)
    counts = [len(group.get_offsets()) for group in figure.axes[0].collections]
    assert counts[:2] == ref.flagged_counts(1000, frauds, 80, 5)
    assert sum(counts) == 1000
    assert f"precision is {percent}%" in caption


@pytest.mark.parametrize(("threshold", "missed"), [(0, 0), (0.2, 5), (0.5, 23), (1, 104)])
def test_the_dot_is_the_thresholds_point_on_the_curve(threshold, missed):
    figure, caption = slide_the_threshold.draw(threshold=threshold)
    (dot,) = describe(figure)[1]["dots"]
    assert dot == pytest.approx(ref.roc_point(*tumour_scores(), threshold))
    assert f"misses {missed} of the 104" in caption


@pytest.mark.parametrize("miss", price_the_errors.controls["miss"].extremes)
def test_the_dot_marks_the_cheapest_threshold(miss):
    actual, scores = tumour_scores()
    ((threshold, cost),) = describe(price_the_errors.draw(miss=miss)[0])[0]["dots"]
    assert cost == pytest.approx(min(ref.threshold_costs(actual, scores, scores, 1, miss)))
    assert [cost] == pytest.approx(ref.threshold_costs(actual, scores, [threshold], 1, miss))


@pytest.mark.parametrize(
    ("first", "second", "outcomes"),
    [(-1, -1, ["wrong", "follows"]), (-1, 1, ["wrong", "right"]), (1, -1, ["right", "wrong"])],
)
def test_swapped_rates_are_charged_once(first, second, outcomes):
    cells = graded_cells("14_judging_classifiers")
    (question,) = (cell.question for cell in cells if cell.grade_id == "roc_by_hand")
    for student_id in (f"s{number}" for number in range(20)):
        my = my_numbers(student_id)
        strict, lenient = (
            [round(float(rate), 2) for rate in ref.roc_point(my.fraud, my.scores, threshold)]
            for threshold in (my.strict, my.lenient)
        )
        typed = {"strict_point": strict[::first], "lenient_point": lenient[::second]}
        verdicts = question.judge(Sheet(Probe({"student_id": student_id, **typed})))
        assert [each.outcome for each in verdicts[:2]] == outcomes, student_id
