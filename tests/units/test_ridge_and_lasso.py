import re
from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lessonkit.data import load
from lessonkit.data.lectures import FOUR_POINTS
from lessonkit.drawing import describe
from lessonkit.explorers.ridge_and_lasso import bowl_and_corner, coefficient_paths, two_thermometers
from lessonkit.personal.ridge_and_lasso import my_numbers
from solutions_lib import ridge_and_lasso as ref
from solutions_lib.maths import ridge
from solutions_lib.maths.error_measures import rmse
from solutions_lib.maths.scaling import standardise
from solutions_lib.mistakes import ridge_and_lasso as slips
from tests.support import master_of, verdict_on

UNIT = "12_ridge_and_lasso"
FOUR = FOUR_POINTS.x, FOUR_POINTS.y
SXY, SXX = ref.s_xy(*FOUR), ref.s_xx(FOUR[0])
SMALL = [[1, 2], [1, 0], [-1, 0], [-1, -2]], [6, 2, -2, -6]
STUDY = load("diabetes")
TABLE, TARGET = STUDY.matrix(*STUDY.columns[:-1]), STUDY.progression
QUOTED = [
    [FOUR[0].mean(), SXY / SXX, ref.free_intercept(*FOUR, SXY / SXX)],
    [SXX / 4, ref.soft_threshold(SXY / 4, 1)],
    # Dividing the SSE by d is the same as multiplying alpha by d.
    [ref.ridge_slope(SXY, SXX, d) for d in (1, 2, 4, 8)],
    [ref.lasso_slope(SXY, SXX, 4, d / 8) for d in (1, 2, 4, 8)],
    ref.lasso_sweep(*SMALL, [3, 1], 1),
    10.0 ** coefficient_paths.controls["power"].low,
]


def ridge_with_a_free_column(table, y, alpha):
    design = np.column_stack([np.ones(len(y)), table])
    penalty = np.diag([0] + [alpha] * table.shape[1])
    b = np.linalg.inv(design.T @ design + penalty) @ design.T @ y
    return b[0], b[1:]


def ridge_by_svd(table, y, alpha):
    u, s, vt = np.linalg.svd(table - table.mean(axis=0), full_matrices=False)
    w = vt.T @ (s / (s**2 + alpha) * (u.T @ y))
    return [np.mean(y - table @ w), list(w)]


def sweep_in_place(table, y, w, alpha):
    for j in range(len(w)):
        r = y - sum(w[k] * table[:, k] for k in range(len(w)) if k != j)
        z, q = table[:, j] @ r / len(y), table[:, j] @ table[:, j] / len(y)
        w[j] = (z - alpha) / q if z > alpha else (z + alpha) / q if z < -alpha else 0
    return w


def sweep_keeping_residuals(table, y, w, alpha):
    r, new = y - table @ w, []
    for x, old in zip(table.T, w):
        z = x @ (r + old * x)
        new.append((z - np.clip(z, -len(y) * alpha, len(y) * alpha)) / (x @ x))
        r += (old - new[-1]) * x
    return new


ALTERNATIVES = {
    "fit_ridge": [ridge_with_a_free_column, ridge_by_svd],
    "lasso_sweep": [sweep_in_place, sweep_keeping_residuals],
}


def exact_lasso(alpha):
    return Lasso(alpha=alpha, tol=1e-14, max_iter=10**6)


def assert_same_fit(found, model):
    assert found[0] == pytest.approx(model.intercept_, abs=1e-7)
    assert found[1] == pytest.approx(model.coef_, abs=1e-7)
    assert list(found[1] == 0) == list(model.coef_ == 0)


def test_the_four_points_under_each_convention():
    assert [ref.ridge_slope(SXY, SXX, d) for d in (1, 4)] == [Fraction(7, 6), Fraction(7, 9)]
    slopes = [ref.lasso_slope(SXY, SXX, 4, d / 8) for d in (1, 2, 4, 8)]
    assert slopes == [Fraction(13, 10), Fraction(6, 5), 1, Fraction(3, 5)]
    assert ref.alpha_for_zero(SXY, 4) == Fraction(7, 4)
    assert ref.lasso_slope(SXY, SXX, 4, 2) == 0


@pytest.mark.parametrize("shape", [(30, 1), (40, 6), (8, 12)])
@pytest.mark.parametrize("alpha", [0.05, 1, 30])
def test_both_fits_agree_with_scikit_learn_on_random_data(shape, alpha):
    rng = np.random.default_rng(shape)
    table = (rng.normal(size=shape) + rng.normal(size=(shape[0], 1))) * rng.uniform(
        0.3, 4, shape[1]
    ) + 7
    y = table @ rng.normal(size=shape[1]) + rng.normal(size=shape[0])
    assert_same_fit(ridge.fit_ridge(table, y, alpha), Ridge(alpha=alpha).fit(table, y))
    assert_same_fit(ref.fit_lasso(table, y, alpha), exact_lasso(alpha).fit(table, y))


