"""Twins: a graded calculation again, on numbers that are nobody's, for practice.

A release writes out every value that the grader could account for, so a twin is marked by looking
in tables. The hand-out needs no code that calculates an answer.
"""

import random
from collections.abc import Mapping
from typing import Any

from lessonkit import diagnosis, follow_through
from lessonkit.compare import conformed, leaves, matches, rounded
from lessonkit.display import Finding, see
from lessonkit.personal import Numbers
from lessonkit.plain import NotPlain, plain, unpack
from lessonkit.probe import Probe, Reading
from lessonkit.relations import numbers

Json = dict[str, Any]


class Twin:
    def __init__(self, pool: Json, index: int) -> None:
        self.pool, self.index, self._twin = pool, index, pool["twins"][index]
        self.earlier: Json = self._twin["earlier"]
        self.has_tables: bool = self._twin["has_tables"]
        self.parts: dict[str, Json] = {
            part["name"]: part | table for part, table in zip(pool["parts"], self._twin["parts"])
        }

    @property
    def my(self) -> Numbers:
        return Numbers(**{name: unpack(each) for name, each in self._twin["numbers"].items()})

    @property
    def steps(self) -> list[str]:
        return [part["steps"] for part in self.parts.values()]

    def coincides(self, namespace: Mapping[str, Any]) -> bool:
        """Whether some part starts from the same values as in the student's own question."""
        own = {**namespace, **getattr(namespace.get(self.pool["variable"]), "__dict__", {})}
        ours = self.earlier | vars(self.my)

        def is_shared(name: str) -> bool:
            try:
                return name in own and matches(plain(own[name]), plain(ours[name]), places=3)
            except NotPlain:
                return False

        return any(all(map(is_shared, part["starts"])) for part in self.parts.values())

    def mark(self, answers: Json) -> dict[str, Finding]:
        readings = dict(zip(self.parts, Probe(answers).read(list(self.parts))))
        found: dict[str, Finding] = {}
        for name in self.parts:
            found[name] = self._mark(name, readings, found)
        return found

    def _mark(self, name: str, readings: dict[str, Reading], found: dict[str, Finding]) -> Finding:
        subject, part, reading = f"`{name}`", self.parts[name], readings[name]
        if not reading.attempted:
            return Finding("blank", f"{subject} is not answered yet.")
        value, right = reading.value, self._right(name)
        problem = diagnosis.form_problem(subject, reading, right, part["any_order"])
        if reading.state != "value":
            return Finding("problem", problem or "")
        entered = {each: readings[each].value for each in self.parts if readings[each].attempted}
        earlier = [each for each in found if each in part["of"]]
        slips = [each for each in earlier if found[each].state in ("problem", "follows")]
        yours = " and ".join(f"`{each}`" for each in slips)

        def rows(kind: str) -> list[list[Any]]:
            return [
                row
                for row in part[kind]
                if self._fits(name, value, row[0])
                and all(self._fits(n, entered.get(n), each) for n, each in row[1].items())
            ]

        is_carried = not problem and self._is_carried(name, earlier, entered)
        if rows("right") or (is_carried and not slips):
            return Finding("fine", f"{subject} is right.")
        is_listed = any(set(slips) <= row[1].keys() for row in rows("follows"))
        if slips and (is_listed or is_carried):
            return Finding("follows", f"{subject} is worked correctly from your {yours}.")
        if named := rows("mistakes"):
            return Finding("problem", named[0][2])
        if problem:
            return Finding("problem", problem)
        others = {each: self._right(each) for each in self.parts if each != name} | self.earlier
        known = {each: plain(v) for each, v in vars(self.my).items()} | others
        inputs = {each: known[each] for each in part["of"] if each in known}
        context = {"inputs": inputs, "others": others, "entered": entered}
        text = diagnosis.value_problem(
            subject, value, right, part["places"], part["any_order"], **context
        )
        advice = f"It rests on your {yours}, so fix that first." if slips else see(part["see"])
        return Finding("problem", f"{text} {advice}".strip())

    def _right(self, name: str) -> Any:
        return self.parts[name]["right"][0][0]

    def _fits(self, name: str, value: Any, expected: Any) -> bool:
        return matches(value, expected, self.parts[name]["places"], self.parts[name]["any_order"])

    def _is_carried(self, name: str, earlier: list[str], entered: Json) -> bool:
        """Whether the answer follows from the earlier ones as given, or as rounded."""
        if not self.parts[name]["fits"]:
            return False
        true = [self._right(each) for each in earlier]
        given = [conformed(entered.get(each, right), right) for each, right in zip(earlier, true)]
        value = leaves(conformed(entered[name], self._right(name)))
        for version in given, [rounded(v, self.parts[n]["places"]) for n, v in zip(earlier, given)]:
            theirs = numbers(leaves(version))
            if theirs is not None and theirs.size == len(leaves(true)):
                slip, fits = theirs - leaves(true), self.parts[name]["fits"]
                results = (follow_through.carried(fit, slip).tolist() for fit in fits)
                if any(self._fits(name, value, each) for each in results):
                    return True
        return False


class Deck:
    """Deals a question's twins in random order, and each only once until all have been seen."""

    def __init__(self, pool: Json) -> None:
        self.pool = pool
        self._left: list[int] = []
        self._last = -1

    def deal(self, namespace: Mapping[str, Any], number: int | None = None) -> Twin | None:
        """Twin `number`, counting from 1, or the next if that one may not be dealt."""
        twins = [Twin(self.pool, index) for index in range(len(self.pool["twins"]))]
        allowed = [twin.index for twin in twins if not twin.coincides(namespace)]
        if not allowed:
            return None
        self._left = [index for index in self._left if index in allowed] or allowed
        # Its own generator, so that a student's seeded work is not disturbed.
        picked = random.Random().choice([i for i in self._left if i != self._last] or self._left)
        self._last = number - 1 if number and number - 1 in allowed else picked
        self._left = [index for index in self._left if index != self._last]
        return twins[self._last]
