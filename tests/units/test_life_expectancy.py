import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import OneHotEncoder

from grader.scheme.sheet import Sheet
from lessonkit.data import load
from lessonkit.data.lectures import LIFE
from lessonkit.drawing import describe
from lessonkit.explorers.life_expectancy import lighters, two_lines, waterfall
from lessonkit.personal.life_expectancy import my_numbers
from lessonkit.probe import Probe
from solutions_lib import life_expectancy as ref
from tests.support import answered, graded_cells, master_of

PEOPLE = LIFE.matrix("male", "cigarettes", "vegetables")
MODEL = 80, [-5, -0.5, 1]
QUOTED = [np.mean([80, 70, 70, 70])]


def predictions_from_a_loop(rows, intercept, coefficients):
    return [intercept + sum(row * coefficients) for row in rows]


def predictions_from_a_column_of_ones(rows, intercept, coefficients):
    return np.column_stack([np.ones(len(rows)), rows]) @ [intercept, *coefficients]


def indicators_from_loops(labels, categories):
    return [[1 if label == each else 0 for each in categories] for label in labels]


def indicators_as_booleans(labels, categories):
    return labels[:, None] == np.array(categories)


def unfamiliar_from_a_loop(seen, person):
    return sum(not min(column) <= value <= max(column) for column, value in zip(seen.T, person))


def unfamiliar_from_every_row(seen, person):
    return np.sum((person > seen).all(axis=0) | (person < seen).all(axis=0))


ALTERNATIVES = {
    "predict_rows": [predictions_from_a_loop, predictions_from_a_column_of_ones],
    "indicator_columns": [indicators_from_loops, indicators_as_booleans],
    "count_unfamiliar": [unfamiliar_from_a_loop, unfamiliar_from_every_row],
}


def test_the_lectures_four_people():
    assert ref.predict_rows(PEOPLE, *MODEL) == [73, 81, 73, 84]


def test_the_lessons_readings_of_the_model():
    assert ref.years_gained(MODEL[1], 8, 0) == 4
    assert ref.equation_for_men(*MODEL) == [75, -0.5, 1]
    assert ref.portions_to_offset(MODEL[1], 6) == 3
    assert ref.portions_to_reach(150, *MODEL) == 70
    assert ref.cigarettes_to_zero([75, -0.5, 1]) == 150


def test_the_practice_change_is_the_difference_of_two_predictions():
    before, after = [1, 8, 2], [1, 2, 3]
    old, new = ref.predict_rows([before, after], *MODEL)
    assert ref.prediction_change(before, after, MODEL[1]) == new - old == 4


def test_recoding_changes_no_prediction():
    men = ref.equation_for_men(*MODEL)
    intercept, female = ref.recoded(*MODEL, men)
    assert ref.recoded_by_gap(*MODEL, men) == [intercept, female]
    rows = np.column_stack([1 - LIFE.male, PEOPLE[:, 1:]])
    assert ref.predict_rows(rows, intercept, [female, -0.5, 1]) == [73, 81, 73, 84]


@pytest.mark.parametrize("from_the_gap", [False, True])
def test_a_slip_in_the_mens_intercept_is_charged_once(from_the_gap):
    my = my_numbers("s1")
    male, *rest = my.coefficients
    slipped = my.intercept + male - 1
    typed = {
        "student_id": "s1",
        "mens_equation": [slipped, *rest],
        "female_version": [slipped, my.intercept - slipped if from_the_gap else -male],
    }
    questions = master_of("02_life_expectancy").questions
    rewritten = next(each for each in questions if "female_version" in each.names)
    men, everyone = rewritten.judge(Sheet(Probe(typed)))
    assert (men.outcome, everyone.outcome) == ("partly", "follows")


