import hashlib
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import sem
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LassoCV, LinearRegression, LogisticRegression, RidgeCV
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer, StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import lessonkit.data
from grader.release.handout import self_checks
from grader.simulate.code import with_function
from lessonkit.drawing import describe
from lessonkit.explorers import capstone as explorers
from lessonkit.plain import unpack
from solutions_lib import capstone as ref
from solutions_lib.capstone import courier_data
from solutions_lib.capstone.marking import BANDS, BATTERIES, DELIVERIES, stratified_folds
from solutions_lib.cases.capstone import EXAMPLE
from tests.support import graded_cells, master_of

UNIT = "16_capstone"
PROBLEMS = DELIVERIES, BATTERIES
PROJECT = [name for problem in PROBLEMS for name in (problem.function, problem.claim)]
each_problem = pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.table)
QUOTED = [
    [EXAMPLE[2].mean(), EXAMPLE[2].std(ddof=1), EXAMPLE[2].mean() + sem(EXAMPLE[2])],
    [ref.rate(20, 100), ref.rate(80, 100), ref.standard_error(0.2, 100)],
    2 * ref.standard_error(0.2, 100),
    ref.two_errors_either_side(0.2, ref.standard_error(0.2, 100)),
]


def rule_with_a_loop(table):
    k, best = len(table[0]), min(table, key=sum)
    variance = sum((each - sum(best) / k) ** 2 for each in best) / (k - 1)
    for position, row in enumerate(table):
        if (sum(row) - sum(best)) / k <= (variance / k) ** 0.5:
            return [position, sum(row) / k]


def rule_with_arrays(table):
    means, errors = table.mean(1), table.std(1) / np.sqrt(table.shape[1] - 1)
    position = np.where(means < (means + errors)[means.argmin()])[0].min()
    return np.array([position, means[position]])


ALTERNATIVES = {"simplest_good_enough": [rule_with_a_loop, rule_with_arrays]}


def lasso_on_products(X, y, new):
    model = make_pipeline(StandardScaler(), PolynomialFeatures(2), LassoCV(alphas=[0.03, 0.1, 1]))
    return model.fit(X, y).predict(new)


def logistic_on_splines(X, y, new):
    model = make_pipeline(SplineTransformer(n_knots=3), LogisticRegression(C=10, max_iter=500))
    return model.fit(X, y).predict(new)


def kernel_regression(X, y, new):
    return make_pipeline(StandardScaler(), SVR(C=300, gamma=0.05, epsilon=2)).fit(X, y).predict(new)


def kernel_classifier(X, y, new):
    return make_pipeline(StandardScaler(), SVC()).fit(X, y).predict(new)


def numpy_alone(X, y, new):
    def design(rows):
        extra = [rows[:, 4] ** 2, rows[:, 0] * rows[:, 5], rows[:, 2] * rows[:, 3]]
        return np.column_stack([np.ones(len(rows)), rows, *extra])

    return (design(new) @ np.linalg.lstsq(design(X), y)[0]).reshape(-1, 1)


def neighbours_on_useful_columns(X, y, new):
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(11))
    return model.fit(X[:, 1:4], y).predict(new[:, 1:4]) == 1


def plane(X, y, new):
    return LinearRegression().fit(X, y).predict(new)


def straight_border(X, y, new):
    return make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y).predict(new)


def unseeded_regression_tree(X, y, new):
    return DecisionTreeRegressor().fit(X, y).predict(new)


def unseeded_classification_tree(X, y, new):
    return DecisionTreeClassifier().fit(X, y).predict(new)


def the_mean(X, y, new):
    return DummyRegressor().fit(X, y).predict(new)


def the_majority(X, y, new):
    return DummyClassifier().fit(X, y).predict(new)


SOUND = {
    "penalised expansions": (lasso_on_products, logistic_on_splines),
    "kernels": (kernel_regression, kernel_classifier),
    "chosen columns": (numpy_alone, neighbours_on_useful_columns),
}
OVERFITTED = unseeded_regression_tree, unseeded_classification_tree
TRAINING_ERRORS = {
    "expected_rmse_answer": "errors = np.ravel(predict_minutes(trips, minutes, trips)) - minutes\n"
    "expected_rmse = round(np.sqrt(np.mean(errors**2)), 2)",
    "expected_error_rate_answer": "wrong = predict_failure(packs, failed, packs) != failed\n"
    "expected_error_rate = round(wrong.mean(), 3)",
}


