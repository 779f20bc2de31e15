import numpy as np

from lessonkit import data
from lessonkit.data import lectures
from lessonkit.personal.overfitting import my_numbers
from solutions_lib import overfitting as ref
from solutions_lib.cases import overfitting as cases
from solutions_lib.maths import on_paper
from solutions_lib.mistakes import overfitting as mistakes

__all__ = ["cases", "data", "lectures", "mistakes", "my_numbers", "np", "on_paper", "ref"]
