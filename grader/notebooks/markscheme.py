"""Reading the mark scheme of a hand-marked cell as items to tick and notes for the marker."""

import re
from dataclasses import dataclass

REGION = re.compile(r"^[^\n]*BEGIN MARK SCHEME[^\n]*\n(.*?)^[^\n]*END MARK SCHEME.*?$", re.S | re.M)
NUMBER = r"(?P<points>[+−-]?(?:\d+(?:[.,]\d+)?|\.\d+))"
UNIT = r" *(?:points?|pts?|marks?)\b"
BULLET = r"(?:[-*+]|\d+[.)]) +"
ITEM_FORMS = [
    re.compile(form, re.I)
    for form in (
        # "- 0.5: text" and "- **1 point:** text"
        rf"{BULLET}\**{NUMBER}(?:{UNIT})?\**(?::\**| [-–—]) +(?P<text>.+)",
        # "1 point for text" and "- (2 marks) text"
        rf"(?:{BULLET})?[(\[]?{NUMBER}{UNIT}[)\]]?:? +(?P<text>.+)",
        # "- text (1 point)"
        rf"{BULLET}(?P<text>.+?) *[(\[]{NUMBER}{UNIT}[)\]]\.?",
    )
]


@dataclass
class MarkScheme:
    # The rest of the cell.
    model_answer: str
    items: list[tuple[float, str]]
    notes: str


def mark_scheme_in(source: str, is_code: bool = False) -> MarkScheme:
    """A line that gives no points is a note, so prose is kept whole."""
    items: list[tuple[float, str]] = []
    notes, in_item = [], False
    for line in "\n".join(REGION.findall(source)).splitlines():
        line = re.sub(r"^\s*#+ ?", "", line) if is_code else line
        found = next(filter(None, (form.fullmatch(line.strip()) for form in ITEM_FORMS)), None)
        if found:
            points = float(found["points"].replace(",", ".").replace("−", "-"))
            items.append((points, found["text"]))
        elif in_item and line.strip() and line[0].isspace():
            items[-1] = items[-1][0], f"{items[-1][1]} {line.strip()}"
            continue
        else:
            notes.append(line)
        in_item = bool(found)
    return MarkScheme(REGION.sub("", source).strip(), items, "\n".join(notes).strip())
