from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solutions_lib import nearest_neighbours as right
from solutions_lib.maths.inputs import Floats
from solutions_lib.maths.scaling import standardise
from solutions_lib.mistakes import mistake

Matrix = Sequence[Sequence[float]]
ONE, VOTE, TWO = "The nearest neighbour", "Voting with k neighbours", "Two ways to measure distance"
CLOUD, UNITS, CHOOSING = "Mahalanobis distance", "Why units matter", "Choosing k"
NO_ROOT, FURTHEST = "the square root left out", "the furthest rows in place of the nearest"
TWO_FEATURES = "only the first two features used"


@mistake("differences left with their signs", see=ONE)
def signed_gaps(values: Sequence[int], query: int) -> list[int]:
    """A distance is never negative. A person who is five years younger is at distance 5."""
    return [value - query for value in values]


@mistake("squared differences in place of distances", see=ONE)
def squared_gaps(values: Sequence[int], query: int) -> list[int]:
    """With one feature, the distance is the absolute value of the difference."""
    return [(value - query) ** 2 for value in values]


@mistake("the distances sorted", see=ONE)
def sorted_gaps(values: Sequence[int], query: int) -> list[int]:
    """Keep the order of the table, so that each distance stays with its label."""
    return sorted(right.gaps(values, query))


@mistake("a distance in place of an age", see=VOTE)
def distance_for_name(distances: Floats, names: list[int], y: list[str], k: int) -> list[Any]:
    """The first item is an age from the table. It is not a distance."""
    return right.verdict(distances, np.round(distances, 2).tolist(), y, k)


@mistake(FURTHEST, see=ONE)
def furthest_vote(distances: Floats, names: list[int], y: list[str], k: int) -> list[Any]:
    """The neighbours are the rows with the smallest distances."""
    return right.verdict(-np.array(distances), names, y, k)


@mistake("the nearest row's label in place of the vote", see=VOTE)
def nearest_decides(distances: Floats, names: list[int], y: list[str], k: int) -> list[Any]:
    """Each of the k neighbours has one vote. The nearest one can lose the vote."""
    return [right.verdict(distances, names, y, k)[0], right.vote(distances, y, 1)]


@mistake(NO_ROOT, see=TWO)
def euclidean_unrooted(X: Floats, query: Floats) -> Floats:
    """After you add the squared differences, take the square root."""
    return ((np.array(X) - query) ** 2).sum(axis=1)


@mistake("the root taken before adding", see=TWO)
def euclidean_rooted_early(X: Floats, query: Floats) -> Floats:
    """This gives the Manhattan distance. Add the squares first, and then take one square root."""
    return np.sqrt((np.array(X) - query) ** 2).sum(axis=1)


@mistake("no absolute values", see=TWO)
def manhattan_signed(X: Floats, query: Floats) -> Floats:
    """Take the absolute value of each difference. Then add them."""
    return (np.array(X) - query).sum(axis=1)


@mistake("the absolute value taken after adding", see=TWO)
def manhattan_cancelling(X: Floats, query: Floats) -> Floats:
    """Take the absolute values before you add. Otherwise +3 and −3 give a distance of 0."""
    return np.abs((np.array(X) - query).sum(axis=1))


@mistake(TWO_FEATURES, see=TWO)
def euclidean_of_two(X: Floats, query: Floats) -> Floats:
    """There can be more than two features. The sum needs one term for each feature."""
    return np.sqrt(((X - query)[:, :2] ** 2).sum(axis=1))


@mistake(TWO_FEATURES, see=TWO)
def manhattan_of_two(X: Floats, query: Floats) -> Floats:
    """There can be more than two features. The sum needs one term for each feature."""
    return np.abs(X - query)[:, :2].sum(axis=1)


@mistake("the features not standardised", see=UNITS)
def lengths_unscaled(differences: Matrix, deviations: Floats) -> Floats:
    """First divide each difference by the standard deviation of its feature."""
    return np.linalg.norm(differences, axis=1)


@mistake("the differences squared before they were divided", see=UNITS)
def lengths_scaled_late(differences: Matrix, deviations: Floats) -> Floats:
    """First divide each difference by its standard deviation. Then square the result."""
    return right.standardised_lengths(differences, np.sqrt(deviations))


