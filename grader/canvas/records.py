"""The fields of Canvas's answers that are used. Their names are Canvas's."""

from datetime import datetime

from msgspec import Struct


class User(Struct):
    id: int
    sortable_name: str = ""
    login_id: str | None = None
    sis_user_id: str | None = None
    email: str | None = None


class Assignment(Struct):
    id: int
    name: str
    points_possible: float | None = None
    grading_type: str = "points"
    published: bool = True
    moderated_grading: bool | None = False
    anonymize_students: bool | None = False
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = False


class File(Struct):
    id: int
    display_name: str
    size: int | None = None
    url: str | None = None


class Version(Struct, kw_only=True):
    """One attempt."""

    attempt: int | None = None
    submitted_at: datetime | None = None
    attachments: list[File] = []


class Group(Struct):
    id: int | None = None
    name: str | None = None


class Comment(Struct):
    id: int
    comment: str | None = None


class Submission(Version, kw_only=True):
    user_id: int
    # Before Canvas's own late deduction.
    entered_score: float | None = None
    # None where no person gave the score, as with the zero for missing work.
    grader_id: int | None = 0
    grade_matches_current_submission: bool | None = True
    excused: bool | None = None
    late: bool = False
    cached_due_date: datetime | None = None
    group: Group | None = None
    submission_history: list[Version] = []
    submission_comments: list[Comment] = []

    @property
    def attempts(self) -> list[Version]:
        versions = [*self.submission_history, self]
        return list({each.attempt: each for each in versions if each.submitted_at}.values())
