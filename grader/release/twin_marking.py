"""What the grader would say about one twin, written out as tables that hold no code.

The grader's own parts are asked for every value that they can account for: after right answers,
after each rounding route, and after each named mistake in an earlier part of the question.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.results import Verdict
from grader.scheme.answers import Answer
from grader.scheme.part import attempt
from grader.scheme.sheet import Sheet
from lessonkit import follow_through
from lessonkit.compare import rounded
from lessonkit.relations import Floats, numbers

MAX_SLIPS = 12
# Beyond the places asked for. Rounded, so that the tables are the same on every machine.
SPARE_PLACES = 5

Table = dict[str, Any]
Accounts = list[tuple[Verdict, Any]]


def tables(parts: list[Answer], sheet: Sheet, typed: dict[str, Any]) -> list[Table]:
    """`sheet` has been through the earlier questions, and reads a student's answers in `typed`."""
    before = dict(sheet.steps)
    found: dict[Answer, Table] = {}
    usual: dict[Answer, Accounts] = {}
    for part in parts:
        usual[part] = list(_accounts(part, sheet))
        found[part] = {"right": [], "follows": [], "mistakes": [], "steps": part.worked(sheet)}
        _record(found[part], part, usual[part], {})
        routes = (part.reference, *part.roughly)
        fits = [_fitted(part, route, _earlier(part, parts), sheet) for route in routes]
        found[part]["fits"] = [fit for i, fit in enumerate(fits) if fit and fit not in fits[:i]]
        typed[part.name] = part.expected(sheet)
        part.judge(sheet)
    for slips in _slips(parts, usual, sheet):
        sheet.steps = dict(before)
        changed: dict[str, Any] = {}
        for part in parts:
            value = part.expected(sheet)
            if after := {name: changed[name] for name in part.inputs if name in changed}:
                accounts = list(_accounts(part, sheet))
                _record(found[part], part, accounts, after)
                inputs = [changed[n] if n in changed else sheet.true(n) for n in part.inputs]
                carried = attempt(part.reference, inputs)
                value = value if carried is ... else carried
            typed[part.name] = value = slips.get(part, value)
            if value != part.expected(sheet):
                changed[part.name] = value
            part.judge(sheet)
    return list(found.values())


def _earlier(part: Answer, parts: list[Answer]) -> list[Answer]:
    return [each for each in parts[: parts.index(part)] if each.name in part.inputs]


def _accounts(part: Answer, sheet: Sheet) -> Iterator[tuple[Verdict, Any]]:
    """The values that the grader can account for, without those that look the same when typed."""
    seen = set()
    for verdict, values in part.hypotheses(sheet, part.subject):
        for value in values:
            looks = repr([_kept(part, value, spare) for spare in (0, 1)])
            if looks not in seen and "nan" not in looks and "inf" not in looks:
                seen.add(looks)
                yield verdict, value


def _record(table: Table, part: Answer, accounts: Accounts, after: dict[str, Any]) -> None:
    """A row is a value, the earlier answers that lead to it, and any message."""
    for verdict, value in accounts:
        kind = (
            "mistakes" if verdict.mistake else "right" if verdict.outcome == "right" else "follows"
        )
        value, words = _kept(part, value), [verdict.message] if verdict.mistake else []
        row = [value, rounded(after, 10), *words]
        if row not in table[kind] and [value, {}, *words] not in table[kind]:
            table[kind].append(row)


def _slips(
    parts: list[Answer], usual: dict[Answer, Accounts], sheet: Sheet
) -> Iterator[dict[Answer, Any]]:
    """Other values for the parts that later ones rest on: one at a time, or one mistake twice."""
    by_mistake: dict[str, dict[Answer, Any]] = {}
    for part in (each for each in parts if any(each in _earlier(p, parts) for p in parts)):
        distinct = {repr(_kept(part, v, 0)): (verdict, v) for verdict, v in reversed(usual[part])}
        others = [pair for pair in distinct.values() if pair[1] != part.expected(sheet)]
        for verdict, value in others[:MAX_SLIPS]:
            by_mistake.setdefault(verdict.mistake, {}).setdefault(part, value)
            yield {part: value}
    yield from (slips for name, slips in by_mistake.items() if name and len(slips) > 1)


def _fitted(
    part: Answer, route: Callable[..., Any], earlier: list[Answer], sheet: Sheet
) -> dict[str, Any] | None:
    true = {name: sheet.true(name) for name in part.inputs}
    starts, right = [numbers(true[each.name]) for each in earlier], numbers(part.expected(sheet))
    arrays = [each for each in starts if each is not None]
    if right is None or not arrays or len(arrays) < len(starts):
        return None

    def calculate(row: Floats) -> Floats:
        pieces = np.split(row, np.cumsum([each.size for each in arrays])[:-1])
        moved = {
            each.name: piece.reshape(array.shape).tolist()
            for each, array, piece in zip(earlier, arrays, pieces)
        }
        result = numbers(attempt(route, [(true | moved)[name] for name in part.inputs]))
        if result is None or result.shape != right.shape:
            return np.full(right.size, np.nan)
        return result.ravel()

    return follow_through.fit(calculate, np.concatenate([each.ravel() for each in arrays]))


def _kept(part: Answer, value: Any, spare: int = SPARE_PLACES) -> Any:
    return rounded(value, 10 if part.places is None else part.places + spare)
