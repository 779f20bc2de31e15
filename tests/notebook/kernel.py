"""A hand-out open in an IPython shell, as a student works it, with no browser or server."""

import sys
from contextlib import chdir, contextmanager
from functools import cache
from unittest import mock

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat.v4 import new_notebook, new_raw_cell
from traitlets.config import Config

from grader.release.handout import generated_files
from lessonkit import drawing, kernel, practice
from tests.support import master_of


@cache
def files_of(unit):
    cells = master_of(unit).cells
    return generated_files(cells, new_notebook(cells=[new_raw_cell(c.stub) for c in cells]), unit)


class Notebook:
    def __init__(self, unit, folder, send_ids):
        self.master, self.folder, self.send_ids = master_of(unit), folder, send_ids
        self.cells = {cell.grade_id: cell for cell in self.master.cells if cell.cell_type == "code"}
        self.sources = {}
        config = Config({"HistoryManager": {"enabled": False}})
        self.shell = InteractiveShell.instance(config=config)
        self.shell.events.register("pre_run_cell", lambda _cell: drawing._newest.clear())
        self.restart()

    def restart(self):
        self.shell.reset()
        self.shell.events.callbacks["post_run_cell"].clear()
        practice.latest = practice.Practice()
        kernel.watch(self.shell)

    def add(self, source, cell_id="added"):
        """Run a cell of the student's own, and give what it shows."""
        with capture_output() as shown:
            self.shell.run_cell(source, cell_id=cell_id if self.send_ids else None)
        plt.close("all")
        return "\n".join([shown.stdout, *(each.data["text/plain"] for each in shown.outputs)])

    def run(self, grade_id, source=None):
        """Run one of the hand-out's cells, after typing `source` into it."""
        if source is not None:
            self.sources[grade_id] = source
        cell = self.cells[grade_id]
        return self.add(self.sources.get(grade_id, cell.stub), cell.id)

    def run_all(self, **sources):
        """What each cell shows. Explorers are left out, for speed."""
        self.sources |= sources
        return {key: self.run(key) for key, c in self.cells.items() if "explorers" not in c.stub}


@contextmanager
def opened(unit, folder, send_ids=True):
    for name, content in files_of(unit).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    with (
        chdir(folder),
        mock.patch.object(kernel, "journal"),
        mock.patch.object(sys, "path", list(sys.path)),
    ):
        main = sys.modules["__main__"]
        try:
            yield Notebook(unit, folder, send_ids)
        finally:
            InteractiveShell.clear_instance()
            sys.modules["__main__"] = main
