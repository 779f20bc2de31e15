from itertools import product

import numpy as np
import pytest
from sklearn.ensemble import BaggingRegressor, GradientBoostingRegressor
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold, ParameterGrid
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from lessonkit.data import load
from lessonkit.data.classification import split
from lessonkit.drawing import describe
from lessonkit.explorers.forests_and_boosting import add_rounds, add_trees, grid_or_random
from solutions_lib import forests_and_boosting as ref
from solutions_lib.cases import forests_and_boosting as cases
from solutions_lib.forests_and_boosting import fit_stump

QUOTED = [
    [1 - 1 / 5, ref.chance_left_out(5), ref.chance_left_out(10**6)],
    [ref.vote_shares([[1], [0], [1], [1], [0]]), 0.4, 0.5, 0.95, ref.chance_of_a_hit(5, 60)],
]


def oob_by_totals(predictions, samples):
    totals, counts = np.zeros((2, samples.shape[1]))
    for predicted, sample in zip(predictions, samples):
        for row in set(range(len(sample))) - set(sample):
            totals[row] += predicted[row]
            counts[row] += 1
    return totals / counts


def oob_by_blanking(predictions, samples):
    np.put_along_axis(predictions, samples, np.nan, axis=1)
    return np.nanmean(predictions, axis=0)


def boost_by_keeping_stumps(x, y, x_new, rounds, rate):
    stumps = []

    def predict(value):
        return y.mean() + rate * sum(a if value <= cut else b for cut, a, b in stumps)

    while len(stumps) < rounds:
        stumps.append(fit_stump(x, y - [predict(each) for each in x]))
    return [predict(each) for each in x_new]


def boost_by_shrinking_residuals(x, y, x_new, rounds, rate):
    residuals, total = y - y.mean(), 0
    for _ in range(rounds):
        cut, left, right = fit_stump(x, residuals)
        residuals -= rate * (left + (right - left) * (x > cut))
        total += left + (right - left) * (x_new > cut)
    return y.mean() + rate * total


def rises_by_putting_back(X, y, b, order):
    rises = []
    for j, column in enumerate(X.T.copy()):
        X[:, j] = column[order]
        after = sum((y - X @ b) ** 2)
        X[:, j] = column
        rises.append((after - sum((y - X @ b) ** 2)) / len(y))
    return rises


def rises_by_algebra(X, y, b, order):
    change = (X[order] - X) * b
    return (change**2 + 2 * change * (X @ b - y)[:, None]).mean(axis=0)


ALTERNATIVES = {
    "oob_predictions": [oob_by_totals, oob_by_blanking],
    "boost": [boost_by_keeping_stumps, boost_by_shrinking_residuals],
    "permutation_rises": [rises_by_putting_back, rises_by_algebra],
}


def test_the_lessons_hand_calculations():
    draws, x, y = [2, 5, 2, 1, 5], [150, 250, 350, 450], [20, 24, 40, 52]
    assert (ref.left_out(draws), ref.sample_mean([20, 30, 35, 40, 55], draws)) == ([3, 4], 38)
    one = ref.first_round(x, y, ref.first_residuals(y), 300, 0.5)
    two = ref.next_round(x, y, one, 400, 0.5)
    assert two.tolist() == ref.boost(x, y, x, 2, 0.5).tolist() == [26, 26, 38, 46]
    assert ref.training_curve(y, one, two)[1] == [164, 56, 20]


def test_the_formulas_agree_with_counting_and_with_a_covariance_matrix():
    samples = list(product(range(4), repeat=4))
    assert ref.chance_left_out(4) == np.mean([0 not in each for each in samples])
    assert ref.chance_of_a_hit(25, 4) == np.mean([0 in each for each in samples])
    assert ref.grid_fits([3, 4], 5) == 5 * len(ParameterGrid({"a": range(3), "b": range(4)}))
    covariance = np.where(np.eye(10), 50, 0.4 * 50)
    assert ref.variance_of_average(50, 0.4, 10) == pytest.approx(covariance.mean()) == 23


def test_out_of_bag_predictions_agree_with_scikit_learn():
    X = np.random.default_rng(0).normal(size=(20, 2))
    bag = BaggingRegressor(n_estimators=25, oob_score=True, random_state=0).fit(X, X[:, 0] ** 2)
    predictions = np.array([tree.predict(X) for tree in bag.estimators_])
    ours = ref.oob_predictions(predictions, bag.estimators_samples_)
    assert ours == pytest.approx(bag.oob_prediction_)
    with pytest.raises(ValueError, match="in every sample"):
        ref.oob_predictions(predictions[:1], bag.estimators_samples_[:1])


@pytest.mark.parametrize("seed", range(4))
def test_boosting_agrees_with_scikit_learn(seed):
    for x, y, x_new, rounds, rate in (
        c.arguments for c in cases.boost(np.random.default_rng(seed))
    ):
        model = GradientBoostingRegressor(n_estimators=rounds, learning_rate=rate, max_depth=1)
        expected = model.fit(x[:, None], y).predict(x_new[:, None])
        assert ref.boost(x, y, x_new, rounds, rate) == pytest.approx(expected)


def test_scikit_learns_permutation_importance_is_ours_for_one_of_the_orders():
    X, y = np.array([[1.0, 0], [2, 1], [4, 1], [3, 5]]), np.array([2, 5, 8, 9])
    model = LinearRegression(fit_intercept=False).fit(X, y)
    orders = [list(each) for each in product(range(4), repeat=4) if len(set(each)) == 4]
    ours = np.array([ref.permutation_rises(X, y, model.coef_, order) for order in orders])
    theirs = permutation_importance(model, X, y, scoring="neg_mean_squared_error", random_state=0)
    for rises in theirs.importances.T:
        assert np.isclose(ours, rises).all(axis=1).any()


@pytest.mark.parametrize("algorithm", ["auto", "brute"])
def test_the_grid_is_scikit_learns_however_it_finds_neighbours(algorithm):
    tests = load("concrete")
    kept = tests.days == 28
    X, _, y, _ = split(tests.matrix(*tests.columns[1:8])[kept], tests.strength[kept], 230)
    model = Pipeline(
        [("scale", StandardScaler()), ("knn", KNeighborsRegressor(algorithm=algorithm))]
    )
    grid = {"knn__n_neighbors": [1, 4, 16], "knn__p": [1, 2]}
    search = GridSearchCV(model, grid, cv=KFold(3), scoring="neg_root_mean_squared_error").fit(X, y)
    ours = ref.mean_rmses(ref.grid_mses(X, y, list(product(*grid.values())), 3))
    assert ours == pytest.approx(-search.cv_results_["mean_test_score"])


def test_more_trees_help_and_then_change_little():
    errors = [y for _, y in describe(add_trees.draw(trees=50)[0])[1]["lines"][0]]
    assert errors[-1] < errors[0] - 0.2
    assert np.ptp(errors[25:]) < 0.1


def test_boosting_overfits_at_a_high_learning_rate_and_less_at_a_low_one():
    fast, slow = (
        [y for _, y in describe(add_rounds.draw(rounds=150, rate=rate)[0])[1]["lines"][0]]
        for rate in (0.3, 0.03)
    )
    assert np.argmin(fast) < 15
    assert fast[-1] > max(min(fast), slow[-1]) + 0.3


def test_nine_random_candidates_usually_beat_the_grid():
    captions = [grid_or_random.draw(seed=seed)[1] for seed in range(1, 8)]
    found = [
        (each.split("error of ")[1][:4], each.split("search finds ")[1][:4]) for each in captions
    ]
    assert sum(float(random) < float(grid) for grid, random in found) >= 5
