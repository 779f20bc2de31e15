import re
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

from grader.feedback.questions import divide
from grader.scheme.sheet import Sheet
from lessonkit.data import load
from lessonkit.data.lectures import CATS, CATS_SHUFFLED_ROWS
from lessonkit.drawing import describe
from lessonkit.explorers.holdout_and_kfold import (
    places,
    reshuffle,
    size_the_test_set,
    steady_the_estimate,
)
from lessonkit.personal.holdout_and_kfold import my_numbers
from lessonkit.probe import Probe
from solutions_lib import holdout_and_kfold as ref
from solutions_lib.cases.holdout_and_kfold import BASELINE_EXAMPLE
from solutions_lib.maths import validation
from solutions_lib.maths.least_squares import exact_polynomial, fit_line
from solutions_lib.mistakes import holdout_and_kfold as slips
from tests.support import answered, graded_cells, master_of

SURVEY = CATS.age, CATS.cats
LAST_FOUR, RANDOM_FOUR = [11, 12, 13, 14], [row - 1 for row in CATS_SHUFFLED_ROWS[-4:]]
FOLD_MSES = validation.kfold_mses(*SURVEY, 5)


def quick_line(x_train, y_train, x_test):
    return np.polyval(np.polyfit(x_train, y_train, 1), x_test)


def split_figures(test):
    errors = validation.holdout_errors(*SURVEY, test)
    line = fit_line(np.delete(CATS.age, test), np.delete(CATS.cats, test))
    mse = np.mean(errors**2)
    return [line, errors + CATS.cats[test], errors, errors**2, mse, np.sqrt(mse)]


EVERY_SPLIT = [validation.holdout_mse(*SURVEY, t, quick_line) for t in combinations(range(15), 4)]
QUOTED = [
    [split_figures(test) for test in (LAST_FOUR, RANDOM_FOUR, *validation.fold_rows(15, 5))],
    np.sqrt(validation.holdout_mse(*SURVEY, range(10, 15))),
    np.sqrt([min(EVERY_SPLIT), max(EVERY_SPLIT)]),
    np.sqrt(FOLD_MSES).mean(),
    np.sqrt(validation.kfold_mses(*SURVEY, 15).mean()),
    np.std(validation.line_model(*SURVEY, CATS.age) - CATS.cats),
]


def holdout_with_a_mask(x, y, test_rows):
    train = ~np.isin(np.arange(len(x)), test_rows)
    line = np.linalg.lstsq(np.vander(x[train], 2), y[train], rcond=None)[0]
    return ((y - np.vander(x, 2) @ line)[~train] ** 2).mean()


def holdout_with_lists(x, y, test_rows):
    train = [i for i in range(len(x)) if i not in test_rows]
    dx = x[train] - x[train].mean()
    slope = dx @ y[train] / (dx @ dx)
    squares = [(y[train].mean() + slope * (x[i] - x[train].mean()) - y[i]) ** 2 for i in test_rows]
    return sum(squares) / len(squares)


