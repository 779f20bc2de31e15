import numpy as np

from solutions_lib.cases import Case

EXAMPLE = np.array([[9.0, 10, 11], [6, 7, 5], [4, 7, 5.5]])


def simplest_good_enough(rng: np.random.Generator) -> list[Case]:
    def table(folds: int, *gaps: float) -> np.ndarray:
        """Rows whose means are `gaps` standard errors above the best. None is on the limit."""
        wobble = rng.normal(size=(len(gaps), folds))
        wobble -= wobble.mean(axis=1, keepdims=True)
        wobble *= np.sqrt(folds) / wobble.std(axis=1, ddof=1, keepdims=True)
        # The other rows vary less, so that it matters whose standard error is used.
        wobble[np.array(gaps) > 0] /= 4
        return (rng.uniform(20, 40) + np.array(gaps)[:, None] + wobble).round(3)

    return [
        Case("a simpler candidate that is good enough", table(5, 6, 0.5, 0, 3)),
        Case("several candidates that are good enough", table(10, 4, 0.8, 0.3, 0, 0.6)),
        Case("a clear winner", table(5, 7, 3, 0, 0.5)),
        Case("a candidate just inside the limit", table(3, 5, 0.93, 0)),
        Case("a candidate just outside the limit", table(4, 1.08, 0, 2)),
        Case("a simplest candidate that is also the best", table(5, 0, 0.4, 2)),
        Case("just two folds", table(2, 1.2, 0.85, 0)),
        Case("a single candidate", table(4, 0)),
    ]


def summarise_folds(rng: np.random.Generator) -> list[Case]:
    return [Case(f"{k} folds", rng.uniform(10, 30, k).round(1)) for k in (2, 3, 5, 10)]
