import re

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    PredefinedSplit,
    TimeSeriesSplit,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from lessonkit.data import load
from lessonkit.explorers.trusting_an_estimate import (
    check_the_coverage,
    grow_the_test_set,
    open_the_leak,
)
from solutions_lib import trusting_an_estimate as ref
from solutions_lib.cases import trusting_an_estimate as cases

A, B = [11, 23, 16, 32], [10, 20, 14, 30]
GAPS = ref.differences(A, B)
QUOTED = [
    [2.5, 97.5, ref.resampled_maes([2, -6, 1, -3], [[2, 2, 3, 1]]), 0.8, 8 * 0.8],
    [ref.mean(A), ref.mean(B), np.std(GAPS, ddof=1), ref.standard_error(GAPS)],
    ref.nested_score([[4, 6], [6, 5]], [[7, 5], [8, 6]], "AB"),
]


def folds_by_dictionary(groups, k):
    fold_of = {group: place % k for place, group in enumerate(np.unique(groups))}
    return [fold_of[group] for group in groups]


def folds_by_slices(groups, k):
    return sum(fold * np.isin(groups, np.unique(groups)[fold::k]) for fold in range(k))


def splits_from_the_end(n, splits, size, gap):
    rows, pairs = list(range(n)), []
    for _ in range(splits):
        pairs.insert(0, [rows[: -size - gap], rows[-size:]])
        rows = rows[:-size]
    return pairs


def splits_by_reshaping(n, splits, size, gap):
    tests = np.arange(n)[-splits * size :].reshape(splits, size)
    return [(np.arange(test[0] - gap), test) for test in tests]


def interval_by_quantiles(errors, samples, percent):
    rmses = np.linalg.norm(errors[samples], axis=1) / len(errors) ** 0.5
    return np.quantile(rmses, 0.5 - percent / 200), np.quantile(rmses, 0.5 + percent / 200)


def interval_by_interpolating(errors, samples, percent):
    rmses = sorted((sum(errors[i] ** 2 for i in rows) / len(rows)) ** 0.5 for rows in samples)
    return np.interp([-percent, percent], np.linspace(-100, 100, len(rmses)), rmses)


def held_out_mse(x, y, rows, test, degree):
    train = [row for row in rows if row not in test]
    curve = np.polynomial.Polynomial.fit(x[train], y[train], degree)
    return np.mean((curve(x[test]) - y[test]) ** 2)


def nested_with_positions(x, y, degrees, k):
    rows, mses = np.arange(len(y)), []
    for test in np.array_split(rows, k):
        rest = np.delete(rows, test)
        folds = np.array_split(rest, k)
        totals = {d: sum(held_out_mse(x, y, rest, f, d) for f in folds) for d in degrees}
        mses.append(held_out_mse(x, y, rows, test, min(totals, key=totals.get)))
    return mses


def nested_by_recursion(x, y, degrees, k):
    def scores(rows, options):
        for test in np.array_split(rows, k):
            rest, best = np.setdiff1d(rows, test), options[0]
            if len(options) > 1:
                best = options[np.argmin([sum(scores(rest, [each])) for each in options])]
            yield held_out_mse(x, y, rows, test, best)

    return list(scores(np.arange(len(y)), degrees))


ALTERNATIVES = {
    "group_folds": [folds_by_dictionary, folds_by_slices],
    "time_splits": [splits_from_the_end, splits_by_reshaping],
    "bootstrap_interval": [interval_by_quantiles, interval_by_interpolating],
    "nested_mses": [nested_with_positions, nested_by_recursion],
}


def test_the_splits_agree_with_scikit_learn_and_keep_groups_together():
    rng = np.random.default_rng(1)
    for n, splits, size, gap in (case.arguments for case in cases.time_splits(rng)[1:]):
        theirs = TimeSeriesSplit(splits, test_size=size, gap=gap).split(np.zeros(n))
        assert ref.time_splits(n, splits, size, gap) == [(list(a), list(b)) for a, b in theirs]
    for groups, k in (case.arguments for case in cases.group_folds(rng)):
        pairs = PredefinedSplit(ref.group_folds(groups, k)).split()
        assert [ref.leaked_share(groups[a], groups[b]) for a, b in pairs] == [0] * k


