"""Feedback in the form of the student's own upload, whose name Canvas gives to the file."""

import html
import io
import re
import textwrap
import zipfile
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

import msgspec
import nh3

from grader.notebooks.master import PYTHON_KERNEL, cell_json

TEXT_ENDINGS = ("", ".txt", ".md", ".py", ".json", ".csv", ".rmd", ".qmd", ".r")
PICTURE_ENDINGS = (".pdf", ".png", ".jpg", ".jpeg")
SECTION = re.compile(r"<section\b.*?</section>", re.S)
FORMULA = re.compile(r"<(var|samp)>(.*?)</\1>", re.S)
MAX_PICTURE_LINES = 60
# Gives the pages by file name. Its argument says whether to keep formulas as TeX.
Pages = Callable[[bool], Mapping[str, str]]


def as_upload(name: str, pages: Pages) -> bytes | None:
    """A file that opens under this name, or None if we cannot write one of that kind."""
    ending = PurePosixPath(name).suffix.lower()
    if ending == ".ipynb":
        return _notebook(_sections(pages))
    if ending == ".zip":
        return zipped({page: text.encode() for page, text in pages(False).items()})
    if ending in (".html", ".htm"):
        return "".join(pages(False).values()).encode()
    if ending in TEXT_ENDINGS:
        return _plain_text(_sections(pages)).encode()
    if ending in PICTURE_ENDINGS:
        return _picture(_plain_text(_sections(pages)), ending[1:])
    return None


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def _sections(pages: Pages) -> list[str]:
    return [section for page in pages(True).values() for section in SECTION.findall(page)]


def _notebook(sections: list[str]) -> bytes:
    """Markdown cells, since they need no trust and no kernel, and running them clears nothing."""
    cells = [
        cell_json("markdown", f"feedback-{index}", _as_markdown(section), {})
        for index, section in enumerate(sections)
    ]
    metadata = {"kernelspec": PYTHON_KERNEL}
    return msgspec.json.encode(
        {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    )


def _as_markdown(section: str) -> str:
    """One line of HTML, which Markdown leaves alone. Its only bare dollars are round formulas."""
    # The notebook shows no style sheet, and links between its cells lead nowhere.
    section = re.sub(r"</?a\b[^>]*>", "", section).replace("h3>", "h4>")
    section = section.replace("</span> <span>", "</span> — <span>")
    section = section.replace("<td>", '<td style="text-align:left">')
    pieces = []
    for index, piece in enumerate(triples := FORMULA.split(section)):
        if index % 3 == 0:
            piece = piece.replace("$", "<span>&#36;</span>").replace("\\", "&#92;")
            pieces.append(piece.replace("\r", "").replace("\n", "&#10;").replace("`", "&#96;"))
        elif index % 3 == 2:
            dollars = "$" if triples[index - 1] == "var" else "$$"
            latex = html.unescape(piece).replace("<", r"\lt ").replace(">", r"\gt ")
            pieces.append(f"{dollars}{' '.join(latex.split())}{dollars}")
    return "".join(pieces)


def _plain_text(sections: list[str]) -> str:
    text = html.unescape(nh3.clean("\n".join(sections).replace("</td>", "  </td>"), tags=set()))
    return re.sub(r"\n\s*\n", "\n\n", text).strip() + "\n"


def _picture(text: str, kind: str) -> bytes:
    """Such an upload holds no notebook, so its feedback is a few lines."""
    from matplotlib.figure import Figure

    lines = [each for line in text.splitlines() for each in textwrap.wrap(line, 75) or [""]]
    figure, content = Figure((8.3, 11.7)), io.BytesIO()
    figure.text(0.08, 0.95, "\n".join(lines[:MAX_PICTURE_LINES]), va="top", parse_math=False)
    figure.savefig(content, format=kind)
    return content.getvalue()
