"""Filling submitted/ with a simulated class."""

import json
import random
from collections.abc import Iterator

from grader.course.course import Course
from grader.course.files import atomic_write
from grader.notebooks.master import load_masters
from grader.simulate.student import random_answers


def simulated_id(number: int) -> str:
    return f"simulated-{number:03}"


def simulate(course: Course, unit: str, students: int, seed: int) -> Iterator[str]:
    for student in map(simulated_id, range(1, students + 1)):
        for master in load_masters(course, unit):
            path = course.folder("submitted", student, unit) / f"{master.name}.ipynb"
            chance = random.Random(f"{seed}/{student}/{master.name}")
            ability = random.Random(f"{seed}/{student}").betavariate(5, 1.3)
            notebook = master.filled_in(random_answers(master, student, ability, chance))
            atomic_write(path, json.dumps(notebook, indent=1).encode())
        yield student
