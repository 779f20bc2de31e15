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

PRICE = "Put a price on coefficients"
RIDGE = "Ridge in closed form"
SOFT = "Soft thresholding"
DESCENT = "Coordinate descent"
PATHS = "Sparsity and feature selection"
SCALE = "Scale first"
CHOOSING = "Choosing α by cross-validation"
INTERCEPT_CHARGED = "the intercept penalised"
UNSCALED = "the features not standardised"


@mistake(INTERCEPT_CHARGED, see=PRICE)
def ridge_charging_intercept(sse: float, n: int, model: Column, alpha: float) -> float:
    """The intercept is free. Only the features' coefficients are charged for."""
    return sse + alpha * sum(w**2 for w in model)


@mistake("the MSE in ridge's objective", see=PRICE)
def ridge_on_mse(sse: float, n: int, model: Column, alpha: float) -> float:
    """Ridge takes the SSE as it is. It is the lasso that divides."""
    return sse / n + alpha * sum(w**2 for w in model[1:])


@mistake("a negative coefficient's square subtracted", see=PRICE)
def ridge_with_signs(sse: float, n: int, model: Column, alpha: float) -> float:
    """Every square is positive. In Python `-5**2` is −25, so write `(-5)**2`."""
    return sse + alpha * sum(w * abs(w) for w in model[1:])


@mistake("the SSE divided by n alone", see=PRICE)
def lasso_on_mse(sse: float, n: int, model: Column, alpha: float) -> float:
    """The lasso's error term is half the MSE."""
    return sse / n + alpha * sum(abs(w) for w in model[1:])


@mistake("the SSE halved and then multiplied by n", see=PRICE)
def lasso_without_brackets(sse: float, n: int, model: Column, alpha: float) -> float:
    """Python reads `sse / 2 * n` from left to right. Put brackets round `2 * n`."""
    return sse / 2 * n + alpha * sum(abs(w) for w in model[1:])


@mistake("the coefficients' signs kept", see=PRICE)
def lasso_with_signs(sse: float, n: int, model: Column, alpha: float) -> float:
    """A negative coefficient costs as much as a positive one: add the absolute values."""
    return sse / (2 * n) + alpha * sum(model[1:])


@mistake("the SSE not divided by 2n", see=PRICE)
def lasso_on_sse(sse: float, n: int, model: Column, alpha: float) -> float:
    """The lasso's objective starts from half the MSE, not from the SSE."""
    return sse + alpha * sum(abs(w) for w in model[1:])


@mistake(INTERCEPT_CHARGED, see=PRICE)
def lasso_charging_intercept(sse: float, n: int, model: Column, alpha: float) -> float:
    """The intercept is free. Only the features' coefficients are charged for."""
    return sse / (2 * n) + alpha * sum(abs(w) for w in model)


@mistake("the means not subtracted", see=RIDGE)
def raw_products(x: Column, y: Column) -> float:
    """These sums are over deviations. Subtract each column's mean first."""
    return float(np.dot(x, y))


@mistake("the deviations' signs dropped", see=RIDGE)
def unsigned_products(x: Column, y: Column) -> float:
    """A row that is above one mean and below the other has a negative product."""
    return float(np.abs((np.array(x) - np.mean(x)) * (np.array(y) - np.mean(y))).sum())


@mistake("the means not subtracted", see=RIDGE)
def raw_squares(x: Column) -> float:
    """These sums are over deviations. Subtract the mean before squaring."""
    return float(np.dot(x, x))


@mistake("the penalty left out", see=RIDGE)
def least_squares_slope(sxy: float, sxx: float, alpha: float) -> float:
    """That is the least-squares slope. α has to enter the fraction."""
    return sxy / sxx


@mistake("α subtracted on top", see=RIDGE)
def ridge_by_subtraction(sxy: float, sxx: float, alpha: float) -> float:
    """Ridge shrinks a slope by making its denominator larger."""
    return (sxy - alpha) / sxx


@mistake("the least-squares intercept kept", see=RIDGE)
def stale_intercept(x: Column, y: Column, slope: float) -> float:
    """The intercept is free, but not fixed: the flatter line must still pass through the means."""
    return float(np.polyfit(x, y, 1)[1])


@mistake("a sign lost in the intercept", see=RIDGE)
def intercept_added(x: Column, y: Column, slope: float) -> float:
    """Subtract slope × mean x. With a negative slope, that raises the intercept."""
    return float(np.mean(y) + slope * np.mean(x))


@mistake("a negative value pushed away from zero", see=SOFT)
def lasso_always_subtracting(sxy: float, sxx: float, n: int, alpha: float) -> float:
    """The threshold moves a value towards zero, so a negative one goes up."""
    return (sxy - n * alpha) / sxx


@mistake("n left out", see=SOFT)
def lasso_without_n(sxy: float, sxx: float, n: int, alpha: float) -> float:
    """Divide both sums by the number of rows before applying the threshold."""
    return right.soft_threshold(sxy, alpha) / sxx


