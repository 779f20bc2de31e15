import math
import statistics
from collections import namedtuple
from fractions import Fraction

import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from lessonkit.data import load
from lessonkit.data.lectures import BOOKS5
from lessonkit.drawing import describe
from lessonkit.explorers.loocv_bookstore import (
    step_through_the_rounds,
    tempt_the_line,
    the_lonely_class,
)
from lessonkit.personal.loocv_bookstore import SCATTERS, my_numbers
from solutions_lib import loocv_bookstore as ref
from solutions_lib.maths import pooled_errors, validation
from solutions_lib.maths.exact import fractions
from solutions_lib.maths.least_squares import exact_polynomial
from tests.units.typed import verdicts_on

Round = namedtuple("Round", "intercept slope prediction error")


def exact_rounds(x, y):
    """For each row, the line fitted without it and how that line does on it, in fractions."""
    rounds = []
    for row, (own_x, own_y) in enumerate(zip(fractions(x), fractions(y))):
        intercept, slope = exact_polynomial(np.delete(x, row), np.delete(y, row), 1)
        prediction = intercept + slope * own_x
        rounds.append(Round(intercept, slope, prediction, prediction - own_y))
    return rounds


BOOKS = BOOKS5.students, BOOKS5.books
ROUNDS = exact_rounds(*BOOKS)
ERRORS = [float(each.error) for each in ROUNDS]
CUT_SLOPE = math.floor(100 * ROUNDS[4].slope) / 100
LEVERAGE = 1 / 5 + (7 - BOOKS[0].mean()) ** 2 / (5 * BOOKS[0].var())
QUOTED = [
    ROUNDS,
    validation.loocv(*BOOKS),
    np.std(np.abs(ERRORS)),
    [pooled_errors.pooled_rmse(ERRORS), pooled_errors.pooled_rmse(ERRORS) ** 2],
    [CUT_SLOPE, ROUNDS[4].intercept + 4 * CUT_SLOPE],
    ref.loocv_of_degree(*BOOKS, 2)[0] - validation.loocv(*BOOKS)[0],
    [LEVERAGE, 1 / (1 - LEVERAGE)],
]


def errors_by_leverage(x, y):
    spread = (x - x.mean()) ** 2
    training = np.polyval(np.polyfit(x, y, 1), x) - y
    return training / (1 - 1 / len(x) - spread / spread.sum())


def errors_from_sums(x, y):
    n = len(x) - 1
    sx, sy, sxy, sxx = (column.sum() - column for column in (x, y, x * y, x * x))
    slopes = (n * sxy - sx * sy) / (n * sxx - sx**2)
    return list((sy - slopes * sx) / n + slopes * x - y)


def score_from_lists(x, y, degree):
    x, y, sizes = list(x), list(y), []
    for i in range(len(x)):
        curve = np.poly1d(np.polyfit(x[:i] + x[i + 1 :], y[:i] + y[i + 1 :], degree))
        sizes.append(math.sqrt((y[i] - curve(x[i])) ** 2))
    return [statistics.mean(sizes), statistics.stdev(sizes)]


def score_from_the_hat_matrix(x, y, degree):
    design = np.vander(x, degree + 1)
    hat = design @ np.linalg.pinv(design)
    sizes = abs((hat @ y - y) / (1 - np.diag(hat)))
    return sizes.mean(), (((sizes - sizes.mean()) ** 2).sum() / (len(x) - 1)) ** 0.5


ALTERNATIVES = {
    "loocv_errors": [errors_by_leverage, errors_from_sums],
    "loocv": [score_from_lists, score_from_the_hat_matrix],
}


@pytest.mark.parametrize(
    ("row", "expected"),
    list(
        enumerate(
            [
                "-3/2 8/5 13/2 1/2",
                "-4 2 2 -2",
                "-4/5 7/5 9 -1",
                "-8/5 8/5 8 0",
                "-4/5 52/35 36/7 8/7",
            ]
        )
    ),
)
def test_the_five_bookstore_rounds(row, expected):
    intercept, slope, prediction, error = map(Fraction, expected.split())
    assert ROUNDS[row] == (intercept, slope, prediction, error)
    sums = ref.training_sums(*BOOKS)
    slopes = ref.slopes(sums)
    intercepts = ref.intercepts(sums, slopes)
    assert (intercepts[row], slopes[row]) == (intercept, slope)
    assert ref.predictions(intercepts, slopes, BOOKS[0])[row] == prediction


def test_the_bookstore_summaries():
    assert ref.mean_size([each.error for each in ROUNDS]) == Fraction(13, 14)
    assert statistics.mean(each.error**2 for each in ROUNDS) == Fraction(257, 196)
    assert validation.loocv(*BOOKS) == pytest.approx((13 / 14, 0.749149177264), abs=1e-11)
    assert round(ref.size_sd(ERRORS, 13 / 14), 3) == 0.749
    assert pooled_errors.pooled_rmse(ERRORS) == pytest.approx(1.14508711013)