@pytest.mark.parametrize("table", [TABLE, standardise(TABLE)], ids=["raw", "standardised"])
@pytest.mark.parametrize("alpha", [0.1, 5])
def test_both_fits_agree_with_scikit_learn_on_the_patients(table, alpha):
    assert_same_fit(ridge.fit_ridge(table, TARGET, alpha), Ridge(alpha=alpha).fit(table, TARGET))
    assert_same_fit(ref.fit_lasso(table, TARGET, alpha), exact_lasso(alpha).fit(table, TARGET))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_one_sweep_is_scikit_learns_first_iteration():
    table, y = standardise(TABLE), TARGET - TARGET.mean()
    oracle = Lasso(alpha=0.5, fit_intercept=False, max_iter=1).fit(table, y)
    assert ref.lasso_sweep(table, y, np.zeros(10), 0.5) == pytest.approx(oracle.coef_)


def test_the_lessons_sweeps():
    assert list(ref.lasso_sweep(*SMALL, [0, 0], 1)) == [3, 1]
    assert ref.fit_lasso(*SMALL, 1)[1] == pytest.approx([1, 2])


@pytest.mark.parametrize("student_id", ["ada", "s1", "s2"])
def test_the_hand_formulas_agree_with_scikit_learn(student_id):
    my = my_numbers(student_id)
    x, sums = np.c_[my.hours], (ref.s_xy(my.hours, my.score), ref.s_xx(my.hours))
    for model, slope in [
        (Ridge(alpha=my.ridge_alpha), ref.ridge_slope(*sums, my.ridge_alpha)),
        (exact_lasso(my.lasso_alpha), ref.lasso_slope(*sums, my.n, my.lasso_alpha)),
    ]:
        intercept = ref.free_intercept(my.hours, my.score, slope)
        assert_same_fit((float(intercept), np.array([slope], float)), model.fit(x, my.score))


def test_cross_validation_agrees_with_a_pipeline():
    table, y, alphas = TABLE[-30:], TARGET[-30:], [0.2, 5, 625]
    oracle = [
        -cross_val_score(
            make_pipeline(StandardScaler(), Ridge(alpha=alpha)),
            table,
            y,
            cv=KFold(5),
            scoring="neg_root_mean_squared_error",
        ).mean()
        for alpha in alphas
    ]
    assert ridge.ridge_cv_rmses(table, y, alphas, 5) == pytest.approx(oracle)
    r_squared = cross_val_score(make_pipeline(StandardScaler(), Ridge(alpha=5)), table, y).mean()
    assert slips.default_score.calculate(table, y, [5], 5) == pytest.approx([r_squared])
    assert ridge.best_alpha([1, 5, 25], [2, 2, 3]) == 5


def test_the_figures_that_the_model_answer_quotes():
    cars = load("cars")
    names = ["cylinders", "displacement", "horsepower", "weight", "acceleration", "year"]
    for alpha, kept in [(1, True), (3, False)]:
        found = ref.lasso_keeps_scaled(cars.matrix(*names), cars.mpg, alpha, names)
        assert ("horsepower" in found) == kept
    assert list(np.corrcoef([cars.horsepower, cars.mpg, cars.weight])[0].round(2)) == [
        1,
        -0.78,
        0.86,
    ]


def test_the_example_in_the_ridge_question():
    intercept, w = ridge.fit_ridge([[1, 0], [2, 1], [3, 0], [4, 3]], FOUR[1], 2)
    assert [intercept, *w] == pytest.approx([4.725, 0.7, 0.525])


def test_a_constant_column_gets_no_weight():
    table, y = np.c_[np.full(3, 0.1), [1, 2, 4]], [1, 3, 4]
    assert ref.fit_lasso(table, y, 0)[1][0] == 0
    assert ridge.fit_ridge(table, y, 1)[1][0] == pytest.approx(0)


@pytest.mark.parametrize("fit", [ridge.fit_ridge, ref.fit_lasso])
@pytest.mark.parametrize("alpha", [-1, np.nan, np.inf])
def test_an_impossible_alpha_is_refused(fit, alpha):
    with pytest.raises(ValueError, match="alpha must be"):
        fit(*SMALL, alpha)


