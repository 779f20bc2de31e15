"""Seeded random damage to notebooks, and to the replies that the judge receives."""

import random
import socket
from copy import deepcopy

import pytest
from msgspec import msgpack

from grader.notebooks.outline import Role
from grader.repair.choosing import SubmittedNotebooks, choose
from grader.repair.reading import Unreadable, cells_of, read_cells
from grader.repair.rebuild import rebuild
from grader.run.channel import Channel, Stopped
from grader.run.messages import LENGTH, MAX_REPLY_BYTES, Ran, frame
from grader.scheme.sheet import Sheet
from grader.simulate.student import answers
from lessonkit.plain import plain
from lessonkit.probe import Reading
from tests.courses import UNIT
from tests.grading import damage
from tests.support import COURSE, UNITS, every_unit, master_of


def harm(notebook, chance, keep):
    """Delete, duplicate, move, retype or strip a cell. Those in `keep` are not deleted."""
    cells = notebook["cells"]
    index = chance.randrange(len(cells))
    match chance.choice(["delete", "duplicate", "move", "retype", "change type", "strip"]):
        case "delete" if cells[index]["source"] not in keep:
            del cells[index]
        case "duplicate":
            cells.insert(index, deepcopy(cells[index]))
        case "move" if cells[index]["metadata"]:
            cells.insert(chance.randrange(len(cells)), cells.pop(index))
        case "retype" if cells[index]["cell_type"] == "code":
            cells[index] = damage.new_cell(cells[index]["source"])
        case "change type" if cells[index]["metadata"]:
            cells[index]["cell_type"] = chance.choice(["markdown", "raw", "code"])
        case "strip":
            cells[index]["metadata"] = {}


@pytest.mark.parametrize(
    "seeds", [range(40), pytest.param(range(40, 400), marks=pytest.mark.sweep)]
)
def test_damage_never_changes_what_the_answers_earn(seeds, grader_for):
    master, grader = master_of(UNIT), grader_for(UNIT)
    for seed in seeds:
        chance = random.Random(seed)
        sources = answers(
            master,
            f"s{seed}",
            lambda p, c=chance: c.choice(["right", "right", "blank", *p.mistakes]),
        )
        earned = {key: mark.score for key, mark in grader.try_out(master, sources).marks.items()}
        notebook = deepcopy(master.filled_in(sources))
        for _ in range(chance.randint(1, 15)):
            harm(notebook, chance, keep=set(sources.values()))
        graded = grader.grade(master, rebuild(master, cells_of(notebook)).slots)
        tests = [cell.grade_id for cell in master.cells if cell.role is Role.SCHEME]
        assert [graded.marks[key].score for key in tests] == [earned[key] for key in tests], seed


def test_deleting_answers_never_gains_a_mark(grader_for):
    master, grader = master_of(UNIT), grader_for(UNIT)
    for seed in range(15):
        chance = random.Random(seed)
        sources = answers(master, "ada", lambda part, c=chance: c.choice(["right", "blank"]))
        earned = grader.try_out(master, sources).marks
        notebook = deepcopy(master.filled_in(sources))
        for _ in range(60):
            harm(notebook, chance, keep={sources["student_id"]})
        marks = grader.grade(master, rebuild(master, cells_of(notebook)).slots).marks
        assert all((marks[key].score or 0) <= (earned[key].score or 0) for key in earned), seed


def junk(chance, depth=3):
    scalars = [
        None,
        True,
        0,
        -1,
        2**62,
        1e308,
        -1e308,
        float("nan"),
        float("inf"),
        1.5,
        "",
        "a",
        "code",
    ]
    kind = chance.randrange(4) if depth else 0
    if kind == 2:
        return [junk(chance, depth - 1) for _ in range(chance.randrange(5))]
    if kind == 3:
        keys = [
            "cells",
            "source",
            "metadata",
            "nbgrader",
            "grade_id",
            "dots",
            "lines",
            "bars",
            "id",
        ]
        return {key: junk(chance, depth - 1) for key in chance.sample(keys, 3)}
    return chance.choice(scalars)


