from lessonkit import data
from lessonkit.data import lectures
from lessonkit.personal.least_squares_by_hand import my_numbers
from solutions_lib import least_squares_by_hand as ref
from solutions_lib.cases import least_squares_by_hand as cases
from solutions_lib.maths import least_squares, on_paper
from solutions_lib.mistakes import fitted_lines as line_mistakes
from solutions_lib.mistakes import least_squares_by_hand as mistakes

__all__ = [
    "cases",
    "data",
    "least_squares",
    "lectures",
    "line_mistakes",
    "mistakes",
    "my_numbers",
    "on_paper",
    "ref",
]
