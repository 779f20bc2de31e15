"""The vocabulary of hidden tests, on small questions of its own."""

from decimal import Decimal
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure

from grader import scheme
from grader.release.handout import self_checks
from grader.scheme.question import Question
from grader.scheme.sheet import Sheet
from lessonkit.checks import assess
from lessonkit.compare import rounded
from lessonkit.personal import Numbers, Personal
from lessonkit.probe import Probe
from solutions_lib.cases import Case
from solutions_lib.maths import least_squares
from tests.courses import UNIT
from tests.support import master_of


def judge(namespace, *parts, **given):
    return Question(parts, None, given).judge(Sheet(Probe(namespace)))


def third(value):
    return judge({"a": value}, scheme.answer("a", lambda: Fraction(4, 3), places=2))[0]


@pytest.mark.parametrize(
    "value",
    [
        1.33,
        1.333,
        4 / 3,
        Fraction(4, 3),
        Decimal("1.33"),
        np.float32(1.33),
        np.array(1.33),
        np.array([1.33]),
    ],
)
def test_any_kind_of_number_at_the_precision_is_right(value):
    assert third(value).score == 1


@pytest.mark.parametrize(
    ("value", "says"),
    [
        (..., "still `...`"),
        ("1.33", "Leave out the quotes"),
        ((1, 33), "decimal comma"),
        (None, "`return` missing"),
        (print, "of type"),
        (-1.33, "wrong sign"),
        (1.34, "not right to 2 decimal"),
        (float("nan"), "is not right"),
        (10**400, "is not right"),
        (np.zeros(10**6), "too big"),
    ],
    ids=lambda each: each if isinstance(each, str) else type(each).__name__,
)
def test_a_wrong_answer_is_diagnosed(value, says):
    assert third(value).score == 0
    assert says in third(value).reason


@pytest.mark.parametrize("value", [0.12, 0.13])
def test_a_half_may_be_rounded_either_way(value):
    assert judge({"a": value}, scheme.answer("a", lambda: 0.125, places=2))[0].score == 1


@pytest.mark.parametrize(
    ("value", "score"),
    [
        ([1, 2, 3, 4], 2),
        ((1, 2, 3, 4.0), 2),
        (np.arange(1, 5), 2),
        ([1, 2, 3, 0], 1.5),
        ([1, 2, 0, 0], 1),
        ([1, 0, 0, 0], 0),
        ([1, 2, 3], 0),
    ],
)
def test_a_list_earns_its_share_if_half_of_it_is_right(value, score):
    assert judge({"a": value}, scheme.answer("a", lambda: [1, 2, 3, 4], points=2))[0].score == score


def test_a_table_is_diagnosed_by_row_and_column_and_one_repeated_value_earns_nothing():
    (verdict,) = judge({"a": [[0, 0], [0, 0]]}, scheme.answer("a", lambda: [[0, 0], [1, 0]]))
    assert verdict.score == 0
    assert "only at row 2, column 1" in verdict.reason


def test_rounding_takes_halves_away_from_zero_and_leaves_zero_alone():
    assert rounded([2.675, -0.125, 1.004], 2) == [2.68, -0.13, 1.0]
    assert rounded(0.0, 10) == 0


def chain(a, b, c, ratio, tenfold):
    verdicts = judge(
        {"a": a, "b": b, "c": c, "ratio": ratio, "tenfold": tenfold},
        *(scheme.answer(name, lambda x: x, of=f"true_{name}") for name in "abc"),
        scheme.answer("ratio", lambda a, b, c: (a + b) / c, of="a b c", places=2),
        scheme.answer("tenfold", lambda ratio: 10 * ratio, of="ratio", places=2),
        true_a=1, true_b=3, true_c=3,
    )  # fmt: skip
    return " ".join(verdict.outcome for verdict in verdicts)


