"""Taking back a change of marks or of a rubric. The undoing is itself a change."""

from msgspec.structs import replace

from grader.errors import WorkbookError
from grader.gradebook.hand_marks import GradeRow, HandMark
from grader.gradebook.history import Edit, HistoryEntry, MarkEdit, history_entry, record, set_undone
from grader.gradebook.rubric import score_by
from grader.operations.hand_marking import Marking
from grader.wording import counted


def undo(marking: Marking, marker: str, change: int) -> int:
    """Whatever has been changed again since is left as it is."""
    with marking.changing():
        entry = history_entry(marking.database, change)
        if not entry or not entry.can_be_undone:
            raise WorkbookError("That change has been undone already.")
        set_undone(marking.database, change)
        if entry.edit.checked:
            return record(marking.database, marking.key, marker, f"Undid change {change}", Edit())
        if not entry.edit.rubrics:
            return _undo_marks(marking, marker, entry)
        before, after = entry.edit.rubrics
        if marking.rubric() != after:
            raise WorkbookError("The rubric has been changed again. Undo the later change first.")
        return marking.replace_rubric(marker, before, f"Undid change {change} to the rubric")


def _undo_marks(marking: Marking, marker: str, entry: HistoryEntry) -> int:
    rows = {row.id: row for row in marking.rows()}
    rubric, points = marking.rubric(), marking.question.points
    restored = [
        (row, _restored(edit, score_by(rubric, edit.before, points), row, marking))
        for edit in entry.edit.marks
        if (row := rows.get(edit.grade)) and row.mark.decision == edit.after.decision
    ]
    if not restored:
        raise WorkbookError("The mark has been changed again since, so nothing was undone.")
    summary = f"Undid change {entry.id} for {counted(len(restored), 'answer')}"
    if left := len(entry.edit.marks) - len(restored):
        summary += f", and left {left} that changed since"
    return marking.apply(marker, summary, restored)


def _restored(edit: MarkEdit, score: float | None, row: GradeRow, marking: Marking) -> HandMark:
    """An earlier score was for the answer as it was then, so it waits if that has changed."""
    is_doubtful = edit.before.waits or marking.digest_of(row) != edit.digest
    return replace(edit.before, score=score, waits=score is not None and is_doubtful)
