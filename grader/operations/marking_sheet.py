"""A question as a spreadsheet, out and back, for a marker who cannot reach the desk."""

import re
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook import queue
from grader.gradebook.database import connect, writing
from grader.gradebook.hand_marks import GradeRow, HandMark, short_digest
from grader.gradebook.rubric import RubricItem
from grader.lms.spreadsheet import read_lines, write_table
from grader.notebooks.master import load_masters
from grader.notebooks.summary import summarise
from grader.operations.hand_marking import Decision, Marking
from grader.operations.markers import checked_name
from grader.report.work import Work
from grader.wording import counted
from lessonkit.display import brief

CLAIM_LENGTH = timedelta(days=7)
# A spreadsheet's cell holds no more.
MAX_CELL_LENGTH = 32_000
KEY, ANSWER, FIGURES, SCORE, COMMENT = "Key", "Answer", "Their figures", "Score", "Comment"
TICKED, UNTICKED = {"x", "1", "y", "yes", "true", "✓"}, {"", "0", "n", "no", "false"}
ANSWER_KEY = re.compile(r"answer-(\w+)-(\w+-\w+)-(\w+)")
ITEM_HEADING = re.compile(r"Item (\d+) ")
HOW = (
    "Type x under each item that an answer earns. For none, type 0 under Score. A number under "
    "Score replaces the sum of the items. Leave the keys as they are, and save the file as CSV."
)


def exchange_sheet(
    course: Course, unit: str, cell: str | None, path: Path, name: str, most: int | None, read: bool
) -> list[str]:
    """Write the file or read it, for the question with this grade id or the only one."""
    summary = summarise(unit, load_masters(course, unit))
    by_hand = [question for question in summary.questions if question.by_hand]
    fitting = [q for q in by_hand if cell in (None, q.cell, f"{q.notebook}/{q.cell}")]
    if not by_hand:
        raise WorkbookError(f"{unit} has no question that is marked by hand.")
    if len(fitting) != 1:
        known = ", ".join(f"{question.notebook}/{question.cell}" for question in by_hand)
        raise WorkbookError(f"Name one of these with --question: {known}.")
    with connect(course) as database:
        marking = Marking(course, database, summary, fitting[0])
        return read_sheet(marking, path, name) if read else [write_sheet(marking, path, name, most)]


def write_sheet(marking: Marking, path: Path, name: str, most: int | None = None) -> str:
    """Write the waiting answers that nobody else holds, and hold them for this marker."""
    holder, question, rubric = _holder(name), marking.question, marking.rubric()
    marking.refresh()
    free = marking.database.execute(queue.free_answers(marking.key, holder)).all()
    rows: dict[str, list[str]] = {}
    with_pictures = 0
    for entry in {entry.content: entry for entry in free}.values():
        if len(rows) == most:
            break
        shown = marking.show(entry.grade)
        cells = shown.work.answer(question)
        text = "\n\n".join(filter(None, (t for c in cells for t in (c.source, *c.outputs))))
        if any(cell.pictures for cell in cells) or len(text) > MAX_CELL_LENGTH:
            with_pictures += 1
            continue
        key = f"answer-{entry.grade}-{shown.seen}-{_layout(marking, [i.id for i in rubric])}"
        blanks = [""] * (len(rubric) + 1)
        figures = _figures(marking, shown.work)
        rows[entry.content] = [key, text, figures, *blanks, shown.row.mark.comment]
    with writing(marking.database):
        # Somebody at the desk may have taken one in the meantime.
        still = {
            e.content for e in marking.database.execute(queue.free_answers(marking.key, holder))
        }
        rows = {content: row for content, row in rows.items() if content in still}
        if not rows:
            raise WorkbookError("No waiting answer is free and fits a spreadsheet. Use the desk.")
        queue.claim(marking.database, marking.key, holder, rows, CLAIM_LENGTH)
        header = [KEY, ANSWER, FIGURES, *map(_heading, rubric), SCORE, COMMENT]
        about = [
            ["Question", f"{question.title}, out of {question.points:g}\n\n{question.prompt}"],
            ["Model answer", f"{question.model_answer}\n\n{question.notes}".strip()],
            ["How to mark", HOW],
        ]
        padded = [row + [""] * (len(header) - len(row)) for row in about]
        write_table(path, [header, *padded, *rows.values()], "utf-8-sig")
    said = f"{counted(len(rows), 'answer')} held for {holder} for {CLAIM_LENGTH.days} days."
    if with_pictures:
        said += f" Left for the desk, for a picture or for length: {with_pictures}."
    return said


