"""The content files that a unit rests on, found from its imports and the names that it quotes."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import PurePosixPath

from grader.course.content import Files, content_files
from grader.course.course import Course
from grader.course.layout import SOURCE, TERM_FILE

IMPORT = re.compile(r"(?:\bfrom\s+([\w.]+)\s+)?\bimport\s+(\([^)]*\)|(?:\\\n|.)+)")
QUOTED = re.compile(r"""(?<=["'/])[\w.-]+(?=["'])""")
# The modules that such code imports cannot be told from its text.
DYNAMIC = re.compile(r"\b(import_module|__import__)\(")


def marking_files(course: Course, unit: str) -> Files:
    """Everything that can change a mark. Lessons and explorers cannot."""
    return _with_dependencies(course, content_files(course.root, f"{SOURCE}/{unit}"), True)


def unit_files(course: Course, unit: str) -> Files:
    own = content_files(course.root, f"{SOURCE}/{unit}")
    if (lesson := course.lesson(unit)).exists():
        own[lesson.relative_to(course.root).as_posix()] = lesson
    return _with_dependencies(course, own, False)


def _with_dependencies(course: Course, own: Files, marked_only: bool) -> Files:
    shared = content_files(course.root, "lessonkit", "solutions_lib")
    shared |= {path.name: path for path in course.root.glob("*.py")}
    modules = {_module_of(name): name for name in shared if name.endswith(".py")}
    data = {name: PurePosixPath(name) for name in shared if not name.endswith(".py")}
    found, waiting = dict(own), list(own)
    while waiting:
        if not (name := waiting.pop()).endswith((".py", ".ipynb")):
            continue
        words = _mentioned(name, found[name].read_bytes(), marked_only)
        needed = [file for module, file in modules.items() if words & {module, "*"}]
        needed += [file for file, path in data.items() if words & {path.name, path.stem}]
        waiting += [file for file in needed if file not in found]
        found |= {file: shared[file] for file in needed}
    if TERM_FILE in shared:
        found[TERM_FILE] = shared[TERM_FILE]
    return dict(sorted(found.items()))


@lru_cache(maxsize=512)
def _mentioned(name: str, content: bytes, marked_only: bool) -> set[str]:
    """The modules that a file imports, with their packages, and the words that it quotes."""
    if name.endswith(".ipynb"):
        code = "\n".join(_code_cells(content, marked_only))
    else:
        code = content.decode(errors="replace")
    words = set(QUOTED.findall(code)) | ({"*"} if DYNAMIC.search(code) else set())
    for package, listed in IMPORT.findall(code):
        if dots := len(package) - len(package.lstrip(".")):
            package = ".".join([*name.split("/")[:-dots], package[dots:]]).rstrip(".")
        names = re.findall(r"[\w.*]+", listed)
        words.update(_with_packages(f"{package}.{each}".lstrip(".") for each in names))
    return words


def _code_cells(content: bytes, marked_only: bool) -> list[str]:
    try:
        return [
            "".join(cell["source"])
            for cell in json.loads(content)["cells"]
            if cell["cell_type"] == "code"
            and not (marked_only and "unmarked" in cell["metadata"].get("tags", ()))
        ]
    except (ValueError, LookupError, TypeError):
        return []  # Loading the notebook reports it properly.


def _with_packages(modules: Iterable[str]) -> Iterator[str]:
    for parts in (module.split(".") for module in modules):
        yield from (".".join(parts[:length]) for length in range(1, len(parts) + 1))


def _module_of(name: str) -> str:
    return name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
