import math
from itertools import permutations

import numpy as np

from lessonkit.personal import Dice, Numbers, personal

RESIDUALS = ((1, -1, 1, -1, 0), (2, -1, -1, 0, 0), (2, -2, 1, -1, 0), (2, 1, -1, -1, -1))


@personal("10_multiple_regression")
def my_numbers(dice: Dice) -> Numbers:
    bedrooms, km, residuals = _cottages(dice)
    start, per_bedroom, per_km = dice.integer(35, 70), dice.integer(8, 19), -dice.integer(2, 7)
    rent = [start + per_bedroom * b + per_km * k + e for b, k, e in zip(bedrooms, km, residuals)]
    # An unseen cottage, for which swapping the features and dropping the intercept differ.
    unseen = [
        [b, k]
        for b, k in permutations(range(1, 5), 2)
        if (b, k) not in zip(bedrooms, km) and (b - k) * (per_bedroom - per_km) != start
    ]
    train_areas, new_areas = _areas(dice)
    return Numbers(
        bedrooms=bedrooms,
        km=km,
        rent=rent,
        new_cottage=dice.choice(unseen),
        minutes_per_km=dice.integer(10, 16),
        per_minute=dice.integer(2, 9),
        train_areas=train_areas,
        new_areas=new_areas,
        per_square_metre=dice.integer(11, 29) / 10,
    )


def _cottages(dice: Dice) -> tuple[list[int], list[int], list[int]]:
    """Two related features, and residuals that no plane can reduce, so the fit is whole numbers."""
    residuals = dice.sample(dice.choice(RESIDUALS), 5)

    def feature(low: int, high: int) -> list[int]:
        while True:
            column = dice.integers(low, high, 5)
            if len(set(column)) > 2 and not sum(a * e for a, e in zip(column, residuals)):
                return column

    while True:
        bedrooms, km = feature(1, 5), feature(0, 5)
        # Rounded, so that no platform's last digit decides which table a student gets.
        if 0.3 < abs(np.corrcoef(bedrooms, km)[0, 1].round(6)) < 0.85:
            return bedrooms, km, residuals


def _areas(dice: Dice) -> tuple[list[int], list[int]]:
    """Five areas with a whole mean and standard deviation, and two new ones above that mean."""
    while True:
        offsets = dice.integers(-12, 12, 4)
        offsets.append(-sum(offsets))
        squares = sum(each**2 for each in offsets)
        if squares >= 45 and squares == 5 * math.isqrt(squares // 5) ** 2:
            mean = dice.integer(50, 110)
            new = dice.sample(range(1, 16), 2)
            return [mean + each for each in offsets], [mean + each for each in new]
