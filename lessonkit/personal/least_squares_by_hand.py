import numpy as np

from lessonkit.personal import Dice, Numbers, personal


@personal("04_least_squares_by_hand")
def my_numbers(dice: Dice) -> Numbers:
    students, books = _rising(dice, range(2, 13), rows=5)
    budget, revenue = _rising(dice, range(1, 12), rows=4, whole_means=True)
    x, y = _rising(dice, range(1, 8), rows=4)
    return Numbers(
        students=students,
        books=books,
        n=len(students),
        new_class=dice.choice(sorted(set(range(min(students), max(students))) - set(students))),
        budget=budget,
        revenue=revenue,
        x=x,
        y=y,
    )


def _rising(
    dice: Dice, choices: range, rows: int, whole_means: bool = False
) -> tuple[list[int], list[int]]:
    """A small table with a clear trend, in which no two quantities can be taken for each other."""
    while True:
        x = dice.sample(choices, rows)
        start, tenths = dice.integer(1, 9), dice.integer(12, 25)
        y = [start + tenths * each // 10 + dice.integer(-2, 2) for each in x]
        if (
            min(y) < 1
            or max(x) - min(x) < rows
            or (whole_means and (sum(x) % rows or sum(y) % rows))
        ):
            continue
        # Rounded, so that no platform's last digit decides which table a student gets.
        a, b = np.polyfit(x, y, 1).round(6)
        if (
            a > 1.2
            and abs(b) > 0.6
            and abs(a - b) > 0.5
            and np.corrcoef(x, y)[0, 1].round(6) < 0.99
        ):
            return x, y
