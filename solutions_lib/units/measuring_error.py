from lessonkit import data
from lessonkit.data import lectures
from lessonkit.personal.measuring_error import my_numbers
from solutions_lib import measuring_error as ref
from solutions_lib.cases import measuring_error as cases
from solutions_lib.maths import error_measures, on_paper
from solutions_lib.mistakes import measuring_error as mistakes

__all__ = [
    "cases",
    "data",
    "error_measures",
    "lectures",
    "mistakes",
    "my_numbers",
    "on_paper",
    "ref",
]
