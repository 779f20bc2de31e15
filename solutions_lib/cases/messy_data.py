import numpy as np

from solutions_lib.cases import Case
from solutions_lib.maths.inputs import Floats

GAPS_EXAMPLE = (np.array([[1, np.nan, 5], [2, np.nan, np.nan], [3, np.nan, 7], [4, 8, 9]]),)
FILL_EXAMPLE = (
    np.array([[1, 10], [2, np.nan], [9, 20], [np.nan, 60]]),
    np.array([[np.nan, 5], [7, np.nan], [4, 6]]),
)
ONE_HOT_EXAMPLE = (["red", "blue", "red", "green"], ["red", "white", "blue", "red"])
CLIP_EXAMPLE = (np.array([10, 12, np.nan, 14, 16, 90]), np.array([1.0, 13, 21, 50]))
COLOURS = ["black", "blue", "green", "grey", "red", "silver", "white"]


def _with_gaps(rng: np.random.Generator, rows: int, columns: int, gaps: int) -> Floats:
    """Skewed columns in different units, each with `gaps` missing values."""
    table = (rng.lognormal(1, 1, (rows, columns)) * 10.0 ** np.arange(columns)).round(1)
    for column in table.T:
        column[rng.choice(rows, gaps, replace=False)] = np.nan
    return table


def gap_shares(rng: np.random.Generator) -> list[Case]:
    def table(rows: int, columns: int) -> Floats:
        gaps = rng.integers(1, rows, columns)
        return np.hstack([_with_gaps(rng, rows, 1, count) for count in gaps])

    return [
        Case("more rows than columns", table(5, 2)),
        Case("a square table", table(3, 3)),
        Case("a single column", table(7, 1)),
        Case("a table with no gaps", _with_gaps(rng, 4, 2, 0)),
    ]


def fill_and_flag(rng: np.random.Generator) -> list[Case]:
    def tables(train: int, new: int, columns: int, gaps: int = 1) -> tuple[Floats, Floats]:
        return _with_gaps(rng, train, columns, gaps), _with_gaps(rng, new, columns, 1)

    train, new = tables(6, 3, 2)
    return [
        Case("two columns", *tables(6, 3, 2)),
        Case("a square table", *tables(4, 3, 3)),
        Case("an even number of known values", *tables(8, 4, 2, gaps=2)),
        Case("a single column", *tables(7, 4, 1, gaps=2)),
        Case("one new row in which everything is missing", *tables(6, 1, 3)),
        Case("gaps in the new rows only", *tables(5, 3, 2, gaps=0)),
        Case("new rows with zeros and negative values", train, new - np.nanmax(new, axis=0)),
    ]


def one_hot(rng: np.random.Generator) -> list[Case]:
    def colours(count: int) -> list[str]:
        """Different colours, in reverse alphabetical order."""
        return sorted(rng.choice(COLOURS, count, replace=False).tolist(), reverse=True)

    (a, b, c), (d, e, f, g, h), (i, j, k) = colours(3), colours(5), colours(3)
    return [
        Case("three categories", [a, c, a, b], [b, a, c, c]),
        Case("new rows that lack a category", [d, f, e, g, d], [g, d, d]),
        Case("an unseen category", [d, e, g, e], [e, f, d, h]),
        Case("a single new row", [f, h, d, e, g, h], [e]),
        Case("only unseen categories", [i, k, i], [j, j, j]),
        Case("a single training category", [j, j], [j, i, j]),
    ]


def clip_to_fences(rng: np.random.Generator) -> list[Case]:
    def column(count: int, gaps: int = 0, centre: float = 50) -> Floats:
        values = rng.normal(centre, 5, count).round(1)
        values[rng.choice(count, gaps, replace=False)] = np.nan
        return values

    far = np.array([-200, 0, 1, 200])
    return [
        Case("outliers on both sides", column(9), column(4) + far),
        Case("training values with gaps", column(11, gaps=2), column(4) + far),
        Case("quartiles that lie between two values", column(10), column(4) - far),
        Case("an outlier in the training values", np.append(column(7), 900), column(4) + far),
        Case("negative values", column(12, gaps=1, centre=-30), column(4, centre=-30) + far),
        Case("a single new value", column(6), column(1, centre=300)),
    ]