@mistake("n left out", see=SOFT)
def zero_without_n(sxy: float, n: int) -> float:
    """α is compared with the pull, which is an average over the rows."""
    return abs(sxy)


@mistake("a negative α", see=SOFT)
def signed_zero(sxy: float, n: int) -> float:
    """α is never negative. It has to match the size of the pull, whatever the direction."""
    return sxy / n


@mistake("the survivors not shrunk", see=SOFT)
def hard_threshold(pulls: Column, alpha: float) -> list[float]:
    """The values that clear the threshold still pay it: each moves α towards zero."""
    return [z if abs(z) > alpha else 0 for z in pulls]


@mistake("values carried past zero", see=SOFT)
def overshoot(pulls: Column, alpha: float) -> Floats:
    """A value within α of zero stops at zero. It never changes sign."""
    return np.array(pulls) - alpha * np.sign(pulls)


@mistake("every negative value set to zero", see=SOFT)
def positive_part(pulls: Column, alpha: float) -> list[float]:
    """It is a value's size that is compared with α. A large negative one survives."""
    return [max(z - alpha, 0) for z in pulls]


@mistake("a negative value pushed away from zero", see=SOFT)
def survivors_lowered(pulls: Column, alpha: float) -> list[float]:
    """The threshold moves a value towards zero, so a negative one goes up."""
    return [z - alpha if abs(z) > alpha else 0 for z in pulls]


@mistake(INTERCEPT_CHARGED, see=RIDGE)
def ridge_with_ones(table: Floats, y: Floats, alpha: float) -> tuple[float, Floats]:
    """Adding α for a column of ones shrinks the intercept too. Centre the data instead."""
    design = np.column_stack([np.ones(len(y)), table])
    b = np.linalg.solve(design.T @ design + alpha * np.eye(design.shape[1]), design.T @ y)
    return b[0], b[1:]


@mistake("α added to every entry", see=RIDGE)
def ridge_without_identity(table: Floats, y: Floats, alpha: float) -> tuple[float, Floats]:
    """α goes on the diagonal only, so multiply it by `np.eye`."""
    centred = table - table.mean(axis=0)
    w = np.linalg.solve(centred.T @ centred + alpha, centred.T @ (y - y.mean()))
    return y.mean() - table.mean(axis=0) @ w, w


@mistake("the mean of y taken for the intercept", see=RIDGE)
def ridge_left_centred(table: Floats, y: Floats, alpha: float) -> tuple[float, Floats]:
    """That is the intercept for centred columns. Move it back by the columns' means."""
    centred = table - table.mean(axis=0)
    gram = centred.T @ centred + alpha * np.eye(table.shape[1])
    return y.mean(), np.linalg.solve(gram, centred.T @ (y - y.mean()))


@mistake("one mean taken for the whole table", see=RIDGE)
def ridge_with_one_mean(table: Floats, y: Floats, alpha: float) -> tuple[float, Floats]:
    """Each column has its own mean. `X.mean()` pools them all, so pass `axis=0`."""
    centred = table - table.mean()
    gram = centred.T @ centred + alpha * np.eye(table.shape[1])
    w = np.linalg.solve(gram, centred.T @ (y - y.mean()))
    return y.mean() - table.mean() * w.sum(), w


def _shrink(z: float, alpha: float) -> float:
    return np.sign(z) * max(abs(z) - alpha, 0)


@mistake("every update made from the old coefficients", see=DESCENT)
def simultaneous_sweep(table: Floats, y: Floats, w: Floats, alpha: float) -> list[float]:
    """Unlike gradient descent, each update uses the ones just made."""
    return [
        _shrink(np.mean(x * (y - table @ w + x * old)), alpha) / np.mean(x**2)
        for x, old in zip(table.T, w)
    ]


@mistake("a feature left in its own residual", see=DESCENT)
def full_residual_sweep(table: Floats, y: Floats, w: Floats, alpha: float) -> Floats:
    """Feature j is fitted to what the other features leave, so take its own term out first."""
    w = w.copy()
    for j, x in enumerate(table.T):
        w[j] = _shrink(np.mean(x * (y - table @ w)), alpha) / np.mean(x**2)
    return w


@mistake("the division by q left out", see=DESCENT)
def undivided_sweep(table: Floats, y: Floats, w: Floats, alpha: float) -> Floats:
    """q is 1 only for a standardised column, and these columns are merely centred."""
    w = w.copy()
    for j, x in enumerate(table.T):
        w[j] = 0
        w[j] = _shrink(np.mean(x * (y - table @ w)), alpha)
    return w


@mistake("sums in place of means", see=DESCENT)
def summed_sweep(table: Floats, y: Floats, w: Floats, alpha: float) -> Floats:
    """The pull and q are averages over the rows. With sums, α is n times too weak."""
    w = w.copy()
    for j, x in enumerate(table.T):
        w[j] = 0
        w[j] = _shrink(x @ (y - table @ w), alpha) / (x @ x)
    return w


