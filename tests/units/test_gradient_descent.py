from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, SGDRegressor

from grader.scheme.question import walk
from lessonkit.data import load
from lessonkit.data.lectures import ENGINES, EXERCISE
from lessonkit.drawing import describe
from lessonkit.explorers.gradient_descent import (
    SIZES,
    STARTS,
    change_the_units,
    one_bowl,
    path_on_contours,
)
from lessonkit.personal.gradient_descent import my_numbers
from lessonkit.trails import Bowl
from solutions_lib import gradient_descent as ref
from solutions_lib.least_squares_by_hand import sse_gradient
from solutions_lib.maths.least_squares import fit_line
from solutions_lib.mistakes.gradient_descent import STOP, stepped_in_turn
from tests.support import answered, master_of, verdict_on

FOUR = EXERCISE.x, EXERCISE.y
FIRST = ref.one_step(*FOUR, [0, 0], 0.05)
FIRST_ERRORS = ref.line_errors(*FOUR, FIRST)
# The step sizes and the run of costs that the prose makes up.
CHOSEN = [0.05, 0.1, 0.115, 0.125, 0.5, 4.6, 4.5, 0.01]
QUOTED = [
    CHOSEN,
    0.01 * np.polyval(np.polyder([1, 0, -3, 1, 4]), 2),
    ref.gradient(ref.line_errors(*FOUR, [0, 0]), EXERCISE.x),
    stepped_in_turn.calculate(*FOUR, [0, 0], 0.05),
    FIRST_ERRORS,
    [sum(FIRST_ERRORS), np.dot(FIRST_ERRORS, EXERCISE.x)],
    ref.gradient(FIRST_ERRORS, EXERCISE.x),
    ref.one_step(*FOUR, FIRST, 0.05),
    ref.bowl_path(1, 3, 7, 0.1, 1),
    [ref.step_limit(EXERCISE.x), ref.step_limit(EXERCISE.x) / 4],
    fit_line(ENGINES.cc, ENGINES.bhp),
]


def descend_with_a_matrix(x, y, start, step_size, steps):
    design, line = np.column_stack([np.ones(len(x)), x]), np.array(start, dtype=float)
    for _ in range(steps):
        line -= step_size * 2 / len(x) * design.T @ (design @ line - y)
    return line


def descend_row_by_row(x, y, start, step_size, steps):
    a, b = start
    for _ in range(steps):
        tilt_a = sum(a + b * u - v for u, v in zip(x, y))
        tilt_b = sum((a + b * u - v) * u for u, v in zip(x, y))
        a, b = a - 2 * step_size * tilt_a / len(x), b - 2 * step_size * tilt_b / len(x)
    return [a, b]


def stop_with_argmax(costs, tolerance):
    quiet = np.abs(np.diff(costs)) < tolerance
    return quiet.argmax() + 1 if quiet.any() else -1


def stop_with_a_while_loop(costs, tolerance):
    step = 1
    while step < len(costs) and not -tolerance < costs[step] - costs[step - 1] < tolerance:
        step += 1
    return step if step < len(costs) else -1


ALTERNATIVES = {
    "descend": [descend_with_a_matrix, descend_row_by_row],
    "stopping_step": [stop_with_argmax, stop_with_a_while_loop],
}


@pytest.mark.parametrize(
    ("x", "summed_limit", "elongation"),
    [(EXERCISE.x, 0.0299390266572, 55.782), (ENGINES.cc, 3.68052863895e-08, 27731000)],
)
def test_the_step_limits_of_the_lectures_tables(x, summed_limit, elongation):
    bowl = Bowl(x, np.sqrt(x))
    assert [ref.step_limit(x), bowl.step_limit] == pytest.approx([len(x) * summed_limit] * 2)
    assert bowl.steepness.max() / bowl.steepness.min() == pytest.approx(elongation, rel=1e-4)


def test_descent_converges_just_below_the_limit_and_diverges_just_above():
    limit = ref.step_limit(EXERCISE.x)
    assert ref.descend(*FOUR, (0, 0), 0.99 * limit, 2000) == pytest.approx([-2.5, 3.1])
    assert ref.line_mse(*FOUR, ref.descend(*FOUR, (0, 0), 1.01 * limit, 500)) > 1e6


