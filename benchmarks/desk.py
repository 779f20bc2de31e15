"""How soon the next answer appears at the desk, and in Formgrader, in one browser."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from playwright.sync_api import Page, sync_playwright

from benchmarks.timing import PROGRAMS, heading, row, seconds, simulated_course
from grader.course.course import Course
from grader.gradebook.database import connect
from grader.gradebook.standing import standings
from tests.journeys.lab import TOKEN, jupyterlab

DESK_ANSWERS, FORMGRADER_PAGES = 100, 5
PATIENCE_MS = 600_000
# From the key's press until the frame with the next answer has been painted.
TIME_NEXT_ANSWER = """() => {
  window.took = new Promise((resolve) => addEventListener("keydown", (press) => {
    const watcher = new MutationObserver(() => {
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - press.timeStamp)));
    });
    watcher.observe(document.body, { childList: true });
  }, { once: true }));
}"""


@click.command(help=__doc__)
@click.argument("unit", default="04")
@click.option("--students", multiple=True, type=int, default=(300, 3000), show_default=True)
def main(unit: str, students: tuple[int, ...]) -> None:
    (unit,) = Course.open(Path.cwd()).units([unit])
    times = "To do, s", "first answer, s", "next, median ms", "next, 95th percentile"
    heading("Students", *times, "Formgrader's Next, ms", "ratio", "load")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in students:
            course = simulated_course(Path(scratch, str(size)), unit, size, seed=1)
            seconds(course, "workbook", "grade")
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.set_default_timeout(PATIENCE_MS)
            to_do, first, ours = _desk(page, course)
            load = os.getloadavg()[0]
            theirs = _formgrader(page, course, unit, Path(scratch, f"home-{size}"))
            median, slow = statistics.median(ours), statistics.quantiles(ours, n=20)[-1]
            row(size, to_do, first, median, slow, theirs, theirs / median, load)


@contextmanager
def _running(course: Path) -> Iterator[str]:
    command = [str(PROGRAMS / "workbook"), "desk", "--port", "0"]
    with subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, text=True) as desk:
        try:
            assert desk.stdout
            yield next(line for line in desk.stdout if line.startswith("http")).strip()
        finally:
            desk.terminate()


def _desk(page: Page, course: Path) -> tuple[float, float, list[float]]:
    with _running(course) as link:
        page.goto(link)
        began = time.perf_counter()
        page.reload()
        listed = time.perf_counter()
        page.get_by_role("link", name="Mark", exact=True).click()
        page.locator("#total:not(:empty)").wait_for()
        opened, times = time.perf_counter(), list[float]()
        while len(times) < DESK_ANSWERS and page.locator("#mark").count():
            page.keyboard.press("1")
            page.evaluate(TIME_NEXT_ANSWER)
            page.keyboard.press("Enter")
            times.append(page.evaluate("took"))
    return listed - began, opened - listed, times


def _formgrader(page: Page, root: Path, unit: str, home: Path) -> float:
    """The median time until the next page is parsed, before its marks or its maths have loaded."""
    course, times = Course.open(root), []
    with connect(course) as database:
        everyone = standings(course, database, unit).values()
    first = min(each for standing in everyone for each in standing.formgrader_ids.values())
    with jupyterlab(root, home, "workbook", "lab") as address:
        # Its CDN is refused at once, so that no wait for the network counts against it.
        page.route(lambda url: not url.startswith(address), lambda request: request.abort())
        page.goto(f"{address}api/status?token={TOKEN}")
        page.goto(f"{address}formgrader/submissions/{first}/?index=0")
        for _ in range(FORMGRADER_PAGES):
            with page.expect_navigation():
                page.locator("li.next a").first.click()
            times.append(
                page.evaluate("performance.getEntriesByType('navigation')[0].domInteractive")
            )
    return statistics.median(times)


if __name__ == "__main__":
    main()
