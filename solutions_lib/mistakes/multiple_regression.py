"""Known mistakes in fitting, scaling and reading a model with several features."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solutions_lib import multiple_regression as right
from solutions_lib.maths.error_measures import rmse
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.maths.least_squares import fit_line
from solutions_lib.mistakes import mistake

PLANE = "From a line to a plane"
MATRIX = "Least squares in matrix form"
LIBRARY = "Fit and predict in scikit-learn"
FIXED = "Holding the others fixed"
SCALING = "Standardising"
RANKING = "Ranking the features"
COLLINEARITY = "Collinearity"
MASKS = "Choosing rows with a mask"
NOT_A_MASK = "numbers used as a mask"
NO_BRACKETS = "brackets left out"
NO_ONES = "the column of ones left out"
ALONE = "each feature fitted alone"
OWN_STATISTICS = "new rows scaled with their own values"
SAMPLE_SD = "n − 1 in place of n"
Table = list[list[float]]
Rows = NDArray[np.int_] | NDArray[np.bool_]


@mistake(NO_ONES, see=MATRIX)
def gram_without_ones(*features: Column) -> Floats:
    """The intercept needs a column too. So two features give three rows and three columns."""
    return np.array(right.gram(*features), dtype=float)[1:, 1:]


@mistake("1 in place of n", see=MATRIX)
def gram_with_one(*features: Column) -> Floats:
    """The top left number is the dot product of the column of ones with itself. Each row adds 1 to
    it.
    """
    table = np.array(right.gram(*features), dtype=float)
    table[0, 0] = 1
    return table


@mistake(NO_ONES, see=MATRIX)
def moments_without_ones(y: Column, *features: Column) -> Floats:
    """The first number is the dot product of the column of ones with y. This is the total of y."""
    return np.array(right.moments(y, *features), dtype=float)[1:]


@mistake("the totals multiplied", see=MATRIX)
def moments_of_totals(y: Column, *features: Column) -> list[float]:
    """First multiply the feature by y in each row. Then add the products."""
    return [sum(y), *(sum(column) * sum(y) for column in features)]


@mistake(ALONE, see=FIXED)
def solved_separately(gram: Table, moments: Column) -> list[float]:
    """Those are the slopes of two separate lines. Solve the three equations together."""
    table, totals = np.array(gram, dtype=float), np.array(moments, dtype=float)
    n, sums = table[0, 0], table[0, 1:]
    slopes = (n * totals[1:] - sums * totals[0]) / (n * np.diag(table)[1:] - sums**2)
    return [(totals[0] - slopes @ sums) / n, *slopes]


@mistake("only the diagonal used", see=MATRIX)
def solved_on_diagonal(gram: Table, moments: Column) -> Floats:
    """Use all three numbers in each row. Each equation contains b0, b1 and b2."""
    return np.array(moments) / np.diag(gram)


@mistake("the intercept left out", see=PLANE)
def prediction_without_intercept(coefficients: Column, row: Column) -> float:
    """Add the intercept to the prediction."""
    return float(np.dot(coefficients[1:], row))


@mistake("the features in the wrong order", see=PLANE)
def prediction_swapped(coefficients: Column, row: Column) -> float:
    """Multiply each feature by its own coefficient. Use the same order as in the model."""
    return float(right.predict_row(coefficients, row[::-1]))


@mistake("a minus sign left out", see=PLANE)
def prediction_unsigned(coefficients: Column, row: Column) -> float:
    """Keep the sign of each coefficient. A negative coefficient lowers the prediction."""
    return float(coefficients[0] + np.abs(coefficients[1:]) @ row)


@mistake("the effect of the minutes added", see=COLLINEARITY)
def twin_added(coefficients: Column, ratio: float, twin: float) -> float:
    """The total effect of one more km must stay the same. So subtract the effect of the extra
    minutes.
    """
    return coefficients[-1] + ratio * twin


@mistake("only one minute counted", see=COLLINEARITY)
def twin_unconverted(coefficients: Column, ratio: float, twin: float) -> float:
    """One more km adds several minutes. Multiply their number by the coefficient for minutes."""
    return coefficients[-1] - twin


@mistake("new rows included in the mean", see=SCALING)
def pooled_mean(train: Column, new: Column) -> float:
    """Use only the training rows. The new rows must have no effect on the model."""
    return float(np.mean([*train, *new]))


@mistake(SAMPLE_SD, see=SCALING)
def sample_sd(train: Column) -> float:
    """To standardise, divide by n. NumPy and scikit-learn do the same."""
    return float(np.std(train, ddof=1))


@mistake("the variance in place of the standard deviation", see=SCALING)
def variance(train: Column) -> float:
    """Take the square root of the variance."""
    return float(np.var(train))


@mistake(OWN_STATISTICS, see=SCALING)
def scores_of_their_own(new: Column, mean: float, sd: float) -> Floats:
    """Use the mean and the standard deviation of the training rows."""
    return (np.array(new) - np.mean(new)) / np.std(new)


@mistake("centred but not scaled", see=SCALING)
def scores_undivided(new: Column, mean: float, sd: float) -> Floats:
    """After you subtract the mean, divide by the standard deviation."""
    return np.array(new) - mean


@mistake("the coefficient divided by the standard deviation", see=RANKING)
def coefficient_divided(coefficient: float, sd: float) -> float:
    """The feature is divided by its standard deviation. So multiply the coefficient, to keep the
    same predictions.
    """
    return coefficient / sd


@mistake(NO_ONES, see=MATRIX)
def fit_without_ones(X: Floats, y: Floats) -> ArrayLike:
    """Put a column of ones on the left of X. Without it, the model has no intercept."""
    return np.linalg.solve(X.T @ X, X.T @ y)


@mistake("the intercept last", see=MATRIX)
def fit_with_ones_last(X: Floats, y: Floats) -> ArrayLike:
    """The results have the same order as the columns. So put the column of ones first."""
    design = np.column_stack([X, np.ones(len(X))])
    return np.linalg.solve(design.T @ design, design.T @ y)


@mistake(ALONE, see=FIXED)
def fit_separately(X: Floats, y: Floats) -> list[float]:
    """Fit all the columns together. Separate lines count the shared effect of related
    features twice.
    """
    centred = X - X.mean(axis=0)
    slopes = centred.T @ y / (centred**2).sum(axis=0)
    return [y.mean() - slopes @ X.mean(axis=0), *slopes]


@mistake(OWN_STATISTICS, see=SCALING)
def scale_by_own(train: Floats, rows: Floats) -> Floats:
    """Take both the mean and the standard deviation from `train`."""
    return (rows - rows.mean(axis=0)) / rows.std(axis=0)


@mistake("one mean for the whole table", see=SCALING)
def scale_without_axis(train: Floats, rows: Floats) -> Floats:
    """Each column needs its own mean and standard deviation. Use `axis=0`."""
    return (rows - train.mean()) / train.std()


@mistake(SAMPLE_SD, see=SCALING)
def scale_by_sample_sd(train: Floats, rows: Floats) -> Floats:
    """Divide by n. NumPy's `std` does this by default."""
    return (rows - train.mean(axis=0)) / train.std(axis=0, ddof=1)


