"""Getting an interpreter ready for students' code, before it has seen any."""

import gc
import os
import site
import sys
import sysconfig
from collections.abc import Collection, Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from grader.run import child, lettering, pools, spare_figures, ticks
from grader.run.messages import Run
from grader.run.shell import StudentShell

# Run first, so that no student's time goes on fonts and lazy imports.
REHEARSAL = """
import matplotlib.pyplot as plt, lessonkit.drawing, lessonkit.figures
lessonkit.welcome("a"); lessonkit.table({"x": [1.5]})
plt.scatter([1, 2], [3, 4], label="a"); plt.plot([1, 2], [3, 4], "o-"); plt.bar([1], [2])
plt.xlabel("x"); plt.legend(); lessonkit.drawing.describe(plt.gcf()); 1 / 0
"""
LOAD_DATA = """
import pathlib, lessonkit.data as data
for table in pathlib.Path(data.__path__[0]).glob("*.csv"): data.load(table.stem)
"""


class KeepOut:
    """Refuses the reference library even where there is no sandbox to hide its files."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name.partition(".")[0] in ("solutions_lib", "grader"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def prepare_shell() -> None:
    ticks.install()
    spare_figures.install()
    lettering.prepare()
    shell = StudentShell.create()
    shell.run(Run(REHEARSAL, draw=True))
    shell.run(Run(LOAD_DATA))
    shell.reset(new_session=False)
    shell.run_line_magic("load_ext", "storemagic")
    pools.prepare()
    _keep_only_libraries()


def finish(kept: Collection[str] = ()) -> None:
    """Drop the environment variables, but for those `kept`, and seed the random numbers."""
    for name in [name for name in os.environ if name not in kept and not _is_for_students(name)]:
        del os.environ[name]
    child.make_repeatable()
    gc.freeze()
    gc.set_threshold(50_000)  # Most students' processes end before a collection would pay.


def preload(modules: Iterable[str]) -> None:
    for module in modules:
        with suppress(Exception):  # The student's own import will report it.
            import_module(module)
    if "sklearn" in sys.modules:
        with suppress(Exception):
            _rehearse_fitting()
    gc.freeze()


def _rehearse_fitting() -> None:
    """On its first fit, scikit-learn searches every installed package for kinds of table."""
    import pandas as pd
    from sklearn.preprocessing import StandardScaler

    for table in ([[0.0], [1.0]], pd.DataFrame({"x": [0.0, 1.0]})):
        StandardScaler().fit(table)


def _is_for_students(variable: str) -> bool:
    return variable.endswith("_NUM_THREADS") or variable.startswith(("JOBLIB_", "NBGRADER_"))


def _keep_only_libraries() -> None:
    """Drop the course folder, and whatever else a .pth file has added, from the import path."""
    standard = Path(sysconfig.get_path("stdlib"))
    packages = {*site.getsitepackages(), site.getusersitepackages(), str(standard.parent / "DLLs")}
    sys.path[:] = [p for p in sys.path if p in packages or Path(p).is_relative_to(standard)]
    sys.meta_path.insert(0, KeepOut)
    for name in [name for name in sys.modules if name.partition(".")[0] == "grader"]:
        if name != "grader.run.inline":
            del sys.modules[name]
