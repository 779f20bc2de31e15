"""Gradient descent on a line's MSE. A line is [intercept, slope]."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from quicktions import Fraction

from lessonkit.compare import rounded
from solutions_lib.maths.error_measures import mse
from solutions_lib.maths.exact import fraction, fractions
from solutions_lib.maths.inputs import Column, Floats, finite, paired
from solutions_lib.maths.on_paper import (
    bullets,
    predict,
    show_mse,
    show_prediction,
    show_products,
    show_total,
    sum_of_products,
    term,
    total,
)


def line_errors(x: Column, y: Column, line: Column) -> list[Fraction]:
    """Predicted − actual, for each row."""
    return [predict(line[0], line[1], a) - fraction(b) for a, b in zip(x, y, strict=True)]


def mean_square(errors: Column) -> float:
    return mse(errors, np.zeros(len(errors)))


def line_mse(x: Column, y: Column, line: Column) -> float:
    return mean_square([float(error) for error in line_errors(x, y, line)])


def gradient(errors: Column, x: Column) -> list[Fraction]:
    """The MSE's two partial derivatives, (2/n)Σe and (2/n)Σex."""
    return [2 * total(errors) / len(x), 2 * sum_of_products(errors, x) / len(x)]


def move(line: Column, gradient: Column, step_size: float) -> list[Fraction]:
    """line − step size × gradient."""
    pairs = zip(fractions(line), fractions(gradient), strict=True)
    return [value - fraction(step_size) * tilt for value, tilt in pairs]


def descend(x: ArrayLike, y: ArrayLike, start: ArrayLike, step_size: float, steps: int) -> Floats:
    """The line after this many simultaneous steps down the MSE."""
    x, y = paired(x, y)
    line = finite(start, "start")
    if len(line) != 2:
        raise ValueError("start must be (intercept, slope)")
    if step_size <= 0 or steps < 0:
        raise ValueError("the step size must be positive, and the steps cannot be negative")
    design = np.vander(x, 2, increasing=True)
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(steps):
            line = line - 2 * step_size / len(x) * design.T @ (design @ line - y)
    if not np.isfinite(line).all():
        raise OverflowError(f"the descent diverged: a step size of {step_size:g} is too large")
    return line


def descend_constant(y: ArrayLike, start: float, step_size: float, steps: int) -> float:
    """The intercept of a model with no feature. Its MSE is a bowl of steepness 1 at the mean."""
    return float(bowl_path(1, float(finite(y, "y").mean()), start, step_size, steps)[-1])


def one_step(x: Column, y: Column, line: Column, step_size: float) -> Floats:
    return descend(x, y, line, step_size, 1)


def one_step_rounding(places: int) -> Callable[..., list[Fraction]]:
    """A step as it goes on paper when the gradient is rounded before it is used."""

    def step(x: Column, y: Column, line: Column, step_size: float, *_: Column) -> list[Fraction]:
        tilts = gradient([float(error) for error in line_errors(x, y, line)], x)
        return move(line, [rounded(float(tilt), places) for tilt in tilts], step_size)

    return step


def line_mse_rounding(places: int) -> Callable[[Column, Column, Column], float]:
    """The MSE as it goes on paper when each square is rounded before they are added."""
    return lambda x, y, line: float(
        np.mean([rounded(float(error**2), places) for error in line_errors(x, y, line)])
    )


def stopping_step(costs: Sequence[float], tolerance: float) -> int:
    """The first step that changes the cost by less than the tolerance, either way; else −1."""
    quiet = np.flatnonzero(np.abs(np.diff(finite(costs, "costs"))) < tolerance)
    return int(quiet[0]) + 1 if quiet.size else -1


def bowl_path(
    steepness: float, bottom: float, first_w: float, step_size: float, steps: int
) -> list[Fraction]:
    """w at the start and after each step down the cost steepness·(w − bottom)²."""
    factor = 1 - 2 * fraction(step_size) * fraction(steepness)
    distance = fraction(first_w) - fraction(bottom)
    return [fraction(bottom) + distance * factor**step for step in range(steps + 1)]


def bowl_curve(
    steepness: float, bottom: float, first_w: float, step_size: float
) -> tuple[list[int], list[Fraction]]:
    """The step numbers 0 to 10, and w at each."""
    return list(range(11)), bowl_path(steepness, bottom, first_w, step_size, 10)


