import numpy as np
import pandas as pd
import pytest
from matplotlib.cbook import boxplot_stats
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler, TargetEncoder

from lessonkit.data.files import read_table
from lessonkit.drawing import describe
from lessonkit.explorers import messy_data as explorers
from lessonkit.personal.messy_data import CONDITIONS, my_numbers
from solutions_lib import messy_data as ref
from solutions_lib.cases import messy_data as cases
from tests.support import verdict_on

UNIT = "17_messy_data"
CARS = read_table("cars_raw")
STUDENTS = [my_numbers(f"s{number}") for number in range(20)]
# The fences' factor, in IQRs.
QUOTED = [ref.fences([0, 1])[1] - 1]


def fill_with_loops(train, rows):
    flags = np.isnan(rows).astype(int)
    for column in range(train.shape[1]):
        known = [value for value in train[:, column] if not np.isnan(value)]
        rows[flags[:, column] == 1, column] = np.median(known)
    return [[*row, *flag] for row, flag in zip(rows, flags)]


def fill_with_pandas(train, rows):
    table = pd.DataFrame(rows)
    return pd.concat([table.fillna(pd.DataFrame(train).median()), table.isna()], axis=1)


def clip_with_a_loop(train, rows):
    lower, upper = np.percentile(train[~np.isnan(train)], [25, 75])
    low, high = 2.5 * lower - 1.5 * upper, 2.5 * upper - 1.5 * lower
    return [low if value < low else high if value > high else value for value in rows]


def clip_with_pandas(train, rows):
    lower, upper = pd.Series(train).quantile([0.25, 0.75])
    return pd.Series(rows).clip(lower - 1.5 * (upper - lower), upper + 1.5 * (upper - lower))


def one_hot_by_broadcasting(train, rows):
    return np.array(rows)[:, None] == np.unique(train)


def one_hot_as_a_frame(train, rows):
    return pd.DataFrame({name: pd.Series(rows) == name for name in sorted(set(train))}).astype(int)


ALTERNATIVES = {
    "fill_and_flag": [fill_with_loops, fill_with_pandas],
    "clip_to_fences": [clip_with_a_loop, clip_with_pandas],
    "one_hot": [one_hot_by_broadcasting, one_hot_as_a_frame],
}


def arguments(make):
    return [case.arguments for seed in range(3) for case in make(np.random.default_rng(seed))]


def column(values):
    return np.array(values)[:, None]


def test_imputing_agrees_with_scikit_learn():
    oracle = make_union(SimpleImputer(strategy="median"), MissingIndicator(features="all"))
    for train, rows in arguments(cases.fill_and_flag):
        assert ref.fill_and_flag(train, rows) == pytest.approx(oracle.fit(train).transform(rows))
    for my in STUDENTS:
        new = SimpleImputer(strategy="median").fit(column(my.train_km)).transform(column(my.new_km))
        assert ref.mean_after_filling(my.new_km, ref.median_fill(my.train_km)) == new.mean()
    for (X,) in arguments(cases.gap_shares):
        assert ref.gap_shares(X) == pytest.approx(pd.DataFrame(X).isna().mean().to_numpy())
    with pytest.raises(ValueError, match="every value is missing"):
        ref.median_fill([np.nan])


def test_the_fences_agree_with_pandas_and_a_box_plot():
    for train, rows in arguments(cases.clip_to_fences):
        assert ref.clip_to_fences(train, rows) == pytest.approx(list(clip_with_pandas(train, rows)))
    for my in STUDENTS:
        known = ref.known(my.train_km)
        (box,) = boxplot_stats(known)
        low, high = ref.fences(ref.quartiles(my.train_km))
        assert ref.quartiles(my.train_km) == [box["q1"], box["q3"]] == [known[2], known[6]]
        assert [value for value in known if not low <= value <= high] == list(box["fliers"])
        assert known[-1] > high


def test_the_encodings_agree_with_scikit_learn():
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    for train, rows in arguments(cases.one_hot):
        oracle = encoder.fit(column(train)).transform(column(rows))
        assert ref.one_hot(train, rows) == oracle.tolist()
    for my in STUDENTS:
        fuels = encoder.fit(column(my.train_fuels)).transform(column(my.new_fuels))
        codes = OrdinalEncoder(categories=[CONDITIONS]).fit_transform(column(my.new_conditions))
        oracle = np.column_stack([np.ones(3), codes, fuels]) @ my.price_model
        assert ref.prices_of(fuels, my.new_conditions, my.price_model) == oracle.tolist()
        sellers, means = column(my.sellers), TargetEncoder(smooth=0, target_type="continuous")
        for found, rows in [(ref.codes_before, 6), (ref.codes_inside, 4)]:
            oracle = means.fit(sellers[:rows], my.prices[:rows]).transform(sellers[4:])
            assert found(my.sellers, my.prices) == pytest.approx(oracle.ravel())


