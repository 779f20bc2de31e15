import math

from lessonkit.personal import Dice, Numbers, personal

FUELS = ("diesel", "electric", "hybrid", "hydrogen", "petrol")
CONDITIONS = ("poor", "fair", "good")


@personal("17_messy_data")
def my_numbers(dice: Dice) -> Numbers:
    train_km, new_km = _distances(dice)
    train_fuels, new_fuels = _fuels(dice)
    return Numbers(
        train_km=train_km,
        new_km=new_km,
        train_fuels=train_fuels,
        new_fuels=new_fuels,
        new_conditions=dice.sample(CONDITIONS, 3),
        price_model=[dice.integer(40, 90), dice.integer(6, 19), *dice.sample(range(-9, 10, 2), 3)],
        sellers=["A", "A", "B", "B", "A", "C"],
        prices=_prices(dice),
    )


def _distances(dice: Dice) -> tuple[list[float], list[float]]:
    """Nine known values, one with a zero too many, and new cars that are all above the median."""
    usual = sorted(dice.sample(range(40, 130), 8))
    train = [*usual, 10 * dice.integer(70, 99), math.nan, math.nan]
    new = [*dice.sample(range(usual[4] + 2, 170), 3), math.nan]
    return dice.sample(train, len(train)), dice.sample(new, len(new))


def _fuels(dice: Dice) -> tuple[list[str], list[str]]:
    """Three fuels that do not first appear in alphabetical order, and one that is unseen."""
    while True:
        *seen, unseen = dice.sample(FUELS, 4)
        if seen != sorted(seen):
            return [*seen, *dice.sample(seen, 2)], dice.sample([*dice.sample(seen, 2), unseen], 3)


def _prices(dice: Dice) -> list[int]:
    """Both validation cars cost more than any training car, so that every code differs."""
    return [*dice.sample(range(40, 100, 2), 4), *dice.sample(range(102, 150), 2)]
