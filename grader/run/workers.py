"""Choosing between the forking worker and the portable one."""

import os
import sys

from grader.course.course import Course
from grader.run.launcher import Confinement, Launcher

PORTABLE_VARIABLE = "WORKBOOK_PORTABLE"


def may_fork() -> bool:
    """Windows cannot, and on macOS a fork can crash once NumPy has loaded Accelerate."""
    return sys.platform == "linux" and os.environ.get(PORTABLE_VARIABLE) != "1"


def open_launcher(course: Course, confinement: Confinement = "required") -> Launcher:
    if may_fork():
        from grader.run.fork_server import ForkServer

        return ForkServer(course, confinement)
    from grader.run.portable import Spawner

    return Spawner(course, confinement)
