"""Running a student's later work again, as if an earlier function of theirs were right.

No reference code comes here. A faulty function is replaced by a table of right results. A call
that the table lacks is reported, and the marker asks again with a longer table.
"""

import ast
import hashlib
import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from lessonkit.plain import pack, unpack

# In place of a function's name, this asks `Probe.call` for a retry.
RETRY = "<retry>"
HIDDEN_TEST = re.compile(r"^(from|import) grader\b", re.M)


class StandIn:
    """Gives right results from a table, in the type of container that the student's own gives."""

    def __init__(self, own: Callable[..., Any], table: Mapping[str, Any]) -> None:
        self.own, self.table = own, table
        self.missed: dict[str, Any] = {}
        self.was_called = self._is_running = False
        self._kind: type | None = None

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if self._is_running:  # The function calls itself.
            return self.own(*arguments, **named)
        self.was_called = True
        packed = pack(inspect.signature(self.own).bind(*arguments, **named).args)
        key = hashlib.sha256(repr(packed).encode()).hexdigest()[:20]
        theirs = None
        if key not in self.table or self._kind is None:
            theirs = self._run_own(arguments, named)
            self._kind = self._kind or type(theirs)
        if key not in self.table:
            self.missed[key] = packed
            # Any result will do, if it lets the caller go on to its next call.
            if theirs is not None or not self.table:
                return theirs
        right = unpack(self.table.get(key, next(iter(self.table.values()))))
        if isinstance(right, list | np.ndarray) and self._kind in (list, tuple, np.ndarray):
            return np.asarray(right) if self._kind is np.ndarray else self._kind(right)
        return right

    def _run_own(self, arguments: Any, named: Any) -> Any:
        # What it calls has been charged to it already, so that goes unwatched.
        watcher, self._is_running = sys.getprofile(), True
        sys.setprofile(None)
        try:
            return self.own(*arguments, **named)
        except Exception:
            return None
        finally:
            self._is_running = False
            sys.setprofile(watcher)


def statements_behind(name: str, functions: set[str], cells: list[str]) -> list[list[ast.stmt]]:
    """The cells through which `name` may depend on these functions. Empty if it cannot."""
    touched, found = set(functions), []
    for source in cells:
        if HIDDEN_TEST.search(source) or not any(each in source for each in touched):
            continue
        with suppress(SyntaxError, ValueError, RecursionError):
            body = [each for each in ast.parse(source).body if not _bound(each) & functions]
            nodes = (node for statement in body for node in ast.walk(statement))
            if any(isinstance(node, ast.Name) and node.id in touched for node in nodes):
                touched = touched.union(*map(_bound, body))
                found.append(body)
    return found if name in touched else []


@contextmanager
def replayed(
    namespace: dict[str, Any], stand_ins: Mapping[str, StandIn], cells: list[list[ast.stmt]]
) -> Iterator[None]:
    """The namespace as these cells leave it with the stand-ins. Its names are then put back."""
    before = dict(namespace)
    namespace.update(stand_ins)
    try:
        for body in cells:
            with suppress(Exception, SystemExit):
                exec(compile(ast.Module(body, []), "<retry>", "exec"), namespace)
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")
        yield
    finally:
        for added in namespace.keys() - before.keys():
            del namespace[added]
        namespace.update(before)


def _bound(node: ast.AST) -> set[str]:
    """The notebook's names that a statement sets."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    if isinstance(node, ast.alias):
        return {node.asname or node.name}
    return set().union(*map(_bound, ast.iter_child_nodes(node)))
