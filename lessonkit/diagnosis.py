"""Saying what is wrong with an answer, in order: attempted, type, shape, value."""

import builtins
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from lessonkit.compare import (
    aligned,
    bare,
    conformed,
    is_number,
    label_key,
    leaves,
    matches,
    rounded,
    unwrapped,
    word,
)
from lessonkit.display import brief
from lessonkit.plain import LABELLED, is_labelled, plain
from lessonkit.probe import Reading
from lessonkit.slips import Slip, find_slip
from lessonkit.watching import EXPLORERS

MAX_SHOWN = 300
MAX_POSITIONS = 3
# Any other name of an error is the student's own, and could be made from a hidden input.
BUILT_IN_ERRORS = {name for name in vars(builtins) if name.endswith("Error")} | {"LinAlgError"}
# The keys and indices that lead to one item of a value, with the item and the right one.
Difference = tuple[tuple[Any, ...], Any, Any]


def shown(value: Any, places: int = 6, limit: int = MAX_SHOWN) -> str:
    """Plain data as short text that is safe between backticks."""
    if is_labelled(value):
        rows = value[LABELLED]
        if value.get("columns") is not None:
            rows = [dict(zip(map(str, value["columns"]), row)) for row in rows]
        value = dict(zip(map(str, value["index"]), rows))
    text = brief(bare(value), places).replace("`", "'")
    return text if len(text) <= limit else f"{text[:limit].rsplit(', ', 1)[0]}, …"


def shown_reading(reading: Reading, places: int = 6) -> str:
    """What was found, in a few words if it is no value."""
    if reading.state == "value":
        return shown(reading.value, places)
    if reading.state == "error":
        return str(reading.value)[:40]
    return {"printed": "None", "figure": "a figure"}.get(reading.state, reading.detail)


def as_code(argument: Any) -> str:
    """An argument as a student could type it, to 6 decimal places."""
    if isinstance(argument, list | tuple):
        return f"[{', '.join(map(as_code, argument))}]"
    if hasattr(argument, "iloc"):
        table = plain(argument)
        labels = "".join(f", {k}={brief(v, 6)}" for k, v in table.items() if k != LABELLED)
        return f"pd.{type(argument).__name__}({brief(table[LABELLED], 6)}{labels})"
    if getattr(argument, "ndim", 0):
        # Whether an array holds integers can be the very thing that a function gets wrong.
        is_float = argument.dtype.kind == "f" and "." not in brief(argument, 6)
        return f"np.array({brief(argument, 6)}{', dtype=float' if is_float else ''})"
    return brief(argument, 6)


def form_problem(subject: str, reading: Reading, like: Any, any_length: bool = False) -> str | None:
    """What stops this reading from being compared with a value shaped `like`, if anything."""
    if reading.state == "value":
        problem = shape_problem(subject, reading.value, like, any_length)
        return problem or _number_problem(subject, reading.value, like)
    return {
        "missing": f"{subject} is not defined. Check its spelling, and that its cell runs.",
        "blank": f"{subject} is still `...`.",
        "error": f"{subject} is an error, {_error(reading)}",
        "printed": f"{subject} is printed, not returned. `print` only shows a value on the "
        "screen; `return` hands it back to the caller.",
        "figure": f"{subject} should be {_kind(like)}, but is a figure.",
        "not plain": f"{subject} should be {_kind(like)}, but is {reading.detail}.",
    }[reading.state]


def hidden_problem(subject: str, reading: Reading) -> str:
    """A form problem in words that carry nothing of the hidden input that caused it."""
    if reading.state == "error":
        is_known = str(reading.value) in BUILT_IN_ERRORS
        return f"{subject} is an error" + (f", `{reading.value}`." if is_known else ".")
    if reading.state in ("missing", "blank", "printed"):
        return form_problem(subject, reading, None) or ""
    return f"{subject} does not have the type or the length asked for, or is not finite."


def range_problem(
    subject: str, value: Any, between: Sequence[float] | None, one_of: Sequence[Any] | None
) -> str | None:
    """An item that the question itself rules out, whatever the student's numbers are."""
    for item in leaves(value):
        if one_of and not any(matches(item, option) for option in one_of):
            listed = ", ".join(f"`{shown(option)}`" for option in one_of)
            return f"{subject} has `{shown(item)}`, which is not one of {listed}."
        if between and is_number(item) and not between[0] - 1e-9 <= item <= between[1] + 1e-9:
            low, high = between
            limits = f"at least {low:g}" if high == math.inf else f"between {low:g} and {high:g}"
            is_percentage = high == 1 and 1 < item <= 100
            advice = " Give a share, not a percentage." if is_percentage else ""
            return f"{subject} should be {limits}, but has `{shown(item)}`.{advice}"
    return None


def choice_problem(subject: str, reading: Reading, options: Sequence[str]) -> str | None:
    if not reading.attempted:
        return form_problem(subject, reading, "")
    if chosen(reading) in options:
        return None
    listed = ", ".join(f'`"{option}"`' for option in options)
    return f"{subject} should be one of {listed}, with the quotes."


