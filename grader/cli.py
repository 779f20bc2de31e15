"""The `workbook` command."""

import io
import os
import sys
from typing import Any

import click

from grader.commands import (
    authoring,
    canvas,
    demo,
    desk,
    exceptions,
    export,
    feedback,
    grading,
    report,
    site,
    status,
    term,
    watch,
)
from grader.errors import WorkbookError
from grader.start_up import start_quickly


class Workbook(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WorkbookError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(str(error)) from error

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=Workbook, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="supervised-learning-workbook")
def workbook() -> None:
    """Release, grade and return the course in the current folder.

    A UNIT is a folder in source/, or the start of its name, such as 04. Naming none means all.
    """
    start_quickly()
    # Windows gives a pipe or a file an encoding with no ✓, and few of students' names.
    for stream in (sys.stdout, sys.stderr) if os.name == "nt" else ():
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


for command in (
    demo.demo,
    authoring.init,
    authoring.upgrade,
    authoring.lab,
    authoring.new,
    authoring.release,
    authoring.simulate,
    site.site,
    term.roster,
    term.due,
    term.extend,
    exceptions.group,
    exceptions.excuse,
    exceptions.withdraw,
    exceptions.cancel,
    term.collect,
    grading.grade,
    watch.watch,
    status.status,
    desk.desk,
    desk.sheet,
    status.accept,
    feedback.feedback,
    export.export,
    canvas.canvas,
    report.report,
    grading.mark,
):
    workbook.add_command(command)
