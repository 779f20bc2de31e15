"""Fair marks and useful feedback for a function."""

import re

import numpy as np
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from grader import scheme
from grader.notebooks.outline import Role
from grader.scheme.functions import Function
from lessonkit.examples import examples_problem
from lessonkit.probe import Probe
from solutions_lib.cases import Case
from tests.scheme.support import judge, mark_function, notebook, part_of, unit_numbered
from tests.support import ROOT, answered, every_unit, master_of, verdicts_of

LOOCV = """
def loocv(x, y, degree):
    sizes = {start}
    for i in range(len(x)):
        fit = np.polyfit(np.delete(x, i), np.delete(y, i), degree)
        sizes[i] = abs(np.polyval(fit, x[i]) - y[i])
    return {result}
"""
RESULT = "np.mean(sizes), np.std(sizes, ddof=1)"
FIT_LINEAR = """
def fit_linear(X, y):
    design = np.column_stack([np.ones({rows}), X])
    return {wrap}(np.linalg.solve(design.T @ design, design.T @ y))
"""
CV_CURVE = """
from sklearn.metrics import mean_squared_error
def cv_curve(x, y, degrees, k):
    def mse(fold, degree):
        fit = np.polyfit(np.delete(x, fold), np.delete(y, fold), degree)
        return mean_squared_error(y[fold], np.polyval(fit, x[fold]))
    folds = np.array_split(np.arange(len(x)), k)
    return [np.mean([mse(fold, degree) for fold in folds]) for degree in {degrees}]
"""
GROW_TREE = """
from lessonkit.library_splits import library_split
def grow_tree(X, y, depth):
    split = library_split(X, y) if {goes_on} and len(set(y)) > 1 else None
    node = dict(predict=np.bincount(y).argmax(), rows=len(y))
    if split is None:
        return node
    left = X[:, split[0]] <= split[1]
    below = [grow_tree(X[side], y[side], depth - 1) for side in (left, ~left)]
    return dict(node, feature=split[0], threshold=split[1], left=below[0], right=below[1])
"""


def test_a_rounded_result_loses_least_and_truncation_is_a_real_bug():
    rounded, truncated = (
        mark_function("05", "loocv", LOOCV.format(start=start, result=result))
        for start, result in [
            ("np.zeros(len(x))", f"np.round([{RESULT}], 3)"),
            ("np.zeros_like(y)", RESULT),
        ]
    )
    assert (rounded.score, truncated.score) == (2.75, 2)
    assert "rounded to 3 decimal places" in rounded.reason
    assert "array of integers" in truncated.reason


@pytest.mark.parametrize("wrap", ["np.atleast_2d", "np.vstack", "tuple"])
def test_a_row_or_a_column_is_as_good_as_a_list(wrap):
    source = FIT_LINEAR.format(rows="len(X)", wrap=wrap)
    assert mark_function("10", "fit_linear", source).outcome == "right"


def test_extra_keys_are_harmless_but_extra_branches_are_not():
    right, too_deep = (GROW_TREE.format(goes_on=each) for each in ("depth", "depth >= 0"))
    assert mark_function("15", "grow_tree", right).outcome == "right"
    assert mark_function("15", "grow_tree", too_deep).score < 2


def test_a_measure_is_barred_only_where_it_does_the_work():
    accuracy = (
        "from sklearn.metrics import accuracy_score\n"
        "def loo_accuracy(table, y, k):\n"
        "    return accuracy_score(y, y[np.argsort(table)[:, 1 : k + 1]].mean(axis=1) > 0.5)"
    )
    assert mark_function("07", "cv_curve", CV_CURVE.format(degrees="degrees")).outcome == "right"
    assert mark_function("13", "loo_accuracy", accuracy).outcome == "right"
    for source in (
        "from sklearn.metrics import mean_squared_error as m\nrmse = lambda a, b: m(b, a) ** 0.5",
        "from sklearn.metrics import root_mean_squared_error as rmse",
        "rmse = lambda a, b: np.linalg.norm(a - b) / len(a) ** 0.5",
    ):
        verdict = mark_function("03", "rmse", source)
        assert (verdict.score, verdict.mistake) == (0, "a barred shortcut")
        assert "Likely mistake" not in verdict.reason


@pytest.mark.parametrize("module", ["utils.h", "lessonkit.explorers.helper"])
def test_a_shortcut_is_seen_inside_a_module(module, tmp_path):
    helper = {"__name__": module, "__file__": str(tmp_path / "utils" / "h.py"), "np": np}
    exec("def fit(x, y): return np.polyfit(x, y, 1)[::-1]", helper)
    namespace = notebook("def fit_line(x, y): return fit(x, y)")
    namespace["fit_line"].__globals__["fit"] = helper["fit"]
    assert judge(namespace, part_of("04", "fit_line"))[0].mistake == "a barred shortcut"


def test_a_failure_shows_a_small_input_that_gives_what_it_says():
    source = FIT_LINEAR.format(rows="len(X)", wrap="(lambda w: w * (1 + (len(X) > 5)))")
    verdict = mark_function("10", "fit_linear", source)
    call, got, wanted = re.findall(r"`([^`]+)`", verdict.reason)[1:4]
    assert len(call) <= 400
    assert verdict.marked == got
    assert eval(call, notebook(source)) == pytest.approx(eval(got))
    right = notebook(FIT_LINEAR.format(rows="len(X)", wrap=""))
    assert eval(call, right) == pytest.approx(eval(wanted))


