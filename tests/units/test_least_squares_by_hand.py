from fractions import Fraction

import numpy as np
import pytest

from grader.scheme.sheet import Sheet
from lessonkit.data.lectures import BOOKS6, CATS, ENGINES, EXERCISE, FILMS, FOUR_POINTS
from lessonkit.drawing import describe
from lessonkit.explorers.least_squares_by_hand import beat_the_best_line, pivot_on_the_means
from lessonkit.personal.least_squares_by_hand import my_numbers
from lessonkit.probe import Probe
from solutions_lib import least_squares_by_hand as ref
from solutions_lib.maths import on_paper
from solutions_lib.maths.least_squares import exact_polynomial, fit_line
from tests.support import graded_cells
from tests.units.typed import verdicts_on

FOUR = FOUR_POINTS.x, FOUR_POINTS.y
FILM_LINE = fit_line(FILMS.budget, FILMS.revenue)
QUOTED = [
    fit_line(BOOKS6.students, BOOKS6.books),
    BOOKS6.books.mean(),
    fit_line(CATS.age, CATS.cats),
    FILM_LINE,
    [FILMS.budget.mean(), FILMS.revenue.mean()],
    FILMS.revenue.mean() - round(FILM_LINE[1], 2) * FILMS.budget.mean(),
    fit_line(*FOUR),
    sum((on_paper.predict(*fit_line(*FOUR), x) - y) ** 2 for x, y in zip(*FOUR)),
]


def line_from_sums(x, y):
    n = len(x)
    slope = (n * sum(x * y) - sum(x) * sum(y)) / (n * sum(x * x) - sum(x) ** 2)
    return [(sum(y) - slope * sum(x)) / n, slope]


def line_from_a_loop(x, y):
    top = bottom = 0
    for a, b in zip(x, y):
        top += (a - np.mean(x)) * b
        bottom += (a - np.mean(x)) * a
    return np.array([np.mean(y) - top / bottom * np.mean(x), top / bottom])


def gradient_from_sums(x, y, a, b):
    return 2 * (len(x) * a + b * sum(x) - sum(y)), 2 * (a * sum(x) + b * sum(x * x) - sum(x * y))


def gradient_from_a_matrix(x, y, a, b):
    design = np.column_stack([np.ones(len(x)), x])
    return 2 * design.T @ (design @ [a, b] - y)


ALTERNATIVES = {
    "fit_line": [line_from_sums, line_from_a_loop],
    "sse_gradient": [gradient_from_sums, gradient_from_a_matrix],
}


@pytest.mark.parametrize(
    ("x", "y", "intercept", "slope"),
    [
        (CATS.age, CATS.cats, "7907/26945", "339/5389"),
        (BOOKS6.students, BOOKS6.books, "-3/2", "8/5"),
        (*FOUR, "7/2", "7/5"),
        (EXERCISE.x, EXERCISE.y, "-5/2", "31/10"),
        (ENGINES.cc, ENGINES.bhp, "-95/22", "7/88"),
        (FILMS.budget, FILMS.revenue, "11147/12160", "1409/1216"),
    ],
)
def test_all_three_routes_give_the_lectures_lines(x, y, intercept, slope):
    line = Fraction(intercept), Fraction(slope)
    sums = on_paper.total(x), on_paper.total(y)
    products = on_paper.sum_of_products(x, y), on_paper.sum_of_squares(x)
    assert tuple(exact_polynomial(x, y, 1)) == line
    assert on_paper.slope_from_sums(len(x), *sums, *products) == line[1]
    assert on_paper.intercept_from_sums(len(x), *sums, line[1]) == line[0]
    assert ref.slope_from_deviations(on_paper.deviations(x), on_paper.deviations(y)) == line[1]
    assert ref.eliminate(ref.intercept_equation(x, y), ref.slope_equation(x, y)) == [*line]
    assert ref.sse_gradient(x, y, *line) == [0, 0]


def outcomes(typed):
    sheet = Sheet(Probe(typed))
    cells = graded_cells("04_least_squares_by_hand")
    return {each.name: each.outcome for cell in cells for each in cell.question.judge(sheet)}


@pytest.mark.parametrize("student_id", ["ada", "bo", "rk4471"])
@pytest.mark.parametrize("places", [2, 3, 4, 12])
def test_the_intercept_follows_a_slipped_sum_however_many_digits_are_kept(student_id, places):
    my = my_numbers(student_id)
    x, y = np.array(my.students), np.array(my.books)
    sums = {"sum_x": x.sum(), "sum_y": y.sum(), "sum_xy": x @ y - 10, "sum_xx": x @ x}
    slope = float(on_paper.slope_from_sums(5, *sums.values()))
    line = {"slope": slope, "intercept": y.mean() - round(slope, places) * x.mean()}
    marked = outcomes(
        {"student_id": student_id, **sums} | {name: round(v, 2) for name, v in line.items()}
    )
    assert marked["slope"] == marked["intercept"] == "follows"


@pytest.mark.parametrize("student_id", ["ada", "bo", "mz2093"])
def test_a_rounded_slope_may_go_back_into_the_second_equation(student_id):
    my = my_numbers(student_id)
    slope = round(fit_line(my.x, my.y)[1], 2)
    intercept = (np.dot(my.x, my.y) - np.dot(my.x, my.x) * slope) / sum(my.x)
    marked = outcomes({"student_id": student_id, "solved_line": [round(intercept, 2), slope]})
    assert marked["solved_line"] == "right"


def test_the_gradient_agrees_with_finite_differences():
    x, y = np.random.default_rng(4).normal(size=(2, 9))

    def sse(a, b):
        return ((a + b * x - y) ** 2).sum()

    differences = [(sse(2, 3) - sse(0, 3)) / 2, (sse(1, 4) - sse(1, 2)) / 2]
    assert np.array(ref.sse_gradient(x, y, 1, 3), float) == pytest.approx(differences)


@pytest.mark.parametrize("intercept", beat_the_best_line.controls["intercept"].extremes)
@pytest.mark.parametrize("slope", beat_the_best_line.controls["slope"].extremes)
def test_the_explorer_draws_the_line_and_both_scores(intercept, slope):
    plot, score = describe(beat_the_best_line.draw(intercept=intercept, slope=slope)[0])
    assert [[0, intercept], [5, intercept + 5 * slope]] in plot["lines"]
    assert score["bars"] == pytest.approx(
        [((intercept + slope * FOUR[0] - FOUR[1]) ** 2).sum(), 4.2]
    )


@pytest.mark.parametrize("slope", pivot_on_the_means.controls["slope"].extremes)
def test_errors_cancel_however_the_line_pivots(slope):
    figure, caption = pivot_on_the_means.draw(slope=slope)
    assert describe(figure)[1]["dots"] == [[slope, pytest.approx(4.2 + 5 * (slope - 1.4) ** 2)]]
    assert "add up to 0.00" in caption


def test_the_best_intercept_for_the_best_slope_is_numpys():
    x, y = np.random.default_rng(0).normal(size=(2, 9))
    slope, intercept = np.polyfit(x, y, 1)
    assert float(ref.best_intercept(x, y, slope)) == pytest.approx(intercept)


@pytest.mark.parametrize(
    ("bottom", "name"),
    [(6 * 30**2 - 30**2, "(Σx)² in place of Σx²"), (6 * 160 - 160, "Σx² in place of (Σx)²")],
)
def test_the_practice_names_a_confusion_of_the_two_squares(bottom, name):
    typed = {"six_slope": round((6 * 211 - 30 * 39) / bottom, 2)}
    assert verdicts_on("04_least_squares_by_hand", typed)["six_slope"].mistake == name
