"""Figures with controls. Each unit's explorers are in the module named after it."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from matplotlib.figure import Figure

from lessonkit.content import find_content
from lessonkit.figures import as_html


@dataclass(frozen=True)
class Slider:
    label: str
    low: float
    high: float
    step: float
    start: float

    @property
    def extremes(self) -> Sequence[Any]:
        return self.low, self.high

    def widget(self) -> Any:
        whole = all(isinstance(value, int) for value in (self.low, self.step))
        kind = widgets.IntSlider if whole else widgets.FloatSlider
        places = len(f"{self.step:.6f}".rstrip("0").partition(".")[2])
        return kind(
            value=self.start,
            min=self.low,
            max=self.high,
            step=self.step,
            readout_format="d" if whole else f".{places}f",
            continuous_update=False,
        )


@dataclass(frozen=True)
class Choice:
    label: str
    options: Sequence[Any]
    start: Any

    @property
    def extremes(self) -> Sequence[Any]:
        return self.options

    def widget(self) -> Any:
        return widgets.Dropdown(options=self.options, value=self.start)


@dataclass(frozen=True)
class Explorer:
    """Call it in a notebook to show it. Keyword arguments go on to the drawing function."""

    paint: Callable[..., str]
    controls: dict[str, Slider | Choice]

    def draw(self, **settings: Any) -> tuple[Figure, str]:
        """The figure and its caption, with each control at its start unless given."""
        figure = Figure(figsize=(7.5, 3.9))
        figure.subplots_adjust(left=0.1, right=0.97, bottom=0.14, top=0.9, wspace=0.32)
        starts = {name: control.start for name, control in self.controls.items()}
        return figure, self.paint(figure, **starts | settings)

    def widget(self, **data: Any) -> Any:
        inputs = {name: control.widget() for name, control in self.controls.items()}
        # An HTML widget, because an Output widget can stall a notebook run without a browser.
        picture = widgets.HTML()

        def redraw(_change: object = None) -> None:
            figure, caption = self.draw(**data, **{n: each.value for n, each in inputs.items()})
            text = f'<p role="status" style="line-height:1.4">{html.escape(caption)}</p>'
            picture.value = as_html(figure, caption) + text

        for name, each in inputs.items():
            each.description = self.controls[name].label
            each.style.description_width = "min(13em, 40%)"
            each.layout = {"width": "auto", "max_width": "34em"}
            each.observe(redraw, "value")
        redraw()
        return widgets.VBox([*inputs.values(), picture])

    def __call__(self, **data: Any) -> None:
        display(self.widget(**data))


def explorer(**controls: Slider | Choice) -> Callable[[Callable[..., str]], Explorer]:
    """Give controls to `paint(figure, **values)`, which draws and returns a caption."""
    return lambda paint: Explorer(paint, controls)


find_content()
