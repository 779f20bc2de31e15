"""Turning the pages into a site with Sphinx."""

import html
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from grader.course.files import atomic_write
from grader.errors import WorkbookError
from grader.markup import MATH_STYLE

SETTINGS = {
    "extensions": ["myst_parser", "grader.site.extension"],
    "myst_enable_extensions": ["amsmath", "dollarmath", "strikethrough"],
    "myst_dmath_allow_digits": False,
    "myst_dmath_allow_labels": False,
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 6,
    "smartquotes": False,
    "html_theme": "furo",
    "html_math_renderer": "mathml",
    "html_static_path": ["static"],
    "html_css_files": ["site.css"],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
    # An excerpt has to be fetched, which a browser refuses when there is no server.
    "html_show_search_summary": False,
}


def build(title: str, pages: dict[str, str], destination: Path) -> None:
    """`pages` has the Markdown of each page, by its file's name."""
    # Sphinx publishes any file that a page links to, so it works far from the course's answers.
    with tempfile.TemporaryDirectory(prefix="workbook-") as name:
        source = Path(name, "pages")
        # The theme writes the title as it is.
        settings = SETTINGS | {"project": html.escape(title), "html_title": html.escape(title)}
        files = pages | {
            "conf.py": "".join(f"{key} = {value!r}\n" for key, value in settings.items()),
            "static/site.css": Path(__file__).with_name("site.css").read_text() + str(MATH_STYLE),
        }
        for file, text in files.items():
            atomic_write(source / file, text.encode())
        command = [sys.executable, "-P", "-m", "sphinx", "-q", "-d", "trees", "pages", "html"]
        ran = subprocess.run(command, cwd=name, capture_output=True, text=True, errors="replace")
        if ran.returncode:
            raise WorkbookError(f"Sphinx could not build the site:\n{ran.stderr.strip()}")
        shutil.move(Path(name, "html"), destination)
