import hashlib
import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import LeaveOneGroupOut, LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler

from grader.release.handout import self_checks
from grader.scheme.sheet import Sheet
from grader.simulate.code import with_function
from lessonkit.data.files import csv_path
from lessonkit.explorers import final_project as explorers
from lessonkit.personal.final_project import my_numbers
from lessonkit.plain import unpack
from lessonkit.probe import Probe
from solutions_lib import final_project as ref
from solutions_lib.cases import final_project as cases
from solutions_lib.final_project import invented_data, marking
from solutions_lib.final_project.marking import BANDS, CUSTOMERS, WAITING, held_out
from tests.support import graded_cells, master_of

UNIT = "21_final_project"
TWO_FARMS = [[2, 4], [8, 10]]
QUOTED = [
    ref.between_share(np.array([1, 1, 2, 2]), np.ravel(TWO_FARMS)),
    ref.building_rmse(TWO_FARMS, ref.building_predictions(TWO_FARMS)),
]


def rmses_with_pandas(groups, predicted, actual):
    return pd.Series((predicted - actual) ** 2).groupby(groups).mean() ** 0.5


def rmses_with_bincount(groups, predicted, actual):
    places = np.unique(groups, return_inverse=True)[1]
    return np.sqrt(np.bincount(places, (predicted - actual) ** 2) / np.bincount(places))


def share_with_pandas(groups, y):
    return pd.Series(y).groupby(groups).transform("mean").var(ddof=0) / y.var()


def share_with_a_loop(groups, y):
    between = 0
    for group in set(groups):
        between += sum(groups == group) * (y[groups == group].mean() - y.mean()) ** 2
    return between / sum((y - y.mean()) ** 2)


ALTERNATIVES = {
    "group_rmses": [rmses_with_pandas, rmses_with_bincount],
    "between_share": [share_with_pandas, share_with_a_loop],
}


def standard_pipeline(model, train, new):
    """Impute and scale every number, and one-hot encode every text column."""
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    text = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    prepare = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        (text, make_column_selector(dtype_exclude="number")),
    )
    return make_pipeline(prepare, model).fit(train[new.columns], train["kwh"]).predict(new)


def cleaned(table):
    table = table.drop(columns="building")
    table["area"] = np.where(table["area"] > 250, table["area"] * 0.0929, table["area"])
    table["year_built"] = table["year_built"].where(table["year_built"] > 0)
    table["heating"] = table["heating"].str.lower().str.strip()
    return table


def careful(model, train, new):
    tables = train[train["kwh"] < 90000], new.drop(columns="monthly_payment")
    return standard_pipeline(model, *map(cleaned, tables))


def ridge_on_products(train, new):
    return careful(make_pipeline(PolynomialFeatures(2), Ridge(10)), train, new)


def forest(train, new):
    return careful(RandomForestRegressor(30, random_state=0), train, new)


def boosting(train, new):
    return careful(GradientBoostingRegressor(random_state=0), train, new)


def energy_for_each_square_metre(train, new):
    """No scikit-learn: least squares on the logarithm of the use for each square metre."""
    train = train.query("kwh != 99999")
    both = cleaned(pd.concat([train, new], ignore_index=True))
    X = pd.get_dummies(both[["year_built", "people", "heating", "position", "glazing"]])
    X = X.astype(float).fillna(X[: len(train)].astype(float).mean()).to_numpy()
    area = both["area"].to_numpy()
    b = np.linalg.lstsq(X[: len(train)], np.log(train["kwh"] / area[: len(train)]))[0]
    return (np.exp(X @ b) * area)[len(train) :]


def plain_ridge(train, new):
    return careful(Ridge(), train, new)


CAREFUL = [ridge_on_products, forest, boosting, energy_for_each_square_metre]
MODELS = [
    "Ridge()",
    "RandomForestRegressor(20, random_state=0)",
    "GradientBoostingRegressor(n_estimators=40, random_state=0)",
]
# The tables that go into the standard pipeline, and words from the mistake that is named.
CARELESS = {
    "without looking": ("train, new", "leaks"),
    "without looking, but without the leak": (
        "train, new.drop(columns='monthly_payment')",
        "failed readings",
    ),
    "cleaned, but with the leak": ("cleaned(train[train.kwh < 90000]), cleaned(new)", "leaks"),
}


def source_of(function, name="predict_kwh"):
    return with_function(f"def {name}(): ...", name, function)


@pytest.fixture
def hand_in(grader_for):
    """Grade a model, with its estimate from the five grouped folds."""

    def verdicts(model):
        solutions = master_of(UNIT).solutions()
        sources = {
            "predict_kwh_answer": model,
            "expected_rmse_answer": solutions["expected_rmse_answer"],
        }
        graded = grader_for(UNIT).try_out(master_of(UNIT), sources)
        return [graded.marks[name].verdicts[0] for name in ("predict_kwh", "expected_rmse")]

    return verdicts