@pytest.mark.parametrize("rows", [4, 9, 40])
def test_leave_one_out_agrees_with_scikit_learn(rows):
    x, y = np.random.default_rng(rows).normal(size=(2, rows))

    def oracle(model, degree=1):
        return cross_val_predict(model, np.vander(x, degree + 1)[:, :-1], y, cv=LeaveOneOut()) - y

    assert validation.loocv_errors(x, y) == pytest.approx(oracle(LinearRegression()))
    curved = validation.loocv_errors(x, y, validation.polynomial_model(2))
    assert curved == pytest.approx(oracle(LinearRegression(), 2))
    level = oracle(DummyRegressor())
    assert validation.loocv_errors(x, y, validation.mean_model) == pytest.approx(level)
    assert ref.benchmark_errors(ref.training_sums(x, y), y) == pytest.approx(level)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([1], [1], "at least one test row and one training row"),
        ([1, 2], [1, 2], "at least 2 rows"),
        ([1, 1, 2], [1, 2, 3], "is constant"),
        ([1, 2, 3], [1, 2], "unequal lengths"),
        ([1, 2, 3], [1, 2, math.nan], "NaN"),
    ],
)
def test_tables_that_cannot_be_cross_validated_are_refused(x, y, message):
    with pytest.raises(ValueError, match=message):
        validation.loocv(x, y)


def test_personal_rounds_need_no_rounding():
    drawn = [my_numbers(f"s{number}") for number in range(30)]
    tables = [(range(5), each) for each in SCATTERS] + [(my.students, my.books) for my in drawn]
    for x, y in tables:
        values = [value for each in exact_rounds(x, y) for value in each]
        assert all((100 * value).denominator == 1 for value in values), y


def test_rounding_the_squares_on_the_way_is_accepted():
    errors = [-0.5, -1, 2.25, -1, -0.5]
    assert math.sqrt(7.56 / 5) in [
        pytest.approx(route(errors)) for route in pooled_errors.RMSE_ROUTES
    ]
    assert math.sqrt(0.51) in [pytest.approx(route(errors, 1.05)) for route in ref.SD_ROUTES]


def test_the_land_line_beats_the_benchmark_only_in_training():
    houses = load("houses")
    benchmark = validation.loocv_errors(houses.sqft, houses.price, validation.mean_model)
    assert [houses.price.std(), pooled_errors.pooled_rmse(benchmark)] == pytest.approx(
        [102.1, 103.3], abs=0.05
    )
    land = houses.lot_sqft, houses.price
    assert ref.training_rmse(*land) == pytest.approx(95.8, abs=0.05)
    assert ref.held_out_rmse(*land) == pytest.approx(165.0, abs=0.05)
    assert ref.worst_miss(*land) == pytest.approx(errors_by_leverage(*land).max())


@pytest.mark.parametrize("number", range(1, 6))
def test_the_explorer_draws_each_round(number):
    plot, score = describe(step_through_the_rounds.draw(number=number)[0])
    intercept, slope, *_ = ROUNDS[number - 1]
    assert np.array(plot["lines"][0]) == pytest.approx(
        np.array([[x, intercept + slope * x] for x in (2, 8)], dtype=float)
    )
    assert plot["dots"][0] == [column[number - 1] for column in BOOKS]
    assert score["bars"] == pytest.approx(np.abs(ERRORS[:number]))


@pytest.mark.parametrize("books", tempt_the_line.controls["books"].extremes)
def test_only_the_line_that_sees_the_class_follows_it(books):
    _, score = describe(tempt_the_line.draw(books=books)[0])
    assert score["bars"] == pytest.approx([(1 - LEVERAGE) * abs(9 - books), abs(9 - books)])


@pytest.mark.parametrize("students", the_lonely_class.controls["students"].extremes)
def test_a_lonely_class_hides_its_error(students):
    x, y = np.array([5, 3, students, 6, 4]), np.array([6, 4, 12, 8, 4])
    training = validation.line_model(x, y, x) - y
    _, score = describe(the_lonely_class.draw(students=students)[0])
    assert score["bars"] == pytest.approx(np.abs([training[2], validation.loocv_errors(x, y)[2]]))


def test_the_practice_rate_model_gives_the_errors_in_its_prompt():
    assert ref.per_student_errors([2, 3, 5], [6, 4, 12]) == pytest.approx([-2, 26 / 7, -2])


def test_the_square_of_the_sum_is_named_in_the_practice_and_in_the_slopes():
    my = my_numbers("s1")
    sums = ref.training_sums(my.students, my.books)
    typed = {
        "third_slope": round((4 * 106 - 18 * 22) / (4 * 18**2 - 18**2), 2),
        "training_sums": sums,
        "round_slopes": [round((4 * xy - x * y) / (3 * x**2), 2) for x, y, xy, _ in sums],
    }
    verdicts = verdicts_on("05_loocv_bookstore", typed)
    named = {verdicts[name].mistake for name in ("third_slope", "round_slopes")}
    assert named == {"(Σx)² in place of Σx²"}


def test_swapped_slopes_and_intercepts_are_named():
    my = my_numbers("s1")
    rounds = exact_rounds(my.students, my.books)
    typed = {
        "training_sums": ref.training_sums(my.students, my.books),
        "round_slopes": [float(each.intercept) for each in rounds],
        "round_intercepts": [float(each.slope) for each in rounds],
    }
    verdicts = verdicts_on("05_loocv_bookstore", typed)
    named = {verdicts[name].mistake for name in ("round_slopes", "round_intercepts")}
    assert named == {"slope and intercept swapped"}