def test_problems_with_no_single_answer_are_refused(monkeypatch):
    with pytest.raises(ValueError, match="collinear"):
        ridge.fit_ridge([[1, 1], [2, 2], [4, 4]], [1, 2, 3], 0)
    with pytest.raises(ValueError, match="w has 1"):
        ref.lasso_sweep(*SMALL, [0], 1)
    monkeypatch.setattr(ref, "MAX_SWEEPS", 2)
    with pytest.raises(ValueError, match="not settled"):
        ref.fit_lasso(*SMALL, 1)


@pytest.mark.parametrize("alpha", [*bowl_and_corner.controls["alpha"].extremes, 1, 1.75])
def test_the_explorer_marks_each_objectives_lowest_point(alpha):
    marked = [plot["dots"][0][0] for plot in describe(bowl_and_corner.draw(alpha=alpha)[0])]
    slopes = ref.ridge_slope(SXY, SXX, alpha), ref.lasso_slope(SXY, SXX, 4, alpha)
    assert marked == pytest.approx([float(slope) for slope in slopes], abs=0.001)


@pytest.mark.parametrize("power", [*coefficient_paths.controls["power"].extremes, 1.3])
@pytest.mark.parametrize("method", coefficient_paths.controls["method"].extremes)
def test_the_explorer_marks_the_coefficients_and_both_errors(method, power):
    table = standardise(TABLE[:15], TABLE)
    fit = {"ridge": ridge.fit_ridge, "lasso": ref.fit_lasso}[method]
    intercept, w = fit(table[:15], TARGET[:15], 10**power)
    figure, caption = coefficient_paths.draw(method=method, power=power)
    paths, errors = describe(figure)
    assert [y for _, y in paths["dots"]] == pytest.approx(w, abs=0.05)
    assert [y for _, y in errors["dots"]] == pytest.approx(
        [rmse(intercept + table[rows] @ w, TARGET[rows]) for rows in (slice(15), slice(200, None))],
        abs=0.05,
    )
    assert f"uses {np.count_nonzero(w)} of" in caption


def test_the_lassos_best_model_is_the_one_that_the_lesson_describes():
    table = standardise(TABLE[:15], TABLE)
    fits = {a: ref.fit_lasso(table[:15], TARGET[:15], a) for a in 10 ** (np.arange(21) / 10)}
    best = min(fits, key=lambda a: rmse(fits[a][0] + table[200:] @ fits[a][1], TARGET[200:]))
    assert (round(best), np.count_nonzero(fits[best][1])) == (16, 2)


def test_ridge_shares_between_twins_and_the_lasso_mostly_picks_one():
    low, high = two_thermometers.controls["sample"].extremes
    drawn = [describe(two_thermometers.draw(sample=s)[0])[0]["bars"] for s in range(low, high + 1)]
    least_squares, shrunk, lasso = np.reshape(drawn, (-1, 2, 3)).transpose(2, 0, 1)
    assert np.abs(np.diff(shrunk)).max() < 0.3
    assert np.abs(np.diff(least_squares)).max() > 20
    assert (lasso == 0).any(axis=0).all(), "each ear is dropped in some sample"
    assert (lasso == 0).any(axis=1).mean() > 0.8


def test_the_lowest_error_is_not_taken_for_the_best_alpha(grader_for):
    solution = master_of(UNIT).solutions()["choose_alpha_answer"]
    sources = {"choose_alpha_answer": f"{solution}\nchosen_alpha = round(min(cv_rmses), 2)"}
    assert verdict_on(UNIT, "chosen_alpha", sources, grader_for).mistake == slips.error_of_best.name


@pytest.mark.parametrize(
    ("drawing", "score"),
    [
        ("plt.semilogx(alphas, cv_rmses); plt.xlabel('alpha')", 1),
        ("plt.plot(np.log10(alphas), cv_rmses); plt.xlabel('log10 alpha')", 1),
        ("plt.plot(alphas, cv_rmses); plt.xlabel('alpha')", 0.75),
    ],
)
def test_alpha_must_be_plotted_on_a_logarithmic_scale(drawing, score, grader_for):
    source = f"{drawing}\nplt.ylabel('RMSE')\nalpha_plot = last_figure()"
    sources = master_of(UNIT).solutions() | {"alpha_plot_answer": source}
    assert grader_for(UNIT).try_out(master_of(UNIT), sources).marks["alpha_plot"].score == score


def test_no_formula_in_a_prompt_is_too_wide_for_a_phone():
    prose = "\n".join(c.source for c in master_of(UNIT).cells if c.cell_type == "markdown")
    formulas = re.findall(r"\$+([^$]+)\$+", prose)
    assert max(len(re.sub(r"\\[a-z]+|[{}_^ ]", "", each)) for each in formulas) < 25
