import numpy as np

from lessonkit import data
from lessonkit.data import lectures
from lessonkit.personal.holdout_and_kfold import my_numbers
from solutions_lib import holdout_and_kfold as ref
from solutions_lib.cases import holdout_and_kfold as cases
from solutions_lib.maths import on_paper, pooled_errors, validation
from solutions_lib.mistakes import holdout_and_kfold as mistakes

__all__ = [
    "cases",
    "data",
    "lectures",
    "mistakes",
    "my_numbers",
    "np",
    "on_paper",
    "pooled_errors",
    "ref",
    "validation",
]
