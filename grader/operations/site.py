"""Writing the course's web site."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from grader.course import layout
from grader.course.course import Course
from grader.errors import WorkbookError
from grader.notebooks.master import load_masters
from grader.operations.release import release
from grader.release.leaks import leaks
from grader.site import pages
from grader.site.build import build
from grader.site.lessons import executed_lessons
from grader.site.units import UnitPage, handout_of
from grader.wording import some_of

# It tells a site that may be replaced from a folder of the instructor's own.
MARK_FILE = ".workbook-site"


def write_site(course: Course) -> Iterator[str]:
    site, units = course.root / layout.SITE, course.units()
    if site.exists() and any(site.iterdir()) and not (site / MARK_FILE).exists():
        raise WorkbookError(
            f"The folder {layout.SITE}/ was not made by `workbook site`. Move it, and run again."
        )
    # A clone of a course has what was released, but not the zips.
    released = [unit for unit in units if (course.root / layout.RELEASE / unit).is_dir()]
    if without_zip := [unit for unit in released if not handout_of(course, unit).exists()]:
        yield from release(course, without_zip)
    lessons = executed_lessons(course, units)
    unit_pages = [UnitPage.of(course, unit, lessons.get(unit)) for unit in units]
    texts = _course_pages(course, unit_pages)
    _refuse_leaks(
        course,
        {f"The page {name}": text for name, text in texts.items()}
        | {f"The lesson of {page.name}": page.body for page in unit_pages},
    )
    texts["index.md"] = pages.home(course.title, unit_pages, list(texts))
    texts |= {page.file: page.markdown() for page in unit_pages}
    with tempfile.TemporaryDirectory(prefix=layout.STAGING_PREFIX, dir=course.root) as staging:
        new = Path(staging, layout.SITE)
        build(course.title, texts, new)
        (new / MARK_FILE).touch()
        # GitHub Pages would otherwise hide the folders whose names start with an underscore.
        (new / ".nojekyll").touch()
        (new / layout.HANDOUTS).mkdir()
        for handout in filter(None, (page.handout for page in unit_pages)):
            shutil.copyfile(handout, new / layout.HANDOUTS / handout.name)
        with course.locked():
            if site.exists():
                site.rename(Path(staging, "previous"))
            new.rename(site)
    yield f"Wrote the site: open {layout.SITE}/index.html, or copy {layout.SITE}/ to a web server."
    if waiting := [page.name for page in unit_pages if not page.handout]:
        yield (
            f"It has no hand-out for {some_of(waiting)}. To add those, run `workbook release` "
            "and then `workbook site`."
        )


def _course_pages(course: Course, units: list[UnitPage]) -> dict[str, str]:
    texts = {}
    if text := _read(course.root / "course/syllabus.md"):
        texts["syllabus.md"] = pages.syllabus(text, units, course.all_units())
    if text := _read(course.root / "course/glossary.md"):
        texts["glossary.md"] = pages.glossary(text, units)
    if text := _read(course.root / "lessonkit/data/CREDITS.md"):
        texts["credits.md"] = text
    return texts


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else ""


def _refuse_leaks(course: Course, texts: dict[str, str]) -> None:
    masters = (master for unit in course.units() for master in load_masters(course, unit))
    for leak in leaks([cell for master in masters for cell in master.cells], texts):
        raise WorkbookError(f"{leak}. Take it out, and run `workbook site` again.")
