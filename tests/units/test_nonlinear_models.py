import math

import numpy as np
import pytest
from scipy.optimize import curve_fit
from sklearn.preprocessing import PolynomialFeatures

from lessonkit.data import load
from lessonkit.drawing import describe
from lessonkit.explorers.nonlinear_models import (
    HEIGHT,
    RATE,
    SUGAR,
    WEEK,
    four_families,
    one_bad_reading,
    tilt_with_water,
)
from solutions_lib import nonlinear_models as ref
from solutions_lib.cases import nonlinear_models as cases
from solutions_lib.maths.least_squares import fit_line
from solutions_lib.mistakes import nonlinear_models as slips
from tests.support import answered, verdict_on

MOULD_LOGS = np.log([3, 7, 12]).round(2)
MOULD_LINE = fit_line([0, 1, 2], MOULD_LOGS)
FLIPPED = 1 / np.array([[2, 4], [5, 8]])
QUOTED = [
    [30.07, 30.07**1.5, ref.power_doubling(1.5), math.log(2), math.e],
    [MOULD_LOGS, MOULD_LOGS.mean(), MOULD_LINE],
    [ref.start(MOULD_LINE), ref.growth_factor(MOULD_LINE)],
    [FLIPPED, np.diff(FLIPPED), fit_line(*FLIPPED)],
]


def power_from_deviations(x, y):
    u, v = np.log(x), np.log(y)
    b = ((u - u.mean()) * v).sum() / ((u - u.mean()) ** 2).sum()
    return [math.exp(v.mean() - b * u.mean()), b]


def power_in_base_ten(x, y):
    b, log_a = np.polyfit(np.log10(x), np.log10(y), 1)
    return np.array([10**log_a, b])


def products_row_by_row(table):
    return [[*row, *(a * b for i, a in enumerate(row) for b in row[i:])] for row in table.tolist()]


def products_from_a_triangle(table):
    i, j = np.triu_indices(table.shape[1])
    return np.hstack([table, table[:, i] * table[:, j]])


def saturation_all_at_once(x, y, candidates):
    g = x / (candidates[:, None] + x)
    a = g @ y / (g * g).sum(axis=1)
    best = ((a[:, None] * g - y) ** 2).sum(axis=1).argmin()
    return a[best], candidates[best]


def saturation_by_lstsq(x, y, candidates):
    fits = []
    for b in candidates:
        a, sse, *_ = np.linalg.lstsq((x / (b + x))[:, None], y)
        fits.append((sse[0], a[0], b))
    return min(fits)[1:]


def power_by_linregress(x, y):
    from scipy.stats import linregress

    line = linregress(np.log(x), np.log(y))
    return np.exp(line.intercept), line.slope


ALTERNATIVES = {
    "fit_power": [power_from_deviations, power_in_base_ten, power_by_linregress],
    "with_products": [products_row_by_row, products_from_a_triangle],
    "fit_saturation": [saturation_all_at_once, saturation_by_lstsq],
}

X = np.linspace(0.5, 12, 9)


def saturation(x, a, b):
    return a * x / (b + x)


# Each family's curve, its linearised fit, and a typical (a, b).
FAMILIES = {
    "exponential": (lambda x, a, b: a * np.exp(b * x), ref.linearised_exponential, (3, -0.2)),
    "power": (lambda x, a, b: a * x**b, ref.linearised_power, (0.8, 2.5)),
    "saturation": (saturation, ref.linearised_saturation, (40, 5)),
}


@pytest.mark.parametrize("family", FAMILIES)
def test_a_linearised_fit_recovers_a_noiseless_curve(family):
    curve, linearised, truth = FAMILIES[family]
    assert linearised(X, curve(X, *truth)) == pytest.approx(truth, rel=1e-10)


def test_the_direct_fit_recovers_a_noiseless_curve():
    assert ref.direct_saturation(X, saturation(X, 40, 5)) == pytest.approx((40, 5), rel=1e-10)


@pytest.mark.parametrize("seed", range(8))
def test_the_direct_fit_has_no_gradient_and_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0.5, 12, 20)
    y = saturation(x, 40, 5) * rng.lognormal(0, 0.1, 20)
    a, b = ref.direct_saturation(x, y)
    errors = saturation(x, a, b) - y
    for column in (saturation(x, 1, b), -a * x / (b + x) ** 2):
        assert abs(errors @ column) < 1e-10 * np.linalg.norm(errors) * np.linalg.norm(column)
    oracle, _ = curve_fit(saturation, x, y, p0=(40, 5), xtol=1e-14, ftol=1e-14)
    assert (a, b) == pytest.approx(oracle, rel=1e-6)
    assert errors @ errors < ((saturation(x, *ref.linearised_saturation(x, y)) - y) ** 2).sum()


@pytest.mark.parametrize("unit", [1e-8, 1e8])
def test_a_direct_fit_does_not_depend_on_units(unit):
    a, b = ref.direct_saturation(SUGAR, RATE)
    assert ref.direct_saturation(SUGAR * unit, RATE / unit) == pytest.approx(
        (a / unit, b * unit), rel=1e-9, abs=0
    )


