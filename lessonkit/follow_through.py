"""How a twin's answer moves with the earlier answers, as fitted numbers and not as a formula.

Most steps are a low polynomial in the earlier answers, or the root or reciprocal of one. For those,
a twin can follow through from a slip that nobody foresaw.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from lessonkit.relations import Floats

# A polynomial's degree, and the power of the answer that it gives.
FORMS = ((1, 1), (2, 1), (2, 2), (1, -1))
MAX_WEIGHTS = 200
# Slips of these relative sizes test a fit. The large ones change signs and orders.
TRIAL_SIZES = (0.01, 0.9, 0.9, 3, 3, 3, 3, 30, 30, 30)


def fit(calculate: Callable[[Floats], Floats], true: Floats) -> dict[str, Any] | None:
    """`calculate` takes the earlier answers as one row, and gives NaN where it has no result."""
    chance, right = np.random.default_rng(0), calculate(true)

    def slips(sizes: list[float]) -> list[tuple[Floats, Floats]]:
        spread = np.where(true, np.abs(true), 1)
        found = [size * spread * chance.uniform(-1, 1, true.size) for size in sizes]
        results = [(slip, calculate(true + slip)) for slip in found]
        return [(slip, result) for slip, result in results if np.isfinite(result).all()]

    trials = slips(list(TRIAL_SIZES))
    is_usable = trials and np.isfinite(right).all()
    samples: list[tuple[Floats, Floats]] = []
    for degree, power in FORMS:
        count = _terms(true, degree).size
        if count * right.size > MAX_WEIGHTS or not is_usable or (power < 0 and not right.all()):
            continue
        samples += slips([0.5] * (count + 2 - len(samples)))
        rows = np.array([_terms(slip, degree) for slip, _ in samples])
        with np.errstate(all="ignore"):
            moves = np.array([result**power - right**power for _, result in samples])
        if len(samples) < count or not np.isfinite(moves).all():
            continue
        weights = np.linalg.lstsq(rows, moves, rcond=None)[0].round(12) + 0.0
        fitted: dict[str, Any] = {"degree": degree, "power": power, "weights": weights.tolist()}
        fitted["right"] = right.round(12).tolist()
        if all(np.allclose(carried(fitted, s), r, rtol=1e-7, atol=1e-7) for s, r in trials):
            return fitted
    return None


def carried(fitted: dict[str, Any], slip: Floats) -> Floats:
    """The answer, when the earlier ones are off by `slip`."""
    power, right = fitted["power"], np.array(fitted["right"])
    with np.errstate(all="ignore"):
        total = right**power + _terms(slip, fitted["degree"]) @ np.array(fitted["weights"])
        return np.copysign(np.sqrt(total), right) if power == 2 else total**power


def _terms(slip: Floats, degree: int) -> Floats:
    products = np.outer(slip, slip)[np.triu_indices(slip.size)]
    return np.concatenate([slip, products]) if degree == 2 else slip
