from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solutions_lib import nearest_neighbours as right
from solutions_lib.maths.inputs import Floats
from solutions_lib.maths.scaling import standardise
from solutions_lib.mistakes import mistake

Matrix = Sequence[Sequence[float]]
ONE, VOTE, TWO = "Ask the nearest", "Take a vote", "Two ways to measure distance"
CLOUD, UNITS, CHOOSING = "Mahalanobis distance", "The units decide", "Choosing k"
NO_ROOT, FURTHEST = "the square root left out", "the furthest rows in place of the nearest"
TWO_FEATURES = "only the first two features used"


@mistake("differences left with their signs", see=ONE)
def signed_gaps(values: Sequence[int], query: int) -> list[int]:
    """A distance is never negative: someone five years younger is five years away."""
    return [value - query for value in values]


@mistake("squared differences in place of distances", see=ONE)
def squared_gaps(values: Sequence[int], query: int) -> list[int]:
    """With one feature, the distance is just the size of the difference."""
    return [(value - query) ** 2 for value in values]


@mistake("the distances sorted", see=ONE)
def sorted_gaps(values: Sequence[int], query: int) -> list[int]:
    """Keep the table's order, so that each distance stays beside its label."""
    return sorted(right.gaps(values, query))


@mistake("a distance in place of an age", see=VOTE)
def distance_for_name(distances: Floats, names: list[int], y: list[str], k: int) -> list[Any]:
    """The first item says who the furthest voter is, so give their age from the table."""
    return right.verdict(distances, np.round(distances, 2).tolist(), y, k)


@mistake(FURTHEST, see=ONE)
def furthest_vote(distances: Floats, names: list[int], y: list[str], k: int) -> list[Any]:
    """The most similar rows are those with the smallest distances."""
    return right.verdict(-np.array(distances), names, y, k)


@mistake("the nearest row's label in place of the vote", see=VOTE)
def nearest_decides(distances: Floats, names: list[int], y: list[str], k: int) -> list[Any]:
    """Each of the k neighbours has one vote, and the nearest can be outvoted."""
    return [right.verdict(distances, names, y, k)[0], right.vote(distances, y, 1)]


@mistake(NO_ROOT, see=TWO)
def euclidean_unrooted(X: Floats, query: Floats) -> Floats:
    """The sum of the squared differences is the square of the distance."""
    return ((np.array(X) - query) ** 2).sum(axis=1)


@mistake("the root taken before adding", see=TWO)
def euclidean_rooted_early(X: Floats, query: Floats) -> Floats:
    """That undoes each square and gives Manhattan distance. Add first, then take one root."""
    return np.sqrt((np.array(X) - query) ** 2).sum(axis=1)


@mistake("no absolute values", see=TWO)
def manhattan_signed(X: Floats, query: Floats) -> Floats:
    """Make each difference positive before adding, so that none can cancel another."""
    return (np.array(X) - query).sum(axis=1)


@mistake("the absolute value taken after adding", see=TWO)
def manhattan_cancelling(X: Floats, query: Floats) -> Floats:
    """Three years older and three thousand poorer is not the same person. Drop signs first."""
    return np.abs((np.array(X) - query).sum(axis=1))


@mistake(TWO_FEATURES, see=TWO)
def euclidean_of_two(X: Floats, query: Floats) -> Floats:
    """There may be any number of features, and each adds a term to the sum."""
    return np.sqrt(((X - query)[:, :2] ** 2).sum(axis=1))


@mistake(TWO_FEATURES, see=TWO)
def manhattan_of_two(X: Floats, query: Floats) -> Floats:
    """There may be any number of features, and each adds a term to the sum."""
    return np.abs(X - query)[:, :2].sum(axis=1)


@mistake("the features not standardised", see=UNITS)
def lengths_unscaled(differences: Matrix, deviations: Floats) -> Floats:
    """Divide each difference by its own feature's standard deviation first."""
    return np.linalg.norm(differences, axis=1)


@mistake("the differences squared before they were divided", see=UNITS)
def lengths_scaled_late(differences: Matrix, deviations: Floats) -> Floats:
    """Divide each difference by its standard deviation, and then square the result."""
    return right.standardised_lengths(differences, np.sqrt(deviations))


@mistake(NO_ROOT, see=TWO)
def standardised_unrooted(differences: Matrix, deviations: Floats) -> Floats:
    """The sum of the squared differences is the square of the distance."""
    return right.standardised_lengths(differences, deviations) ** 2


