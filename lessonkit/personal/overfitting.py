import numpy as np

from lessonkit.personal import Dice, Numbers, personal

DOSES = np.arange(1, 5)
# No line can follow any part of these two patterns, so adding them leaves the best line as it is.
BEND, ZIGZAG = np.array([1, -1, -1, 1]), np.array([-1, 3, -3, 1])


@personal("07_overfitting")
def my_numbers(dice: Dice) -> Numbers:
    line, first_crop, second_crop = _crops(dice)
    training_curve, folds = _validation_table(dice)
    truth = dice.integer(20, 40)
    centre = truth + dice.choice([-5, -4, -3, -2, 2, 3, 4, 5])
    return Numbers(
        doses=DOSES.tolist(),
        first_crop=first_crop,
        second_crop=second_crop,
        predictions=[[sum(first_crop) // 4] * 4, line, list(first_crop)],
        degrees=[1, 2, 3, 4, 5],
        training_curve=training_curve,
        folds=folds,
        truth=truth,
        forecasts=_scattered(dice, centre, count=5, reach=5),
        noise_variance=dice.integer(2, 9),
    )


def _crops(dice: Dice) -> tuple[list[int], list[int], list[int]]:
    """A whole-numbered best line, its training targets, and test targets on which it wins."""
    while True:
        line = dice.integer(5, 20) + dice.choice([4, 6]) * DOSES
        first = line + dice.integer(-2, 2) * BEND + dice.choice([-1, 1]) * ZIGZAG
        second = line + dice.integers(-4, 4, 4)
        pairs = [(line, first), (line, second), (first, second), (first.sum() // 4, second)]
        training, test, *rivals = (np.dot(a - b, a - b) for a, b in pairs)
        if training < test < min(rivals) - 16:
            return line.tolist(), first.tolist(), second.tolist()


def _validation_table(dice: Dice) -> tuple[list[int], list[list[int]]]:
    """Training error falls and the gap widens at every degree; validation error is U-shaped."""
    best = dice.integer(2, 4)
    training, gap = [dice.integer(42, 55)], [dice.integer(1, 3)]
    for degree in range(2, 6):
        helps = degree <= best
        training.append(training[-1] - (dice.integer(6, 12) if helps else dice.integer(1, 2)))
        gap.append(gap[-1] + (dice.integer(1, 3) if helps else dice.integer(6, 14)))
    return training, [_scattered(dice, a + b, count=3, reach=6) for a, b in zip(training, gap)]


def _scattered(dice: Dice, mean: int, count: int, reach: int) -> list[int]:
    """Different whole numbers with exactly this mean."""
    while True:
        offsets = dice.sample(range(-reach, reach + 1), count)
        if sum(offsets) == 0:
            return [mean + offset for offset in offsets]
