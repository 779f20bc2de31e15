from lessonkit.personal import Dice, Numbers, personal


@personal("11_nonlinear_models")
def my_numbers(dice: Dice) -> Numbers:
    weeks = [0, 1, 2, 3, 4]
    first, percent = dice.integer(5, 16), dice.integer(135, 170)
    area = [first * percent**week // 100**week + dice.integer(0, 1 + week // 2) for week in weeks]
    dry = dice.integer(2, 4)
    return Numbers(
        weeks=weeks,
        area=area,
        later_week=6,
        reciprocal_intercept=dice.integer(15, 80) / 1000,
        # At a slope of 0.5, halving the ceiling would give the half-way light by luck.
        reciprocal_slope=dice.choice([*range(12, 50), *range(51, 86)]) / 100,
        exponent=dice.integer(55, 85) / 100,
        log_coefficient=dice.integer(3, 29),
        crop_model=[dice.integer(10, 40), *dice.sample(range(2, 10), 2), dice.integer(2, 9) / 10],
        fertiliser=dice.integer(3, 9),
        dry=dry,
        wet=dry + dice.integer(3, 8),
    )
