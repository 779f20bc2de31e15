"""Known mistakes in fitting, scaling and reading a model with several features."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solutions_lib import multiple_regression as right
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
NO_ONES = "the column of ones left out"
ALONE = "each feature fitted alone"
OWN_STATISTICS = "new rows scaled by their own statistics"
SAMPLE_SD = "n − 1 in place of n"
Table = list[list[float]]


@mistake(NO_ONES, see=MATRIX)
def gram_without_ones(*features: Column) -> Floats:
    """The intercept needs a column too, so two features give three rows and three columns."""
    return np.array(right.gram(*features), dtype=float)[1:, 1:]


@mistake("1 in place of n", see=MATRIX)
def gram_with_one(*features: Column) -> Floats:
    """The top left entry is the column of ones times itself, and every row adds 1 to that."""
    table = np.array(right.gram(*features), dtype=float)
    table[0, 0] = 1
    return table


@mistake(NO_ONES, see=MATRIX)
def moments_without_ones(y: Column, *features: Column) -> Floats:
    """The first entry is the column of ones times y, which is the plain total of y."""
    return np.array(right.moments(y, *features), dtype=float)[1:]


@mistake("totals multiplied in place of rows", see=MATRIX)
def moments_of_totals(y: Column, *features: Column) -> list[float]:
    """Multiply the feature by y in each row first, and then add."""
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
    """Each row of the matrix is a whole equation, with a term for every unknown."""
    return np.array(moments) / np.diag(gram)


@mistake("the intercept left out", see=PLANE)
def prediction_without_intercept(coefficients: Column, row: Column) -> float:
    """The new row begins with a 1, which picks up the intercept."""
    return float(np.dot(coefficients[1:], row))


@mistake("the features in the wrong order", see=PLANE)
def prediction_swapped(coefficients: Column, row: Column) -> float:
    """Multiply each feature by its own coefficient, in the order used for fitting."""
    return float(right.predict_row(coefficients, row[::-1]))


@mistake("a coefficient's minus sign dropped", see=PLANE)
def prediction_unsigned(coefficients: Column, row: Column) -> float:
    """A feature with a negative coefficient lowers the prediction."""
    return float(coefficients[0] + np.abs(coefficients[1:]) @ row)


@mistake("the twin's share added", see=COLLINEARITY)
def twin_added(coefficients: Column, ratio: float, twin: float) -> float:
    """The total effect of one more km must not change, so take off what the minutes now add."""
    return coefficients[-1] + ratio * twin


@mistake("the twin's units not converted", see=COLLINEARITY)
def twin_unconverted(coefficients: Column, ratio: float, twin: float) -> float:
    """One more km brings several more minutes with it, and each of them counts."""
    return coefficients[-1] - twin


@mistake("new rows included in the mean", see=SCALING)
def pooled_mean(train: Column, new: Column) -> float:
    """Only the training rows may shape the model, and its scaling is part of it."""
    return float(np.mean([*train, *new]))


@mistake(SAMPLE_SD, see=SCALING)
def sample_sd(train: Column) -> float:
    """For standardising we divide by n, as NumPy and scikit-learn do."""
    return float(np.std(train, ddof=1))


@mistake("the variance in place of the standard deviation", see=SCALING)
def variance(train: Column) -> float:
    """Take the square root, to get back to the feature's own units."""
    return float(np.var(train))


@mistake(OWN_STATISTICS, see=SCALING)
def scores_of_their_own(new: Column, mean: float, sd: float) -> Floats:
    """Use the training mean and standard deviation, so that scores keep their meaning."""
    return (np.array(new) - np.mean(new)) / np.std(new)


@mistake("centred but not scaled", see=SCALING)
def scores_undivided(new: Column, mean: float, sd: float) -> Floats:
    """After taking off the mean, divide by the standard deviation."""
    return np.array(new) - mean


@mistake("the coefficient divided by the standard deviation", see=RANKING)
def coefficient_divided(coefficient: float, sd: float) -> float:
    """The feature is divided by it, so the coefficient is multiplied to make up for that."""
    return coefficient / sd


@mistake(NO_ONES, see=MATRIX)
def fit_without_ones(X: Floats, y: Floats) -> ArrayLike:
    """Put a column of ones in front of X. Without it the plane is forced through the origin."""
    return np.linalg.solve(X.T @ X, X.T @ y)


@mistake("the intercept last", see=MATRIX)
def fit_with_ones_last(X: Floats, y: Floats) -> ArrayLike:
    """The coefficients come out in the order of the columns, so the ones must go first."""
    design = np.column_stack([X, np.ones(len(X))])
    return np.linalg.solve(design.T @ design, design.T @ y)


@mistake(ALONE, see=FIXED)
def fit_separately(X: Floats, y: Floats) -> list[float]:
    """Separate lines give related features the same credit twice. Fit all the columns at once."""
    centred = X - X.mean(axis=0)
    slopes = centred.T @ y / (centred**2).sum(axis=0)
    return [y.mean() - slopes @ X.mean(axis=0), *slopes]


@mistake(OWN_STATISTICS, see=SCALING)
def scale_by_own(train: Floats, rows: Floats) -> Floats:
    """Both the mean and the standard deviation must come from `train`."""
    return (rows - rows.mean(axis=0)) / rows.std(axis=0)


