import numpy as np

from lessonkit.personal import Dice, Numbers, personal

ROWS = 5


@personal("12_ridge_and_lasso")
def my_numbers(dice: Dice) -> Numbers:
    first, second, third = dice.sample(range(2, 10), 3)
    hours, score = _falling(dice)
    cut = dice.integer(8, 25)
    tenths = [
        cut + dice.integer(3, 40),
        -cut - dice.integer(3, 40),
        dice.integer(1, cut - 2),
        -dice.integer(1, cut - 2),
    ]
    return Numbers(
        model=[dice.integer(11, 40), first, -second, third],
        sse=10 * dice.integer(12, 90),
        patients=dice.choice([10, 20, 25, 50]),
        alpha=dice.integer(2, 6),
        hours=hours,
        score=score,
        n=ROWS,
        ridge_alpha=dice.integer(4, 30),
        lasso_alpha=dice.integer(2, 5),
        pulls=[each / 10 for each in dice.sample(tenths, 4)],
        cut=cut / 10,
    )


def _falling(dice: Dice) -> tuple[list[int], list[int]]:
    """A table with whole means, whose trend is strong enough to outlast any `lasso_alpha`."""
    while True:
        x = dice.sample(range(1, 11), ROWS)
        if sum(x) % ROWS or max(x) - min(x) < 6:
            continue
        start, tenths = dice.integer(35, 60), dice.integer(13, 28)
        y = [start - tenths * each // 10 + dice.integer(-2, 2) for each in x]
        y[-1] -= sum(y) % ROWS
        # Rounded, so that no platform's last digit decides which table a student gets.
        if np.cov(x, y)[0, 1].round(6) < -9:
            return x, y
