"""The slips that any question can have, found from how a value relates to the right one.

A relation is reported only when chance is a poor explanation of it. Relations are tried from the
most usual to the least, and each one that lands near the value makes a later match worth less. So
12.47 can be told much, and 3 hardly anything.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from lessonkit import relations
from lessonkit.compare import NOISE, bare, conformed, is_number, leaves, matches, rounded
from lessonkit.relations import Floats, Relation, numbers

# The largest chance that a value wrong for some other reason would fit a reported relation.
MAX_CHANCE = 0.05
MAX_DECIMALS = 8
ROUNDED, WHOLE = "rounded too far", "whole numbers"


@dataclass(frozen=True)
class Slip:
    """`name` is the kind of slip, for staff. `text` follows the name of what is wrong."""

    name: str
    text: str


def find_slip(
    value: Any,
    right: Any,
    places: int | None = None,
    *,
    inputs: Mapping[str, Any] = {},
    others: Mapping[str, Any] = {},
    entered: Mapping[str, Any] = {},
    unused: Mapping[str, Any] = {},
    calculate: Callable[..., Any] | None = None,
    also: Iterable[Relation] = (),
) -> Slip | None:
    """How a wrong value relates to the right one, or None if nothing shows clearly.

    Parameters
    ----------
    value, right : plain data
        What the student gave, and what they should have given.
    places : int, optional
        The decimal places asked for. None asks for the exact value.
    inputs : mapping, optional
        What the right value is calculated from, by name.
    others : mapping, optional
        The right answers of other parts and earlier steps, by name.
    entered : mapping, optional
        What the student gave for those, which shows two answers that are swapped.
    unused : mapping, optional
        Other values that the student can see, and might use by mistake.
    calculate : callable, optional
        The formula, taking `inputs` in order and giving `...` where it fails. It is tried with
        one input changed at a time.
    also : iterable of Relation, optional
        More relations to weigh.

    Examples
    --------
    >>> find_slip(42.9, 0.4286, 3).text
    'is 100 times the answer, as a percentage is of a share.'
    """
    value, right = conformed(value, right), bare(right)
    if matches(value, right, places):
        return None
    for name, other in others.items():
        swapped = name in entered and matches(entered[name], right, places)
        if swapped and matches(value, other, places):
            return Slip(
                "swapped parts", f"and `{name}` are swapped: each holds the other's answer."
            )
    if slip := _misplaced(value, right, places):
        return slip
    got, wanted = numbers(value), numbers(right)
    if got is None or wanted is None:
        return None
    with np.errstate(all="ignore"):
        same_shape = got.shape == wanted.shape
        if same_shape and (slip := _plain_to_see(got, wanted, places)):
            return slip
        if slip := _position(value, right, places, inputs, calculate) or _axis(got, wanted, inputs):
            return slip
        tenfold = _power_of_ten(got, wanted, places) if same_shape else None
        seen = {**unused, **others}
        tried = chain(
            relations.to_other_values(inputs, others, unused),
            relations.to_the_answer(wanted, inputs),
            also,
            relations.with_one_change(inputs, seen, calculate) if calculate else (),
            relations.between_inputs(wanted, inputs),
        )
        if tenfold:  # Tidy numbers are often in a ratio of ten, so both readings are given.
            swaps = relations.with_another_input(inputs, seen, calculate) if calculate else ()
            rivals = [each for each in swaps if _fits(got, each, places)]
            more = f" That {relations.any_of(rivals)}" if rivals else ""
            return Slip(tenfold.name, tenfold.text + more)
        slip = _beyond_chance(got, wanted, places, tried)
        return slip or (_last_resort(got, wanted, right, places) if same_shape else None)


def decimals(values: Floats) -> int:
    """How many decimal places it takes to write all these values."""
    exact = (d for d in range(MAX_DECIMALS) if _close(values, np.round(values, d), None))
    return next(exact, MAX_DECIMALS)


def _close(got: Floats, candidate: Floats, places: int | None) -> bool:
    return bool((np.abs(got - candidate) <= _tolerance(got, places)).all())


def _tolerance(got: Floats, places: int | None) -> Floats:
    return (0 if places is None else 0.5 * 10.0**-places) + NOISE * np.maximum(1, np.abs(got))


def _misplaced(value: Any, right: Any, places: int | None) -> Slip | None:
    if not (isinstance(value, list) and isinstance(right, list)):
        return None
    if right and all(isinstance(row, list) and len(row) == len(right[0]) for row in right):
        if matches(value, [list(column) for column in zip(*right)], places):
            return Slip("transposed", "has the right values, with its rows and columns exchanged.")
        if matches(value, [row[::-1] for row in right], places):
            return Slip("order", "has the right values, with its columns in reverse order.")
    # A list of 0s and 1s is another one reordered as often as not.
    distinct = len(set(map(repr, right)))
    if len(value) != len(right) or (distinct < 3 and distinct < len(right)):
        return None
    if matches(value, right[::-1], places):
        how = "swapped" if len(right) == 2 else "in reverse order"
        return Slip("order", f"has the right values, but {how}.")
    if matches(value, right, places, any_order=True):
        return Slip("order", "has the right values, but not in the order asked for.")
    items = leaves(right)
    if len(set(map(repr, items))) > 3 and matches(leaves(value), items, places, any_order=True):
        return Slip("order", "has the right values, but not in the right rows and columns.")
    return None


def _plain_to_see(got: Floats, wanted: Floats, places: int | None) -> Slip | None:
    """Relations that leave the digits as they are, and so show even in a small number."""
    if got.any() and _close(-got, wanted, places):
        return Slip("sign", "has the right size but the wrong sign.")
    if got.size > 1 and _close(got, np.abs(wanted), places):
        return Slip("sign", "has the right sizes, but every minus sign is missing.")
    return _rounding(got, wanted, places)


def _power_of_ten(got: Floats, wanted: Floats, places: int | None) -> Slip | None:
    for power in (2, -2, 1, -1, 3, -3):
        shifted = wanted * 10.0**power
        kept = _agreement_needed(got, places)
        if places is not None and power > 0:  # It may have been rounded before the point moved.
            kept = max(places - power, min(decimals(got), kept or 0))
        several_digits = _possibilities(got, MAX_DECIMALS) >= 10 or _close(got, shifted, None)
        if got.any() and several_digits and _close(got, shifted, kept):
            factor = f"{10 ** abs(power)}"
            size = f"{factor} times the answer" if power > 0 else f"the answer divided by {factor}"
            if power == 2 and (np.abs(wanted) <= 1).all():
                size += ", as a percentage is of a share"
            return Slip(f"a factor of {factor}", f"is {size}.")
    return None


def _agreement_needed(got: Floats, places: int | None) -> int | None:
    """The places to which a relation must hold. A value with spare digits must agree in those."""
    written = min(decimals(got), 6)
    if places is None:  # An exact answer may come as 4.33, if the wrong working gave a third.
        return written if written >= 2 else None
    return max(places, written - 1)


def _rounding(got: Floats, wanted: Floats, places: int | None) -> Slip | None:
    kept = decimals(got)
    asked = "the exact value" if places is None else places_text(places)
    if not got.any() or (places is not None and kept > places):
        return None
    is_rounded = _close(got, wanted, kept)
    is_cut = _close(got, np.trunc(wanted * 10.0**kept * (1 + NOISE)) / 10.0**kept, None)
    is_raised = _close(got, np.ceil(wanted), None)
    if kept == 0 and places != 0:
        if _possibilities(got, 0) < 10 or not (is_rounded or is_cut or is_raised):
            return None
        how = "rounded to a whole number" if is_rounded else "rounded up to a whole number"
        how = "with its decimals cut off" if is_cut and not is_rounded else how
        return Slip(WHOLE, f"is the answer {how}. The question asks for {asked}.")
    if is_rounded and (_possibilities(got, kept) >= 5 or kept + 1 == places):
        return Slip(ROUNDED, f"is rounded to {places_text(kept)}, so it is not right to {asked}.")
    if is_cut and _possibilities(got, kept) >= 20:
        return Slip(ROUNDED, f"is cut off after {places_text(kept)}. Round it to {asked}.")
    return None


def places_text(count: int) -> str:
    return f"{count} decimal place{'' if count == 1 else 's'}"


def _position(
    value: Any,
    right: Any,
    places: int | None,
    inputs: Mapping[str, Any],
    calculate: Callable[..., Any] | None,
) -> Slip | None:
    """A position is a small number, so it counts only where it is none of the list's values."""
    for name, items in inputs.items() if is_number(value) and is_number(right) else ():
        column = numbers(items)
        if column is None or column.ndim != 1 or _among(value, column, places):
            continue
        found = _among(right, column, None)
        if len(found) != 1 or value not in (found[0], found[0] + 1):
            continue
        # An answer that is picked from the list moves with its item. A mean only happens to be one.
        column[found[0]] += 1e-3
        moved = calculate(*{**inputs, name: column.tolist()}.values()) if calculate else ...
        if moved is ... or matches(moved, float(column[found[0]])):
            text = f"is the position of the answer in `{name}`. Give the value at that position."
            return Slip("a position for a value", text)
    return None


