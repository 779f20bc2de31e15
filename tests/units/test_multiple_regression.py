import re

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from statsmodels.stats.outliers_influence import variance_inflation_factor

from lessonkit.data import load
from lessonkit.data.lectures import PORTLAND4
from lessonkit.drawing import describe
from lessonkit.explorers import multiple_regression as explorers
from lessonkit.personal.multiple_regression import my_numbers
from solutions_lib import multiple_regression as ref
from solutions_lib.maths.error_measures import rmse
from solutions_lib.maths.scaling import centre_and_spread, standardise
from solutions_lib.variation_and_inference import fit_scores, pearson_r
from tests.scheme.support import mark_function
from tests.support import answered, master_of, verdict_on, verdicts_of

UNIT = "10_multiple_regression"
CARS, HOUSES = load("cars"), load("houses")
DRIVES = ref.fit_linear([[0, 0], [1, 0], [1, 1], [2, 1]], [40, 38, 32, 28])
QUOTED = [
    DRIVES,
    ref.predict(DRIVES, [[2, 0]]),
    standardise([[1], [3], [4], [5], [7]], [[9]]),
    pearson_r(CARS.weight, CARS.displacement),
]


def fit_with_an_inverse(X, y):
    design = np.hstack([np.ones((len(y), 1)), X])
    return list(np.linalg.inv(design.T.dot(design)).dot(design.T).dot(y))


def fit_after_centring(X, y):
    centred = X - X.mean(axis=0)
    slopes = np.linalg.solve(centred.T @ centred, centred.T @ y)
    return y.mean() - X.mean(axis=0) @ slopes, *slopes


def scale_column_by_column(train, rows):
    return np.array([(new - np.mean(old)) / np.std(old) for old, new in zip(train.T, rows.T)]).T


def scale_from_sums(train, rows):
    mean = sum(train) / len(train)
    spread = (sum((train - mean) ** 2) / len(train)) ** 0.5
    return [list((row - mean) / spread) for row in rows]


def factors_from_scikit_learn(X):
    factors = []
    for j in range(X.shape[1]):
        others = np.delete(X, j, axis=1)
        factors.append(1 / (1 - LinearRegression().fit(others, X[:, j]).score(others, X[:, j])))
    return factors


def factors_from_correlations(X):
    return np.diag(np.linalg.inv(np.corrcoef(X, rowvar=False)))


ALTERNATIVES = {
    "fit_linear": [fit_with_an_inverse, fit_after_centring],
    "standardise": [scale_column_by_column, scale_from_sums],
    "inflation_factors": [factors_from_scikit_learn, factors_from_correlations],
}


def fitted_with_score(X, y):
    coefficients = ref.fit_linear(X, y)
    return coefficients, fit_scores(y, ref.predict(coefficients, X), X.shape[1])[0]


