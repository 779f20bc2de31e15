"""Pointing out what a unit expects of units that the course leaves out or puts later."""

import re
from collections.abc import Iterator

from grader.course.course import Course
from grader.notebooks.master import load_masters
from grader.repair.reading import read_cells

MENTION = re.compile(r"\b(?:[Uu]nits?|[Ll]essons?) (\d+(?:(?:, | and )\d+)*)")


def unmet_needs(course: Course, unit: str) -> Iterator[str]:
    used = course.units()
    earlier = used[: used.index(unit)]
    named = set()
    for need in dict.fromkeys(
        need for master in load_masters(course, unit) for need in master.needs
    ):
        other = next((u for u in course.all_units() if need in (u, u.partition("_")[2])), need)
        if other not in earlier:
            named.add(other)
            where = "comes later" if other in used else "the course leaves out"
            yield f"It builds on {other}, which {where}."
    cells = read_cells(course.lesson(unit)) if course.lesson(unit).exists() else []
    listed = " ".join(found for cell in cells for found in MENTION.findall(cell.source))
    numbers = {f"{int(number):02}" for number in re.findall(r"\d+", listed)}
    left_out = set(course.all_units()).difference(used, named)
    if mentioned := sorted(u for u in left_out if u.partition("_")[0] in numbers):
        yield f"Its lesson mentions {', '.join(mentioned)}, which the course leaves out."
