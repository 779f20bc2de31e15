"""Saying what is wrong with an answer, in order: attempted, type, shape, value."""

from collections.abc import Iterator, Sequence
from typing import Any

from lessonkit.compare import is_number, leaves, matches, unwrapped, word
from lessonkit.probe import Reading


def form_problem(subject: str, reading: Reading, like: Any, any_length: bool = False) -> str | None:
    """What stops this reading from being compared with a value shaped `like`, if anything."""
    if reading.state == "value":
        return _shape_problem(subject, reading.value, like, any_length)
    return {
        "missing": f"{subject} is not defined. Check its spelling, and that its cell runs.",
        "blank": f"{subject} is still `...`.",
        "error": f"{subject} is an error, `{reading.value}`. {reading.detail}".strip(),
        "printed": f"{subject} is printed, not returned. `print` only shows a value on the "
        "screen; `return` hands it back to the caller.",
        "figure": f"{subject} should be {_kind(like)}, but is a figure.",
        "not plain": f"{subject} should be {_kind(like)}, but is {reading.detail}.",
    }[reading.state]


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


def label_problem(description: list[dict[str, Any]]) -> str | None:
    bare = [side for side in "xy" if not any(a[f"{side}_label"].strip() for a in description)]
    if bare:
        return f"There is no label on the {' or the '.join(bare)} axis. Say what each axis shows."
    return None


def shortcut_problem(name: str, used: Sequence[str], bars: Sequence[str]) -> str | None:
    words = {part for dotted in used for part in dotted.split(".")}
    if found := [bar for bar in bars if bar in words]:
        return f"`{name}` uses `{found[0]}`, but this question asks you to write that yourself."
    return None


def value_problem(subject: str, value: Any, expected: Any, places: int | None) -> str:
    """Describe a wrong value of the right shape, without giving the right one away."""
    pairs = list(zip(leaves(value), leaves(expected)))
    if all(is_number(a) and is_number(b) for a, b in pairs) and pairs:
        if all(matches(-a, b, places) for a, b in pairs):
            return f"{subject} has the right size but the wrong sign."
        if places and all(matches(a, b, places - 1) for a, b in pairs):
            unit = "place" if places == 1 else "places"
            return f"{subject} is close, but not right to {places} decimal {unit}."
    wrong = list(_wrong_positions(value, expected, places))
    if all(wrong) and 0 < len(wrong) < min(len(pairs), 6):
        positions = "; ".join(map(_position, wrong))
        return f"{subject} differs from the answer only at {positions} (counting from 1)."
    return f"{subject} is not right. Check each step against the question."


def _wrong_positions(value: Any, expected: Any, places: int | None) -> Iterator[tuple[int, ...]]:
    if isinstance(expected, list) and isinstance(value, list) and len(value) == len(expected):
        for index, pair in enumerate(zip(value, expected), 1):
            yield from ((index, *rest) for rest in _wrong_positions(*pair, places))
    elif not matches(value, expected, places):
        yield ()


def _position(indices: tuple[int, ...]) -> str:
    if len(indices) == 2:
        return f"row {indices[0]}, column {indices[1]}"
    return ", ".join(f"item {index}" for index in indices)


def _is_drawn(description: Any) -> bool:
    return isinstance(description, list) and any(
        isinstance(axes, dict) and (axes.get("dots") or axes.get("lines") or axes.get("bars"))
        for axes in description
    )


def _shape_problem(subject: str, value: Any, like: Any, any_length: bool) -> str | None:
    if like is None:
        return None
    if isinstance(like, list) and isinstance(value, list):
        if any_length:
            return None
        is_flat = not any(isinstance(item, list) for item in like)
        if like and value and is_flat and isinstance(unwrapped(value[0]), list):
            found = f"a table of {len(value)} by {len(unwrapped(value[0]))}"
            return f"{subject} should be one list of length {len(like)}, but is {found}."
        if len(value) != len(like):
            return f"{subject} should have length {len(like)}, not {len(value)}."
        problems = (
            _shape_problem(f"Item {i} of {subject[0].lower()}{subject[1:]}", item, model, False)
            for i, (item, model) in enumerate(zip(value, like), 1)
        )
        return next(filter(None, problems), None)
    if not isinstance(like, list):
        value = unwrapped(value)
    if _kind(value) == _kind(like):
        return None
    problem = f"{subject} should be {_kind(like)}, but is {_kind(value)}."
    if value is None:
        return f"{problem} Is a `return` missing?"
    if is_number(like) and isinstance(value, str):
        return f"{problem} Leave out the quotes and any unit."
    if is_number(like) and isinstance(value, list) and len(value) == 2:
        return f"{problem} If you typed a decimal comma, use a point: 2.5, not 2,5."
    return problem


def _kind(value: Any) -> str:
    kinds = {list: "a list or array", dict: "a dictionary", str: "text", type(None): "`None`"}
    return kinds.get(type(value), "a number")
