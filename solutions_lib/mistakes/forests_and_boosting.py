import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from solutions_lib import forests_and_boosting as right
from solutions_lib.forests_and_boosting import Votes, fit_stump
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.mistakes import mistake

BOOTSTRAP, BAGGING, VARIANCE = "A bootstrap sample", "Bagging", "Why averaging helps"
OOB, BOOSTING = "Out-of-bag error", "Boosting"
GRID, RANDOM, IMPORTANCE = "Grid search", "Random search", "Permutation importance"
IN_BAG, ALL_TREES = "the trees that trained on the row", "all the trees used"
NO_RATE, STALE = "the learning rate left out", "the first residuals used again"


@mistake("the rows in the sample", see=BOOTSTRAP)
def rows_drawn(draws: Sequence[int]) -> list[int]:
    """List the rows that were never drawn."""
    return sorted(set(draws))


@mistake("a repeated row counted once", see=BOOTSTRAP)
def mean_of_distinct(values: Column, draws: Sequence[int]) -> float:
    """A row that was drawn twice counts twice."""
    return right.sample_mean(values, sorted(set(draws)))


@mistake("the mean of the original table", see=BOOTSTRAP)
def mean_of_table(values: Column, draws: Sequence[int]) -> float:
    """Look up the value of each row that was drawn, and use those values."""
    return sum(values) / len(values)


@mistake("one draw in place of n draws", see=BOOTSTRAP)
def missed_once(n: int) -> float:
    """To be left out, the row must be missed by every draw."""
    return 1 - 1 / n


@mistake("the limit for a large table", see=BOOTSTRAP)
def missed_in_the_limit(n: int) -> float:
    """Your table is small. Put its own number of rows into the formula."""
    return math.exp(-1)


@mistake("counts in place of shares", see=BAGGING)
def vote_counts(votes: Votes) -> NDArray:
    """Divide each count by the number of trees."""
    return np.sum(votes, axis=0)


@mistake("a vote across the rows", see=BAGGING)
def vote_by_tree(votes: NDArray) -> NDArray:
    """Combine the trees, with `axis=0`. The result has one label for each column."""
    return (votes.mean(axis=1) > 0.5).astype(int)


@mistake("a tie given to label 1", see=BAGGING)
def vote_ties_up(votes: NDArray) -> NDArray:
    """Label 1 needs more than half of the votes."""
    return (votes.mean(axis=0) >= 0.5).astype(int)


@mistake(IN_BAG, see=OOB)
def shares_in_bag(votes: Votes, out_of_bag: Votes) -> Floats:
    """Use only the votes that are marked out of bag."""
    return right.oob_means(votes, 1 - np.array(out_of_bag))


@mistake(ALL_TREES, see=OOB)
def shares_of_all(votes: Votes, out_of_bag: Votes) -> Floats:
    """A tree that trained on a row has seen its label. Leave that tree's vote out."""
    return right.vote_shares(votes)


@mistake("accuracy in place of the error rate", see=OOB)
def accuracy_for_error(shares: Column, actual: Sequence[int]) -> float:
    """Count the rows that the vote gets wrong."""
    return 1 - right.error_rate(shares, actual)


def _in_bag(samples: NDArray) -> NDArray:
    return np.array([np.isin(np.arange(len(each)), each) for each in samples])


@mistake(ALL_TREES, see=OOB)
def oob_of_all(predictions: Floats, samples: NDArray) -> Floats:
    """For each row, leave out the trees whose sample contains that row."""
    return predictions.mean(axis=0)


@mistake(IN_BAG, see=OOB)
def oob_in_bag(predictions: Floats, samples: NDArray) -> Floats:
    """Keep the trees whose sample does not contain the row."""
    return (predictions * _in_bag(samples)).sum(axis=0) / _in_bag(samples).sum(axis=0).clip(1)


@mistake("divided by the number of all the trees", see=OOB)
def oob_over_all(predictions: Floats, samples: NDArray) -> Floats:
    """Each row has its own number of out-of-bag trees. Divide by that number."""
    return (predictions * ~_in_bag(samples)).mean(axis=0)


@mistake("the trees treated as independent", see=VARIANCE)
def independent_trees(variance: float, correlation: float, trees: int) -> float:
    """Only the part that the trees do not share is divided by their number."""
    return variance / trees


@mistake("the factor 1 − ρ left out", see=VARIANCE)
def whole_variance_divided(variance: float, correlation: float, trees: int) -> float:
    """Split the variance into a shared part and the rest. Divide only the rest."""
    return correlation * variance + variance / trees


@mistake("no variance left", see=VARIANCE)
def floor_of_zero(variance: float, correlation: float) -> float:
    """One term of the formula does not contain the number of trees. That term stays."""
    return 0


@mistake("errors in place of residuals", see=BOOSTING)
def first_errors(y: Column) -> Floats:
    """A residual is actual − predicted."""
    return -right.first_residuals(y)


@mistake(NO_RATE, see=BOOSTING)
def whole_first(x: Column, y: Column, residuals: Column, threshold: float, rate: float) -> Floats:
    """Multiply the stump's prediction by the learning rate before you add it."""
    return right.first_round(x, y, residuals, threshold, 1)


@mistake("the starting prediction left out", see=BOOSTING)
def only_the_step(x: Column, y: Column, residuals: Column, threshold: float, rate: float) -> Floats:
    """The stump gives a correction. Add it to the prediction that you already have."""
    return right.first_round(x, y, residuals, threshold, rate) - np.mean(y)


