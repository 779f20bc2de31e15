"""The instructor's pages: what there is to do, and the class views."""

from functools import partial
from typing import Any

from tornado.web import HTTPError

from grader.desk.page import Page, Redirect, Reply
from grader.errors import WorkbookError
from grader.gradebook import queue
from grader.gradebook.exports import stale_exports
from grader.gradebook.people import People
from grader.gradebook.tables import SUBMISSIONS
from grader.lms import LMS_NAMES
from grader.operations.credit import credit_group, drop_overrides, note_checked
from grader.operations.hand_marking import questions_to_mark
from grader.report.answers import QuestionAnswers
from grader.report.term import TermReport
from grader.report.todo import ToDo, flag_of, handed_in, other_attempts
from grader.report.unit import UnitReport
from grader.report.work import Work
from grader.wording import squashed


class ClassPage(Page):
    def reports(self, only: str | None = None) -> list[UnitReport]:
        return self.desk.units.reports(self.course, self.database, self.units, only)

    def report(self, unit: str) -> UnitReport:
        summary = self.desk.units.summary(self.course, self.known_unit(unit))
        return UnitReport(self.course, self.database, summary)

    def collected(self) -> list[str]:
        course = self.course
        return [u for u in self.units if course.submitters(u) or any(course.unmatched(u).glob("*"))]

    def term(self) -> TermReport:
        return TermReport(self.desk.units.reports(self.course, self.database, self.collected()))

    def view(self, name: str, title: str, *arguments: Any, **values: Any) -> str:
        return self.class_page("view", view=name, title=title, arguments=arguments, **values)

    def class_page(self, template: str, **values: Any) -> str:
        return self.page(
            template,
            people=People(self.course, self.database),
            flag_of=partial(flag_of, self.course),
            other_attempts=partial(other_attempts, self.course),
            handed_in=partial(handed_in, self.course),
            systems=LMS_NAMES,
            **values,
        )


class ToDoPage(ClassPage):
    for_markers = True

    def show(self) -> Reply:
        found = self.desk.units.descriptions(self.course, self.collected())
        if not self.marker.is_instructor:
            summaries = [each.summary for each in found.values() if each.summary]
            units = [(unit, questions_to_mark(self.database, unit)) for unit in summaries]
            return self.page("questions", units=units)
        return self.class_page(
            "todo",
            todos=[ToDo(self.course, unit) for unit in self.term().units],
            stale=stale_exports(self.course, self.database),
            faults={unit: each.fault for unit, each in found.items() if each.fault},
        )


class OverviewPage(ClassPage):
    def show(self) -> Reply:
        term = self.term()
        self.desk.units.add_number_matches(self.course, term.units)
        shown = [unit.name for unit in term.units]
        return self.view(
            "overview", "The class", term, rest=[u for u in self.units if u not in shown]
        )


class StudentsPage(ClassPage):
    def show(self) -> Reply:
        if not (wanted := self.get_query_argument("find", "")):
            return self.view("students", "Students", self.term())
        people = People(self.course, self.database)
        words = [squashed(word) for word in wanted.split()]
        found = people.known_as(wanted) or {
            student
            for student in people.enrolled
            for text in [squashed(" ".join(filter(None, [student, *people.details(student)])))]
            if all(word in text for word in words)
        }
        if len(found) == 1:
            return Redirect(self.address("student", found.pop()))
        return self.class_page("found", wanted=wanted, found=sorted(found))


class StudentPage(ClassPage):
    def show(self, student: str) -> Reply:
        if People(self.course, self.database).spelling(student) != student:
            raise HTTPError(404)
        collected = self.collected()
        shown = [unit for unit in self.reports(student) if unit.due or unit.name in collected]
        return self.view("student", student, student, shown)


class WorkPage(Page):
    def show(self, unit: str, student: str) -> Reply:
        summary = self.desk.units.summary(self.course, self.known_unit(unit))
        if not (result := queue.result_of(self.database, unit, student)):
            raise HTTPError(404)
        notebooks = {name: Work(self.course, summary, name, result) for name in summary.cells}
        return self.page("work", unit=summary, result=result, notebooks=notebooks)


class UnitPage(ClassPage):
    def show(self, unit: str) -> Reply:
        report = self.report(unit)
        self.desk.units.add_number_matches(self.course, [report])
        return self.view("unit", report.summary.title, report)


class QuestionPage(ClassPage):
    def show(self, *question: str) -> Reply:
        marking = self.marking(*question)
        if student := self.get_query_argument("student", ""):
            if not (rows := marking.rows(SUBMISSIONS.c.student_id == student)):
                raise WorkbookError("This student has no graded answer to this question.")
            return Redirect(self.address("mark", *question, rows[0].id))
        answers = self._answers(*question)
        holders = queue.holders(self.database, marking.key)
        return self.view("question", answers.question.title, answers, holders=holders)

    def change(self, *question: str) -> Reply:
        marking, name = self.marking(*question), self.marker.name
        if holder := self.field("release"):
            marking.release(holder)
            return self.back()
        if self.field("sound"):
            return self.back(done=note_checked(marking, name))
        if self.field("automatic"):
            return self.back(done=drop_overrides(marking, name))
        typed = map(self.field, ("seen", "points", "comment"))
        return self.back(done=credit_group(marking, name, self._answers(*question), *typed))

    def _answers(self, unit: str, *key: str) -> QuestionAnswers:
        report = self.report(unit)
        (question,) = (each for each in report.questions if each.summary.key == key)
        return QuestionAnswers(self.course, self.database, report, question)
