"""Downloading the attempts that the course does not hold yet."""

from collections.abc import Iterator
from pathlib import Path

from grader.canvas.gradebook import CANVAS
from grader.canvas.records import Submission, Version
from grader.canvas.transport import Refusal
from grader.canvas.unit import CanvasUnit
from grader.collect.archives import ATTEMPT_LIMIT, ArchiveFile, Refused
from grader.collect.attempt import Attempt
from grader.collect.recognise import is_notebook_name
from grader.course.deadlines import Deadlines
from grader.course.files import safe_path
from grader.course.receipt import Receipt
from grader.errors import WorkbookError
from grader.progress import with_progress


class Download:
    """What arrived before a failure is kept, so that the next run has less to fetch."""

    def __init__(self, unit: CanvasUnit, folder: Path) -> None:
        self._unit, self._folder, self._policy = unit, folder, Deadlines.of(unit.course)
        self._fetched: set[int] = set()
        self.attempts: list[Attempt] = []
        self.failures: list[str] = []
        new = [(s, each) for s in sorted(unit.submissions) for each in unit.new_attempts(s)]
        for student, version in with_progress(new, len(new), unit.name):
            try:
                receipt = self._receipt(unit.submissions[student], version)
                self.attempts.append(Attempt(receipt, list(self._files(version))))
            except WorkbookError as error:
                self.failures.append(f"Not downloaded: {student}'s work. {error}")
                if not isinstance(error, Refusal):
                    break

    def _receipt(self, submission: Submission, version: Version) -> Receipt:
        assert version.submitted_at
        receipt = Receipt(
            CANVAS.name,
            self._unit.label(submission, version),
            lms_id=str(submission.user_id),
            time=self._policy.utc(version.submitted_at),
            attempt=version.attempt or 0,
            title=self._unit.assignment.name,
        )
        if version.attachments:
            # As in Canvas's zip, so that feedback can still go back through Re-Upload Submissions.
            chief = max(version.attachments, key=lambda file: is_notebook_name(file.display_name))
            receipt.order, receipt.upload_name = chief.id, _own_name(chief.display_name)
            receipt.return_prefix = f"student_{submission.user_id}_{chief.id}_"
        return receipt

    def _files(self, version: Version) -> Iterator[ArchiveFile]:
        try:
            ATTEMPT_LIMIT.check([file.size or 0 for file in version.attachments])
        except Refused:
            # Collecting refuses it by the same limit, and reads nothing.
            wanted = set()
        else:
            wanted = {file.id for file in version.attachments}
        for file in version.attachments:
            path = self._folder / str(file.id)
            if file.id in wanted and file.id not in self._fetched:
                self._unit.client.download(file, path)
                self._fetched.add(file.id)
            yield ArchiveFile(_own_name(file.display_name), file.size or 0, path.read_bytes)


def _own_name(name: str) -> str:
    return safe_path(name).replace("/", "_").lstrip(".") or "file"