@mistake(NO_ROOT, see=TWO)
def standardised_unrooted(differences: Matrix, deviations: Floats) -> Floats:
    """After you add the squared differences, take the square root."""
    return right.standardised_lengths(differences, deviations) ** 2


@mistake("no division by the determinant", see=CLOUD)
def inverse_undivided(matrix: Matrix) -> Matrix:
    """After you swap entries and change signs, divide all four entries by ac − b²."""
    (a, b), (_, c) = matrix
    return [[c, -b], [-b, a]]


@mistake("each entry inverted by itself", see=CLOUD)
def reciprocals(matrix: Matrix) -> Floats:
    """The inverse of a matrix is not 1 divided by each entry. Use the rule in the lesson."""
    return 1 / np.array(matrix)


@mistake("the off-diagonal signs left unchanged", see=CLOUD)
def inverse_unsigned(matrix: Matrix) -> Floats:
    """Also change the signs of the two entries that are not on the diagonal."""
    return np.abs(np.linalg.inv(matrix))


@mistake("the diagonal not swapped", see=CLOUD)
def inverse_unswapped(matrix: Matrix) -> Floats:
    """Also swap the two entries on the diagonal."""
    return np.linalg.inv(matrix).astype(float)[::-1, ::-1]


@mistake(NO_ROOT, see=CLOUD)
def lengths_unrooted(differences: Matrix, inverse: Matrix) -> Floats:
    """dᵀS⁻¹d is the square of the distance. Take its square root."""
    return right.lengths_from_inverse(differences, inverse) ** 2


@mistake("the middle term not doubled", see=CLOUD)
def lengths_with_one_cross_term(differences: Matrix, inverse: Matrix) -> Floats:
    """The entry v is in the matrix twice. So the middle term is 2 × v × d₁ × d₂."""
    return right.lengths_from_inverse(differences, np.triu(inverse))


@mistake(NO_ROOT, see=CLOUD)
def mahalanobis_unrooted(X: Floats, query: Floats, covariance: Floats) -> list[float]:
    """dᵀS⁻¹d is the square of the distance. Take its square root."""
    return [d @ np.linalg.inv(covariance) @ d for d in X - query]


@mistake("the covariance not inverted", see=CLOUD)
def mahalanobis_uninverted(X: Floats, query: Floats, covariance: Floats) -> Floats:
    """The formula uses the inverse of the covariance matrix, S⁻¹, and not S."""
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
    """`np.argsort` starts with the smallest distance. Take its first k positions."""
    return _votes(-_distance_table(X, queries, metric), y, k)


@mistake("k ignored", see=VOTE)
def predict_from_one(X: Floats, y: NDArray, queries: Floats, k: int, metric: str) -> NDArray:
    """You used only the nearest row. Count the votes of all k neighbours."""
    return _votes(_distance_table(X, queries, metric), y, 1)


@mistake("the metric ignored", see=TWO)
def predict_by_euclid(X: Floats, y: NDArray, queries: Floats, k: int, metric: str) -> NDArray:
    """You always used Euclidean distance. Use `metric` to choose the distance."""
    return _votes(_distance_table(X, queries, "euclidean"), y, k)


@mistake("a tied vote given to the nearest label", see="Ties")
def predict_ties_by_nearness(X: Floats, y: NDArray, queries: Floats, k: int, metric: str) -> list:
    """In this question, if the votes are equal, you must choose the smallest label."""
    voters = [list(y[np.argsort(row)[:k]]) for row in _distance_table(X, queries, metric)]
    return [max(labels, key=labels.count) for labels in voters]


@mistake("the labels averaged in place of counted", see=VOTE)
def predict_by_mean(X: Floats, y: NDArray, queries: Floats, k: int, metric: str) -> list:
    """A label is a name, so the mean of labels has no meaning. Count the votes for each label."""
    return [round(y[np.argsort(row)[:k]].mean()) for row in _distance_table(X, queries, metric)]


@mistake("one neighbour too few", see=CHOOSING)
def loo_one_short(table: Floats, y: NDArray, k: int) -> float:
    """`[1:k]` contains only k − 1 positions. You need k neighbours after the row itself."""
    return float(np.mean((2 * y[np.argsort(table)[:, 1:k]].sum(axis=1) > k - 1) == y))