def _axis(got: Floats, wanted: Floats, inputs: Mapping[str, Any]) -> Slip | None:
    if got.ndim != 1 or wanted.ndim != 1 or len(got) == len(wanted):
        return None
    for name, item in inputs.items():
        shape: tuple[int, ...] = getattr(numbers(item), "shape", ())
        if sorted(shape) == sorted((len(got), len(wanted))):
            has, needs = ("row", "column") if shape[0] == len(got) else ("column", "row")
            text = f"has as many values as `{name}` has {has}s. Give one for each {needs}."
            return Slip("the wrong axis", text)
    return None


def _among(value: float, column: Floats, places: int | None) -> list[int]:
    return [place for place, item in enumerate(column.tolist()) if matches(value, item, places)]


def _possibilities(got: Floats, kept: int) -> float:
    """Roughly how many values a student might have written in place of these."""
    count = 1.0
    for item in np.unique(np.abs(got))[:8].tolist():
        digits = f"{item:.{kept}f}".rstrip("0") if kept else f"{item:.0f}."
        whole = digits.replace(".", "").lstrip("0")
        # Round numbers turn up more often than others.
        zeros = len(whole) - len(whole.rstrip("0"))
        halves = 2 if digits.endswith("5") else 1
        count *= max(1.0, min(float(whole or 0), 1e12) / 3.0 ** min(zeros, 12) / halves)
    return count