def folds_from_edges(n, k):
    edges = [fold * (n // k) + min(fold, n % k) for fold in range(k + 1)]
    return [np.arange(edges[fold], edges[fold + 1]) for fold in range(k)]


def folds_from_a_queue(n, k):
    waiting, folds = list(range(n)), []
    for left in range(k, 0, -1):
        folds.append([waiting.pop(0) for _ in range(-(-len(waiting) // left))])
    return folds


def kfold_with_array_split(x, y, k):
    return np.array([holdout_with_a_mask(x, y, f) for f in np.array_split(np.arange(len(x)), k)])


def kfold_with_lists(x, y, k):
    return [holdout_with_lists(x, y, fold) for fold in folds_from_a_queue(len(x), k)]


ALTERNATIVES = {
    "holdout_mse": [holdout_with_a_mask, holdout_with_lists],
    "fold_rows": [folds_from_edges, folds_from_a_queue],
    "kfold_mses": [kfold_with_array_split, kfold_with_lists],
}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([12, 13, 14, 15], "16632/32957 2021/32957 2642788723/4344655396"),
        ([11, 12, 13, 14, 15], "13906/52641 3443/52641 8005040627/13855374405"),
        (CATS_SHUFFLED_ROWS[-4:], "3673/12120 1549/24240 216566063/587577600"),
        ([1, 2, 3], "33/83 1213/19754 74225773/585330774"),
        ([4, 5, 6], "15214/36299 2019/36299 3895009721/3952852203"),
        ([7, 8, 9], "19770/74723 4830/74723 1246316201/16750580187"),
        ([10, 11, 12], "63/1039 137/2078 3351011/6477126"),
        ([13, 14, 15], "9450/18797 2317/37594 1737183629/2119963254"),
    ],
)
def test_the_cats_holdouts_and_folds(rows, expected):
    *line, mse = map(Fraction, expected.split())
    test = [row - 1 for row in rows]
    train = validation.training_rows(15, test)
    assert exact_polynomial(CATS.age[train], CATS.cats[train], 1) == line
    assert sum(error**2 for error in ref.line_errors(line, *SURVEY, rows)) / len(rows) == mse
    assert validation.holdout_mse(*SURVEY, test) == pytest.approx(float(mse), rel=1e-12)


def test_the_cats_five_fold_summaries():
    assert FOLD_MSES.round(3).tolist() == [0.127, 0.985, 0.074, 0.517, 0.819]
    assert float(ref.mean_score(FOLD_MSES)) == pytest.approx(0.504676490282)
    assert ref.root(FOLD_MSES.mean()) == pytest.approx(0.710405863068)
    assert np.sqrt(FOLD_MSES).mean() == pytest.approx(0.649207887141)


def test_folds_are_those_of_scikit_learn():
    for n in range(2, 24):
        for k in range(2, n + 1):
            expected = [test.tolist() for _, test in KFold(k).split(np.zeros(n))]
            assert validation.fold_rows(n, k) == expected


@pytest.mark.parametrize(("rows", "k"), [(10, 2), (33, 5), (47, 10), (8, 8)])
def test_fold_scores_agree_with_scikit_learn(rows, k):
    x, y = np.random.default_rng(rows).normal(size=(2, rows))

    def oracle(folds):
        scoring = "neg_mean_squared_error"
        return -cross_val_score(LinearRegression(), x[:, None], y, cv=folds, scoring=scoring)

    assert validation.kfold_mses(x, y, k) == pytest.approx(oracle(KFold(k)))
    assert ref.reordered_mses(x, y, k, np.random.RandomState(0).permutation(rows)) == (
        pytest.approx(oracle(KFold(k, shuffle=True, random_state=0)))
    )


@pytest.mark.parametrize("k", [-1, 1, 16])
def test_an_impossible_number_of_folds_is_refused(k):
    with pytest.raises(ValueError, match="k must be between 2 and"):
        validation.kfold_mses(*SURVEY, k)


@pytest.mark.parametrize("test", [[], [0, 0], [15], [-1], [0.5], range(15)])
def test_an_impossible_split_is_refused(test):
    with pytest.raises(ValueError, match="test row"):
        validation.holdout_mse(*SURVEY, test)


@pytest.mark.parametrize("student_id", [f"s{number}" for number in range(10)])
def test_personal_lines_are_honest_fits_and_need_no_rounding(student_id):
    my = my_numbers(student_id)
    for (intercept, slope), rows in zip(my.lines, my.fitted_to):
        x, y = ref.pick(my.age, rows), ref.pick(my.cats, rows)
        assert slope == pytest.approx(fit_line(x, y)[1], abs=0.00501)
        assert intercept + slope * np.mean(x) == pytest.approx(np.mean(y), abs=0.0501)
    errors = ref.fold_errors(my.age, my.cats, my.shuffled, my.lines, my.fitted_to)
    assert all((10 * error).denominator == 1 for fold in errors for error in fold)
    assert (ref.benchmark_errors(my.cats, my.rows) < 0).all()
    assert not (ref.benchmark_errors(my.cats, my.shuffled) % 0.5).any()


CELLS = graded_cells("06_holdout_and_kfold")


def outcomes(typed):
    sheet = Sheet(Probe(typed))
    return {each.name: each.outcome for cell in CELLS[:4] for each in cell.question.judge(sheet)}


def own_fold_errors(my):
    errors = ref.fold_errors(my.age, my.cats, my.shuffled, my.lines, my.fitted_to)
    return np.array(errors, dtype=float)


@pytest.mark.parametrize("student_id", ["ada", "bo", "cy"])
def test_errors_may_be_listed_in_the_tables_order(student_id):
    my = my_numbers(student_id)
    by_row = np.reshape(my.shuffled, (3, 3)).argsort()
    typed = {
        "shuffled_errors": ref.benchmark_errors(my.cats, my.shuffled)[by_row[2]],
        "fold_errors": np.take_along_axis(own_fold_errors(my), by_row, axis=1),
    }
    marked = outcomes({"student_id": student_id, **typed})
    assert {marked[name] for name in typed} == {"right"}


def test_scores_follow_a_slipped_error_when_every_digit_is_kept():
    for student_id in (f"s{number}" for number in range(30)):
        errors = own_fold_errors(my_numbers(student_id))
        errors[2, 2] += 1
        mse = np.mean(errors**2)
        scores = {"fold_mses": np.mean(errors**2, axis=1), "cv_mse": mse, "cv_rmse": np.sqrt(mse)}
        typed = {name: value.round(2) for name, value in scores.items()}
        marked = outcomes({"student_id": student_id, "fold_errors": errors, **typed})
        assert {marked[name] for name in typed} <= {"right", "follows"}, student_id


def test_the_self_check_of_the_folds_exposes_every_known_mistake():
    (part,) = next(cell for cell in CELLS if cell.grade_id == "fold_rows").question.parts
    right = validation.fold_rows(*part.example)
    assert [each.name for each in slips.FOLD_ROWS if each.calculate(*part.example) == right] == []


def test_the_real_files_are_in_the_orders_that_the_unit_describes():
    year, species = load("cars").year, load("penguins").species
    assert (np.diff(year) >= 0).all() and year[273] == 1978
    assert set(species[validation.fold_rows(333, 5)[-1]]) == {"Chinstrap"}
    assert (species == "Chinstrap").sum() == 68


@pytest.mark.parametrize("shuffle", reshuffle.controls["shuffle"].extremes)
def test_the_reshuffled_score_is_that_of_the_rows_drawn(shuffle):
    test = np.flatnonzero(places(15)[shuffle - 1] >= 11)
    plot, pile = describe(reshuffle.draw(shuffle=shuffle)[0])
    assert plot["dots"][:4] == np.column_stack(SURVEY)[test].tolist()
    assert pile["lines"][0][0][0] == pytest.approx(np.sqrt(validation.holdout_mse(*SURVEY, test)))


@pytest.mark.parametrize("k", steady_the_estimate.controls["k"].extremes)
def test_folds_scatter_less_than_a_holdout(k):
    (plot,) = describe(steady_the_estimate.draw(k=k)[0])
    once, folded = np.array(plot["dots"])[:, 0].reshape(2, -1)
    mses = ref.reordered_mses(*SURVEY, k, places(15)[0].argsort())
    assert folded[0] == pytest.approx(np.sqrt(mses.mean()))
    assert folded.std() < (1e-9 if k == 15 else once.std() / 2)


def test_scores_scatter_when_either_set_is_small():
    cars, widths = load("cars"), []
    for rows in (4, 196, 386):
        figure, caption = size_the_test_set.draw(test_rows=rows)
        tests = [np.flatnonzero(each < rows) for each in places(392)]
        mses = [validation.holdout_mse(cars.weight, cars.mpg, test, quick_line) for test in tests]
        assert describe(figure)[0]["lines"][0][0][0] == pytest.approx(np.median(np.sqrt(mses)))
        low, high, _ = map(float, re.findall(r"\d+\.\d", caption))
        widths.append(high - low)
    assert 3 * widths[1] < min(widths[0], widths[2])


def test_the_practice_example_tells_every_mistake_apart():
    wrong = [mistake.calculate(*BASELINE_EXAMPLE) for mistake in slips.BASELINE_MAE]
    assert (ref.baseline_test_mae(*BASELINE_EXAMPLE), wrong) == (4, pytest.approx([2.4, 2, -4]))


def test_the_feedback_shows_the_printed_shuffle_beside_its_questions(grader_for):
    unit = "06_holdout_and_kfold"
    master = master_of(unit)
    runs = grader_for(unit).try_out(master, answered(unit)).runs
    printed = {
        slot.planned.id: [
            {"output_type": "stream", "name": "stdout", "text": each.text} for each in run.outputs
        ]
        for slot, run in runs.items()
        if slot.planned
    }
    nodes = [n | {"outputs": printed.get(n["id"], [])} for n in master.filled_in({})["cells"]]
    shuffle = str(my_numbers("ada").shuffled)
    questions, _ = divide(master, nodes, set())
    shown = [each.cell.grade_id for each in questions if shuffle in " ".join(each.numbers)]
    assert shown == ["two_splits", "matched_folds"]
