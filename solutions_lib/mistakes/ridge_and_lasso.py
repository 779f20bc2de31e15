"""Known mistakes in ridge and the lasso."""

from collections.abc import Sequence

import numpy as np

from solutions_lib import ridge_and_lasso as right
from solutions_lib.maths import ridge
from solutions_lib.maths.error_measures import rmse
from solutions_lib.maths.inputs import Column, Floats
from solutions_lib.maths.scaling import standardise
from solutions_lib.maths.validation import fold_rows, kfold_mses
from solutions_lib.mistakes import mistake

PRICE = "A penalty on the coefficients"
RIDGE = "The ridge formula"
SOFT = "Soft thresholding"
DESCENT = "Coordinate descent"
PATHS = "Sparsity and feature selection"
SCALE = "Standardise first"
CHOOSING = "Choosing α by cross-validation"
INTERCEPT_CHARGED = "the intercept penalised"
UNSCALED = "the features not standardised"


@mistake(INTERCEPT_CHARGED, see=PRICE)
def ridge_charging_intercept(sse: float, n: int, model: Column, alpha: float) -> float:
    """The intercept has no penalty. Use only the coefficients of the features."""
    return sse + alpha * sum(w**2 for w in model)


@mistake("the MSE in ridge's objective", see=PRICE)
def ridge_on_mse(sse: float, n: int, model: Column, alpha: float) -> float:
    """Ridge uses the SSE without dividing it. Only the lasso divides the SSE."""
    return sse / n + alpha * sum(w**2 for w in model[1:])


@mistake("a negative coefficient's square subtracted", see=PRICE)
def ridge_with_signs(sse: float, n: int, model: Column, alpha: float) -> float:
    """A square is never negative. In Python, `-5**2` gives −25, so write `(-5)**2`."""
    return sse + alpha * sum(w * abs(w) for w in model[1:])


@mistake("the SSE divided by n alone", see=PRICE)
def lasso_on_mse(sse: float, n: int, model: Column, alpha: float) -> float:
    """The lasso divides the SSE by 2n, not by n."""
    return sse / n + alpha * sum(abs(w) for w in model[1:])


@mistake("the SSE halved and then multiplied by n", see=PRICE)
def lasso_without_brackets(sse: float, n: int, model: Column, alpha: float) -> float:
    """Python calculates `sse / 2 * n` from left to right. Write `sse / (2 * n)`."""
    return sse / 2 * n + alpha * sum(abs(w) for w in model[1:])


@mistake("the coefficients' signs kept", see=PRICE)
def lasso_with_signs(sse: float, n: int, model: Column, alpha: float) -> float:
    """Add the absolute values. A negative coefficient also increases the penalty."""
    return sse / (2 * n) + alpha * sum(model[1:])


@mistake("the SSE not divided by 2n", see=PRICE)
def lasso_on_sse(sse: float, n: int, model: Column, alpha: float) -> float:
    """The lasso divides the SSE by 2n before it adds the penalty."""
    return sse + alpha * sum(abs(w) for w in model[1:])


@mistake(INTERCEPT_CHARGED, see=PRICE)
def lasso_charging_intercept(sse: float, n: int, model: Column, alpha: float) -> float:
    """The intercept has no penalty. Use only the coefficients of the features."""
    return sse / (2 * n) + alpha * sum(abs(w) for w in model)


@mistake("the means not subtracted", see=RIDGE)
def raw_products(x: Column, y: Column) -> float:
    """First subtract the mean from each column. Then multiply the deviations."""
    return float(np.dot(x, y))


@mistake("the deviations' signs dropped", see=RIDGE)
def unsigned_products(x: Column, y: Column) -> float:
    """Keep the signs. A negative deviation times a positive deviation is negative."""
    return float(np.abs((np.array(x) - np.mean(x)) * (np.array(y) - np.mean(y))).sum())


@mistake("the means not subtracted", see=RIDGE)
def raw_squares(x: Column) -> float:
    """First subtract the mean from each value. Then square the deviations."""
    return float(np.dot(x, x))


@mistake("the penalty left out", see=RIDGE)
def least_squares_slope(sxy: float, sxx: float, alpha: float) -> float:
    """This is the least-squares slope. The ridge formula also uses α."""
    return sxy / sxx


