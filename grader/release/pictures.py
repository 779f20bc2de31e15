"""Refusing a picture file that only a model answer shows. Every file beside a master goes out."""

import re
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from grader.errors import CourseFault
from grader.notebooks.outline import Cell

PICTURE = re.compile(r"""!\[[^\]]*\]\(<?([^)>"]+)|<img\b[^>]*\bsrc=["']([^"']+)""")


def refuse_answer_pictures(master: list[Cell], released: NotebookNode, folder: Path) -> None:
    public = unquote("\n".join(cell.source for cell in released.cells))
    for cell in master:
        for found in PICTURE.finditer(cell.source if cell.cell_type == "markdown" else ""):
            name = unquote(found[found.lastindex or 0]).strip()
            if name not in public and ":" not in name and (folder / name).is_file():
                raise CourseFault(
                    f"source/{folder.name}",
                    f"the file {name} would give students a picture from an answer. "
                    "Paste the picture into the cell, and delete the file",
                )
