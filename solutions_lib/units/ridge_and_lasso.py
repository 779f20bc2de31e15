import numpy as np

from lessonkit import data
from lessonkit.personal.ridge_and_lasso import my_numbers
from solutions_lib import ridge_and_lasso as ref
from solutions_lib.cases import ridge_and_lasso as cases
from solutions_lib.maths import ridge
from solutions_lib.mistakes import ridge_and_lasso as mistakes

__all__ = ["cases", "data", "mistakes", "my_numbers", "np", "ref", "ridge"]
