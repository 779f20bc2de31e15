"""Random terms, through the commands and Formgrader's buttons, against a simple model.

Set TERMS to run more of them.
"""

import json
import math
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.courses import standings_in, workbook
from tests.marks.small_unit import LAB, Design, answered, buttons, hand_mark, write_master
from tests.marks.test_buttons import in_exchange
from tests.term.files import enrol, rows_in, zipped

DUE = datetime(2020, 3, 2, 12)
STUDENTS = ("ada", "bo", "cy")
students, by_button = st.sampled_from(STUDENTS), st.booleans()


@dataclass(frozen=True)
class Attempt:
    student: str
    time: datetime
    a: int
    why: str
    content: bytes = field(repr=False)


@dataclass
class HandMark:
    score: float
    rests_on: tuple
    stands: bool = True


class Model:
    """What every mark should be, from the manual's rules alone."""

    def __init__(self):
        self.design = self.released = Design()
        self.enrolled, self.collected = {"ada", "bo"}, set()
        self.graded, self.hand_marks, self.extra_days = {}, {}, {}
        self.excused, self.ruling = set(), "--undo"

    def counting(self, student):
        theirs = [each for each in self.collected if each.student == student]
        return max(theirs, key=lambda each: each.time, default=None)

    @property
    def is_released(self):
        return all(
            getattr(self.design, name) == getattr(self.released, name)
            for name in ("automatic_points", "written_points")
        )

    def is_current(self, student):
        return self.is_released and self.graded.get(student) == (
            self.counting(student),
            self.design,
        )

    def basis(self, student, question):
        attempt, design = self.graded[student]
        if question == "why":
            return attempt.why, design.written_points, design.prompt
        return attempt.a, design.automatic_points, attempt.a == design.key

    def grade(self, student):
        self.graded[student] = self.counting(student), self.design
        for (owner, question), mark in self.hand_marks.items():
            if owner == student and mark.rests_on != self.basis(student, question):
                mark.rests_on, mark.stands = self.basis(student, question), False

    def final(self, student):
        if not self.is_current(student) or student in self.excused:
            return None
        attempt, design = self.graded[student]
        scores = {
            "a": design.automatic_points * (attempt.a == design.key),
            "why": None if attempt.why else 0,
        }
        for (owner, question), mark in self.hand_marks.items():
            if owner == student:
                scores[question] = mark.score if mark.stands else None
        written_points = 0 if self.ruling == "" else design.written_points
        if self.ruling != "--undo":
            scores["why"] = written_points
        if None in scores.values():
            return None
        late = attempt.time - DUE - timedelta(days=self.extra_days.get(student, 0), minutes=15)
        share = 0.1 * max(0, math.ceil(late / timedelta(days=1)))
        full_marks = design.automatic_points + written_points
        return round(max(0, sum(scores.values()) - share * full_marks), 4)


