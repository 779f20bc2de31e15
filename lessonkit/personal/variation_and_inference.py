import numpy as np

from lessonkit.personal import Dice, Numbers, personal


@personal("09_variation_and_inference")
def my_numbers(dice: Dice) -> Numbers:
    """Five flats whose least-squares line, means and residuals are all whole numbers."""
    while True:
        km = sorted(dice.sample(range(1, 13), 5))
        if sum(km) % 5:
            continue
        residuals = _balanced(dice, km)
        slope = -dice.integer(2, 6)
        explained = slope**2 * sum((each - sum(km) // 5) ** 2 for each in km)
        missed = int(np.dot(residuals, residuals))
        # Otherwise swapping two sums would look the same as forgetting to square.
        if missed == -slope * sum(abs(each - sum(km) // 5) for each in km):
            continue
        # From a relationship that five rows cannot establish to one that they can.
        if missed >= 20 and 3 * missed < 2 * explained < 24 * missed:
            intercept = 5 * dice.integer(30, 60)
            price = [intercept + slope * x + miss for x, miss in zip(km, residuals)]
            return Numbers(km=km, price=price, n=5, intercept=intercept, slope=slope)


def _balanced(dice: Dice, x: list[int]) -> list[int]:
    """Single-digit residuals that satisfy both normal equations."""
    while True:
        first = dice.integers(-9, 9, 3)
        fourth, remainder = divmod(sum(e * (a - x[4]) for e, a in zip(first, x)), x[4] - x[3])
        residuals = [*first, fourth, -sum(first) - fourth]
        if not remainder and max(map(abs, residuals)) <= 9:
            return residuals
