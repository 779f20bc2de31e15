"""Turning a student's values into plain data: numbers, text, None, lists and dictionaries."""

import math
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

MAX_ITEMS = 200_000
MAX_DEPTH = 60
MAX_TEXT_LENGTH = 1_000


class NotPlain(Exception):
    """Its text completes the sentence "The value is …"."""


def plain(value: Any) -> Any:
    """Copy a value, leaving behind its type and with it any idea of equality that it had."""
    room = MAX_ITEMS

    def copy(item: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if room < 0 or depth > MAX_DEPTH:
            raise NotPlain(f"too big: the limit is {MAX_ITEMS:,} items, nested {MAX_DEPTH} deep")
        if item is None or type(item) is float:
            return item
        if isinstance(item, str):
            return clean_text(item, MAX_TEXT_LENGTH)
        if isinstance(item, Integral | np.bool_):
            whole = int(item)
            return whole if abs(whole) < 2**63 else math.inf
        if isinstance(item, list | tuple | range | set | frozenset):
            return [copy(part, depth + 1) for part in item]
        if isinstance(item, dict):
            return {str(copy(key, depth + 1)): copy(part, depth + 1) for key, part in item.items()}
        if isinstance(item, Real | Decimal):
            return float(item)
        if hasattr(type(item), "__array__"):
            array = np.asarray(item)
            return copy(array.tolist() if array.size <= room else range(room + 1), depth + 1)
        raise NotPlain("still `...`" if item is ... else f"of type `{type(item).__name__}`")

    return copy(value, 0)


def clean_text(text: str, limit: int) -> str:
    return text[:limit].encode(errors="replace").decode()


def pack(argument: Any) -> Any:
    """An argument for a student's function, as JSON data that remembers which parts are arrays."""
    if isinstance(argument, np.ndarray):
        return {"array": argument.tolist(), "dtype": argument.dtype.str, "shape": argument.shape}
    if isinstance(argument, list | tuple):
        return [pack(item) for item in argument]
    if isinstance(argument, dict):
        return {"items": [[pack(key), pack(item)] for key, item in argument.items()]}
    if isinstance(argument, np.generic):
        return argument.item()
    return argument if isinstance(argument, bool) else plain(argument)


def unpack(packed: Any) -> Any:
    if isinstance(packed, list):
        return [unpack(item) for item in packed]
    if not isinstance(packed, dict):
        return packed
    if "array" in packed:
        return np.array(packed["array"], dtype=packed["dtype"]).reshape(packed["shape"])
    return {key: unpack(item) for key, item in packed["items"]}
