"""Marking a model on buildings that are in no hand-out, and the error that is claimed for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

import numpy as np
import pandas as pd

from lessonkit.compare import leaves, unwrapped
from lessonkit.data.files import read_table
from solutions_lib.final_project import in_square_feet, invented_data, usable
from solutions_lib.maths.error_measures import rmse
from solutions_lib.maths.inputs import Floats

# (share of the points, reason), and perhaps the name of a mistake
Ruling = tuple[Any, ...]

FUNCTION, CLAIM = "predict_kwh", "expected_rmse"
# (largest RMSE, share of the points). Careful linear models, forests and boosting fit in the first.
BANDS = ((2050, 1.0), (2500, 0.75), (3500, 0.4))
# A claim this near the truth earns everything, and one within twice this earns half.
LEEWAY = 0.1
FOLDS, FOLD_LEEWAY = 5, 0.03
MAX_PREDICTION = 1e100
EXAMPLE_BUILDINGS, PROBED_ROWS = 15, 300

CUSTOMERS, WAITING = read_table("flats"), read_table("flats_waiting")
# The self-check's call, which holds shipped rows only.
EXAMPLE = CUSTOMERS[CUSTOMERS["building"] <= EXAMPLE_BUILDINGS], WAITING

LEAK = (
    "Your predictions depend on `monthly_payment`. That column is set from the target, and is the "
    "same for every new flat. Leave it out.",
    "a column that leaks the target",
)
FAILED_READINGS = (
    "Your model learns from the failed readings. Drop those rows of `train` inside the function.",
    "failed readings used as targets",
)


class Work(Protocol):
    notes: dict[str, Any]

    def read(self, name: str, *, like: Any) -> Any: ...

    def call(self, name: str, *arguments: Any, like: Any) -> Any: ...


@dataclass(frozen=True)
class Trial:
    """What the student's function gave for some flats whose use is known."""

    flats: pd.DataFrame
    predicted: Floats

    def rmse(self, rows: Any = slice(None)) -> float:
        if not (np.abs(self.predicted) < MAX_PREDICTION).all():
            return np.inf
        return rmse(self.predicted[rows], self.flats["kwh"].to_numpy()[rows])


@cache
def held_out(draw: int = invented_data.DRAW) -> pd.DataFrame:
    """With the types and the gaps that `pd.read_csv` gives the shipped rows."""
    table = pd.DataFrame(invented_data.flats("held out", draw))
    return table.where(table.notna(), np.nan).astype(CUSTOMERS.dtypes)


def share_for(error: float) -> float:
    return next((share for limit, share in BANDS if error <= limit), 0)


def mark_model(work: Work) -> Ruling:
    """Train the student's function on the shipped file, and score it on the held-out buildings."""
    work.notes.pop(FUNCTION, None)
    trial = _try(work, CUSTOMERS, held_out())
    if (error := trial.rmse()) == np.inf:
        return 0, f"`{FUNCTION}` predicts NaN, or a value that is far too large, for some flats."
    # A constant's error is the baseline, which an earlier question has already marked.
    if np.ptp(trial.predicted):
        work.notes[FUNCTION] = error
    share = share_for(error)
    told = (
        f"`{FUNCTION}`: RMSE {_shown(error)} kWh on {len(trial.flats):,} flats in new buildings. "
        f"Full marks need at most {BANDS[0][0]}."
    )
    if share == 1:
        return share, told
    # A further call could fail, so it is made only when there is no mark to lose.
    advice, *mistake = (not share and _find_cause(work, trial)) or (_compare_flats(trial),)
    return share, f"{told} {advice}", *mistake


