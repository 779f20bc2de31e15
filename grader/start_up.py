"""Starting a command quickly. Imports would otherwise take most of a short command's time."""

import atexit
import gc
import os
import signal
import sys
from importlib.util import find_spec, module_from_spec


def start_quickly() -> None:
    # Grading runs one process a core, and the reference maths is too small to gain from threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # jsonschema, under nbformat, spends most of a second building this optional parser of web
    # addresses. No notebook schema uses it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # nbgrader's __init__ only loads its Jupyter server extensions, and with them all of Jupyter.
    if "nbgrader" not in sys.modules and (package := find_spec("nbgrader")):
        sys.modules["nbgrader"] = module_from_spec(package)
    # Imports make many objects and no garbage, so collecting during them, or at exit, is wasted.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def interrupt_on_signals() -> None:
    """For a server. JupyterHub stops one with SIGINT, which a background job starts by ignoring."""
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.default_int_handler)
