from lessonkit.personal import Dice, Numbers, personal


@personal("03_measuring_error")
def my_numbers(dice: Dice) -> Numbers:
    while True:
        intercept, slope = dice.integer(12, 35), dice.integer(2, 4)
        orders = dice.sample(range(2, 15), 5)
        signs = dice.sample([1, 1, -1, -1, dice.choice([1, -1])], 5)
        misses = [sign * size for sign, size in zip(signs, dice.sample(range(1, 10), 5))]
        wanted = [intercept + slope * each - miss for each, miss in zip(orders, misses)]
        # A whole mean keeps the benchmark friendly, and the errors nearly cancel, but not quite.
        if sum(wanted) % 5 == 0 and 0 < abs(sum(misses)) <= 7 and max(wanted) - min(wanted) >= 20:
            return Numbers(
                intercept=intercept,
                slope=slope,
                orders=orders,
                wanted=wanted,
                n=len(wanted),
                festival_error=-dice.integer(25, 60),
            )
