from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from lessonkit.data.lectures import CATS, TAX
from lessonkit.data.trees import TAX_CLASSES, TAX_TREES, greenhouse
from lessonkit.drawing import describe
from lessonkit.explorers import decision_trees as explorers
from lessonkit.library_splits import library_mse_split, library_split
from lessonkit.personal.decision_trees import my_numbers
from lessonkit.tree_drawing import tree_as_text
from solutions_lib import decision_trees as ref
from solutions_lib.cases import decision_trees as cases
from solutions_lib.decision_trees import by_hand, studies
from solutions_lib.maths.error_measures import mse, rmse
from solutions_lib.maths.least_squares import fit_line
from tests.support import master_of

UNIT = "15_decision_trees"
TAX_ROWS = np.column_stack([TAX.refund, TAX.marital == "married", TAX.income]).astype(float)
CAT_LINE = np.polyval(fit_line(CATS.age, CATS.cats)[::-1], CATS.age)
TAX_GINI = float(by_hand.gini_of_counts(by_hand.class_counts(TAX.cheat)))
QUOTED = [
    by_hand.midpoints([0, 1]),
    [TAX.cheat.mean(), 1 - TAX.cheat.mean(), TAX_GINI],
    by_hand.split_score(TAX.refund, TAX.cheat, 0.5),
    ref.best_split(TAX_ROWS, TAX.cheat).score,
    ref.best_split(CATS.matrix("age"), CATS.cats, ref.REGRESS).score,
    CATS.cats.var() - ref.best_split(CATS.matrix("age"), CATS.cats, ref.REGRESS).score,
    mse(CAT_LINE, CATS.cats),
]


def predict_with_a_loop(tree, row):
    while "feature" in tree:
        tree = tree[["left", "right"][int(row[tree["feature"]] > tree["threshold"])]]
    return tree["predict"]


def predict_from_both_sides(tree, row):
    if len(tree) == 1:
        return tree["predict"]
    left, right = (predict_from_both_sides(tree[side], row) for side in ("left", "right"))
    return right if row[tree["feature"]] > tree["threshold"] else left


def count_gini(labels):
    return len(labels) - sum(labels.count(each) ** 2 for each in set(labels)) / len(labels)


def count_sse(values):
    return sum(v * v for v in values) - sum(values) ** 2 / len(values)


def sweep(X, y, cost):
    """Sort once and cut between neighbours. Unlike the reference, it prefers the last of a tie."""
    best = None
    for column in range(len(X[0])):
        xs, ys = zip(*sorted(zip(X[:, column], y)))
        for i in range(1, len(y)):
            score = (cost(ys[:i]) + cost(ys[i:])) / len(y)
            if xs[i - 1] < xs[i] and (best is None or score <= best[2]):
                best = [column, (xs[i - 1] + xs[i]) / 2, score]
    return best


def split_by_sweeping(X, y):
    return sweep(X, y, count_gini)


def split_by_pairs(X, y):
    found = []
    for column, x in enumerate(X.T):
        for low in sorted(set(x))[:-1]:
            sides = y[x <= low], y[x > low]
            score = sum(len(side) * np.mean(side[:, None] != side) for side in sides) / len(y)
            found.append((score, column, (low + x[x > low].min()) / 2))
    return np.roll(min(found), -1) if found else None


def grow_by_sweeping(X, y, depth, cost, leaf):
    split = sweep(X, y, cost)
    if not depth or min(y) == max(y) or not split:
        return {"predict": leaf(list(y))}
    node, right = {"threshold": split[1], "feature": split[0]}, X[:, split[0]] > split[1]
    for side, rows in (("right", right), ("left", ~right)):
        node[side] = grow_by_sweeping(X[rows], y[rows], depth - 1, cost, leaf)
    return node


def classify_by_sweeping(X, y, depth):
    return grow_by_sweeping(X, y, depth, count_gini, lambda ys: max(sorted(ys), key=ys.count))


def classify_with_the_stand_in(X, y, depth):
    split = library_split(X, y)
    if depth == 0 or split is None or (y == y[0]).all():
        return {"predict": np.bincount(y).argmax()}
    left = X[:, split[0]] <= split[1]
    low, high = (classify_with_the_stand_in(X[rows], y[rows], depth - 1) for rows in (left, ~left))
    return {"feature": split[0], "threshold": split[1], "left": low, "right": high}


