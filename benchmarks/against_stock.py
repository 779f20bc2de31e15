"""`workbook` against stock nbgrader, unit by unit, on the same simulated class."""

import statistics
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.stock import CORES, marks_in, time_stock
from benchmarks.timing import heading, row, seconds, simulated_course
from grader.course.course import Course

CORE_UNITS = ("01", "02", "04", "05")


@click.command(help=__doc__)
@click.argument("units", nargs=-1)
@click.option("--students", default=300, show_default=True)
@click.option("--sample", default=8, show_default=True, help="Notebooks for each stock run.")
@click.option("--seed", default=0, show_default=True)
def main(units: tuple[str, ...], students: int, sample: int, seed: int) -> None:
    print(f"{students} students, {CORES} cores. Seconds for whole commands.")
    if (sample := min(sample, students)) < students:
        print(f"Stock is timed on {sample} notebooks a process and scaled; start-up counts once.")
    heading(
        "Unit",
        "grade",
        "stock",
        "ratio",
        "stock, split",
        "ratio",
        "feedback",
        "stock",
        "ratio",
        "mark",
        "stock",
    )
    core, differences, compared = [], [], 0
    for unit in Course.open(Path.cwd()).units(units):
        with tempfile.TemporaryDirectory() as scratch:
            course = simulated_course(Path(scratch, "course"), unit, students, seed)
            stock = time_stock(course, unit, sample)
            grade, feedback = (seconds(course, "workbook", step) for step in ("grade", "feedback"))
            mark = seconds(course, "workbook", "mark", min(course.glob("submitted/*/*/*.ipynb")))
            ours = marks_in(course, unit)
        ratios = stock.serial / grade, stock.split / grade
        row(
            unit, grade, stock.serial, ratios[0], stock.split, ratios[1],
            feedback, stock.feedback, stock.feedback / feedback, mark, stock.one_notebook,
        )  # fmt: skip
        core += [ratios] if unit.startswith(CORE_UNITS) else []
        compared += len(stock.marks)
        differences += [
            (unit, key, ours[key], m) for key, m in stock.marks.items() if ours[key] != m
        ]
    if core:
        serial, split = map(statistics.geometric_mean, zip(*core))
        print(f"\nGeometric mean of the core units: {serial:.1f} (serial), {split:.1f} (split).")
    print(f"{compared - len(differences)} of {compared} per-question marks equal stock's.")
    if differences:
        sys.exit("\n".join(map(str, differences)))


if __name__ == "__main__":
    main()
