import numpy as np

from lessonkit import data
from lessonkit.data import lectures
from lessonkit.personal.gradient_descent import my_numbers
from solutions_lib import gradient_descent as ref
from solutions_lib.cases import gradient_descent as cases
from solutions_lib.maths import least_squares, on_paper, scaling
from solutions_lib.mistakes import gradient_descent as mistakes

__all__ = [
    "cases",
    "data",
    "least_squares",
    "lectures",
    "mistakes",
    "my_numbers",
    "np",
    "on_paper",
    "ref",
    "scaling",
]
