import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from solutions_lib import trusting_an_estimate as right
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake
from solutions_lib.trusting_an_estimate import Rows, Scores

GROUPS, TIME, NESTED = "Rows that belong together", "Rows in time order", "Nested cross-validation"
BOOTSTRAP, PREDICTION, PAIRED = (
    "Bootstrap intervals",
    "Prediction intervals",
    "Comparing two models",
)
SIGNS, TAILS = "the signs kept", "too much dropped from each end"
PEEKED, INNER = "the choice made on the outer fold", "the inner scores reported"
Splits = list[tuple[NDArray, NDArray]]


@mistake(SIGNS, see=BOOTSTRAP)
def signed_means(errors: Column, samples: Rows) -> Floats:
    """The MAE uses the size of each error. Drop the minus signs first."""
    return np.array(errors)[np.array(samples) - 1].mean(axis=1)


@mistake("the lowest and highest values", see=BOOTSTRAP)
def whole_range(values: Column, percent: int) -> list[float]:
    """Drop the most extreme values from both ends first."""
    return right.middle_interval(values, 100)


@mistake(TAILS, see=BOOTSTRAP)
def both_tails_whole(values: Column, percent: int) -> list[float]:
    """Share the part that is left out equally between the two ends."""
    return right.middle_interval(values, 2 * percent - 100)


@mistake(TAILS, see=BOOTSTRAP)
def interval_too_narrow(errors: Floats, samples: NDArray, percent: float) -> Floats:
    """Share the part that is left out equally between the two ends."""
    rmses = np.sqrt(np.mean(errors[samples] ** 2, axis=1))
    return np.percentile(rmses, [100 - percent, percent])


@mistake("the MSE in place of the RMSE", see=BOOTSTRAP)
def interval_of_mses(errors: Floats, samples: NDArray, percent: float) -> Floats:
    """Take the square root of each sample's MSE before you find the percentiles."""
    mses = np.mean(errors[samples] ** 2, axis=1)
    return np.percentile(mses, [50 - percent / 2, 50 + percent / 2])


@mistake("a mean across the samples", see=BOOTSTRAP)
def interval_of_columns(errors: Floats, samples: NDArray, percent: float) -> Floats:
    """Each row of `samples` is one sample, so take the mean with `axis=1`."""
    rmses = np.sqrt(np.mean(errors[samples] ** 2, axis=0))
    return np.percentile(rmses, [50 - percent / 2, 50 + percent / 2])


@mistake("n in place of n + 1", see=PREDICTION)
def width_without_the_new_row(residuals: Column, percent: int) -> float:
    """Add 1 to the number of residuals, multiply by the level, and round up."""
    return sorted(map(abs, residuals))[math.ceil(len(residuals) * percent / 100) - 1]


@mistake("the largest residual", see=PREDICTION)
def width_of_largest(residuals: Column, percent: int) -> float:
    """Find the position from the rule. Count from 1, starting at the smallest size."""
    return max(map(abs, residuals))


@mistake("the half-width halved again", see=PREDICTION)
def interval_halved(prediction: float, half_width: float) -> list[float]:
    """Go the whole half-width to each side of the prediction."""
    return right.interval(prediction, half_width / 2)


@mistake(SIGNS, see=PREDICTION)
def coverage_of_one_side(residuals: Column, half_width: float) -> float:
    """A large negative residual is outside the interval too."""
    return float(np.mean(np.array(residuals) <= half_width))


@mistake("the subtraction reversed", see=PAIRED)
def differences_reversed(first: Column, second: Column) -> Floats:
    """Subtract the forest's RMSE from the line's."""
    return right.differences(second, first)


@mistake("a sum in place of a mean", see=PAIRED)
def total_difference(values: Column) -> float:
    """Divide by the number of folds."""
    return sum(values)


@mistake("the standard deviation in place of the standard error", see=PAIRED)
def deviation_only(values: Column) -> float:
    """Divide s by the square root of the number of folds."""
    return float(np.std(values, ddof=1))


@mistake("the divisor k in place of k − 1", see=PAIRED)
def error_with_k(values: Column) -> float:
    """Divide the squared deviations by k − 1. In NumPy, use `ddof=1`."""
    return float(np.std(values) / math.sqrt(len(values)))


@mistake("the highest error chosen", see=NESTED)
def worst_choices(inner: Scores) -> list[str]:
    """The best candidate has the lowest RMSE."""
    return right.inner_choices(np.negative(inner).tolist())


@mistake(PEEKED, see=NESTED)
def best_outer(inner: Scores, outer: Scores, chosen: Sequence[str]) -> float:
    """Use the candidate that the inner folds chose, even where another did better outside."""
    return float(np.min(outer, axis=1).mean())


