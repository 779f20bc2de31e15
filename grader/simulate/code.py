"""The code that a simulated student types."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

from grader.scheme.plots import Bars, Curve, Dots, Line, PlotElement
from lessonkit.plain import LABELLED, is_labelled

SKETCHES: dict[type, str] = {
    Dots: "plt.scatter(*{0})",
    Curve: "plt.plot(*{0})",
    Line: "plt.plot([0, 10], [{0}[0], {0}[0] + 10 * {0}[1]])",
    Bars: "plt.bar(range(len({0})), {0})",
}


def literal(value: Any) -> str:
    if is_labelled(value):
        kind = "DataFrame" if "columns" in value else "Series"
        labels = "".join(f", {k}={literal(v)}" for k, v in value.items() if k != LABELLED)
        return f'__import__("pandas").{kind}({literal(value[LABELLED])}{labels})'
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return (
        f'float("{value}")'
        if str(value) in ("nan", "inf", "-inf") and value != str(value)
        else repr(value)
    )


def sketch(part: PlotElement, value: Any) -> str:
    return SKETCHES[type(part)].format(literal(value))


def with_function(source: str, name: str, function: Callable[..., Any]) -> str:
    """The cell's source with another body for the function `name`."""
    lines = source.splitlines()
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and node.name == name:
            before, after = lines[: node.lineno - 1], lines[node.end_lineno :]
            return "\n".join([*before, _standalone(function, name), *after])
    raise ValueError(f"the solution does not define {name}")


@cache
def _standalone(function: Callable[..., Any], name: str) -> str:
    """A function's source under a new name, with the helpers and imports it needs inside it."""
    node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(node, ast.FunctionDef)
    node.name, node.decorator_list, node.returns = name, [], None
    node.body = node.body[1:] if ast.get_docstring(node) else node.body
    for inner in ast.walk(node):
        if isinstance(inner, ast.arg | ast.FunctionDef):
            setattr(inner, "annotation" if isinstance(inner, ast.arg) else "returns", None)
        if isinstance(inner, ast.AnnAssign):
            inner.annotation = ast.Name("object")
    needs = []
    mentioned = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    for used in sorted(
        mentioned & function.__globals__.keys() - set(function.__code__.co_varnames)
    ):
        value = function.__globals__[used]
        if value is function:
            needs.append(f"{used} = {name}" if used != name else "")
        elif isinstance(value, ModuleType):
            needs.append(f"import {value.__name__} as {used}")
        elif inspect.isfunction(value) and value.__module__.startswith(("solutions_lib", "tests")):
            needs.append(_standalone(value, used))
        elif callable(value):
            needs.append(f"from {value.__module__} import {value.__name__} as {used}")
        else:
            needs.append(f"{used} = {value!r}")
    node.body[:0] = ast.parse("\n".join(needs)).body
    return ast.unparse(node)
