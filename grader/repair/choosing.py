"""Finding an assignment's notebook among the files that a student handed in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.notebooks.master import Master
from grader.repair.reading import SubmittedCell, Unreadable, read_cells
from grader.repair.rebuild import Rebuilt, rebuild
from lessonkit.checks import CHECKS_FILE
from lessonkit.plain import clean_text

# Assignments share a few cells, such as the id; none shares this much with another.
MIN_RESEMBLANCE = 0.34
MAX_NOTEBOOKS = 20


@dataclass
class SubmittedNotebooks:
    """The notebooks among a student's files, and why the others cannot be read."""

    notebooks: dict[Path, list[SubmittedCell]] = field(default_factory=dict)
    unreadable: dict[Path, str] = field(default_factory=dict)


def read_notebooks(files: Sequence[Path]) -> SubmittedNotebooks:
    submitted = SubmittedNotebooks()
    for path in files:
        is_named_one = ".ipynb" in path.name.lower()
        # Some browsers save a notebook as .json. Other JSON files are the student's data.
        if not is_named_one and (path.suffix.lower() != ".json" or path.name == CHECKS_FILE):
            continue
        try:
            submitted.notebooks[path] = read_cells(path)
        except Unreadable as problem:
            if is_named_one:
                submitted.unreadable[path] = f"{_name(path)} {problem}"
        if len(submitted.notebooks) + len(submitted.unreadable) > MAX_NOTEBOOKS:
            raise Unreadable(f"there are more notebooks than the limit of {MAX_NOTEBOOKS}")
    return submitted


def choose(master: Master, submitted: SubmittedNotebooks) -> Rebuilt:
    """The most finished notebook that is this assignment's, whatever it is called."""
    rebuilt = {path: rebuild(master, cells) for path, cells in submitted.notebooks.items()}
    ours = {path: each for path, each in rebuilt.items() if each.resemblance >= MIN_RESEMBLANCE}
    for path, each in rebuilt.items():
        if not ours and path.stem == master.name and each.loose_resemblance >= 2 * MIN_RESEMBLANCE:
            each.doubts.append(f"{_name(path)} defines the answers' names, but is not the hand-out")
            ours[path] = each
    if not ours:
        foreign = [f"{_name(path)} is not this assignment's notebook" for path in rebuilt]
        why = list(submitted.unreadable.values()) or foreign or ["no notebook was handed in"]
        raise Unreadable("; ".join(why))
    path = max(ours, key=lambda path: (len(ours[path].answers), path.stem == master.name))
    chosen = ours.pop(path)
    if submitted.unreadable and not chosen.answers:
        raise Unreadable("; ".join([*submitted.unreadable.values(), f"{_name(path)} is blank"]))
    if path.name != f"{master.name}.ipynb" or ours:
        passed_over = f", not {', '.join(map(_name, ours))}" if ours else ""
        chosen.repairs.append(f"{_name(path)} was graded{passed_over}.")
    chosen.doubts += submitted.unreadable.values()
    chosen.doubts += [
        f"{_name(other)} holds answers that differ from those in {_name(path)}, which was graded"
        for other, each in ours.items()
        if len(each.answers) > 1 and set(each.answers) - set(chosen.answers)
    ]
    return chosen


def _name(path: Path) -> str:
    return clean_text(path.name, 100)