def regress_by_sweeping(X, y, depth):
    return grow_by_sweeping(X, y, depth, count_sse, lambda ys: sum(ys) / len(ys))


def regress_by_explained_variation(X, y, depth):
    return grow_by_sweeping(X, y, depth, lambda ys: -len(ys) * np.mean(ys) ** 2, np.mean)


def mse_from_sums(left, right):
    return (count_sse(left) + count_sse(right)) / (len(left) + len(right))


def mse_from_errors(left, right):
    return np.mean(np.r_[left - np.mean(left), right - np.mean(right)] ** 2)


ALTERNATIVES = {
    "split_mse": [mse_from_sums, mse_from_errors],
    "predict_row": [predict_with_a_loop, predict_from_both_sides],
    "best_split": [split_by_sweeping, split_by_pairs],
    "grow_tree": [classify_by_sweeping, classify_with_the_stand_in],
    "grow_regression_tree": [regress_by_sweeping, regress_by_explained_variation],
}


@pytest.mark.parametrize("name", TAX_TREES)
def test_each_tax_tree_fits_the_table_and_routes_the_test_record_to_no(name):
    assert ref.predict(TAX_TREES[name], TAX_ROWS).tolist() == TAX.cheat.tolist()
    assert TAX_CLASSES[ref.predict_row(TAX_TREES[name], [0, 1, 80])] == "No"


def test_the_tax_tables_impurities():
    assert by_hand.three_ginis([4, 3], [3, 0]) == [Fraction(21, 50), Fraction(24, 49), 0]
    assert pytest.approx(0.42) == TAX_GINI
    scores = [by_hand.split_score(x, TAX.cheat, t) for x, t in zip(TAX_ROWS.T, (0.5, 0.5, 97.5))]
    assert scores == [Fraction(12, 35), Fraction(3, 10), Fraction(3, 10)]


def test_the_tax_tables_tie_goes_to_the_lower_column():
    assert [s[:2] for s in ref.best_splits(TAX_ROWS, TAX.cheat)] == [(1, 0.5), (2, 97.5)]
    grown = ref.grow_tree(TAX_ROWS, TAX.cheat, 3)
    assert (grown["feature"], grown["left"]["left"]["threshold"]) == (1, 77.5)
    assert ref.grow_tree(TAX_ROWS[:, ::-1], TAX.cheat, 1)["threshold"] == 97.5


def test_other_ties_go_to_the_lower_threshold_and_the_smaller_label():
    assert ref.best_split([[1], [2], [3]], [0, 1, 0]).threshold == 1.5
    assert ref.grow_tree([[1], [2]], [5, 3], 0) == {"predict": 3}


def test_a_split_that_gains_nothing_is_still_made():
    switches = list(product([0, 1], repeat=2))
    grown = ref.grow_tree(switches, [0, 1, 1, 0], 2)
    assert ref.predict(grown, switches).tolist() == [0, 1, 1, 0]


def test_the_cats_stump():
    means = by_hand.leaf_means(CATS.age, CATS.cats, 50)
    assert means == [Fraction(20, 11), Fraction(19, 4)]
    assert by_hand.mse_after(CATS.age, CATS.cats, 50, means) == Fraction(123, 220)
    assert ref.split_mse(*by_hand.sides(CATS.age, CATS.cats, 50)) == pytest.approx(123 / 220)
    assert ref.grow_regression_tree(CATS.matrix("age"), CATS.cats, 1) == {
        "feature": 0,
        "threshold": 50,
        "left": {"predict": 20 / 11},
        "right": {"predict": 19 / 4},
    }


@pytest.mark.parametrize(
    ("kind", "oracle"),
    [(ref.CLASSIFY, DecisionTreeClassifier), (ref.REGRESS, DecisionTreeRegressor)],
)
def test_trees_agree_with_scikit_learn_wherever_there_is_no_tie(kind, oracle):
    rng, compared = np.random.default_rng(15), 0
    for depth in [1, 2, 3, 4] * 30:
        X, fresh = rng.integers(0, 60, (2, 60, 3)) / 2
        y = rng.integers(0, 3, 60) if kind is ref.CLASSIFY else rng.normal(size=60)
        if not ref.has_tied_split(X, y, depth, kind):
            grown, model = ref.grow_tree(X, y, depth, kind), oracle(max_depth=depth).fit(X, y)
            assert grown["threshold"] == model.tree_.threshold[0]
            assert ref.predict(grown, fresh) == pytest.approx(model.predict(fresh))
            compared += 1
    assert compared >= 50


