import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lessonkit.data import load
from lessonkit.data.classification import FLATS, SUGAR, TOWN, split
from lessonkit.data.lectures import EXERCISE
from lessonkit.drawing import describe
from lessonkit.explorers.nearest_neighbours import (
    ask_the_neighbours,
    mark_its_own_homework,
    weigh_the_penguins,
)
from lessonkit.personal.nearest_neighbours import my_numbers
from solutions_lib import nearest_neighbours as ref
from solutions_lib.cases import nearest_neighbours as cases
from solutions_lib.mistakes import nearest_neighbours as slips
from tests.support import lesson_of, master_of, verdict_on

UNIT = "13_nearest_neighbours"
QUOTED = [ref.mahalanobis([[3, 3], [3, -3]], [0, 0], [[5, 4], [4, 5]]), EXERCISE.x.mean()]


def euclidean_by_loop(X, query):
    return [sum((a - b) ** 2 for a, b in zip(row, query)) ** 0.5 for row in X]


def euclidean_by_dot(X, query):
    return np.sqrt([d @ d for d in query - X])


def euclidean_by_a_helper_with_a_barred_name(X, query):
    def dist(a, b):
        return math.sqrt(np.sum((a - b) ** 2))

    return [dist(row, query) for row in X]


def manhattan_by_loop(X, query):
    return [sum(abs(a - b) for a, b in zip(row, query)) for row in X]


def manhattan_by_extremes(X, query):
    return np.sum(np.maximum(X, query) - np.minimum(X, query), axis=1)


def mahalanobis_by_solving(X, query, covariance):
    return [np.dot(d, np.linalg.solve(covariance, d)) ** 0.5 for d in X - query]


def mahalanobis_by_diagonal(X, query, covariance):
    return np.sqrt(np.diag((X - query) @ np.linalg.inv(covariance) @ (X - query).T))


def table_from_scipy(X, queries, metric):
    if metric == "mahalanobis":
        return cdist(queries, X, metric, VI=np.linalg.inv(np.cov(X.T)))
    return cdist(queries, X, "cityblock" if metric == "manhattan" else metric)


def predict_by_counter(X, y, queries, k, metric):
    tallies = [
        Counter(label for _, label in sorted(zip(row, y))[:k])
        for row in table_from_scipy(X, queries, metric)
    ]
    return [min(tally, key=lambda label: (-tally[label], label)) for tally in tallies]


def predict_by_partition(X, y, queries, k, metric):
    voters = y[np.argpartition(table_from_scipy(X, queries, metric), k)[:, :k]]
    return np.argmax([(voters == label).sum(axis=1) for label in range(y.max() + 1)], axis=0)


def loo_by_overwriting(table, y, k):
    np.fill_diagonal(table, np.inf)
    return np.mean([round(y[row.argsort()[:k]].mean()) == own for row, own in zip(table, y)])


def loo_by_loop(table, y, k):
    right = 0
    for i in range(len(y)):
        others = sorted((table[i, j], y[j]) for j in range(len(y)) if j != i)
        right += sum(label == y[i] for _, label in others[:k]) > k / 2
    return right / len(y)


ALTERNATIVES = {
    "euclidean": [euclidean_by_loop, euclidean_by_dot, euclidean_by_a_helper_with_a_barred_name],
    "manhattan": [manhattan_by_loop, manhattan_by_extremes],
    "mahalanobis": [mahalanobis_by_solving, mahalanobis_by_diagonal],
    "knn_predict": [predict_by_counter, predict_by_partition],
    "loo_accuracy": [loo_by_overwriting, loo_by_loop],
}


def test_the_lessons_tables():
    gaps = ref.gaps(SUGAR.age, 42)
    assert gaps == [20, 13, 7, 1, 4, 11, 19, 25]
    assert ref.verdict(gaps, SUGAR.age, SUGAR.level, 1) == [41, "high"]
    assert ref.verdict(gaps, SUGAR.age, SUGAR.level, 3) == [35, "normal"]
    assert ref.loo_accuracy(abs(SUGAR.age[:, None] - SUGAR.age), SUGAR.level, 1) == 5 / 8
    people = FLATS.matrix("age", "income")
    assert list(ref.euclidean(people, [40, 50])) == [5, 6, 10, 13, 25, 20]
    assert list(ref.manhattan(people, [40, 50])) == [7, 6, 14, 17, 35, 28]
    assert ref.standardised_lengths([[3, 4], [6, 0]], [10, 5]) ** 2 == pytest.approx([0.73, 0.36])
    assert ref.inverse([[5, 4], [4, 5]])[0] == [Fraction(5, 9), Fraction(-4, 9)]
    assert EXERCISE.y[ref.nearest(abs(EXERCISE.x - 2.5), 2)].mean() == 5


