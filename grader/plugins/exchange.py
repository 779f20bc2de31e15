"""Collect and Release Feedback."""

from typing import Any

from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseFeedback

from grader.errors import WorkbookError
from grader.plugins.command import run_workbook


class Collect(ExchangeCollect):
    def start(self) -> None:
        _run(self, "collect")


class ReleaseFeedback(ExchangeReleaseFeedback):
    def start(self) -> None:
        _run(self, "feedback", "--exchange", per_student=True)


def _run(step: Any, *arguments: str, per_student: bool = False) -> None:
    try:
        run_workbook(step, *arguments, per_student=per_student)
    except WorkbookError as error:
        step.fail(str(error))
