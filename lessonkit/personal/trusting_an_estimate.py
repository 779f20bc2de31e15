from typing import Any

from lessonkit.personal import Dice, Numbers, personal


@personal("20_trusting_an_estimate")
def my_numbers(dice: Dice) -> Numbers:
    return Numbers(
        **_bootstrap(dice),
        more_maes=_tenths(sorted(dice.sample(range(20, 100), 20))),
        percent=80,
        **_residuals(dice),
        prediction=dice.integer(240, 380),
        **_two_models(dice),
        **_nested(dice),
        outer_folds=dice.integer(4, 10),
        inner_folds=dice.integer(3, 5),
        candidates=dice.integer(6, 30),
    )


def _tenths(values: list[int]) -> list[float]:
    return [value / 10 for value in values]


def _bootstrap(dice: Dice) -> dict[str, Any]:
    """Row 2's error is negative, and the first sample holds it twice. The three MAEs differ."""
    sizes = dice.sample(range(1, 14), 5)
    errors = [size * sign for size, sign in zip(sizes, [1, -1, 1, -1, dice.choice([1, -1])])]
    while True:
        first = dice.sample([2, 2, *dice.sample([1, 3, 4, 5], 3)], 5)
        samples = [first, dice.integers(1, 5, 5), dice.integers(1, 5, 5)]
        if len({sum(sizes[row - 1] for row in rows) for rows in samples}) == 3:
            return {"errors": errors, "samples": samples}


def _residuals(dice: Dice) -> dict[str, Any]:
    """The largest is negative. These are even and the new ones odd, so none is on an edge."""
    *sizes, largest = sorted(dice.sample(range(2, 61, 2), dice.integer(11, 12)))
    inside = dice.integer(5, 7)
    new = [dice.choice(range(1, sizes[-1], 2)) for _ in range(inside)]
    new += [largest + 2 * dice.integer(1, 9) + 1 for _ in range(8 - inside)]

    def signed(values: list[int], negative: int) -> list[int]:
        return dice.sample(
            [-negative, *(v * dice.choice([1, -1]) for v in values)], len(values) + 1
        )

    return {"residuals": signed(sizes, largest), "new_residuals": signed(new[:-1], new[-1])}


def _two_models(dice: Dice) -> dict[str, Any]:
    """The folds differ much more than the models do."""
    forest = dice.sample(range(300, 600), 5)
    # One small gap and one large one keep the standard error well above its last decimal place.
    gaps = dice.sample([dice.integer(2, 9), dice.integer(30, 45), *dice.integers(10, 29, 3)], 5)
    line = [rmse + gap for rmse, gap in zip(forest, gaps)]
    return {"line_rmses": _tenths(line), "forest_rmses": _tenths(forest)}


def _nested(dice: Dice) -> dict[str, Any]:
    """No scores tie, and the inner folds do not always pick the outer fold's best."""
    while True:
        inner = [dice.sample(range(30, 45), 3) for _ in range(4)]
        outer = [dice.sample(range(36, 60), 3) for _ in range(4)]
        picked = [a.index(min(a)) for a in inner]
        if len(set(picked)) > 1 and any(row[i] > min(row) for row, i in zip(outer, picked)):
            return {"inner": inner, "outer": outer}