def random_table(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(3, 2, (12 + 5 * seed, 2 + seed)) + rng.normal(size=(12 + 5 * seed, 1))
    return X, X.sum(axis=1) + rng.normal(size=len(X))


@pytest.mark.parametrize(
    ("X", "y"),
    [
        *map(random_table, range(5)),
        (HOUSES.matrix("bedrooms", "sqft", "lot_sqft"), HOUSES.price),
        (CARS.matrix("weight", "horsepower", "year"), CARS.mpg),
    ],
)
def test_the_reference_agrees_with_scikit_learn_and_statsmodels(X, y):
    design, test = sm.add_constant(X), np.arange(len(y)) % 4 == 0
    coefficients = ref.fit_linear(X, y)
    assert coefficients == pytest.approx(sm.OLS(y, design).fit().params)
    assert standardise(X[~test], X[test]) == pytest.approx(
        StandardScaler().fit(X[~test]).transform(X[test])
    )
    in_range = MinMaxScaler().fit(X[~test]).transform(X[test])
    assert ref.min_max_scale(X[~test], X[test]) == pytest.approx(in_range)
    scaled = LinearRegression().fit(StandardScaler().fit_transform(X), y)
    assert ref.standardised_coefficients(coefficients, X) == pytest.approx(scaled.coef_)
    predicted = LinearRegression().fit(X[~test], y[~test]).predict(X[test])
    assert ref.held_out_rmse(X, y, test) == pytest.approx(
        root_mean_squared_error(y[test], predicted)
    )
    factors = [variance_inflation_factor(design, j + 1) for j in range(X.shape[1])]
    assert ref.inflation_factors(X) == pytest.approx(factors)


def test_the_portland_houses_have_one_line_but_no_single_plane():
    coefficients, score = fitted_with_score(PORTLAND4.matrix("sqft"), PORTLAND4.price)
    assert [*coefficients, score] == pytest.approx([-42.7833413218, 0.229619601302, 0.920803673411])
    with pytest.raises(ValueError, match="5 parameters need at least 5 rows, not 4"):
        ref.fit_linear(PORTLAND4.matrix("sqft", "bedrooms", "floors", "age"), PORTLAND4.price)


def test_the_lessons_test_drives_are_worked_correctly():
    features = [0, 1, 1, 2], [0, 0, 1, 1]
    gram, moments = ref.gram(*features), ref.moments([40, 38, 32, 28], *features)
    assert (gram, moments) == ([[4, 4, 2], [4, 6, 3], [2, 3, 2]], [138, 126, 60])
    assert ref.solve_normal_equations(gram, moments) == [40.5, -3, -6]
    steps = ref.show_equations(np.array(gram, float), np.array(moments, float))
    assert "8 b1 + 4 b2 = (−48)" in steps and "4 b1 + 4 b2 = (−36)" in steps
    assert "16 b2 = (−96)" in steps


def test_the_written_question_quotes_the_houses_correctly():
    alone, first = fitted_with_score(HOUSES.matrix("sqft"), HOUSES.price)
    together, second = fitted_with_score(HOUSES.matrix("sqft", "assessed"), HOUSES.price)
    assert [round(1000 * alone[1]), round(1000 * together[1])] == [140, 3]
    assert np.round([first, second, pearson_r(HOUSES.sqft, HOUSES.assessed)], 2).tolist() == [
        0.62,
        0.82,
        0.87,
    ]


def test_personal_answers_are_whole_numbers_and_the_twin_predicts_the_same():
    for my in map(my_numbers, range(100)):
        plane = ref.solve_normal_equations(
            ref.gram(my.bedrooms, my.km), ref.moments(my.rent, my.bedrooms, my.km)
        )
        assert {each.denominator for each in plane} == {1}
        assert np.mean(my.train_areas).is_integer() and np.std(my.train_areas).is_integer()
        twin = [
            *plane[:2],
            ref.twin_coefficient(plane, my.minutes_per_km, my.per_minute),
            my.per_minute,
        ]
        row = [*my.new_cottage, my.minutes_per_km * my.new_cottage[1]]
        assert ref.predict_row(twin, row) == ref.predict_row(plane, my.new_cottage)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (ref.fit_linear, ([[1, 2], [2, 4], [3, 6], [5, 10]], [1, 2, 4, 3]), "collinear"),
        (ref.fit_linear, ([1, 2, 3], [1, 2, 4]), "2 dimension"),
        (ref.inflation_factors, ([[1, 2], [2, 4], [3, 6], [5, 10]],), "collinear"),
        (ref.predict, ([1, 2], [[1, 2]]), "needs 3 coefficients"),
        (centre_and_spread, ([[1, 0.1], [2, 0.1], [3, 0.1]],), "column 1 of train is constant"),
        (standardise, ([[1, 2], [3, 5]], [[1]]), "rows has 1"),
        (standardise, ([[1], [3]], [[np.nan]]), "NaN"),
    ],
)
def test_degenerate_input_is_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


