import numpy as np

from lessonkit.personal import Dice, Numbers, personal

ROWS = list(range(1, 10))


@personal("06_holdout_and_kfold")
def my_numbers(dice: Dice) -> Numbers:
    while True:
        age, cats = _survey(dice)
        shuffled = dice.sample(ROWS, 9)
        # Each fold has one of the three oldest, so that the shuffle visibly mends the split.
        if any(max(shuffled[start : start + 3]) < 7 for start in (0, 3, 6)):
            continue
        x, y = (np.array(column)[np.subtract(shuffled, 1)] for column in (age, cats))
        if y[:6].sum() % 3 or y[:6].sum() == 2 * y[6:].sum():
            continue
        others = [[place for place in range(9) if place // 3 != fold] for fold in range(3)]
        lines = [_tidy_line(x[places], y[places]) for places in others]
        heights = np.repeat(lines, 3, axis=0)
        folds = ((heights[:, 0] + heights[:, 1] * x - y) ** 2).reshape(3, 3).mean(axis=1).round(6)
        scores = np.round([folds.mean(), y[6:].var() + (y[:6].mean() - y[6:].mean()) ** 2], 6)
        # Near 0 or 1, an MSE could be taken for its own root.
        clear = (abs(scores - 1) > 0.15).all() and folds.min() > 0.1 and np.ptp(folds) > 0.3
        averages_differ = round(folds.mean() ** 0.5 - np.sqrt(folds).mean(), 6) > 0.02
        if clear and averages_differ and len(set(lines)) == 3:
            break
    # No line is listed in the place of its own fold.
    listed = dice.choice([(1, 2, 0), (2, 0, 1)])
    return Numbers(
        age=age,
        cats=cats,
        rows=list(ROWS),
        shuffled=shuffled,
        lines=[list(lines[fold]) for fold in listed],
        fitted_to=[sorted(shuffled[place] for place in others[fold]) for fold in listed],
        town_rows=5 * dice.integer(12, 90) + dice.integer(2, 4),
        candidates=dice.integer(3, 9),
    )


def _survey(dice: Dice) -> tuple[list[int], list[int]]:
    """Nine people in order of age. The first six have a whole or half number of cats on average."""
    while True:
        age = sorted([*range(20, 90, 10), *dice.sample(range(20, 90, 10), 2)])
        cats = [years // 15 + dice.integer(-1, 2) for years in age]
        if sum(cats[:6]) % 3 == 0 and min(cats[6:]) > sum(cats[:6]) / 6 + 1:
            return age, cats


def _tidy_line(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    # Rounded twice, so that no platform's last digit decides a half.
    slope = round(round(float(np.polyfit(x, y, 1)[0]), 6), 2)
    return round(round(float(y.mean() - slope * x.mean()), 6), 1) + 0.0, slope
