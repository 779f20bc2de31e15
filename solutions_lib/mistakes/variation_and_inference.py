"""Known mistakes in splitting variation and in judging a slope."""

import numpy as np

from solutions_lib import variation_and_inference as right
from solutions_lib.maths.inputs import Column, Floats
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
HALF_SPENT = "n − 1 in place of n − 2"
SWAPPED = "the explained and residual sums swapped"
SD_OF_X = "the standard deviation of x in place of √Σ(x − x̄)²"


@mistake(REVERSED, see=SPLIT)
def errors_for_residuals(x: Column, y: Column, intercept: float, slope: float) -> Floats:
    """A residual is actual − predicted. A point above the line has a positive residual."""
    return intercept + slope * np.array(x) - np.array(y)


@mistake("distances from the mean in place of residuals", see=SPLIT)
def deviations_for_residuals(x: Column, y: Column, intercept: float, slope: float) -> Floats:
    """Subtract the prediction from each value, not the mean."""
    return np.array(y) - np.mean(y)


@mistake("a mean in place of a sum of squares", see=SPLIT)
def variance_for_total(y: Column) -> float:
    """Add the squares. Do not divide by n."""
    return float(np.var(y))


@mistake("the mean not subtracted before squaring", see=SPLIT)
def raw_squares(y: Column) -> float:
    """Subtract the mean from each value first. Then square and add."""
    return float(np.dot(y, y))


@mistake("distances added without squaring", see=SPLIT)
def explained_unsquared(x: Column, slope: float, y: Column) -> float:
    """Subtract the mean from each prediction. Square the results before you add them."""
    return float(np.abs(slope * (np.array(x) - np.mean(x))).sum())


@mistake("distances added without squaring", see=SPLIT)
def residual_unsquared(residuals: Column, x: Column, slope: float) -> float:
    """Square each residual before you add."""
    return float(np.abs(residuals).sum())


@mistake(SWAPPED, see=SPLIT)
def residual_for_explained(x: Column, slope: float, y: Column) -> float:
    """For the explained sum, use prediction − mean. You used actual − prediction."""
    return right.ss_total(y) - float(right.ss_explained(x, slope))


@mistake(SWAPPED, see=SPLIT)
def explained_for_residual(residuals: Column, x: Column, slope: float) -> float:
    """For the residual sum, use actual − prediction. You used prediction − mean."""
    return float(right.ss_explained(x, slope))


@mistake("the unexplained share", see=SHARE)
def unexplained_share(ss_residual: float, ss_total: float, ss_explained: float) -> float:
    """That is the share that the line does not explain. Subtract it from 1."""
    return ss_residual / ss_total


@mistake("a percentage in place of a share", see=SHARE)
def percentage(ss_residual: float, ss_total: float, ss_explained: float) -> float:
    """Give R² as a number between 0 and 1."""
    return 100 * right.r_squared(ss_residual, ss_total)


@mistake("the sign of r lost", see=CORRELATION)
def wrong_root(r_squared: float, slope: float) -> float:
    """r has the same sign as the slope. For a falling line, it is negative."""
    return -right.signed_root(r_squared, slope)


@mistake("R² in place of r", see=CORRELATION)
def score_from_r_squared(score: float, r_squared: float) -> float:
    """The slope of the standardised line is r. So take the square root of R² first."""
    return score * r_squared


@mistake("the same standard score for both", see=CORRELATION)
def score_unshrunk(score: float, r_squared: float) -> float:
    """That is true only for a perfect fit. Multiply by r, the slope of the standardised line."""
    return score


@mistake("the intercept not counted as a parameter", see=ADJUSTED)
def adjusted_without_intercept(r_squared: float, n: int) -> float:
    """Divide by n − p − 1, where p is the number of features. The intercept also uses one degree of
    freedom.
    """
    return r_squared


@mistake("the intercept counted as a feature", see=ADJUSTED)
def intercept_as_a_feature(r_squared: float, n: int) -> float:
    """A line has one feature, so p = 1. The − 1 in n − p − 1 already counts the intercept."""
    return right.adjusted_r_squared(r_squared, n, features=2)


@mistake("the adjustment upside down", see=ADJUSTED)
def adjusted_upwards(r_squared: float, n: int) -> float:
    """Adjusted R² must be lower than R². Put n − 1 at the top of the fraction."""
    return 1 - (1 - r_squared) * (n - 2) / (n - 1)


@mistake(UNSPENT, see=ERRORS)
def rmse_for_sd(ss_residual: float, n: int) -> float:
    """That is the RMSE. To estimate the noise, divide by the degrees of freedom, n − 2."""
    return (ss_residual / n) ** 0.5


@mistake(HALF_SPENT, see=ERRORS)
def sample_sd_for_sd(ss_residual: float, n: int) -> float:
    """A line uses two degrees of freedom: one for its intercept and one for its slope."""
    return (ss_residual / (n - 1)) ** 0.5


@mistake("the square root left out", see=ERRORS)
def mean_square_for_sd(ss_residual: float, n: int) -> float:
    """That is the mean square. Take its square root."""
    return ss_residual / (n - 2)