@mistake("α subtracted from the numerator", see=RIDGE)
def ridge_by_subtraction(sxy: float, sxx: float, alpha: float) -> float:
    """Ridge adds α to the bottom of the fraction. It does not change the top."""
    return (sxy - alpha) / sxx


@mistake("the least-squares intercept kept", see=RIDGE)
def stale_intercept(x: Column, y: Column, slope: float) -> float:
    """Calculate the intercept again with the new slope. The line passes through the means."""
    return float(np.polyfit(x, y, 1)[1])


@mistake("a sign lost in the intercept", see=RIDGE)
def intercept_added(x: Column, y: Column, slope: float) -> float:
    """Subtract slope × mean of x. If the slope is negative, this increases the intercept."""
    return float(np.mean(y) + slope * np.mean(x))


@mistake("a negative value moved away from zero", see=SOFT)
def lasso_always_subtracting(sxy: float, sxx: float, n: int, alpha: float) -> float:
    """Soft thresholding moves a value towards zero. So add α to a negative value."""
    return (sxy - n * alpha) / sxx


@mistake("n left out", see=SOFT)
def lasso_without_n(sxy: float, sxx: float, n: int, alpha: float) -> float:
    """Divide both sums by the number of rows. Then do the soft thresholding."""
    return right.soft_threshold(sxy, alpha) / sxx


@mistake("n left out", see=SOFT)
def zero_without_n(sxy: float, n: int) -> float:
    """Compare α with z. To get z, divide Sxy by the number of rows."""
    return abs(sxy)


@mistake("a negative α", see=SOFT)
def signed_zero(sxy: float, n: int) -> float:
    """α is never negative. Use the absolute value of z."""
    return sxy / n


@mistake("the large values not shrunk", see=SOFT)
def hard_threshold(pulls: Column, alpha: float) -> list[float]:
    """The values that do not become zero also change. Each moves towards zero by α."""
    return [z if abs(z) > alpha else 0 for z in pulls]


@mistake("values moved past zero", see=SOFT)
def overshoot(pulls: Column, alpha: float) -> Floats:
    """A value stops when it reaches zero. Its sign never changes."""
    return np.array(pulls) - alpha * np.sign(pulls)


@mistake("every negative value set to zero", see=SOFT)
def positive_part(pulls: Column, alpha: float) -> list[float]:
    """Compare the absolute value with α. A value below −α gives a negative coefficient."""
    return [max(z - alpha, 0) for z in pulls]


@mistake("a negative value moved away from zero", see=SOFT)
def survivors_lowered(pulls: Column, alpha: float) -> list[float]:
    """Soft thresholding moves a value towards zero. So add α to a negative value."""
    return [z - alpha if abs(z) > alpha else 0 for z in pulls]


@mistake(INTERCEPT_CHARGED, see=RIDGE)
def ridge_with_ones(table: Floats, y: Floats, alpha: float) -> tuple[float, Floats]:
    """With a column of ones, α also shrinks the intercept. Centre the data instead."""
    design = np.column_stack([np.ones(len(y)), table])
    b = np.linalg.solve(design.T @ design + alpha * np.eye(design.shape[1]), design.T @ y)
    return b[0], b[1:]


@mistake("α added to every entry", see=RIDGE)
def ridge_without_identity(table: Floats, y: Floats, alpha: float) -> tuple[float, Floats]:
    """Add α only on the diagonal. Use `alpha * np.eye(p)`."""
    centred = table - table.mean(axis=0)
    w = np.linalg.solve(centred.T @ centred + alpha, centred.T @ (y - y.mean()))
    return y.mean() - table.mean(axis=0) @ w, w


@mistake("the mean of y taken for the intercept", see=RIDGE)
def ridge_left_centred(table: Floats, y: Floats, alpha: float) -> tuple[float, Floats]:
    """The intercept also depends on the means of the columns. Subtract their terms."""
    centred = table - table.mean(axis=0)
    gram = centred.T @ centred + alpha * np.eye(table.shape[1])
    return y.mean(), np.linalg.solve(gram, centred.T @ (y - y.mean()))


@mistake("one mean taken for the whole table", see=RIDGE)
def ridge_with_one_mean(table: Floats, y: Floats, alpha: float) -> tuple[float, Floats]:
    """`X.mean()` gives one mean for the whole table. Use `axis=0` for each column's mean."""
    centred = table - table.mean()
    gram = centred.T @ centred + alpha * np.eye(table.shape[1])
    w = np.linalg.solve(gram, centred.T @ (y - y.mean()))
    return y.mean() - table.mean() * w.sum(), w


