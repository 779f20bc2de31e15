"""Hold-out and k folds as they are worked on paper, where row numbers start at 1."""

import math
import statistics
from collections.abc import Sequence

import numpy as np
from quicktions import Fraction

from lessonkit.display import brief
from solutions_lib.maths import error_measures, least_squares, on_paper, validation
from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.maths.on_paper import bullets, term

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


def baseline_test_mae(y: Column, test_rows: Rows) -> float:
    """The MAE on these positions, counted from 0, of predicting the mean of the others."""
    return float(np.abs(validation.holdout_errors(y, y, test_rows, validation.mean_model)).mean())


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


def show_baseline(y: Column, order: Rows) -> str:
    train, test = order[:-TEST_ROWS], order[-TEST_ROWS:]
    mean = term(statistics.mean(pick(y, train)))
    errors = bullets(f"Row {row}: {mean} − {term(y[row - 1])}" for row in test)
    return (
        f"The training rows are {brief(train)}. Their mean is "
        f"{on_paper.show_mean(pick(y, train))} = {mean}.\n\n{errors}"
    )


def show_folds(x: Column, y: Column, order: Rows, lines: Lines, fitted_to: FittedTo) -> str:
    steps = []
    for number, fold in enumerate(folds_of(order, len(lines)), 1):
        place = unseen_line(fold, fitted_to)
        intercept, slope = lines[place]
        errors = bullets(
            f"Row {row}: {on_paper.show_prediction(intercept, slope, age)} − {term(cats)}"
            for row, age, cats in zip(fold, pick(x, fold), pick(y, fold))
        )
        name = chr(ord("A") + place)
        steps.append(f"Fold {number} is rows {fold}. Line {name} was fitted without them.")
        steps.append(errors)
    return "\n\n".join(steps)


def show_fold_mses(errors: Sequence[Column]) -> str:
    return bullets(f"Fold {i}: {on_paper.show_mse(fold)}" for i, fold in enumerate(errors, 1))


def show_fold_sizes(n: int, k: int) -> str:
    return (
        f"{n} = {k} × {n // k} + {n % k}. So each fold gets {n // k} rows, "
        f"and each of the first {n % k} folds gets one more."
    )


def show_holdout(x: Column, y: Column, test: Rows) -> str:
    intercept, slope = least_squares.fit_line(np.delete(x, test), np.delete(y, test))
    errors = validation.holdout_errors(x, y, test).tolist()
    return (
        f"The other rows give the line {term(intercept)} + {term(slope)} × x. "
        f"Its test MSE is {on_paper.show_mse(errors)}."
    )


def show_kfold(x: Column, y: Column, k: int) -> str:
    return bullets(
        f"Hold out positions {fold[0]} to {fold[-1]}. {show_holdout(x, y, fold)}"
        for fold in validation.fold_rows(len(x), k)
    )


def show_reordered(x: Column, y: Column, k: int, positions: Rows) -> str:
    steps = show_kfold([x[i] for i in positions], [y[i] for i in positions], k)
    return f"First put both arrays in the shuffled order.\n\n{steps}"
