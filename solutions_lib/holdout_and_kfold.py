"""Hold-out and k folds as they are worked on paper, where row numbers start at 1."""

import math
import statistics
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from lessonkit.display import brief
from solutions_lib.maths import error_measures, on_paper, validation
from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Column, Floats

Rows = Sequence[int]
# An (intercept, slope) for each line, and the rows that each was fitted to.
Lines = Sequence[Column]
FittedTo = Sequence[Rows]

TEST_ROWS = 3


def pick(values: Column, rows: Rows) -> list[float]:
    return [values[row - 1] for row in rows]


def benchmark_errors(y: Column, order: Rows) -> Floats:
    """The errors on the last three rows of `order`, of predicting the mean of the others."""
    test = [row - 1 for row in order[-TEST_ROWS:]]
    return validation.holdout_errors(y, y, test, validation.mean_model)


def benchmark_in_row_order(y: Column, order: Rows) -> Floats:
    """The same errors, listed as the test rows stand in the table."""
    return benchmark_errors(y, [*order[:-TEST_ROWS], *sorted(order[-TEST_ROWS:])])


def line_errors(line: Column, x: Column, y: Column, rows: Rows) -> list[Fraction]:
    return [
        on_paper.predict(line[0], line[1], a) - fraction(b)
        for a, b in zip(pick(x, rows), pick(y, rows))
    ]


def folds_of(order: Rows, k: int) -> list[list[int]]:
    """Cut a shuffled list of row numbers into k folds."""
    return [[order[place] for place in fold] for fold in validation.fold_rows(len(order), k)]


def unseen_line(fold: Rows, fitted_to: FittedTo) -> int:
    """The position of the line that was fitted to none of the fold's rows."""
    for place, rows in enumerate(fitted_to):
        if set(fold).isdisjoint(rows):
            return place
    raise ValueError(f"every line has seen some of rows {list(fold)}")


def fold_errors(
    x: Column, y: Column, order: Rows, lines: Lines, fitted_to: FittedTo
) -> list[list[Fraction]]:
    return [
        line_errors(lines[unseen_line(fold, fitted_to)], x, y, fold)
        for fold in folds_of(order, len(lines))
    ]


def folds_in_row_order(
    x: Column, y: Column, order: Rows, lines: Lines, fitted_to: FittedTo
) -> list[list[Fraction]]:
    """The same errors, with each fold's listed as its rows stand in the table."""
    tidied = [row for fold in folds_of(order, len(lines)) for row in sorted(fold)]
    return fold_errors(x, y, tidied, lines, fitted_to)


def mse_of(errors: Column) -> float:
    return error_measures.mse(errors, np.zeros(len(errors)))


def fold_mses(errors: Sequence[Column]) -> list[float]:
    return [mse_of(fold) for fold in errors]


def mean_score(scores: Column) -> Fraction:
    return statistics.mean(fractions(scores))


def root(mse: float, _errors: Sequence[Column] = ()) -> float:
    return math.sqrt(fraction(mse))


def fold_sizes(n: int, k: int) -> list[int]:
    return [len(fold) for fold in validation.fold_rows(n, k)]


def fits_needed(n: int, k: int, candidates: int) -> list[int]:
    """The fits that a contest takes by hold-out, by k folds and by leave-one-out."""
    return [candidates, candidates * k, candidates * n]


def reordered_mses(x: Floats, y: Floats, k: int, positions: Rows) -> Floats:
    """The folds' MSEs once the table has been put in the order of `positions`, counted from 0."""
    return validation.kfold_mses(np.take(x, positions), np.take(y, positions), k)


def show_benchmark(y: Column, order: Rows) -> str:
    train, test = order[:-TEST_ROWS], order[-TEST_ROWS:]
    return (
        f"Rows {brief(train)} have the mean {brief(np.mean(pick(y, train)))}. "
        f"Subtract from it the cats of rows {brief(test)}, which are {brief(pick(y, test))}."
    )


def show_folds(x: Column, y: Column, order: Rows, lines: Lines, fitted_to: FittedTo) -> str:
    steps = []
    for fold in folds_of(order, len(lines)):
        place = unseen_line(fold, fitted_to)
        intercept, slope = lines[place]
        steps.append(
            f"- Rows {fold} take line {chr(ord('A') + place)}: "
            f"{intercept:g} + {slope:g} × {pick(x, fold)} − {pick(y, fold)}"
        )
    return "\n".join(steps)
