import numpy as np
import pytest
from sklearn import metrics

from lessonkit.data.lectures import FILMS, READINGS
from lessonkit.drawing import describe
from lessonkit.explorers.measuring_error import drag_an_outlier, one_guess, see_the_squares
from solutions_lib import measuring_error as ref
from solutions_lib.cases.measuring_error import EXAMPLE, LIMIT_EXAMPLE
from solutions_lib.maths import error_measures as measures
from solutions_lib.mistakes import measuring_error as slips

BAKERY = READINGS.predicted, READINGS.actual
STUDIO = np.array(ref.line_predictions(0.914, 1.16, FILMS.budget), float), FILMS.revenue
MEASURES = [
    measures.sum_of_errors,
    measures.sae,
    measures.sse,
    measures.mae,
    measures.mse,
    measures.rmse,
]
BEST_ON_THE_SLIDERS = min(
    ((a / 10, b / 20) for a in range(41) for b in range(41)),
    key=lambda line: measures.sse(line[0] + line[1] * FILMS.budget, FILMS.revenue),
)
QUOTED = [
    [measure(*BAKERY) for measure in MEASURES],
    [0.914, 1.16, measures.sse(*STUDIO), ref.benchmark_ratio(*STUDIO)],
    [ref.mae_with(9 * 2, 9, 40), ref.rmse_with(9 * 4, 9, 40)],
    BEST_ON_THE_SLIDERS,
]


def mae_from_a_loop(predicted, actual):
    return sum(max(a, b) - min(a, b) for a, b in zip(predicted, actual)) / len(actual)


def mae_from_residuals(predicted, actual):
    return np.sum(abs(actual - predicted)) / actual.size


def rmse_from_a_loop(predicted, actual):
    return (sum((a - b) ** 2 for a, b in zip(predicted, actual)) / len(actual)) ** 0.5


def rmse_from_a_dot_product(predicted, actual):
    errors = predicted - actual
    return np.sqrt(errors @ errors / len(errors))


def ratio_from_two_scores(predicted, actual):
    lazy = np.full(len(actual), actual.mean())
    return rmse_from_a_loop(predicted, actual) / rmse_from_a_loop(lazy, actual)


def ratio_from_norms(predicted, actual):
    return np.linalg.norm(predicted - actual) / np.linalg.norm(actual - actual.mean())


ALTERNATIVES = {
    "mae": [mae_from_a_loop, mae_from_residuals],
    "rmse": [rmse_from_a_loop, rmse_from_a_dot_product],
    "benchmark_ratio": [ratio_from_two_scores, ratio_from_norms],
}


def test_the_lectures_one_error():
    assert measures.errors(ref.line_predictions(10, 2, [5]), [7]).tolist() == [13]


def test_the_lectures_losses():
    expected = [0, 10, 50, 10 / 3, 50 / 3, 4.08248290464]
    assert [measure(*BAKERY) for measure in MEASURES] == pytest.approx(expected, abs=1e-11)


def test_the_practice_example_tells_every_mistake_apart():
    wrong = [mistake.calculate(*LIMIT_EXAMPLE) for mistake in slips.LARGE_ERRORS]
    assert (ref.count_large_errors(*LIMIT_EXAMPLE), wrong) == (3, [1, 4, 0.6])


def test_the_lectures_films():
    assert STUDIO[0].tolist() == [2.306, 1.842, 5.09, 3.466, 5.902, 1.494]
    assert measures.errors(*STUDIO) == pytest.approx([-0.894, -0.758, 3.59, 0.666, -2.998, 0.394])
    assert measures.mse(*STUDIO) == pytest.approx(2981087 / 750000, abs=1e-12)