@mistake("no division by the determinant", see=CLOUD)
def inverse_undivided(matrix: Matrix) -> Matrix:
    """After swapping and changing signs, divide all four entries by ac − b²."""
    (a, b), (_, c) = matrix
    return [[c, -b], [-b, a]]


@mistake("each entry inverted by itself", see=CLOUD)
def reciprocals(matrix: Matrix) -> Floats:
    """A matrix times its inverse must give the identity. Use the rule for a 2 by 2 inverse."""
    return 1 / np.array(matrix)


@mistake("the off-diagonal signs left unchanged", see=CLOUD)
def inverse_unsigned(matrix: Matrix) -> Floats:
    """Swap the two diagonal entries, and also change the sign of the other two."""
    return np.abs(np.linalg.inv(matrix))


@mistake("the diagonal not swapped", see=CLOUD)
def inverse_unswapped(matrix: Matrix) -> Floats:
    """The two variances change places in the inverse."""
    return np.linalg.inv(matrix).astype(float)[::-1, ::-1]


@mistake(NO_ROOT, see=CLOUD)
def lengths_unrooted(differences: Matrix, inverse: Matrix) -> Floats:
    """dᵀS⁻¹d is the square of the distance."""
    return right.lengths_from_inverse(differences, inverse) ** 2


@mistake("the cross term counted once", see=CLOUD)
def lengths_with_one_cross_term(differences: Matrix, inverse: Matrix) -> Floats:
    """The off-diagonal entry appears twice in the matrix, so its term is doubled."""
    return right.lengths_from_inverse(differences, np.triu(inverse))


@mistake(NO_ROOT, see=CLOUD)
def mahalanobis_unrooted(X: Floats, query: Floats, covariance: Floats) -> list[float]:
    """dᵀS⁻¹d is the square of the distance."""
    return [d @ np.linalg.inv(covariance) @ d for d in X - query]


@mistake("the covariance not inverted", see=CLOUD)
def mahalanobis_uninverted(X: Floats, query: Floats, covariance: Floats) -> Floats:
    """A feature with a wide spread should count for less, so the formula uses S⁻¹ and not S."""
    return np.sqrt([d @ covariance @ d for d in X - query])


def _distance_table(X: Floats, queries: Floats, metric: str) -> Floats:
    d = queries[:, None] - X
    if metric == "manhattan":
        return np.abs(d).sum(axis=2)
    weights = np.linalg.inv(np.cov(X.T)) if metric == "mahalanobis" else np.eye(X.shape[1])
    return np.sqrt((d @ weights * d).sum(axis=2))


def _votes(table: Floats, y: NDArray, k: int) -> NDArray:
    return np.array([np.bincount(y[np.argsort(row)[:k]]).argmax() for row in table])


@mistake(FURTHEST, see=ONE)
def predict_from_furthest(X: Floats, y: NDArray, queries: Floats, k: int, metric: str) -> NDArray:
    """`np.argsort` puts the smallest distances first, so the neighbours are at its start."""
    return _votes(-_distance_table(X, queries, metric), y, k)


@mistake("k ignored", see=VOTE)
def predict_from_one(X: Floats, y: NDArray, queries: Floats, k: int, metric: str) -> NDArray:
    """That is the nearest row's label. All k neighbours have a vote."""
    return _votes(_distance_table(X, queries, metric), y, 1)


@mistake("the metric ignored", see=TWO)
def predict_by_euclid(X: Floats, y: NDArray, queries: Floats, k: int, metric: str) -> NDArray:
    """Those are the Euclidean predictions. Let `metric` choose how distance is measured."""
    return _votes(_distance_table(X, queries, "euclidean"), y, k)


@mistake("a tied vote given to the nearest label", see="Ties")
def predict_ties_by_nearness(X: Floats, y: NDArray, queries: Floats, k: int, metric: str) -> list:
    """That is a fair rule, but this question gives a tied vote to the smallest label."""
    voters = [list(y[np.argsort(row)[:k]]) for row in _distance_table(X, queries, metric)]
    return [max(labels, key=labels.count) for labels in voters]


@mistake("the labels averaged in place of counted", see=VOTE)
def predict_by_mean(X: Floats, y: NDArray, queries: Floats, k: int, metric: str) -> list:
    """Labels are names: a 0 and a 2 do not make a 1. Count the votes for each."""
    return [round(y[np.argsort(row)[:k]].mean()) for row in _distance_table(X, queries, metric)]