def test_the_tie_rules():
    assert ref.vote(ref.gaps(SUGAR.age, 38), SUGAR.level, 1) == "normal"
    assert ref.vote(ref.gaps(SUGAR.age[::-1], 38), SUGAR.level[::-1], 1) == "high"
    assert ref.vote(ref.gaps(SUGAR.age, 48), SUGAR.level, 2) == "high"


@pytest.mark.parametrize("seed", range(4))
def test_it_agrees_with_scipy_and_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    for X, query, S in (case.arguments for case in cases.mahalanobis(rng)):
        assert ref.euclidean(X, query) == pytest.approx(cdist([query], X)[0])
        assert ref.manhattan(X, query) == pytest.approx(cdist([query], X, "cityblock")[0])
        expected = pytest.approx(cdist([query], X, "mahalanobis", VI=np.linalg.inv(S))[0])
        assert ref.mahalanobis(X, query, S) == expected
        assert ref.lengths_from_inverse(X - query, ref.inverse(S)) == expected
    for X, y, queries, k, metric in (case.arguments for case in cases.knn_predict(rng)):
        assert np.diff(np.sort(table_from_scipy(X, queries, metric))).min() > 1e-9
        extra = {"VI": np.linalg.inv(np.cov(X.T))} if metric == "mahalanobis" else None
        model = KNeighborsClassifier(k, metric=metric, metric_params=extra, algorithm="brute")
        assert ref.knn_predict(X, y, queries, k, metric) == list(model.fit(X, y).predict(queries))
    for table, y, k in (case.arguments for case in cases.loo_accuracy(rng)[::2]):
        assert np.diff(np.sort(table)).min() > 1e-9
        model = KNeighborsClassifier(k, metric="precomputed")
        expected = cross_val_score(model, table, y, cv=LeaveOneOut()).mean()
        assert ref.loo_accuracy(table, y, k) == pytest.approx(expected)


@pytest.mark.parametrize("step", [1, -1], ids=["in order", "reversed, which would flip a tie"])
def test_the_tumour_answers_are_scikit_learns(step):
    tumours = load("breast_cancer")
    features = tumours.matrix("worst_area", "worst_smoothness", "worst_texture")
    X, X_test, y, y_test = split(features, tumours.malignant, 200)
    assert (y == 0).sum() == 128
    ks = [1, 5, 15, 45, 135]
    models = [make_pipeline(StandardScaler(), KNeighborsClassifier(k)) for k in ks]
    ours = X[::step], y[::step]
    raw = KNeighborsClassifier(5).fit(X, y).score(X_test, y_test)
    assert ref.raw_accuracy(*ours, X_test, y_test, 5) == raw
    assert ref.scaled_accuracy(*ours, X_test, y_test, 5) == models[1].fit(X, y).score(
        X_test, y_test
    )
    expected = [cross_val_score(model, X, y, cv=KFold(5)).mean() for model in models]
    assert ref.kfold_accuracies(*ours, ks) == pytest.approx(expected)
    stratified = [cross_val_score(model, *ours, cv=5).mean() for model in models]
    assert slips.ks_stratified.calculate(*ours, ks) == pytest.approx(stratified)


def test_the_accuracies_may_be_plotted_as_percentages(grader_for):
    source = "plt.semilogx(ks, 100 * np.array(cv_accuracies))\nk_plot = last_figure()"
    assert verdict_on(UNIT, "k_plot", {"k_plot_answer": source}, grader_for).outcome == "right"


def test_mahalanobis_distance_ignores_units():
    X, units = np.random.default_rng(13).normal(size=(20, 3)), np.array([1e-6, 1, 1e6])
    rescaled = ref.mahalanobis(X * units, X[0] * units, np.cov((X * units).T))
    assert rescaled == pytest.approx(ref.mahalanobis(X, X[0], np.cov(X.T)))


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (ref.euclidean, ([[1, 2]], [1]), "the query has 1"),
        (ref.mahalanobis, ([[1, 2]], [0, 0], [[1, 2], [2, 4]]), "positive definite"),
        (ref.mahalanobis, ([[1, 2]], [0, 0], [[1, 0], [0, 0]]), "positive definite"),
        (ref.mahalanobis, ([[1, 2]], [0, 0], [[2, 1], [0, 2]]), "symmetric"),
        (ref.vote, ([1, 2], [0, 1], 3), "k must be between"),
        (ref.vote, ([1, 2], [0], 1), "1 labels"),
        (ref.knn_predict, ([[1]], [0], [[1]], 1, "cosine"), "metric must be"),
        (ref.loo_accuracy, ([[0, 1]], [0, 1], 1), "2 by 2"),
    ],
)
def test_degenerate_input_is_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_personal_tables_have_no_ties_and_a_classmates_votes_rarely_pass():
    verdicts = []
    for my in map(my_numbers, range(1000)):
        gaps = ref.gaps(my.ages, my.new_age)
        crow = ref.euclidean(my.people, my.newcomer).round(2)
        taxi = ref.manhattan(my.people, my.newcomer)
        for column in (gaps, crow, taxi, my.ages, my.people_ages):
            assert len(set(column)) == len(column)
        assert all((100 * entry).denominator == 1 for entry in np.ravel(ref.inverse(my.covariance)))
        verdicts.append(
            [ref.verdict(gaps, my.ages, my.sugar, k) for k in (1, 3)]
            + [ref.verdict(each, my.people_ages, my.homes, 3) for each in (crow, taxi)]
        )
    for question in zip(*verdicts):
        assert Counter(map(tuple, question)).most_common(1)[0][1] < 60