@mistake("the square root left out", see=ERRORS)
def se_without_root(residual_sd: float, x: Column) -> float:
    """Divide by the square root of Σ(x − x̄)²."""
    return residual_sd / right.ss_total(x)


@mistake("the standard error of a mean", see=ERRORS)
def se_of_mean(residual_sd: float, x: Column) -> float:
    """Divide by the square root of Σ(x − x̄)², not by the square root of n."""
    return residual_sd / len(x) ** 0.5


@mistake(SD_OF_X, see=ERRORS)
def se_over_sd(residual_sd: float, x: Column) -> float:
    """Take the square root of Σ(x − x̄)². Do not divide that sum by n."""
    return residual_sd / float(np.std(x))


@mistake("t upside down", see=TEST)
def t_inverted(slope: float, standard_error: float) -> float:
    """Divide the slope by its standard error."""
    return standard_error / slope


@mistake("the sign of t lost", see=TEST)
def t_reversed(slope: float, standard_error: float) -> float:
    """t has the same sign as the slope."""
    return -slope / standard_error


@mistake("sums of squares in place of mean squares", see=ANOVA)
def f_of_sums(ss_explained: float, ss_residual: float, n: int, t: float) -> float:
    """First divide each sum of squares by its degrees of freedom."""
    return ss_explained / ss_residual


@mistake("F upside down", see=ANOVA)
def f_inverted(ss_explained: float, ss_residual: float, n: int, t: float) -> float:
    """Divide the explained mean square by the residual mean square."""
    return 1 / right.f_statistic(ss_explained, ss_residual, n)


@mistake("1.96 in place of the t multiplier", see=INTERVALS)
def normal_interval(slope: float, standard_error: float, multiplier: float) -> list[float]:
    """1.96 is only for a very large sample. Use the multiplier that the question gives."""
    return right.interval(slope, standard_error, 1.96)


@mistake("one standard error each way", see=INTERVALS)
def narrow_interval(slope: float, standard_error: float, multiplier: float) -> list[float]:
    """Multiply the standard error by the t multiplier before you add and subtract it."""
    return right.interval(slope, standard_error, 1)


@mistake("the interval's ends swapped", see=INTERVALS)
def reversed_interval(slope: float, standard_error: float, multiplier: float) -> list[float]:
    """Put the lower number first. Remember that −5 is lower than −2."""
    return right.interval(slope, standard_error, -multiplier)


@mistake("thousands of dollars in place of dollars", see=INTERVALS)
def interval_in_thousands(slope: float, standard_error: float, multiplier: float) -> list[float]:
    """The prices are in thousands of dollars. Multiply both ends by 1000."""
    return right.interval(slope / 1000, standard_error / 1000, multiplier)


@mistake("the line rounded before predicting", see="Interpolation and extrapolation")
def rounded_line(intercept: float, slope: float, x: float) -> float:
    """The slope is multiplied by a large area, so a small rounding error becomes large. Use all its
    digits.
    """
    return round(intercept, 2) + round(slope, 4) * x


@mistake("r in place of R²", see=CORRELATION)
def unsquared_r(x: Floats, y: Floats) -> float:
    """That is the correlation, r. Square it to get R²."""
    return right.pearson_r(x, y)


@mistake("divisors n and n − 1 mixed", see=CORRELATION)
def r_with_mixed_divisors(x: Floats, y: Floats) -> float:
    """`std` divides by n. So divide the sum of the products by n too."""
    return ((x - x.mean()) * (y - y.mean())).sum() / (len(x) - 1) / (x.std() * y.std())


@mistake("a sum of products over standard deviations", see=CORRELATION)
def r_without_averaging(x: Floats, y: Floats) -> float:
    """`std` already divides by n. So use the mean of the products, not their sum."""
    return ((x - x.mean()) * (y - y.mean())).sum() / (x.std() * y.std())


@mistake("the slope in place of r", see=CORRELATION)
def slope_for_r(x: Floats, y: Floats) -> float:
    """The bottom of the fraction needs the sums of squares of both x and y."""
    return ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()


@mistake("the sign of r lost", see=CORRELATION)
def unsigned_r(x: Floats, y: Floats) -> float:
    """A falling line has a negative r. The square root of R² is never negative."""
    return abs(((x - x.mean()) * (y - y.mean())).mean()) / (x.std() * y.std())


@mistake("explained / total for predictions that are not a least-squares fit", see=SHARE)
def scores_from_explained(actual: Floats, predicted: Floats, features: int) -> tuple[float, float]:
    """Explained / total works only for a least-squares fit. Use 1 − residual sum / total sum."""
    share = ((predicted - actual.mean()) ** 2).sum() / ((actual - actual.mean()) ** 2).sum()
    return share, 1 - (1 - share) * (len(actual) - 1) / (len(actual) - features - 1)


