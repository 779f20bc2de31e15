"""The steps by which leave-one-out is worked on paper, one list entry for each round."""

import math
import statistics
from collections.abc import Callable, Sequence

import numpy as np
from quicktions import Fraction

from lessonkit.display import brief
from solutions_lib.maths import error_measures, least_squares, on_paper, validation
from solutions_lib.maths.exact import fractions
from solutions_lib.maths.inputs import Column, Floats, finite
from solutions_lib.maths.on_paper import term
from solutions_lib.maths.pooled_errors import ROUNDING_PLACES, pooled_rmse, root_of_rounded

# A row [Σx, Σy, Σxy, Σx²] for each round.
Sums = Sequence[Column]


def training_sums(x: Column, y: Column) -> list[list[float]]:
    """The four totals of the whole table, less each row's own share in turn."""
    shares = np.column_stack([x, y, np.multiply(x, y), np.square(x)])
    return (shares.sum(axis=0) - shares).tolist()


def slopes(sums: Sums) -> list[Fraction]:
    return [on_paper.slope_from_sums(len(sums) - 1, *row) for row in sums]


def intercepts(sums: Sums, slopes: Column) -> list[Fraction]:
    return [
        on_paper.intercept_from_sums(len(sums) - 1, row[0], row[1], slope)
        for row, slope in zip(sums, slopes, strict=True)
    ]


def predictions(intercepts: Column, slopes: Column, x: Column, _sums: Sums = ()) -> list[Fraction]:
    """Each round's line at its own held-out x."""
    return [on_paper.predict(*each) for each in zip(intercepts, slopes, x, strict=True)]


def unrounded_intercepts(sums: Sums, _slopes: Column = ()) -> list[Fraction]:
    """The intercepts from a calculator that kept every digit of the slopes."""
    return intercepts(sums, [float(slope) for slope in slopes(sums)])


def unrounded_predictions(_a: Column, _b: Column, x: Column, sums: Sums) -> list[Fraction]:
    """The predictions from a calculator that kept every digit of the lines."""
    a, b = np.array([unrounded_intercepts(sums), slopes(sums)], dtype=float).tolist()
    return predictions(a, b, x)


def mean_size(errors: Column) -> Fraction:
    """The mean of the rounds' RMSEs: with one row in a round, each is the size of its error."""
    return statistics.mean(map(abs, fractions(errors)))


def _from_mean(errors: Column, mean: float) -> list[float]:
    return finite(np.abs(errors) - mean, "the deviations").tolist()


def size_sd(errors: Column, mean: float) -> float:
    """The standard deviation of the errors' sizes about `mean`, with divisor n − 1."""
    return math.sqrt(sum(each**2 for each in _from_mean(errors, mean)) / (len(errors) - 1))


def _sd_rounding(square: int, variance: int) -> Callable[[Column, float], float]:
    return lambda errors, mean: root_of_rounded(
        _from_mean(errors, mean), len(errors) - 1, square, variance
    )


def _sd_about_the_true_mean(errors: Column, _mean: float) -> float:
    return statistics.stdev(abs(error) for error in errors)


SD_ROUTES = [_sd_about_the_true_mean, *(_sd_rounding(*places) for places in ROUNDING_PLACES)]


def benchmark_errors(sums: Sums, y: Column) -> list[float]:
    """The leave-one-out errors of predicting the mean, from each round's Σy."""
    return [row[1] / (len(y) - 1) - own for row, own in zip(sums, y, strict=True)]


def _rate_model(x_train: Floats, y_train: Floats, x_test: Floats) -> Floats:
    return y_train.sum() / x_train.sum() * x_test


def per_student_errors(x: Column, y: Column) -> Floats:
    """The leave-one-out errors of predicting x times the training rows' Σy / Σx."""
    return validation.loocv_errors(x, y, _rate_model)


def loocv_of_degree(x: Column, y: Column, degree: int) -> tuple[float, float]:
    return validation.loocv(x, y, validation.polynomial_model(degree))


def training_rmse(x: Column, y: Column) -> float:
    """The line's RMSE on the rows it was fitted to."""
    xs, ys = np.array(x), np.array(y)
    return error_measures.rmse(validation.line_model(xs, ys, xs), ys)


def held_out_rmse(x: Column, y: Column) -> float:
    """The line's pooled leave-one-out RMSE."""
    return pooled_rmse(validation.loocv_errors(x, y).tolist())


def worst_miss(x: Column, y: Column) -> float:
    """The line's leave-one-out error of greatest size, with its sign."""
    return max(validation.loocv_errors(x, y).tolist(), key=abs)


def _each_round(lines: Sequence[str]) -> str:
    return on_paper.bullets(f"Round {number}: {line}" for number, line in enumerate(lines, 1))


def show_sums(x: Column, y: Column) -> str:
    totals = brief(np.sum(training_sums(x, y), axis=0) / (len(x) - 1))
    rounds = _each_round([f"{totals} − {brief([a, b, a * b, a * a])}" for a, b in zip(x, y)])
    return f"From the totals [Σx, Σy, Σxy, Σx²], subtract the held-out row.\n\n{rounds}"


def show_slopes(sums: Sums) -> str:
    return _each_round([on_paper.show_slope(len(sums) - 1, *row) for row in sums])


def show_intercepts(sums: Sums, slopes: Column) -> str:
    n = len(sums) - 1
    return _each_round([on_paper.show_intercept(n, x, y, b) for (x, y, *_), b in zip(sums, slopes)])


def show_predictions(intercepts: Column, slopes: Column, x: Column, _sums: Sums) -> str:
    return _each_round([on_paper.show_prediction(*each) for each in zip(intercepts, slopes, x)])


def show_baseline(sums: Sums, y: Column) -> str:
    return _each_round([f"{row[1]:g} / {len(y) - 1} − {own:g}" for row, own in zip(sums, y)])


def show_sd(errors: Column, mean: float) -> str:
    squares = on_paper.added(f"({term(abs(each))} − {term(mean)})²" for each in errors)
    total = term(sum(each**2 for each in _from_mean(errors, mean)))
    return f"{squares} = {total}. The standard deviation is √({total} / {len(errors) - 1})."


def _show_row(x: Column, y: Column, row: int, held_out: bool) -> str:
    """The error on one row, of the line fitted with it or without it."""
    left_out = [row] if held_out else []
    intercept, slope = least_squares.fit_line(np.delete(x, left_out), np.delete(y, left_out))
    error = term(intercept + slope * x[row] - y[row])
    return f"{term(intercept)} + {brief(slope, 7)} × {term(x[row])} − {term(y[row])} = {error}"


def show_training_rmse(x: Column, y: Column) -> str:
    xs, ys = np.array(x), np.array(y)
    errors = (validation.line_model(xs, ys, xs) - ys).tolist()
    return (
        f"Fit one line to all the rows. Its error on the first row is {_show_row(x, y, 0, False)}. "
        f"{on_paper.show_rmse(errors)}"
    )


def show_held_out_rmse(x: Column, y: Column) -> str:
    rounds = _each_round([_show_row(x, y, row, True) for row in range(3)])
    return (
        f"Predict each row with a line fitted to the others. The first errors are:\n\n{rounds}\n\n"
        f"{on_paper.show_rmse(validation.loocv_errors(x, y).tolist())}"
    )


def show_worst_miss(x: Column, y: Column) -> str:
    row = int(np.abs(validation.loocv_errors(x, y)).argmax())
    return (
        f"The largest absolute error is at position {row}. The line fitted without that row "
        f"has the error {_show_row(x, y, row, True)}."
    )
