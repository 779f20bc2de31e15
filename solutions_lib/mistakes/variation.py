"""Known mistakes in splitting variation and in judging a slope."""

import numpy as np

from solutions_lib import variation as right
from solutions_lib.inputs import Floats
from solutions_lib.line_by_hand import Column
from solutions_lib.mistakes import mistake

SPLIT = "Splitting the variation"
SHARE = "R², the share explained"
CORRELATION = "The correlation r"
ADJUSTED = "Adjusted R²"
ERRORS = "Standard errors"
TEST = "Could it be luck? t and p"
INTERVALS = "Confidence intervals"
ANOVA = "The ANOVA table and F"
PLOTS = "Residual plots"
REVERSED = "errors in place of residuals"
UNSPENT = "n in place of n − 2"


@mistake(REVERSED, see=SPLIT)
def errors_for_residuals(x: Column, y: Column, intercept: float, slope: float) -> Floats:
    """A residual is actual − predicted, so a point above the line has a positive one."""
    return intercept + slope * np.array(x) - np.array(y)


@mistake("deviations in place of residuals", see=SPLIT)
def deviations_for_residuals(x: Column, y: Column, intercept: float, slope: float) -> Floats:
    """Measure each point from the line, not from the mean."""
    return np.array(y) - np.mean(y)


@mistake("a mean in place of a sum of squares", see=SPLIT)
def variance_for_total(y: Column) -> float:
    """Add the squares and stop. Nothing is divided by n here."""
    return float(np.var(y))


@mistake("the mean not taken off before squaring", see=SPLIT)
def raw_squares(y: Column) -> float:
    """Variation is measured from the mean, so square the deviations and not the values."""
    return float(np.dot(y, y))


@mistake("distances added without squaring", see=SPLIT)
def explained_unsquared(x: Column, slope: float) -> float:
    """Square each prediction's distance from the mean before adding."""
    return float(np.abs(slope * (np.array(x) - np.mean(x))).sum())


@mistake("distances added without squaring", see=SPLIT)
def residual_unsquared(residuals: Column) -> float:
    """Square each residual before adding."""
    return float(np.abs(residuals).sum())


@mistake("the unexplained share", see=SHARE)
def unexplained_share(ss_residual: float, ss_total: float, ss_explained: float) -> float:
    """That is the share that the line misses. R² is the rest."""
    return ss_residual / ss_total


@mistake("a percentage in place of a share", see=SHARE)
def percentage(ss_residual: float, ss_total: float, ss_explained: float) -> float:
    """Give R² as a number between 0 and 1."""
    return 100 * right.r_squared(ss_residual, ss_total)


@mistake("the sign of r lost", see=CORRELATION)
def wrong_root(r_squared: float, slope: float) -> float:
    """R² has two square roots, and r is the one with the slope's sign."""
    return -right.signed_root(r_squared, slope)


@mistake("the intercept not counted as a parameter", see=ADJUSTED)
def adjusted_without_intercept(r_squared: float, n: int) -> float:
    """The residuals have n − k − 1 degrees of freedom: the intercept uses one up as well."""
    return r_squared


@mistake("the adjustment upside down", see=ADJUSTED)
def adjusted_upwards(r_squared: float, n: int) -> float:
    """The adjustment is a charge, so the result must be below R². Put n − 1 on top."""
    return 1 - (1 - r_squared) * (n - 2) / (n - 1)


@mistake(UNSPENT, see=ERRORS)
def rmse_for_sd(ss_residual: float, n: int) -> float:
    """That is the RMSE. To estimate the noise, divide by the degrees of freedom."""
    return (ss_residual / n) ** 0.5


@mistake("the square root left out", see=ERRORS)
def mean_square_for_sd(ss_residual: float, n: int) -> float:
    """That is the mean square, in squared units. Take its root."""
    return ss_residual / (n - 2)


@mistake("the square root left out", see=ERRORS)
def se_without_root(residual_sd: float, x: Column) -> float:
    """Divide by the root of the sum of the squared deviations of x."""
    return residual_sd / right.ss_total(x)


@mistake("the standard error of a mean", see=ERRORS)
def se_of_mean(residual_sd: float, x: Column) -> float:
    """A slope's precision depends on how far x is spread, and not only on the number of rows."""
    return residual_sd / len(x) ** 0.5


@mistake("t upside down", see=TEST)
def t_inverted(slope: float, standard_error: float) -> float:
    """t counts how many standard errors fit into the slope, so the slope goes on top."""
    return standard_error / slope


@mistake("the sign of t lost", see=TEST)
def t_reversed(slope: float, standard_error: float) -> float:
    """t has the sign of the slope."""
    return -slope / standard_error


@mistake("sums of squares in place of mean squares", see=ANOVA)
def f_of_sums(ss_explained: float, ss_residual: float, n: int) -> float:
    """Divide each sum by its degrees of freedom before comparing the two."""
    return ss_explained / ss_residual


@mistake("1.96 in place of the t multiplier", see=INTERVALS)
def normal_interval(slope: float, standard_error: float, multiplier: float) -> list[float]:
    """1.96 is for a very large sample. With few rows the noise is itself uncertain."""
    return right.interval(slope, standard_error, 1.96)


