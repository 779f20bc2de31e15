"""What a regrade sends back to a person. Their decision stands until what it rested on changes."""

from grader.results import SubmissionResult

WORDING = "the question's wording"


def changes_under(
    notebook: str, grade_id: str, result: SubmissionResult, before: SubmissionResult | None
) -> list[str]:
    """What has changed under one question's hand mark or override."""
    if not before or not (old := before.marks.get(notebook, {}).get(grade_id)):
        return []
    new = result.marks[notebook][grade_id]
    if old.answer != new.answer or old.context not in ("", new.context):
        return ["the answer"]
    if old.points not in (None, new.points):
        return ["the question's points"]
    changes = {
        "the student id": before.typed_id != result.typed_id,
        WORDING: old.wording not in ("", new.wording),
        "the automatic mark": old.score != new.score,
    }
    return [what for what, has_changed in changes.items() if has_changed]


def stays_flagged(flagged: bool, result: SubmissionResult, before: SubmissionResult | None) -> bool:
    """A flag that a person has raised or cleared stays so until there is something new."""
    if not result.problems:
        return flagged and not (before and before.problems)
    if flagged or not before or not before.problems or before.unreadable:
        return True
    if before.work == result.work and before.automatic == result.automatic:
        # Another engine may put the same problems in other words.
        return before.engine == result.engine and not set(result.problems) <= set(before.problems)
    return before.text != result.text or not set(result.problems) <= set(before.problems)