@pytest.mark.parametrize("approach", CAREFUL)
def test_different_careful_approaches_earn_at_least_90_percent(approach, hand_in):
    model, claim = hand_in(source_of(approach))
    assert model.score >= 0.9 * model.points, model.reason
    assert claim.score == claim.points, claim.reason


@pytest.mark.parametrize(
    "estimator", [MODELS[0], *(pytest.param(each, marks=pytest.mark.sweep) for each in MODELS[1:])]
)
@pytest.mark.parametrize("approach", CARELESS)
def test_not_looking_or_using_the_leak_earns_under_half(approach, estimator, hand_in):
    tables, mistake = CARELESS[approach]
    helpers = [source_of(each, each.__name__) for each in (cleaned, standard_pipeline)]
    function = f"def predict_kwh(train, new): return standard_pipeline({estimator}, {tables})"
    model, claim = hand_in("\n".join([*helpers, function]))
    assert model.score < 0.5 * model.points
    assert model.score + claim.score < 0.5 * (model.points + claim.points)
    assert mistake in model.mistake, model.reason
    if approach == "cleaned, but with the leak":
        assert claim.score == 0


def judge(model, claim):
    """The two verdicts, from this process, which is much quicker than grading a notebook."""
    sheet = Sheet(Probe({"predict_kwh": model, "expected_rmse": claim}))
    return [cell.question.judge(sheet)[0] for cell in graded_cells(UNIT)[-2:]]


def validated(model, fold_of=CUSTOMERS["building"] % 5):
    errors = []
    for fold in range(5):
        scored = ref.usable(CUSTOMERS[fold_of == fold])
        errors.extend(model(CUSTOMERS[fold_of != fold], scored.drop(columns="kwh")) - scored["kwh"])
    return np.sqrt(np.mean(np.square(errors)))


def test_a_clean_model_that_is_too_simple_earns_most_marks_and_its_honest_claim_all():
    model, claim = judge(plain_ridge, validated(plain_ridge))
    assert (model.score, claim.score) == (7.5, 4)
    assert "depend on the heating" in model.reason


@pytest.mark.sweep
def test_random_folds_promise_too_little_for_a_model_that_recognises_buildings():
    _, claim = judge(forest, validated(forest, CUSTOMERS.index % 5))
    assert claim.score < claim.points and "each building in one fold" in claim.reason


def test_an_unlucky_estimate_from_the_grouped_folds_keeps_its_marks():
    def worse_in_folds(train, new):
        return energy_for_each_square_metre(train, new) + 3000 * (len(train) < len(CUSTOMERS))

    _, claim = judge(worse_in_folds, validated(worse_in_folds))
    assert claim.score == 4 and "five grouped folds" in claim.reason


def test_folds_of_a_model_that_was_fitted_beforehand_earn_nothing():
    def from_memory(train, new):
        means = ref.usable(CUSTOMERS).groupby("building")["kwh"].mean()
        return new["building"].map(means).fillna(new["area"])

    assert judge(from_memory, validated(from_memory))[1].score == 0


@pytest.mark.parametrize(
    ("claim", "score", "advice"),
    [
        (1600, 4, "close"),
        (1350, 2, "each building in one fold"),
        (18000, 0, "real reading"),
        (-1600, 0, "negative"),
        (1600**2, 0, "square root"),
        (np.nan, 0, "expected_rmse"),
        (np.inf, 0, "expected_rmse"),
    ],
)
def test_a_claim_is_marked_by_how_near_it_comes(claim, score, advice):
    _, verdict = judge(energy_for_each_square_metre, claim)
    assert verdict.score == score and advice in verdict.reason


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (lambda train, new: new["people"] * 3000, "NaN"),
        (lambda train, new: np.full(len(new), 1e200), "too large"),
        (lambda train, new: np.full(len(new), 9000), "RMSE"),
        (lambda train, new: new.dropna()["area"], "length"),
        (lambda train, new: new["kwh"], "KeyError"),
    ],
)
def test_unusable_or_constant_predictions_earn_nothing_and_are_explained(function, advice):
    model, claim = judge(function, 5200)
    assert advice in model.reason
    assert model.score == claim.score == 0


@pytest.mark.sweep
@pytest.mark.parametrize("draw", [1, 2, 3])
def test_other_held_out_buildings_would_leave_each_careful_approach_in_the_top_band(draw):
    flats = held_out(draw)
    for approach in CAREFUL:
        predicted = approach(CUSTOMERS, flats.drop(columns="kwh"))
        assert marking.share_for(root_mean_squared_error(flats["kwh"], predicted)) == 1, approach


def test_the_prompt_prints_the_bands_that_are_used():
    (cell,) = (cell for cell in graded_cells(UNIT) if cell.grade_id == "predict_kwh")
    prompt = cell.answers[0].prompt.source
    assert " | ".join(f"at most {limit}" for limit, _ in BANDS) in prompt
    assert " | ".join(f"{cell.points * share:g}" for _, share in BANDS) in prompt


def test_the_shipped_tables_are_the_generators(tmp_path):
    invented_data.write_tables(tmp_path)
    for name in invented_data.shipped_tables():
        assert csv_path(name).read_text() == (tmp_path / f"{name}.csv").read_text()