def _beyond_chance(
    got: Floats, wanted: Floats, places: int | None, tried: Iterator[Relation]
) -> Slip | None:
    written, loosest = decimals(got), _agreement_needed(got, places)
    near: set[bytes] = set()
    nearby, tolerance = np.abs(got).max() / 2, _tolerance(got, loosest)
    widest = tolerance.max()
    for relation in tried:
        candidate = numbers(relation.value)
        if candidate is None or candidate.shape != got.shape:
            continue
        gaps = np.abs(candidate - got)
        if (gap := gaps.max()) > max(nearby, widest):
            continue
        if wanted.shape == got.shape and _close(candidate, wanted, places):
            continue
        if gap <= nearby:
            near.add(candidate.round(MAX_DECIMALS).tobytes())
        if (gaps <= tolerance).all():
            agreed = written if _close(got, candidate, written) else loosest or 0
            if len(near) * relation.rarity <= MAX_CHANCE * _possibilities(got, agreed):
                alike = [relation]
                if relation.text.startswith(relations.BY_THE_METHOD):
                    # In a product, a slip in one factor looks the same as a slip in another.
                    same_kind = (each for each in tried if each.name == relation.name)
                    alike += (each for each in same_kind if _fits(got, each, loosest))
                return Slip(relation.name, relations.any_of(alike))
    return None


def _fits(got: Floats, relation: Relation, places: int | None) -> bool:
    candidate = numbers(relation.value)
    return candidate is not None and candidate.shape == got.shape and _close(got, candidate, places)


def _last_resort(got: Floats, wanted: Floats, right: Any, places: int | None) -> Slip | None:
    """Patterns that say how the values differ, though not why."""
    gaps = got - wanted
    is_count = all(isinstance(leaf, int) for leaf in leaves(right))
    if is_count and _possibilities(wanted, 0) >= 5 and abs(gaps.flat[0]) == 1 and not np.ptp(gaps):
        return Slip("off by one", "is off by one" + (" in every item." if got.ndim else "."))
    if not got.ndim:
        return _digits(float(got), rounded(float(wanted), places), places)
    if slip := _shifted(got, wanted, places):
        return slip
    if len(np.unique(wanted)) < 3 and _possibilities(got, places or 0) < 10**4:
        return None
    if np.ptp(wanted) and _close(gaps, np.full_like(gaps, gaps.mean()), places):
        side = "high" if gaps.mean() > 0 else "low"
        return Slip("a constant added", f"is too {side} by the same amount in every item.")
    factor = (got * wanted).sum() / (wanted**2).sum()
    if math.isfinite(factor) and np.count_nonzero(got) > 2 and _close(got, factor * wanted, places):
        return Slip("a constant factor", "is wrong by the same factor in every item.")
    return None


def _shifted(got: Floats, wanted: Floats, places: int | None) -> Slip | None:
    for mine, theirs, how in ((got[1:], wanted[:-1], "early"), (got[:-1], wanted[1:], "late")):
        if mine.size and _possibilities(mine, places or 2) >= 20 and _close(mine, theirs, places):
            return Slip(
                "off by one", f"starts one item too {how}: the rest is right, but moved along."
            )
    return None


def _digits(got: float, wanted: float, places: int | None) -> Slip | None:
    kept = decimals(np.array(wanted)) if places is None else places
    mine, theirs = (f"{each:.{kept}f}".replace(".", "") for each in (wanted, got))
    if len(mine) != len(theirs) or decimals(np.array(got)) > kept:
        return None
    differing = [place for place, pair in enumerate(zip(mine, theirs)) if pair[0] != pair[1]]
    length = len(mine.lstrip("-0").rstrip("0"))
    if len(differing) == 2 and length >= 3:
        first, second = differing
        if second == first + 1 and (mine[first], mine[second]) == (theirs[second], theirs[first]):
            return Slip("transposed digits", "has the answer's digits, with two of them exchanged.")
    # Values that are merely near also differ in one digit: one of the last.
    is_early = length >= 4 and differing[:1] < [len(mine.rstrip("0")) - 2]
    is_carry = length >= 3 and round(abs(got - wanted) * 10**kept) in (10, 100) and places is None
    if len(differing) == 1 and (is_early or is_carry):
        return Slip("one wrong digit", "differs from the answer in just one digit.")
    return None