def chosen(reading: Reading) -> str:
    value = unwrapped(reading.value)
    return word(str(value)) if reading.state == "value" else ""


def figure_problem(subject: str, reading: Reading) -> str | None:
    if reading.state == "figure" and _is_drawn(reading.value):
        return None
    return f"{subject} holds no drawing. Draw in its cell, above the `last_figure()` line."


def label_problem(description: list[dict[str, Any]], legend: bool = False) -> str | None:
    missing = [side for side in "xy" if not any(a[f"{side}_label"].strip() for a in description)]
    if missing:
        sides = " or the ".join(missing)
        return f"There is no label on the {sides} axis. Say what each axis shows."
    if legend and not any(axes.get("has_key") for axes in description):
        return "There is no legend. Give each curve a `label=`, then call `plt.legend()`."
    return None


def shortcut_problem(name: str, used: Sequence[str], bars: Sequence[str]) -> str | None:
    words = {part for dotted in used for part in dotted.split(".")}
    found = [bar for bar in bars if bar in words]
    # The explorers' helpers do the lessons' calculations, so they are a library like any other.
    if bars and any(dotted.startswith(EXPLORERS) for dotted in used):
        found.append(EXPLORERS)
    if found:
        return f"`{name}` uses `{found[0]}`, but this question asks you to write that yourself."
    return None


def value_problem(
    subject: str,
    value: Any,
    expected: Any,
    places: int | None,
    any_order: bool = False,
    **context: Any,
) -> str:
    """Describe a wrong value of the right shape, without giving the right one away.

    `context` is passed to `lessonkit.slips.find_slip`.
    """
    slip = find_slip(value, expected, places, **context)
    return f"{subject} {slip.text if slip else locate(value, expected, places, any_order).text}"


def locate(value: Any, expected: Any, places: int | None, any_order: bool = False) -> Slip:
    """Where a value first goes wrong, when no one slip accounts for all of it."""
    value = conformed(value, expected)
    if any_order and isinstance(value, list):
        return Slip("", _set_problem(value, bare(expected), places))
    wrong = list(differences(value, expected, places))
    if not wrong or not wrong[0][0]:
        return Slip("", _single_problem(value, expected, places))
    size = len(leaves(expected))
    counting = " (counting from 1)" if any(isinstance(key, int) for key in wrong[0][0]) else ""
    if len(wrong) <= MAX_POSITIONS and 2 * len(wrong) <= size:
        positions = "; ".join(_position(path) for path, _, _ in wrong)
        text = f"differs from the answer only at {positions}{counting}."
    else:
        text = f"first goes wrong at {_position(wrong[0][0])}{counting}."
        if 1 < len(wrong) <= size:
            count = f"{len(wrong)} of its {size}" if len(wrong) < size else "All its"
            text += f" {'Both' if size == 2 else count} values are wrong."
    together = find_slip([each[1] for each in wrong], [each[2] for each in wrong], places)
    if together and 1 < len(wrong) < size:
        return Slip(together.name, f"{text} That part {together.text}")
    _, got, right = wrong[0]
    slip = find_slip(got, right, places) if len(wrong) < MAX_POSITIONS else None
    said = slip.text if slip else _single_problem(got, right, places if len(wrong) == 1 else None)
    return Slip(slip.name if slip else "", f"{text} Your `{shown(got)}` {said}")


def shape_problem(subject: str, value: Any, like: Any, any_length: bool = False) -> str | None:
    if like is None:
        return None
    if is_labelled(like) and aligned(value, like) is None and value is not None:
        return _label_mismatch(subject, value, like)
    value = aligned(value, like) if like else bare(value)
    like = like[LABELLED] if is_labelled(like) else like
    if isinstance(like, list) and isinstance(value, list):
        return None if any_length else _list_problem(subject, value, like)
    if not isinstance(like, list):
        value = unwrapped(value)
    if _kind(value) == _kind(like):
        return None
    problem = f"{subject} should be {_kind(like)}, but is {_kind(value)}."
    if value is None:
        return f"{problem} Is a `return` missing?"
    if is_number(like) and isinstance(value, str) and re.match(r"\W*\d", value):
        return f"{problem} Leave out the quotes and any unit."
    if is_number(like) and isinstance(value, list):
        if len(value) == 2 and all(isinstance(item, int) for item in value):
            return f"{problem} If you typed a decimal comma, use a point: 2.5, not 2,5."
        return f"{problem} It has {len(value)} items where one is asked for."
    return problem