@mistake("scores stored in an array of whole numbers", see=SCALING)
def scale_into_copy(train: Floats, rows: Floats) -> Floats:
    """An array of whole numbers loses any decimals that you put in it. Make a new array with
    `dtype=float`.
    """
    scores = rows.copy()
    scores[:] = (rows - train.mean(axis=0)) / train.std(axis=0)
    return scores


@mistake(NO_BRACKETS, see=SCALING)
def scale_without_brackets(train: Floats, rows: Floats) -> Floats:
    """Python divides before it subtracts. Write `(rows - mean) / sd`, with the brackets."""
    return rows - train.mean(axis=0) / train.std(axis=0)


@mistake(OWN_STATISTICS, see=SCALING)
def range_of_own(train: Floats, rows: Floats) -> Floats:
    """Take both the minimum and the maximum from `train`."""
    return (rows - rows.min(axis=0)) / (rows.max(axis=0) - rows.min(axis=0))


@mistake("one minimum and maximum for the whole table", see=SCALING)
def range_without_axis(train: Floats, rows: Floats) -> Floats:
    """Each column needs its own minimum and maximum. Use `axis=0`."""
    return (rows - train.min()) / (train.max() - train.min())


@mistake(NO_BRACKETS, see=SCALING)
def range_without_brackets(train: Floats, rows: Floats) -> Floats:
    """Python divides before it subtracts. Put brackets around the top of the fraction."""
    return rows - train.min(axis=0) / (train.max(axis=0) - train.min(axis=0))


@mistake("the intercept in place of the slope", see=LIBRARY)
def intercept_for_coefficient(x: Floats, y: Floats) -> float:
    """That is `intercept_`. The slope is in `coef_`."""
    return fit_line(x, y)[0]


@mistake("scored on the training rows", see=LIBRARY)
def training_rmse(X: Floats, y: Floats, is_test: NDArray[np.bool_]) -> float:
    """Predict the test rows, and compare with their prices."""
    predicted = right.predict(right.fit_linear(X[~is_test], y[~is_test]), X[~is_test])
    return float(np.sqrt(np.mean((predicted - y[~is_test]) ** 2)))


@mistake("test rows used in fitting", see=LIBRARY)
def leaked_rmse(X: Floats, y: Floats, is_test: NDArray[np.bool_]) -> float:
    """Fit a new model to the training rows only. Your earlier model has seen the test houses."""
    predicted = right.predict(right.fit_linear(X, y), X[is_test])
    return float(np.sqrt(np.mean((predicted - y[is_test]) ** 2)))


