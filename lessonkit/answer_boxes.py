"""Boxes and buttons for answering a twin.

The question and the replies are ordinary outputs, so they stay in a saved notebook, show their
maths, and can be read where widgets cannot.
"""

from typing import Any

import ipywidgets as widgets
from IPython.display import display

from lessonkit.practice import Practice

NOTHING = {"text/plain": ""}


def show_boxes(practice: Practice, statement: Any) -> None:
    """`statement` is the handle of the output that shows the question."""
    boxes = {name: _box(name, max(map(len, practice.names))) for name in practice.names}
    buttons = [widgets.Button(description=text) for text in ("Check", "Show steps", "Another twin")]
    buttons[0].button_style = "primary"
    row = widgets.HBox(buttons, layout={"flex_flow": "row wrap"})
    display(widgets.VBox([*boxes.values(), row]))
    verdict, steps = (display(NOTHING, raw=True, display_id=True) for _ in range(2))

    def check(_event: object) -> None:
        typed = {name: box.value for name, box in boxes.items()}
        verdict.update(practice.typed_verdict(typed), raw=True)

    def another(_event: object) -> None:
        statement.update(practice.deal(), raw=True)
        for box in boxes.values():
            box.value = ""
        for reply in (verdict, steps):
            reply.update(NOTHING, raw=True)

    buttons[0].on_click(check)
    buttons[1].on_click(lambda _event: steps.update(practice.working(), raw=True))
    buttons[2].on_click(another)


def _box(name: str, longest: int) -> Any:
    return widgets.Text(
        description=name,
        placeholder="a value or a calculation",
        style={"description_width": f"min({longest + 1}ch, 45%)"},
        layout={"width": "auto", "max_width": "40em"},
    )
