import numpy as np

from solutions_lib.cases import Case


def descend_constant(rng: np.random.Generator) -> list[Case]:
    def case(label: str, count: int, step_size: float, steps: int) -> Case:
        return Case(label, rng.integers(5, 30, count), int(rng.integers(-9, 5)), step_size, steps)

    return [
        case("three steps", 4, 0.1, 3),
        case("many small steps", 7, 0.02, 20),
        case("no steps", 2, 0.1, 0),
    ]


def descend(rng: np.random.Generator) -> list[Case]:
    def rows(count: int) -> tuple[np.ndarray, np.ndarray]:
        x = rng.uniform(-1, 3, count)
        return x.round(2), (2 + 3 * x + rng.normal(size=count)).round(2)

    def start() -> tuple[float, ...]:
        return tuple(rng.uniform(-3, 3, 2).round(2).tolist())

    return [
        Case("one step", *rows(5), start(), 0.1, 1),
        Case("two steps", *rows(3), start(), 0.05, 2),
        Case("many small steps", *rows(20), start(), 0.01, 25),
        Case("whole numbers", np.array([1, 2, 4]), rng.integers(1, 20, 3), (0, 1), 0.02, 4),
        Case("a step size that diverges", *rows(6), start(), 1.5, 3),
        Case("a single row", *rows(1), start(), 0.03, 5),
        Case("no steps at all", *rows(4), start(), 0.1, 0),
    ]


def stopping_step(rng: np.random.Generator) -> list[Case]:
    def falling(factor: float, count: int) -> list[float]:
        return (rng.uniform(1, 3) + rng.uniform(40, 60) * factor ** np.arange(count)).tolist()

    def raised(*costs: float) -> list[float]:
        """By a whole number, which leaves the changes exactly as they are."""
        return (np.array(costs) + rng.integers(20)).tolist()

    return [
        Case("a quick descent", falling(0.3, 12), 0.1),
        Case("a slow descent", falling(0.8, 40), 0.05),
        Case("a cost that is still falling", falling(0.9, 6), 0.01),
        Case("a cost that grows", falling(1.5, 6), 0.5),
        Case("a rise before it settles", raised(9.0, 14.0, 6.0, 5.0, 4.96875, 4.96), 0.25),
        Case("a change equal to the tolerance", raised(8.0, 4.0, 3.5, 3.25, 3.125), 0.5),
        Case("a quiet first step", raised(5.0, 4.875, 2.0, 1.9375), 0.25),
        Case("a quiet last step", [*falling(0.5, 4), 0.5, 0.4375], 0.125),
        Case("a tiny rise", raised(7.0, 3.0, 3.0625, 1.0), 0.25),
    ]