def test_an_error_is_shown_with_its_message_and_line():
    verdict = mark_function("04", "fit_line", "def fit_line(x, y):\n    n = 1\n    return n, slop")
    assert "NameError: name 'slop' is not defined`, at your line `return n, slop`" in verdict.reason
    assert not verdict.mistake


@pytest.mark.parametrize(
    "body",
    [
        "return x",
        "raise ValueError(x)",
        "raise type(str(x), (Exception,), {})",
        "return type(str(x), (), {})()",
    ],
)
@pytest.mark.parametrize("fresh", [True, False])
def test_nothing_of_a_hidden_case_is_shown(body, fresh):
    def cases(rng):
        return [
            Case("a number", int(rng.integers(10**6, 10**7)) if fresh else 7654321 + n)
            for n in (0, 1)
        ]

    part = scheme.function("f", lambda x: -x, cases=cases, example=[0])
    (verdict,) = judge(notebook(f"def f(x):\n    if not x: return 0\n    {body}"), part)
    assert verdict.score == 0
    assert not any(str(call[0]) in repr(verdict) for call in part.calls)


def self_check(part, function):
    published = part.self_check(None, practice=False)["examples"]
    readings = Probe({"f": function}).call("f", [each["arguments"] for each in published])
    return examples_problem(part.name, published, readings, part.places, part.any_order)


@pytest.mark.parametrize(
    ("number", "name", "source"),
    [
        ("13", "euclidean", "euclidean = lambda X, q: np.sqrt(((X - q) ** 2).sum(axis=0))"),
        ("10", "fit_linear", FIT_LINEAR.format(rows=4, wrap="")),
        ("07", "cv_curve", CV_CURVE.format(degrees="range(len(degrees))")),
        ("05", "loocv", LOOCV.format(start="np.zeros(len(x)); degree = 1", result=RESULT)),
    ],
    ids=["wrong axis", "fixed length", "positions for values", "fixed parameter"],
)
def test_the_examples_catch_the_usual_bugs(number, name, source):
    assert "should give" in self_check(part_of(number, name), notebook(source)[name])


@every_unit
def test_the_examples_pass_the_reference_catch_each_mistake_and_are_not_hidden_cases(unit):
    parts = (part for question in master_of(unit).questions for part in question.parts)
    for part in (part for part in parts if isinstance(part, Function)):
        assert self_check(part, part.reference) is None
        for each in part.self_check(None, practice=False)["examples"]:
            assert each["arguments"] not in part.calls
        with np.errstate(all="ignore"):
            said = {each.name: self_check(part, each.calculate) for each in part.mistakes}
        assert [name for name, words in said.items() if not words] == [], part.name
        for name, words in said.items():
            assert "Likely mistake" not in words or f"Likely mistake: {name}." in words


MEAN = "def mean(x): return {}"
SPREAD = "def spread(x): return mean((x - mean(x)) ** {})"


def reuse(*cells):
    def cases(rng):
        return [Case("some values", rng.normal(size=n)) for n in (3, 4, 5)]

    x = np.array([1.5, 4, 9])
    return judge(
        notebook(*cells),
        scheme.function("mean", np.mean, cases=cases, example=[x], bars=["average"]),
        scheme.function("spread", np.var, cases=cases, example=[x], bars=["average"]),
        scheme.answer("a", lambda: np.var(x), places=2),
        scheme.answer("b", lambda a: a + 1, of="a", places=2),
    )


@pytest.mark.parametrize("fault", ["x.sum() / (len(x) - 1)", "x.sum() * np.nan"])
def test_a_fault_in_a_reused_function_is_charged_once(fault):
    later = "x = np.array([1.5, 4, 9])\nv = spread(x)", "a = v", "b = a + 1"
    verdicts = reuse(MEAN.format(fault), SPREAD.format(2), *later)
    assert [each.outcome for each in verdicts] == ["wrong", "follows", "follows", "follows"]
    assert "from your `mean`" in verdicts[1].reason


def test_a_shortcut_in_a_reused_function_is_charged_once():
    verdicts = reuse(MEAN.format("np.average(x)"), SPREAD.format(2))
    assert [each.outcome for each in verdicts[:2]] == ["wrong", "follows"]


def test_a_second_fault_is_still_charged():
    verdicts = reuse(MEAN.format("x.sum()"), SPREAD.format(3), "a = mean(np.ones(3))")
    assert [each.score for each in verdicts] == [0, 0, 0, 0]


def test_the_grader_charges_a_reused_fault_once(grader_for):
    unit = unit_numbered("13")
    master, sources = master_of(unit), answered(unit)
    sources["three_distances_answer"] = sources["three_distances_answer"].replace("np.abs", "")
    verdicts = verdicts_of(unit, grader_for(unit).try_out(master, sources)).values()
    assert {each.name: each.outcome for each in verdicts if each.outcome != "right"} == {
        "manhattan": "wrong",
        "knn_predict": "follows",
    }


@pytest.mark.sweep
def test_a_kernel_charges_a_reused_fault_once_too():
    master = master_of(unit_numbered("13"))
    last = next(cell for cell in master.marked if "knn_predict" in cell.question.names)
    cells = master.cells[: master.cells.index(last) + 1]
    sources = [
        cell.source.replace("np.abs(X - query)", "(X - query)")
        for cell in cells
        if cell.cell_type == "code" and cell.role is not Role.UNMARKED
    ]
    run = NotebookClient(new_notebook(cells=list(map(new_code_cell, sources))))
    outputs = run.execute(cwd=ROOT).cells[-1].outputs
    assert "worked correctly from your `manhattan`" in outputs[0].data["text/plain"]
    assert float(outputs[-1].data["text/plain"]) == last.points
