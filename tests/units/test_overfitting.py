from fractions import Fraction

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score, learning_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from lessonkit.data.lectures import CATS, EXERCISE
from lessonkit.drawing import describe
from lessonkit.explorers.overfitting import fit_and_test, many_surveys, surveys, truth
from lessonkit.personal.overfitting import my_numbers
from solutions_lib import overfitting as ref
from solutions_lib.maths.validation import polynomial_model
from tests.scheme.support import mark_function, notebook, part_of
from tests.scheme.test_functions import self_check
from tests.support import answered, master_of, verdict_on

UNIT = "07_overfitting"
QUOTED = []
SCORING = "neg_mean_squared_error"


def curve_with_masks(x, y, degrees, k):
    fold = np.arange(len(x)) // (len(x) // k)
    squares = np.zeros((len(degrees), len(x)))
    for row, degree in enumerate(degrees):
        for held in (fold == i for i in range(k)):
            fit = np.polynomial.Polynomial.fit(x[~held], y[~held], degree)
            squares[row, held] = (fit(x[held]) - y[held]) ** 2
    return squares.mean(axis=1)


def curve_with_normal_equations(x, y, degrees, k):
    size, result = len(x) // k, []
    for degree in degrees:
        design, total = np.vander(x, degree + 1), 0
        for start in range(0, len(x), size):
            rest = [i for i in range(len(x)) if not start <= i < start + size]
            b = np.linalg.inv(design[rest].T @ design[rest]) @ design[rest].T @ y[rest]
            total += sum((design @ b - y)[start : start + size] ** 2) / size
        result.append(total / k)
    return result


def growth_as_an_array(x, y, x_new, y_new, degree, sizes):
    rows = []
    for n in sizes:
        fit = np.poly1d(np.polyfit(x[:n], y[:n], degree))
        rows.append([np.var(fit(x[:n]) - y[:n]), np.square(fit(x_new) - y_new).mean()])
    return np.array(rows).T


def growth_with_lstsq(x, y, x_new, y_new, degree, sizes):
    design, new = np.vander(x, degree + 1), np.vander(x_new, degree + 1)
    fits = {n: np.linalg.lstsq(design[:n], y[:n], rcond=None)[0] for n in sizes}
    return [
        [sum((design @ b - y)[:n] ** 2) / n for n, b in fits.items()],
        [sum((new @ b - y_new) ** 2) / len(new) for b in fits.values()],
    ]


def split_by_subtraction(predictions, truth):
    variance = np.var(predictions, axis=0).mean()
    return ((predictions - truth) ** 2).mean() - variance, variance


def split_point_by_point(predictions, truth):
    parts = [[(np.mean(c) - t) ** 2, np.std(c) ** 2] for c, t in zip(predictions.T, truth)]
    return np.mean(parts, axis=0)


ALTERNATIVES = {
    "cv_curve": [curve_with_masks, curve_with_normal_equations],
    "growth_curves": [growth_as_an_array, growth_with_lstsq],
    "split_error": [split_by_subtraction, split_point_by_point],
}


def oracle(degree):
    return make_pipeline(PolynomialFeatures(degree), LinearRegression())


@pytest.mark.parametrize("k", [2, 5, 7])
def test_the_validation_curve_agrees_with_scikit_learn(k):
    x, y = np.random.default_rng(k).normal(size=(2, 40))
    scores = [
        -cross_val_score(oracle(degree), x[:, None], y, cv=KFold(k), scoring=SCORING).mean()
        for degree in range(5)
    ]
    assert ref.cv_curve(x, y, range(5), k) == pytest.approx(scores)


@pytest.mark.parametrize("degree", [0, 1, 4])
def test_the_learning_curve_agrees_with_scikit_learn(degree):
    x, y = np.random.default_rng(degree).normal(size=(2, 60))
    split = [(np.arange(40), np.arange(40, 60))]
    sizes, *scores = learning_curve(
        oracle(degree), x[:, None], y, train_sizes=[10, 25, 40], cv=split, scoring=SCORING
    )
    curves = ref.growth_curves(x[:40], y[:40], x[40:], y[40:], degree, sizes)
    assert np.array(curves) == pytest.approx(-np.squeeze(scores))


def test_the_lectures_split_of_the_cats():
    test = [0, 9, 11, 13]
    rows = np.delete(CATS.age, test), np.delete(CATS.cats, test), CATS.age[test], CATS.cats[test]
    assert ref.validation_mses(*rows, [1]) == pytest.approx([216566063 / 587577600])
    assert polynomial_model(10)(*rows[:2], np.array([55])) == pytest.approx([172.2], abs=0.05)


def test_the_lessons_hand_examples():
    x, first, second = np.array([[1, 2, 3], [1, 7, 7], [3, 3, 9]])
    predictions = [polynomial_model(degree)(x, first, x) for degree in range(3)]
    assert ref.candidate_mses(predictions, first) == [8, 2, 0]
    assert ref.candidate_mses(predictions, second) == [8, 2, 8]
    teams = [11, 15, 13, 9]
    assert ref.expected_mse(ref.bias(teams, 10), ref.variance(teams), 3) == 12


def test_the_examples_in_the_prompts():
    small = np.array([[1, 2, 3], [1, 7, 7]])
    assert ref.predict_by_degree(*small, [1, 2], 4) == pytest.approx([11, 1])
    assert ref.split_error([[1, 2], [4, 2], [7, 2]], [3, 5]) == (5, 3)
    assert ref.cv_curve(EXERCISE.x, EXERCISE.y, [0, 1], 2) == [43.875, 3.5]
    curves = ref.growth_curves(EXERCISE.x, EXERCISE.y, [5], [12], 1, [2, 4])
    assert np.array(curves) == pytest.approx(np.array([[0, 0.175], [9, 1]]))