class Term(RuleBasedStateMachine):
    def __init__(self, template, finals):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.root = shutil.copytree(template, self.home / "course")
        self.model, self.finals = Model(), finals
        self.uploaded, self.sent, self.times = [], [], set()

    def teardown(self):
        shutil.rmtree(self.home)

    def run(self, button, method, command, *arguments, succeeds=True):
        if button:
            outcome = getattr(buttons(self.root), method)(LAB, *arguments)
            assert outcome["success"] == succeeds, outcome
        else:
            workbook(
                self.root, command, LAB, *(f"--student={s}" for s in arguments), fails=not succeeds
            )

    attempts = st.tuples(
        students,
        st.integers(-30, 80),
        st.integers(1, 2),
        st.sampled_from(["", "", "Yes.", "No."]),
        st.booleans(),
    )

    @initialize(first=st.lists(attempts, min_size=2, max_size=4))
    def begin(self, first):
        for each in first:
            self.hand_in(each)
        self.collect_download(self.uploaded)
        self.collect_exchange(False)
        if self.model.collected:
            self.grade_all()

    @rule(attempt=attempts)
    def hand_in(self, attempt):
        student, hours, a, why, through_exchange = attempt
        time = DUE + timedelta(hours=hours, seconds=len(self.times) + 1)
        self.times.add(time)
        notebook = answered(self.root, f"a = {a}", why)
        notebook["metadata"]["saved"] = str(time)
        attempt = Attempt(student, time, a, why, json.dumps(notebook).encode())
        if through_exchange:
            in_exchange(self.root, student, str(time), notebook)
        (self.sent if through_exchange else self.uploaded).append(attempt)

    @rule(listed=st.sets(students, min_size=1), in_capitals=st.booleans())
    def roster(self, listed, in_capitals):
        ids = [s.upper() if in_capitals and s in self.model.enrolled else s for s in sorted(listed)]
        enrol(self.root, "\n".join(["id", *ids]))
        self.model.enrolled |= listed

    @precondition(lambda self: self.uploaded)
    @rule(data=st.data())
    def collect_some(self, data):
        self.collect_download(
            data.draw(st.lists(st.sampled_from(self.uploaded), min_size=1, unique=True))
        )

    @precondition(lambda self: self.uncollected())
    @rule()
    def collect_and_undo(self):
        before = set(self.model.collected)
        self.collect_download(self.uncollected())
        self.each_exported_mark_is_the_models_or_is_withheld_with_a_reason()
        workbook(self.root, "collect", LAB, "--undo")
        self.model.collected = before

    def uncollected(self):
        known = (each for each in self.uploaded if each.student in self.model.enrolled)
        return [each for each in known if each not in self.model.collected]

    def collect_download(self, attempts):
        if not attempts:
            return
        files = {
            f"HW_{a.student}_attempt_{a.time:%Y-%m-%d-%H-%M-%S}_a.ipynb": a.content
            for a in attempts
        }
        (self.home / "download.zip").write_bytes(zipped(files))
        known = {each for each in attempts if each.student in self.model.enrolled}
        workbook(self.root, "collect", LAB, self.home / "download.zip", fails=not known)
        self.model.collected |= known

    @rule(button=by_button)
    def collect_exchange(self, button):
        known = {each for each in self.sent if each.student in self.model.enrolled}
        self.run(button, "collect", "collect", succeeds=bool(known or not self.sent))
        self.model.collected |= known

    @rule(
        change=st.sampled_from(
            [{"key": 1}, {"key": 2}, {"prompt": "Say why."}, {"prompt": "Say how."}]
            + [{name: n} for name in ("automatic_points", "written_points") for n in (1, 2, 4)]
        )
    )
    def edit_master(self, change):
        self.model.design = replace(self.model.design, **change)
        write_master(self.root, self.model.design)

    @rule(button=by_button)
    def release(self, button):
        self.run(button, "generate_assignment", "release")
        self.model.released = self.model.design

    @precondition(lambda self: self.model.collected)
    @rule()
    def grade_all(self):
        self.run(False, "", "grade", succeeds=self.model.is_released)
        for student in filter(self.model.counting, STUDENTS) if self.model.is_released else ():
            self.model.grade(student)

    @rule(student=students, button=by_button)
    def grade_one(self, student, button):
        succeeds = self.model.is_released and bool(self.model.counting(student))
        self.run(button, "autograde", "grade", student, succeeds=succeeds)
        if succeeds:
            self.model.grade(student)

    @precondition(lambda self: self.model.graded)
    @rule(
        data=st.data(),
        question=st.sampled_from(["why", "why", "a"]),
        score=st.sampled_from([0, 0.5, 1]),
    )
    def mark_by_hand(self, data, question, score):
        student = data.draw(st.sampled_from(sorted(self.model.graded)))
        hand_mark(self.root, score, question, student)
        self.model.hand_marks[student, question] = HandMark(
            score, self.model.basis(student, question)
        )

    @rule(data=st.data(), days=st.integers(0, 3))
    def extend(self, data, days):
        student = data.draw(st.sampled_from(sorted(self.model.enrolled)))
        workbook(self.root, "extend", LAB, student, *(["--days", days] if days else ["--clear"]))
        self.model.extra_days[student] = days

    @rule(data=st.data(), undo=st.booleans())
    def excuse(self, data, undo):
        student = data.draw(st.sampled_from(sorted(self.model.enrolled)))
        workbook(self.root, "excuse", LAB, student, *["--undo"] * undo)
        (self.model.excused.discard if undo else self.model.excused.add)(student)

    @rule(option=st.sampled_from(["", "--full-marks", "--undo"]))
    def cancel(self, option):
        workbook(self.root, "cancel", LAB, "why", *option.split())
        self.model.ruling = option

    @invariant()
    def each_exported_mark_is_the_models_or_is_withheld_with_a_reason(self):
        workbook(self.root, "export")
        exported = {row[0]: row[4] for row in rows_in(self.root / "exports/grades.csv")[1:]}
        expected = {student: self.model.final(student) for student in self.model.enrolled}
        assert {s: float(text) if text else None for s, text in exported.items()} == expected
        self.finals += [mark for mark in expected.values() if mark is not None]
        for student, standing in standings_in(self.root, LAB).items():
            has_work = self.model.counting(student) and student not in self.model.excused
            assert standing.reasons or exported[student] or not has_work

    @invariant()
    def no_attempt_or_hand_mark_is_lost(self):
        kept = {
            p.read_bytes()
            for s in ("submitted", "attempts")
            for p in self.root.glob(f"{s}/**/*.ipynb")
        }
        assert {each.content for each in self.model.collected} <= kept
        query = """
            SELECT student_id, base_cell.name, manual_score FROM grade
            JOIN base_cell ON base_cell.id = cell_id
            JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
            JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
            WHERE manual_score IS NOT NULL
        """
        with closing(sqlite3.connect(self.root / "gradebook.db")) as database:
            stored = {(student, cell): score for student, cell, score in database.execute(query)}
        assert stored == {key: mark.score for key, mark in self.model.hand_marks.items()}


@pytest.mark.parametrize(
    "terms", [3, pytest.param(int(os.environ.get("TERMS", 30)), marks=pytest.mark.sweep)]
)
def test_no_final_mark_is_ever_wrong(terms, root, quick):
    enrol(root, "id\nada\nbo\n")
    workbook(root, "due", LAB, f"{DUE:%Y-%m-%d %H:%M}")
    assert buttons(root).release_assignment(LAB)["success"]
    finals = []
    run_state_machine_as_test(
        seed(terms)(lambda: Term(root, finals)),
        settings=settings(
            max_examples=terms,
            stateful_step_count=20,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    assert finals, "some marks were final"
