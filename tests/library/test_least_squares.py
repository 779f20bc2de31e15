from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from solutions_lib.maths import exact
from solutions_lib.maths.least_squares import fit_line, fit_polynomial, solve_least_squares


@pytest.mark.parametrize("seed", range(20))
def test_fits_agree_with_scikit_learn_and_statsmodels(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(3, 2, (2, rng.integers(6, 60))).round(rng.choice([1, 12]))
    model = LinearRegression().fit(x[:, None], y)
    assert fit_line(x, y) == pytest.approx((model.intercept_, model.coef_[0]))
    assert fit_polynomial(x, y, 3) == pytest.approx(sm.OLS(y, np.vander(x, 4, True)).fit().params)


@pytest.mark.parametrize(("low", "high", "degree"), [(-9, -3, 10), (1.5e5, 3e6, 2), (0, 20, 5)])
def test_an_ill_conditioned_polynomial_is_within_a_digit_of_polyfit(low, high, degree):
    rng = np.random.default_rng(0)
    x = np.linspace(low, high, 60)
    y = np.sin(3 * x / (high - low)) + rng.normal(0, 0.01, 60)
    design = np.array([[Fraction(a) ** power for power in range(degree + 1)] for a in x])
    true = np.array(exact.solve(design.T @ design, design.T @ [*map(Fraction, y)]), dtype=float)

    def error(coefficients):
        return max(np.abs(coefficients / true - 1).max(), 1e-14)

    assert error(fit_polynomial(x, y, degree)) <= 10 * error(np.polyfit(x, y, degree)[::-1])


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([2, 2, 2], [1, 2, 3], "x is constant"),
        ([1], [1], "at least 2 rows"),
        ([1, 2, np.nan], [1, 2, 3], "x holds NaN"),
        ([1, 2, 3], [1, 2], "unequal lengths: 3 and 2"),
        ([], [], "x is empty"),
    ],
)
def test_degenerate_input_gets_a_clear_error(x, y, cause):
    with pytest.raises(ValueError, match=cause):
        fit_line(x, y)


def test_collinear_columns_are_refused():
    with pytest.raises(ValueError, match="collinear"):
        solve_least_squares([[1, 2], [2, 4], [3, 6]], [1, 2, 3])
