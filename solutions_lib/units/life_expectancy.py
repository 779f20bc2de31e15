import numpy as np

from lessonkit import data
from lessonkit.data import lectures
from lessonkit.personal.life_expectancy import my_numbers
from solutions_lib import life_expectancy as ref
from solutions_lib.cases import life_expectancy as cases
from solutions_lib.mistakes import life_expectancy as mistakes

__all__ = ["cases", "data", "lectures", "mistakes", "my_numbers", "np", "ref"]