def test_the_pipeline_agrees_with_scikit_learn():
    rated = CARS.dropna(subset="mpg")
    steps = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), ref.NUMBERS),
        (OneHotEncoder(handle_unknown="ignore"), ref.CATEGORIES),
    )
    scores = cross_val_score(
        make_pipeline(steps, Ridge()),
        rated,
        rated["mpg"],
        cv=KFold(5, shuffle=True, random_state=0),
        scoring="neg_root_mean_squared_error",
    )
    assert ref.fold_rmses(CARS) == pytest.approx(-scores)


def test_the_raw_files_hold_the_clean_tables_and_the_gaps_that_are_quoted():
    assert CARS.dropna().to_numpy().tolist() == read_table("cars").to_numpy().tolist()
    assert ref.gap_counts(CARS)[lambda counts: counts > 0].to_dict() == {"mpg": 8, "horsepower": 6}
    assert (len(CARS), ref.usable_rows(CARS)) == (406, 398)
    assert ref.make_counts(CARS) == [48, 12, 26, 23]
    penguins = read_table("penguins_raw")
    failed = penguins[penguins["Clutch Completion"] == "No"]
    assert (len(penguins), len(failed)) == (344, 36)
    assert list(penguins.dropna()["Clutch Completion"]) == ["No"] * 34
    assert failed["Comments"].str.contains("Nest never observed with full clutch").all()


@pytest.mark.parametrize("form", ["", ".tolist()", ".to_dict()", ".sort_values()"])
def test_the_gap_counts_may_come_in_any_usual_form(form, grader_for):
    sources = {"inspect_the_file_answer": f"gap_counts = cars.isna().sum(){form}"}
    assert verdict_on(UNIT, "gap_counts", sources, grader_for).outcome == "right"


def test_get_dummies_is_barred(grader_for):
    source = (
        "def one_hot(train, rows):\n"
        "    return pd.get_dummies(rows).reindex(columns=sorted(set(train)), fill_value=0)"
    )
    verdict = verdict_on(UNIT, "one_hot", {"one_hot_answer": source}, grader_for)
    assert verdict.mistake == "a barred shortcut"


def numbers_in(caption):
    return [float(word) for word in caption.split() if word[0].isdigit()]


def test_the_median_shrinks_the_spread_and_nothing_restores_the_heaviest_birds():
    mean, sd, true_mean, true_sd = numbers_in(
        explorers.fill_the_gaps.draw(repair="fill with the median")[1]
    )
    assert sd < 0.9 * true_sd and mean == pytest.approx(true_mean, rel=0.02)
    for repair in explorers.fill_the_gaps.controls["repair"].options:
        mean, *_ = numbers_in(
            explorers.fill_the_gaps.draw(lost="the heaviest birds", repair=repair)[1]
        )
        assert mean < 0.92 * true_mean


def test_one_hot_predicts_each_species_mean_and_beats_both_orders():
    drawn = [
        explorers.number_the_species.draw(encoding=each)
        for each in explorers.number_the_species.controls["encoding"].options
    ]
    rmses = [numbers_in(caption)[0] for _, caption in drawn]
    assert rmses == sorted(set(rmses), reverse=True)
    means = explorers.WEIGHED[explorers.MASS].groupby(explorers.SPECIES).mean()
    assert drawn[-1][0].axes[0].lines[0].get_ydata() == pytest.approx(means.to_numpy())


def test_only_target_encoding_gains_from_being_learnt_before_the_split():
    (axes,) = describe(explorers.move_the_step.draw(tags=300)[0])
    before, inside = np.reshape(axes["bars"], (2, 3))
    assert before[:2] == pytest.approx(inside[:2], rel=0.005)
    assert 1.1 * before[2] < inside[0] < inside[2] / 1.1


def test_a_typing_error_doubles_the_mean_and_leaves_the_median():
    right, wrong = (numbers_in(explorers.mistype_one_value.draw(typed=kg)[1]) for kg in (5, 45))
    assert wrong[0] > 2 * right[0] and wrong[1] == right[1]
