import numpy as np

from lessonkit import data
from lessonkit.personal.trusting_an_estimate import my_numbers
from solutions_lib import trusting_an_estimate as ref
from solutions_lib.cases import trusting_an_estimate as cases
from solutions_lib.mistakes import trusting_an_estimate as mistakes

__all__ = ["cases", "data", "mistakes", "my_numbers", "np", "ref"]
