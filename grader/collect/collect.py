"""Collecting one unit, and saying what happened."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from datetime import datetime
from functools import cached_property
from pathlib import Path

from sqlalchemy import Connection

from grader.collect.archives import Refused
from grader.collect.attempt import FOLDER, Attempt, Unpacker
from grader.collect.matching import Owner, owners
from grader.collect.sources import from_one_student
from grader.collect.store import StoreAction, SubmissionStore
from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook.database import schedule_of
from grader.gradebook.people import People, is_safe_id, save_aliases
from grader.gradebook.tables import ALIASES
from grader.gradebook.writer import ENROL
from grader.lms.rosters import SYSTEMS
from grader.wording import counted


class Collection:
    def __init__(self, course: Course, database: Connection, unit: str) -> None:
        self._course, self._database, self._unit = course, database, unit
        self.people = People(course, database)
        self._store = SubmissionStore(course, unit)
        self._unpacker = Unpacker([path.name for path in course.master_files(unit)])
        self._outcomes: dict[str, list[StoreAction]] = defaultdict(list)
        self._routes: set[str] = set()
        self._remarks: list[str] = []
        self._untimed: set[str] = set()
        self._unmatched = self._refused = 0

    def assign(self, attempts: list[Attempt]) -> list[tuple[Attempt, Owner]]:
        """Latest first, so that an earlier attempt never passes through submitted/."""
        attempts = sorted(
            attempts, key=lambda a: (a.receipt.time or datetime.min, a.receipt.order), reverse=True
        )
        return list(zip(attempts, owners([each.receipt for each in attempts], self.people)))

    def take(self, assigned: Iterable[tuple[Attempt, Owner]], insist: bool = False) -> None:
        for attempt, owner in assigned:
            receipt = attempt.receipt
            self._routes.add(receipt.route)
            try:
                files = self._unpacker.files(attempt)
            except (Refused, OSError) as problem:
                self._refused += 1
                self._remarks.append(f"Not collected: {receipt.label} {problem}.")
                continue
            if student := owner.student or self._filed_by_hand.get(receipt.identity, ""):
                self._file(student, attempt, files, insist)
            else:
                self._unmatched += 1
                place = self._store.set_aside(attempt, files).relative_to(self._course.root)
                self._remarks.append(f"Unmatched: “{place}”: {owner.why_nobody}.")
            self._remarks += [f"{student or receipt.label}: {note}." for note in attempt.notes]
        # So that a student who has only handed in can be given an extension.
        if newcomers := self._outcomes.keys() - self.people.enrolled.keys():
            self._database.execute(ENROL, [{"id": student} for student in newcomers])
        self._database.commit()

    def take_for(self, any_id: str, source: Path) -> None:
        """File work as one student's, and remember their account for the next download."""
        if not self.people.has_roster and is_safe_id(any_id):
            self.people.admit(any_id)
        student, attempt = self.people.one(any_id), from_one_student(source)
        receipt = attempt.receipt
        try:
            names = list(self._unpacker.files(Attempt(copy(receipt), attempt.entries)))
        except Refused as problem:
            raise WorkbookError(f"{source.name} {problem}. Name other work.") from problem
        for lms in SYSTEMS.values():
            if len({match["attempt"] for match in map(lms.download.search, names) if match}) > 1:
                raise WorkbookError(f"{source.name} is a whole download. Leave out --student.")
        account = {"kind": receipt.route, "value": receipt.lms_id}
        self._database.execute(ALIASES.delete().filter_by(**account))
        save_aliases(self._database, [(receipt.route, receipt.lms_id, student)])
        self.take([(attempt, Owner(student))], insist=True)

    def _file(self, student: str, attempt: Attempt, files: dict[str, bytes], insist: bool) -> None:
        receipt = attempt.receipt
        if self._outcomes[student] and not (receipt.time or receipt.order):
            attempt.notes.append("there are two attempts and no time; see attempts/ for the other")
        self._outcomes[student].append(self._store.file(student, attempt, files, insist))
        self._store.clear_aside(receipt)
        if receipt.route == FOLDER and not receipt.time:
            self._untimed.add(student)

    @cached_property
    def _filed_by_hand(self) -> dict[tuple[str, str, int], str]:
        students = self._course.submitters(self._unit)
        current = {student: self._store.current(student) for student in students}
        return {receipt.identity: student for student, receipt in current.items() if receipt}

    def summary(self) -> Iterator[str]:
        """It ends with an error if any work was refused, or none was anybody's."""
        tally = Counter(min(each, key=list(StoreAction).index) for each in self._outcomes.values())
        counts = [f"{tally[each]} {each}" for each in StoreAction if tally[each]] or ["no work"]
        route = " and ".join(sorted(self._routes)) or "exchange"
        yield f"{self._unit} ({route}): {', '.join(counts)}."
        if earlier := sum(each.count(StoreAction.EARLIER) for each in self._outcomes.values()):
            yield f"  Kept in attempts/: {counted(earlier, 'earlier attempt')}."
        if self._untimed and schedule_of(self._database, self._unit).due:
            yield f"  No time is known for {counted(len(self._untimed), 'student')}, so no penalty."
        yield from (f"  {remark}" for remark in self._remarks)
        if self._unmatched and not self._outcomes:
            raise WorkbookError(
                "None of this work fits an enrolled student. Run `workbook roster` on your "
                "LMS's gradebook (in Moodle, this assignment's worksheet), then collect again."
            )
        if self._unmatched:
            yield f"  To file one: workbook collect {self._unit} unmatched/… --student ID"
        if self._refused:
            raise WorkbookError(
                f"Not collected: {counted(self._refused, 'attempt')}, listed above. Take the "
                "notebook out by hand, and collect it with --student."
            )
