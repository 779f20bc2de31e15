"""Turning a student's values into plain data: numbers, text, None, lists and dictionaries.

A pandas Series or DataFrame becomes a dictionary with the key `LABELLED`, which keeps its labels.
"""

import math
import sys
from collections.abc import KeysView, ValuesView
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

MAX_ITEMS = 200_000
MAX_DEPTH = 60
MAX_TEXT_LENGTH = 1_000
LABELLED = "__labelled__"
SEQUENCES = list | tuple | range | set | frozenset
WHOLE_NUMBERS = int | Integral | np.bool_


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
        if isinstance(item, SEQUENCES):
            return [copy(part, depth + 1) for part in item]
        if isinstance(item, WHOLE_NUMBERS):
            whole = int(item)
            return whole if abs(whole) < 2**63 else math.inf
        if isinstance(item, dict):
            return {str(copy(key, depth + 1)): copy(part, depth + 1) for key, part in item.items()}
        if isinstance(item, Real | Decimal):
            return float(item)
        if _is_pandas(item):
            return copy(_labelled(item) if item.size <= room else range(room + 1), depth + 1)
        if hasattr(type(item), "__array__"):
            array = np.asarray(item)
            return copy(array.tolist() if array.size <= room else range(room + 1), depth + 1)
        if isinstance(item, KeysView | ValuesView):
            return copy(list(item), depth)
        raise NotPlain("still `...`" if item is ... else f"of type `{type(item).__name__}`")

    # A lone True is not a number's form. In a list it is 1, as it is to NumPy.
    return bool(value) if isinstance(value, bool | np.bool_) else copy(value, 0)


def clean_text(text: str, limit: int) -> str:
    return text[:limit].encode(errors="replace").decode()


def is_labelled(value: Any) -> bool:
    """Whether this is a Series or a DataFrame as plain data. A student can type the key too."""
    if type(value) is not dict or LABELLED not in value:
        return False
    rows, index, columns = value[LABELLED], value.get("index"), value.get("columns")
    if not (isinstance(rows, list) and isinstance(index, list) and len(rows) == len(index)):
        return False
    return columns is None or (
        isinstance(columns, list)
        and all(isinstance(row, list) and len(row) == len(columns) for row in rows)
    )


def revived(value: Any) -> Any:
    """The Series or DataFrame that plain data stands for. Any other value is left as it is."""
    if not is_labelled(value):
        return value
    import pandas as pd

    def labels(side: str) -> Any:
        items = [tuple(each) if isinstance(each, list) else each for each in value[side]]
        return pd.RangeIndex(len(items)) if items == list(range(len(items))) else pd.Index(items)

    if value.get("columns") is None:
        return pd.Series(value[LABELLED], index=labels("index"))
    return pd.DataFrame(value[LABELLED], index=labels("index"), columns=labels("columns"))


def pack(argument: Any) -> Any:
    """An argument for a student's function, as JSON data that remembers the types of its parts."""
    if isinstance(argument, np.ndarray):
        return {"array": argument.tolist(), "dtype": argument.dtype.str, "shape": argument.shape}
    if isinstance(argument, list | tuple):
        return [pack(item) for item in argument]
    if isinstance(argument, dict):
        return {"items": [[pack(key), pack(item)] for key, item in argument.items()]}
    if isinstance(argument, np.generic):
        return argument.item()
    if _is_pandas(argument):
        return _pack_pandas(argument)
    return plain(argument)


def unpack(packed: Any) -> Any:
    if isinstance(packed, list):
        return [unpack(item) for item in packed]
    if not isinstance(packed, dict):
        return packed
    if "array" in packed:
        return np.array(packed["array"], dtype=packed["dtype"]).reshape(packed["shape"])
    if "pandas" in packed:
        return _unpack_pandas(packed)
    return {key: unpack(item) for key, item in packed["items"]}


def _is_pandas(item: Any) -> bool:
    # Whoever holds a Series has imported pandas. Nobody else should pay for that.
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(item, pandas.Series | pandas.DataFrame)


def _labelled(table: Any) -> dict[str, Any]:
    found = {LABELLED: _cells(table.astype(object).to_numpy().tolist())}
    return found | dict(zip(("index", "columns"), (_cells(axis.tolist()) for axis in table.axes)))


def _cells(item: Any) -> Any:
    """Every kind of missing value as NaN, and dates and intervals as text."""
    pandas = sys.modules["pandas"]
    if isinstance(item, list | tuple):
        return [_cells(part) for part in item]
    if item is None or item is pandas.NA or item is pandas.NaT:
        return math.nan
    as_text = pandas.Timestamp | pandas.Timedelta | pandas.Period | pandas.Interval
    return str(item) if isinstance(item, as_text) else item


def _pack_pandas(table: Any) -> dict[str, Any]:
    def kind(dtype: Any) -> Any:
        is_category = str(dtype) == "category"
        return [plain(_cells(list(dtype.categories))), dtype.ordered] if is_category else str(dtype)

    return {
        "pandas": plain(table),
        "dtypes": [kind(each) for each in (table.dtypes if table.ndim == 2 else [table.dtype])],
        "axes": [[kind(axis.dtype), plain(list(axis.names))] for axis in table.axes],
        "name": plain(table.name) if table.ndim == 1 else None,
    }


def _unpack_pandas(packed: dict[str, Any]) -> Any:
    import pandas as pd

    def dtype(kind: Any) -> Any:
        return kind if isinstance(kind, str) else pd.CategoricalDtype(*kind)

    table = revived(packed["pandas"])
    if table.ndim == 1:
        table = table.astype(dtype(packed["dtypes"][0])).rename(packed["name"])
    else:
        for place, kind in enumerate(packed["dtypes"]):
            table.isetitem(place, table.iloc[:, place].astype(dtype(kind)))
    for side, (kind, names) in enumerate(packed["axes"]):
        table = table.set_axis(table.axes[side].astype(dtype(kind)).set_names(names), axis=side)
    return table
