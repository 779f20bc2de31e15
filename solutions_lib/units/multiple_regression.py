import numpy as np

from lessonkit import data
from lessonkit.personal.multiple_regression import my_numbers
from solutions_lib import multiple_regression as ref
from solutions_lib.cases import multiple_regression as cases
from solutions_lib.maths import least_squares, on_paper, scaling
from solutions_lib.mistakes import multiple_regression as mistakes

__all__ = [
    "cases",
    "data",
    "least_squares",
    "mistakes",
    "my_numbers",
    "np",
    "on_paper",
    "ref",
    "scaling",
]
