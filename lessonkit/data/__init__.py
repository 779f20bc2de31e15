"""The course's data. CREDITS.md in this folder says where each table comes from."""

import csv
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lessonkit.content import find_content

MISSING = ("", "NA", "N/A")


class Table(SimpleNamespace):
    """Named columns of equal length: `cars.mpg` is a NumPy array."""

    def __init__(self, **columns: Any) -> None:
        super().__init__(**{name: np.array(column) for name, column in columns.items()})

    @property
    def columns(self) -> list[str]:
        return list(vars(self))

    def matrix(self, *names: str) -> NDArray[np.float64]:
        """The named columns side by side, with shape (rows, len(names))."""
        return np.column_stack([getattr(self, name) for name in names]).astype(float)


def load(name: str) -> Table:
    """A fresh copy of a table.

    "cars", "houses", "penguins", "diabetes", "breast_cancer", "shuttle", "concrete", "co2" and
    "sleep" are real. So are "cars_raw" and "penguins_raw", which have missing values.
    "deliveries", "batteries", "flats", "flats_waiting", "orchards" and "orchards_new" are
    invented. CREDITS.md, in this folder, gives the source of each.
    """
    return Table(**_read(Path(__path__[0], f"{name}.csv")))


@cache
def _read(path: Path) -> dict[str, NDArray[Any]]:
    with path.open(encoding="utf-8", newline="") as file:
        return {title: _column(cells) for title, *cells in zip(*csv.reader(file))}


def _column(cells: list[str]) -> NDArray[Any]:
    """Numbers, with NaN for each missing one, if all that is there are numbers. Otherwise text."""
    try:
        return np.array(["nan" if cell.strip() in MISSING else cell for cell in cells], dtype=float)
    except ValueError:
        return np.array(cells)


find_content()