@mistake("each row voting for itself", see=CHOOSING)
def loo_with_itself(table: Floats, y: NDArray, k: int) -> float:
    """Each row is at distance 0 from itself. Do not let it vote for its own label."""
    return float(np.mean(_votes(table, y, k) == y))


@mistake("a count in place of a share", see="Accuracy")
def loo_count(table: Floats, y: NDArray, k: int) -> int:
    """Divide the number of right predictions by the number of rows."""
    return int(np.sum(_votes(table + np.diag(np.full(len(y), np.inf)), y, k) == y))


@mistake("accuracy on the training rows", see="Accuracy")
def raw_on_training(X: Floats, y: NDArray, X_test: Floats, y_test: NDArray, k: int) -> float:
    """Fit the model to the training rows. Then measure its accuracy on the test rows."""
    return right.raw_accuracy(X, y, X, y, k)


@mistake("the test rows scaled by their own statistics", see=UNITS)
def scaled_separately(X: Floats, y: NDArray, X_test: Floats, y_test: NDArray, k: int) -> float:
    """Standardise the test rows with the training means and standard deviations."""
    return right.raw_accuracy(standardise(X), y, standardise(X_test), y_test, k)


@mistake("the test rows left unscaled", see=UNITS)
def scaled_training_only(X: Floats, y: NDArray, X_test: Floats, y_test: NDArray, k: int) -> float:
    """Standardise the test rows too, with the training means and standard deviations."""
    return right.raw_accuracy(standardise(X), y, X_test, y_test, k)


@mistake("training accuracy in place of cross-validation", see=CHOOSING)
def ks_on_training(X: Floats, y: NDArray, ks: Sequence[int]) -> list[float]:
    """In each round, the held-out rows must not be among the neighbours."""
    return [right.scaled_accuracy(X, y, X, y, k) for k in ks]


@mistake("the features not standardised", see=UNITS)
def ks_unscaled(X: Floats, y: NDArray, ks: Sequence[int]) -> list[float]:
    """Standardise inside each round. Otherwise only the area decides who the neighbours are."""
    return right.kfold_accuracies(X, y, ks, scale=False)


@mistake("`cv=5` in place of `cv=KFold(5)`", see=CHOOSING)
def ks_stratified(X: Floats, y: NDArray, ks: Sequence[int]) -> list[float]:
    """For a classifier, `cv=5` makes stratified folds. This question needs `cv=KFold(5)`."""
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
    """Give `plt.plot` two lists: first the values of k as numbers, and then the accuracies."""
    return list(range(len(ks))), accuracies


@mistake("the axes swapped", see=CHOOSING)
def k_up_the_side(ks: Sequence[int], accuracies: Sequence[float]) -> tuple[Any, Any]:
    """Put k on the horizontal axis, and the accuracy on the vertical axis."""
    return accuracies, ks


@mistake("the Euclidean neighbours used again", see=TWO)
def euclidean_neighbours(
    distances: Floats, names: list[int], y: list[str], k: int, X: Floats, query: Floats
) -> list[Any]:
    """This is the answer for Euclidean distance. Use the three smallest Manhattan distances."""
    return right.verdict(right.euclidean(X, query), names, y, k)


@mistake("no absolute values", see=TWO)
def similar_signed(X: Floats, query: Floats, limit: float) -> int:
    """Remove the signs before you compare. A difference of −9 is not small."""
    return (X - query <= limit).all(axis=1).sum()


@mistake("one close feature taken as enough", see=TWO)
def similar_in_any(X: Floats, query: Floats, limit: float) -> int:
    """A row is similar only if all its features are close. Use `all`, not `any`."""
    return (np.abs(X - query) <= limit).any(axis=1).sum()


@mistake("< in place of <=", see=TWO)
def similar_strictly(X: Floats, query: Floats, limit: float) -> int:
    """A difference that equals the limit is allowed."""
    return (np.abs(X - query) < limit).all(axis=1).sum()


@mistake(FURTHEST, see=ONE)
def furthest_by_manhattan(
    distances: Floats, names: list[int], y: list[str], k: int, *_: Floats
) -> list[Any]:
    """The neighbours are the rows with the smallest distances."""
    return furthest_vote.calculate(distances, names, y, k)


SIMILAR = (similar_signed, similar_in_any, similar_strictly)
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
