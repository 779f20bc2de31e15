"""The instructor's forms: markers' links, spreadsheets, and the commands that settle things."""

from pathlib import Path

from tornado.web import HTTPError

from grader.course import layout
from grader.desk.page import Page, Reply, whole
from grader.errors import WorkbookError
from grader.gradebook.links import markers
from grader.gradebook.people import People
from grader.operations import tasks
from grader.operations.markers import INSTRUCTOR, add_marker, revoke_marker
from grader.operations.marking_sheet import read_sheet, write_sheet
from grader.report.todo import attempts_in

EVERYTHING = "*"


class MarkersPage(Page):
    def show(self) -> Reply:
        if not self.desk.access.has_links:
            return self.page("hub_markers")
        others = [each for each in markers(self.database) if each.name != INSTRUCTOR]
        links = [(each, self.desk.access.link(each)) for each in others]
        return self.page("markers", links=links, units=self.units, everything=EVERYTHING)

    def change(self) -> Reply:
        if name := self.field("revoke"):
            revoke_marker(self.database, self.marker.name, name)
        else:
            scope = self.field("scope")
            unit = "" if scope in ("", EVERYTHING) else self.known_unit(scope)
            add_marker(
                self.database, self.marker.name, self.field("name"), unit, scope == EVERYTHING
            )
        return self.back()


class SheetPage(Page):
    def change(self, *question: str) -> Reply:
        marking, name = self.marking(*question), self.field("name")
        if self.field("direction") == "in":
            said = read_sheet(marking, self.uploaded_file(), name)
            return self.page("sheet", marking=marking, said=said)
        most = whole(self.field("most"))
        if self.field("most") and not most:
            raise WorkbookError("Give the number of answers as a whole number above 0, or none.")
        path = self.scratch_file(f"{marking.key.unit}-{marking.key.cell}.csv")
        write_sheet(marking, path, name, most)
        return path


class TaskPage(Page):
    def show(self) -> Reply:
        return self.page("view", view=None, title="Commands")

    def change(self) -> Reply:
        if self.field("task") == "dismiss":
            self.desk.dismiss_jobs()
        else:
            self.desk.start(self.marker.name, self._task(self.known_unit(self.field("unit"))))
        return self.back()

    def _task(self, unit: str) -> tasks.Task:
        when = self.field("when").replace("T", " ")
        student = self.field("student") and People(self.course, self.database).one(
            self.field("student")
        )
        match self.field("task"):
            case "grade":
                return tasks.grade(unit, bool(self.field("apply")))
            case "feedback":
                return tasks.feedback(unit)
            case "export":
                return tasks.export(unit, self.field("to"))
            case "due":
                return tasks.set_due(unit, when)
            case "extend":
                return tasks.extend(unit, student, when)
            case "accept":
                return tasks.clear_flags(unit, student)
            case "reworded":
                return tasks.keep_reworded(unit)
            case "time":
                return tasks.set_time(unit, student, when)
            case "upload":
                return tasks.file_work(unit, student, self.uploaded_file())
            case "match":
                return tasks.file_work(unit, student, self._chosen(self.course.unmatched(unit)))
            case "attempt":
                kept = self.course.folder(layout.ATTEMPTS, student, unit)
                return tasks.file_work(unit, student, self._chosen(kept))
        raise HTTPError(404)

    def _chosen(self, folder: Path) -> Path:
        for attempt in attempts_in(folder):
            if attempt.folder.name == self.field("attempt"):
                return attempt.folder
        raise WorkbookError("That work is no longer there. Load the page again.")
