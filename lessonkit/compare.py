"""Fair comparison of plain data."""

import math
from typing import Any

# Room for floating-point error, far below any precision that a question asks for.
NOISE = 1e-9


def is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def word(text: str) -> str:
    """Text without the case, spacing and brackets that do not change a choice: "(B)" is "b"."""
    return text.strip(" \t\n().'\"").casefold()


def matches(value: Any, expected: Any, places: int | None = None, any_order: bool = False) -> bool:
    """Whether `value` is `expected` to `places` decimal places; None asks for the exact value."""
    if isinstance(expected, list):
        if not isinstance(value, list) or len(value) != len(expected):
            return False
        if any_order:
            value, expected = sorted(value, key=_order), sorted(expected, key=_order)
        return all(matches(a, b, places) for a, b in zip(value, expected))
    if isinstance(expected, dict):
        return (
            isinstance(value, dict)
            and value.keys() == expected.keys()
            and all(matches(value[key], item, places) for key, item in expected.items())
        )
    value = unwrapped(value)
    if isinstance(expected, str):
        return isinstance(value, str) and word(value) == word(expected)
    if expected is None or not is_number(value):
        return value is None and expected is None
    if not math.isfinite(expected):
        return str(value) == str(expected)
    half_a_unit = 0 if places is None else 0.5 * 10.0**-places
    return abs(value - expected) <= half_a_unit + NOISE * max(1, abs(expected))


def unwrapped(value: Any) -> Any:
    """The item inside a one-item list, which is how NumPy often returns a single result."""
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value


def leaves(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [leaf for item in value for leaf in leaves(item)]
    return [value]


def rounded(value: Any, places: int | None) -> Any:
    """Round as a person does, with halves away from zero."""
    if isinstance(value, list):
        return [rounded(item, places) for item in value]
    if places is None or not isinstance(value, float) or not math.isfinite(value):
        return value
    nudge = min(NOISE / 10, 10.0 ** -(places + 3))
    return round(value + math.copysign(nudge, value), places) + 0.0


def outline(value: Any) -> Any:
    """A value's shape and types, with nothing of its content."""
    if isinstance(value, list):
        return [outline(item) for item in value]
    return None if value is None else type(value)()


def _order(item: Any) -> tuple[float, str]:
    return (item, "") if is_number(item) else (0, word(str(item)))