@mistake("the training and test rows swapped", see=LIBRARY)
def swapped_rmse(X: Floats, y: Floats, is_test: NDArray[np.bool_]) -> float:
    """`is_test` chooses the test rows. `~is_test` chooses the training rows."""
    return right.held_out_rmse(X, y, ~is_test)


@mistake("the MSE in place of the RMSE", see=LIBRARY)
def held_out_mse(X: Floats, y: Floats, is_test: NDArray[np.bool_]) -> float:
    """Take the square root of the MSE."""
    return right.held_out_rmse(X, y, is_test) ** 2


def _rmse_of_rows(X: Floats, y: Floats, train: Rows, test: Rows) -> float:
    """As scikit-learn fits, which accepts a few rows repeated many times."""
    centre = X[train].mean(axis=0)
    slopes = np.linalg.lstsq(X[train] - centre, y[train] - y[train].mean(), rcond=1e-9)[0]
    return rmse(y[train].mean() + (X[test] - centre) @ slopes, y[test])


@mistake(NOT_A_MASK, see=MASKS)
def one_minus_mask(X: Floats, y: Floats, is_test: NDArray[np.bool_]) -> float:
    """`1 - is_test` gives ones and zeros, and NumPy reads them as positions. Use `~is_test`."""
    return _rmse_of_rows(X, y, 1 - is_test.astype(int), is_test)


@mistake(NOT_A_MASK, see=MASKS)
def mask_as_integers(X: Floats, y: Floats, is_test: NDArray[np.bool_]) -> float:
    """NumPy reads ones and zeros as positions. Keep `is_test` as `True` and `False`."""
    return _rmse_of_rows(X, y, ~is_test.astype(int), is_test.astype(int))


@mistake(NOT_A_MASK, see=MASKS)
def remainders_as_mask(X: Floats, y: Floats, is_test: NDArray[np.bool_]) -> float:
    """`% 4` gives numbers, and NumPy reads them as positions. Add `== 0` to make a mask."""
    remainders = np.arange(len(y)) % 4
    return _rmse_of_rows(X, y, ~remainders, remainders)


@mistake("raw coefficients ranked", see=RANKING)
def raw_coefficients(coefficients: Column, X: Floats, y: Floats) -> Column:
    """Raw coefficients depend on the units. Standardise the features first."""
    return coefficients[1:]


@mistake("the target standardised too", see=RANKING)
def target_standardised(coefficients: Column, X: Floats, y: Floats) -> Floats:
    """The ranking is right. But standardise only the features, and keep the price in its
    own units.
    """
    return right.standardised_coefficients(coefficients, X) / y.std()


@mistake("R² in place of the inflation factor", see=COLLINEARITY)
def shares_for_factors(X: Floats) -> Floats:
    """You need one more step. Calculate 1 / (1 − R²) for each column."""
    return 1 - 1 / np.diag(np.linalg.inv(np.corrcoef(X.T)))


@mistake("R² squared again", see=COLLINEARITY)
def factors_squared_twice(X: Floats) -> Floats:
    """`score` already returns R². Do not square it."""
    return 1 / (1 - (1 - 1 / np.diag(np.linalg.inv(np.corrcoef(X.T)))) ** 2)


@mistake("features compared only in pairs", see=COLLINEARITY)
def factors_from_pairs(X: Floats) -> Floats:
    """Predict each column from all the other columns together, not from one at a time."""
    return 1 / (1 - (np.corrcoef(X.T) ** 2 - np.eye(X.shape[1])).max(axis=0))


@mistake("no intercept when predicting a feature", see=COLLINEARITY)
def factors_without_intercept(X: Floats) -> Floats:
    """The model that predicts each column needs an intercept."""
    return len(X) * X.var(axis=0) * np.diag(np.linalg.inv(X.T @ X))


GRAM = (gram_without_ones, gram_with_one)
MOMENTS = (moments_without_ones, moments_of_totals)
SOLUTION = (solved_separately, solved_on_diagonal)
PREDICTION = (prediction_without_intercept, prediction_swapped, prediction_unsigned)
TWIN = (twin_added, twin_unconverted)
SPREAD = (sample_sd, variance)
SCORES = (scores_of_their_own, scores_undivided)
FIT = (fit_without_ones, fit_with_ones_last, fit_separately)
STANDARDISE = (
    scale_by_own,
    scale_without_axis,
    scale_by_sample_sd,
    scale_into_copy,
    scale_without_brackets,
)
MIN_MAX = (range_of_own, range_without_axis, range_without_brackets)
HELD_OUT = (
    training_rmse,
    leaked_rmse,
    swapped_rmse,
    held_out_mse,
    one_minus_mask,
    mask_as_integers,
    remainders_as_mask,
)
BARS = (raw_coefficients, target_standardised)
INFLATION = (
    shares_for_factors,
    factors_squared_twice,
    factors_from_pairs,
    factors_without_intercept,
)
