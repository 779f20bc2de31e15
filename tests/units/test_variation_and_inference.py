from dataclasses import asdict

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.metrics import r2_score

from grader.run.session import Session
from grader.scheme.sheet import Sheet
from lessonkit.compare import rounded
from lessonkit.data import load
from lessonkit.data.lectures import FOUR_POINTS, HOUSES10
from lessonkit.drawing import describe
from lessonkit.explorers import variation_and_inference as explorers
from lessonkit.personal.variation_and_inference import my_numbers
from lessonkit.probe import Probe
from solutions_lib import variation_and_inference as ref
from solutions_lib.maths.error_measures import rmse
from solutions_lib.maths.least_squares import exact_polynomial, fit_line
from tests.support import COURSE, answered, lesson_of, master_of, verdict_on
from tests.units.printout import printout

UNIT = "09_variation_and_inference"
TEN = printout(HOUSES10.matrix("sqft"), HOUSES10.price)
FOUR = FOUR_POINTS.x, FOUR_POINTS.y
FOUR_PREDICTED, FOUR_RESIDUALS = ref.residual_plot(*FOUR)
SIGNIFICANCE = 0.05
QUOTED = [
    fit_line(*FOUR),
    [FOUR_PREDICTED, FOUR_RESIDUALS, FOUR_PREDICTED - FOUR_POINTS.y.mean()],
    [ref.ss_total(FOUR_PREDICTED), ref.ss_total(FOUR_RESIDUALS)],
    [100 * TEN.r_squared, 1 - TEN.r_squared],
    rmse(ref.residual_plot(HOUSES10.sqft, HOUSES10.price)[0], HOUSES10.price),
    [SIGNIFICANCE, stats.t.isf(SIGNIFICANCE / 2, [3, 8, 10**6])],
    round(TEN.coefficients[0], 2) + round(TEN.coefficients[1], 4) * 2000,
]


def r_from_scores(x, y):
    return np.mean((x - x.mean()) / x.std() * (y - y.mean()) / y.std())


def r_from_sums(x, y):
    n = len(x)
    spreads = (n * x @ x - sum(x) ** 2) * (n * y @ y - sum(y) ** 2)
    return (n * x @ y - sum(x) * sum(y)) / spreads**0.5


def scores_from_mean_squares(actual, predicted, features):
    squares = (actual - predicted) ** 2
    noise = squares.sum() / (len(actual) - features - 1)
    return [1 - squares.mean() / actual.var(), 1 - noise / actual.var(ddof=1)]


def scores_from_a_loop(actual, predicted, features):
    total = sum((a - np.mean(actual)) ** 2 for a in actual)
    share = (total - sum((a - p) ** 2 for a, p in zip(actual, predicted))) / total
    return share, share - (1 - share) * features / (len(actual) - features - 1)


def slope_test_from_r(x, y, intercept, slope):
    r = np.corrcoef(x, y)[0, 1]
    t = r * np.sqrt((len(x) - 2) / (1 - r**2))
    return slope / t, t


def slope_test_from_deviations(x, y, intercept, slope):
    error = np.std(y - slope * x, ddof=2) / (np.std(x) * np.sqrt(len(x)))
    return np.array([error, slope / error])


ALTERNATIVES = {
    "pearson_r": [r_from_scores, r_from_sums],
    "fit_scores": [scores_from_mean_squares, scores_from_a_loop],
    "slope_test": [slope_test_from_r, slope_test_from_deviations],
}


def test_the_ten_house_printout_is_reproduced_in_full():
    expected = {
        "n": 10,
        "multiple_r": 0.762113713216,
        "r_squared": 0.580817311872,
        "adjusted_r_squared": 0.528419475856,
        "residual_sd": 41.3303236503,
        "df_explained": 1,
        "df_residual": 8,
        "df_total": 9,
        "ss_explained": 18934.9347757,
        "ss_residual": 13665.5652243,
        "ss_total": 32600.5,
        "ms_explained": 18934.9347757,
        "ms_residual": 1708.19565304,
        "f": 11.0847576166,
        "f_p_value": 0.010394016376,
        "coefficients": [98.2483296214, 0.10976773783],
        "standard_errors": [58.0334785847, 0.0329694432621],
        "t": [1.69295951264, 3.32937796242],
        "p_values": [0.128918815855, 0.010394016376],
        "lower": [-35.5771119752, 0.0337400653322],
        "upper": [232.073771218, 0.185795410328],
    }
    for name, value in asdict(TEN).items():
        assert value == pytest.approx(expected[name], rel=1e-9), name


def random_table(seed):
    rng = np.random.default_rng(seed)
    features = 1 + seed % 4
    X = rng.normal(5, 2, (features + 2 + 3 * seed, features))
    return X, X @ rng.normal(size=features) + rng.normal(3, 2, len(X))


