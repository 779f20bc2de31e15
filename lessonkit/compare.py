"""Fair comparison of plain data."""

import math
from typing import Any

from lessonkit.plain import LABELLED, is_labelled

# Room for floating-point error, far below any precision that a question asks for.
NOISE = 1e-9


def is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def word(text: str) -> str:
    """Text without the case, spacing and brackets that do not change a choice: "(B)" is "b"."""
    return text.strip(" \t\n().'\"").casefold()


def matches(value: Any, expected: Any, places: int | None = None, any_order: bool = False) -> bool:
    """Whether `value` is `expected` to `places` decimal places; None asks for the exact value."""
    if isinstance(expected, list | dict):
        return _all_match(value, expected, places, any_order)
    value = unwrapped(value)
    if isinstance(expected, str):
        return isinstance(value, str) and word(value) == word(expected)
    if expected is None or not is_number(value):
        return value is None and expected is None
    if not math.isfinite(expected):
        return str(value) == str(expected)
    half_a_unit = 0 if places is None else 0.5 * 10.0**-places
    return abs(value - expected) <= half_a_unit + NOISE * max(1, abs(expected))


def _all_match(value: Any, expected: Any, places: int | None, any_order: bool) -> bool:
    value = aligned(value, expected)
    expected = _rows(expected)
    if isinstance(expected, dict):
        return (
            isinstance(value, dict)
            and value.keys() == expected.keys()
            and all(matches(value[key], item, places) for key, item in expected.items())
        )
    if not isinstance(value, list) or len(value) != len(expected):
        return False
    if any_order:
        value, expected = sorted(value, key=_order), sorted(expected, key=_order)
    return all(matches(a, b, places) for a, b in zip(value, expected))


def aligned(value: Any, expected: Any) -> Any:
    """The outer layer of a value, without differences from `expected` that do no harm.

    Those are an extra axis of length 1, extra keys, and the order of labelled rows and columns.
    The result is None if `expected` has labels and the value has others.
    """
    if is_labelled(expected):
        return _by_label(value, expected)
    if isinstance(expected, dict):
        if is_labelled(value) and value.get("columns") is None:
            value = dict(zip(map(str, value["index"]), value[LABELLED]))
        if not isinstance(value, dict):
            return value
        # An extra dictionary is more structure, such as a branch where a tree should end.
        return {k: v for k, v in value.items() if k in expected or isinstance(v, dict)}
    value = _rows(value)
    if isinstance(expected, list) and len(expected) != 1:
        while isinstance(value, list) and len(value) == 1 and isinstance(value[0], list):
            value = value[0]
    return value


def conformed(value: Any, model: Any) -> Any:
    """A value laid out as its model is, to any depth and without labels: 3, say, for [3.0]."""
    if not isinstance(model, list | dict):
        value = unwrapped(value)
        if isinstance(value, str) and matches(value, model):
            return model
        whole = isinstance(model, int) and isinstance(value, float) and value.is_integer()
        return int(value) if whole and abs(value) < 2**53 else value
    if (outer := aligned(value, model)) is None:
        return bare(value)
    model = _rows(model)
    if isinstance(model, dict) and isinstance(outer, dict):
        return {key: conformed(item, model.get(key)) for key, item in outer.items()}
    if isinstance(model, list) and isinstance(outer, list) and len(outer) == len(model):
        return [conformed(*pair) for pair in zip(outer, model)]
    return bare(outer)


def bare(value: Any) -> Any:
    """A value with each Series and DataFrame in it as a list."""
    value = _rows(value)
    return [bare(item) for item in value] if isinstance(value, list) else value


def unwrapped(value: Any) -> Any:
    """The item inside a one-item list, which is how NumPy often returns a single result."""
    if isinstance(value, dict):
        value = bare(value)
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value


def leaves(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [leaf for item in value for leaf in leaves(item)]
    return leaves(value[LABELLED]) if is_labelled(value) else [value]


def rounded(value: Any, places: int | None) -> Any:
    """Round as a person does, with halves away from zero."""
    if isinstance(value, list):
        return [rounded(item, places) for item in value]
    if is_labelled(value):
        return value | {LABELLED: rounded(value[LABELLED], places)}
    if isinstance(value, dict):
        return {key: rounded(item, places) for key, item in value.items()}
    if places is None or not isinstance(value, float) or not math.isfinite(value):
        return value
    nudge = min(NOISE / 10, 10.0 ** -(places + 3))
    return round(value + math.copysign(nudge, value), places) + 0.0


def outline(value: Any) -> Any:
    """A value's shape and types, with nothing of its content. Labels may be the answer."""
    value = bare(value)
    if isinstance(value, list):
        return [outline(item) for item in value]
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return type(value)()


def label_key(label: Any) -> str:
    """A row's or a column's label, in the form in which two are compared."""
    whole = isinstance(label, float) and label.is_integer()
    return str(int(label) if whole else label).strip().casefold()


def _rows(value: Any) -> Any:
    return value[LABELLED] if is_labelled(value) else value


def _by_label(value: Any, expected: dict[str, Any]) -> Any:
    if isinstance(value, dict) and not is_labelled(value):
        value = {LABELLED: list(value.values()), "index": list(value)}
    if not is_labelled(value):
        return aligned(value, expected[LABELLED])
    rows = value[LABELLED]
    if value.get("columns") is not None and expected.get("columns") is not None:
        order = _order_of(value["columns"], expected["columns"])
        if order is None:
            return None
        rows = [[row[place] for place in order] for row in rows]
    if (order := _order_of(value["index"], expected["index"])) is not None:
        return [rows[place] for place in order]
    # Rows that are only numbered have no labels of their own to go by.
    return rows if _is_numbered(expected) or _is_numbered(value) else None


def _order_of(labels: list[Any], wanted: list[Any]) -> list[int] | None:
    """Where each wanted label is. Those that repeat are taken in turn."""
    places: dict[str, list[int]] = {}
    for place, label in reversed(list(enumerate(labels))):
        places.setdefault(label_key(label), []).append(place)
    order = [places[key].pop() for key in map(label_key, wanted) if places.get(key)]
    return order if len(order) == len(wanted) == len(labels) else None


def _is_numbered(table: dict[str, Any]) -> bool:
    return bool(table["index"] == list(range(len(table["index"]))))


def _order(item: Any) -> tuple[float, str]:
    return (item, "") if is_number(item) else (0, word(str(item)))
