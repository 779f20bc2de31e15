"""The files that Brightspace would give the instructor of a simulated class."""

import json
import random
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

from grader.demo.cohort import PlantedFaults, Simulated
from grader.lms.brightspace import END_OF_LINE
from grader.lms.spreadsheet import write_table
from grader.notebooks.master import Master

FIRST_NAME = "Simulated"
ASSIGNMENT_NUMBER = 9001


def write_gradebook(path: Path, students: list[Simulated], full_marks: dict[str, float]) -> None:
    columns = [f"{unit} Points Grade <Numeric MaxPoints:{n:g}>" for unit, n in full_marks.items()]
    blanks = [""] * len(columns)
    header = ["Username", "Last Name", "First Name", *columns, END_OF_LINE]
    rows = ([f"#{each.id}", _last_name(each), FIRST_NAME, *blanks, "#"] for each in students)
    write_table(path, [header, *rows])


def write_download(
    path: Path, masters: list[Master], students: list[Simulated], due: datetime, absent: int
) -> None:
    """The `absent` weakest hand nothing in, the next two are late, and one hands in twice."""
    present = sorted(students, key=lambda student: student.rank)[absent:]
    chance = random.Random(path.name)
    times = {each: due - timedelta(minutes=chance.randrange(5, 4_000)) for each in present}
    times |= {present[0]: due + timedelta(hours=3), present[1]: due + timedelta(hours=30)}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:

        def add(student: Simulated, time: datetime, master: Master, sources: dict) -> None:
            who = (
                f"{3000 + student.number}-{ASSIGNMENT_NUMBER} - {FIRST_NAME} {_last_name(student)}"
            )
            when = f"{time:%b} {time.day}, {time.year} {int(f'{time:%I%M}')} {time:%p}"
            content = json.dumps(master.filled_in(sources), indent=1)
            archive.writestr(f"{who} - {when}/{master.name}.ipynb", content)

        for master in masters:
            planted = PlantedFaults(master, students)
            for student, time in times.items():
                add(student, time, master, planted.answers_of(student))
            add(present[-2], times[present[-2]] - timedelta(days=1), master, {})


def _last_name(student: Simulated) -> str:
    return f"Student {student.number:03}"