@mistake("one mean for the whole table", see=SCALING)
def scale_without_axis(train: Floats, rows: Floats) -> Floats:
    """Each column needs its own mean and standard deviation. Pass `axis=0`."""
    return (rows - train.mean()) / train.std()


@mistake(SAMPLE_SD, see=SCALING)
def scale_by_sample_sd(train: Floats, rows: Floats) -> Floats:
    """Divide by n, which is NumPy's default."""
    return (rows - train.mean(axis=0)) / train.std(axis=0, ddof=1)


@mistake("scores stored in an array of whole numbers", see=SCALING)
def scale_into_copy(train: Floats, rows: Floats) -> Floats:
    """A copy of an integer array cuts the decimals off what you put in it. Start from floats."""
    scores = rows.copy()
    scores[:] = (rows - train.mean(axis=0)) / train.std(axis=0)
    return scores


@mistake("the intercept in place of the slope", see=LIBRARY)
def intercept_for_coefficient(x: Floats, y: Floats) -> float:
    """That is `intercept_`. A feature's coefficient is in `coef_`."""
    return fit_line(x, y)[0]


@mistake("scored on the training rows", see=LIBRARY)
def training_rmse(X: Floats, y: Floats, is_test: NDArray[np.bool_]) -> float:
    """Predict the test rows, and compare with their prices."""
    predicted = right.predict(right.fit_linear(X[~is_test], y[~is_test]), X[~is_test])
    return float(np.sqrt(np.mean((predicted - y[~is_test]) ** 2)))


@mistake("test rows used in fitting", see=LIBRARY)
def leaked_rmse(X: Floats, y: Floats, is_test: NDArray[np.bool_]) -> float:
    """Fit a new model to the training rows alone. The earlier one has seen every house."""
    predicted = right.predict(right.fit_linear(X, y), X[is_test])
    return float(np.sqrt(np.mean((predicted - y[is_test]) ** 2)))


@mistake("the training and test rows swapped", see=LIBRARY)
def swapped_rmse(X: Floats, y: Floats, is_test: NDArray[np.bool_]) -> float:
    """`is_test` picks the test rows. The training rows are the others, `~is_test`."""
    return right.held_out_rmse(X, y, ~is_test)


@mistake("the MSE in place of the RMSE", see=LIBRARY)
def held_out_mse(X: Floats, y: Floats, is_test: NDArray[np.bool_]) -> float:
    """Take the square root, to get back to thousands of dollars."""
    return right.held_out_rmse(X, y, is_test) ** 2


@mistake("raw coefficients ranked", see=RANKING)
def raw_coefficients(coefficients: Column, X: Floats, y: Floats) -> Column:
    """These depend on each feature's units. Standardise the features first."""
    return coefficients[1:]


@mistake("the target standardised too", see=RANKING)
def target_standardised(coefficients: Column, X: Floats, y: Floats) -> Floats:
    """The order is the same, but the question keeps the price in its own units."""
    return right.standardised_coefficients(coefficients, X) / y.std()


@mistake("R² in place of the inflation factor", see=COLLINEARITY)
def shares_for_factors(X: Floats) -> Floats:
    """One step remains: turn each R² into 1 / (1 − R²)."""
    return 1 - 1 / np.diag(np.linalg.inv(np.corrcoef(X.T)))


@mistake("R² squared again", see=COLLINEARITY)
def factors_squared_twice(X: Floats) -> Floats:
    """`score` returns R² itself, so it goes into the formula as it is."""
    return 1 / (1 - (1 - 1 / np.diag(np.linalg.inv(np.corrcoef(X.T)))) ** 2)


@mistake("features compared only in pairs", see=COLLINEARITY)
def factors_from_pairs(X: Floats) -> Floats:
    """A feature can be nearly a sum of several others. Predict it from all of them together."""
    return 1 / (1 - (np.corrcoef(X.T) ** 2 - np.eye(X.shape[1])).max(axis=0))


@mistake("no intercept when predicting a feature", see=COLLINEARITY)
def factors_without_intercept(X: Floats) -> Floats:
    """Each helper regression needs its own intercept, like any other."""
    return len(X) * X.var(axis=0) * np.diag(np.linalg.inv(X.T @ X))


GRAM = (gram_without_ones, gram_with_one)
MOMENTS = (moments_without_ones, moments_of_totals)
SOLUTION = (solved_separately, solved_on_diagonal)
PREDICTION = (prediction_without_intercept, prediction_swapped, prediction_unsigned)
TWIN = (twin_added, twin_unconverted)
SPREAD = (sample_sd, variance)
SCORES = (scores_of_their_own, scores_undivided)
FIT = (fit_without_ones, fit_with_ones_last, fit_separately)
STANDARDISE = (scale_by_own, scale_without_axis, scale_by_sample_sd, scale_into_copy)
HELD_OUT = (training_rmse, leaked_rmse, swapped_rmse, held_out_mse)
BARS = (raw_coefficients, target_standardised)
INFLATION = (
    shares_for_factors,
    factors_squared_twice,
    factors_from_pairs,
    factors_without_intercept,
)