@pytest.mark.parametrize(
    ("measure", "mistakes"),
    [
        (measures.mae, slips.MAE),
        (measures.rmse, slips.RMSE),
        (ref.benchmark_ratio, slips.RATIO),
    ],
)
def test_the_public_example_tells_every_mistake_apart(measure, mistakes):
    results = [measure(*EXAMPLE), *(mistake.calculate(*EXAMPLE) for mistake in mistakes)]
    assert len(set(np.round(results, 4))) == len(results)


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_scikit_learn(seed):
    predicted, actual = np.random.default_rng(seed).normal(size=(2, 30))
    mae = metrics.mean_absolute_error(actual, predicted)
    mse = metrics.mean_squared_error(actual, predicted)
    expected = [predicted.sum() - actual.sum(), 30 * mae, 30 * mse, mae, mse, mse**0.5]
    assert [measure(predicted, actual) for measure in MEASURES] == pytest.approx(expected)
    ratio = ref.benchmark_ratio(predicted, actual)
    assert 1 - ratio**2 == pytest.approx(metrics.r2_score(actual, predicted))
    *earlier, last = measures.errors(predicted, actual)
    assert float(ref.mae_with(ref.sum_of_sizes(earlier), 29, last)) == pytest.approx(mae)
    assert ref.rmse_with(np.dot(earlier, earlier), 29, last) == pytest.approx(mse**0.5)


@pytest.mark.parametrize("measure", [*MEASURES, ref.benchmark_ratio])
@pytest.mark.parametrize(
    ("predicted", "actual", "message"),
    [
        ([1], [1, 2], "unequal lengths"),
        ([], [], "empty"),
        ([1, np.nan], [1, 2], "NaN"),
        ([[1], [2]], [1, 2], "dimension"),
    ],
)
def test_degenerate_input_is_refused(measure, predicted, actual, message):
    with pytest.raises(ValueError, match=message):
        measure(predicted, actual)


@pytest.mark.parametrize("mse", [-1, np.nan, np.inf])
def test_an_impossible_mse_has_no_root(mse):
    with pytest.raises(ValueError, match="never negative"):
        ref.root(mse)


def test_a_constant_target_has_no_benchmark_ratio():
    with pytest.raises(ValueError, match="constant"):
        ref.benchmark_ratio([1, 2, 3], [0.1, 0.1, 0.1])


@pytest.mark.parametrize("intercept", see_the_squares.controls["intercept"].extremes)
@pytest.mark.parametrize("slope", see_the_squares.controls["slope"].extremes)
def test_the_squares_fit_on_the_plot_and_their_area_is_the_sse(intercept, slope):
    figure, caption = see_the_squares.draw(intercept=intercept, slope=slope)
    scored = intercept + slope * FILMS.budget, FILMS.revenue
    squares = figure.axes[0].patches
    area = sum(square.get_width() * square.get_height() for square in squares)
    assert area == pytest.approx(measures.sse(*scored))
    assert area == pytest.approx(sum(describe(figure)[1]["bars"]))
    assert max(square.get_bbox().max.max() for square in squares) <= figure.axes[0].get_xlim()[1]
    assert f"RMSE is {measures.rmse(*scored):.2f}" in caption


@pytest.mark.parametrize("miss", drag_an_outlier.controls["miss"].extremes)
def test_the_outliers_scores_are_those_of_the_errors_drawn(miss):
    daily, scores = describe(drag_an_outlier.draw(miss=miss)[0])
    assert daily["bars"][-1] == miss
    assert all(size <= miss for line in scores["lines"] for size, _ in line)
    expected = [[miss, each(daily["bars"], np.zeros(10))] for each in (measures.mae, measures.rmse)]
    assert np.array(scores["dots"]) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("guess", one_guess.controls["guess"].extremes)
def test_the_best_single_guess_is_the_mean_or_the_median(guess):
    daily, scores = describe(one_guess.draw(guess=guess)[0])
    wanted = [height for _, height in daily["dots"]]
    lowest = [min(line, key=lambda vertex: vertex[1])[0] for line in scores["lines"]]
    assert lowest == [np.mean(wanted), np.median(wanted)]
    assert scores["dots"][1] == pytest.approx([guess, ref.constant_rmse(guess, wanted)])
