"""Marking a model on rows that are in no hand-out, and marking the error claimed for it.

A model's mark depends on how much of the gap it closes between a constant prediction and a tuned
reference. Marks come in wide bands, so that sound models of different kinds earn the same.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any, Protocol

import numpy as np

from lessonkit.compare import leaves, matches, rounded, unwrapped
from lessonkit.data import load
from solutions_lib.capstone import courier_data, error_rate
from solutions_lib.maths import validation
from solutions_lib.maths.error_measures import rmse
from solutions_lib.maths.inputs import Floats
from solutions_lib.maths.ridge import best_alpha, ridge_cv_rmses, ridge_model
from solutions_lib.maths.scaling import standardise

Rows = tuple[Floats, Floats]
# (share of the points, reason), and perhaps the name of a mistake
Ruling = tuple[Any, ...]

# (share of the gap closed, share of the points)
BANDS = ((0.9, 1.0), (0.6, 0.7), (0.25, 0.4))
FOLDS = 5
ALPHAS = (0.1, 1, 3, 10, 30, 100)
LARGEST_PREDICTION = 1e100
# No fitted model is this many times worse than a constant, unless its inputs have changed scale.
FAR_WORSE = 3
EXAMPLE_ROWS, EXAMPLE_QUERIES = 320, 4


class Work(Protocol):
    notes: dict[str, Any]

    def read(self, name: str, *, like: Any) -> Any: ...

    def call(self, name: str, *arguments: Any, like: Any) -> Any: ...


def tuned_reference(X: Floats, y: Floats, X_new: Floats) -> Floats:
    """Ridge on the columns, their squares and their products, with α chosen by five folds."""

    def expanded(rows: Floats) -> Floats:
        scaled = standardise(X, rows).T
        products = [a * b for a, b in combinations_with_replacement(scaled, 2)]
        return np.column_stack([*scaled, *products])

    train = expanded(X)
    alpha = best_alpha(ALPHAS, ridge_cv_rmses(train, y, ALPHAS, FOLDS, scaled=False))
    return np.asarray(ridge_model(alpha, scaled=False)(train, y, expanded(X_new)))


def stratified_folds(labels: Floats, k: int) -> list[list[int]]:
    """The test rows that scikit-learn's `cv=k` gives a classifier: each class is cut k ways."""
    fold_of, dealt = np.empty(len(labels), dtype=int), 0
    for label in dict.fromkeys(labels.tolist()):
        rows = np.flatnonzero(labels == label)
        fold_of[rows] = np.sort(np.arange(dealt, dealt + len(rows)) % k)
        dealt += len(rows)
    return [np.flatnonzero(fold_of == fold).tolist() for fold in range(k)]


