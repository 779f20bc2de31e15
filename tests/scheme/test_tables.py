"""pandas Series and DataFrames keep their labels."""

import json
import subprocess
import sys

import msgspec
import numpy as np
import pandas as pd
import pytest

from grader import scheme
from grader.course.limits import Limits
from grader.run.session import Session
from grader.scheme.question import Question
from grader.scheme.sheet import Sheet
from lessonkit import data
from lessonkit.plain import LABELLED, pack, unpack
from solutions_lib.cases import Case
from tests.scheme.support import judge

MEANS = pd.Series([3.5, 1.25, 2.0], index=["b", "a", "c"])
TABLE = pd.DataFrame({"x": [1, 2], "y": [0.5, np.nan]}, index=["p", "q"])


@pytest.mark.parametrize(
    ("right", "value", "score"),
    [
        (MEANS, MEANS.sort_index(), 1),
        (MEANS, MEANS.sort_values().to_frame(), 1),
        (MEANS, MEANS.sort_index().to_dict(), 1),
        (MEANS, MEANS.to_numpy(), 1),
        (MEANS, MEANS.set_axis(["c", "b", "a"]), 0),
        (MEANS, MEANS.set_axis(["x", "y", "z"]), 0),
        (MEANS, {LABELLED: [1], "index": 3}, 0),
        (MEANS.to_numpy(), MEANS.set_axis(["x", "y", "z"]), 1),
        (MEANS.to_numpy(), MEANS.sort_index(), 0),
        (MEANS.to_dict(), MEANS.sort_index(), 1),
        (pd.Series([7, 9]), pd.Series([7, 9], index=[1, 0]), 0),
        (TABLE, TABLE.iloc[::-1, ::-1], 1),
        (TABLE, TABLE.rename(columns={"x": "z"}), 0),
        (TABLE, TABLE.T, 0),
        (2.0, MEANS[["c"]], 1),
    ],
)
def test_values_are_compared_by_label_where_the_reference_has_labels(right, value, score):
    assert judge({"a": value}, scheme.answer("a", lambda: right))[0].score == score


def test_a_wrong_value_is_located_by_label_and_follows_through_with_its_labels():
    theirs = MEANS.replace(1.25, 8.0).sort_index()
    parts = scheme.answer("a", lambda: MEANS), scheme.answer("top", lambda a: a.idxmax(), of="a")
    first, second = judge({"a": theirs, "top": "a"}, *parts)
    assert "only at `'a'`" in first.reason
    assert (first.score, second.outcome) == (0.5, "follows")


MIXED = pd.DataFrame(
    {
        "count": [1, 2, 3],
        "size": [0.5, np.nan, 2.0],
        "name": ["a", None, "c"],
        "flag": [True, False, True],
        "kind": pd.Categorical(["s", "l", "s"], categories=["s", "m", "l"], ordered=True),
        "maybe": pd.array([1, None, 3], dtype="Int64"),
        "day": pd.to_datetime(["2020-01-01", None, "2020-03-01"]),
    },
    index=pd.Index([5, 3, 9], name="row"),
)


@pytest.mark.parametrize(
    "table",
    [
        MIXED,
        MIXED.iloc[:0],
        MIXED.set_index(["kind", "count"])[["size"]].reset_index("kind"),
        MIXED["kind"],
        MIXED.groupby(["flag", "count"])["size"].sum().rename_axis(["a", "b"]).droplevel(0),
        MIXED.groupby(["name", "count"])["size"].sum(),
        MIXED.groupby("flag")["count"].sum(),
    ],
)
@pytest.mark.parametrize("wire", [json, msgspec.msgpack], ids=["json", "msgpack"])
def test_an_argument_arrives_as_it_was_sent(table, wire):
    sent = (
        json.loads(json.dumps(pack(table)))
        if wire is json
        else wire.decode(wire.encode(pack(table)))
    )
    same = pd.testing.assert_frame_equal if table.ndim == 2 else pd.testing.assert_series_equal
    same(unpack(sent), table)


def test_tables_cross_to_a_students_process_and_back(fork_server):
    def cases(rng):
        rows = {"kind": list("abab"), "size": rng.integers(9, 99, 4)}
        return [Case("a table", pd.DataFrame(rows).head(n)) for n in (2, 3, 4)]

    def means(table):
        return table.groupby("kind")["size"].mean()

    example = [pd.DataFrame({"kind": ["a", "b"], "size": [1, 2]})]
    parts = [scheme.function(name, means, cases=cases, example=example) for name in "fg"]
    with Session(fork_server, Limits(), {}) as session:
        session.run("f = lambda t: t.groupby('kind')['size'].mean()[::-1]")
        session.run("g = lambda t: f(t).set_axis(['a', 'b'])")
        right, wrong = Question(tuple(parts), None, {}).judge(Sheet(session))
    assert (right.score, wrong.score) == (1, 0)
    assert "should give `{'a': 1, 'b': 2}`" in wrong.reason


def test_lessonkit_does_not_import_pandas():
    script = "import sys, lessonkit.data, lessonkit.examples; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_a_numeric_column_with_blanks_stays_numeric(tmp_path, monkeypatch):
    (tmp_path / "gaps.csv").write_text("size,name\n1.5,a\n,\nNA,c\n")
    monkeypatch.setattr(data, "__path__", [str(tmp_path)])
    table = data.load("gaps")
    np.testing.assert_array_equal(table.size, [1.5, np.nan, np.nan])
    assert table.name.tolist() == ["a", "", "c"]