@mistake("one voter too few", see=CHOOSING)
def loo_one_short(table: Floats, y: NDArray, k: int) -> float:
    """The slice `[1:k]` holds only k − 1 rows. After the row itself, k others must vote."""
    return float(np.mean((2 * y[np.argsort(table)[:, 1:k]].sum(axis=1) > k - 1) == y))


@mistake("each row voting for itself", see=CHOOSING)
def loo_with_itself(table: Floats, y: NDArray, k: int) -> float:
    """A row is at distance 0 from itself. Leave it out, or you measure training accuracy."""
    return float(np.mean(_votes(table, y, k) == y))


@mistake("a count in place of a share", see="Accuracy")
def loo_count(table: Floats, y: NDArray, k: int) -> int:
    """Divide the number of right predictions by the number of rows."""
    return int(np.sum(_votes(table + np.diag(np.full(len(y), np.inf)), y, k) == y))


@mistake("accuracy on the training rows", see="Accuracy")
def raw_on_training(X: Floats, y: NDArray, X_test: Floats, y_test: NDArray, k: int) -> float:
    """Fit on the training rows, but predict and score the test rows."""
    return right.raw_accuracy(X, y, X, y, k)


@mistake("the test rows scaled by their own statistics", see=UNITS)
def scaled_separately(X: Floats, y: NDArray, X_test: Floats, y_test: NDArray, k: int) -> float:
    """Both sets must be on one scale: use the training means and deviations for the test rows."""
    return right.raw_accuracy(standardise(X), y, standardise(X_test), y_test, k)


@mistake("the test rows left unscaled", see=UNITS)
def scaled_training_only(X: Floats, y: NDArray, X_test: Floats, y_test: NDArray, k: int) -> float:
    """A query must go through the same scaling as the rows that it is compared with."""
    return right.raw_accuracy(standardise(X), y, X_test, y_test, k)


@mistake("training accuracy in place of cross-validation", see=CHOOSING)
def ks_on_training(X: Floats, y: NDArray, ks: Sequence[int]) -> list[float]:
    """The fold that is being scored must be left out of the rows that vote."""
    return [right.scaled_accuracy(X, y, X, y, k) for k in ks]


@mistake("the features not standardised", see=UNITS)
def ks_unscaled(X: Floats, y: NDArray, ks: Sequence[int]) -> list[float]:
    """Without scaling, the area alone chooses the neighbours."""
    return right.kfold_accuracies(X, y, ks, scale=False)


@mistake("`cv=5` in place of `cv=KFold(5)`", see=CHOOSING)
def ks_stratified(X: Floats, y: NDArray, ks: Sequence[int]) -> list[float]:
    """For a classifier, `cv=5` balances the classes. That is sound, but makes other folds."""
    # scikit-learn deals the labels out to the folds in order of their first appearance.
    labels = list(dict.fromkeys(y))
    dealt = np.concatenate([y[y == label] for label in labels])
    folds = np.empty(len(y))
    for label in labels:
        folds[y == label] = np.sort(np.flatnonzero(dealt == label) % 5)
    order = np.argsort(folds, kind="stable")
    return right.kfold_accuracies(X[order], y[order], ks)


@mistake("positions in the list in place of k", see=CHOOSING)
def k_by_position(ks: Sequence[int], accuracies: Sequence[float]) -> tuple[Any, Any]:
    """Give `plt.plot` the values of k, as numbers, and then the accuracies."""
    return list(range(len(ks))), accuracies


@mistake("the axes swapped", see=CHOOSING)
def k_up_the_side(ks: Sequence[int], accuracies: Sequence[float]) -> tuple[Any, Any]:
    """What you choose, k, goes along the bottom, and what you measure goes up the side."""
    return accuracies, ks


GAPS = (signed_gaps, squared_gaps, sorted_gaps)
STANDARDISED = (lengths_unscaled, lengths_scaled_late, standardised_unrooted)
EUCLIDEAN = (euclidean_unrooted, euclidean_rooted_early)
MANHATTAN = (manhattan_signed, manhattan_cancelling)
INVERSE = (reciprocals, inverse_unsigned, inverse_unswapped, inverse_undivided)
LENGTHS = (lengths_unrooted, lengths_with_one_cross_term)
MAHALANOBIS = (mahalanobis_unrooted, mahalanobis_uninverted)
PREDICT = (
    predict_from_furthest,
    predict_from_one,
    predict_by_euclid,
    predict_ties_by_nearness,
    predict_by_mean,
)
LEAVE_ONE_OUT = (loo_with_itself, loo_count, loo_one_short)
