"""A unit's page, and the names by which the syllabus and the glossary refer to it."""

import html
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

from markdown_it import MarkdownIt
from myst_parser.mdit_to_docutils.base import default_slugify
from nbformat import NotebookNode

from grader.course import layout
from grader.course.course import Course
from grader.site.cells import lesson_markdown, raw_html
from grader.site.lessons import files_beside

TITLE = re.compile(r"\s*# +(.+)\n?")
NO_LESSON = "This unit has no lesson."


@dataclass
class UnitPage:
    name: str
    # The unit's name before any renaming of its folder.
    alias: str
    title: str
    body: str
    handout: Path | None

    @classmethod
    def of(cls, course: Course, unit: str, lesson: NotebookNode | None) -> "UnitPage":
        body = lesson_markdown(lesson, files_beside(course, unit)) if lesson else NO_LESSON
        title = re.sub(r"^0*(\d+) ", r"\1. ", unit.replace("_", " "))
        if found := TITLE.match(body):
            title, body = found[1].strip(), body[found.end() :]
        handout = handout_of(course, unit)
        alias = course.lesson(unit).stem
        return cls(unit, alias, title, body, handout if handout.exists() else None)

    @property
    def file(self) -> str:
        return "units/" + re.sub(r"[^-\w]", "_", self.name) + ".md"

    def is_called(self, name: str) -> bool:
        """In full, or by its number."""
        numbers = {each.partition("_")[0].lstrip("0") for each in (self.name, self.alias)}
        return name in (self.name, self.alias) or (name.isdigit() and name.lstrip("0") in numbers)

    def link(self, text: str = "") -> str:
        return f"[{text or self.title}](/{self.file})"

    @cached_property
    def headings(self) -> set[str]:
        tokens = MarkdownIt().parse(self.body)
        return {text.content for tag, text in pairwise(tokens) if tag.type == "heading_open"}

    def section_link(self, heading: str) -> str:
        if heading not in self.headings:
            return heading
        # MyST leaves formulas out of a heading's address.
        slug = "" if "$" in heading else f"#{default_slugify(heading)}"
        return f"[{heading}](/{self.file}{slug})"

    def download(self, top: str = "") -> str:
        """`top` leads from the page that has the link to the top of the site."""
        if not self.handout:
            return "Not released yet"
        address = html.escape(f"{top}{layout.HANDOUTS}/{quote(self.handout.name)}")
        return f'<a href="{address}" download>Download</a>'

    def markdown(self) -> str:
        offer = raw_html(f'<p class="handout">This unit\'s hand-out: {self.download("../")}</p>')
        return f"# {self.title}\n\n{offer}\n\n{self.body}\n"


def handout_of(course: Course, unit: str) -> Path:
    return course.root / layout.HANDOUTS / f"{unit}.zip"