def _shrink(z: float, alpha: float) -> float:
    return np.sign(z) * max(abs(z) - alpha, 0)


@mistake("every update made from the old coefficients", see=DESCENT)
def simultaneous_sweep(table: Floats, y: Floats, w: Floats, alpha: float) -> list[float]:
    """Each update must use the newest coefficients, including those from this sweep."""
    return [
        _shrink(np.mean(x * (y - table @ w + x * old)), alpha) / np.mean(x**2)
        for x, old in zip(table.T, w)
    ]


@mistake("a feature left in its own residual", see=DESCENT)
def full_residual_sweep(table: Floats, y: Floats, w: Floats, alpha: float) -> Floats:
    """Subtract only the terms of the other features. Do not subtract the term of feature j."""
    w = w.copy()
    for j, x in enumerate(table.T):
        w[j] = _shrink(np.mean(x * (y - table @ w)), alpha) / np.mean(x**2)
    return w


@mistake("the division by q left out", see=DESCENT)
def undivided_sweep(table: Floats, y: Floats, w: Floats, alpha: float) -> Floats:
    """Divide by q. These columns are centred but not standardised, so q may not be 1."""
    w = w.copy()
    for j, x in enumerate(table.T):
        w[j] = 0
        w[j] = _shrink(np.mean(x * (y - table @ w)), alpha)
    return w


@mistake("sums in place of means", see=DESCENT)
def summed_sweep(table: Floats, y: Floats, w: Floats, alpha: float) -> Floats:
    """z and q are means over the rows. Divide both sums by the number of rows."""
    w = w.copy()
    for j, x in enumerate(table.T):
        w[j] = 0
        w[j] = _shrink(x @ (y - table @ w), alpha) / (x @ x)
    return w


@mistake("every negative z set to zero", see=SOFT)
def positive_sweep(table: Floats, y: Floats, w: Floats, alpha: float) -> Floats:
    """Soft thresholding has three cases. A z below −α gives a negative coefficient."""
    w = w.copy()
    for j, x in enumerate(table.T):
        w[j] = 0
        w[j] = max(np.mean(x * (y - table @ w)) - alpha, 0) / np.mean(x**2)
    return w


@mistake("scikit-learn's minus sign kept", see=CHOOSING)
def negated(table: Floats, y: Floats, alphas: Column, k: int) -> list[float]:
    """scikit-learn reports each error with a minus sign. Remove that sign."""
    return [-error for error in ridge.ridge_cv_rmses(table, y, alphas, k)]


@mistake("the MSE in place of the RMSE", see=CHOOSING)
def unrooted(table: Floats, y: Floats, alphas: Column, k: int) -> list[float]:
    """Take the square root of the MSE of each fold. Then take the mean."""
    return [kfold_mses(table, y, k, ridge.ridge_model(a)).mean() for a in alphas]


@mistake("R² in place of the RMSE", see=CHOOSING)
def default_score(table: Floats, y: Floats, alphas: Column, k: int) -> list[float]:
    """By default, scikit-learn reports R² for regression. Use `scoring` to ask for the RMSE."""
    variances = [np.var(np.take(y, rows)) for rows in fold_rows(len(y), k)]
    return [1 - (kfold_mses(table, y, k, ridge.ridge_model(a)) / variances).mean() for a in alphas]


@mistake("the features standardised before splitting", see=CHOOSING)
def scaled_once(table: Floats, y: Floats, alphas: Column, k: int) -> list[float]:
    """Standardise again in each round, with only its training rows. A pipeline does this."""
    return ridge.ridge_cv_rmses(standardise(table), y, alphas, k, scaled=False)


@mistake(UNSCALED, see=SCALE)
def never_scaled(table: Floats, y: Floats, alphas: Column, k: int) -> list[float]:
    """Standardise the features. Otherwise the penalty depends on the units of each column."""
    return ridge.ridge_cv_rmses(table, y, alphas, k, scaled=False)


@mistake("the pooled RMSE", see=CHOOSING)
def pooled(table: Floats, y: Floats, alphas: Column, k: int) -> list[float]:
    """First find the RMSE of each fold. Then take the mean of these RMSEs."""
    return [np.sqrt(kfold_mses(table, y, k, ridge.ridge_model(a)).mean()) for a in alphas]


