"""Keeping the journal of a notebook's kernel, and saying what to do when a cell goes astray."""

import os
import sys
from typing import Any

from lessonkit import handout
from lessonkit.display import COLOURS, say
from lessonkit.journal import Journal
from lessonkit.personal import ID_NAME, normal_id
from lessonkit.statements import statements

RUN_ALL = "Choose Run ▸ Run All Cells."
NOT_SET_UP = (
    "The first cells have not run since the kernel started. "
    f"{RUN_ALL} Everything that you typed is still there."
)
QUOTES = f'Put your id between quotes in the first code cell, as in `{ID_NAME} = "ab1234"`.'

journal: Journal | None = None


def watch_the_kernel() -> None:
    """Only in a hand-out that is open in a notebook: the grader's shell has no kernel."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel") and handout.notebook():
        watch(shell)


def watch(shell: Any) -> None:
    global journal
    journal = kept = Journal(shell.user_ns)

    def after_cell(result: Any) -> None:
        if result is None or result.info.silent:
            return
        source, cell_id = shell.transform_cell(result.info.raw_cell), result.info.cell_id
        error = result.error_before_exec or result.error_in_exec
        kept.record(source, cell_id, error)
        found = statements(source)
        if any(ID_NAME in each.sets for each in found):
            _after_the_id(shell, kept, result.info.raw_cell, cell_id, error)
        elif isinstance(error, NameError) and error.name == ID_NAME:
            say("Your student id is not set.", [f"{QUOTES} {RUN_ALL}"], COLOURS["problem"])
        elif isinstance(error, NameError) and not is_set_up(kept):
            say(f"`{error.name}` is not defined yet.", [NOT_SET_UP], COLOURS["problem"])
        elif cell_id in kept.notebook["tables"] and (problem := id_problem(kept)):
            say("These are not your numbers yet.", [problem], COLOURS["problem"])

    shell.events.register("post_run_cell", after_cell)


def is_set_up(journal: Journal) -> bool:
    return all(name in journal.namespace for name in journal.notebook["setup"])


def id_problem(journal: Journal) -> str | None:
    """Why the personal numbers in the kernel are not those that the grader will use."""
    if journal.student_id is None:
        return None
    typed = normal_id(journal.namespace.get(ID_NAME))
    if not typed:
        return f"Your student id is blank. Type it in the first code cell. {RUN_ALL}"
    if typed != journal.student_id:
        return f"Your id has changed to `{typed}`, and your numbers change with it. {RUN_ALL}"
    return None


def _after_the_id(
    shell: Any, journal: Journal, cell: str, cell_id: str | None, error: BaseException | None
) -> None:
    typed, blank = journal.namespace.get(ID_NAME), f'{ID_NAME} = ""'
    user = os.environ.get("JUPYTERHUB_USER")
    if isinstance(error, NameError | SyntaxError) or not (error or isinstance(typed, str)):
        say("Your student id needs quotes.", [QUOTES], COLOURS["problem"])
    elif user and not typed and blank in cell and cell_id:
        # The grader reads the id from the cell, so the cell itself must change. A cell id shows
        # that an editor is there to do it.
        shell.set_next_input(cell.replace(blank, f"{ID_NAME} = {user!r}"), replace=True)
        journal.namespace[ID_NAME] = user
        say(f"Your id is now `{user}`, the name that you signed in with.", ["Change it if needed."])
    elif journal.student_id is not None and normal_id(typed) != journal.student_id:
        again = "Then work out again every answer that you typed from the old numbers."
        say("Your numbers change with your id.", [f"{RUN_ALL} {again}"], COLOURS["problem"])
