"""Putting each question's number and points in its heading, so that authors state them once."""

import re
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from grader.notebooks.outline import USES_SCHEME
from grader.notebooks.stubs import Converted

HEADING = re.compile(r"^(#+) +.*$", re.M)
QUESTION = re.compile(
    r"#+ +Question(?: (?P<number>\d+))?(?P<title>:.*?)?"
    r"(?: \([\d.]+ points?(?P<remark>,[^)]*)?\))? *"
)


class CompleteHeadings(NbGraderPreprocessor):
    """A number that the author typed is kept, since other prompts may refer to it."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Converted:
        if not any(USES_SCHEME.search(cell.source) for cell in nb.cells):
            return nb, resources
        headings = [
            (index, heading)
            for index, cell in enumerate(nb.cells)
            for heading in (HEADING.finditer(cell.source) if cell.cell_type == "markdown" else ())
            if not cell.metadata.get("nbgrader", {}).get("solution")
        ]
        number = 0
        for place, (start, heading) in enumerate(headings):
            if not (question := QUESTION.fullmatch(heading[0])):
                continue
            ends = (i for i, later in headings[place + 1 :] if len(later[1]) <= len(heading[1]))
            cells = nb.cells[start : next(ends, None)]
            points = sum(float(c.metadata.get("nbgrader", {}).get("points", 0)) for c in cells)
            number = int(question["number"] or number + 1)
            worth = f"{points:g} point{'s' * (points != 1)}{question['remark'] or ''}"
            complete = f"{heading[1]} Question {number}{question['title'] or ''} ({worth})"
            if points:
                nb.cells[start].source = nb.cells[start].source.replace(heading[0], complete, 1)
        return nb, resources