def mark_claim(work: Work) -> Ruling:
    """Mark a claim by how far it is from the error that `mark_model` found."""
    claim = float(unwrapped(work.read(CLAIM, like=0.0)))
    actual = work.notes.get(FUNCTION)
    if actual is None:
        return 0, (
            f"`{CLAIM}` can be marked only when `{FUNCTION}` runs and gives usable predictions "
            "that are not all the same."
        )
    told = f"`{CLAIM}`: you expected {_shown(claim)}, and new buildings gave {_shown(actual)}."
    miss = abs(claim - actual) / actual
    if miss <= LEEWAY:
        return 1, f"{told} Your estimate was close."
    if any(abs(claim / each - 1) <= FOLD_LEEWAY for each in _grouped_estimates(work)):
        return 1, f"{told} Your estimate agrees with the five grouped folds, so it earns its marks."
    advice, *mistake = _explain_claim(claim, actual)
    return 0.5 if miss <= 2 * LEEWAY else 0, f"{told} {advice}", *mistake


def _try(work: Work, train: pd.DataFrame, flats: pd.DataFrame) -> Trial:
    tables = (each.reset_index(drop=True) for each in (train, flats.drop(columns="kwh")))
    result = work.call(FUNCTION, *tables, like=[0.0] * len(flats))
    return Trial(flats, np.array(leaves(result), dtype=float))


def _find_cause(work: Work, trial: Trial) -> tuple[str, str] | None:
    """Train without the failed readings, and predict the same flats with two payments."""
    some, first = trial.flats[:PROBED_ROWS], slice(PROBED_ROWS)
    richer = some.assign(monthly_payment=3 * invented_data.FIRST_PAYMENT)
    again = _try(work, usable(CUSTOMERS), pd.concat([some, richer]))
    if again.rmse() == np.inf:
        return None
    if rmse(*np.split(again.predicted, 2)) > 0.1 * trial.rmse():
        return LEAK
    return FAILED_READINGS if again.rmse(first) < 0.8 * trial.rmse(first) else None


def _compare_flats(trial: Trial) -> str:
    feet = in_square_feet(trial.flats).to_numpy()
    no_year = (trial.flats["year_built"] == invented_data.UNKNOWN_YEAR).to_numpy()
    return (
        f"It is {_shown(trial.rmse(feet))} where the area is in square feet, "
        f"{_shown(trial.rmse(no_year))} where the year is 0, and "
        f"{_shown(trial.rmse(~feet & ~no_year))} for the other flats. Clean `train` and `new` in "
        "the same way, leave out `building` and `monthly_payment`, and try a model in which the "
        "effect of the area can depend on the heating."
    )


def _grouped_estimates(work: Work) -> Iterator[float]:
    """The folds' pooled and mean RMSE, with each fold's flats as they were when they joined."""
    fold_of = CUSTOMERS["building"] % FOLDS
    joining = usable(CUSTOMERS).assign(monthly_payment=invented_data.FIRST_PAYMENT)
    folds = [
        (CUSTOMERS[fold_of != fold], joining[joining["building"] % FOLDS == fold])
        for fold in range(FOLDS)
    ]
    trials = [_try(work, *fold) for fold in folds]
    # A function that ignores its training rows has seen every fold already.
    train, flats = folds[0]
    reversed_targets = _try(work, train.assign(kwh=train["kwh"].to_numpy()[::-1]), flats)
    if not np.array_equal(reversed_targets.predicted, trials[0].predicted):
        rmses, sizes = [each.rmse() for each in trials], [len(each.flats) for each in trials]
        yield float(np.sqrt(np.average(np.square(rmses), weights=sizes)))
        yield float(np.mean(rmses))


def _explain_claim(claim: float, actual: float) -> tuple[str, ...]:
    if claim < 0:
        advice = "An error is never negative. Change the sign of scikit-learn's `neg_` scores."
        return advice, "a negated score in place of the error"
    if abs(claim**0.5 / actual - 1) <= LEEWAY:
        return "Take the square root, so that the error is in kWh.", "the MSE in place of the RMSE"
    if claim > actual:
        return ("Score only the flats that have a real reading. 99999 is not a real value.",)
    return (
        "Keep each building in one fold, and validate the function that you hand in. If it uses a "
        "column that leaks, every fold will look too good.",
    )


def _shown(error: float) -> str:
    return f"{error:.0f}" if abs(error) < 1e9 else f"{error:.2g}"