@pytest.mark.parametrize(
    ("typed", "outcomes"),
    [
        ((1, 3, 3, 1.33, 13.33), "right right right right right"),
        ((1, 3, 3, 1.33, 13.3), "right right right right right"),
        ((1, 3, 3, 4 / 3, 13.3), "right right right right right"),
        ((1, 3, 3, 1.33, 13.2), "right right right right wrong"),
        ((2, 3, 3, 1.67, 16.7), "wrong right right follows follows"),
        ((2, 3, 3, 1.67, 16.67), "wrong right right follows follows"),
        ((2, 3, 3, 1.33, 13.33), "wrong right right right right"),
        ((1, 3, 0, 9, 90), "right right wrong wrong follows"),
        ((0, 0, 1, 0, 0), "wrong wrong wrong wrong wrong"),
        ((2, 4, 3, 2, 20), "wrong wrong right wrong wrong"),
    ],
)
def test_rounding_and_slips_follow_through_but_other_numbers_do_not(typed, outcomes):
    assert chain(*typed) == outcomes


def test_leaving_starting_values_blank_does_not_open_follow_through():
    assert chain(..., ..., 1, 4, 40) == "blank blank wrong wrong wrong"
    assert chain(..., ..., ..., 4, 40) == "blank blank blank wrong wrong"


@pytest.mark.parametrize(
    ("typed", "shared", "outcome"),
    [
        ([1.2, 2.3], False, "follows"),
        ([1.4, 2.6], False, "wrong"),
        ([1.4, 2.6], True, "follows"),
        ([0, 0], True, "wrong"),
    ],
)
def test_near_misses_are_the_students_own(typed, shared, outcome):
    parts = (
        scheme.answer("a", lambda x: x, of="x", places=2),
        scheme.answer("b", sum, of="a", places=2),
    )
    x = [1.234, 2.321]
    question = Question(parts, Personal("", lambda _: Numbers(x=x)), {"x": x} if shared else {})
    assert question.judge(Sheet(Probe({"a": typed, "b": sum(typed)})))[1].outcome == outcome


def test_not_a_number_follows_through_to_nothing():
    assert chain(1, 3, 3, np.nan, np.nan) == "right right right wrong wrong"


def mark_function(source):
    namespace = {"__name__": "__main__", "np": np}
    exec(source, namespace)
    part = next(p for q in master_of(UNIT).questions for p in q.parts if p.name == "fit_line")
    return judge(namespace, part)[0]


@pytest.mark.parametrize(
    "source",
    [
        "def fit_line(x, y): return np.polyfit(x, y, 1)[::-1]",
        "from numpy import polyfit as mine\ndef fit_line(x, y): return mine(x, y, 1)[::-1]",
        "def h(x, y): return getattr(np, 'poly' + 'fit')(x, y, 1)\ndef fit_line(x, y): return h(x, y)[::-1]",
        "def fit_line(x, y): return np.linalg.lstsq(np.c_[x * 0 + 1, x], y)[0]",
        "from scipy import stats\ndef fit_line(x, y): return stats.linregress(x, y)[1::-1]",
    ],
)
def test_a_barred_shortcut_earns_nothing_under_any_name(source):
    verdict = mark_function(source)
    assert (verdict.score, verdict.mistake) == (0, "a barred shortcut")


FIT = "def fit_line(x, y):\n    cov = np.mean(x * y) - x.mean() * y.mean()\n    b = cov / x.var()\n    {}"


@pytest.mark.parametrize(
    ("ending", "score", "says"),
    [
        ("return y.mean() - b * x.mean(), b  # not polyfit", 3, "right on all"),
        ("print(y.mean() - b * x.mean(), b)", 0, "printed, not returned"),
        (
            "assert len(x) > 2\n    return y.mean() - b * x.mean(), b",
            2.5,
            "is an error, `AssertionError`",
        ),
        ("import scipy.cluster.vq\n    return y.mean() - b * x.mean(), b", 3, "right on all"),
        ("return 3.5, 1.4", 0, "right on 0 of 8"),
        ("return b", 0, "should be a list"),
    ],
)
def test_a_function_gets_partial_credit_and_a_reason(ending, score, says):
    verdict = mark_function(FIT.format(ending))
    assert verdict.score == score
    assert says in verdict.reason
    assert ("just two rows" in verdict.reason) == ("assert" in ending)


