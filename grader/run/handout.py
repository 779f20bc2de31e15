"""The files that a student has after unzipping a unit's hand-out."""

import msgspec

from grader.course.content import lessonkit_files
from grader.course.course import Course
from grader.course.files import files_in
from grader.course.layout import LESSON_FILE, RELEASE
from grader.notebooks.master import load_masters
from grader.run.scratch import Handout


def unzipped_handout(course: Course, unit: str) -> Handout:
    """What a release made, such as checks.json, with the course's present data and lessonkit."""
    masters, source = load_masters(course, unit), course.source(unit)
    release = course.root / RELEASE / unit
    paths = {LESSON_FILE: course.lesson(unit)} if course.lesson(unit).exists() else {}
    for folder in (release, release / "lessonkit"):
        paths |= {path.relative_to(release).as_posix(): path for path in files_in(folder)}
    if any(master.questions for master in masters):
        paths |= lessonkit_files(course.root)
    data = [path for path in files_in(source, follow_links=True) if path.suffix != ".ipynb"]
    paths |= {path.relative_to(source).as_posix(): path for path in data}
    files = {name: path.read_bytes() for name, path in paths.items()}
    for master in masters:
        files[f"{master.name}.ipynb"] = msgspec.json.encode(master.filled_in({}))
    return Handout(unit, files)
