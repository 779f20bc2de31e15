"""Adding a small working unit for an author to edit."""

import keyword
import re
from collections.abc import Iterator

from grader.course.course import Course
from grader.course.files import atomic_write
from grader.course.layout import CONFIG_FILE, INSTALLED, SOURCE
from grader.errors import WorkbookError

STARTER = INSTALLED / "grader" / "starter"
# An optional number, then the topic, which also names the unit's modules.
NAME = re.compile(r"(?:\d+_)?([A-Za-z][A-Za-z0-9_]{0,60})")


def new(course: Course, unit: str) -> Iterator[str]:
    name = NAME.fullmatch(unit.replace("-", "_"))
    if not name or keyword.iskeyword(topic := name[1].lower()):
        raise WorkbookError(
            f"Name the unit with letters, digits and _, such as 22_house_prices, not “{unit}”."
        )
    master = f"{SOURCE}/{unit}/{unit}.ipynb"
    files = {
        master: "master.ipynb",
        f"{SOURCE}/{unit}/sales.csv": "sales.csv",
        f"lessonkit/personal/{topic}.py": "personal.py.txt",
        f"solutions_lib/{topic}.py": "reference.py.txt",
    }
    with course.locked():
        for taken in (f"{SOURCE}/{unit}", f"solutions_lib/{topic}", *files):
            if (course.root / taken).exists():
                raise WorkbookError(f"{taken} is already there. Choose another name.")
        for path, template in files.items():
            text = (STARTER / template).read_text(encoding="utf-8")
            text = text.replace("starter", topic).replace(
                "Starter", topic.replace("_", " ").capitalize()
            )
            atomic_write(course.root / path, text.encode())
    yield f"Edit these files, then run `workbook release {unit}`:"
    yield from (f"  {path}" for path in files)
    if unit not in course.units():
        yield f"First add it to c.Syllabus.units in {CONFIG_FILE}."