def read_sheet(marking: Marking, path: Path, name: str) -> list[str]:
    """Save every sound row as one change, and say what became of the others."""
    holder, lines = _holder(name), list(_rows(path))
    marking.refresh()
    changes: dict[str, tuple[GradeRow, HandMark]] = {}
    refused, blank, saved_before = [], 0, 0
    with marking.changing():
        ours = {row.id for row in marking.rows()}
        if not any((key := ANSWER_KEY.match(row[KEY])) and key[1] in ours for _, row in lines):
            raise WorkbookError(f"{path.name} has no answer to this question. Check the file.")
        for where, row in lines:
            try:
                if not (decision := _decision(marking, row)):
                    blank += 1
                    continue
                found = marking.changes_for(decision)
                if any(each.id in changes for each, _ in found):
                    raise WorkbookError("An earlier row has marked this answer.")
                changes |= {each.id: (each, mark) for each, mark in found}
                saved_before += not found
            except WorkbookError as problem:
                refused.append(f"Not saved: {where}: {problem}")
        if changes:
            summary = f"Marked {counted(len(changes), 'answer')} in a spreadsheet"
            marking.apply(holder, summary, list(changes.values()))
        if not blank and not refused:
            queue.release(marking.database, marking.key, holder)
    counts = {"saved before": saved_before, "left blank": blank, "not saved": len(refused)}
    rest = "".join(f", {counted(n, 'row')} {what}" for what, n in counts.items() if n)
    known = {int(found[1]) for found in map(ITEM_HEADING.match, lines[0][1]) if found}
    added = [
        f"The file lacks a newer item: {i.text}" for i in marking.rubric() if i.id not in known
    ]
    return [f"{counted(len(changes), 'mark')} saved{rest}.", *refused, *added]


def _holder(name: str) -> str:
    return f"{checked_name(name)} (spreadsheet)"


def _heading(item: RubricItem) -> str:
    return f"Item {item.id} ({item.points:g}): {item.text}"


def _layout(marking: Marking, items: list[int | None]) -> str:
    """It leaves out the items' points and words: ticks follow those, as they do at the desk."""
    return short_digest(marking.question.points, sorted(map(str, items)))[:6]


def _figures(marking: Marking, work: Work) -> str:
    verdicts = [v for each in work.figures(marking.question) for v in each.verdicts]
    lines = [f"{v.name} = {brief(v.value)} ({v.outcome})" for v in verdicts if v.value is not None]
    lines += [output for cell in work.numbers(marking.question) for output in cell.outputs]
    return "\n".join(lines)[:MAX_CELL_LENGTH]


def _rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    lines = (cells for _, cells in read_lines(path, {KEY, SCORE, COMMENT}.issubset))
    if not (header := next(lines, None)):
        raise WorkbookError(f"{path.name} lacks the column {KEY}, {SCORE} or {COMMENT}.")
    for number, cells in enumerate(lines, start=2):
        row = dict.fromkeys(header, "") | dict(zip(header, cells))
        if row[KEY] not in ("Question", "Model answer", "How to mark"):
            yield f"row {number}", row


def _decision(marking: Marking, row: dict[str, str]) -> Decision | None:
    if not (key := ANSWER_KEY.fullmatch(row[KEY])):
        raise WorkbookError("Its key has been changed. Copy it from the original file.")
    columns = {int(m[1]): text for h, text in row.items() if (m := ITEM_HEADING.match(h))}
    if odd := [text for text in columns.values() if text.lower() not in TICKED | UNTICKED]:
        raise WorkbookError(f"Under an item, type x or nothing, not “{odd[0][:20]}”.")
    if not any(columns.values()) and not row[SCORE]:
        return None
    if key[3] != _layout(marking, list(columns)):
        raise WorkbookError("The file's columns or the question's points have changed. Start anew.")
    ticked = [item for item, text in columns.items() if text.lower() in TICKED]
    # A comment that could be taken for a formula went out with an apostrophe before it.
    comment = re.sub(r"^'(?=[=+\-@])", "", row[COMMENT])
    return Decision(key[1], key[2], ticked, row[SCORE], comment)
