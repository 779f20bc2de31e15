import numpy as np

from lessonkit import data
from lessonkit.data import classification
from lessonkit.personal.nearest_neighbours import my_numbers
from solutions_lib import nearest_neighbours as ref
from solutions_lib.cases import nearest_neighbours as cases
from solutions_lib.mistakes import nearest_neighbours as mistakes

__all__ = ["cases", "classification", "data", "mistakes", "my_numbers", "np", "ref"]
