import numpy as np

from solutions_lib.cases import Case
from solutions_lib.cases.scattered_rows import repeats, scatter

RATE_EXAMPLE = np.array([2, 3, 5]), np.array([6, 4, 12])


def per_student_errors(rng: np.random.Generator) -> list[Case]:
    return [
        Case("two rows", *rng.integers(1, 20, (2, 2))),
        Case("four rows", *rng.integers(1, 20, (2, 4))),
        Case("a repeated x", *repeats(rng)),
    ]


def loocv_errors(rng: np.random.Generator) -> list[Case]:
    x, y = scatter(rng, 6)
    return [
        *(Case(f"{rows} scattered rows", *scatter(rng, rows)) for rows in (5, 8, 14)),
        Case("just three rows", *scatter(rng, 3)),
        Case("a falling line with negative x", -x, y),
        Case("whole numbers with a repeated x", *repeats(rng)),
    ]


def loocv(rng: np.random.Generator) -> list[Case]:
    return [
        *(
            Case(f"degree {degree} on {rows} rows", *scatter(rng, rows), degree)
            for degree, rows in [(0, 4), (0, 9), (1, 6), (2, 5), (2, 11), (3, 8)]
        ),
        Case("whole numbers with a repeated x", *repeats(rng), 1),
    ]
