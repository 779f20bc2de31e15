"""Fingerprints of everything, apart from the submission, that decides a mark."""

import platform
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distributions

from grader.course.content import engine_files
from grader.course.course import Course
from grader.course.dependencies import marking_files
from grader.course.files import digest, files_in
from grader.course.layout import INSTALLED

MARKING_PACKAGES = ("grading", "notebooks", "repair", "run", "scheme")
LIBRARIES = ("ipython", "matplotlib", "numpy", "pandas", "scikit-learn", "scipy", "statsmodels")


@dataclass(frozen=True)
class Version:
    content: str
    engine: str

    @classmethod
    def of(cls, course: Course, unit: str) -> "Version":
        """Read once, like the masters, so that it describes the code that has been loaded."""
        if (key := (cls, unit)) not in course.cache:
            limits = sorted(course.limits.trait_values(config=True).items())
            files = marking_files(course, unit).items()
            pieces = (each for name, path in files for each in (name, path.read_bytes()))
            course.cache[key] = cls(digest(limits, *pieces), engine_version())
        return course.cache[key]

    def __str__(self) -> str:
        return f"{self.content}/{self.engine}"


@cache
def engine_version() -> str:
    """The code that marks, with Python and the libraries that students' answers come from."""
    paths = [path for name in MARKING_PACKAGES for path in files_in(INSTALLED / "grader" / name)]
    paths += [path for name, path in engine_files().items() if "explorers" not in name]
    installed = [[each.version for each in distributions(name=name)][:1] for name in LIBRARIES]
    return digest(platform.python_version(), installed, *(path.read_bytes() for path in paths))
