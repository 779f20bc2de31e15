"""The marking desk, and the commands for markers who use it or cannot."""

import os
from pathlib import Path

import click

from grader.commands import current_course, say
from grader.desk import DEFAULT_PORT
from grader.errors import WorkbookError


@click.command()
@click.option("--port", default=DEFAULT_PORT, show_default=True, type=click.IntRange(0, 65_535))
@click.option("--url", metavar="URL", help="Its address behind your own web server.")
@click.option("--new-link", is_flag=True, help="Replace the instructor's link.")
@click.option("--hub", is_flag=True, help="Run as a JupyterHub service, with the Hub's sign-in.")
def desk(port: int, url: str | None, new_link: bool, hub: bool) -> None:
    """Serve the marking desk, and print the instructor's link.

    It listens on this computer only. Make a link for each marker on its Markers page.
    """
    course = current_course()
    if hub:
        if "JUPYTERHUB_SERVICE_NAME" not in os.environ:
            raise WorkbookError("--hub is for a service that JupyterHub starts. Leave it out.")
        from grader.desk.hub import serve as serve_on_hub

        return serve_on_hub(course)
    from grader.desk.server import serve

    def ready(link: str) -> None:
        say(["The desk is running; Ctrl+C stops it. Open this link, and keep it private:", link])

    serve(course, port, url, new_link, ready)


@click.command()
@click.argument("unit")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--marker", metavar="NAME", required=True, help="Who marks it.")
@click.option("--question", metavar="ID", help="Its grade id, if the unit has several.")
@click.option("--answers", type=click.IntRange(1), help="At most so many.  [default: all]")
@click.option("--read", is_flag=True, help="Read the marks back from FILE.")
def sheet(
    unit: str, file: Path, marker: str, question: str | None, answers: int | None, read: bool
) -> None:
    """Send a question's answers out as a CSV file, or read it back."""
    course = current_course()
    (unit,) = course.units([unit])
    if file.exists() != read:
        why = "is not there" if read else "exists. Add --read to read its marks, or name a new file"
        raise WorkbookError(f"{file} {why}.")
    from grader.operations.marking_sheet import exchange_sheet

    say(exchange_sheet(course, unit, question, file, marker, answers, read))