@pytest.fixture
def hand_in(grader_for):
    """Grade two models, each with its five-fold estimate unless `cells` says otherwise."""

    def verdicts(models=(), **cells):
        solutions = master_of(UNIT).solutions()
        sources = {f"{name}_answer": solutions[f"{name}_answer"] for name in PROJECT}
        for problem, model in zip(PROBLEMS, models):
            key = f"{problem.function}_answer"
            sources[key] = with_function(sources[key], problem.function, model)
        sources["expected_rmse_answer"] = sources["expected_rmse_answer"].replace(
            "trips[test])", "trips[test]).ravel()"
        )
        graded = grader_for(UNIT).try_out(master_of(UNIT), sources | cells)
        assert not graded.problems
        return {name: graded.marks[name].verdicts[0] for name in PROJECT}

    return verdicts


def share(verdicts):
    return sum(v.score for v in verdicts.values()) / sum(v.points for v in verdicts.values())


@pytest.mark.parametrize("approach", SOUND)
def test_different_sound_approaches_earn_at_least_90_percent(approach, hand_in, record_property):
    earned = share(hand_in(SOUND[approach]))
    record_property("share", earned)
    assert earned >= 0.9


@pytest.mark.parametrize(
    ("models", "cells", "least", "most"),
    [
        ((plane, straight_border), {}, 0.6, 0.75),
        (OVERFITTED, {}, 0.6, 0.75),
        (OVERFITTED, TRAINING_ERRORS, 0.2, 0.4),
        ((the_mean, the_majority), {}, 0, 0),
    ],
    ids=["underfitted", "overfitted but honest", "overfitted", "constant but honest"],
)
def test_weaker_approaches_earn_clearly_less(models, cells, least, most, hand_in, record_property):
    earned = share(hand_in(models, **cells))
    record_property("share", earned)
    assert least <= earned <= most


def test_even_an_unseeded_model_gets_the_same_mark_and_feedback_on_every_run(hand_in):
    first, *others = (hand_in(OVERFITTED) for _ in range(3))
    assert others == [first, first]


def forest(X, y, new):
    return RandomForestRegressor(20, random_state=0).fit(X, y).predict(new)


def three_neighbours(X, y, new):
    return make_pipeline(StandardScaler(), KNeighborsClassifier(3)).fit(X, y).predict(new)


@pytest.mark.parametrize("models", [OVERFITTED, (forest, three_neighbours)])
def test_an_overfitted_models_training_error_earns_nothing(models, hand_in):
    verdicts = hand_in(models, **TRAINING_ERRORS)
    for problem in PROBLEMS:
        assert verdicts[problem.claim].score == 0
        assert "training error" in verdicts[problem.claim].mistake


@pytest.mark.parametrize("models", [(), (plane, straight_border)])
def test_an_accurate_claim_loses_nothing_by_equalling_the_training_error(models, hand_in):
    verdicts = hand_in(models, **TRAINING_ERRORS)
    assert [verdicts[problem.claim].score for problem in PROBLEMS] == [3, 3]


def test_shuffled_folds_that_land_on_the_training_error_earn_everything(hand_in):
    X, y = BATTERIES.training
    model = make_pipeline(StandardScaler(), LogisticRegression())
    folds = (KFold(5, shuffle=True, random_state=seed) for seed in range(100))
    estimates = (1 - cross_val_score(model, X, y, cv=each).mean() for each in folds)
    claim = next(each for each in estimates if np.isclose(each, 1 - model.fit(X, y).score(X, y)))
    verdicts = hand_in(
        (plane, straight_border), expected_error_rate_answer=f"expected_error_rate = {claim}"
    )
    assert verdicts["expected_error_rate"].score == 3


def test_an_honest_claim_about_a_poor_model_earns_everything(hand_in):
    verdicts = hand_in(
        predict_minutes_answer="def predict_minutes(X, y, new):\n"
        "    return LinearRegression().fit(X[:, 6:], y).predict(new[:, 6:])"
    )
    assert [verdicts[name].score for name in ("predict_minutes", "expected_rmse")] == [0, 3]


def test_folds_of_a_model_that_was_fitted_beforehand_are_its_training_error(hand_in):
    source = (
        "from sklearn.tree import DecisionTreeRegressor\n"
        "fitted = DecisionTreeRegressor(max_depth=7, random_state=0).fit(trips, minutes)\n"
        "predict_minutes = lambda X, y, new: fitted.predict(new)"
    )
    claim = TRAINING_ERRORS["expected_rmse_answer"]
    verdict = hand_in(predict_minutes_answer=source, expected_rmse_answer=claim)["expected_rmse"]
    assert verdict.score == 0 and "training error" in verdict.mistake


