from lessonkit.personal import Dice, Numbers, personal


@personal("02_life_expectancy")
def my_numbers(dice: Dice) -> Numbers:
    # No two coefficients have the same size, and none is 1, so that a mix-up always shows.
    coefficients = [
        -dice.integer(25, 75) / 10,
        -dice.integer(3, 8) / 10,
        dice.choice([9, 11, 12, 13, 14, 15, 16]) / 10,
    ]
    cigarettes = [dice.integer(12, 20), *dice.sample(range(12), 3)]
    vegetables = [dice.integer(1, 2), *dice.sample(range(3, 7), 3)]
    return Numbers(
        intercept=dice.integer(74, 86),
        coefficients=coefficients,
        people=[list(row) for row in zip([1, 0, 1, 0], cigarettes, vegetables)],
        fewer_cigarettes=dice.integer(4, 12),
        more_vegetables=dice.integer(2, 4),
        extra_cigarettes=dice.integer(5, 15),
    )