def test_bias_and_variance_add_up_to_the_squared_error():
    true, *fits = np.random.default_rng(7).normal(size=(9, 5))
    assert sum(ref.split_error(fits, true)) == pytest.approx(np.mean((fits - true) ** 2))
    assert ref.variance([0, 0, 1]) == Fraction(2, 9)


def test_a_tie_goes_to_the_lower_degree():
    assert ref.best_degree([3, 2, 1], [4, 4, 5]) == 2


@pytest.mark.parametrize(("size", "message"), [(5, "each size"), (0, "each size"), (1, "2 rows")])
def test_an_impossible_size_is_refused(size, message):
    with pytest.raises(ValueError, match=message):
        ref.growth_curves(EXERCISE.x, EXERCISE.y, [5], [12], 1, [size])


def test_personal_tables_are_what_the_story_says():
    for my in map(my_numbers, range(100)):
        for degree, predicted in zip([0, 1, 3], my.predictions):
            fit = Polynomial.fit(my.doses, my.first_crop, degree)
            assert fit(np.array(my.doses)) == pytest.approx(predicted)
        means = np.mean(my.folds, axis=1)
        assert min(my.training_curve) > 0 > max(np.diff(my.training_curve))
        assert (means == means.min()).sum() == 1


@pytest.mark.parametrize("degree", fit_and_test.controls["degree"].extremes)
@pytest.mark.parametrize("noise", fit_and_test.controls["noise"].extremes)
@pytest.mark.parametrize("rows", fit_and_test.controls["rows"].extremes)
def test_the_explorer_draws_the_sample_and_both_errors(degree, noise, rows):
    plot, scores = describe(fit_and_test.draw(degree=degree, noise=noise, rows=rows)[0])
    x, y = np.transpose(plot["dots"])
    new_x, (new_y,) = surveys(1, 2000, noise, seed=0)
    assert len(x) == rows
    drawn = [line[degree][1] for line in scores["lines"][:2]]
    expected = np.ravel(ref.growth_curves(x, y, new_x, new_y, degree, [rows]))
    assert drawn == pytest.approx(expected, abs=1e-6)


def test_flexible_fits_are_right_on_average_and_stiff_ones_agree():
    def drawn(degree):
        *fits, average, true, _ = describe(many_surveys.draw(degree=degree)[0])[0]["lines"]
        x, y = np.transpose(true)
        assert y == pytest.approx(truth(x))
        return np.mean((np.array(average)[:, 1] - y) ** 2), np.var(fits, axis=0)[:, 1].mean()

    stiff, flexible = map(drawn, many_surveys.controls["degree"].extremes)
    assert stiff[0] > 4 and stiff[1] < 0.2
    assert flexible[0] < 0.1 and flexible[1] > 2


@pytest.mark.parametrize(
    ("cell", "name", "source", "mistake"),
    [
        (
            "pick_degree",
            "validation_means",
            "[np.mean([t, *f]) for t, f in zip(my.training_curve, my.folds)]",
            "training error included",
        ),
        ("pick_degree", "chosen_degree", "np.argmin(validation_means)", "a position"),
        ("pick_degree", "chosen_degree", "min(validation_means)", "the lowest error"),
        (
            "five_growers",
            "forecast_variance",
            "np.mean((np.array(my.forecasts) - my.truth) ** 2)",
            "from the true value",
        ),
        (
            "more_cars",
            "few_cars",
            "[growth_curves(power, mpg, new_power, new_mpg, d, [29])[1][0] for d in (1, 2, 6)]",
            "one training row too few",
        ),
    ],
)
def test_a_slip_is_named(cell, name, source, mistake, grader_for):
    key = f"{cell}_answer"
    sources = {key: f"{answered(UNIT)[key]}\n{name} = {source}"}
    assert mistake in verdict_on(UNIT, name, sources, grader_for).mistake


@pytest.mark.parametrize(
    ("draw", "legend", "y_label", "marks"),
    [
        ("bar", ("train", "CV"), "mean squared error", 2),
        ("plot", ("validation", "training"), "MSE", 1.75),
        ("plot", ("training", "validation"), "accuracy", 1.5),
    ],
)
def test_the_validation_curve_is_marked_on_what_it_says(draw, legend, y_label, marks, grader_for):
    source = (
        f"plt.{draw}(my.degrees, my.training_curve, label={legend[0]!r})\n"
        f"plt.{draw}(my.degrees, validation_means, label={legend[1]!r})\n"
        f"plt.xlabel('degree'); plt.ylabel({y_label!r}); plt.legend()\n"
        "trial_plot = last_figure()"
    )
    sources = answered(UNIT) | {"trial_plot_answer": source}
    assert grader_for(UNIT).try_out(master_of(UNIT), sources).marks["trial_plot"].score == marks


def test_the_self_check_and_the_marker_both_name_a_fixed_degree():
    source = (
        "def growth_curves(x, y, x_new, y_new, degree, sizes):\n"
        "    fits = {n: np.poly1d(np.polyfit(x[:n], y[:n], 1)) for n in sizes}\n"
        "    training = [np.mean((f(x[:n]) - y[:n]) ** 2) for n, f in fits.items()]\n"
        "    return training, [np.mean((f(x_new) - y_new) ** 2) for f in fits.values()]"
    )
    said = self_check(part_of("07", "growth_curves"), notebook(source)["growth_curves"])
    assert "degree 1 used every time" in said
    assert mark_function("07", "growth_curves", source).mistake == "degree 1 used every time"
