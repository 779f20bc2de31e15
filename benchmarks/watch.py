"""`workbook watch`: one submission against stock nbgrader, a rush, and memory over a term."""

import math
import random
import re
import secrets
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import cycle, islice
from pathlib import Path

import click
import psutil
from nbgrader.utils import notebook_hash

from benchmarks.stock import CORES, copy_for_stock
from benchmarks.timing import heading, row, seconds, simulated_course, start
from grader.course.course import Course
from grader.course.layout import CONFIG_FILE, SECRET_FILE, TIMESTAMP_FILE

STOCK_STEPS = ("collect", "autograde", "generate_feedback", "release_feedback")
MAX_WAIT_SECONDS = 300
SINGLES, CHECKPOINTS, IN_FLIGHT = 5, 5, 30


@dataclass
class Submission:
    time: float
    page: Path

    def wait(self) -> float:
        """Seconds from the end of handing in until the page was in the exchange."""
        while not self.page.exists():
            if time.time() > self.time + MAX_WAIT_SECONDS:
                sys.exit(f"No feedback came within {MAX_WAIT_SECONDS} seconds.")
            time.sleep(0.05)
        return self.page.stat().st_ctime - self.time


@dataclass
class Exchange:
    """It writes what `nbgrader submit` does, whose own work would take the cores being timed."""

    course: Path
    handout: Path
    work: Path

    def submit(self, student: str, with_handout: bool = True) -> Submission:
        unit, secret = self.handout.name, secrets.token_hex(64)
        top = self.course / "exchange/supervised-learning"
        stamp = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f} UTC"
        folder = top / "inbound" / f"{student}+{unit}+{stamp}+{secret[:12]}"
        for source in [self.handout] * with_handout + [self.work / student / unit]:
            shutil.copytree(source, folder, dirs_exist_ok=True)
        (folder / TIMESTAMP_FILE).write_text(stamp)
        (folder / SECRET_FILE).write_text(secret)
        folder.chmod(0o777)
        name = notebook_hash(secret=secret, notebook_id=unit)
        return Submission(time.time(), top / "feedback" / f"{name}.html")


def stock_seconds(ours: Exchange, student: str) -> float:
    """The better of two runs. Call it before anything is graded."""
    times, unit = [], ours.handout.name
    for run in ("first", "second"):
        root = copy_for_stock(ours.course, ours.course.with_name(run), [])
        shutil.copytree(ours.course / "exchange", root / "exchange")
        with (root / CONFIG_FILE).open("a") as settings:
            settings.write(f"get_config().Exchange.root = {str(root / 'exchange')!r}\n")
        submission = Exchange(root, ours.handout, ours.work).submit(student)
        for step in STOCK_STEPS:
            seconds(root, "nbgrader", step, unit)
        times.append(submission.wait())
    return min(times)


def alone(exchange: Exchange, students: list[str]) -> list[float]:
    waits = []
    for student in students[:SINGLES]:
        time.sleep(1)
        waits.append(exchange.submit(student).wait())
    return waits


def rush(exchange: Exchange, students: list[str], per_minute: int) -> list[float]:
    """They arrive at random, as independent students do."""
    chance, length = random.Random(0), len(students) * 60 / per_minute
    began, submissions = time.time(), []
    for student, moment in zip(students, sorted(chance.uniform(0, length) for _ in students)):
        time.sleep(max(0, began + moment - time.time()))
        submissions.append(exchange.submit(student))
    return sorted(each.wait() for each in submissions)


def megabytes(pid: int) -> float:
    """All its processes together. The least of several readings leaves out a passing review."""
    readings: list[int] = []
    while len(readings) < 10:
        with suppress(psutil.Error):
            family = [psutil.Process(pid), *psutil.Process(pid).children(True)]
            readings.append(sum(each.memory_full_info().pss for each in family))
        time.sleep(0.3)
    return min(readings) / 2**20


def term(exchange: Exchange, students: list[str], submissions: int, pid: int) -> None:
    heading("More submissions", "MB", "Seconds for one more")
    turns, done = cycle(students), 0
    for checkpoint in range(1, CHECKPOINTS + 1):
        while left := submissions * checkpoint // CHECKPOINTS - done:
            batch = list(islice(turns, min(left, IN_FLIGHT, len(students))))
            for each in [exchange.submit(student, with_handout=False) for student in batch]:
                each.wait()
            done += len(batch)
        row(done, megabytes(pid), statistics.median(alone(exchange, students)))


@click.command(help=__doc__)
@click.argument("unit", default="04")
@click.option("--students", default=300, show_default=True, help="All submit in the rush.")
@click.option("--per-minute", default=300, show_default=True, help="The rate of the rush.")
@click.option("--submissions", default=5_000, show_default=True, help="For memory; 0 skips it.")
def main(unit: str, students: int, per_minute: int, submissions: int) -> None:
    (unit,) = Course.open(Path.cwd()).units([unit])
    print(f"{unit}, {students} simulated students, {CORES} cores.")
    with tempfile.TemporaryDirectory() as scratch:
        course = simulated_course(Path(scratch, "course"), unit, students, seed=0)
        work = (course / "submitted").rename(Path(scratch, "work"))
        everyone = sorted(each.name for each in work.iterdir())
        (roster := Path(scratch, "roster.csv")).write_text("\n".join(["id", *everyone]))
        with (course / CONFIG_FILE).open("a") as settings:
            settings.write("c.Feedback.tries = 1_000_000\n")
        seconds(course, "workbook", "roster", roster)
        seconds(course, "workbook", "due", unit, "2099-01-01 12:00")
        seconds(course, "nbgrader", "release_assignment", unit)
        exchange = Exchange(course, course / "release" / unit, work)
        stock = stock_seconds(exchange, everyone[0])

        with start(course, ["workbook", "watch"]) as watch:
            try:
                while f"{unit} is ready" not in (log := (course / "commands.log").read_text()):
                    if watch.poll() is not None or re.search("has to wait|Work waits", log):
                        sys.exit(log[-2000:])
                    time.sleep(0.2)
                waits = alone(exchange, everyone)
                heading("Seconds for one: median", "slowest", "stock", "stock / median")
                row(median := statistics.median(waits), max(waits), stock, stock / median)
                waits = rush(exchange, everyone, per_minute)
                heading(f"Seconds at {per_minute} a minute: median", "95%", "slowest")
                row(statistics.median(waits), waits[math.ceil(0.95 * len(waits)) - 1], waits[-1])
                if submissions:
                    term(exchange, everyone, submissions, watch.pid)
            finally:
                watch.terminate()


if __name__ == "__main__":
    main()