@pytest.mark.parametrize(("claim", "mistake"), [(17, "MSE"), (-4.1, "negated")])
def test_a_claim_in_the_wrong_form_is_named(claim, mistake, hand_in):
    verdict = hand_in(expected_rmse_answer=f"expected_rmse = {claim}")["expected_rmse"]
    assert verdict.score == 0 and mistake in verdict.mistake


def test_an_unlucky_five_fold_estimate_keeps_its_marks(hand_in):
    source = (
        "def predict_minutes(X, y, new):\n"
        "    return LinearRegression().fit(X, y).predict(new) + 9 * (len(X) < 400)"
    )
    verdict = hand_in(predict_minutes_answer=source)["expected_rmse"]
    assert verdict.score == 3 and "luck" in verdict.reason


def test_scikit_learns_default_folds_count_as_five_folds(hand_in):
    for y in (BATTERIES.training[1], *np.random.default_rng(16).integers(0, 3, (5, 43))):
        assert stratified_folds(y, 5) == [list(rows) for _, rows in StratifiedKFold(5).split(y, y)]
    verdict = hand_in(
        predict_failure_answer="def predict_failure(X, y, new):\n"
        "    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)\n"
        "    return model.predict_proba(new)[:, 1] > (0.5 if len(X) == 400 else 0.75)",
        expected_error_rate_answer="from sklearn.model_selection import StratifiedKFold\n"
        "expected_error_rate = np.mean([predict_failure(packs[a], failed[a], packs[b]) != failed[b]"
        " for a, b in StratifiedKFold(5).split(packs, failed)])",
    )["expected_error_rate"]
    assert verdict.score == 3 and "luck" in verdict.reason


@pytest.mark.parametrize(
    ("rmse", "rate", "score"),
    [(4.4, 0.17, 3), (5, 0.2, 1.5), (3.1, 0.08, 1.5), (9, 0.85, 0), ("np.nan", "np.inf", 0)],
)
def test_a_claim_is_marked_by_how_near_it_comes(rmse, rate, score, hand_in):
    verdicts = hand_in(
        expected_rmse_answer=f"expected_rmse = {rmse}",
        expected_error_rate_answer=f"expected_error_rate = {rate}",
    )
    assert [verdicts[problem.claim].score for problem in PROBLEMS] == [score, score]


