import numpy as np

from lessonkit import data
from lessonkit.data import classification
from lessonkit.personal.forests_and_boosting import my_numbers
from solutions_lib import forests_and_boosting as ref
from solutions_lib.cases import forests_and_boosting as cases
from solutions_lib.mistakes import forests_and_boosting as mistakes

__all__ = ["cases", "classification", "data", "mistakes", "my_numbers", "np", "ref"]
