"""Numbers for twins, from which no student can look up a graded answer.

Most calculations have so many possible inputs that no twin will share a student's. Some have few,
such as a steepness from 6 to 9. For those the unit's own generator is run with one of its ranges
moved, so that every twin holds a number that no student has. Where no move does that, two of a
twin's inputs are values that nobody in a large sample has.
"""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from math import ceil, inf, isfinite, prod
from string import ascii_uppercase
from typing import Any, NamedTuple

from grader.release.calculations import Calculations, Input, Values, seed
from grader.scheme.answers import Answer
from lessonkit.compare import is_number, leaves
from lessonkit.personal import Dice, Item
from lessonkit.plain import plain

# Inputs that together decide one answer.
Key = tuple[Input, ...]

TRIALS = 8
MAX_DRAWS = 400
# Of two students having the same inputs, if each number were drawn on its own.
MAX_CHANCE = 2e-6
# A generator may keep only one such list in this many, as when its mean must be whole.
FILTERED = 10
# The rarest students lie a little beyond the sample, so twins keep this share of its spread clear.
MARGIN = 0.1
# A generator that rolls this many times more than usual cannot meet its own conditions.
MAX_EFFORT = 15


class Move(NamedTuple):
    """A change to every draw that ranges from `low` to `high`."""

    low: int
    high: int
    times: int
    plus: int

    def applied(self, drawn: Any) -> Any:
        if isinstance(drawn, list | tuple):
            return type(drawn)(map(self.applied, drawn))
        return drawn * self.times + self.plus if is_number(drawn) else drawn


class Relabel(NamedTuple):
    """Other names, in the same order, for labels that are drawn from this list."""

    labels: tuple[str, ...]
    # Tried after every move of a range.
    times: int = 4

    def applied(self, drawn: Any) -> Any:
        return [f"type {ascii_uppercase[self.labels.index(each)]}" for each in drawn]


Moves = frozenset[Move | Relabel]


class Deal(NamedTuple):
    values: Values
    # Whether the earlier results follow from the personal numbers.
    is_consistent: bool


class MovedDice(Dice):
    """Dice on which some ranges are moved. They note the moves that their draws would allow."""

    def __init__(self, seed: str, moves: Moves = frozenset(), max_rolls: float = inf) -> None:
        super().__init__(seed)
        self.moves, self.max_rolls = moves, max_rolls
        self.possible: dict[Move | Relabel, None] = {}
        self.rolls = 0
        self._sampling = False

    def integer(self, low: int, high: int) -> int:
        self.rolls += 1
        if self.rolls > self.max_rolls:
            raise TimeoutError
        rolled = super().integer(low, high)
        return rolled if self._sampling else self._moved(rolled, range(low, high + 1))

    def sample(self, items: Iterable[Item], count: int) -> list[Item]:
        pool = list(items)
        self._sampling = True
        picked = super().sample(pool, count)
        self._sampling = False
        values = _numbers_in(pool)
        if values and all(type(each) is int for each in values):
            return self._moved(picked, sorted(set(map(int, values))))
        if all(isinstance(each, str) for each in pool) and 3 < len(pool) <= len(ascii_uppercase):
            relabel = Relabel(tuple(sorted(map(str, pool))))
            self.possible[relabel] = None
            return relabel.applied(picked) if relabel in self.moves else picked
        return picked

    def _moved(self, drawn: Any, values: Sequence[int]) -> Any:
        low, high, size = values[0], values[-1], len(values)
        # Two values are more likely labels than a quantity, unless they are a sign.
        if size < 3 and not low == -high != 0:
            return drawn
        # Whole steps, so that a range of tens stays one.
        shift = (high - low) // (size - 1) * ceil(0.6 * size)
        for times, plus in ((1, shift), (1, 2 * shift), (2, 0), (3, 0)):
            move = Move(low, high, times, plus)
            self.possible[move] = None
            if move in self.moves:
                return move.applied(drawn)
        return drawn


