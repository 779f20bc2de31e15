"""Collecting one unit, and saying what happened."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from datetime import datetime
from functools import cached_property
from pathlib import Path

from sqlalchemy import Connection

from grader.collect.archives import Refused
from grader.collect.attempt import FOLDER, Attempt, Files, Unpacker
from grader.collect.by_hand import filing_for
from grader.collect.journal import Change, Journal
from grader.collect.matching import Owner, owners
from grader.collect.recognise import is_notebook_name, typed_ids
from grader.collect.store import StoreAction, SubmissionStore
from grader.collect.untimed import check_untimed
from grader.course.course import Course
from grader.course.deadlines import now
from grader.course.receipt import Receipt
from grader.errors import WorkbookError
from grader.gradebook.database import schedule_of
from grader.gradebook.groups import Groups
from grader.gradebook.people import People, is_safe_id, save_aliases
from grader.gradebook.writer import ENROL
from grader.lms.moodle import MOODLE
from grader.wording import counted

# How many of a download's attempts are opened to see which unit it is for.
MAX_SAMPLE = 25


class Collection:
    def __init__(
        self, course: Course, database: Connection, unit: str, source: str, on_time: bool
    ) -> None:
        """With `on_time`, the instructor vouches for work that has no time."""
        self._course, self._database, self._unit, self._source = course, database, unit, source
        self.people = People.of(course, database)
        self._groups = Groups(database, unit)
        self._journal = Journal(course, unit, source)
        self._store = SubmissionStore(course, unit, self._journal)
        self._notebook_names = [path.name for path in course.master_files(unit)]
        self._unpacker = Unpacker(self._notebook_names)
        self._outcomes: dict[str, list[StoreAction]] = defaultdict(list)
        self._routes: set[str] = set()
        self._remarks: list[str] = []
        self._on_time = on_time
        self._unmatched = self._strangers = self._refused = 0

    def refuse_if_foreign(self, attempts: list[Attempt]) -> None:
        """A download for another assignment changes nothing."""
        sample = attempts[:: max(1, len(attempts) // MAX_SAMPLE)]
        votes, has_notebook = Counter[str](), False
        for files in map(self._peek, sample):
            units = self._store.recogniser.units_in(files)
            votes.update([self._unit] if self._unit in units else units)
            has_notebook |= any(map(is_notebook_name, files))
        ours = votes.pop(self._unit, 0)
        if votes.total() > ours:
            other = votes.most_common(1)[0][0] or "another assignment"
            cause = f"holds notebooks of {other}, not of {self._unit}"
        elif not (ours or has_notebook) and self._course.submitters(self._unit):
            cause = "holds no notebook"
        else:
            return
        raise WorkbookError(
            f"{self._source} {cause}, so nothing was collected. Check the unit and the download; "
            "to file one student's work all the same, use --student."
        )

    def assign(self, attempts: list[Attempt]) -> list[tuple[Attempt, Owner]]:
        """Latest first, so that an earlier attempt never passes through submitted/."""
        attempts = sorted(
            attempts, key=lambda a: (a.receipt.time or datetime.min, a.receipt.order), reverse=True
        )
        for attempt in attempts:
            receipt = attempt.receipt
            if MOODLE.is_anonymous(receipt) and not self.people.having(MOODLE.name, receipt.lms_id):
                receipt.name, receipt.ids = "", typed_ids(self._peek(attempt))
                typed = set().union(*map(self.people.known_as, receipt.ids))
                if taken := sorted(filter(self._store.current, typed)):
                    attempt.doubtful_origin = f"it has the id of {taken[0]}, who has other work"
        believed = [each for each in attempts if not each.doubtful_origin]
        receipts = [each.receipt for each in believed]
        found = map(self._or_group, receipts, owners(receipts, self.people))
        return [
            (each, Owner(why_nobody=each.doubtful_origin) if each.doubtful_origin else next(found))
            for each in attempts
        ]

    def take(self, assigned: Iterable[tuple[Attempt, Owner]]) -> None:
        for attempt, owner in assigned:
            receipt = attempt.receipt
            self._arrives(receipt)
            try:
                files = self._unpacker.files(attempt)
            except (Refused, OSError) as problem:
                self._refused += 1
                self._remarks.append(f"Not collected: {receipt.label} {problem}.")
                # Its receipt is still stored, so that a notebook filed by hand has a time.
                files = self._unpacker.files(Attempt(receipt, []))
            if student := owner.student or self._filed_by_hand.get(receipt.identity, ""):
                self._filed(student, receipt, self._store.file(student, receipt, files))
                if owner.student and receipt.route == MOODLE.name:
                    self._link(student, receipt)
            else:
                self._unmatched += 1
                self._strangers += not attempt.doubtful_origin
                place = self._store.set_aside(receipt, files).relative_to(self._course.root)
                self._remarks.append(f"Unmatched: “{place}”: {owner.why_nobody}.")
            self._remarks += [f"{student or receipt.label}: {note}." for note in attempt.notes]
        self._finish(is_chosen=False)

    def take_for(self, any_id: str, source: Path) -> None:
        """File work as one student's, and remember their account for the next download."""
        if not self.people.has_roster and is_safe_id(any_id):
            self.people.admit(any_id)
        student = self.people.one(any_id)
        filing = filing_for(self._course, self._store, self._unpacker, self.people, student, source)
        receipt = filing.receipt
        self._arrives(receipt)
        self._filed(student, receipt, self._store.choose(student, receipt, filing.files))
        self._remarks += [f"{student}: {note}." for note in filing.notes]
        # Somebody who has an account already is this work's partner, not its account's owner.
        if receipt.route == MOODLE.name or not self.people.accounts(receipt.route, student):
            self._link(student, receipt)
        self._finish(is_chosen=True)

    def _or_group(self, receipt: Receipt, owner: Owner) -> Owner:
        """Work that fits no student may have a group's name, perhaps before the sender's."""
        names = [*receipt.ids, receipt.name, receipt.name.rpartition(" - ")[0]]
        if owner.student or len(groups := self._groups.named(names)) != 1:
            return owner
        return Owner(min(groups[0].members, key=lambda each: not self._store.current(each)))

    def _peek(self, attempt: Attempt) -> Files:
        with suppress(Refused, OSError):
            unpacker = Unpacker(self._notebook_names)
            return unpacker.files(Attempt(copy(attempt.receipt), attempt.entries))
        return {}

    def _arrives(self, receipt: Receipt) -> None:
        self._routes.add(receipt.route)
        if receipt.route == FOLDER and not receipt.time:
            receipt.collected = receipt.collected or now()

    def _filed(self, student: str, receipt: Receipt, action: StoreAction) -> None:
        self._outcomes[student].append(action)
        self._store.clear_aside(receipt)
        if self._on_time:
            self._store.vouch_for(student, receipt)

    def _link(self, student: str, receipt: Receipt) -> None:
        if receipt.lms_id and not self.people.having(receipt.route, receipt.lms_id):
            alias = (receipt.route, receipt.lms_id, student)
            self._journal.note(Change(alias=alias))
            save_aliases(self._database, [alias])

    def _finish(self, is_chosen: bool) -> None:
        for student in self._outcomes:
            if is_chosen or self._journal.has_changed(student):
                flags = self._store.review(student, is_chosen)
                self._remarks += [f"{student} needs a person: {flag}." for flag in flags]
        # So that a student who has only handed in can be given an extension.
        for student in sorted(self._outcomes.keys() - self.people.enrolled.keys()):
            self._journal.note(Change(enrolled=student))
            self._database.execute(ENROL, {"id": student})
        self._database.commit()

    @cached_property
    def _filed_by_hand(self) -> dict[tuple[str, str, int], str]:
        return {
            each.receipt.identity: student
            for student in self._course.submitters(self._unit)
            for each in [*self._store.kept(student), self._store.current(student)]
            if each and not each.receipt.partners
        }

    @property
    def students(self) -> list[str]:
        """Those whose work was filed."""
        return list(self._outcomes)

    def summary(self) -> Iterator[str]:
        tally = Counter(min(each, key=list(StoreAction).index) for each in self._outcomes.values())
        counts = [f"{tally[each]} {each}" for each in StoreAction if tally[each]] or ["no work"]
        route = " and ".join(sorted(self._routes)) or "exchange"
        yield f"{self._unit} ({route}): {', '.join(counts)}."
        if earlier := sum(each.count(StoreAction.EARLIER) for each in self._outcomes.values()):
            yield f"  Kept in attempts/: {counted(earlier, 'earlier attempt')}."
        changed = list(filter(self._journal.has_changed, self._outcomes))
        yield from check_untimed(self._course, schedule_of(self._database, self._unit), changed)
        yield from (f"  {remark}" for remark in self._remarks)
        if self._unmatched:
            yield f"  To file one: workbook collect {self._unit} unmatched/… --student ID"

    def fail_if_incomplete(self) -> None:
        if self._strangers and not self._outcomes:
            raise WorkbookError(
                "None of this work fits an enrolled student. Run `workbook roster` on your "
                "LMS's gradebook (in Moodle, this assignment's worksheet), then collect again."
            )
        if self._refused:
            raise WorkbookError(
                f"Not collected: {counted(self._refused, 'attempt')}, listed above. Take the "
                "notebook out by hand, and collect it with --student."
            )
