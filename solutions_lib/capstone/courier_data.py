"""The capstone's invented data: a cargo-bike firm's deliveries and batteries.

Every value comes from SHA-256 and the four arithmetic operations, so all platforms and library
versions agree. Students get the "training" batch alone, which running this module writes into
lessonkit. Marks depend on these rows: change nothing once the unit is released.
"""

import csv
import inspect
from collections.abc import Callable
from pathlib import Path

import lessonkit.data
from lessonkit.personal import Dice

Row = dict[str, float]
TRAINING_ROWS, HELD_OUT_ROWS = 400, 5000


def _noise(dice: Dice) -> float:
    """Bell-shaped, with mean 0 and standard deviation very nearly 1."""
    return sum(dice.integers(-1000, 1000, 3)) / 1000


def _delivery(dice: Dice) -> Row:
    distance, stops = dice.integer(5, 120) / 10, dice.integer(1, 8)
    load, climb = dice.integer(2, 60), dice.integer(0, 150)
    hour, rain = dice.integer(16, 36) / 2, int(dice.integer(1, 100) <= 35)
    bike = dice.integer(1, 40)
    riding = distance * (2.2 + 2.0 * rain) + load * climb / 450
    traffic = 0.75 * (hour - 13) * (hour - 13)
    return {
        "distance_km": distance,
        "stops": stops,
        "load_kg": load,
        "climb_m": climb,
        "start_hour": hour,
        "rain": rain,
        "bike_number": bike,
        "minutes": round(12 + riding + 2 * stops + traffic + 4 * _noise(dice), 1),
    }


def _battery(dice: Dice) -> Row:
    age, store = dice.integer(2, 48), dice.integer(0, 360) / 10
    cycles = age * dice.integer(8, 26) + dice.integer(0, 60)
    fast, shelf = dice.integer(0, 100), dice.integer(1, 30)
    wear = cycles / 230 + (store - 18) * (store - 18) / 62 + fast / 70
    return {
        "age_months": age,
        "cycles": cycles,
        "store_celsius": store,
        "fast_charge_percent": fast,
        "shelf_number": shelf,
        "failed": int(wear + _noise(dice) > 4.7),
    }


MAKERS: dict[str, Callable[[Dice], Row]] = {"deliveries": _delivery, "batteries": _battery}


def invent(name: str, batch: str, count: int) -> list[Row]:
    """Rows of one table, with the target last. Differently named batches are independent."""
    dice = Dice(f"16_capstone/{name}/{batch}")
    return [MAKERS[name](dice) for _ in range(count)]


def write_training_rows(folder: Path) -> None:
    for name in MAKERS:
        rows = invent(name, "training", TRAINING_ROWS)
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


if __name__ == "__main__":
    write_training_rows(Path(inspect.getfile(lessonkit.data)).parent)