class TwinNumbers:
    def __init__(self, calculations: Calculations) -> None:
        self.calculations = calculations
        self._drawn: dict[tuple[Moves, int], Values | None] = {}
        self._known_bounds: dict[Input, tuple[float, float]] = {}

    def is_common(self, key: Key) -> bool:
        """Whether two students share these inputs in the sample, or are likely to beyond it."""
        sample = self.calculations.sample
        rows = [leaves([each[name] for name in key]) for each in sample]
        chance = _chance_of_a_match(rows)
        if all(is_number(item) for row in rows for item in row):
            # In a rising list the steps are what is drawn, and they take fewer values.
            steps = [[*row[:1], *(b - a for a, b in pairwise(row))] for row in rows]
            if (by_steps := _chance_of_a_match(steps)) > chance:
                chance = by_steps * FILTERED
        return chance > MAX_CHANCE or len(self._taken(key)) < len(sample)

    def deal(self, keys: Sequence[Key]) -> Iterator[Deal]:
        """Sets of numbers on which no student has the inputs of any of these keys."""
        earlier = list({name: None for key in keys for name in key if isinstance(name, Answer)})
        moves: Moves = frozenset()
        beyond: list[Key] = []
        raised: Values = {}
        within: list[Key] = []
        for key in filter(self.is_common, keys):
            if found := self._moves_for([*beyond, key], moves):
                moves, beyond = found[0], [*beyond, key]
            elif len(earlier) == 1 and earlier[0] in key:
                # The one earlier result that the twin hands over can simply be another number.
                low, high = self._bounds(earlier[0])
                raised = {earlier[0]: ceil(high - low)}
            else:
                within.append(key)
        singles = [(name,) for key in within for name in key]
        taken = {key: self._taken(key) for key in [*keys, *singles]}

        def is_taken(values: Values, key: Key) -> bool:
            if key in within:
                return sum(_text(values, (n,)) not in taken[n,] for n in key) < min(2, len(key))
            return _text(values, key) in taken[key]

        for values in self._beyond_reach(moves, beyond, MAX_DRAWS):
            values = values | {
                n: values[n] + by for n, by in raised.items() if is_number(values[n])
            }
            if not any(is_taken(values, key) for key in keys):
                yield Deal(values, is_consistent=not raised)

    def _taken(self, key: Key) -> set[str]:
        return {_text(each, key) for each in self.calculations.sample}

    def _moves_for(self, keys: Sequence[Key], made: Moves) -> list[Moves]:
        """At most one more move, the gentlest that mostly works, or else the best."""

        def successes(moves: Moves) -> int:
            return len(list(self._beyond_reach(moves, keys, TRIALS)))

        gentlest_first = sorted(self._usual.possible, key=lambda move: move.times)
        options = [made, *(made | {move} for move in gentlest_first)]
        good = next((each for each in options if 3 * successes(each) > TRIALS), None)
        best = max(options, key=successes) if good is None else good
        return [best] if successes(best) else []

    def _beyond_reach(self, moves: Moves, keys: Sequence[Key], draws: int) -> Iterator[Values]:
        for number in range(draws):
            values = self._draw(moves, number)
            if values and all(any(self._is_new(n, values[n]) for n in key) for key in keys):
                yield values

    def _draw(self, moves: Moves, number: int) -> Values | None:
        if (moves, number) not in self._drawn:
            self._drawn[moves, number] = None
            dice = MovedDice(seed(f"twin {number}"), moves, MAX_EFFORT * self._usual.rolls / TRIALS)
            # A moved range may make no sense to the course's code, which then gives no twin.
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                values = self.calculations.values(dice)
                answers = _numbers_in([values[part] for part in self.calculations.inputs])
                self._drawn[moves, number] = values if all(map(isfinite, answers)) else None
        return self._drawn[moves, number]

    @cached_property
    def _usual(self) -> MovedDice:
        """Dice with the rolls of some ordinary draws, and the moves that all of them allow."""
        runs = [MovedDice(seed(number)) for number in range(TRIALS)]
        for dice in runs:
            self.calculations.values(dice)
        usual = runs[0]
        usual.rolls = sum(dice.rolls for dice in runs)
        usual.possible = {m: None for m in usual.possible if all(m in d.possible for d in runs)}
        return usual

    def _bounds(self, name: Input) -> tuple[float, float]:
        if name not in self._known_bounds:
            seen = _numbers_in([each[name] for each in self.calculations.sample]) or [0]
            margin = MARGIN * (max(seen) - min(seen))
            self._known_bounds[name] = min(seen) - margin, max(seen) + margin
        return self._known_bounds[name]

    def _is_new(self, name: Input, value: Any) -> bool:
        low, high = self._bounds(name)
        if labels := {each for each in leaves(value) if isinstance(each, str)}:
            seen = (leaves(each[name]) for each in self.calculations.sample)
            if not any(each in labels for values in seen for each in values):
                return True
        return any(not low <= each <= high for each in _numbers_in(value))


def _chance_of_a_match(rows: list[list[Any]]) -> float:
    counts = (Counter(map(repr, column)).values() for column in zip(*rows))
    return prod(sum(n * n for n in each) / len(rows) ** 2 for each in counts)


def _text(values: Values, key: Key) -> str:
    return repr([values[name] for name in key])


def _numbers_in(value: Any) -> list[float]:
    if isinstance(value, dict):
        return _numbers_in(list(value.values()))
    if isinstance(value, list | tuple):
        return [number for item in value for number in _numbers_in(item)]
    if hasattr(value, "tolist"):
        return _numbers_in(plain(value))
    return [value] if is_number(value) else []