@mistake("the training error", see="Which fits the training set better?")
def training_rmses(table: Floats, y: Floats, alphas: Column, k: int) -> list[float]:
    """Measure the error on the held-out fold. Training error always prefers the smallest α."""
    return [rmse(np.array(ridge.ridge_model(a)(table, y, table)), y) for a in alphas]


@mistake("the largest error chosen", see=CHOOSING)
def worst_alpha(alphas: Column, errors: Column) -> float:
    """Choose the lowest error, after you remove scikit-learn's minus sign."""
    return alphas[int(np.argmax(errors))]


@mistake("the position in place of the value", see=CHOOSING)
def position_of_best(alphas: Column, errors: Column) -> int:
    """`argmin` gives a position in the list. Give the value of α at that position."""
    return int(np.argmin(errors))


@mistake("the axes swapped", see=CHOOSING)
def swapped_axes(alphas: Column, errors: Column) -> tuple[Column, Column]:
    """Put α on the horizontal axis, and the error on the vertical axis."""
    return errors, alphas


@mistake("only positive coefficients counted", see=PATHS)
def positive_only(table: Floats, y: Floats, alpha: float, names: Sequence[str]) -> list[str]:
    """The model also uses a feature with a negative coefficient. Test with `!= 0`."""
    return [name for name, w in zip(names, right.fit_lasso(table, y, alpha)[1]) if w > 0]


@mistake("small coefficients taken for zero", see=SCALE)
def rounded_away(table: Floats, y: Floats, alpha: float, names: Sequence[str]) -> list[str]:
    """Do not round before you test. A feature with large values can have a tiny coefficient."""
    return [name for name, w in zip(names, right.fit_lasso(table, y, alpha)[1]) if round(w, 2)]


@mistake(UNSCALED, see=SCALE)
def keeps_unscaled(table: Floats, y: Floats, alpha: float, names: Sequence[str]) -> list[str]:
    """These are the features for the original units. Standardise the columns, and fit again."""
    return right.lasso_keeps(table, y, alpha, names)


@mistake("only positive coefficients counted", see=PATHS)
def positive_only_scaled(table: Floats, y: Floats, alpha: float, names: Sequence[str]) -> list[str]:
    """The model also uses a feature with a negative coefficient. Test with `!= 0`."""
    w = right.fit_lasso(standardise(table), y, alpha)[1]
    return [name for name, each in zip(names, w) if each > 0]


@mistake("the lowest error in place of its α", see=CHOOSING)
def error_of_best(alphas: Column, errors: Column) -> float:
    """This is the lowest error. The question asks for the value of α that gives it."""
    return min(errors)


@mistake("a feature left in its own residual", see=DESCENT)
def whole_residual(table: Floats, y: Floats, w: Floats, j: int) -> Floats:
    """You subtracted the terms of all the features. Do not subtract the term of feature j."""
    return y - table @ w


@mistake("only the feature's own term subtracted", see=DESCENT)
def own_term_only(table: Floats, y: Floats, w: Floats, j: int) -> Floats:
    """Subtract the terms of all the other features, and not the term of feature j."""
    return y - table[:, j] * w[j]


RIDGE_OBJECTIVE = (ridge_charging_intercept, ridge_on_mse, ridge_with_signs)
LASSO_OBJECTIVE = (
    lasso_with_signs,
    lasso_on_sse,
    lasso_charging_intercept,
    lasso_on_mse,
    lasso_without_brackets,
)
S_XY = (raw_products, unsigned_products)
RIDGE_SLOPE = (least_squares_slope, ridge_by_subtraction)
INTERCEPT = (stale_intercept, intercept_added)
LASSO_SLOPE = (lasso_always_subtracting, lasso_without_n)
ZERO = (zero_without_n, signed_zero)
THRESHOLD = (hard_threshold, overshoot, positive_part, survivors_lowered)
FIT_RIDGE = (ridge_with_ones, ridge_without_identity, ridge_left_centred, ridge_with_one_mean)
SWEEP = (simultaneous_sweep, full_residual_sweep, undivided_sweep, summed_sweep, positive_sweep)
CV = (scaled_once, never_scaled, pooled, training_rmses, negated, unrooted, default_score)
BEST = (worst_alpha, position_of_best, error_of_best)
PARTIAL = (whole_residual, own_term_only)
