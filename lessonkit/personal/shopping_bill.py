import numpy as np

from lessonkit.personal import Dice, Numbers, personal


@personal("01_shopping_bill")
def my_numbers(dice: Dice) -> Numbers:
    potatoes, carrots, milk = dice.integers(2, 4, 3)
    more_potatoes, more_milk = dice.integers(2, 4, 2)
    receipts = [
        [potatoes, carrots, milk],
        [potatoes + more_potatoes, carrots, milk],
        [potatoes + more_potatoes, carrots, milk + more_milk],
    ]
    return Numbers(
        goods=["potatoes", "carrots", "milk", "bread"],
        amounts=[*dice.sample([0.5, 1.5, 2.5, 3.5], 2), *dice.sample(range(2, 6), 2)],
        prices=[tenths / 10 for tenths in dice.sample(range(12, 42, 2), 4)],
        extra_potatoes=dice.integer(2, 5),
        baskets=[dice.sample(range(6), 4) for _ in range(3)],
        receipts=receipts,
        totals=(np.dot(receipts, dice.sample(range(11, 40), 3)) / 10).tolist(),
        base_revenue=1000 * dice.integer(11, 29),
        revenue_rate=dice.integer(2, 7),
        extra_spend=50 * dice.integer(3, 19),
        resting=dice.integer(105, 125),
        per_gram=100 * dice.integer(4, 9),
        milligrams=5 * dice.integer(2, 8),
        crop_rates=[dice.integer(21, 39), dice.integer(3, 9)],
        crop_changes=[dice.integer(4, 12), -10 * dice.integer(1, 6)],
        gym_rates=dice.sample(range(4, 16), 2),
        gym_hours=dice.sample(range(2, 8), 2),
    )
