from lessonkit import data
from lessonkit.data import lectures
from lessonkit.personal.variation_and_inference import my_numbers
from solutions_lib import variation_and_inference as ref
from solutions_lib.cases import variation_and_inference as cases
from solutions_lib.maths import on_paper
from solutions_lib.mistakes import variation_and_inference as mistakes

__all__ = ["cases", "data", "lectures", "mistakes", "my_numbers", "on_paper", "ref"]
