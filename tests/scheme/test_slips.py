"""The slips that any question can have."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import scheme
from grader.scheme.question import Question
from grader.scheme.sheet import Sheet
from lessonkit import diagnosis
from lessonkit.compare import outline
from lessonkit.probe import Probe
from lessonkit.slips import find_slip
from solutions_lib.mistakes import Mistake
from tests.scheme.support import judge

ROWS = {"inputs": {"x": [3, 8, 1, 9, 4]}}


@pytest.mark.parametrize(
    ("value", "right", "places", "context", "name"),
    [
        (-3, 3, None, {}, "sign"),
        ([1, 2, 3], [-1, 2, -3], None, {}, "sign"),
        ([1.4, 3.5], [3.5, 1.4], 2, {}, "order"),
        ([1, 2, 5], [5, 1, 2], None, {}, "order"),
        ([[1, 3], [2, 4]], [[1, 2], [3, 4]], None, {}, "transposed"),
        (42.9, 3 / 7, 3, {}, "a factor of 100"),
        (1.23, 12.34, 2, {}, "a factor of 10"),
        (24.68, 12.34, 2, {}, "a factor of 2"),
        (61.7, 12.34, 2, ROWS, "a factor of n"),
        (15.43, 12.344, 2, ROWS, "the divisor"),
        (13.8, 12.344, 2, ROWS, "the divisor"),
        (0.081, 12.34, 3, {}, "reciprocal"),
        (0.571, 3 / 7, 3, {}, "complement"),
        (152.28, 12.34, 2, {}, "a square"),
        (3.51, 12.34, 2, {}, "a root"),
        (463, 436, None, {}, "transposed digits"),
        (17.21, 12.34, 2, {}, None),
        (172.34, 122.34, 2, {}, "one wrong digit"),
        (38, 37, None, {}, "off by one"),
        (12.3, 12.346, 2, {}, "rounded too far"),
        (12.34, 12.346, 2, {}, "rounded too far"),
        (12, 12.846, 2, {}, "whole numbers"),
        (2, 9, None, {"inputs": {"ks": [1, 5, 9, 15]}}, "a position for a value"),
        (0.97, 9, None, {"inputs": {"scores": [0.9, 0.97, 0.8]}}, "an item of an input"),
        (4.27, 9.1, 2, {"others": {"b": 4.271}}, "another part's answer"),
        (2, 5, None, {"others": {"b": 2}, "entered": {"b": 5}}, "swapped parts"),
        ([2.5, 4.5, 8.5], [1, 3, 7], None, {}, "a constant added"),
        ([1.7, 5.1, 11.9], [1, 3, 7], None, {}, "a constant factor"),
        ([[4, 3], [1, 2]], [[1, 2], [3, 4]], None, {}, "order"),
        ([9.1, 4.25, 2.75], [4.25, 2.75, 1.5], None, {}, "off by one"),
        ([1, 2, 3], [4, 5], None, {"inputs": {"t": [[1, 2, 3], [4, 5, 6]]}}, "the wrong axis"),
        (7.443118, 12.4, 2, ROWS, None),
        (625, 171, None, ROWS, "another summary"),
    ],
)
def test_a_slip_is_found_and_the_answer_is_not_stated(value, right, places, context, name):
    slip = find_slip(value, right, places, **context)
    assert (slip and slip.name) == name
    assert not slip or str(right) not in slip.text


@pytest.mark.parametrize(
    ("value", "right"), [(4, 2), (9, 3), (2, 4), (3, 2), (1, 5), ([0, 1, 0], [1, 0, 0])]
)
def test_a_coincidence_of_small_numbers_is_not_a_slip(value, right):
    assert find_slip(value, right, None, inputs={"x": [1, 2, 3, 4, 5]}, others={"b": 4}) is None


def slope(n, x, y, xy, xx):
    return (n * xy - x * y) / (n * xx - x**2)


def test_few_values_that_are_wrong_at_random_are_given_a_slip():
    rng, named = np.random.default_rng(0), 0
    for _ in range(100):
        x, y = rng.integers(1, 20, (2, 5))
        sums = dict(zip("abcde", map(int, (5, x.sum(), y.sum(), x @ y, x @ x))))
        wrong = round(
            slope(**dict(zip(["n", "x", "y", "xy", "xx"], sums.values())))
            + rng.choice([-1, 1]) * rng.uniform(0.05, 2),
            2,
        )
        (verdict,) = judge(
            {"s": wrong}, scheme.answer("s", slope, of="a b c d e", places=2), **sums
        )
        named += bool(verdict.slip)
    assert named <= 5


SUMS = {"n": 6, "x": 30, "y": 39, "xy": 211, "xx": 160}


@pytest.mark.parametrize(
    ("changed", "says"),
    [
        ({"xx": 900}, "with the square of `x` in place of `xx`"),
        ({"x": 39, "y": 30}, "with `x` and `y` exchanged"),
        ({"n": 7}, "with `n` + 1 in place of `n`"),
    ],
)
def test_the_formula_is_tried_with_one_input_changed(changed, says):
    part = scheme.answer("s", slope, of="n x y xy xx", places=3)
    assert says in judge({"s": slope(**SUMS | changed)}, part, **SUMS)[0].reason


def test_early_rounding_and_a_row_left_out_are_found():
    part = scheme.answer("a", lambda rate, x: rate * sum(x), of="rate x", places=2)
    given = {"rate": 1.15872, "x": [31, 47, 12, 58]}
    assert "`rate` rounded to 2" in judge({"a": 171.68}, part, **given)[0].reason
    assert "without item 3 of `x`" in judge({"a": 157.59}, part, **given)[0].reason


@pytest.mark.parametrize(
    ("value", "says"),
    [
        (41.3 - 2.17 * 29 / 5, "`y - b * x / n` gives. That needs a pair of brackets."),
        (2.17 * 29, "`b * x` gives. That is only part of the calculation."),
        ((41.3 - 2.17 / 29) / 5, "It has `/` in place of `*`."),
    ],
)
@pytest.mark.parametrize(
    ("reference", "working"),
    [
        (lambda y, b, x, n: (y - b * x) / n, ""),
        (lambda y, b, x, n: Fraction((y - b * x) / n), "({y} − {b} × {x}) / {n}"),
    ],
    ids=["traced", "from the working"],
)
def test_a_miscopied_formula_is_shown(value, says, reference, working):
    part = scheme.answer("a", reference, of="y b x n", places=2, working=working)
    assert says in judge({"a": value}, part, y=41.3, b=2.17, x=29, n=5)[0].reason


def test_slips_that_give_the_same_value_are_all_told():
    part = scheme.answer("a", lambda c, r, m: c + r * m, of="base rate mg", places=2)
    (verdict,) = judge({"a": 1.37 + 23.1 * 41}, part, base=1.37, rate=2.31, mg=41)
    assert "`rate` 10 times too large, or with `mg` 10 times too large." in verdict.reason


ITEMS = st.one_of(
    st.floats(), st.integers(-(2**62), 2**62), st.sampled_from([0, 1, 0.5, "a", None])
)
VALUES = st.recursive(ITEMS, lambda inner: st.lists(inner, max_size=3), max_leaves=6)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(VALUES, VALUES, VALUES, st.sampled_from([None, 0, 2]), st.sampled_from([..., 1.5, "a"]))
def test_any_plain_values_can_be_diagnosed(value, right, other, places, result):
    context = {"inputs": {"n": other, "x": right}, "others": {"b": other}, "entered": {"b": value}}
    words = diagnosis.value_problem(
        "`a`", value, right, places, **context, calculate=lambda *_: result
    )
    assert words.startswith("`a` ")


def test_a_formula_that_never_ends_on_a_changed_input_is_stopped():
    def steps_to(goal, step):
        total = count = 0
        while total < goal:
            total, count = total + step, count + 1
        return count

    (verdict,) = judge({"a": 1234.5}, scheme.answer("a", steps_to, of="g s"), g=10, s=2)
    assert "too high" in verdict.reason


def test_two_parts_that_are_swapped_are_told_so():
    parts = scheme.answer("a", lambda: 2), scheme.answer("b", lambda: 5)
    assert [each.slip for each in judge({"a": 5, "b": 2}, *parts)] == ["swapped parts"] * 2


def test_a_rounded_answer_loses_less_than_a_wrong_one_and_a_whole_number_is_wrong():
    part = scheme.answer("a", lambda: 40 / 3, places=2)
    rounded, wrong, whole = (judge({"a": value}, part)[0] for value in (13.3, 13.5, 13))
    assert (rounded.score, wrong.score, whole.score) == (0.5, 0, 0)
    assert "rounded to 1 decimal place, so it is not right to 2 decimal" in rounded.reason


@pytest.mark.parametrize(
    ("value", "right", "says", "never"),
    [
        (4.13, 4.17, "too low", "close"),
        ([5, "b"], ["b", 5], "wrong order", "quotes"),
        ("b", 5, "should be a number", "quotes"),
        ([1, 12, 23, 34, 51], [1, 2, 3, 4, 5], "first goes wrong at item 2", "only"),
        ([1, 2, -3, 4, 5], [1, 2, 3, 4, 5], "Your `-3` has the right size", "first"),
        (True, 7, "should be a number, but is `True`", "too"),
        ([1, np.nan], [1, 2], "NaN", "too"),
    ],
)
def test_a_message_does_not_mislead(value, right, says, never):
    (verdict,) = judge({"a": value}, scheme.answer("a", lambda: right, places=2))
    assert says in verdict.reason
    assert never not in verdict.reason


@pytest.mark.parametrize("value", [np.nan, np.inf, True, np.True_])
def test_nan_and_true_do_not_have_a_numbers_form(value):
    (reading,) = Probe({"a": value}).read(["a"])
    assert diagnosis.form_problem("`a`", reading, outline(0.5))


def test_what_the_question_rules_out_is_a_problem_of_form():
    assert "not a percentage" in diagnosis.range_problem("`a`", 43.0, (0, 1), None)
    assert "not one of" in diagnosis.range_problem("`a`", ["a", "Z"], None, list("ABC"))
    assert diagnosis.range_problem("`a`", [0, 1.0], (0, 1), [0, 1]) is None


def test_a_lost_mark_has_the_value_the_step_and_a_section():
    mistake = Mistake("doubled", "Do not.", "Of the mistake", lambda a: 2 * a)
    parts = (
        scheme.answer("a", lambda: 7.25),
        scheme.answer("b", lambda a: a + 1, of="a", mistakes=[mistake]),
        scheme.choice("c", right="a", why={"a": "Yes.", "b": "No."}),
        scheme.choice("d", right="a", why={"a": "Yes.", "b": "No."}, see="Of the part"),
    )
    a, b, c, d = judge({"a": 7.25, "b": 19, "c": "B", "d": "b"}, *parts)
    assert [each.section for each in (a, b, c, d)] == ["", *["Of the mistake"] * 2, "Of the part"]
    assert (b.marked, c.marked) == ("19", '"b"')
    assert b.message.endswith("the slip is in this step. See “Of the mistake” in the lesson.")


def test_a_questions_section_serves_all_its_parts():
    question = Question((scheme.answer("a", lambda: 1),), None, {}, see="Adding up")
    assert question.judge(Sheet(Probe({})))[0].section == "Adding up"


def test_a_worked_solution_shows_its_inputs_without_being_told_how():
    part, sheet = scheme.answer("a", sum, of="x"), Sheet(Probe({}))
    Question((part,), None, {"x": [2, 3]}).judge(sheet)
    assert part.worked(sheet) == "Start from `x = [2, 3]`.\n\n`a = 5`"


@pytest.mark.parametrize(
    ("first", "outcome"), [([-21.8, 0.9, 44.1], "follows"), ([0, 0, 0], "wrong")]
)
def test_one_slip_on_shared_data_follows_through_and_nobody_is_accused(first, outcome):
    parts = (
        scheme.answer("a", lambda x: x, of="x", places=1),
        scheme.answer("b", sum, of="a", places=1),
    )
    verdict = judge({"a": first, "b": sum(first)}, *parts, x=[13.9, 0.12, 2.1])[1]
    assert verdict.outcome == outcome
    assert "your data" not in verdict.reason
