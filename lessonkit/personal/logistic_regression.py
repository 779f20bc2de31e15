from typing import Any

from lessonkit.personal import Dice, Numbers, personal


@personal("18_logistic_regression")
def my_numbers(dice: Dice) -> Numbers:
    return Numbers(
        leaks=dice.integer(11, 39),
        tested=dice.integer(90, 140),
        **_four_seals(dice),
        learning_rate=dice.integer(2, 5) / 100,
        fitted_intercept=dice.integer(21, 59) / 10,
        fitted_slope=-dice.integer(15, 35) / 100,
        warming=dice.integer(3, 6),
        cold_probability=dice.integer(60, 90) / 100,
        # No score is near 0, and the three are far enough apart to give different probabilities.
        class_scores=dice.sample(
            [-dice.integer(3, 8) / 10, dice.integer(3, 7) / 10, dice.integer(11, 16) / 10], 3
        ),
        actual_class=dice.integer(0, 2),
        **_batches(dice),
    )


def _four_seals(dice: Dice) -> dict[str, Any]:
    """A first guess whose probabilities are too low, so that neither derivative is near 0."""
    while True:
        tenths, hundredths = dice.integer(12, 30), dice.integer(15, 35)
        temperatures = sorted(dice.sample(range(2, 19), 4), reverse=True)
        scores = [10 * tenths - hundredths * each for each in temperatures]
        ranges = [(-220, -120), (-90, -20), (20, 90), (110, 200)]
        if all(low <= z <= high for z, (low, high) in zip(scores, ranges)):
            return {
                "intercept": tenths / 10,
                "slope": -hundredths / 100,
                "temperatures": temperatures,
                "leaked": dice.choice([[1, 0, 1, 1], [1, 1, 0, 1]]),
            }


def _batches(dice: Dice) -> dict[str, Any]:
    """An overconfident model: each share of leaks lies nearer to a half than its forecast."""
    percents = [dice.integer(low, low + 8) for low in (2, 22, 68, 88)]
    sizes = dice.sample(range(20, 90, 5), 4)
    shares = [(percent + 50) // 2 + dice.integer(-3, 3) for percent in percents]
    return {
        "forecasts": [percent / 100 for percent in percents],
        "batch_sizes": sizes,
        "batch_leaks": [(size * share + 50) // 100 for size, share in zip(sizes, shares)],
    }
