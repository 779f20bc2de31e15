"""The pages that markers use."""

from tornado.web import HTTPError

from grader.desk.page import Page, Redirect, Reply, whole
from grader.errors import WorkbookError
from grader.gradebook import queue
from grader.gradebook.history import PAGE_LENGTH, history
from grader.gradebook.people import People
from grader.gradebook.standing import standings
from grader.operations import tasks
from grader.operations.hand_marking import Decision, Marking
from grader.operations.undo import undo


class AnswerPage(Page):
    """One answer or, with none named, the next that waits."""

    for_markers = True

    def show(self, unit: str, notebook: str, cell: str, grade: str | None) -> Reply:
        marking, name = self.marking(unit, notebook, cell), self.marker.name
        if grade:
            marking.hold(name, grade)
        else:
            grade = marking.take_next(name, self.get_query_argument("after", ""))
        progress = queue.progress(self.database, marking.key)
        if not grade:
            holders = queue.holders(self.database, marking.key)
            return self.page("finished", marking=marking, progress=progress, holders=holders)
        named = self.marker.is_instructor and self.get_cookie("names") == "shown"
        shown = marking.show(grade, anonymous=not named)
        return self.page(
            "answer",
            marking=marking,
            shown=shown,
            progress=progress,
            people=People(self.course, self.database) if named else None,
            reopened=self._why_reopened(marking, shown.row.student) if shown.is_reopened else "",
        )

    def change(self, unit: str, notebook: str, cell: str, grade: str | None) -> Reply:
        marking = self.marking(unit, notebook, cell)
        decision = Decision(
            grade or "",
            self.field("seen"),
            [whole(item) or 0 for item in self.get_body_arguments("item")],
            self.field("score"),
            self.field("comment"),
            bool(self.field("alone")),
        )
        done = marking.save(self.marker.name, decision, self.field("rubric"))
        return Redirect(self.address("mark", *marking.key, after=grade, done=done))

    def _why_reopened(self, marking: Marking, student: str) -> str:
        standing = standings(self.course, self.database, marking.key.unit, student)[student]
        return standing.reopened.get(marking.question.key, "it was sent back")


class RubricPage(Page):
    for_markers = True

    def change(self, *question: str) -> Reply:
        rows = zip(*map(self.get_body_arguments, ("id", "points", "text")))
        removed = self.get_body_arguments("remove")
        typed = [
            (whole(item), points, text)
            for item, points, text in rows
            if (item or points or text) and item not in removed
        ]
        marking = self.marking(*question)
        return self.back(done=marking.edit_rubric(self.marker.name, self.field("rubric"), typed))


class HistoryPage(Page):
    for_markers = True

    def show(self) -> Reply:
        entries = history(
            self.database,
            "" if self.marker.is_instructor else self.marker.name,
            self.get_query_argument("answer", ""),
            whole(self.get_query_argument("before", "")),
        )
        return self.page("history", entries=entries, has_more=len(entries) == PAGE_LENGTH)

    def change(self) -> Reply:
        if not (entry := self.change_numbered(self.field("change"))):
            raise HTTPError(403)
        if not entry.can_be_undone:
            raise WorkbookError("That change has been undone already.")
        if entry.question.cell:
            done = undo(self.marking(*entry.question), self.marker.name, entry.id)
            if self.field("reopen") and entry.edit.marks:
                first = entry.edit.marks[0].grade
                return Redirect(self.address("mark", *entry.question, first, done=done))
            return self.back(done=done)
        if not self.marker.is_instructor:
            raise HTTPError(403)
        if entry.edit.unflagged:
            return self.back(done=tasks.flag_again(self.database, self.marker.name, entry))
        self.desk.start(self.marker.name, tasks.undoing(entry))
        return self.back()
