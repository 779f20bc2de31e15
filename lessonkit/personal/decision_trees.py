from typing import Any

import numpy as np

from lessonkit.personal import Dice, Numbers, personal

# Who cheated, from the lowest income to the highest. Each order has one best split, and no
# split that leaves both sides pure.
ORDERS = (
    "000101",
    "000110",
    "001001",
    "001010",
    "001101",
    "001110",
    "010001",
    "010011",
    "010100",
    "010111",
    "011000",
    "011011",
    "011100",
    "011101",
)


@personal("15_decision_trees")
def my_numbers(dice: Dice) -> Numbers:
    tree, records = _audit(dice)
    left, right = _counts(dice)
    income, cheat = _returns(dice)
    age, cats, age_cut = _owners(dice)
    return Numbers(
        tree=tree,
        records=records,
        left=left,
        right=right,
        income=income,
        cheat=cheat,
        age=age,
        cats=cats,
        age_cut=age_cut,
    )


def _audit(dice: Dice) -> tuple[dict[str, Any], list[list[int]]]:
    """A tree over (income, expenses, years), and four records, one of them on the root's edge."""
    desks = iter(dice.sample("ABCDEF", 6))

    def ask(column: int, threshold: int, left: Any = None, right: Any = None) -> dict[str, Any]:
        left, right = (side or {"predict": next(desks)} for side in (left, right))
        return {"feature": column, "threshold": threshold, "left": left, "right": right}

    edge = 5 * dice.integer(12, 18)
    low = ask(1, dice.integer(8, 14), right=ask(2, dice.integer(3, 7)))
    high = ask(2, dice.integer(3, 7), left=ask(1, dice.integer(15, 22)))
    steps = dice.sample([0, -dice.integer(1, 5), dice.integer(1, 4), dice.integer(5, 9)], 4)
    records = [[edge + 5 * step, dice.integer(2, 28), dice.integer(1, 9)] for step in steps]
    return ask(0, edge, low, high), records


def _counts(dice: Dice) -> tuple[list[int], list[int]]:
    """[honest, cheated] on two sides that differ clearly in size and in mixture."""
    while True:
        left = [dice.integer(7, 19), dice.integer(1, 3)]
        right = [dice.integer(1, 4), dice.integer(3, 7)]
        shares = [side[1] / sum(side) for side in (left, right)]
        if sum(left) >= sum(right) + 4 and shares[0] < 0.2 and 0.5 < shares[1] < 0.72:
            return (left, right) if dice.integer(0, 1) else (right, left)


def _returns(dice: Dice) -> tuple[list[int], list[int]]:
    incomes = sorted(dice.sample(range(40, 160, 2), 6))
    flipped = dice.integer(0, 1)
    labels = [int(digit) ^ flipped for digit in dice.choice(ORDERS)]
    while (rows := dice.sample(range(6), 6)) == sorted(rows):
        pass
    return [incomes[row] for row in rows], [labels[row] for row in rows]


def _owners(dice: Dice) -> tuple[list[int], list[int], int]:
    """Five cat owners, and a threshold that leaves whole-number means on its two sides."""
    young, cut = dice.integer(2, 3), 5 * dice.integer(8, 11)
    age = sorted(dice.sample(range(18, cut), young) + dice.sample(range(cut + 1, 80), 5 - young))
    while True:
        cats = dice.integers(0, 5, young) + dice.integers(3, 11, 5 - young)
        few, many = cats[:young], cats[young:]
        whole = sum(few) % len(few) == sum(many) % len(many) == 0
        if whole and np.ptp(few) and np.ptp(many) and min(many) >= max(few):
            return age, cats, cut
