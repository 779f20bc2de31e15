"""The libraries to import once, before students' processes are forked."""

import json
import re

from grader.course.course import Course

SLOW_IMPORT = re.compile(r"(?:from|import) ((?:sklearn|scipy|pandas|lessonkit)[\w.]*)")


def slow_imports(course: Course, unit: str) -> set[str]:
    """The slow modules that a unit's students will import."""
    sources = []
    for path in course.master_files(unit):
        try:
            sources += ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
        except (ValueError, LookupError, TypeError):
            continue  # Loading the master reports it properly.
    visible = (source for source in sources if "HIDDEN TESTS" not in source)
    found = {module for source in visible for module in SLOW_IMPORT.findall(source)}
    return {module for module in found if not module.startswith("lessonkit.explorers")}
