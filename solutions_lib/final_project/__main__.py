"""Write the students' tables into lessonkit. The held-out buildings are not among them."""

from lessonkit.data.files import csv_path
from solutions_lib.final_project.invented_data import write_tables

if __name__ == "__main__":
    write_tables(csv_path("flats").parent)
