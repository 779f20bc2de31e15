"""A plot is marked on what it shows and what its labels say."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from grader import scheme
from tests.scheme.support import judge

X, FIT, UNSEEN = np.array([1, 2, 4, 8]), np.array([9, 6, 4, 3.0]), np.array([10, 7, 8, 12.0])
GIVEN = {"degree": X, "fit": FIT, "unseen": UNSEEN}


def mark(drawing, *parts):
    ax = Figure().add_subplot()
    exec(drawing, globals() | {"ax": ax})
    return judge({"p": ax}, *parts, **GIVEN)


def curves():
    return [
        scheme.curve("p", lambda x, y: (x, y), of="degree fit", shows="the training curve"),
        scheme.curve("p", lambda x, y: (x, y), of="degree unseen", shows="the validation curve"),
    ]


@pytest.mark.parametrize(
    "drawing",
    [
        "ax.bar(X, FIT); ax.bar(X, UNSEEN, alpha=0.5)",
        "ax.bar(X - 0.2, FIT, 0.4); ax.bar(X + 0.2, UNSEEN, 0.4)",
        "ax.bar(X.astype(str), FIT); ax.plot(X.astype(str), UNSEEN)",
        "ax.plot(FIT); ax.plot(UNSEEN); ax.set_xticks(range(4), X)",
        "ax.stem(X, FIT); ax.step(X, UNSEEN)",
    ],
)
def test_a_curve_may_be_drawn_in_any_way(drawing):
    assert [each.outcome for each in mark(drawing, *curves())] == ["right", "right"]


@pytest.mark.parametrize(
    ("drawing", "outcome"),
    [
        ("ax.scatter(X, 2 + 3 * X)", "right"),
        ("[ax.plot(x, 2 + 3 * x, 'o') for x in range(9)]", "right"),
        ("ax.scatter(X, [5, 8, 14, 20])", "wrong"),
        ("ax.scatter(*np.mgrid[:30, :30])", "wrong"),
    ],
)
def test_a_line_may_be_markers(drawing, outcome):
    assert mark(drawing, scheme.line("p", lambda: (2, 3), shows="the line"))[0].outcome == outcome


@pytest.mark.parametrize(
    "drawing", ["ax.barh(X, FIT)", "ax.stem(X, FIT)", "ax.bar(X, FIT); ax.bar(X, X)"]
)
def test_bars_may_lie_be_stems_or_stand_beside_others(drawing):
    assert mark(drawing, scheme.bars("p", lambda: FIT, shows="the bars"))[0].outcome == "right"


@pytest.mark.parametrize(
    ("drawing", "says"),
    [
        ("ax.plot(X, UNSEEN)", "not on the plot"),
        ("ax.plot(FIT); ax.plot(X, UNSEEN)", "positions in a list"),
        ("ax.plot(FIT, X)", "axes exchanged"),
        ("ax.plot(X, FIT**0.5); ax.plot(X, UNSEEN)", "square root"),
        ("ax.plot(X[:3], FIT[:3])", "right so far, but it runs from 1 to 4"),
        ("ax.plot(X, [9, 6, 5, 3])", "at x = 4, where your 5 is too high"),
    ],
)
def test_a_wrong_curve_is_told_where_it_goes_wrong(drawing, says):
    verdict = mark(drawing, *curves())[0]
    assert says in verdict.reason
    assert verdict.marked


def test_a_wrong_line_and_wrong_bars_are_told_what_is_wrong():
    line, bars = mark(
        "ax.plot(X, 2 - 3 * X); ax.bar(X, [9, 6, 7, 3])",
        scheme.line("p", lambda: (2, 3), shows="the line"),
        scheme.bars("p", lambda: FIT, shows="the bars"),
    )
    assert "intercept is right. Its slope has the right size but the wrong sign" in line.reason
    assert "The first is bar 3, at 7" in bars.reason


@pytest.mark.parametrize(
    ("legend", "score"),
    [
        (("training", "validation"), 1),
        (("Train MSE", "CV"), 1),
        (("fit", "held out from training"), 1),
        (("rows not held out", "others"), 1),
        (("Übung", "Prüfung"), 1),
        (("validation", "training"), 0.5),
        (("Test error", "train"), 0.5),
    ],
)
def test_a_legend_is_wrong_only_when_it_names_the_other_curve(legend, score):
    drawing = f"ax.plot(X, FIT); ax.plot(X, UNSEEN); ax.legend({legend!r})"
    drawing += "; ax.set(xlabel='degree', ylabel='MSE')"
    assert mark(drawing, *curves(), scheme.labels("p"))[-1].score == score


def test_a_legend_is_needed_only_where_it_is_asked_for():
    drawing = "ax.plot(X, FIT); ax.set(xlabel='x', ylabel='y')"
    parts = scheme.labels("p"), scheme.labels("p", legend=True)
    assert [each.score for each in mark(drawing, *parts)] == [1, 0.5]


@pytest.mark.parametrize(
    ("x", "y", "score"),
    [
        ("Degrees", "Mean squared errors", 1),
        ("x", "y", 1),
        ("Grad", "Fehler", 1),
        ("flexibility", "MSE for each degree", 1),
        ("degree", "accuracy", 0),
        ("MSE", "degree", 0),
    ],
)
def test_an_axis_label_is_wrong_only_when_it_names_another_quantity(x, y, score):
    drawing = f"ax.plot(X, FIT); ax.set(xlabel={x!r}, ylabel={y!r})"
    assert mark(drawing, scheme.labels("p", x="degree", y="mse, error"))[0].score == score


def test_exchanged_labels_are_seen_without_words_and_charged_once():
    drawing = "ax.plot({}); ax.set(xlabel='fit', ylabel='degree')"
    parts = curves()[0], scheme.labels("p")
    assert [each.score for each in mark(drawing.format("X, FIT"), *parts)] == [1, 0]
    assert [each.score for each in mark(drawing.format("FIT, X"), *parts)] == [0, 1]


@pytest.mark.parametrize(("scale", "score"), [("xscale", 1), ("yscale", 0.5)])
def test_a_logarithmic_axis_can_be_asked_for(scale, score):
    drawing = f"ax.plot(X, FIT); ax.set(xlabel='x', ylabel='y', {scale}='log')"
    assert mark(drawing, scheme.labels("p", log="x"))[0].score == score