@mistake("the intercept not counted as a parameter", see=ADJUSTED)
def scores_without_intercept(
    actual: Floats, predicted: Floats, features: int
) -> tuple[float, float]:
    """Divide by n − p − 1, where p is the number of features. The intercept also uses one degree of
    freedom.
    """
    missed = ((actual - predicted) ** 2).sum() / ((actual - actual.mean()) ** 2).sum()
    return 1 - missed, 1 - missed * (len(actual) - 1) / (len(actual) - features)


@mistake("one feature assumed", see=ADJUSTED)
def scores_for_one_feature(actual: Floats, predicted: Floats, features: int) -> tuple[float, float]:
    """n − 2 is right only for one feature. Use the argument `features`."""
    missed = ((actual - predicted) ** 2).sum() / ((actual - actual.mean()) ** 2).sum()
    return 1 - missed, 1 - missed * (len(actual) - 1) / (len(actual) - 2)


@mistake("r² for predictions that are not a least-squares fit", see=SHARE)
def scores_from_correlation(
    actual: Floats, predicted: Floats, features: int
) -> tuple[float, float]:
    """The correlation does not change if all the predictions are too high. Use 1 − residual sum /
    total sum.
    """
    share = np.corrcoef(actual, predicted)[0, 1] ** 2 if np.ptp(predicted) else 0
    return share, 1 - (1 - share) * (len(actual) - 1) / (len(actual) - features - 1)


@mistake(SD_OF_X, see=ERRORS)
def slope_test_over_sd(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """`x.std()` divides by n. Use the square root of Σ(x − x̄)², without dividing."""
    error = (((y - intercept - slope * x) ** 2).sum() / (len(x) - 2)) ** 0.5 / x.std()
    return error, slope / error


@mistake(UNSPENT, see=ERRORS)
def slope_test_over_n(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """Divide the sum of the squared residuals by n − 2. Their mean divides by n."""
    error = (((y - intercept - slope * x) ** 2).mean() / ((x - x.mean()) ** 2).sum()) ** 0.5
    return error, slope / error


@mistake("Σx² in place of Σ(x − x̄)²", see=ERRORS)
def slope_test_uncentred(
    x: Floats, y: Floats, intercept: float, slope: float
) -> tuple[float, float]:
    """Subtract the mean of x before you square."""
    error = (((y - intercept - slope * x) ** 2).sum() / (len(x) - 2) / (x**2).sum()) ** 0.5
    return error, slope / error


@mistake(REVERSED, see=PLOTS)
def plot_of_errors(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Your plot is upside down. A residual is actual − predicted."""
    predicted, residuals = right.residual_plot(x, y)
    return predicted, -residuals


@mistake("actual values on the horizontal axis", see=PLOTS)
def plot_against_actual(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Use the predictions. The residuals rise with the actual values even for a good model."""
    return y, right.residual_plot(x, y)[1]


@mistake("the feature on the horizontal axis", see=PLOTS)
def plot_against_feature(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """That plot is useful too. But this question asks for the predictions on the
    horizontal axis.
    """
    return x, right.residual_plot(x, y)[1]


@mistake(REVERSED, see=SPLIT)
def extreme_errors(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """A residual is actual − predicted. A point above the line has a positive residual."""
    errors = intercept + slope * x - y
    return errors.min(), errors.max()


@mistake("brackets left out", see=SPLIT)
def extremes_without_brackets(
    x: Floats, y: Floats, intercept: float, slope: float
) -> tuple[float, float]:
    """Subtract the whole prediction. Put brackets around `intercept + slope * x`."""
    values = y - intercept + slope * x
    return values.min(), values.max()


@mistake("the signs removed", see=SPLIT)
def extreme_sizes(x: Floats, y: Floats, intercept: float, slope: float) -> tuple[float, float]:
    """Do not take absolute values. The lowest residual is the most negative one."""
    sizes = np.abs(y - (intercept + slope * x))
    return sizes.min(), sizes.max()


RESIDUALS = (errors_for_residuals, deviations_for_residuals)
TOTAL = (variance_for_total, raw_squares)
EXPLAINED = (explained_unsquared, residual_for_explained)
LEFTOVER = (residual_unsquared, explained_for_residual)
STANDARD_SCORE = (score_from_r_squared, score_unshrunk)
R_SQUARED = (unexplained_share, percentage)
ADJUSTMENT = (adjusted_without_intercept, adjusted_upwards, intercept_as_a_feature)
EXTREMES = (extreme_errors, extremes_without_brackets, extreme_sizes)
NOISE = (rmse_for_sd, sample_sd_for_sd, mean_square_for_sd)
SLOPE_SE = (se_without_root, se_of_mean, se_over_sd)
T = (t_inverted, t_reversed)
F = (f_of_sums, f_inverted)
INTERVAL = (normal_interval, narrow_interval, reversed_interval)
PEARSON_R = (r_with_mixed_divisors, r_without_averaging, slope_for_r, unsigned_r)
FIT_SCORES = (
    scores_from_explained,
    scores_without_intercept,
    scores_for_one_feature,
    scores_from_correlation,
)
SLOPE_TEST = (slope_test_over_n, slope_test_uncentred, slope_test_over_sd)
PLOT = (plot_of_errors, plot_against_actual, plot_against_feature)