def test_one_step_on_the_standardised_engines_gives_the_lectures_line():
    scaled = ref.one_step(SIZES["standardised"], ENGINES.bhp, [7, -3], 0.5)
    line = ref.original_units(scaled, ENGINES.cc.mean(), ENGINES.cc.std())
    assert np.array(line, float) == pytest.approx([-95 / 22, 7 / 88])


@pytest.mark.parametrize("seed", range(3))
def test_descent_agrees_with_scikit_learn_and_the_closed_form(seed):
    x, y = np.random.default_rng(seed).normal(1, 1, size=(2, 30))
    model = LinearRegression().fit(x[:, None], y)
    assert ref.descend(x, y, (5, -5), 0.1, 900) == pytest.approx([model.intercept_, *model.coef_])
    assert ref.descend(x, y, (5, -5), 0.1, 7) == pytest.approx(Bowl(x, y).after(7, (5, -5), 0.1))
    # On one row, stochastic descent is plain descent, on half the squared error.
    walker = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.04, max_iter=5, tol=None)
    walker.fit(x[:1, None], y[:1])
    walked = [*walker.intercept_, *walker.coef_]
    assert ref.descend(x[:1], y[:1], (0, 0), 0.02, 5) == pytest.approx(walked)


def test_the_step_by_hand_is_exact():
    gradient = ref.gradient(ref.line_errors(*FOUR, [0, 0]), EXERCISE.x)
    assert [4 * tilt for tilt in gradient] == sse_gradient(*FOUR, 0, 0)
    assert ref.move([0, 0], gradient, 0.05) == [Fraction("0.525"), Fraction("1.7")]
    assert ref.bowl_path(4, 3, 7, ref.bowl_limit(4), 3) == [7, -1, 7, -1]


@pytest.mark.parametrize(
    ("costs", "step"), [([20, 8, 5, 4.6, 4.5], 3), ([1, 10], -1), ([2, 1.5], -1), ([3], -1)]
)
def test_the_stopping_rule(costs, step):
    assert ref.stopping_step(costs, 0.5) == step


@pytest.mark.parametrize(
    ("start", "step_size", "steps", "error", "message"),
    [
        ((0, 0, 0), 0.1, 1, ValueError, "start must be"),
        ((0, 0), 0, 1, ValueError, "must be positive"),
        ((0, 0), 0.1, -1, ValueError, "cannot be negative"),
        ((0, 0), 10, 500, OverflowError, "diverged"),
    ],
)
def test_an_impossible_descent_is_refused(start, step_size, steps, error, message):
    with pytest.raises(error, match=message):
        ref.descend(*FOUR, start, step_size, steps)


def test_rounding_on_the_way_is_modelled():
    first = [0.525, 1.7]
    assert ref.one_step_rounding(2)(*FOUR, first, 0.05) == [Fraction("0.5725"), Fraction("1.994")]
    assert ref.line_mse_rounding(1)(*FOUR, first) == pytest.approx((1.5 + 0.9 + 1.9 + 7.2) / 4)


def test_the_colleagues_stalled_run():
    penguins = load("penguins")
    rows = penguins.flipper_length_mm, penguins.body_mass_g
    assert ref.descend(*rows, (0, 0), 1e-5, 100) == pytest.approx([0.05, 21.07], abs=0.005)
    intercept, slope = fit_line(*rows)
    assert (round(intercept), round(slope, 1)) == (-5872, 50.2)


def marked(name):
    steps = walk(master_of("08_gradient_descent").questions, "ada")
    return next((p, sheet) for question, sheet in steps for p in question.parts if p.name == name)


def test_the_centred_limit_allows_a_rounded_deviation_and_either_divisor():
    flipper = load("penguins").flipper_length_mm
    part, sheet = marked("centred_limit")
    for limit in (round(1 / 14.0**2, 5), 1 / flipper.var(ddof=1)):
        assert part.recognise(float(limit), sheet, part.name).outcome == "right"