def test_no_held_out_building_is_shipped():
    (check,) = self_checks(master_of(UNIT).cells)["predict_kwh"]["parts"]
    shipped = pd.concat([CUSTOMERS, WAITING, *unpack(check["example"])])
    assert set(shipped["building"]).isdisjoint(held_out()["building"])
    assert held_out()["building"].nunique() == 250
    assert shipped.merge(held_out(), on=["year_built", "area", "kwh"]).empty


def test_the_held_out_rows_are_the_same_on_every_platform():
    text = json.dumps(invented_data.flats("held out"))
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "e7abe7fd92cd021b"


def test_the_waiting_flats_show_every_problem_that_the_held_out_flats_have():
    for table in WAITING, held_out():
        assert set(table["monthly_payment"]) == {60}
        assert (table["year_built"] == 0).any() and ref.in_square_feet(table).any()
        assert list(table.columns[table.isna().any()]) == ["glazing", "people"]
        assert table.dtypes[WAITING.columns].equals(CUSTOMERS.dtypes[WAITING.columns])
    assert ref.failed_readings(held_out()) == 0 < ref.failed_readings(CUSTOMERS)
    assert (CUSTOMERS["heating"].nunique(), ref.heating_kinds(CUSTOMERS)) == (12, 3)


def test_the_hand_calculations_agree_with_scikit_learn():
    buildings = np.repeat([1, 2, 3], 2)
    for my in map(my_numbers, range(10)):
        X, y = buildings[:, None], np.ravel(my.pairs)
        by_row = cross_val_predict(KNeighborsRegressor(1), X, y, cv=LeaveOneOut())
        assert ref.row_rmse(my.pairs) == pytest.approx(root_mean_squared_error(y, by_row))
        means = cross_val_predict(DummyRegressor(), X, y, groups=buildings, cv=LeaveOneGroupOut())
        assert ref.building_predictions(my.pairs) == pytest.approx(means[::2])
        oracle = root_mean_squared_error(y, means)
        assert ref.building_rmse(my.pairs, means[::2]) == pytest.approx(oracle)
        errors = np.repeat(my.rmses, my.sizes)
        oracle = root_mean_squared_error(errors, 0 * errors)
        assert ref.overall_rmse(my.sizes, my.rmses) == pytest.approx(oracle)
        worst = errors[errors == errors.max()]
        assert ref.worst_share(my.sizes, my.rmses) == pytest.approx(
            worst @ worst / (errors @ errors)
        )


def test_the_functions_agree_with_pandas_and_statsmodels():
    rng = np.random.default_rng(21)
    for case in cases.group_rmses(rng):
        oracle = rmses_with_pandas(*case.arguments)
        assert ref.group_rmses(*case.arguments) == pytest.approx(list(oracle))
    for groups, y in (case.arguments for case in cases.between_share(rng)):
        oracle = smf.ols("y ~ C(groups)", pd.DataFrame({"y": y, "groups": groups})).fit().rsquared
        assert ref.between_share(groups, y) == pytest.approx(oracle)
    for train, rows in (case.arguments for case in cases.unseen_share(rng)):
        assert ref.unseen_share(train, rows) == (~pd.Series(rows).isin(train)).mean()
    kwh = CUSTOMERS["kwh"].replace(99999, np.nan)
    assert ref.baseline_rmse(CUSTOMERS) == pytest.approx(kwh.std(ddof=0))


def test_each_repair_moves_the_bars_as_the_lesson_says():
    def bars(**settings):
        return [
            bar.get_height()
            for bar in explorers.repair_the_project.draw(**settings)[0].axes[0].patches
        ]

    repairs = [("boxes", "left out"), ("folds", "whole farms"), ("table", "cleaned")]
    expected, real = zip(*(bars(**dict(repairs[:count])) for count in range(4)))
    assert expected[0] < expected[1] < expected[2] > expected[3]
    assert real[0] > 3 * real[1] and real[1] == real[2] > real[3]
    assert expected[3] == pytest.approx(real[3], rel=0.15)
    assert bars(folds="whole farms")[0] < 4


def test_more_farms_narrow_the_range_and_more_trees_do_not():
    def width(farms, trees):
        axes = explorers.count_the_farms.draw(farms=farms, trees=trees)[0].axes[0]
        return axes.patches[0].get_width()

    assert width(10, 100) == pytest.approx(width(10, 10), rel=0.1)
    assert width(100, 10) < 0.4 * width(10, 10)
    assert width(40, 10) / 2 == pytest.approx(2, abs=0.5)


@pytest.mark.parametrize("column", ["area", "glazing"])
def test_the_column_explorer_counts_every_known_value(column):
    _, *counts = explorers.inspect_a_column.draw(column=column)[0].axes
    drawn = [sum(bar.get_width() for bar in axes.patches) for axes in counts]
    assert drawn == [CUSTOMERS[column].count(), WAITING[column].count()]