@mistake("every negative pull set to zero", see=SOFT)
def positive_sweep(table: Floats, y: Floats, w: Floats, alpha: float) -> Floats:
    """Soft thresholding has three cases. A pull below −α gives a negative coefficient."""
    w = w.copy()
    for j, x in enumerate(table.T):
        w[j] = 0
        w[j] = max(np.mean(x * (y - table @ w)) - alpha, 0) / np.mean(x**2)
    return w


@mistake("scikit-learn's minus sign kept", see=CHOOSING)
def negated(table: Floats, y: Floats, alphas: Column, k: int) -> list[float]:
    """scikit-learn negates errors so that a higher score is better. Negate them again."""
    return [-error for error in ridge.ridge_cv_rmses(table, y, alphas, k)]


@mistake("the MSE in place of the RMSE", see=CHOOSING)
def unrooted(table: Floats, y: Floats, alphas: Column, k: int) -> list[float]:
    """Take the square root of each fold's MSE, and then the mean."""
    return [kfold_mses(table, y, k, ridge.ridge_model(a)).mean() for a in alphas]


@mistake("R² in place of the RMSE", see=CHOOSING)
def default_score(table: Floats, y: Floats, alphas: Column, k: int) -> list[float]:
    """Unless you pass `scoring`, scikit-learn scores a regression by R²."""
    variances = [np.var(np.take(y, rows)) for rows in fold_rows(len(y), k)]
    return [1 - (kfold_mses(table, y, k, ridge.ridge_model(a)) / variances).mean() for a in alphas]


@mistake("the features standardised before splitting", see=CHOOSING)
def scaled_once(table: Floats, y: Floats, alphas: Column, k: int) -> list[float]:
    """Each fold must be scaled by its own training rows. A pipeline does that for you."""
    return ridge.ridge_cv_rmses(standardise(table), y, alphas, k, scaled=False)


@mistake(UNSCALED, see=SCALE)
def never_scaled(table: Floats, y: Floats, alphas: Column, k: int) -> list[float]:
    """In raw units, one α means something different for each column."""
    return ridge.ridge_cv_rmses(table, y, alphas, k, scaled=False)


@mistake("the pooled RMSE", see=CHOOSING)
def pooled(table: Floats, y: Floats, alphas: Column, k: int) -> list[float]:
    """Take each fold's root first, and then the mean of the roots."""
    return [np.sqrt(kfold_mses(table, y, k, ridge.ridge_model(a)).mean()) for a in alphas]


@mistake("the training error", see="Which fits the training set better?")
def training_rmses(table: Floats, y: Floats, alphas: Column, k: int) -> list[float]:
    """Scored on its own rows, the smallest α always wins. Score each fold's held-out rows."""
    return [rmse(np.array(ridge.ridge_model(a)(table, y, table)), y) for a in alphas]


@mistake("the largest error chosen", see=CHOOSING)
def worst_alpha(alphas: Column, errors: Column) -> float:
    """Once scikit-learn's minus sign is removed, smaller is better."""
    return alphas[int(np.argmax(errors))]


@mistake("the position in place of the value", see=CHOOSING)
def position_of_best(alphas: Column, errors: Column) -> int:
    """`argmin` says where the best α is in the list. Look it up."""
    return int(np.argmin(errors))


@mistake("the axes swapped", see=CHOOSING)
def swapped_axes(alphas: Column, errors: Column) -> tuple[Column, Column]:
    """α is what you choose, so it goes along the bottom."""
    return errors, alphas


@mistake("only positive coefficients counted", see=PATHS)
def positive_only(table: Floats, y: Floats, alpha: float, names: Sequence[str]) -> list[str]:
    """A feature with a negative coefficient is in the model too. Test with `!= 0`."""
    return [name for name, w in zip(names, right.fit_lasso(table, y, alpha)[1]) if w > 0]


@mistake("small coefficients taken for zero", see=SCALE)
def rounded_away(table: Floats, y: Floats, alpha: float, names: Sequence[str]) -> list[str]:
    """A column of large numbers can matter with a tiny coefficient. Do not round before testing."""
    return [name for name, w in zip(names, right.fit_lasso(table, y, alpha)[1]) if round(w, 2)]


@mistake(UNSCALED, see=SCALE)
def keeps_unscaled(table: Floats, y: Floats, alpha: float, names: Sequence[str]) -> list[str]:
    """These are the features kept in raw units. Standardise the columns and fit again."""
    return right.lasso_keeps(table, y, alpha, names)


@mistake("only positive coefficients counted", see=PATHS)
def positive_only_scaled(table: Floats, y: Floats, alpha: float, names: Sequence[str]) -> list[str]:
    """A feature with a negative coefficient is in the model too. Test with `!= 0`."""
    w = right.fit_lasso(standardise(table), y, alpha)[1]
    return [name for name, each in zip(names, w) if each > 0]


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
BEST = (worst_alpha, position_of_best)
