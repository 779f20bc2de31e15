from lessonkit.personal import Dice, Numbers, personal


@personal("16_capstone")
def my_numbers(dice: Dice) -> Numbers:
    # In tenths of a minute, from the simplest candidate to the most flexible, which overfits.
    best = dice.integer(25, 55)
    centres = [best + dice.integer(22, 35), best, best + dice.integer(9, 16)]
    training = [centres[0] - dice.integer(2, 5), best - dice.integer(5, 9), dice.integer(3, 12)]
    folds = [[(centre + step) / 10 for step in dice.sample(range(-5, 6), 4)] for centre in centres]
    tested = 10 * dice.integer(8, 30)
    return Numbers(
        training=[each / 10 for each in training],
        folds=folds,
        baseline=dice.integer(13, 20),
        tested=tested,
        wrong=dice.integer(tested // 8, tested // 3),
    )
