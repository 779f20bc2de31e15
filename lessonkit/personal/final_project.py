from lessonkit.personal import Dice, Numbers, personal


@personal("21_final_project")
def my_numbers(dice: Dice) -> Numbers:
    # Two flats of one building are much closer than two buildings are.
    centres = dice.sample([dice.integer(low, low + 14) for low in (40, 70, 110)], 3)
    offsets = [each * dice.choice((-1, 1)) for each in dice.sample(range(1, 7), 3)]
    # The building with the largest error is the smallest.
    worst = dice.integer(2, 4), dice.integer(30, 60)
    others = zip(dice.sample(range(8, 21), 2), dice.sample(range(8, 19), 2))
    sizes, rmses = zip(*dice.sample([worst, *others], 3))
    return Numbers(
        pairs=[[centre - offset, centre + offset] for centre, offset in zip(centres, offsets)],
        sizes=list(sizes),
        rmses=list(rmses),
    )