@pytest.mark.parametrize("confidence", [0.8, 0.95])
@pytest.mark.parametrize(
    ("X", "y"),
    [
        *map(random_table, range(8)),
        (load("houses").matrix("sqft", "bedrooms", "lot_sqft"), load("houses").price),
        (load("cars").matrix("weight", "horsepower", "year"), load("cars").mpg),
    ],
)
def test_the_printout_agrees_with_statsmodels(X, y, confidence):
    oracle = sm.OLS(y, sm.add_constant(X)).fit()
    lower, upper = oracle.conf_int(1 - confidence).T
    expected = {
        "n": oracle.nobs,
        "multiple_r": oracle.rsquared**0.5,
        "r_squared": oracle.rsquared,
        "adjusted_r_squared": oracle.rsquared_adj,
        "residual_sd": oracle.scale**0.5,
        "df_explained": oracle.df_model,
        "df_residual": oracle.df_resid,
        "df_total": oracle.df_model + oracle.df_resid,
        "ss_explained": oracle.ess,
        "ss_residual": oracle.ssr,
        "ss_total": oracle.centered_tss,
        "ms_explained": oracle.mse_model,
        "ms_residual": oracle.mse_resid,
        "f": oracle.fvalue,
        "f_p_value": oracle.f_pvalue,
        "coefficients": oracle.params,
        "standard_errors": oracle.bse,
        "t": oracle.tvalues,
        "p_values": oracle.pvalues,
        "lower": lower,
        "upper": upper,
    }
    for name, value in asdict(printout(X, y, confidence)).items():
        assert value == pytest.approx(expected[name], rel=1e-7, abs=0), name


@pytest.mark.parametrize("seed", range(5))
def test_the_graded_functions_agree_with_the_libraries(seed):
    x, y = np.random.default_rng(seed).normal(size=(2, 12))
    oracle = sm.OLS(y, sm.add_constant(x)).fit()
    assert ref.pearson_r(x, y) == pytest.approx(stats.pearsonr(x, y)[0])
    assert ref.fit_scores(y, x, 1)[0] == pytest.approx(r2_score(y, x))
    assert ref.slope_test(x, y, *oracle.params) == pytest.approx((oracle.bse[1], oracle.tvalues[1]))
    assert ref.residual_plot(x, y)[1] == pytest.approx(oracle.resid)
    extremes = oracle.resid.min(), oracle.resid.max()
    assert ref.extreme_residuals(x, y, *oracle.params) == pytest.approx(extremes)


def test_each_student_is_given_the_true_line_and_the_steps_agree_with_statsmodels():
    significant = set()
    for my in map(my_numbers, range(40)):
        assert exact_polynomial(my.km, my.price, 1) == [my.intercept, my.slope]
        oracle = sm.OLS(my.price, sm.add_constant(my.km)).fit()
        missed = float(sum(e**2 for e in ref.residuals(my.km, my.price, my.intercept, my.slope)))
        error = ref.slope_se(ref.residual_sd(missed, my.n), my.km)
        assert ref.ss_explained(my.km, my.slope) + missed == ref.ss_total(my.price)
        assert ref.interval(my.slope, error, 3.182) == pytest.approx(oracle.conf_int()[1], abs=1e-3)
        significant.add(oracle.pvalues[1] < SIGNIFICANCE)
    assert significant == {True, False}


def test_the_cars_show_what_the_assignment_says_they_do():
    cars = load("cars")
    table = printout(cars.matrix("weight"), cars.mpg)
    assert (round(table.r_squared, 2), round(table.t[1], 1)) == (0.69, -29.6)
    assert table.coefficients @ [1, 6500] < 0
    predicted, residuals = ref.residual_plot(cars.weight, cars.mpg)
    left, middle, right = np.array_split(residuals[predicted.argsort()], [40, -100])
    assert left.mean() > 0 > middle.mean() and right.mean() > 0
    assert left.std() < middle.std() < right.std()


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (printout, ([[1], [2]], [1, 3]), "at least 3 rows"),
        (printout, ([[1], [2], [3]], [0.1, 0.1, 0.1]), "constant"),
        (printout, ([[1], [2], [3]], [0.3, 0.5, 0.7]), "perfect"),
        (printout, ([[2], [2], [2]], [1, 3, 4]), "collinear"),
        (printout, ([[1], [2], [3]], [1, 3, 4], 95), "between 0 and 1"),
        (ref.pearson_r, ([1, 2, 3], [4, 4, 4]), "constant"),
        (ref.slope_se, (1, [0.1, 0.1, 0.1]), "constant"),
        (ref.slope_test, ([1, 2, 3], [2, 4, 6], 0, 2), "perfect"),
    ],
)
def test_degenerate_input_is_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


@pytest.mark.parametrize("steepness", explorers.split_the_variation.controls["steepness"].extremes)
@pytest.mark.parametrize("scatter", explorers.split_the_variation.controls["scatter"].extremes)
def test_the_bars_split_the_variation_of_the_points_drawn(steepness, scatter):
    plot, bars = describe(
        explorers.split_the_variation.draw(steepness=steepness, scatter=scatter)[0]
    )
    x, y = np.array(plot["dots"]).T
    table = printout(x[:, None], y)
    assert bars["bars"] == pytest.approx([table.ss_total, table.ss_explained, table.ss_residual])
    assert table.f == pytest.approx(TEN.f * (steepness / scatter) ** 2)


