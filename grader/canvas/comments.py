"""Feedback pages as comments. Each has a reference, by which a later run finds it in Canvas."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from msgspec import structs

from grader.canvas.gradebook import CANVAS
from grader.canvas.unit import CanvasUnit
from grader.course.files import digest
from grader.course.layout import STAGING_PREFIX, SUBMITTED
from grader.course.receipt import receipt_in
from grader.feedback.disclosure import Policy
from grader.feedback.exchange import page_state
from grader.feedback.pages import Written, is_up_to_date, marks_shown, write_pages
from grader.gradebook.canvas import record_comment, sent_comments
from grader.gradebook.exports import record_returned
from grader.gradebook.standing import Standing, Status, standings
from grader.wording import counted, some_of

TEXT = "Your feedback is attached. Download it and open it in a browser. (Reference: {})"
REFERENCE = re.compile(r"\(Reference: ([0-9a-f]{16})\)")


@dataclass(frozen=True)
class Comment:
    student: str
    attempt: int
    reference: str


class Comments:
    """Those whose work came from Canvas and who are due a new page. Making it writes nothing."""

    def __init__(self, unit: CanvasUnit, only: str | None, solutions: bool, closed: bool) -> None:
        course, database = unit.course, unit.database
        self._unit = unit
        self._policy = Policy(course, database, unit.name, only, solutions, closed)
        self._theirs = theirs = {
            student: each
            for student, each in standings(course, database, unit.name, only).items()
            if student in unit.submissions and each.receipt and each.receipt.route == CANVAS.name
        }
        self._ungraded = [s for s, each in theirs.items() if each.status is Status.UNGRADED]
        sent = sent_comments(database, unit.name)
        comments = map(self._comment, filter(is_up_to_date, theirs.values()))
        self.changes = [each for each in comments if sent.get(each.student) != each.reference]

    def _comment(self, standing: Standing) -> Comment:
        unit, there = self._unit, self._unit.submissions[standing.student]
        own = receipt_in(unit.course.folder(SUBMITTED, standing.student, unit.name))
        attempt = own.attempt if own and own.lms_id == str(there.user_id) else 0
        disclosure, _ = self._policy.decide(standing)
        assert standing.result
        # A comment cannot be replaced, so an edit to the course that moves no mark sends none.
        result = structs.replace(standing.result, course="")
        state = page_state(replace(standing, result=result), disclosure)
        reference = digest(unit.assignment.id, attempt, state, result.automatic)
        return Comment(standing.student, attempt, reference)

    @cached_property
    def _written(self) -> dict[str, Written]:
        unit, due = self._unit, (self._theirs[each.student] for each in self.changes)
        written = write_pages(unit.course, unit.database, unit.name, due, self._policy)
        return {each.standing.student: each for each in written}

    def describe(self) -> Iterator[str]:
        count, title = counted(len(self.changes), "comment"), self._unit.assignment.name
        yield f"{self._unit.name}: {count} with feedback to post to “{title}”."
        if self.changes:
            yield f"  For {some_of([each.student for each in self.changes])}."
        if self._ungraded:
            yield f"  Left out, as not graded yet: {some_of(self._ungraded)}."
        if why := self._policy.why_no_solutions():
            yield f"  {why}"

    def send(self, change: Comment) -> None:
        unit, student, written = self._unit, change.student, self._written[change.student]
        where = unit.assignment.id, unit.submissions[student].user_id
        comments = sorted(unit.client.submission(*where).submission_comments, key=lambda c: c.id)
        references = [found for each in comments for found in REFERENCE.findall(each.comment or "")]
        if references[-1:] != [change.reference]:
            # Until Canvas answers, only Canvas knows which comment is the last.
            record_comment(unit.database, unit.name, student, "")
            files = [self._upload(where, page) for page in written.paths]
            comment = {"text_comment": TEXT.format(change.reference), "file_ids": files}
            comment |= {"attempt": str(change.attempt)} if change.attempt else {}
            unit.client.update(*where, comment=comment)
        record_comment(unit.database, unit.name, student, change.reference)
        record_returned(unit.database, unit.name, marks_shown([written]))

    def _upload(self, where: tuple[int, int], page: Path) -> int:
        with tempfile.TemporaryDirectory(prefix=STAGING_PREFIX, dir=self._unit.course.root) as tmp:
            named = shutil.copyfile(page, Path(tmp, f"{page.stem}-feedback.html"))
            return self._unit.client.upload(*where, named)
