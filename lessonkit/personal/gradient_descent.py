from lessonkit.personal import Dice, Numbers, personal


@personal("08_gradient_descent")
def my_numbers(dice: Dice) -> Numbers:
    km = sorted(dice.sample(range(1, 7), 4))
    intercept, slope = dice.integer(1, 5), dice.integer(1, 3)
    # The starting line is too low at every row, so that no sum cancels to zero.
    shortfall, per_km = dice.integer(4, 9), dice.integer(1, 3)
    minutes = [intercept + shortfall + (slope + per_km) * x + dice.integer(-2, 2) for x in km]
    bottom = dice.integer(2, 19)
    return Numbers(
        km=km,
        minutes=minutes,
        start=[intercept, slope],
        steepness=dice.integer(6, 9),
        bottom=bottom,
        first_w=bottom + dice.choice([-1, 1]) * dice.integer(10, 25),
        mean_kg=dice.integer(11, 30),
        sd_kg=dice.choice([2, 4, 5, 8]),
        scaled_line=[dice.integer(41, 70), dice.integer(6, 15)],
    )
