"""Whose an attempt in the exchange is. The accounts are imitated, so the tests need no root."""

from itertools import count
from pathlib import Path

import pytest

from tests.courses import UNIT, configure, workbook
from tests.term.files import NOTEBOOK, enrol, kept, receipt, submitted, work

OWN, FORGED = work("sone"), work("sone", two_lines_written="Not theirs.")


@pytest.fixture
def submit(course, monkeypatch):
    """Hand work in, a second after the last, from an account. A number stands for no name."""
    owners, seconds = {}, count(10)
    monkeypatch.setattr("grader.collect.exchange._owner", lambda path: owners.get(path, "teacher"))

    def submit(student, account, content=OWN, time="2199-03-01 10:00:{}.000000 UTC"):
        name = f"{student}+{UNIT}+{time.format(next(seconds))}+random"
        folder = Path(course, "exchange/supervised-learning/inbound", name)
        folder.mkdir(parents=True)
        (folder / NOTEBOOK).write_bytes(content)
        owners[folder] = account

    enrol(course)
    return submit


@pytest.mark.parametrize("account", ["edeux", "jupyter-edeux", "stranger", "1234"])
def test_another_accounts_attempt_displaces_nothing(course, submit, account):
    submit("sone", "sone")
    submit("sone", account, FORGED)
    for _ in range(2):
        assert f"handed in from the account {account}" in workbook(course, "collect", "04")
    assert submitted(course, "sone")[NOTEBOOK] == OWN
    assert (kept(course, "unmatched"), receipt(course, "sone").flags) == ([FORGED], [])

    (aside,) = (course / "unmatched" / UNIT).iterdir()
    workbook(course, "collect", "04", aside, "--student", "sone")
    workbook(course, "collect", "04")
    assert (submitted(course, "sone")[NOTEBOOK], kept(course, "unmatched")) == (FORGED, [])


def test_a_classmate_cannot_hand_in_for_one_who_has_not(course, submit):
    submit("edeux", "edeux")
    submit("sone", "edeux", FORGED)
    workbook(course, "collect", "04")
    assert (submitted(course, "sone"), kept(course, "unmatched")) == ({}, [FORGED])


@pytest.mark.parametrize(
    "accounts",
    [("teacher", "edeux"), ("jupyter-sone", "EDeux"), ("jovyan", "jovyan"), ("1234", "1235")],
)
def test_instructors_and_shared_or_nameless_accounts_still_work(course, submit, accounts):
    for outcome in ("2 new", "2 updated"):
        for student, account in zip(("sone", "edeux"), accounts):
            submit(student, account)
        assert outcome in workbook(course, "collect", "04")


def test_work_that_changed_after_its_time_waits_for_a_person(course, submit):
    submit("sone", "sone", time="2001-03-01 10:00:{}.000000 UTC")
    assert "its files changed in the exchange" in workbook(course, "collect", "04")
    assert receipt(course, "sone").flags


def test_the_exchanges_own_zone_is_read(course, submit):
    configure(course, "c.Exchange.timezone = 'Asia/Kolkata'")
    submit("sone", "teacher", time="2027-03-01 17:00:{}.000000 IST")
    workbook(course, "collect", "04")
    assert submitted(course, "sone")["timestamp.txt"].startswith(b"2027-03-01 11:30:10")
