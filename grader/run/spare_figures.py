"""Empty figures and axes, made before any fork. Making them takes longer than filling them."""

from functools import wraps
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec

SPARES = 4
DEFAULTS = {"figsize": None, "dpi": None, "facecolor": None, "edgecolor": None, "frameon": True}
_figures: list[Figure] = []
_axes: dict[Figure, Axes] = {}
# The style that they were made in.
_style: dict[str, Any] = {}
_margins: dict[str, float] = {}
_add_new_subplot = Figure.add_subplot


def install() -> None:
    Figure.add_subplot = _add_subplot  # type: ignore[assignment, method-assign]


def prepare() -> None:
    _style.update(dict.items(rcParams))
    _figures[:] = [Figure() for _ in range(SPARES)]
    _margins.update(vars(_figures[0].subplotpars))
    for figure in _figures:
        _axes[figure] = _add_new_subplot(figure)
        figure.delaxes(_axes[figure])


def take(options: dict[str, Any]) -> Figure | None:
    """What `Figure(**options)` would be, if a spare can be that."""
    size = options.get("figsize")
    is_in_inches = type(size) is tuple and len(size) == 2 and set(map(type, size)) <= {int, float}
    others = {name for name, value in options.items() if value is not DEFAULTS.get(name, ...)}
    if not _figures or others - ({"figsize"} if is_in_inches else set()) or _is_restyled():
        return None
    figure = _figures.pop()
    if size:
        figure.set_size_inches(size, forward=False)
    return figure


@wraps(_add_new_subplot)
def _add_subplot(figure: Figure, *place: Any, **options: Any) -> Any:
    axes: Any = _axes.pop(figure, None)
    is_usual = [type(each) for each in place] in ([], [SubplotSpec])
    is_usual &= all(value is None for value in options.values())
    if not axes or not is_usual or options.keys() - {"sharex", "sharey"} or _is_restyled():
        return _add_new_subplot(figure, *place, **options)
    if place or vars(figure.subplotpars) != _margins:
        axes.set_subplotspec(place[0] if place else axes.get_subplotspec())
    return _add_new_subplot(figure, axes)


def _is_restyled() -> bool:
    return not dict.__eq__(_style, rcParams)
