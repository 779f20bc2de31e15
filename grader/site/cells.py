"""An executed lesson, as the Markdown that MyST reads."""

import base64
import html
import mimetypes
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

import nh3
from nbformat import NotebookNode

WIDGET = "application/vnd.jupyter.widget-view+json"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
PICTURES = ("image/png", "image/jpeg", "image/gif")
PICTURE_ADDRESS = re.compile(r'(?<=\]\()[^)\s]+|(?<=src=")[^"]+')
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
STILL = "This is a still picture. Open the lesson in the hand-out to move its controls."
# An output may show pictures that it holds, but may neither run nor fetch anything.
CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"a", "area", "map"}, url_schemes={"data"}, url_relative="deny"
)


def lesson_markdown(lesson: NotebookNode, files: dict[str, bytes]) -> str:
    widgets = lesson.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    blocks = []
    for cell in lesson.cells:
        if cell.cell_type == "markdown":
            blocks.append(_with_pictures(cell, files))
        elif cell.cell_type == "code" and cell.source.strip():
            blocks.append(fenced("python", cell.source))
            if shown := "".join(_output(each, widgets) for each in cell.outputs):
                joined = shown.replace("</pre><pre>", "")
                blocks.append(raw_html(f'<div class="output">{joined}</div>'))
    return "\n\n".join(blocks)


def fenced(kind: str, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{kind}\n{text}\n{fence}"


def raw_html(text: str) -> str:
    return fenced("{raw} html", text)


def _with_pictures(cell: NotebookNode, files: dict[str, bytes]) -> str:
    """Attached pictures, and those beside the lesson, go into the page itself."""

    def address(found: re.Match[str]) -> str:
        name = unquote(found[0]).removeprefix("./")
        bundle = cell.get("attachments", {}).get(name.removeprefix("attachment:"), {})
        if name in files and (kind := mimetypes.guess_type(name)[0]):
            bundle = {kind: base64.b64encode(files[name]).decode()}
        return _data_address(bundle) or found[0]

    return PICTURE_ADDRESS.sub(address, cell.source)


def _data_address(bundle: dict[str, Any]) -> str:
    kind = next((each for each in PICTURES if each in bundle), None)
    return f"data:{kind};base64,{''.join(bundle[kind].split())}" if kind else ""


def _output(output: NotebookNode, widgets: dict[str, Any]) -> str:
    if output.output_type == "error":
        return _printed(f"{output.ename}: {output.evalue}\n")
    if output.output_type == "stream":
        # Warnings name folders on the instructor's machine.
        return _printed(output.text) if output.name == "stdout" else ""
    data, text = output.data, output.data.get("text/plain", "")
    if WIDGET in data:
        still = "".join(_widget(data[WIDGET]["model_id"], widgets))
        return f'<div class="explorer">{still}<p class="still">{STILL}</p></div>'
    if address := _data_address(data):
        return f'<img src="{address}" alt="{html.escape(text)}">'
    # A model's diagram needs scripts and styles of its own. Its text says the same.
    if "text/html" in data and "<script" not in data["text/html"]:
        return CLEANER.clean(data["text/html"])
    return _printed(f"{text}\n")


def _widget(model: str, widgets: dict[str, Any]) -> Iterator[str]:
    """What a widget shows at first. For an explorer, that is what `Explorer.draw` gave."""
    widget = widgets.get(model.removeprefix("IPY_MODEL_"), {})
    state = widget.get("state", {})
    for child in state.get("children", ()):
        yield from _widget(child, widgets)
    if widget.get("model_name") == "HTMLModel":
        yield CLEANER.clean(state.get("value", ""))
    elif label := state.get("description"):
        options = state.get("_options_labels")
        index = state.get("index")
        value = options[index] if options and isinstance(index, int) else state.get("value", "")
        setting = f"{value:g}" if isinstance(value, float) else str(value)
        yield f'<p class="control">{html.escape(label)}: <b>{html.escape(setting)}</b></p>'


def _printed(text: str) -> str:
    return f"<pre>{html.escape(COLOUR_CODE.sub('', text))}</pre>"
