import numpy as np

from lessonkit import data
from lessonkit.data import classification
from lessonkit.personal.judging_classifiers import my_numbers
from solutions_lib import judging_classifiers as ref
from solutions_lib.cases import judging_classifiers as cases
from solutions_lib.judging_classifiers import models
from solutions_lib.mistakes import judging_classifiers as mistakes

__all__ = ["cases", "classification", "data", "mistakes", "models", "my_numbers", "np", "ref"]