@pytest.mark.parametrize("per_weight", explorers.turn_the_plane.controls["per_weight"].extremes)
@pytest.mark.parametrize("per_power", explorers.turn_the_plane.controls["per_power"].extremes)
@pytest.mark.parametrize("angle", explorers.turn_the_plane.controls["angle"].extremes)
def test_the_plane_is_scored_against_the_best(per_weight, per_power, angle):
    figure, _ = explorers.turn_the_plane.draw(
        per_weight=per_weight, per_power=per_power, angle=angle
    )
    X = CARS.matrix("weight", "horsepower")
    tilted = X @ [per_weight / 1000, per_power / 100]
    predictions = (
        tilted - tilted.mean() + CARS.mpg.mean(),
        ref.predict(ref.fit_linear(X, CARS.mpg), X),
    )
    space, score = figure.axes
    heights = [bar.get_height() for bar in score.patches]
    assert heights == pytest.approx([rmse(each, CARS.mpg) for each in predictions])
    assert max(heights) < score.get_ylim()[1]
    assert space.azim == angle
    assert space.lines[0].get_data_3d()[2] == pytest.approx(CARS.mpg)


def test_collinearity_scatters_the_coefficients_and_spares_the_predictions():
    spreads, errors = [], []
    low, high = explorers.raise_the_collinearity.controls["correlation"].extremes
    for correlation in (low, high):
        figure, caption = explorers.raise_the_collinearity.draw(correlation=correlation)
        fits = np.array(describe(figure)[1]["dots"])
        assert fits.mean(axis=0) == pytest.approx([2, 2], abs=0.4)
        spreads.append(fits[:, 0].std())
        errors.append(float(re.findall(r"\d+\.\d+", caption)[-1]))
    assert spreads[1] / spreads[0] == pytest.approx((1 - high**2) ** -0.5, rel=0.2)
    assert errors[1] == pytest.approx(errors[0], abs=0.01)


@pytest.mark.parametrize("unit", explorers.POUNDS_IN)
def test_units_change_only_the_raw_coefficient(unit):
    raw, standard = describe(explorers.change_the_units.draw(unit=unit)[0])
    X = CARS.matrix("weight", "horsepower")
    coefficients = ref.fit_linear(X, CARS.mpg)
    assert raw["bars"] == pytest.approx(coefficients[1:] * [explorers.POUNDS_IN[unit], 1])
    assert standard["bars"] == pytest.approx(ref.standardised_coefficients(coefficients, X))


def test_missing_brackets_are_named():
    source = "standardise = lambda train, rows: rows - train.mean(axis=0) / train.std(axis=0)"
    assert mark_function("10", "standardise", source).mistake == "brackets left out"


def test_factors_rounded_like_the_example_lose_only_a_quarter_point():
    source = "inflation_factors = lambda X: np.diag(np.linalg.inv(np.corrcoef(X.T))).round(2)"
    verdict = mark_function("10", "inflation_factors", source)
    assert verdict.score == 2.75 and "rounded to 2 decimal places" in verdict.reason


@pytest.mark.parametrize(
    ("train", "test"),
    [
        ("1 - is_test", "is_test"),
        ("~is_test.astype(int)", "is_test.astype(int)"),
        ("~(np.arange(88) % 4)", "np.arange(88) % 4"),
    ],
)
def test_numbers_used_as_a_mask_are_named(train, test, grader_for):
    source = (
        f"fit = LinearRegression().fit(house_features[{train}], houses.price[{train}])\n"
        f"errors = fit.predict(house_features[{test}]) - houses.price[{test}]\n"
        "house_test_rmse = np.sqrt(np.mean(errors**2))"
    )
    verdict = verdict_on(UNIT, "house_test_rmse", {"bedroom_worth_answer": source}, grader_for)
    assert verdict.mistake == "numbers used as a mask"


def test_a_wrong_model_is_not_charged_again_in_the_chart(grader_for):
    sources = answered(UNIT)
    sources["bedroom_worth_answer"] += (
        "\nfit = LinearRegression().fit(house_features[~is_test], houses.price[~is_test])"
        "\nhouse_model = [fit.intercept_, *fit.coef_]"
    )
    sources["house_ranking_answer"] = master_of(UNIT).solutions()["house_ranking_answer"]
    verdicts = verdicts_of(UNIT, grader_for(UNIT).try_out(master_of(UNIT), sources)).values()
    assert [each.name for each in verdicts if each.score < each.points] == ["house_model"]
    assert [each.name for each in verdicts if each.outcome == "follows"] == ["ranking_plot"]
