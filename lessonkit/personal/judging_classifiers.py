from typing import Any

import numpy as np

from lessonkit.personal import Dice, Numbers, personal


@personal("14_judging_classifiers")
def my_numbers(dice: Dice) -> Numbers:
    return Numbers(
        **_morning(dice),
        month=_month(dice),
        alarm_cost=dice.integer(2, 9),
        miss_cost=10 * dice.integer(6, 30),
        payments=100_000,
        frauds=100 * dice.integer(4, 15),
        catch_percent=dice.integer(70, 95),
        alarm_percent=dice.integer(2, 7),
        **_ranking(dice),
    )


def _morning(dice: Dice) -> dict[str, Any]:
    """Rows whose four counts all differ, so that no count can be taken for another."""
    while True:
        counts = [dice.integer(6, 14), dice.integer(1, 7), dice.integer(1, 6), dice.integer(2, 9)]
        if len(set(counts)) == 4 and 16 <= sum(counts) <= 26:
            kinds = dice.sample(np.repeat(range(4), counts).tolist(), sum(counts))
            return {"actual": [k // 2 for k in kinds], "predicted": [k % 2 for k in kinds]}


def _month(dice: Dice) -> list[list[int]]:
    """A useful detector that is less accurate than flagging nothing."""
    caught, missed = dice.integer(25, 70), dice.integer(4, 20)
    alarms = caught + dice.integer(10, 70)
    return [[100 * dice.integer(8, 20) - caught - missed - alarms, alarms], [missed, caught]]


def _ranking(dice: Dice) -> dict[str, Any]:
    """Distinct scores that rank fairly well, and two thresholds that equal none of them."""
    positives, negatives = dice.integer(4, 6), dice.integer(7, 9)
    rows = positives + negatives
    while True:
        fraud = dice.sample([1] * positives + [0] * negatives, rows)
        cuts = dice.integer(3, 5), dice.integer(7, 9)
        places = [place for place, label in enumerate(fraud) if label]
        # Frauds come early but not all first, and each cut lies above the diagonal.
        lateness = sum(places) - sum(range(positives))
        if 3 <= lateness <= positives * negatives // 3 and all(
            cut * positives < sum(fraud[:cut]) * rows - positives and sum(fraud[:cut]) < cut
            for cut in cuts
        ):
            break
    hundredths = sorted(dice.sample(range(4, 98, 2), rows), reverse=True)
    strict, lenient = ((hundredths[cut] + 1) / 100 for cut in cuts)
    scores = [each / 100 for each in hundredths]
    return {"scores": scores, "fraud": fraud, "strict": strict, "lenient": lenient}