def test_the_stopping_example_tells_apart_the_mistakes_that_it_catches():
    part, _ = marked("stopping_step")
    assert ref.stopping_step(*part.example) == 3
    results = [mistake.calculate(*part.example) for mistake in STOP]
    assert sorted(step for step in results if step != 3) == [-1, 2, 4]


def test_the_hints_hold_for_personal_numbers():
    for my in map(my_numbers, range(200)):
        lines = my.start, ref.one_step(my.km, my.minutes, my.start, 0.02)
        before, after = (ref.line_errors(my.km, my.minutes, line) for line in lines)
        assert max(before) < 0
        assert ref.mean_square(after) < ref.mean_square(before)
        assert (np.abs(ref.gradient(after, my.km)) < np.abs(ref.gradient(before, my.km))).all()


@pytest.mark.parametrize("step_size", one_bowl.controls["step_size"].extremes)
def test_the_bowl_shows_each_hop(step_size):
    _, history = describe(one_bowl.draw(step_size=step_size)[0])
    hops = np.array(ref.bowl_path(1, 3, 7, step_size, 6), float)
    assert [w for _, w in history["dots"]] == pytest.approx(hops)


@pytest.mark.parametrize("step_size", path_on_contours.controls["step_size"].extremes)
@pytest.mark.parametrize("steps", path_on_contours.controls["steps"].extremes)
@pytest.mark.parametrize("start", STARTS)
def test_the_drawn_path_is_gradient_descent(step_size, steps, start):
    contours, history = describe(
        path_on_contours.draw(step_size=step_size, steps=steps, start=start)[0]
    )
    assert contours["lines"][0][3] == pytest.approx(ref.descend(*FOUR, STARTS[start], step_size, 3))
    last = ref.descend(*FOUR, STARTS[start], step_size, steps)
    assert history["lines"][0][-1] == pytest.approx([steps, np.log10(ref.line_mse(*FOUR, last))])


@pytest.mark.parametrize(
    ("units", "too_few", "enough"),
    [("cc", "1,000,000", "100,000,000"), ("litres", "10", "300"), ("standardised", "0", "1")],
)
def test_the_units_decide_how_many_steps_are_needed(units, too_few, enough):
    def bhp_from_the_best_line(steps):
        (plot,) = describe(change_the_units.draw(units=units, steps=steps)[0])
        return np.abs(np.subtract(*plot["lines"])).max()

    assert {too_few, enough} <= set(change_the_units.controls["steps"].widget().options)
    assert bhp_from_the_best_line(too_few) > 50
    assert bhp_from_the_best_line(enough) < 2


def test_descent_on_a_constant_follows_the_prompt_and_ends_at_the_mean():
    results = [ref.descend_constant([2, 4, 9], 1, 0.25, steps) for steps in (0, 1, 2, 100)]
    assert results == pytest.approx([1, 3, 4, 5])


def test_the_first_line_needs_no_rounding_as_its_prompt_says():
    for my in map(my_numbers, range(200)):
        gradient = ref.gradient(ref.line_errors(my.km, my.minutes, my.start), my.km)
        assert all((100 * each).denominator == 1 for each in ref.move(my.start, gradient, 0.02))


@pytest.mark.parametrize(
    ("key", "name", "source", "mistake"),
    [
        (
            "bowl_hops_answer",
            "two_hops",
            "{right}\ntwo_hops = [my.first_w, two_hops[0]]",
            "the start counted as a step",
        ),
        (
            "bowl_plot_answer",
            "bowl_plot",
            "for rate in (0.02, 0.1):\n"
            "    away = (my.first_w - my.bottom) * (1 - 2 * rate * my.steepness) ** np.arange(11)\n"
            "    plt.plot(my.steepness * away**2)\n"
            "bowl_plot = last_figure()",
            "the loss in place of w",
        ),
    ],
)
def test_a_slip_is_named(key, name, source, mistake, grader_for):
    unit = "08_gradient_descent"
    sources = {key: source.format(right=answered(unit)[key])}
    assert verdict_on(unit, name, sources, grader_for).mistake == mistake