@pytest.mark.parametrize("seed", range(5))
def test_no_scikit_learn_seed_changes_the_real_data_answers(seed):
    train, test = studies.tumours()
    assert not ref.has_tied_split(*train, 2)
    model = DecisionTreeClassifier(max_depth=2, random_state=seed).fit(*train)
    assert studies.accuracies(train, test) == [model.score(*train), model.score(*test)]
    train, (X, y) = studies.penguin_masses()
    assert not ref.has_tied_split(*train, max(studies.DEPTHS), ref.REGRESS)
    models = [DecisionTreeRegressor(max_depth=d, random_state=seed) for d in studies.DEPTHS]
    unseen = [rmse(each.fit(*train).predict(X), y) for each in models]
    assert studies.rmse_curves()[1] == pytest.approx(unseen)


def test_the_model_answer_quotes_the_penguin_curves():
    fit, unseen = np.round(studies.rmse_curves())
    assert [fit[4], fit[1], unseen[4], unseen[1], unseen[2]] == [315, 384, 459, 413, 404]
    assert unseen.argmin() == 2


def test_the_public_examples_and_personal_numbers_hold_no_tie():
    assert not ref.has_tied_split(cases.X, cases.CLASSES, 2)
    assert not ref.has_tied_split(cases.X, cases.AMOUNTS, 1, ref.REGRESS)
    for my in map(my_numbers, range(300)):
        scores = sorted(by_hand.split_scores(my.income, my.cheat))
        assert scores[1] - scores[0] > 0.02, "rounding to 2 places must not make a tie"
        best = ref.best_split(np.c_[my.income], my.cheat)
        assert best.score == pytest.approx(scores[0])


def scores_with(grader_for, **cells):
    marks = grader_for(UNIT).try_out(master_of(UNIT), master_of(UNIT).solutions() | cells).marks
    return [marks[key].score for key in ("best_split", "grow_tree", "grow_regression_tree")]


@pytest.mark.parametrize(
    "search",
    [
        "library_split",
        "lambda X, y: library_split(X, y)",
        "lambda X, y: np.multiply(library_mse_split(X, y), [1, 1, 2])",
        "lambda X, y: (0, X[0, 0], 0.5)",
        "...",
    ],
)
def test_a_borrowed_or_wrong_search_costs_only_its_own_question(search, grader_for):
    assert scores_with(grader_for, best_split_answer=f"best_split = {search}") == [0, 4, 3]


CONVERTED = """
def {name}(X, y, depth):
    if depth == 0:
        return dict(predict={leaf})
    model = {model}(max_depth=depth).fit(X, y)
    nodes = model.tree_

    def convert(i):
        if nodes.children_left[i] < 0:
            return dict(predict=model.predict(X[model.apply(X) == i])[0])
        left, right = convert(nodes.children_left[i]), convert(nodes.children_right[i])
        return dict(feature=nodes.feature[i], threshold=nodes.threshold[i], left=left, right=right)

    return convert(0)
"""


def test_a_converted_scikit_learn_tree_earns_nothing(grader_for):
    assert scores_with(
        grader_for,
        grow_tree_answer=CONVERTED.format(
            name="grow_tree", model="DecisionTreeClassifier", leaf="np.bincount(y).argmax()"
        ),
        grow_regression_tree_answer=CONVERTED.format(
            name="grow_regression_tree", model="DecisionTreeRegressor", leaf="y.mean()"
        ),
    ) == [4, 0, 0]


@pytest.mark.parametrize(
    ("kind", "search"), [(ref.CLASSIFY, library_split), (ref.REGRESS, library_mse_split)]
)
def test_the_ready_made_searches_do_what_best_split_is_asked_to(kind, search):
    rng = np.random.default_rng(15)
    for offset in [0, 1e9] * 40:
        X, y = offset + rng.integers(0, 9, (12, 3)) / 10, rng.integers(0, 3, 12)
        column, threshold, score = search(X, y)
        best = ref.best_splits(X, y, kind)
        assert (column, threshold) in [split[:2] for split in best]
        assert score == pytest.approx(best[0].score)
    assert search([[4, 1], [4, 3], [4, 7]], [2, 2, 2]) == (1, 2, 0)
    assert search([[4], [4]], [0, 1]) is None
    with pytest.raises(ValueError, match="one y for each row"):
        search([[1], [2]], [0])


