"""Messages and tables that read well in light and dark themes and as plain text."""

import html
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from lessonkit.personal import normal_id

CheckState = Literal["blank", "problem", "doubt", "follows", "fine"]
SIGNS = {"blank": "○", "problem": "✗", "doubt": "?", "follows": "↳", "fine": "✓"}
COLOURS = {"blank": "#888888", "problem": "#D55E00", "doubt": "#E69F00", "fine": "#009E73"}
# One output, by media type.
Bundle = dict[str, str]


@dataclass(frozen=True)
class Finding:
    state: CheckState
    text: str

    def __str__(self) -> str:
        return f"{SIGNS[self.state]} {self.text}"


def see(section: str) -> str:
    return f"See “{section}” in the lesson." if section else ""


def brief(value: Any, places: int = 4) -> str:
    """A value as a person would write it: 3 for 3.0, and no long tail of decimals."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return "[" + ", ".join(brief(item, places) for item in value) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k!r}: {brief(v, places)}" for k, v in value.items()) + "}"
    if isinstance(value, float):
        tiny = 1e-12 < abs(value) < 10**-places
        return f"{value:.2g}" if tiny else f"{round(value, places) + 0.0:.15g}"
    return repr(value)


def code_spans(text: str) -> str:
    """Text as safe HTML, with `backticks` set as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text, quote=False))


def message(heading: str, lines: Iterable[str] = (), colour: str = COLOURS["blank"]) -> Bundle:
    """The colour is only a stripe beside it: the words carry the meaning."""
    lines = list(lines)
    body = "".join(f'<div style="margin-top:.3em">{code_spans(line)}</div>' for line in lines)
    style = (
        f"border-left:4px solid {colour};padding:.3em .8em;text-align:left;overflow-wrap:anywhere"
    )
    markup = f'<div role="status" style="{style}"><b>{code_spans(heading)}</b>{body}</div>'
    return {"text/html": markup, "text/plain": "\n".join([heading, *lines])}


def say(heading: str, lines: Iterable[str] = (), colour: str = COLOURS["blank"]) -> None:
    show(message(heading, lines, colour))


def table(columns: Mapping[str, Iterable[Any]], places: int = 4) -> None:
    """Show columns side by side under their titles."""
    cells = [
        [title, *(cell if isinstance(cell, str) else brief(cell, places) for cell in column)]
        for title, column in columns.items()
    ]
    titles, *rows = zip(*cells, strict=True)
    widths = [max(map(len, column)) for column in cells]

    def row_html(row: Iterable[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row) + "</tr>"

    body = "".join(row_html(row, "td") for row in rows)
    markup = f"<table><thead>{row_html(titles, 'th')}</thead><tbody>{body}</tbody></table>"
    lines = ["  ".join(map(str.rjust, row, widths)) for row in (titles, *rows)]
    show({"text/html": markup, "text/plain": "\n".join(lines)})


def welcome(student_id: object) -> None:
    """Say whose numbers these are, or ask for the id."""
    if normal_id(student_id):
        say(f"The numbers in this notebook are those of `{normal_id(student_id)}`.")
        return
    lines = ["Your numbers depend on it. Type it in the cell above, then run both cells again."]
    if user := os.environ.get("JUPYTERHUB_USER"):
        lines.append(f'You are signed in as {user}, so you probably want `student_id = "{user}"`.')
    say("Your student id is blank.", lines, COLOURS["problem"])


def show(bundle: Bundle, **options: Any) -> Any:
    from IPython.display import display  # The judge uses this module, and has no need of IPython.

    return display(bundle, raw=True, **options)