def test_lines_drawn_as_dots_earn_their_marks(grader_for):
    source = (
        "plt.scatter(smoked, my.intercept + my.coefficients[1] * smoked)\n"
        "plt.scatter(smoked, mens_equation[0] + mens_equation[1] * smoked)\n"
        "plt.xlabel('cigarettes'); plt.ylabel('years'); life_plot = last_figure()"
    )
    unit = "02_life_expectancy"
    cell = next(each for each in graded_cells(unit) if "life_plot" in each.question.names)
    sources = answered(unit) | {cell.answers[0].grade_id: source}
    marks = grader_for(unit).try_out(master_of(unit), sources).marks
    assert [each.outcome for each in marks[cell.grade_id].verdicts] == ["right"] * 3


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    rows, y, labels = rng.normal(size=(30, 3)), rng.normal(size=30), rng.choice(list("abc"), 30)
    model = LinearRegression().fit(rows, y)
    predicted = ref.predict_rows(rows, model.intercept_, model.coef_)
    assert np.array(predicted, float) == pytest.approx(model.predict(rows))
    encoded = OneHotEncoder(drop="first").fit_transform(labels[:, None]).toarray()
    assert ref.indicator_columns(labels, ["b", "c"]) == encoded.tolist()
    alone = LinearRegression().fit(encoded[:, :1], y)
    assert ref.group_gap(encoded[:, 0], y) == pytest.approx(alone.coef_[0])


def test_the_assignments_penguin_models_are_the_fitted_ones():
    birds = load("penguins")
    both = np.column_stack([birds.bill_depth_mm, birds.species == "Gentoo"])
    for rows, printed in ((both[:, :1], [7520, -193]), (both, [-999, 257, 2244])):
        model = LinearRegression().fit(rows, birds.body_mass_g)
        assert np.round([model.intercept_, *model.coef_]).tolist() == printed
    assert round(ref.group_gap(both[:, 1], birds.bill_depth_mm), 1) == -3.4
    assert round(ref.group_gap(both[:, 1], birds.body_mass_g)) == 1378


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (ref.amount_to_reach, (150, 80, 0), "zero"),
        (ref.count_unfamiliar, (PEOPLE, [1, 2]), "3 features"),
        (ref.group_gap, ([1, 1], [3, 4]), "both 0 and 1"),
    ],
)
def test_degenerate_input_is_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


@pytest.mark.parametrize("sex", waterfall.controls["sex"].extremes)
@pytest.mark.parametrize("cigarettes", waterfall.controls["cigarettes"].extremes)
@pytest.mark.parametrize("vegetables", waterfall.controls["vegetables"].extremes)
def test_the_waterfall_steps_from_the_intercept_to_the_prediction(sex, cigarettes, vegetables):
    (plot,) = describe(waterfall.draw(sex=sex, cigarettes=cigarettes, vegetables=vegetables)[0])
    row = [sex == "man", cigarettes, vegetables]
    assert plot["bars"] == np.multiply(row, MODEL[1]).tolist()
    assert plot["dots"] == [[0, 80], [4, *ref.predict_rows([row], *MODEL)]]


@pytest.mark.parametrize(("smokers", "gap"), [(10, 8), (25, 5), (50, 0), (75, -5), (90, -8)])
def test_the_lighters_gap_is_that_of_the_people_drawn(smokers, gap):
    everyone, split = describe(lighters.draw(smokers=smokers)[0])
    across, lives = np.array(everyone["dots"][2:]).T
    (((_, without), (_, carrying)),) = everyone["lines"]
    assert ref.group_gap(across > 0.5, lives) == pytest.approx(gap) == carrying - without
    assert split["lines"] == [[[0, 80], [1, 80]], [[0, 70], [1, 70]]]


@pytest.mark.parametrize("male", two_lines.controls["male"].extremes)
@pytest.mark.parametrize("cigarettes", two_lines.controls["cigarettes"].extremes)
def test_the_two_lines_stay_parallel(male, cigarettes):
    women, men = describe(two_lines.draw(male=male, cigarettes=cigarettes)[0])[0]["lines"]
    assert women == [[0, 80], [30, 80 + 30 * cigarettes]]
    assert np.subtract(men, women).tolist() == [[0, male], [0, male]]
