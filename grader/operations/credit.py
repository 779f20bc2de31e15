"""Reviewing automatic marks, a group of answers at a time."""

from grader.errors import WorkbookError
from grader.gradebook.hand_marks import HandMark
from grader.gradebook.history import Edit, record
from grader.gradebook.queue import result_of
from grader.operations.hand_marking import Conflict, Marking, read_comment, read_points
from grader.report.answers import QuestionAnswers
from grader.wording import counted

CHANGED = "These answers or their marks have changed since you saw them. Look again."


def credit_group(
    marking: Marking,
    marker: str,
    answers: QuestionAnswers,
    seen: str,
    points: str,
    comment: str = "",
) -> int:
    """Give one part these points for a whole group, whose version is `seen`. No mark is lowered."""
    groups = ((part, group) for part in answers.report.parts for group in part.groups)
    part, group = next((each for each in groups if answers.version(each[1]) == seen), (None, None))
    if not part or not group:
        raise Conflict(CHANGED)
    given, comment = read_points(points, "The points", 0, part.points), read_comment(comment)
    changes, left = [], 0
    with marking.changing():
        for row in (each for each in marking.rows() if each.student in group.verdicts):
            result = result_of(marking.database, marking.key.unit, row.student)
            verdicts = (
                result.marks[marking.key.notebook][marking.key.cell].verdicts if result else []
            )
            is_same = verdicts[part.index :][:1] == [group.verdicts[row.student]]
            if not is_same or row.version != answers.rows[row.student].version:
                raise Conflict(CHANGED)
            if row.mark.waits or (row.mark.score is not None and not row.mark.credits):
                left += (
                    1  # A person's score for the whole question does not say what each part got.
                )
                continue
            credits = dict(row.mark.credits)
            if given > credits.get(part.index, verdicts[part.index].score):
                credits[part.index] = given
                score = sum(credits.get(place, each.score) for place, each in enumerate(verdicts))
                said = [row.mark.comment, "" if comment in row.mark.comment else comment]
                text = "\n\n".join(filter(None, said))
                mark = HandMark(round(score, 6), text, credits=tuple(sorted(credits.items())))
                changes.append((row, mark))
        if not changes:
            raise WorkbookError("Each of them has that much already, or a mark set by hand.")
        summary = f"Gave {given:g} for `{part.name}` to {counted(len(changes), 'student')}"
        summary += f", and left {left} with a mark set by hand" if left else ""
        return marking.apply(marker, f"{summary} ({group.label.rstrip('.')})", changes)


def drop_overrides(marking: Marking, marker: str) -> int:
    """Let the automatic mark stand wherever an override has gone back to the marker."""
    with marking.changing():
        changes = [
            (row, HandMark(comment=row.mark.comment))
            for row in marking.rows()
            if row.mark.waits and row.automatic is not None and not marking.question.by_hand
        ]
        if not changes:
            raise WorkbookError("No override of this question waits for a marker.")
        summary = f"Gave the automatic mark to {counted(len(changes), 'student')}"
        return marking.apply(marker, summary, changes)


def note_checked(marking: Marking, marker: str) -> int:
    """The question is no longer called faulty."""
    with marking.changing():
        summary = f"Checked {marking.question.short_title}, which looked faulty"
        return record(marking.database, marking.key, marker, summary, Edit(checked=True))
