import numpy as np

from lessonkit import data
from lessonkit.personal.nonlinear_models import my_numbers
from solutions_lib import nonlinear_models as ref
from solutions_lib.cases import nonlinear_models as cases
from solutions_lib.maths import least_squares, on_paper
from solutions_lib.mistakes import fitted_lines as line_mistakes
from solutions_lib.mistakes import nonlinear_models as mistakes

__all__ = [
    "cases",
    "data",
    "least_squares",
    "line_mistakes",
    "mistakes",
    "my_numbers",
    "np",
    "on_paper",
    "ref",
]
