"""Values that come back with their cell, and results that are stored together."""

import pytest

from grader.course.limits import Limits
from grader.errors import WorkbookError
from grader.grading.pool import in_parallel
from grader.run.session import Session

VALUES = (
    "a = 1.5; b = [1, 'x', None]; c = ...; d = np.arange(2); e = [[1], [2]]; f = 10**30; g = [...]"
)


@pytest.fixture
def session(fork_server):
    with Session(fork_server, Limits(cpu_seconds=0.3), {}) as started:
        started.run("import numpy as np")
        yield started


def test_naming_the_values_in_advance_changes_no_reading(session):
    session.run(VALUES)
    asked_later = session.read("abcdefgh")
    session.run(VALUES, names="abcdefgh")
    assert session.read("abcdefgh") == asked_later
    assert [each.state for each in asked_later[:3]] == ["value", "value", "blank"]


def test_a_later_cell_changes_what_is_read(session):
    session.run(VALUES, names="ab")
    session.read("abd")
    session.run("a += 1; b.pop(); d += 1")
    assert [each.value for each in session.read("abd")] == [2.5, [1, "x"], [1, 2]]


def test_a_value_that_is_slow_to_read_does_not_stop_its_cell(session):
    endless = "class Endless:\n def __array__(self, *_, **__):\n  while True: pass"
    assert not session.run(f"{endless}\na, b = [Endless()], 2", names="ab").stopped
    assert session.read("b")[0].value == 2


def fail_at_seven(job):
    if job == 7:
        raise WorkbookError("seven")
    return job


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_before_a_failure_are_all_given_in_order(jobs):
    given = []
    with pytest.raises(WorkbookError, match="seven"):
        for batch in in_parallel(fail_at_seven, list(range(20)), jobs):
            given += batch
    assert given == list(range(7))