@pytest.mark.parametrize(
    ("result", "advice"),
    [
        ("np.full(len(new), np.nan)", "NaN"),
        ("np.full(len(new), 1e200)", "enormous"),
        ("np.full(len(new), 0.4)", "not probabilities"),
        ("y", "length 4, not 320"),
        ("['no'] * len(new)", "should be a number"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_unusable_predictions_earn_nothing_and_are_explained(result, advice, hand_in):
    verdicts = hand_in(
        predict_failure_answer=f"predict_failure = lambda X, y, new: {result}",
        expected_error_rate_answer="expected_error_rate = 0.15",
    )
    assert advice in verdicts["predict_failure"].reason
    assert verdicts["predict_failure"].score == verdicts["expected_error_rate"].score == 0


@pytest.mark.parametrize("batch", ["second", "third", "fourth"])
@pytest.mark.parametrize("which", range(2))
def test_other_held_out_rows_would_leave_every_sound_model_in_the_top_band(which, batch):
    problem = PROBLEMS[which]
    X_new, actual = replace(problem, batch=batch).held_out
    for models in SOUND.values():
        predicted = np.ravel(models[which](*problem.training, X_new))
        assert problem.share_for(problem.error(predicted, actual)) == 1, models[which].__name__


@each_problem
def test_the_prompt_prints_the_bands_that_are_used(problem):
    (cell,) = (cell for cell in graded_cells(UNIT) if cell.grade_id == problem.function)
    prompt = cell.answers[0].prompt.source
    assert " | ".join(f"at most {limit:g}" for limit in problem.limits) in prompt
    assert " | ".join(f"{cell.points * part:g}" for _, part in BANDS) in prompt


def test_the_reference_is_as_good_as_a_tuned_scikit_learn_ridge():
    X_new, actual = DELIVERIES.held_out
    model = make_pipeline(StandardScaler(), PolynomialFeatures(2), RidgeCV())
    oracle = DELIVERIES.error(model.fit(*DELIVERIES.training).predict(X_new), actual)
    assert DELIVERIES.reference == pytest.approx(oracle, rel=0.02)


@each_problem
def test_the_shipped_rows_are_the_generators(problem, tmp_path):
    courier_data.write_training_rows(tmp_path)
    shipped = Path(lessonkit.data.__file__).with_name(f"{problem.table}.csv")
    assert shipped.read_text() == (tmp_path / shipped.name).read_text()


@each_problem
def test_no_held_out_row_is_shipped(problem):
    (check,) = self_checks(master_of(UNIT).cells)[problem.function]["parts"]
    X, _, X_new = unpack(check["example"])
    shipped = set(map(tuple, problem.training[0]))
    assert set(map(tuple, np.vstack([X, X_new]))) <= shipped
    assert len(shipped) == courier_data.TRAINING_ROWS
    assert not shipped & set(map(tuple, problem.held_out[0]))


@pytest.mark.parametrize(
    ("problem", "digest"), [(DELIVERIES, "28f590dceda9a87f"), (BATTERIES, "1226369f7fd6ddad")]
)
def test_the_held_out_rows_are_the_same_on_every_platform(problem, digest):
    text = json.dumps([each.tolist() for each in problem.held_out])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == digest


def test_the_training_rows_bear_out_the_managers_answers():
    X, y = DELIVERIES.training

    def misfit(column):
        widened = np.column_stack([X, X[:, 5] * X[:, column]])
        return ref.plane_residuals(widened, y, 0)[1].std()

    assert misfit(0) < 0.95 * min(misfit(1), misfit(2))
    X, y = BATTERIES.training
    cold, mild, hot = (y[abs(X[:, 2] - celsius) < 3].mean() for celsius in (2, 18, 34))
    assert 2 * mild < min(cold, hot)


def test_the_calculations_agree_with_scipy_and_scikit_learn():
    for table in np.random.default_rng(16).uniform(1, 2, (50, 4, 5)):
        means = table.mean(axis=1)
        first = min(np.flatnonzero(means <= means.min() + sem(table[means.argmin()])))
        assert ref.simplest_good_enough(table) == (first, means[first])
    assert ref.standard_error(0.2, 50) == pytest.approx(sem([1] * 10 + [0] * 40, ddof=0))
    X, y = DELIVERIES.training
    assert ref.plane_residuals(X, y, 4)[1] == pytest.approx(y - plane(X, y, X))
    assert ref.mean_baseline(y) == pytest.approx(y.std())
    X, y = BATTERIES.training
    assert ref.majority_baseline(y) == np.mean(the_majority(X, y, X) != y)
    with pytest.raises(ValueError, match="two folds"):
        ref.simplest_good_enough([[1], [2]])


@pytest.mark.parametrize("rows", explorers.crown_a_coin.controls["rows"].extremes)
@pytest.mark.parametrize("candidates", explorers.crown_a_coin.controls["candidates"].extremes)
def test_the_winning_coin_is_the_lowest_dot_and_falls_back(candidates, rows):
    field, verdict = describe(explorers.crown_a_coin.draw(candidates=candidates, rows=rows)[0])
    chosen, retested = verdict["bars"]
    assert len(field["dots"]) == candidates + 1
    assert chosen == min(y for _, y in field["dots"])
    assert candidates < 100 or chosen < 0.5 - rows**-0.5 < retested


@pytest.mark.parametrize("rows", [*explorers.shake_the_test_set.controls["rows"].extremes, 100])
def test_the_shaded_range_is_about_four_standard_errors_wide(rows):
    (band,) = explorers.shake_the_test_set.draw(rows=rows)[0].axes[0].patches
    assert band.get_width() == pytest.approx(4 * ref.standard_error(0.2, rows), rel=0.15)


@pytest.mark.parametrize("column", range(5))
def test_the_battery_explorer_draws_every_row(column):
    name, (X, y) = explorers.BATTERY_FEATURES[column], BATTERIES.training
    cloud, shares = describe(explorers.inspect_the_batteries.draw(across=name, up=name)[0])
    assert sorted(cloud["dots"]) == [[value, value] for value in sorted(X[:, column])]
    assert np.mean(shares["bars"]) == pytest.approx(y.mean())


def test_new_rows_left_unstandardised_get_their_own_advice(hand_in):
    verdict = hand_in(
        predict_minutes_answer="def predict_minutes(X, y, new):\n"
        "    return LinearRegression().fit(StandardScaler().fit_transform(X), y).predict(new)"
    )["predict_minutes"]
    assert verdict.score == 0 and "the same standardising" in verdict.reason
    assert "standardising" not in hand_in((the_mean,))["predict_minutes"].reason
