"""The command that answers work as it arrives."""

from pathlib import Path

import click

from grader.commands import say
from grader.errors import WorkbookError


@click.command()
def watch() -> None:
    """Collect, grade and return work as it arrives.

    It runs until you stop it. Before a student's deadline they get early feedback. Their full page
    follows when the deadline passes, and again when their mark is final. It posts no grade.
    """
    from grader.run.workers import may_fork

    if not may_fork():
        raise WorkbookError("`workbook watch` needs Linux. Use collect, grade and feedback here.")
    from grader.watch.supervisor import supervise

    supervise(Path.cwd(), say)