@mistake("the winner's fit left out", see=NESTED)
def fits_without_refit(outer_folds: int, inner_folds: int, candidates: int) -> int:
    """In each outer round, the winner is fitted once more, to all that round's training rows."""
    return outer_folds * inner_folds * candidates


@mistake("groups counted in place of rows", see=GROUPS)
def share_of_groups(train_groups: NDArray, test_groups: NDArray) -> float:
    """Count every test row, even if its group appears several times."""
    return np.isin(np.unique(test_groups), train_groups).mean()


@mistake("the share of training rows", see=GROUPS)
def share_of_training(train_groups: NDArray, test_groups: NDArray) -> float:
    """Look up each test row's group among the training groups."""
    return np.isin(train_groups, test_groups).mean()


@mistake("rows dealt in place of groups", see=GROUPS)
def folds_by_row(groups: NDArray, k: int) -> NDArray:
    """All the rows of one group must get the same fold."""
    return np.arange(len(groups)) % k


@mistake("the group's number in place of its position", see=GROUPS)
def folds_by_number(groups: NDArray, k: int) -> NDArray:
    """Group numbers can have gaps. Use each group's position among the sorted groups."""
    return groups % k


@mistake("the groups not sorted", see=GROUPS)
def folds_by_appearance(groups: NDArray, k: int) -> list[int]:
    """Sort the different group numbers before you give them folds."""
    seen = list(dict.fromkeys(groups))
    return [seen.index(group) % k for group in groups]


@mistake("the gap left out", see=TIME)
def splits_without_gap(n: int, splits: int, size: int, gap: int) -> Splits:
    """The training rows must stop `gap` rows before the test rows start."""
    return [(np.arange(at), np.arange(at, at + size)) for at in range(n - splits * size, n, size)]


@mistake("training on later rows", see=TIME)
def splits_with_future(n: int, splits: int, size: int, gap: int) -> Splits:
    """A model must not learn from rows that come after its test rows."""
    starts = range(n - splits * size, n, size)
    return [(np.r_[: at - gap, at + size : n], np.arange(at, at + size)) for at in starts]


@mistake("the latest split first", see=TIME)
def splits_backwards(n: int, splits: int, size: int, gap: int) -> Splits:
    """Return the earliest split first."""
    starts = range(n - splits * size, n, size)[::-1]
    return [(np.arange(at - gap), np.arange(at, at + size)) for at in starts]


def _fold_mses(x: Floats, y: Floats, degree: int, k: int) -> list[float]:
    mses = []
    for test in np.array_split(np.arange(len(y)), k):
        curve = np.polyfit(np.delete(x, test), np.delete(y, test), degree)
        mses.append(np.mean((np.polyval(curve, x[test]) - y[test]) ** 2))
    return mses


@mistake(PEEKED, see=NESTED)
def nested_peeking(x: Floats, y: Floats, degrees: Sequence[int], k: int) -> Floats:
    """Choose the degree with inner folds. Use the outer fold only to score that choice."""
    return np.min([_fold_mses(x, y, degree, k) for degree in degrees], axis=0)


@mistake("one degree chosen on all the rows", see=NESTED)
def nested_once(x: Floats, y: Floats, degrees: Sequence[int], k: int) -> list[float]:
    """Choose again in each outer round, from that round's training rows only."""
    return min((_fold_mses(x, y, degree, k) for degree in degrees), key=sum)


@mistake(INNER, see=NESTED)
def nested_inner(x: Floats, y: Floats, degrees: Sequence[int], k: int) -> list[float]:
    """Fit the chosen degree to the round's training rows, and score it on the outer fold."""
    return [
        min(sum(_fold_mses(np.delete(x, test), np.delete(y, test), d, k)) / k for d in degrees)
        for test in np.array_split(np.arange(len(y)), k)
    ]


@mistake("scikit-learn's minus sign kept", see=GROUPS)
def negative_scores(mses: Scores) -> Floats:
    """`cross_val_score` reports each error with a minus sign. Change the sign."""
    return -right.mean_rmses(mses)


@mistake("the MSE in place of the RMSE", see=GROUPS)
def mean_mses(mses: Scores) -> Floats:
    """Score each fold by its RMSE, and then take the mean."""
    return np.mean(mses, axis=1)


INTERVAL = [interval_too_narrow, interval_of_mses, interval_of_columns]
FOLDS = [folds_by_row, folds_by_number, folds_by_appearance]
SPLITS = [splits_without_gap, splits_with_future, splits_backwards]
NESTED_FUNCTION = [nested_peeking, nested_once, nested_inner]
SCORES = [negative_scores, mean_mses]
