"""Slips in copying a short formula: brackets left out, a wrong operator, or stopping early.

The formula is found by running the reference on numbers that remember what was done to them.
Where that fails, the worked solution serves, if it is the formula and nothing else.
"""

import ast
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from grader.scheme.attempts import attempt, copied
from lessonkit.compare import is_number, matches
from lessonkit.plain import plain
from lessonkit.relations import MAX_BY_HAND, Relation

MAX_OPERATIONS = 9
MAX_CONSTANT_LENGTH = 6
OPERATORS: dict[type[ast.operator], Callable[[float, float], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
AS_PYTHON = str.maketrans({"{": "", "}": "", "−": "-", "×": "*", "÷": "/", "²": " ** 2"})
CONFUSED = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.Pow: ast.Mult,
}


def _operation(kind: type[ast.operator], reflected: bool = False) -> Callable[[Any, Any], Any]:
    def apply(self: "Traced", other: Any) -> Any:
        if not is_number(other):
            return NotImplemented
        a, b = (other, self) if reflected else (self, other)
        result = OPERATORS[kind](float(a), float(b))
        if kind is ast.Add and not isinstance(a, Traced) and a == 0:  # How sum() starts.
            return b
        left, right = (getattr(each, "formula", None) or _constant(each) for each in (a, b))
        is_short = left and right and len(left + right) < 200
        return Traced(result, f"({left} {SIGNS[kind]} {right})") if is_short else result

    return apply


class Traced(float):
    """A number with its formula, in which every operation has brackets."""

    formula: str

    def __new__(cls, value: float, formula: str) -> "Traced":
        traced = super().__new__(cls, value)
        traced.formula = formula
        return traced

    def __neg__(self) -> "Traced":
        return Traced(-float(self), f"(-{self.formula})")

    __add__, __radd__ = _operation(ast.Add), _operation(ast.Add, True)
    __sub__, __rsub__ = _operation(ast.Sub), _operation(ast.Sub, True)
    __mul__, __rmul__ = _operation(ast.Mult), _operation(ast.Mult, True)
    __truediv__, __rtruediv__ = _operation(ast.Div), _operation(ast.Div, True)
    __pow__, __rpow__ = _operation(ast.Pow), _operation(ast.Pow, True)  # type: ignore[assignment]


def miscopied(
    inputs: Mapping[str, Any], calculate: Callable[..., Any], working: str
) -> Iterator[Relation]:
    """What the formula gives with one such slip. Nothing, if it is not short plain arithmetic."""
    result = calculate(*(_traced(name, value) for name, value in inputs.items()))
    numbers = {name: _floats(value) for name, value in inputs.items()}

    def value_of(formula: str) -> Any:
        return attempt(eval, [formula, {"__builtins__": {}}, numbers])

    def relation(name: str, formula: str, remark: str) -> Relation:
        return Relation(name, f"is what `{formula}` gives. {remark}", value_of(formula), 2)

    written = working.replace(" to the power ", " ** ").translate(AS_PYTHON)
    formula = getattr(result, "formula", written)
    if not is_number(right := attempt(plain, [result])) or not matches(value_of(formula), right):
        return
    tree = ast.parse(formula.strip(), mode="eval").body
    steps = [node for node in ast.walk(tree) if isinstance(node, ast.BinOp)]
    if len(steps) > MAX_OPERATIONS or any(type(step.op) not in SIGNS for step in steps):
        return

    text, opened = ast.unparse(tree), []
    for place, character in enumerate(text):
        if character == "(":
            opened.append(place)
        elif character == ")":
            start = opened.pop()
            without = text[:start] + text[start + 1 : place] + text[place + 1 :]
            yield relation("brackets left out", without, "That needs a pair of brackets.")
    for step in steps[1:]:
        yield relation("stopped early", ast.unparse(step), "That is only part of the calculation.")
    for step in steps:
        # Changing how two small counts combine gives the same as many other slips would.
        if all(value_of(ast.unparse(side)) in range(20) for side in (step.left, step.right)):
            continue
        due = type(step.op)
        step.op = CONFUSED[due]()
        formula, step.op = ast.unparse(tree), due()
        remark = f"It has `{SIGNS[CONFUSED[due]]}` in place of `{SIGNS[due]}`."
        yield relation("a wrong operator", formula, remark)


def _constant(value: float) -> str:
    """A long constant was worked out where it could not be followed, so has no formula."""
    text = repr(value if type(value) is int else float(value))
    return f"({text})" if len(text) <= MAX_CONSTANT_LENGTH and text[-1].isdigit() else ""


def _traced(name: str, value: Any) -> Any:
    if isinstance(value, list) and len(value) <= MAX_BY_HAND:
        return [_traced(f"{name}[{place}]", item) for place, item in enumerate(value)]
    return Traced(value, name) if is_number(value) else copied(value)


def _floats(value: Any) -> Any:
    """A power of floats overflows, where one of integers could fill the memory."""
    if isinstance(value, list):
        return [_floats(item) for item in value]
    return float(value) if is_number(value) else value