def test_a_constant_earns_nothing_for_the_cases_it_happens_to_pass():
    part = scheme.function(
        "f", lambda x: x > 0, cases=lambda _: [Case("x", x) for x in (1, 2, 3, -1)], example=[5]
    )
    assert judge({"f": lambda x: True}, part)[0].score == 0


X, Y = np.array([1, 2, 3, 4]), np.array([6, 5, 7, 10])


@pytest.mark.parametrize(
    ("drawing", "outcomes"),
    [
        ("ax.scatter(X, Y); ax.plot(X, 3.5 + 1.4 * X)", "right right"),
        ("ax.plot(X[::-1], Y[::-1], 'o'); ax.axline((0, 3.5), slope=1.4)", "right right"),
        ("[ax.scatter(*p) for p in zip(X, Y)]; ax.plot([0, 9], [3.5, 16.1], 'r--')", "right right"),
        ("ax.errorbar(X, Y, 1, fmt='s'); ax.axline((0, 3.5), (1, 4.9))", "right right"),
        ("ax.scatter(Y, X); ax.plot(X, 1.4 + 3.5 * X)", "wrong wrong"),
        ("ax.plot(X, Y); ax.axhline(7)", "wrong wrong"),
        ("ax.scatter(X[1:], Y[1:]); ax.plot(X, 3.5 + 1.4 * X, visible=False)", "wrong wrong"),
        ("ax.scatter(*np.mgrid[:12, :12]); ax.plot([1], [4.9])", "wrong wrong"),
    ],
)
def test_a_plot_is_marked_on_what_is_drawn(drawing, outcomes):
    figure, ax = plt.subplots()
    exec(drawing, globals() | {"ax": ax})
    plt.close(figure)
    verdicts = judge(
        {"p": figure},
        scheme.dots("p", lambda: (X, Y), shows="the points"),
        scheme.line("p", lambda: least_squares.fit_line(X, Y), shows="the line"),
        scheme.labels("p"),
    )
    assert " ".join(verdict.outcome for verdict in verdicts) == f"{outcomes} wrong"


@pytest.mark.parametrize(
    ("typed", "score", "says"), [(" (B) ", 1, "Yes"), ("a", 0, "No"), (["a", "b"], 0, "one of")]
)
def test_a_choice_explains_the_option_chosen(typed, score, says):
    (verdict,) = judge({"c": typed}, scheme.choice("c", right="b", why={"a": "No.", "b": "Yes."}))
    assert verdict.score == score
    assert says in verdict.reason


@pytest.mark.parametrize(
    ("question", "namespace", "standing", "says"),
    [
        ("six_classes", {}, "blank", "not yet attempted"),
        ("six_classes", {"six_slope": 1.6, "six_intercept": -1.5}, "fine", "is right"),
        (
            "six_classes",
            {"six_slope": -1.5, "six_intercept": 1.6},
            "problem",
            "slope and intercept swapped",
        ),
        ("next_order", {"books_to_order": -999}, "fine", "marked later"),
        ("next_order", {"books_to_order": "12"}, "problem", "quotes"),
        (
            "fit_line",
            {"fit_line": lambda x, y: least_squares.fit_line(x, y)[::-1]},
            "problem",
            "slope and intercept swapped",
        ),
        (
            "class_plot",
            {"class_plot": Figure().add_subplot().plot(X)[0].axes},
            "problem",
            "no label",
        ),
        ("elimination", {"solved_line": np.ones((2, 3))}, "problem", "a table of 2 by 3"),
        ("fit_line", {"fit_line": lambda x, y: 1 / 0}, "problem", "ZeroDivisionError"),
        (
            "fit_line",
            {"fit_line": least_squares.fit_line},
            "fine",
            "Other inputs are marked later",
        ),
    ],
)
def test_a_self_check_says_only_what_it_knows(question, namespace, standing, says):
    found, heading, lines = assess(self_checks(master_of(UNIT).cells)[question], Probe(namespace))
    assert found == standing
    assert says in " ".join([heading, *lines])
