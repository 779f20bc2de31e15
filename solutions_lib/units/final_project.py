from lessonkit.personal.final_project import my_numbers
from solutions_lib import final_project as ref
from solutions_lib.cases import final_project as cases
from solutions_lib.final_project import marking
from solutions_lib.mistakes import final_project as mistakes

__all__ = ["cases", "marking", "mistakes", "my_numbers", "ref"]
