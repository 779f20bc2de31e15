"""Working out which of a course's files an upgrade would change. Nothing here writes."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from traitlets.config import Config

from grader.course import layout
from grader.course.content import content_files, engine_files
from grader.course.course import Course
from grader.course.dependencies import unit_files
from grader.course.files import atomic_write, digest
from grader.course.stamp import read_stamp, write_stamp
from grader.errors import WorkbookError
from grader.wording import some_of

# Pages about the whole course. They are brought up to date with any unit, unless edited.
COURSE_PAGES = ("course/syllabus.md", "course/glossary.md", "lessonkit/data/CREDITS.md")


@dataclass
class Plan:
    # The digests of the supplied files that the course will have begun from.
    origin: dict[str, str]
    # New content by path; None removes the file.
    changes: dict[str, bytes | None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def apply(self, root: Path) -> None:
        """The stamp is last, so an upgrade that is cut short can be run again."""
        for name, content in self.changes.items():
            if content is None:
                (root / name).unlink(missing_ok=True)
            else:
                atomic_write(root / name, content)
        write_stamp(root, self.origin)


def supplied() -> Course:
    return Course(layout.supplied_course(), Config())


def engine_plan(root: Path) -> Plan:
    """Take the engine out of the course, and renew the files that plug it in."""
    stamp = read_stamp(root)
    is_first = stamp.format == 1
    origin = (
        json.loads(Path(__file__).with_name("format1.json").read_bytes())
        if is_first
        else stamp.origin
    )
    plan = Plan({name: each for name, each in origin.items() if name not in engine_files()})
    for name in (name for name in engine_files() if is_first and (root / name).exists()):
        if name not in origin:
            raise WorkbookError(f"Rename your {name}: the engine now has a module of that name.")
        plan.changes[name] = None
        if _digest_of(root / name) != origin[name]:
            plan.notes.append(
                f"You had edited {name}. It is now part of the installed engine, so your version "
                "is only in the backup."
            )
    if is_first:
        # The first release shipped a limit that stops process pools and shell commands.
        settings = (root / layout.CONFIG_FILE).read_bytes()
        raised = re.sub(rb"(?m)^(c\.Limits\.processes = )0(?=\r?$)", rb"\g<1>32", settings, count=1)
        if raised != settings:
            plan.changes[layout.CONFIG_FILE] = raised
            plan.notes.append("c.Limits.processes was 0, as first shipped. It is now 32.")
    _take(plan, root, layout.WIRING_FILE, (supplied().root / layout.WIRING_FILE).read_bytes())
    ours, theirs = (
        (path.read_text(encoding="utf-8") if path.exists() else "").splitlines()
        for path in (supplied().root / ".gitignore", root / ".gitignore")
    )
    if new := [line for line in ours if line.startswith("/") and line not in theirs]:
        plan.changes[".gitignore"] = "\n".join([*theirs, *new, ""]).encode()
    return plan


def has_new_content(course: Course, unit: str, origin: dict[str, str]) -> bool:
    files = unit_files(supplied(), unit).items()
    return not course.master_files(unit) or any(_digest_of(p) != origin.get(n) for n, p in files)


def take_units(plan: Plan, course: Course, units: list[str]) -> None:
    """Add the supplied units' files to the plan, unless that would lose an instructor's edit."""

    def is_edited(name: str) -> bool:
        return _digest_of(course.root / name) not in (None, plan.origin.get(name))

    new = {name: path for unit in units for name, path in unit_files(supplied(), unit).items()}
    old = {name for unit in units for name in unit_files(course, unit)}
    differing = [
        name
        for name, path in new.items()
        if _digest_of(path) not in (plan.origin.get(name), _digest_of(course.root / name))
    ]
    # Supplied files that the new content no longer uses.
    dropped = [name for name in sorted(old - new.keys()) if name in plan.origin]
    if edited := list(filter(is_edited, differing + dropped)):
        raise WorkbookError(
            f"Nothing was changed: you have edited {some_of(edited)}, and the new content would "
            "replace that. Compare with a new course from `workbook init`, and copy what you want."
        )
    everything = content_files(supplied().root)
    pages = {n: everything[n] for n in COURSE_PAGES if n in everything and not is_edited(n)}
    for name, path in (new | pages).items():
        if not is_edited(name):
            _take(plan, course.root, name, path.read_bytes())
        plan.origin[name] = digest(path.read_bytes())
    others = set(course.all_units()).difference(units)
    in_use = {name for unit in others for name in unit_files(course, unit)}
    for name in (name for name in dropped if name not in everything and name not in in_use):
        plan.changes[name] = None
        del plan.origin[name]


def _take(plan: Plan, root: Path, name: str, content: bytes) -> None:
    if _digest_of(root / name) != digest(content):
        plan.changes[name] = content


def _digest_of(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.is_file() else None