@mistake(NO_RATE, see=BOOSTING)
def whole_second(x: Column, y: Column, before: Column, threshold: float, rate: float) -> Floats:
    """Multiply the stump's prediction by the learning rate before you add it."""
    return right.next_round(x, y, before, threshold, 1)


@mistake(STALE, see=BOOSTING)
def stale_second(x: Column, y: Column, before: Column, threshold: float, rate: float) -> Floats:
    """Find new residuals from the predictions after round 1."""
    return right.next_round(x, y, np.mean(y), threshold, rate) - np.mean(y) + before


@mistake("the SSE in place of the MSE", see=BOOSTING)
def curve_of_sums(y: Column, after_one: Column, after_two: Column) -> tuple[list[int], Floats]:
    """Divide each sum of squared residuals by the number of rows."""
    rounds, mses = right.training_curve(y, after_one, after_two)
    return rounds, len(y) * np.array(mses)


@mistake("the RMSE in place of the MSE", see=BOOSTING)
def curve_of_roots(y: Column, after_one: Column, after_two: Column) -> tuple[list[int], Floats]:
    """Do not take the square root."""
    rounds, mses = right.training_curve(y, after_one, after_two)
    return rounds, np.sqrt(mses)


def _correction(x: Floats, targets: Floats, at: Floats) -> Floats:
    threshold, left_mean, right_mean = fit_stump(x, targets)
    return np.where(at <= threshold, left_mean, right_mean)


def _boosted(x: Floats, y: Floats, x_new: Floats, rounds: int, rate: float, start: float) -> Floats:
    residuals, predicted = y - start, np.full(len(x_new), start)
    for _ in range(rounds):
        predicted = predicted + rate * _correction(x, residuals, x_new)
        residuals = residuals - rate * _correction(x, residuals, x)
    return predicted


@mistake(NO_RATE, see=BOOSTING)
def boost_whole(x: Floats, y: Floats, x_new: Floats, rounds: int, rate: float) -> Floats:
    """Multiply every stump's prediction by the learning rate."""
    return _boosted(x, y, x_new, rounds, 1, y.mean())


@mistake("a start from 0", see=BOOSTING)
def boost_from_zero(x: Floats, y: Floats, x_new: Floats, rounds: int, rate: float) -> Floats:
    """Before the first round, every prediction is the mean of y."""
    return _boosted(x, y, x_new, rounds, rate, 0)


@mistake(STALE, see=BOOSTING)
def boost_stale(x: Floats, y: Floats, x_new: Floats, rounds: int, rate: float) -> Floats:
    """Update the training rows' predictions in every round, and find new residuals from them."""
    return y.mean() + rounds * rate * _correction(x, y - y.mean(), x_new)


@mistake("the numbers of values added", see=GRID)
def sizes_added(sizes: Sequence[int], folds: int) -> int:
    """A grid tries every combination, so multiply."""
    return sum(sizes) * folds


@mistake("the folds left out", see=GRID)
def candidates_only(sizes: Sequence[int], folds: int) -> int:
    """Each candidate is fitted once for every fold."""
    return math.prod(sizes)


@mistake("the probabilities added", see=RANDOM)
def chances_added(percent: int, tries: int) -> float:
    """Find the probability that every try misses. Then subtract it from 1."""
    return percent * tries / 100


@mistake("the probability that every try misses", see=RANDOM)
def all_miss(percent: int, tries: int) -> float:
    """One step is left: subtract from 1."""
    return 1 - right.chance_of_a_hit(percent, tries)


@mistake("scikit-learn's minus sign kept", see=GRID)
def negative_rmses(mses: list[Floats]) -> Floats:
    """scikit-learn reports each error with a minus sign. Change the sign."""
    return -right.mean_rmses(mses)


@mistake("the largest error chosen", see=GRID)
def worst_settings(settings: Votes, rmses: Column) -> Sequence[int]:
    """The best candidate has the lowest RMSE."""
    return settings[int(np.argmax(rmses))]


def _mse_with(X: Floats, y: Floats, b: Floats, order: NDArray, columns: Sequence[int]) -> float:
    shuffled = np.where(np.isin(np.arange(len(b)), columns), X[order], X)
    return float(np.mean((shuffled @ b - y) ** 2))


@mistake("the original MSE not subtracted", see=IMPORTANCE)
def shuffled_mses(X: Floats, y: Floats, b: Floats, order: NDArray) -> list[float]:
    """The importance is the rise: the MSE after shuffling, minus the MSE before."""
    return [_mse_with(X, y, b, order, [j]) for j in range(len(b))]


@mistake("a shuffled column not put back", see=IMPORTANCE)
def shuffles_pile_up(X: Floats, y: Floats, b: Floats, order: NDArray) -> list[float]:
    """Start from a new copy of X for each column, so that only one column is shuffled."""
    before = _mse_with(X, y, b, order, [])
    return [_mse_with(X, y, b, order, range(j + 1)) - before for j in range(len(b))]


@mistake("the column set to 0", see=IMPORTANCE)
def columns_zeroed(X: Floats, y: Floats, b: Floats, order: NDArray) -> list[float]:
    """Keep the column's values, and put them in the given order."""
    errors = X @ b - y
    return [np.mean((errors - X[:, j] * b[j]) ** 2 - errors**2) for j in range(len(b))]


OOB_FUNCTION = [oob_of_all, oob_in_bag, oob_over_all]
BOOST = [boost_whole, boost_from_zero, boost_stale]
RISES = [shuffled_mses, shuffles_pile_up, columns_zeroed]
