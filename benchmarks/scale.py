"""How each command grows with the class, and what endless loops cost."""

import json
import tempfile
from pathlib import Path

import click

from benchmarks.timing import heading, row, seconds, seconds_and_megabytes, simulated_course
from grader.course.course import Course

AFTER_GRADING = ("grade", "feedback", "status", "export", "report")
LOOPING_STUDENTS = 4


@click.command(help=__doc__)
@click.argument("unit", default="04")
@click.option("--students", multiple=True, type=int, default=(30, 300, 3000), show_default=True)
def main(unit: str, students: tuple[int, ...]) -> None:
    (unit,) = Course.open(Path.cwd()).units([unit])
    heading("Students", "grade", "peak MB", "rerun", *AFTER_GRADING[1:], "--help")
    with tempfile.TemporaryDirectory() as scratch:
        for size in students:
            course = simulated_course(Path(scratch, str(size)), unit, size, seed=1)
            graded = seconds_and_megabytes(course, "workbook", "grade")
            row(
                size, *graded, *(seconds(course, "workbook", s) for s in (*AFTER_GRADING, "--help"))
            )
        course = simulated_course(Path(scratch, "loops"), unit, LOOPING_STUDENTS, seed=1)
        for path in course.glob("submitted/*/*/*.ipynb"):
            notebook = json.loads(path.read_text())
            notebook["cells"].append({"cell_type": "code", "source": "while True: pass"})
            path.write_text(json.dumps(notebook))
        looping = seconds(course, "workbook", "grade")
    print(f"\n{LOOPING_STUDENTS} notebooks, each with an endless loop: {looping:.1f} s.")


if __name__ == "__main__":
    main()