@pytest.mark.parametrize(
    ("fit", "x", "y", "message"),
    [
        (ref.linearised_exponential, [1, 2], [1, 0], "y must be above zero"),
        (ref.linearised_power, [0, 2], [1, 3], "x must be above zero"),
        (ref.linearised_saturation, [1, 2, 3], [1, 4, 9], "no ceiling"),
        (ref.direct_saturation, [1, 2, 3], [1, 4, 9], "no curve of this family"),
        (ref.direct_saturation, [1, 2, 3], [9, 4, 1], "no curve of this family"),
        (ref.direct_saturation, [2, 2], [1, 3], "x is constant"),
        (ref.direct_saturation, [1, 2], [1, 3, 4], "unequal lengths"),
    ],
)
def test_data_that_cannot_be_fitted_is_refused(fit, x, y, message):
    with pytest.raises(ValueError, match=message):
        fit(x, y)


def test_fine_candidates_approach_the_direct_fit():
    found = ref.saturation_from_candidates(SUGAR, RATE, np.arange(5, 7, 0.01))
    assert found == pytest.approx(ref.direct_saturation(SUGAR, RATE), abs=0.01)


@pytest.mark.parametrize("columns", [1, 2, 5])
def test_the_products_are_scikit_learns(columns):
    table = np.random.default_rng(columns).normal(size=(7, columns))
    oracle = PolynomialFeatures(include_bias=False).fit_transform(table)
    assert ref.with_products(table) == pytest.approx(oracle)


def test_logs_cut_short_are_never_rounded_up():
    assert ref.logs_cut_short([16, 20, 29, 40, 55]) == [2.77, 2.99, 3.36, 3.68, 4.0]


@pytest.mark.parametrize("wrong", [slips.square_of_summed_errors, slips.least_absolute_errors])
def test_the_cases_tell_the_sse_from_other_measures(wrong):
    caught = [
        wrong.calculate(*case.arguments)[1] != ref.saturation_from_candidates(*case.arguments)[1]
        for seed in range(10)
        for case in cases.fit_saturation(np.random.default_rng(seed))
    ]
    assert np.mean(caught) > 0.4


def test_the_figures_that_the_assignment_quotes():
    cars = load("cars")
    assert ref.rival_rmses(cars.horsepower, cars.mpg) == pytest.approx(
        [4.89, 4.36, 4.48], abs=0.005
    )
    assert ref.rival_predictions(cars.horsepower, cars.mpg, 400) == pytest.approx(
        [-23.2, 67.3, 6.8], abs=0.05
    )
    assert round(ref.linearised_saturation(SUGAR, [3.9, *RATE[1:]])[0], 1) == 15.6


@pytest.mark.parametrize("week", four_families.controls["week"].extremes)
@pytest.mark.parametrize("family", four_families.controls["family"].extremes)
def test_the_explorer_draws_all_four_forecasts(family, week):
    ends = {name: curve(week, *fit(WEEK, HEIGHT)) for name, (curve, fit, _) in FAMILIES.items()}
    ends["parabola"] = ref.polynomial_heights(WEEK, HEIGHT, 2, [week])[0]
    figure, caption = four_families.draw(family=family, week=week)
    assert [line[-1][1] for line in describe(figure)[0]["lines"]] == pytest.approx([*ends.values()])
    assert f"predicts {ends[family]:.0f} cm" in caption


@pytest.mark.parametrize("slip", one_bad_reading.controls["slip"].extremes)
@pytest.mark.parametrize(("reading", "row"), [("smallest", 0), ("largest", 5)])
def test_the_explorer_draws_both_fits_of_the_spoilt_data(reading, row, slip):
    rate = RATE + slip * np.eye(6)[row]
    figure, caption = one_bad_reading.draw(reading=reading, slip=slip)
    fits = ref.linearised_saturation(SUGAR, rate), ref.direct_saturation(SUGAR, rate)
    for line, (a, b) in zip(describe(figure)[0]["lines"], fits, strict=True):
        assert line[-1] == pytest.approx([40, a * 40 / (b + 40)], rel=1e-5)
        assert f"at {a:.1f}" in caption


@pytest.mark.parametrize("water", tilt_with_water.controls["water"].extremes)
@pytest.mark.parametrize("product", tilt_with_water.controls["product"].extremes)
def test_water_tilts_the_line_by_the_product(water, product):
    figure, caption = tilt_with_water.draw(water=water, product=product)
    model = [30, 1.5, 8, product]
    line = [[u, ref.interaction_prediction(model, u, water)] for u in (0, 10)]
    assert describe(figure)[0]["lines"][1] == line
    assert f"by {float(ref.interaction_slope(model, water)):.1f}" in caption


def test_a_log_feature_agrees_with_scipy():
    y = np.random.default_rng(0).normal(size=len(X))
    oracle, _ = curve_fit(lambda x, b0, b1: b0 + b1 * np.log(x), X, y)
    assert ref.fit_log_feature(X, y) == pytest.approx(oracle, abs=1e-6)
    assert ref.fit_log_feature([1, 2, 4], [5, 8, 11]) == pytest.approx((5, 4.3281), abs=5e-5)


def test_a_product_in_place_of_the_power_is_named(grader_for):
    unit, key = "11_nonlinear_models", "duckweed_forecast_answer"
    source = f"{answered(unit)[key]}\nweek_six_area = start_area * weekly_factor * 6"
    verdict = verdict_on(unit, "week_six_area", {key: source}, grader_for)
    assert "`*` in place of `**`" in verdict.reason