@dataclass(frozen=True)
class Problem:
    table: str
    function: str
    claim: str
    classifies: bool
    # The decimal places asked of a claim. The bands' limits are published to one fewer.
    places: int
    # A claim this near the truth earns everything, and one within twice this earns half.
    leeway: float
    batch: str = "held out"

    @cached_property
    def training(self) -> Rows:
        table = load(self.table)
        *features, target = table.columns
        return table.matrix(*features), self._targets(getattr(table, target))

    @cached_property
    def held_out(self) -> Rows:
        rows = courier_data.invent(self.table, self.batch, courier_data.HELD_OUT_ROWS)
        table = np.array([list(row.values()) for row in rows], dtype=float)
        return table[:, :-1], self._targets(table[:, -1])

    @property
    def example(self) -> tuple[Floats, Floats, Floats]:
        """The self-check's call, which holds training rows only."""
        X, y = self.training
        return X[:EXAMPLE_ROWS], y[:EXAMPLE_ROWS], X[-EXAMPLE_QUERIES:]

    @cached_property
    def baseline(self) -> float:
        return self._held_out_error(validation.mean_model)

    @cached_property
    def reference(self) -> float:
        return self._held_out_error(tuned_reference)

    @cached_property
    def limits(self) -> list[float]:
        """The largest error in each band, rounded as the assignment prints it."""
        gap = self.baseline - self.reference
        return [round(self.baseline - closed * gap, self.places - 1) for closed, _ in BANDS]

    def error(self, predicted: Floats, actual: Floats) -> float:
        return (error_rate if self.classifies else rmse)(predicted, actual)

    def share_for(self, error: float) -> float:
        return next((share for top, (_, share) in zip(self.limits, BANDS) if error <= top), 0)

    def mark_model(self, work: Work) -> Ruling:
        """Train the student's function on the shipped rows, and score it on the held-out ones."""
        work.notes.pop(self.function, None)
        X_new, actual = self.held_out
        predicted = self._predict(work, *self.training, X_new)
        if not (np.abs(predicted) < LARGEST_PREDICTION).all():
            return 0, f"`{self.function}` predicts NaN or an infinite or enormous value."
        if self.classifies and not np.isin(predicted, (0, 1)).all():
            advice = "Return the classes 0 and 1, not probabilities or scores."
            return 0, f"`{self.function}`: {advice}", "probabilities in place of classes"
        error = self.error(predicted, actual)
        # A constant's error is the baseline, which an earlier question has already marked.
        if np.ptp(predicted):
            work.notes[self.function] = error
        reason = (
            f"`{self.function}`: {'error rate' if self.classifies else 'RMSE'} "
            f"{self._shown(error)} on {len(actual):,} new rows. The baseline has "
            f"{self._shown(self.baseline)}, and our own model has {self._shown(self.reference)}. "
            f"Full marks need at most {self.limits[0]:g}."
        )
        if error > FAR_WORSE * self.baseline:
            advice = (
                "This is much worse than the baseline. Check that you prepare `X_new` in the same "
                "way as `X_train`, with the same columns and the same standardising."
            )
            return 0, f"{reason} {advice}", "predictions far worse than the baseline"
        return self.share_for(error), reason

    def mark_claim(self, work: Work) -> Ruling:
        """Mark a claim by how far it is from the error that `mark_model` found.

        Matching the training error affects only the advice, since an honest estimate may do so.
        """
        claim = float(unwrapped(work.read(self.claim, like=0.0)))
        actual = work.notes.get(self.function)
        if actual is None:
            return 0, (
                f"`{self.claim}` can be marked only when `{self.function}` runs and gives usable "
                "predictions that are not all the same."
            )
        told = f"`{self.claim}`: you expected {claim:.4g}, and new rows gave {self._shown(actual)}."
        miss = self._miss(claim, actual)
        if miss <= self.leeway:
            return 1, f"{told} Your estimate was close enough."
        X, y = self.training
        fitted = self._predict(work, X, y, X)
        if self._is_cross_validated(work, claim, fitted):
            return 1, f"{told} Yours is the five-fold estimate, so the difference is only luck."
        why, *mistake = self._diagnose(claim, actual, fitted)
        share = 0.5 if miss <= 2 * self.leeway else 0
        return share, f"{told} {why}", *mistake

    def _miss(self, claim: float, actual: float) -> float:
        return abs(claim - actual) / (1 if self.classifies else actual)

    def _diagnose(self, claim: float, actual: float, fitted: Floats) -> tuple[str, ...]:
        """Advice on a claim that missed, and the mistake's name if it has one."""
        if claim < actual and self._states(claim, lambda: self.error(fitted, self.training[1])):
            why = "Your number is the training error, which is too low for this model."
            return why, "the training error claimed as the expected error"
        if claim < 0:
            why = "An error is never negative. Change the sign of scikit-learn's `neg_` scores."
            return why, "a negated score in place of the error"
        if self.classifies and claim > 0.5:
            why = "Give the share of rows that are wrong, as a number between 0 and 1."
            return why, "an accuracy or a percentage in place of the error rate"
        if not self.classifies and self._miss(claim**0.5, actual) <= self.leeway:
            why = "Take the square root, so that the error is in minutes."
            return why, "the MSE in place of the RMSE"
        return ("Cross-validate exactly the same function that you hand in.",)

    def _is_cross_validated(self, work: Work, claim: float, fitted: Floats) -> bool:
        """Whether the claim is what five unshuffled folds give for the student's function."""
        X, y = self.training
        # A function that ignores its training rows has seen every fold already.
        if np.array_equal(self._predict(work, X, y[::-1], X), fitted):
            return False
        plans = [validation.fold_rows(len(y), FOLDS)]
        if self.classifies:
            plans.append(stratified_folds(y, FOLDS))
        return any(self._follows_from(work, claim, folds) for folds in plans)

    def _follows_from(self, work: Work, claim: float, folds: list[list[int]]) -> bool:
        X, y = self.training
        found = [
            self._predict(work, np.delete(X, rows, 0), np.delete(y, rows), X[rows])
            for rows in folds
        ]
        actual = [y[rows] for rows in folds]

        def pooled() -> float:
            return self.error(np.concatenate(found), np.concatenate(actual))

        def averaged() -> float:
            return float(np.mean(list(map(self.error, found, actual))))

        return self._states(claim, pooled) or self._states(claim, averaged)

    def _states(self, claim: float, measure: Callable[[], float]) -> bool:
        """Whether the claim is this error, to the precision asked for or to one place fewer."""
        try:
            with np.errstate(all="ignore"):
                error = measure()
        except (ValueError, OverflowError):  # The student's function gave NaN or infinity.
            return False
        return matches(claim, error, self.places) or claim == rounded(error, self.places - 1)

    def _predict(self, work: Work, X: Floats, y: Floats, X_new: Floats) -> Floats:
        result = work.call(self.function, X, y, X_new, like=[0.0] * len(X_new))
        return np.array(leaves(result), dtype=float)

    def _held_out_error(self, model: validation.Model) -> float:
        X_new, actual = self.held_out
        predicted = np.asarray(model(*self.training, X_new))
        # A fit to 0/1 labels, cut at a half, is a classifier. For the mean, it is the majority.
        return self.error(predicted.round().clip(0, 1) if self.classifies else predicted, actual)

    def _targets(self, values: Floats) -> Floats:
        return values.astype(int) if self.classifies else values

    def _shown(self, error: float) -> str:
        return f"{error:.{self.places}f}" if error < 1e6 else f"{error:.2g}"


DELIVERIES = Problem("deliveries", "predict_minutes", "expected_rmse", False, 2, leeway=0.15)
BATTERIES = Problem("batteries", "predict_failure", "expected_error_rate", True, 3, leeway=0.04)
