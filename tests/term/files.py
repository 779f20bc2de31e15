"""The files that an instructor downloads and uploads."""

import csv
import io
import json
import zipfile

from grader.course.receipt import receipt_in
from tests.courses import UNIT, WRITTEN, solved, workbook
from tests.support import master_of

NOTEBOOK = f"{UNIT}.ipynb"
CLASS = "id,name\nsone,Student One\nedeux,Étudiante Deux\n"


def work(student, **answers):
    """A notebook that earns 23 of 25 and, with its written answer left blank, is final at once."""
    notebook = solved(student, **answers)
    if WRITTEN not in answers:
        cells = notebook["cells"]
        (cell,) = [c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == WRITTEN]
        cell["source"] = ""
    return json.dumps(notebook).encode()


def other_work(unit="05_loocv_bookstore"):
    """Another unit's notebook."""
    return json.dumps(master_of(unit).filled_in({})).encode()


def zipped(files, day=None):
    """With `day`, the files are dated on that day of March 2027. Otherwise they have no date."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            date = (2027, 3, day, 12, 0, 0) if day else (1980, 1, 1, 0, 0, 0)
            archive.writestr(zipfile.ZipInfo(name, date), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def enrol(course, text=CLASS, *options, encoding="utf-8", fails=False):
    path = course.parent / "roster.csv"
    path.write_bytes(text.encode(encoding))
    return workbook(course, "roster", path, *options, fails=fails)


def collect(course, files, fails=False, day=None):
    path = course.parent / "download.zip"
    path.write_bytes(zipped(files, day))
    return workbook(course, "collect", "04", path, fails=fails)


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def pages_in(course, lms):
    with zipfile.ZipFile(course / "exports" / f"{UNIT}-{lms}-feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def stored(folder):
    """The visible files under a folder, by relative path."""
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name[0] != ".")
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def submitted(course, student):
    return stored(course / "submitted" / student / UNIT)


def receipt(course, student):
    return receipt_in(course / "submitted" / student / UNIT)


def upload(course, lms):
    return rows_in(course / "exports" / f"{UNIT}-{lms}.csv")


def canvas_roster(*rows):
    """Each row is a name, Canvas's id, a login and a grade out of 25."""
    lines = [f'"{name}",{number},,{login},A,{grade}\n' for name, number, login, grade in rows]
    header = f"Student,ID,SIS User ID,SIS Login ID,Section,{UNIT} (7001)\n"
    return "".join([header, "    Points Possible,,,,,25\n", *lines])


def kept(course, stage):
    """The content of every notebook in attempts/ or unmatched/."""
    return sorted(path.read_bytes() for path in (course / stage).rglob("*.ipynb"))
