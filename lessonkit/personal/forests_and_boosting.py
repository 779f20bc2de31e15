from itertools import accumulate
from typing import Any

from lessonkit.personal import Dice, Numbers, personal

TREES, ROWS = 7, 5


@personal("19_forests_and_boosting")
def my_numbers(dice: Dice) -> Numbers:
    return Numbers(
        **_bootstrap(dice),
        table_rows=dice.integer(4, 20),
        **_forest(dice),
        tree_variance=dice.integer(41, 99),
        correlation=dice.integer(4, 12) / 20,
        trees=dice.choice([4, 5, 8, 10, 20]),
        **_boosting(dice),
        grid_sizes=dice.integers(3, 9, 3),
        folds=dice.choice([3, 4, 5, 10]),
        good_percent=dice.integer(5, 10),
        tries=dice.integer(15, 30),
    )


def _bootstrap(dice: Dice) -> dict[str, Any]:
    """A sample whose mean differs from that of the table, and from that of its distinct rows."""
    while True:
        cubes, draws = dice.sample(range(20, 61), 8), dice.integers(1, 8, 8)
        total, distinct = (sum(cubes[row - 1] for row in rows) for rows in (draws, set(draws)))
        if len(set(draws)) == 5 and total != sum(cubes) and 5 * total != 8 * distinct:
            return {"cubes": cubes, "draws": draws}


def _forest(dice: Dice) -> dict[str, Any]:
    """No row is unanimous, and each is out of bag for three trees, so that no vote ties."""

    def table(ones: list[int]) -> list[list[int]]:
        columns = [dice.sample([1] * count + [0] * (TREES - count), TREES) for count in ones]
        return [list(tree) for tree in zip(*columns)]

    while True:
        passed = dice.sample([1, 1, 0, 0, dice.integer(0, 1)], ROWS)
        votes = table([dice.integer(1, 3) + 3 * label for label in passed])
        out_of_bag = table([3] * ROWS)
        pairs = [list(zip(*tree)) for tree in zip(votes, out_of_bag)]
        # One or two rows lose their out-of-bag vote.
        wrong = [sum(t[row] == (1 - passed[row], 1) for t in pairs) for row in range(ROWS)]
        if 1 <= sum(count > 1 for count in wrong) <= 2:
            return {"votes": votes, "out_of_bag": out_of_bag, "passed": passed}


def _boosting(dice: Dice) -> dict[str, Any]:
    """Rising strengths with a whole mean. Each stump splits them into two rows and four."""
    while True:
        strengths = list(accumulate([dice.integer(14, 26), *dice.integers(3, 12, 5)]))
        if sum(strengths) % 6 == 0:
            break
    cement = list(
        accumulate([10 * dice.integer(14, 20), *(20 * n for n in dice.integers(2, 4, 5))])
    )
    first, second = ((cement[i - 1] + cement[i]) // 2 for i in dice.sample([2, 4], 2))
    return {
        "cement": cement,
        "strengths": strengths,
        "first_threshold": first,
        "second_threshold": second,
        "learning_rate": 0.5,
    }