def _list_problem(subject: str, value: list[Any], like: list[Any]) -> str | None:
    is_flat = not any(isinstance(item, list) for item in like)
    if like and value and is_flat and isinstance(unwrapped(value[0]), list):
        found = f"a table of {len(value)} by {len(unwrapped(value[0]))}"
        return f"{subject} should be one list of length {len(like)}, but is {found}."
    if len(value) != len(like):
        return f"{subject} should have length {len(like)}, not {len(value)}."
    kinds, wanted = ([_kind(unwrapped(item)) for item in items] for items in (value, like))
    if kinds != wanted and sorted(kinds) == sorted(wanted) and len(like) <= 4:
        return f"{subject} has its items in the wrong order. Give {', then '.join(wanted)}."
    problems = (
        shape_problem(f"Item {i} of {subject[0].lower()}{subject[1:]}", item, model)
        for i, (item, model) in enumerate(zip(value, like), 1)
    )
    return next(filter(None, problems), None)


def _label_mismatch(subject: str, value: Any, like: dict[str, Any]) -> str:
    labels = value if is_labelled(value) else {"index": list(value)}
    for side, what in (("columns", "column"), ("index", "row")):
        known = set(map(label_key, like.get(side) or ()))
        if extra := [each for each in labels.get(side) or () if label_key(each) not in known]:
            return f"{subject} has a {what} labelled `{shown(extra[0])}`, and the answer has none."
    return f"{subject} does not have the answer's labels: one is missing or repeated."


def _number_problem(subject: str, value: Any, like: Any) -> str | None:
    if isinstance(value, bool) and is_number(like) and not isinstance(like, bool):
        return f"{subject} should be a number, but is `{value}`. A comparison gives True or False."
    for item, model in zip(leaves(conformed(value, like)), leaves(like)):
        if _is_finite(model) and is_number(item) and not _is_finite(item):
            verb = "holds" if isinstance(bare(like), list) else "is"
            cause = (
                "NaN, which is not a number. Look for 0 / 0, an empty list, a missing value, "
                "or the root or logarithm of a negative number"
                if math.isnan(item)
                else "infinity. Look for a division by zero, or a value that keeps growing"
            )
            return f"{subject} is not right: it {verb} {cause}."
    return None


def _is_finite(item: Any) -> bool:
    return is_number(item) and math.isfinite(item)


def _error(reading: Reading) -> str:
    message = f"{str(reading.value)[:40]}: {reading.detail}".rstrip(": ").replace("`", "'")
    line = reading.line[:200].replace("`", "'")
    return f"`{message}`" + (f", at your line `{line}`." if line else ".")


def _single_problem(value: Any, expected: Any, places: int | None) -> str:
    if isinstance(value, dict) and isinstance(expected, dict):
        return f"should have the keys `{shown(list(expected))}`."
    if not (is_number(value) and is_number(expected)) or not math.isfinite(value - expected):
        return "is not right."
    is_typed = matches(value, rounded(value, places))
    if places and is_typed and abs(value - expected) < 1.5 * 10.0**-places < abs(expected) / 50:
        unit = "place" if places == 1 else "places"
        return (
            f"is not right to {places} decimal {unit}: the last one differs. If your method is "
            "right, keep more digits in the working."
        )
    return f"is too {'high' if value > expected else 'low'}."


def _set_problem(value: list[Any], expected: list[Any], places: int | None) -> str:
    for item in value:
        if not any(matches(item, each, places) for each in expected):
            return f"has `{shown(item)}`, which does not belong in it."
    if len(value) < len(expected):
        return "has only items that belong in it, but some are missing."
    return "has an item more often than it should."


def differences(value: Any, expected: Any, places: int | None) -> Iterator[Difference]:
    inside: list[tuple[Any, Any, Any]] | None = None
    if is_labelled(expected) and isinstance(value, list):
        rows, columns = expected[LABELLED], expected.get("columns")
        if columns is not None:
            rows = [{LABELLED: row, "index": columns} for row in rows]
        if len(value) == len(rows):
            inside = list(zip(map(str, expected["index"]), value, rows))
    elif isinstance(expected, list) and isinstance(value, list) and len(value) == len(expected):
        inside = list(zip(range(1, len(value) + 1), value, expected))
    elif isinstance(expected, dict) and isinstance(value, dict) and value.keys() == expected.keys():
        inside = [(key, value[key], item) for key, item in expected.items()]
    if inside is None and not matches(value, expected, places):
        yield (), value, expected
    for key, got, right in inside or ():
        yield from (((key, *path), a, b) for path, a, b in differences(got, right, places))


def _position(path: tuple[Any, ...]) -> str:
    if len(path) == 2 and all(isinstance(key, int) for key in path):
        return f"row {path[0]}, column {path[1]}"
    return ", ".join(f"item {key}" if isinstance(key, int) else f"`{shown(key)}`" for key in path)


def _is_drawn(description: Any) -> bool:
    return isinstance(description, list) and any(
        isinstance(axes, dict) and (axes.get("dots") or axes.get("lines") or axes.get("bars"))
        for axes in description
    )


def _kind(value: Any) -> str:
    kinds = {list: "a list or array", dict: "a dictionary", str: "text", type(None): "`None`"}
    return kinds.get(type(bare(value)), "a number")
