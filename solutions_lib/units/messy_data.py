from lessonkit.data.files import read_table
from lessonkit.personal.messy_data import my_numbers
from solutions_lib import messy_data as ref
from solutions_lib.cases import messy_data as cases
from solutions_lib.mistakes import messy_data as mistakes

__all__ = ["cases", "mistakes", "my_numbers", "read_table", "ref"]
