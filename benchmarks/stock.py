"""Stock nbgrader on part of the same class: its own Execute, with solutions_lib on the path."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook

from benchmarks.timing import seconds, seconds_together

CORES = os.cpu_count() or 1


@dataclass
class Stock:
    """Seconds for the whole class, scaled from a sample with start-up counted once."""

    serial: float
    split: float
    feedback: float
    one_notebook: float
    marks: dict[tuple[str, str], float | None]


def copy_for_stock(course: Path, destination: Path, students: list[str]) -> Path:
    """The released course without our wiring. Call it before anything is graded."""
    for name in ("source", "lessonkit", "solutions_lib", *(f"submitted/{s}" for s in students)):
        shutil.copytree(course / name, destination / name)
    for name in ("gradebook.db", "workbook.json"):
        shutil.copy(course / name, destination)
    (destination / "nbgrader_config.py").write_text(
        'get_config().CourseDirectory.course_id = "supervised-learning"\n'
    )
    return destination


def time_stock(course: Path, unit: str, sample: int) -> Stock:
    everyone = sorted(path.name for path in (course / "submitted").iterdir())

    def copy(name: str, first: int, count: int) -> Path:
        students = [everyone[(first + i) % len(everyone)] for i in range(count)]
        return copy_for_stock(course, course.with_name(f"{course.name}-{name}"), students)

    def scaled(one: float, several: float, timed: int, notebooks: float) -> float:
        return one + (several - one) / (timed - 1) * (notebooks - 1)

    autograde, feedback = (("nbgrader", step, unit) for step in ("autograde", "generate_feedback"))
    size = len(everyone)
    share = min(sample, size // CORES)
    single, several = copy("single", 0, 1), copy("several", 0, sample)
    shares = [copy(f"share{core}", sample + share * core, share) for core in range(CORES)]
    one = seconds(single, *autograde)
    # Scaling would multiply one stall of stock's into a gain of ours, so its better run counts.
    in_turn = min(seconds(several, *autograde, "--force") for _ in range(1 + (sample < size)))
    return Stock(
        serial=scaled(one, in_turn, sample, size),
        split=scaled(one, seconds_together([(s, autograde) for s in shares]), share, size / CORES),
        feedback=scaled(seconds(single, *feedback), seconds(several, *feedback), sample, size),
        one_notebook=one,
        marks={
            key: mark for root in (several, *shares) for key, mark in marks_in(root, unit).items()
        },
    )


def marks_in(root: Path, unit: str) -> dict[tuple[str, str], float | None]:
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        return {
            (submission.student_id, grade.name): grade.auto_score
            for submission in gradebook.assignment_submissions(unit)
            for notebook in submission.notebooks
            for grade in notebook.grades
        }
