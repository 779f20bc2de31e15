from typing import Any

import numpy as np

from lessonkit.personal import Dice, Numbers, personal

OFFSETS = [*range(-13, 0), *range(1, 14)]
# Their determinants divide 100, so that each inverse is exact to two decimal places.
COVARIANCES = [
    [[a, b], [b, c]]
    for a in range(2, 18)
    for c in range(2, 18)
    for b in range(2, 13)
    if a != c and a * c - b * b in (4, 5, 10, 20, 25, 50) and 3 * b * b > a * c
]


@personal("13_nearest_neighbours")
def my_numbers(dice: Dice) -> Numbers:
    across, up = dice.sample(range(1, 7), 2)
    return Numbers(
        **_patients(dice),
        **_people(dice),
        covariance=[list(row) for row in dice.choice(COVARIANCES)],
        differences=[[across, up], [across, -up]],
    )


def _patients(dice: Dice) -> dict[str, Any]:
    """Seven patients at different distances, of whom the nearest is outvoted by the next two."""
    new_age = dice.integer(38, 64)
    gaps = sorted(dice.sample(range(1, 20), 7))
    sides = dice.sample([-1, 1] * 4, 7)
    ages = [new_age + side * gap for side, gap in zip(sides, gaps)]
    usual, unusual = ("high", "normal") if new_age > 50 else ("normal", "high")
    levels = [unusual, usual, usual, *("high" if age > 50 else "normal" for age in ages[3:])]
    ages, levels = map(list, zip(*sorted(zip(ages, levels))))
    return {"new_age": new_age, "ages": ages, "sugar": levels}


def _people(dice: Dice) -> dict[str, Any]:
    """Six people without ties, whose three nearest vote differently under the two distances."""
    while True:
        offsets = np.array([dice.sample(OFFSETS, 6), dice.sample(OFFSETS, 6)]).T
        # Whole numbers, so that no platform's last digit decides which table a student gets.
        straight, blocks = [
            [abs(a) ** power + abs(b) ** power for a, b in offsets.tolist()] for power in (2, 1)
        ]
        if len(set(straight)) < 6 or len(set(blocks)) < 6 or offsets.prod(axis=1).min() > 0:
            continue
        by_straight, by_blocks = np.argsort(straight)[:3].tolist(), np.argsort(blocks)[:3].tolist()
        if by_straight[2] not in by_blocks and set(by_straight[:2]) < set(by_blocks):
            break
    homes = ["owns" if richer > 0 else "rents" for richer in offsets[:, 1]]
    nearest = homes[by_straight[0]]
    for row in by_blocks:
        homes[row] = nearest
    for row in by_straight[1:]:
        homes[row] = "rents" if nearest == "owns" else "owns"
    newcomer = [dice.integer(34, 58), dice.integer(35, 65)]
    people = offsets + newcomer
    return {
        "newcomer": newcomer,
        "people": people.tolist(),
        "people_ages": people[:, 0].tolist(),
        "homes": homes,
    }
