from lessonkit import data
from lessonkit.personal.capstone import my_numbers
from solutions_lib import capstone as ref
from solutions_lib.capstone import marking
from solutions_lib.cases import capstone as cases
from solutions_lib.mistakes import capstone as mistakes

__all__ = ["cases", "data", "marking", "mistakes", "my_numbers", "ref"]
