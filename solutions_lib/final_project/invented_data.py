"""The final project's invented data: flats for the assignment, and orchards for the lesson.

Every value comes from SHA-256 and the four arithmetic operations, so all platforms and library
versions agree. Marks depend on the flats: change nothing once the unit is released.
"""

import csv
from collections.abc import Iterator
from pathlib import Path

from lessonkit.personal import Dice

Row = dict[str, float | str | None]

FAILED_READING, UNKNOWN_YEAR, FIRST_PAYMENT = 99999, 0, 60
SQUARE_FEET_PER_METRE = 10.76
HEATING = {"gas": 1.0, "electric": 0.8, "heat pump": 0.4}
GLAZING = {"single": 1.25, "double": 1.0, "triple": 0.85}
POSITION = {"ground": 1.1, "middle": 0.9, "top": 1.15}
SPELLINGS = (str.lower, str.capitalize, str.upper, "{} ".format)
# The numbers of each batch's buildings.
BUILDINGS = {"customers": range(1, 81), "waiting": range(81, 87), "held out": range(101, 351)}
# Of the draws tried, one whose customers are as hard to predict as new buildings are. With a lucky
# draw, a correct cross-validation would promise too little error.
DRAW = 7


def flats(batch: str, draw: int = DRAW) -> list[Row]:
    """One batch, with the target last. Only customers have a failed reading or a real payment."""
    dice = Dice(f"21_final_project/flats/{batch}{draw}")
    return [
        row
        for number in BUILDINGS[batch]
        for row in _building(dice, number, is_customer=batch == "customers")
    ]


def _building(dice: Dice, number: int, is_customer: bool) -> Iterator[Row]:
    year, heating = dice.integer(1930, 2020), dice.choice(HEATING)
    # No column holds the state of the walls, so the flats of one building share an error.
    walls = 1 + 0.12 * _noise(dice)
    per_metre = (170 - (year - 1930) * 0.9) * HEATING[heating] * walls
    spell, in_feet, year_unknown = dice.choice(SPELLINGS), _chance(dice, 25), _chance(dice, 10)
    for _ in range(dice.integer(6, 14)):
        area, people = dice.integer(30, 130), dice.integer(1, 5)
        glazing, position = dice.choice(GLAZING), dice.choice(POSITION)
        use = area * per_metre * GLAZING[glazing] * POSITION[position] + 250 * people
        kwh = round(use * (1 + 0.05 * _noise(dice)))
        payment = round(10 + kwh / 100 * (1 + 0.02 * _noise(dice)))
        yield {
            "building": number,
            "year_built": UNKNOWN_YEAR if year_unknown else year,
            "heating": spell(heating),
            "position": position,
            "glazing": None if _chance(dice, 8) else glazing,
            "area": round(area * SQUARE_FEET_PER_METRE) if in_feet else area,
            "people": None if _chance(dice, 12) else people,
            "monthly_payment": payment if is_customer else FIRST_PAYMENT,
            "kwh": FAILED_READING if is_customer and _chance(dice, 4) else kwh,
        }


def orchards(farms: range, trees: int, harvested: bool) -> list[Row]:
    """Apple trees. `boxes` stays 0 until the harvest."""
    dice, rows = Dice(f"21_final_project/orchards/{farms[0]}1"), list[Row]()
    for farm in farms:
        soil, altitude = 11 * _noise(dice), dice.integer(50, 600)
        spell, in_centimetres = dice.choice(SPELLINGS[:3]), _chance(dice, 25)
        for _ in range(trees):
            height, variety = dice.integer(20, 55) / 10, dice.choice(["cox", "fuji", "gala"])
            size = height * {"cox": 14, "fuji": 24, "gala": 19}[variety]
            kg = round(25 + size - altitude / 50 + soil + 4 * _noise(dice))
            rows.append(
                {
                    "farm": farm,
                    "altitude": altitude,
                    "variety": spell(variety),
                    "height": round(100 * height) if in_centimetres else height,
                    "boxes": -(-kg // 10) if harvested else 0,
                    "kg": kg,
                }
            )
    return rows


def _noise(dice: Dice) -> float:
    """Bell-shaped, with mean 0 and standard deviation very nearly 1."""
    return sum(dice.integers(-1000, 1000, 3)) / 1000


def _chance(dice: Dice, percent: int) -> bool:
    return dice.integer(1, 100) <= percent


def shipped_tables() -> dict[str, list[Row]]:
    waiting = [{name: row[name] for name in row if name != "kwh"} for row in flats("waiting")]
    return {
        "flats": flats("customers"),
        "flats_waiting": waiting,
        "orchards": orchards(range(1, 41), 10, harvested=True),
        "orchards_new": orchards(range(41, 241), 3, harvested=False),
    }


def write_tables(folder: Path) -> None:
    for name, rows in shipped_tables().items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
