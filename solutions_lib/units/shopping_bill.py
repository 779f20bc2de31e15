import numpy as np

from lessonkit import data
from lessonkit.data import lectures
from lessonkit.personal.shopping_bill import my_numbers
from solutions_lib import shopping_bill as ref
from solutions_lib.cases import shopping_bill as cases
from solutions_lib.maths import on_paper, weighted_sums
from solutions_lib.mistakes import shopping_bill as mistakes

__all__ = [
    "cases",
    "data",
    "lectures",
    "mistakes",
    "my_numbers",
    "np",
    "on_paper",
    "ref",
    "weighted_sums",
]