@pytest.mark.parametrize("metric", ask_the_neighbours.controls["metric"].extremes)
@pytest.mark.parametrize("k", ask_the_neighbours.controls["k"].extremes)
@pytest.mark.parametrize("query", [(22, 22), (22, 78), (66, 22), (66, 78)])
def test_the_explorer_joins_the_query_to_its_neighbours(metric, k, query):
    figure, caption = ask_the_neighbours.draw(age=query[0], income=query[1], k=k, metric=metric)
    X = TOWN.matrix("age", "income")
    starts, ends = np.array(describe(figure)[0]["lines"]).swapaxes(0, 1)
    distances = dict(zip(map(tuple, X), table_from_scipy(X, [query], metric.lower())[0]))
    assert (starts == query).all()
    assert [distances[tuple(end)] for end in ends] == pytest.approx(sorted(distances.values())[:k])
    (label,) = ref.knn_predict(X, TOWN.owns, [query], k, metric.lower())
    assert f"Prediction: {['rents', 'owns'][label]}" in caption or "a tie" in caption


@pytest.mark.parametrize(
    ("unit", "percent"), list(zip(weigh_the_penguins.controls["unit"].extremes, [72, 92, 77, 95]))
)
def test_the_units_change_the_accuracy_as_the_lesson_says(unit, percent):
    figure, caption = weigh_the_penguins.draw(unit=unit)
    assert len(describe(figure)[0]["dots"]) == 200
    assert f"{percent}%" in caption


@pytest.mark.parametrize("labels", mark_its_own_homework.controls["labels"].extremes)
@pytest.mark.parametrize("k", mark_its_own_homework.controls["k"].extremes)
def test_one_neighbour_is_perfect_in_training_whatever_the_labels(labels, k):
    training, test = describe(mark_its_own_homework.draw(k=k, labels=labels)[0])[1]["bars"]
    assert training == 1 if k == 1 else training < 0.85
    assert test > 0.85 if (k, labels) == (1, "as recorded") else test < 0.85


def test_the_explorer_shows_a_tied_vote_and_follows_the_lessons_rule():
    _, caption = ask_the_neighbours.draw(k=2)
    assert "owns 1, rents 1. The votes are a tie" in caption and "Prediction: owns" in caption
    assert "votes are a tie" not in ask_the_neighbours.draw(k=3)[1]


def test_standardising_once_is_no_longer_taught_but_keeps_its_marks(grader_for):
    (cell,) = (cell for cell in master_of(UNIT).cells if cell.grade_id == "tumour_folds_answer")
    assert "Standardise inside each round" in cell.prompt.source
    assert "also accepted" not in cell.prompt.source
    source = (
        "from sklearn.model_selection import KFold, cross_val_score\n"
        "from sklearn.neighbors import KNeighborsClassifier as KNN\n"
        "Z = (X_train - X_train.mean(axis=0)) / X_train.std(axis=0)\n"
        "cv_accuracies = [cross_val_score(KNN(k), Z, y_train, cv=KFold(5)).mean() for k in ks]"
    )
    assert verdict_on(UNIT, "cv_accuracies", {cell.grade_id: source}, grader_for).outcome == "right"


def test_the_lesson_compares_metrics_on_training_rows_alone(capsys):
    (source,) = (cell.source for cell in lesson_of(UNIT).cells if "for metric in" in cell.source)
    penguins = load("penguins")
    X, _, y, _ = split(penguins.matrix("bill_length_mm", "body_mass_g"), penguins.species, 200)
    exec(
        source, {"np": np, "KNeighborsClassifier": KNeighborsClassifier, "X_train": X, "y_train": y}
    )
    *in_grams, whitened = (float(line[-5:]) for line in capsys.readouterr().out.splitlines())
    assert max(in_grams) < 0.85 and whitened > 0.9