def test_the_bootstrap_interval_and_the_standard_error_agree_with_scipy():
    errors, drawn = np.random.default_rng(0).normal(size=12), []

    def rmse(rows):
        drawn.append(rows)
        return np.sqrt(np.mean(errors[rows] ** 2))

    theirs = stats.bootstrap([np.arange(12)], rmse, n_resamples=50, method="percentile")
    ours = ref.bootstrap_interval(errors, np.array(drawn[-50:], int), 95)
    assert ours == pytest.approx(tuple(theirs.confidence_interval))
    assert ref.mean(GAPS) / ref.standard_error(GAPS) == pytest.approx(stats.ttest_rel(A, B)[0])


@pytest.mark.parametrize("rows", [8, 10, 12, 13])
def test_the_half_width_is_the_smallest_that_covers_the_level(rows):
    """Each of the residuals is equally likely to be the new one."""
    residuals = np.random.default_rng(rows).normal(size=rows)
    widths = [ref.half_width(np.delete(residuals, new), 80) for new in range(rows)]
    assert 0.8 <= np.mean(np.abs(residuals) <= widths) < 0.8 + 1 / rows


def test_impossible_requests_are_refused():
    with pytest.raises(ValueError, match="too few"):
        ref.half_width([1, 2, 3], 80)
    with pytest.raises(ValueError, match="no training rows"):
        ref.time_splits(7, 3, 2, 1)


def test_nested_cross_validation_agrees_with_scikit_learn():
    x, y, degrees, k = cases.nested_mses(np.random.default_rng(0))[2].arguments
    model = make_pipeline(PolynomialFeatures(), LinearRegression())
    options = {"cv": KFold(k), "scoring": "neg_mean_squared_error"}
    search = GridSearchCV(model, {"polynomialfeatures__degree": degrees}, **options)
    theirs = -cross_val_score(search, x[:, None], y, **options)
    assert ref.nested_mses(x, y, degrees, k) == pytest.approx(theirs)


@pytest.mark.parametrize("algorithm", ["auto", "brute"])
def test_the_sleep_studys_two_splits_choose_different_models(algorithm):
    study = load("sleep")
    X, y = np.column_stack([study.first_ms, np.sqrt(study.day)]), study.reaction_ms
    for folds, winner in [((study.person + study.day) % 3, 0), (study.person % 3, 1)]:
        theirs = [
            -cross_val_score(m, X, y, cv=PredefinedSplit(folds), scoring="neg_mean_squared_error")
            for m in (KNeighborsRegressor(2, algorithm=algorithm), LinearRegression())
        ]
        assert ref.fold_mses(X, y, folds) == pytest.approx(np.array(theirs))
        assert ref.mean_rmses(theirs).argmin() == winner


def numbers_in(explorer, **settings):
    return [float(each) for each in re.findall(r"\d+(?:\.\d+)?", explorer.draw(**settings)[1])]


def test_closing_the_leak_leaves_about_a_coins_accuracy():
    assert numbers_in(open_the_leak)[0] >= 97
    assert 35 <= numbers_in(open_the_leak, by="people")[0] <= 62


def test_four_times_the_rows_about_halves_the_interval():
    wide, narrow = (numbers_in(grow_the_test_set, rows=rows)[-1] for rows in (100, 400))
    assert 1.6 < wide / narrow < 2.5


def test_uneven_errors_keep_the_total_coverage_but_not_each_halfs():
    _, total, left, right = numbers_in(check_the_coverage, noise="larger on the right")
    assert 76 <= total <= 84
    assert right < 72 < 88 < left
