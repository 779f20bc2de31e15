from lessonkit import data
from lessonkit.data import lectures
from lessonkit.personal.loocv_bookstore import my_numbers
from solutions_lib import loocv_bookstore as ref
from solutions_lib.cases import loocv_bookstore as cases
from solutions_lib.maths import error_measures, on_paper, pooled_errors, validation
from solutions_lib.mistakes import loocv_bookstore as mistakes

__all__ = [
    "cases",
    "data",
    "error_measures",
    "lectures",
    "mistakes",
    "my_numbers",
    "on_paper",
    "pooled_errors",
    "ref",
    "validation",
]