def bowl_limit(steepness: float) -> Fraction:
    """The step size at which descent on steepness·(w − bottom)² bounces for ever."""
    if steepness <= 0:
        raise ValueError("a bowl's steepness must be positive")
    return 1 / fraction(steepness)


def step_limit(x: ArrayLike) -> float:
    """The step size below which descent on a line's MSE converges from every start."""
    design = np.vander(finite(x, "x"), 2, increasing=True)
    return len(design) / float(np.linalg.norm(design, 2)) ** 2


def original_units(scaled_line: Column, mean: float, deviation: float) -> list[Fraction]:
    """The line in x that equals a line in z = (x − mean) / deviation."""
    intercept, slope = fractions(scaled_line)
    slope /= fraction(deviation)
    return [intercept - slope * fraction(mean), slope]


def show_errors(x: Column, y: Column, line: Column) -> str:
    rows = bullets(
        f"{show_prediction(line[0], line[1], a)} − {term(b)} = {term(error)}"
        for a, b, error in zip(x, y, line_errors(x, y, line))
    )
    return f"Each error is intercept + slope × x − y:\n\n{rows}"


def show_line_mse(x: Column, y: Column, line: Column) -> str:
    errors = [float(error) for error in line_errors(x, y, line)]
    return f"{show_errors(x, y, line)}\n\nThe MSE is {show_mse(errors)}."


def show_gradient(errors: Column, x: Column) -> str:
    sums = {"intercept": show_total(errors), "slope": show_products(errors, x)}
    return bullets(
        f"The {name}'s derivative is 2/{len(x)} × ({terms}) = {term(value)}"
        for (name, terms), value in zip(sums.items(), gradient(errors, x))
    )


def show_move(line: Column, gradient: Column, step_size: float) -> str:
    return bullets(
        f"The new {name} is {term(value)} − {step_size:g} × {term(derivative)}"
        for name, value, derivative in zip(["intercept", "slope"], line, gradient)
    )


def show_step(x: Column, y: Column, line: Column, step_size: float) -> str:
    errors = [float(error) for error in line_errors(x, y, line)]
    derivatives = [float(each) for each in gradient(errors, x)]
    return (
        f"{show_errors(x, y, line)}\n\nFind the gradient, and then update both parameters:\n\n"
        f"{show_gradient(errors, x)}\n{show_move(line, derivatives, step_size)}"
    )


def show_descent(x: Column, y: Column, start: Column, step_size: float, steps: int) -> str:
    lines = {count: descend(x, y, start, step_size, count) for count in (1, 2, 10, steps)}
    rows = bullets(f"step {n}: [{b0:.6g}, {b1:.6g}]" for n, (b0, b1) in lines.items())
    return f"Each step subtracts {step_size:g} × the gradient. This gives these lines:\n\n{rows}"


def show_two_steps(steepness: float, bottom: float, first_w: float) -> str:
    path = [term(w) for w in bowl_path(steepness, bottom, first_w, 0.1, 2)]
    rows = bullets(
        f"{w} − 0.1 × 2 × {steepness} × ({w} − {bottom}) = {new}" for w, new in pairwise(path)
    )
    return f"Each step subtracts 0.1 × the derivative, 2c(w − m):\n\n{rows}"


def show_original_units(scaled_line: Column, mean: float, deviation: float) -> str:
    intercept, slope = map(term, scaled_line)
    per_unit = term(original_units(scaled_line, mean, deviation)[1])
    return (
        f"The prediction is {intercept} + {slope} × (x − {mean}) / {deviation}. "
        f"So the slope is {slope} / {deviation} = {per_unit}, "
        f"and the intercept is {intercept} − {per_unit} × {mean}."
    )


def show_standardised_line(x: ArrayLike, y: ArrayLike) -> str:
    x, y = paired(x, y)
    z = (x - x.mean()) / x.std()
    derivatives = [-2 * y.mean(), -2 * (z * y).mean()]
    return (
        f"Standardise: z = (x − {term(x.mean())}) / {term(x.std())}. Start at [0, 0], where each "
        "error is −y. With a standardised feature, one step with learning rate 0.5 is enough:\n\n"
        f"{show_gradient((-y).tolist(), z.tolist())}\n{show_move([0, 0], derivatives, 0.5)}"
    )


def show_centred_limit(x: ArrayLike) -> str:
    variance = term(finite(x, "x").var())
    return (
        "The intercept's bowl has steepness 1. The steepness of the slope's bowl is the variance "
        f"of x, {variance}. The steeper bowl gives the limit: 1 / {variance}."
    )