@mistake("one standard error each way", see=INTERVALS)
def narrow_interval(slope: float, standard_error: float, multiplier: float) -> list[float]:
    """Multiply the standard error by the t multiplier before you add and subtract it."""
    return right.interval(slope, standard_error, 1)


@mistake("the interval's ends swapped", see=INTERVALS)
def reversed_interval(slope: float, standard_error: float, multiplier: float) -> list[float]:
    """The lower end goes first. Of two negative numbers, that is the one further from zero."""
    return right.interval(slope, standard_error, -multiplier)


@mistake("thousands of dollars in place of dollars", see=INTERVALS)
def interval_in_thousands(slope: float, standard_error: float, multiplier: float) -> list[float]:
    """The prices are in thousands, so multiply both ends by 1000."""
    return right.interval(slope / 1000, standard_error / 1000, multiplier)


@mistake("the line rounded before predicting", see="Interpolation and extrapolation")
def rounded_line(intercept: float, slope: float, x: float) -> float:
    """Any rounding in the slope is multiplied by the area. Keep all its digits."""
    return round(intercept, 2) + round(slope, 4) * x


@mistake("r in place of R²", see=CORRELATION)
def unsquared_r(x: Floats, y: Floats) -> float:
    """That is the correlation. The share explained is its square."""
    return right.pearson_r(x, y)


@mistake("divisors n and n − 1 mixed", see=CORRELATION)
def r_with_mixed_divisors(x: Floats, y: Floats) -> float:
    """`std` divides by n, so the products must be averaged over n as well."""
    return ((x - x.mean()) * (y - y.mean())).sum() / (len(x) - 1) / (x.std() * y.std())


@mistake("the slope in place of r", see=CORRELATION)
def slope_for_r(x: Floats, y: Floats) -> float:
    """r treats the two columns alike, so the spread of y belongs in the denominator too."""
    return ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()


@mistake("the sign of r lost", see=CORRELATION)
def unsigned_r(x: Floats, y: Floats) -> float:
    """A falling relationship has a negative r. The root of R² cannot tell you that."""
    return abs(((x - x.mean()) * (y - y.mean())).mean()) / (x.std() * y.std())


@mistake("explained / total for predictions that are not a least-squares fit", see=SHARE)
def scores_from_explained(actual: Floats, predicted: Floats, features: int) -> tuple[float, float]:
    """The two parts add up to the total only for a least-squares fit. Work from the residuals."""
    share = ((predicted - actual.mean()) ** 2).sum() / ((actual - actual.mean()) ** 2).sum()
    return share, 1 - (1 - share) * (len(actual) - 1) / (len(actual) - features - 1)


@mistake("the intercept not counted as a parameter", see=ADJUSTED)
def scores_without_intercept(
    actual: Floats, predicted: Floats, features: int
) -> tuple[float, float]:
    """The residuals have n − k − 1 degrees of freedom: the intercept uses one up as well."""
    missed = ((actual - predicted) ** 2).sum() / ((actual - actual.mean()) ** 2).sum()
    return 1 - missed, 1 - missed * (len(actual) - 1) / (len(actual) - features)


@mistake(UNSPENT, see=ERRORS)
def slope_test_over_n(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """The mean of the squared residuals understates the noise. Divide their sum by n − 2."""
    error = (((y - intercept - slope * x) ** 2).mean() / ((x - x.mean()) ** 2).sum()) ** 0.5
    return error, slope / error


@mistake("Σx² in place of the squared deviations", see=ERRORS)
def slope_test_uncentred(
    x: Floats, y: Floats, intercept: float, slope: float
) -> tuple[float, float]:
    """What steadies a slope is the spread of x about its mean. Subtract the mean first."""
    error = (((y - intercept - slope * x) ** 2).sum() / (len(x) - 2) / (x**2).sum()) ** 0.5
    return error, slope / error


@mistake(REVERSED, see=PLOTS)
def plot_of_errors(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Your plot is upside down. A residual is actual − predicted."""
    predicted, residuals = right.residual_plot(x, y)
    return predicted, -residuals


@mistake("actual values along the bottom", see=PLOTS)
def plot_against_actual(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Residuals rise with the actual values even in a sound model. Use the predictions."""
    return y, right.residual_plot(x, y)[1]


@mistake("the feature along the bottom", see=PLOTS)
def plot_against_feature(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """That is a useful plot too, but this one needs the predictions along the bottom."""
    return x, right.residual_plot(x, y)[1]


RESIDUALS = (errors_for_residuals, deviations_for_residuals)
TOTAL = (variance_for_total, raw_squares)
R_SQUARED = (unexplained_share, percentage)
ADJUSTMENT = (adjusted_without_intercept, adjusted_upwards)
NOISE = (rmse_for_sd, mean_square_for_sd)
SLOPE_SE = (se_without_root, se_of_mean)
T = (t_inverted, t_reversed)
INTERVAL = (normal_interval, narrow_interval, reversed_interval)
PEARSON_R = (r_with_mixed_divisors, slope_for_r, unsigned_r)
FIT_SCORES = (scores_from_explained, scores_without_intercept)
SLOPE_TEST = (slope_test_over_n, slope_test_uncentred)
PLOT = (plot_of_errors, plot_against_actual, plot_against_feature)
