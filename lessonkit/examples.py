"""What a function did with public inputs. Self-checks and the marker say it in the same words."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lessonkit import diagnosis
from lessonkit.compare import conformed, is_number, leaves, matches
from lessonkit.diagnosis import as_code, shown
from lessonkit.plain import unpack
from lessonkit.probe import Reading
from lessonkit.slips import ROUNDED, WHOLE, Slip, decimals, places_text

MAX_CALL_LENGTH = 400
INTEGER_ADVICE = (
    "An array of integers cuts the decimals off whatever is stored in it. Make arrays for results "
    "with `np.zeros(n)` or `dtype=float`, and divide with `/`, not `//`."
)


def examples_problem(
    name: str,
    examples: Sequence[Mapping[str, Any]],
    readings: Sequence[Reading],
    places: int | None,
    any_order: bool = False,
) -> str | None:
    """What is wrong with a function's results on its self-check's examples, if anything."""

    def gives(reading: Reading, value: Any) -> bool:
        return reading.state == "value" and matches(reading.value, value, places, any_order)

    def explains(why: str) -> bool:
        """An example lists a mistake only where it shows. None stands for one that fails there."""
        own = [next((v for v, w in e["mistakes"] if w == why), e["expected"]) for e in examples]
        compared = [(r, value) for r, value in zip(readings, own) if value is not None]
        return all(gives(*pair) for pair in compared)

    failed = [pair for pair in zip(examples, readings) if not gives(pair[1], pair[0]["expected"])]
    if not failed:
        return None
    example, reading = failed[0]
    seen = describe(name, example, reading, places, any_order)
    for each, result in failed:
        for value, why in each["mistakes"]:
            if value is not None and gives(result, value) and explains(why):
                return f"{seen} {why}"
    slip = lost_decimals([(result, each["expected"]) for each, result in failed], places)
    return f"{seen} {slip.text}" if slip else seen


def describe(
    name: str, example: Mapping[str, Any], reading: Reading, places: int | None, any_order: bool
) -> str:
    """One call that goes wrong: its input, and what it gave and should have given."""
    arguments, expected = unpack(example["arguments"]), example["expected"]
    call = f"`{name}({', '.join(map(as_code, arguments))})`"
    if len(call) > MAX_CALL_LENGTH:
        call = f"`{name}({', '.join(map(_in_outline, arguments))})`"
    opening = f"For {example['label']}, {call}" if example["label"] else call
    digits = 1 + (6 if places is None else places)
    wanted = f"should give `{shown(expected, digits)}`"
    if reading.state != "value":
        return f"{opening} {wanted}. {diagnosis.form_problem('Your result', reading, expected)}"
    said = f"{opening} gives `{shown(reading.value, digits)}`, but {wanted}."
    if problem := diagnosis.form_problem("The result", reading, expected, any_order):
        return f"{said} {problem}"
    if isinstance(expected, dict) or len(leaves(expected)) > 6:
        return f"{said} It {diagnosis.locate(reading.value, expected, places, any_order).text}"
    return said


def lost_decimals(failed: Sequence[tuple[Reading, Any]], places: int | None) -> Slip | None:
    """Whether these wrong results are the right ones, rounded or cut to whole numbers."""
    pairs = [
        (got, right)
        for reading, expected in failed
        for _, got, right in diagnosis.differences(
            conformed(reading.value, expected), expected, places
        )
    ]
    if not pairs or not all(is_number(each) for pair in pairs for each in pair):
        return None
    got, right = np.array(pairs, dtype=float).T
    if not (np.isfinite(got).all() and np.isfinite(right).all() and got.any()):
        return None
    kept, gap = decimals(got), np.abs(got - right).max()
    if kept == 0 and gap < 1 - 1e-9:
        text = "Its results have lost their decimals. Look for `int` or `round`."
        return Slip(WHOLE, f"{text} {INTEGER_ADVICE}")
    if 0 < kept < (places or 0) and gap <= 0.5 * 10.0**-kept + 1e-9:
        advice = "Return them as they are: a function should round nothing."
        return Slip(ROUNDED, f"Its results are right, but rounded to {places_text(kept)}. {advice}")
    return None


def _in_outline(argument: Any) -> str:
    if len(typed := as_code(argument)) <= 40:
        return typed
    shape = getattr(argument, "shape", None)
    return f"<{' by '.join(map(str, shape))} values>" if shape else f"<{len(argument)} items>"
