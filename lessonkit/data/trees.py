"""Three trees that fit the tax table, and an invented day in a greenhouse."""

from typing import Any

import numpy as np

from lessonkit.data import Table
from lessonkit.personal import Dice

TAX_NAMES, TAX_CLASSES = ("refund", "married", "income"), ("No", "Yes")
_NO, _YES = {"predict": 0}, {"predict": 1}


def _ask(name: str, threshold: float, left: Any, right: Any) -> dict[str, Any]:
    return {"feature": TAX_NAMES.index(name), "threshold": threshold, "left": left, "right": right}


_BY_INCOME = _ask("income", 80, _NO, _YES)
TAX_TREES = {
    "Tree A": _ask("refund", 0.5, _ask("married", 0.5, _BY_INCOME, _NO), _NO),
    "Tree B": _ask("married", 0.5, _ask("refund", 0.5, _BY_INCOME, _NO), _NO),
    "Tree C": _ask("income", 97.5, _BY_INCOME, _NO),
}


def greenhouse(batch: str, count: int = 60) -> Table:
    """Invented readings from a poor thermometer. Each batch name gives other readings."""
    dice = Dice(f"greenhouse/{batch}")
    hour = np.sort(dice.sample(range(2400), count)) / 100
    noise = np.array([sum(dice.integers(-25, 25, 3)) for _ in hour]) / 10
    return Table(hour=hour, celsius=(18 - 6 * np.cos((hour - 2) * np.pi / 12) + noise).round(1))
