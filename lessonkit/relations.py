"""What a wrong value might be, each with the words that say so. lessonkit.slips weighs them.

The words state a relation that the student can check. They do not guess how it came about.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lessonkit.compare import bare, rounded

Floats = NDArray[np.float64]
# The longest list whose items are changed one at a time, as they might be on paper.
MAX_BY_HAND = 12
MAX_COLUMNS_TRIED = 6
MAX_READINGS = 3
BY_THE_METHOD = "is what the right method gives"
# So that a square is still a float.
MAX_SIZE = 1e100


class Relation(NamedTuple):
    name: str
    text: str
    value: Any
    # A relation that students seldom produce needs this many times the usual evidence.
    rarity: float = 1


def numbers(value: Any) -> Floats | None:
    """A value as an array, if it is a finite number or a regular table of them."""
    if isinstance(value, float):
        return np.array(value) if abs(value) < MAX_SIZE else None
    try:
        array = np.asarray(bare(value))
    except ValueError:
        return None
    if array.dtype.kind not in "biuf" or not array.size:
        return None
    array = array.astype(float)
    return array if (np.abs(array) < MAX_SIZE).all() else None


def any_of(alike: list[Relation]) -> str:
    """The words for several changes to the inputs that all give the same value."""
    rest = [each.text for each in alike[1:] if each.text.startswith(BY_THE_METHOD)]
    ways = [alike[0].text, *(each.removeprefix(f"{BY_THE_METHOD} ") for each in rest)]
    return ", or ".join(way.removesuffix(".") for way in ways[:MAX_READINGS]) + "."


def to_other_values(
    inputs: Mapping[str, Any], others: Mapping[str, Any], unused: Mapping[str, Any]
) -> Iterator[Relation]:
    for name, other in others.items():
        yield Relation("another part's answer", f"is the answer to `{name}`, not to this.", other)
    for name, item in inputs.items():
        yield Relation(
            "an input unchanged", f"is the same as `{name}`, which it starts from.", item
        )
    for name, item in unused.items():
        yield Relation("another input", f"is the same as `{name}`.", item, 2)
    for name, column in _arrays(inputs, 1).items():
        for which, item in (("smallest", column.min()), ("largest", column.max())):
            yield Relation("an item of an input", f"is the {which} value in `{name}`.", item)


def to_the_answer(right: Floats, inputs: Mapping[str, Any]) -> Iterator[Relation]:
    if (right >= 0).all() and (right <= 1).all():
        yield Relation("complement", "is 1 minus the answer.", 1 - right)
        yield Relation("complement", "is 1 minus the answer, as a percentage.", 100 - 100 * right)
    yield Relation("a square", "is the square of the answer: a square root is missing.", right**2)
    yield Relation("a root", "is the square root of the answer.", np.sqrt(right))
    yield Relation("reciprocal", "is 1 divided by the answer: it is upside down.", 1 / right)
    yield Relation("a factor of 2", "is twice the answer.", 2 * right)
    yield Relation("a factor of 2", "is half the answer.", right / 2)
    for n, what in _counts(inputs).items():
        text = f"is {n} times the answer, as a total is of a mean. {what}"
        yield Relation("a factor of n", text, n * right)
        yield Relation("a factor of n", f"is the answer divided by {n}. {what}", right / n)
        for used, due in ((n - 1, n), (n, n - 1), (n - 2, n), (n, n - 2), (n - 1, n - 2)):
            if min(used, due) > 1:
                text = f"is what dividing by {used} in place of {due} gives"
                yield Relation("the divisor", f"{text}. {what}", right * due / used)
                under_root = right * (due / used) ** 0.5
                yield Relation("the divisor", f"{text}, under a square root. {what}", under_root, 2)
    yield Relation("complement", "is 1 minus the answer.", 1 - right, 2)
    if (right >= 0).all() and (right <= 100).all():
        yield Relation("complement", "is 100 minus the answer.", 100 - right, 2)
    yield Relation("a logarithm", "is the natural logarithm of the answer.", np.log(right), 2)
    yield Relation("a logarithm", "is e to the power of the answer.", np.exp(right), 2)
    base = "is what logarithms to base 10 give in place of natural ones."
    yield Relation("a logarithm", base, right / np.log(10), 2)
    if right.ndim == 1:
        yield Relation("running totals", "holds the running totals of the answer.", right.cumsum())
    if right.ndim:
        yield Relation("a total for a list", "is the total of the items asked for.", right.sum())
        yield Relation("a mean for a list", "is the mean of the items asked for.", right.mean())


def with_one_change(
    inputs: Mapping[str, Any], others: Mapping[str, Any], calculate: Callable[..., Any]
) -> Iterator[Relation]:
    return _results(_changes(inputs, others), inputs, calculate)


def with_another_input(
    inputs: Mapping[str, Any], others: Mapping[str, Any], calculate: Callable[..., Any]
) -> Iterator[Relation]:
    return _results(_replaced(inputs, others), inputs, calculate)


def _results(
    changes: Iterator["Change"], inputs: Mapping[str, Any], calculate: Callable[..., Any]
) -> Iterator[Relation]:
    for name, how, changed in changes:
        result = calculate(*{**inputs, **changed}.values())
        yield Relation(name, f"{BY_THE_METHOD} {how}.", result, 2)


def between_inputs(right: Floats, inputs: Mapping[str, Any]) -> Iterator[Relation]:
    for name, column in _arrays(inputs, 1).items():
        summaries = {
            "the total": column.sum(),
            "the mean": column.mean(),
            "the total of the squares": (column**2).sum(),
            "the square of the total": column.sum() ** 2,
            "the mean of the squares": (column**2).mean(),
            "the total of the sizes": np.abs(column).sum(),
            "the mean of the sizes": np.abs(column).mean(),
            "the median": np.median(column),
        }
        for what, item in summaries.items():
            yield Relation("another summary", f"is {what} of `{name}`.", item, 2)
        for place, item in enumerate(column[:MAX_BY_HAND], 1):
            text = f"is item {place} of `{name}` (counting from 1)."
            yield Relation("an item of an input", text, item, 2)
    terms = _arrays(inputs, 0) | _arrays(inputs, right.ndim)
    terms = {name: term for name, term in terms.items() if term.shape in ((), right.shape)}
    for name, term in terms.items():
        yield Relation("a term left out", f"is the answer minus `{name}`.", right - term, 2)
        yield Relation("an extra term", f"is the answer plus `{name}`.", right + term, 2)
        yield Relation("an extra factor", f"is the answer times `{name}`.", right * term, 2)
        yield Relation("a factor left out", f"is the answer divided by `{name}`.", right / term, 2)
    for (first, a), (second, b) in permutations(terms.items(), 2):
        for sign, result in (("+", a + b), ("−", a - b), ("×", a * b), ("÷", a / b)):
            yield Relation("another formula", f"is `{first}` {sign} `{second}`.", result, 4)


def _arrays(values: Mapping[str, Any], dimensions: int | None = None) -> dict[str, Floats]:
    found = ((name, numbers(value)) for name, value in values.items())
    return {k: v for k, v in found if v is not None and dimensions in (None, v.ndim)}


def _counts(inputs: Mapping[str, Any]) -> dict[int, str]:
    """The numbers of rows and columns that a mean might be taken over."""
    counts = {}
    for name, array in _arrays(inputs).items():
        if name == "n" and not array.ndim and array == int(array):
            counts[int(array)] = f"Here n is {int(array)}."
        for length, what in zip(array.shape, ("rows", "columns") if array.ndim > 1 else ["items"]):
            counts.setdefault(length, f"`{name}` has {length} {what}.")
    return {count: what for count, what in counts.items() if count > 2}


Change = tuple[str, str, dict[str, Any]]


def _changes(inputs: Mapping[str, Any], others: Mapping[str, Any]) -> Iterator[Change]:
    """The kind of change, its words and the changed inputs, the most usual first."""
    arrays = _arrays(inputs)
    small = {name: array for name, array in arrays.items() if array.size <= MAX_BY_HAND**2}
    for a, b in combinations(arrays, 2):
        if arrays[a].shape == arrays[b].shape:
            yield "inputs swapped", f"with `{a}` and `{b}` exchanged", {a: inputs[b], b: inputs[a]}
    for name, array in small.items():
        for kept in (2, 1, 3, 0):
            if (shorter := rounded(array.tolist(), kept)) != array.tolist():
                how = f"to {kept} decimal place{'s' * (kept != 1)}" if kept else "to whole numbers"
                yield "early rounding", f"with `{name}` rounded {how} first", {name: shorter}
    yield from _replaced(inputs, others)
    for name, array in small.items():
        for kind, how, value in _altered(f"`{name}`", array, isinstance(inputs[name], int)):
            yield kind, how, {name: np.array(value) if hasattr(inputs[name], "shape") else value}
    yield from _rows_left_out(inputs, small)
    scalars = _arrays(inputs, 0)
    for name, other in permutations(scalars, 2):
        how = f"with the square of `{other}` in place of `{name}`"
        yield "another input", how, {name: inputs[other] ** 2}
    for name, column in _arrays(small, 1).items():
        for place in range(len(column)) if len(column) <= MAX_BY_HAND else ():
            item = f"item {place + 1} of `{name}` (counting from 1)"
            for kind, how, factor in (
                ("sign", f"with the sign of {item} changed", -1),
                ("a term left out", f"with 0 for {item}", 0),
                ("a factor of 10", f"with {item} 10 times too large", 10),
                ("a factor of 10", f"with {item} 10 times too small", 0.1),
            ):
                changed = column.tolist()
                changed[place] *= factor
                yield kind, how, {name: changed}


def _replaced(inputs: Mapping[str, Any], others: Mapping[str, Any]) -> Iterator[Change]:
    values = {**others, **inputs}
    shapes = {name: array.shape for name, array in _arrays(values).items()}
    for name, array in _arrays(inputs).items():
        alike = [other for other, shape in shapes.items() if other != name and shape == array.shape]
        # A calculation on a whole table may be slow.
        for other in alike if array.size <= MAX_BY_HAND**2 else alike[:MAX_COLUMNS_TRIED]:
            yield "another input", f"with `{other}` in place of `{name}`", {name: values[other]}


def _altered(name: str, array: Floats, is_count: bool) -> Iterator[tuple[str, str, Any]]:
    yield "sign", f"with the sign of {name} changed", (-array).tolist()
    if is_count:
        yield "off by one", f"with {name} − 1 in place of {name}", int(array) - 1
        yield "off by one", f"with {name} + 1 in place of {name}", int(array) + 1
    if array.ndim:
        yield "sign", f"without the minus signs in {name}", np.abs(array).tolist()
        yield "order", f"with {name} in reverse order", array[::-1].tolist()
    else:
        yield "a factor of 10", f"with {name} 10 times too large", float(array) * 10
        yield "a factor of 10", f"with {name} 10 times too small", float(array) / 10
        yield "a term left out", f"with 0 in place of {name}", 0
        yield "a factor left out", f"with 1 in place of {name}", 1
        yield "a root", f"with the square root of {name} in its place", np.sqrt(array).tolist()
    yield "a square", f"with {name} squared first", (array**2).tolist()
    if array.ndim == 1:
        yield "order", f"with {name} sorted", np.sort(array).tolist()
    if array.ndim == 2:
        yield "transposed", f"with the rows and columns of {name} exchanged", array.T.tolist()


def _rows_left_out(inputs: Mapping[str, Any], small: dict[str, Floats]) -> Iterator[Change]:
    for length in sorted({len(array) for array in small.values() if array.ndim}):
        names = [name for name, array in small.items() if array.shape[:1] == (length,)]
        listed = " and ".join(f"`{name}`" for name in names)
        for row in range(length) if 2 < length <= MAX_BY_HAND else ():
            shorter = {name: np.delete(bare(inputs[name]), row, 0).tolist() for name in names}
            yield (
                "a term left out",
                f"without item {row + 1} of {listed} (counting from 1)",
                shorter,
            )
