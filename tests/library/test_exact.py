"""Numbers as they are written, against Python's own fractions."""

from fractions import Fraction

import numpy as np
import pytest

from solutions_lib.maths.exact import fraction


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (0.1, "1/10"),
        (np.float64(-2.35), "-47/20"),
        (10**30 + 1, 10**30 + 1),
        (np.int64(10**12), 10**12),
        (Fraction(1, 3), "1/3"),
        (fraction(1) / 7, "1/7"),
    ],
)
def test_a_number_stays_exact_however_large_it_grows(value, written):
    assert fraction(value) ** 3 == Fraction(written) ** 3