@pytest.mark.parametrize("houses", [10, *explorers.a_hundred_agents.controls["houses"].extremes])
def test_about_95_of_the_intervals_drawn_catch_the_truth(houses):
    figure, caption = explorers.a_hundred_agents.draw(houses=houses)
    _truth, *intervals = describe(figure)[0]["lines"]
    caught = sum(low <= 110 <= high for (_, low), (_, high) in intervals)
    assert len(intervals) == 100 and 90 <= caught < 100
    assert caption.startswith(f"{caught} of")


@pytest.mark.parametrize("broken", explorers.SIGNS)
def test_a_broken_assumption_shows_in_the_residuals_but_not_in_the_printout(broken):
    faults, tables = [], []
    for damage in explorers.break_an_assumption.controls["damage"].extremes:
        figure, _ = explorers.break_an_assumption.draw(broken=broken, damage=damage)
        (x, y), (predicted, residuals), (_, in_order) = (
            np.array(axes["dots"]).T for axes in describe(figure)
        )
        tables.append(np.hstack(list(asdict(printout(x[:, None], y)).values())))
        signs = {
            "linearity": ((predicted - predicted.mean()) ** 2, residuals),
            "equal variance": (predicted, abs(residuals)),
            "independence": (in_order[1:], in_order[:-1]),
        }
        faults.append(ref.pearson_r(*signs[broken]))
        assert abs(residuals).max() < figure.axes[1].get_ylim()[1]
    assert tables[0] == pytest.approx(tables[1])
    assert abs(faults[0]) < 0.2 and faults[1] > 0.5


@pytest.mark.parametrize("junk", explorers.add_useless_features.controls["junk"].extremes)
def test_useless_features_raise_only_the_plain_score(junk):
    plain, adjusted = describe(explorers.add_useless_features.draw(junk=junk)[0])[0]["bars"]
    assert plain == pytest.approx(1 - (1 - TEN.r_squared) * (8 - junk) / 8, abs=0.01)
    assert adjusted == pytest.approx(ref.adjusted_r_squared(plain, 10, junk + 1))
    assert adjusted == pytest.approx(TEN.adjusted_r_squared, abs=0.05)


def worked_on_a_calculator(my, kept, f_from_t):
    """Each answer typed to its stated precision, and the steps between kept to `kept` places."""
    x, y = np.array(my.km), np.array(my.price)
    residuals = (y - my.intercept - my.slope * x).tolist()
    missed, spread = sum(e**2 for e in residuals), float(((x - x.mean()) ** 2).sum())
    explained = my.slope**2 * spread
    share = rounded(explained / (explained + missed), 3)
    mean_square = rounded(missed / 3, kept)
    s = rounded(mean_square**0.5, 3)
    error = rounded(s / rounded(spread**0.5, kept), 3)
    t = rounded(my.slope / error, 2)
    return {
        "residuals": residuals,
        "ss_total": explained + missed,
        "ss_explained": explained,
        "ss_residual": missed,
        "r_squared": share,
        "r": rounded(-(share**0.5), 3),
        "adjusted_r_squared": rounded(1 - (1 - share) * 1.333, 3),
        "residual_sd": s,
        "slope_se": error,
        "slope_t": t,
        "flat_f": rounded(t**2 if f_from_t else explained / mean_square, 1),
        "slope_interval": rounded([my.slope - 3.182 * error, my.slope + 3.182 * error], 2),
    }


@pytest.mark.parametrize("f_from_t", [False, True])
@pytest.mark.parametrize("kept", [2, 3, 4])
def test_working_rounded_on_a_calculator_earns_full_marks(kept, f_from_t):
    questions, lost = master_of(UNIT).questions, []
    for student_id in (f"s{number}" for number in range(150)):
        typed = worked_on_a_calculator(my_numbers(student_id), kept, f_from_t)
        sheet = Sheet(Probe(typed | {"student_id": student_id}))
        for question in (each for each in questions if each.parts[0].name in typed):
            lost += [(student_id, v.reason) for v in question.judge(sheet) if v.score < v.points]
    assert lost == []


def test_the_intercept_counted_as_a_feature_is_named(grader_for):
    key = "flat_fit_answer"
    source = f"{answered(UNIT)[key]}\nadjusted_r_squared = 1 - (1 - r_squared) * 4 / (5 - 2 - 1)"
    verdict = verdict_on(UNIT, "adjusted_r_squared", {key: source}, grader_for)
    assert verdict.mistake == "the intercept counted as a feature"


def test_part_2_of_the_lesson_runs_without_part_1(fork_server):
    cells = lesson_of(UNIT).cells
    (start,) = [i for i, cell in enumerate(cells) if cell.source.startswith("# Part 2")]
    code = [cell.source for cell in cells[start:] if cell.cell_type == "code"]
    with Session(fork_server, COURSE.limits, {}) as session:
        runs = [session.run(source) for source in code if "lessonkit.explorers" not in source]
    assert len(runs) >= 3
    assert [(run.error, run.stopped) for run in runs if run.error or run.stopped] == []