def test_any_json_is_read_or_called_unreadable():
    chance, read = random.Random(0), 0
    for _ in range(500):
        try:
            rebuilt = rebuild(master_of(UNIT), cells_of({"cells": junk(chance, 4)}))
        except Unreadable:
            continue
        read += 1
        assert rebuilt.resemblance == 0
    assert read > 50


@every_unit
def test_no_other_notebook_is_taken_for_this_assignment(unit, tmp_path):
    others = [
        master_of(each).filled_in(master_of(each).solutions()) for each in UNITS if each != unit
    ]
    for cells in [*map(cells_of, others), read_cells(COURSE.lesson(unit))]:
        with pytest.raises(Unreadable, match="not this assignment"):
            choose(master_of(unit), SubmittedNotebooks({tmp_path / f"{unit}.ipynb": cells}))


@pytest.mark.parametrize("kind", [Ran, list[Reading]])
def test_a_malformed_reply_stops_the_student_and_not_the_judge(kind):
    chance = random.Random(1)
    sound = frame((0, Ran([]) if kind is Ran else [Reading("value", [1.5, "a"])]))
    deep = b"\x92\x00\x91\x82\xa5state\xa5value\xa5value" + b"\x91" * 200_000 + b"\x01"
    replies = [
        LENGTH.pack(MAX_REPLY_BYTES + 1),
        frame((7, Ran([]))),
        LENGTH.pack(len(deep)) + deep[:100_000],
    ]
    replies += [LENGTH.pack(100_000) + deep[:100_000], *(sound[:cut] for cut in range(len(sound)))]
    replies += [frame((0, {"outputs": chance.random()})), frame(msgpack.Ext(1, b"pickle"))]
    replies += [LENGTH.pack(40) + chance.randbytes(40) for _ in range(300)]
    for reply in replies:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            theirs.sendall(reply)
            theirs.shutdown(socket.SHUT_WR)
            with pytest.raises(Stopped):
                Channel(ours, lambda: None).receive(kind)


@pytest.mark.parametrize(
    "forgery",
    [
        "b'\\xff' * 4",
        "bytes(100)",
        "b'\\x00\\x00\\x00\\x03\\x92\\x00\\x90'",
        "b'\\x00\\x10\\x00\\x00'+ bytes(2**20)",
    ],
)
def test_writing_to_the_judge_costs_only_that_question(forgery, grader_for):
    source = (
        "import os, stat\nfor fd in range(3, 64):\n"
        "    if os.path.exists(fd) and stat.S_ISSOCK(os.fstat(fd).st_mode):\n"
        f"        os.write(fd, {forgery})"
    )
    master = master_of(UNIT)
    marks = (
        grader_for(UNIT).try_out(master, master.solutions() | {"next_order_answer": source}).marks
    )
    assert [
        c.grade_id for c in master.marked if marks[c.grade_id].score not in (None, c.points)
    ] == ["next_order"]


class Babbler:
    """A student's process that answers every request with well-formed nonsense."""

    def __init__(self, seed):
        self.chance = random.Random(seed)

    def reading(self):
        state = self.chance.choice(["value", "value", "figure", "error", "not plain", "printed"])
        return Reading(state, plain(junk(self.chance)))

    def read(self, names):
        return [self.reading() for _ in names]

    def call(self, name, calls, watched=0):
        return [self.reading() for _ in calls]


@every_unit
def test_nonsense_values_are_marked_without_an_error(unit):
    for seed in range(20):
        sheet = Sheet(Babbler(seed))
        verdicts = [
            each for question in master_of(unit).questions for each in question.judge(sheet)
        ]
        assert all(0 <= verdict.score <= verdict.points and verdict.reason for verdict in verdicts)
