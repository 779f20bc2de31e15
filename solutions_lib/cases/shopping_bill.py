import numpy as np

from solutions_lib.cases import Case


def _prices(rng: np.random.Generator, items: int) -> np.ndarray:
    return rng.uniform(0.5, 9, items).round(2)


def sale_costs(rng: np.random.Generator) -> list[Case]:
    return [
        Case(f"{n} items", rng.integers(1, 6, n), _prices(rng, n), 10 * int(rng.integers(1, 5)))
        for n in (2, 3, 5)
    ]


def item_shares(rng: np.random.Generator) -> list[Case]:
    return [
        *(Case(f"{n} items", rng.uniform(0.5, 5, n).round(1), _prices(rng, n)) for n in (2, 3, 8)),
        Case("whole numbers", rng.integers(1, 6, 4), np.array([2, 7, 3, 5])),
        Case("an item that was not bought", np.array([2.0, 0.0, 1.5]), _prices(rng, 3)),
        Case("a single item", np.array([3.0]), _prices(rng, 1)),
    ]


def overcharges(rng: np.random.Generator) -> list[Case]:
    def till(label: str, rows: int, items: int, largest_slip: float = 3) -> Case:
        baskets, prices = rng.integers(1, 6, (rows, items)), _prices(rng, items)
        slips = rng.uniform(-largest_slip, largest_slip, rows)
        return Case(label, baskets, prices, (baskets @ prices + slips).round(2))

    return [
        till("5 baskets of 3 items", 5, 3),
        till("2 baskets of 6 items", 2, 6),
        till("as many baskets as items", 4, 4),
        till("20 baskets", 20, 4),
        till("a till that is always right", 3, 2, largest_slip=0),
        till("a single basket", 1, 3),
    ]
