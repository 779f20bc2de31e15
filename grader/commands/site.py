"""The command that writes the course's web site."""

import click

from grader.commands import current_course, say


@click.command()
def site() -> None:
    """Write the course as a web site, in site/.

    It has the syllabus, the lessons with their figures, the glossary, search and the released
    hand-outs. It needs no server and no internet.
    """
    course = current_course()
    from grader.operations.site import write_site

    say(write_site(course))
