import numpy as np

from lessonkit import data
from lessonkit.data import classification
from lessonkit.personal.logistic_regression import my_numbers
from solutions_lib import logistic_regression as ref
from solutions_lib.cases import logistic_regression as cases
from solutions_lib.mistakes import logistic_regression as mistakes

__all__ = ["cases", "classification", "data", "mistakes", "my_numbers", "np", "ref"]