@pytest.mark.parametrize(
    ("X", "y", "depth", "message"),
    [
        ([[1], [2]], [0], 1, "unequal lengths"),
        ([1, 2], [0, 1], 1, "2 dimension"),
        ([[1], [np.nan]], [0, 1], 1, "NaN"),
        ([[1], [2]], [0, 0.5], 1, "whole numbers"),
        ([[1], [2]], [0, 1], -1, "at least 0"),
    ],
)
def test_bad_input_is_refused(X, y, depth, message):
    with pytest.raises(ValueError, match=message):
        ref.grow_tree(X, y, depth)


@pytest.mark.parametrize(("refund", "married"), [(0, 0), (0, 1), (1, 0), (1, 1)])
@pytest.mark.parametrize("income", [50, 80, 95, 150])
def test_the_auditors_thick_paths_end_at_their_verdicts(refund, married, income):
    words = {"refund": ("no", "yes")[refund], "married": ("no", "yes")[married]}
    figure, caption = explorers.three_auditors.draw(income=income, **words)
    for axes, (name, tree) in zip(figure.axes, TAX_TREES.items(), strict=True):
        verdict = TAX_CLASSES[ref.predict_row(tree, [refund, married, income])]
        path = [line.get_xydata()[1] for line in axes.lines if line.get_linewidth() > 3]
        boxes = {text.get_position(): text.get_text() for text in axes.texts}
        assert boxes[tuple(min(path, key=lambda end: end[1]))] == verdict
        assert f"{name} says {verdict}" in caption


@pytest.mark.parametrize("cut", [*explorers.slide_the_split.controls["threshold"].extremes, 97.5])
def test_the_sliding_split_marks_its_score(cut):
    dots = describe(explorers.slide_the_split.draw(threshold=cut)[0])[1]["dots"]
    assert dots == [[cut, pytest.approx(by_hand.split_score(TAX.income, TAX.cheat, cut))]]


@pytest.mark.parametrize(("depth", "species"), [(1, 2), (2, 3), (7, 3)])
def test_the_penguin_regions_name_more_species_with_depth(depth, species):
    figure, caption = explorers.sort_the_penguins.draw(depth=depth)
    assert len(np.unique(figure.axes[1].images[0].get_array())) == species
    assert ("100.0% of the training" in caption) == (depth == 7)


@pytest.mark.parametrize("depth", explorers.build_the_staircase.controls["depth"].extremes)
@pytest.mark.parametrize("hour", explorers.build_the_staircase.controls["hour"].extremes)
def test_the_staircase_is_the_references_and_ends_level(depth, hour):
    plot = describe(explorers.build_the_staircase.draw(depth=depth, hour=hour)[0])[1]
    seen = greenhouse("thursday")
    grown = ref.grow_regression_tree(seen.matrix("hour"), seen.celsius, depth)
    assert plot["dots"][-1] == [hour, pytest.approx(ref.predict_row(grown, [hour]))]
    assert len({y for x, y in plot["lines"][0] if x >= 24}) == 1


@pytest.mark.parametrize(
    ("explorer", "depth"), [(explorers.sort_the_penguins, 7), (explorers.build_the_staircase, 8)]
)
def test_every_leaf_of_a_deep_tree_shows_its_prediction(explorer, depth):
    figure, caption = explorer.draw(depth=depth)
    words = [text.get_text().strip() for text in figure.axes[0].texts]
    leaves = [each for each in words if "?" not in each and each not in ("true", "false")]
    assert len(leaves) == int(caption.split()[3]) > 8


def test_a_tree_as_text():
    tree = cases.STUMP | {"feature": 0, "threshold": 20, "right": cases.STUMP}
    lines = ["a ≤ 20?", "   yes: 1", "   no: b ≤ 35?", "      yes: 1", "      no: 0"]
    assert tree_as_text(tree, "ab").splitlines() == lines
