"""Running the lessons in real kernels, and keeping the results for the next build."""

import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from grader.course import layout
from grader.course.content import lessonkit_files
from grader.course.course import Course
from grader.course.files import atomic_write, digest, files_in
from grader.errors import WorkbookError
from grader.progress import with_progress
from grader.run.launcher import ONE_THREAD

MAX_CELL_SECONDS = 600
MAX_KERNELS = 8
# A new version of one of these can change what a lesson shows.
LIBRARIES = ("matplotlib", "numpy", "pandas", "scikit-learn", "scipy")


def executed_lessons(course: Course, units: list[str]) -> dict[str, NotebookNode]:
    taught = [unit for unit in units if course.lesson(unit).exists()]
    kit = {name: path.read_bytes() for name, path in lessonkit_files(course.root).items()}
    with ThreadPoolExecutor(min(MAX_KERNELS, os.cpu_count() or 1)) as pool:
        lessons = pool.map(partial(_executed, course, kit), taught)
        return dict(zip(taught, list(with_progress(lessons, len(taught), "Running lessons"))))


def files_beside(course: Course, unit: str) -> dict[str, bytes]:
    """The data and pictures that go out in the same folder as a unit's lesson."""
    source = course.source(unit)
    return {
        path.relative_to(source).as_posix(): path.read_bytes()
        for path in files_in(source, follow_links=True)
        if path.suffix != ".ipynb"
    }


def _executed(course: Course, kit: dict[str, bytes], unit: str) -> NotebookNode:
    path, files = course.lesson(unit), kit | files_beside(course, unit)
    content = path.read_bytes()
    key = digest(content, *files, *files.values(), *map(version, LIBRARIES))
    folder = course.root / layout.SITE_CACHE / unit
    if (kept := folder / f"{key}.json").exists():
        return nbformat.read(kept, as_version=4)
    where = path.relative_to(course.root).as_posix()
    try:
        lesson = nbformat.reads(content.decode(), as_version=4)
    except Exception as error:
        raise WorkbookError(f"{where} is not a notebook. Save it again from Jupyter.") from error
    _run(lesson, files, where)
    for older in folder.glob("*.json"):
        older.unlink(missing_ok=True)
    atomic_write(kept, nbformat.writes(lesson).encode())
    return lesson


def _run(lesson: NotebookNode, files: dict[str, bytes], where: str) -> None:
    """It runs as it does for a student: beside lessonkit, and away from the course's answers."""
    lesson.metadata.pop("widgets", None)
    for cell in lesson.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    started = []
    client = NotebookClient(
        lesson,
        # With no folders to search, the kernel is this Python.
        km=AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[])),
        timeout=MAX_CELL_SECONDS,
        on_cell_start=lambda cell, cell_index: started.append(cell_index + 1),
    )
    inherited = {k: v for k, v in os.environ.items() if k not in ("MPLBACKEND", "PYTHONPATH")}
    with tempfile.TemporaryDirectory(prefix="workbook-") as folder:
        for name, content in files.items():
            atomic_write(Path(folder, name), content)
        try:
            client.execute(
                cwd=folder, env=inherited | ONE_THREAD, stderr=subprocess.DEVNULL, cleanup_kc=True
            )
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise WorkbookError(
                f"Cell {started[-1]} of {where} fails ({_cause(error)}). "
                "Fix it, and run `workbook site` again."
            ) from error


def _cause(error: Exception) -> str:
    if isinstance(error, CellExecutionError):
        return f"{error.ename}: {error.evalue}".splitlines()[0]
    if isinstance(error, CellTimeoutError):
        return f"it runs for more than {MAX_CELL_SECONDS} seconds"
    return "it stops Python"
